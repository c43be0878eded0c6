fn function_() {
    if (bitcast<u32>(log2(0f)) == 0u) {
    }
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
