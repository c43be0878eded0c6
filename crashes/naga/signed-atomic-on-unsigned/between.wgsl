struct type_2 {
    member: u32,
}

struct type_5 {
    member: atomic<u32>,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_5;

fn function_() {
    let _e4 = atomicMax((&global.member), 0u);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
