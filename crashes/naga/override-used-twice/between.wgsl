struct type_1 {
    member: u32,
    member_1: u32,
}

@id(0) override override_type: u32 = 0u;

fn function_() {
    let _e1 = type_1(override_type, override_type);
    let _e4 = type_1(override_type, _e1.member_1);
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
