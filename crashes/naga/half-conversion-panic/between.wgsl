enable f16;

struct type_3 {
    member: vec2<u32>,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_3;

fn function_() {
    global.member = vec2<u32>(vec2<f16>(vec2<u32>(393468744u, 0u)));
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
