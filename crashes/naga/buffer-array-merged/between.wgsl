struct type_3 {
    member: u32,
}

@group(0) @binding(1) 
var<storage, read_write> global: array<type_3, 2>;

fn function_() {
    let _e6 = global[1u].member;
    if (_e6 < 1u) {
    } else {
        global[1u].member = 0u;
    }
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
