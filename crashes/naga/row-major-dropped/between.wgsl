struct type_6 {
    member: f32,
    member_1: f32,
    member_2: f32,
    member_3: f32,
    member_4: f32,
    member_5: f32,
    member_6: f32,
    member_7: f32,
    member_8: f32,
    member_9: f32,
    member_10: f32,
    member_11: f32,
    member_12: f32,
    member_13: vec4<f32>,
    member_14: f32,
    member_15: vec4<f32>,
    member_16: f32,
    member_17: f32,
    member_18: f32,
    member_19: f32,
    member_20: f32,
    member_21: vec3<f32>,
    member_22: vec3<f32>,
    member_23: mat4x3<f32>,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_6;

fn function_() {
    let _e4 = global.member_23;
    global.member_23 = mat4x3<f32>();
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
