struct type_2 {
    member: u32,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_2;

fn function_() {
    global.member = firstLeadingBit(4290772992u);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
