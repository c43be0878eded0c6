struct type_3 {
    member: u32,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_3;

fn function_() {
    if true {
    } else {
        return;
    }
    global.member = 0u;
    return;
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
