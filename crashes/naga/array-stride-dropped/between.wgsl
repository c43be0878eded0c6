struct type_3 {
    member: array<u32, 3>,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_3;

fn function_() {
    global.member = array<u32, 3>();
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
