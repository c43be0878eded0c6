fn function_() {
    var local: u32;

    local = sign(bitcast<u32>(0u));
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
