enable wgpu_binding_array;

var<private> global: u32;
@group(1) @binding(6) 
var global_1: binding_array<texture_3d<f32>, 2>;
@group(1) @binding(8) 
var global_2: sampler;

fn function_() {
    let _e7 = global;
    let _e11 = textureSampleLevel(global_1[(_e7 & 1u)], global_2, vec4<f32>().xyz, 0f);
    return;
}

@compute @workgroup_size(6, 2, 1) 
fn main(@builtin(local_invocation_index) param: u32) {
    global = param;
    function_();
}
