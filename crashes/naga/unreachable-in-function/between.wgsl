fn function_() {
    return;
}

fn function_1() -> u32 {
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
