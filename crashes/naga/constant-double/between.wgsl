fn function_() {
    var phi_10_: f32;

    phi_10_ = f32();
    loop {
        break;
        continuing {
            phi_10_ = f32(f64());
        }
    }
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
