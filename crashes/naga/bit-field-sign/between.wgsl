struct type_2 {
    member: i32,
}

@group(0) @binding(0) 
var<storage, read_write> global: type_2;

fn function_() {
    let _e4 = global.member;
    global.member = extractBits(_e4, bitcast<u32>(1i), bitcast<u32>(1i));
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
