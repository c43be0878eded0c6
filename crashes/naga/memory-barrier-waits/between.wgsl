var<private> global: u32;

fn function_() {
    var local: u32;

    let _e4 = global;
    local = 328u;
    loop {
        storageBarrier();
        workgroupBarrier();
        let _e6 = local;
        let _e7 = (_e6 + 1u);
        local = _e7;
        if (bitcast<i32>(_e7) < bitcast<i32>((328u + _e4))) {
            continue;
        } else {
            break;
        }
    }
    return;
}

@compute @workgroup_size(4, 1, 1) 
fn main(@builtin(local_invocation_index) param: u32) {
    global = param;
    function_();
}
