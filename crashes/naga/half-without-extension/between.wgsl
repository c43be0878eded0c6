enable f16;

fn function_() {
    let _e1 = -(0h);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
