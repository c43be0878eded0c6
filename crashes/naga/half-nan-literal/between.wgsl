enable f16;

struct type_2 {
    member: vec4<f16>,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_2;

fn function_() {
    global.member = vec4<f16>(vec4<i32>(vec4<f16>(NaNh, NaNh, NaNh, NaNh)));
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
