struct type_2 {
    member: u32,
}

@group(0) @binding(1) 
var<storage, read_write> global: type_2;

fn function_() {
    let _e4 = global.member;
    global.member = ((32u * _e4) / 32u);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
