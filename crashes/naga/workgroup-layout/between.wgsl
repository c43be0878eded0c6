var<workgroup> global: array<u32, 1>;

fn function_() {
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
