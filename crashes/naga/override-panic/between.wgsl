struct type_4 {
    member: u32,
}

@id(1) override override_type_3_: bool = false;

@group(0) @binding(0) 
var<storage, read_write> global: type_4;

fn function_() {
    let _e4 = (vec3<u32>() * vec3<u32>());
    global.member = ((0u >> bitcast<u32>(0u)) >> bitcast<u32>((_e4.x * 0u)));
    if override_type_3_ {
    }
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
