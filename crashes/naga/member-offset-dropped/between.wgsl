struct type_1 {
    member: u32,
}

struct type_2 {
    member: type_1,
    member_1: u32,
}

@group(0) @binding(2) 
var<uniform> global: type_2;

fn function_() {
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
