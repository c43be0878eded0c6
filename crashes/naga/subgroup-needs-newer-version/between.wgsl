fn function_() {
    let _e1 = subgroupExclusiveAdd(3u);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
