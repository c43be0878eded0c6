fn function_() {
    var local: vec4<i32>;

    local = vec4<i32>(vec3<i32>(), 0i);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
