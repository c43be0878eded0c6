/* Kernels from the command line. Capturing one needs RADV's drm-shim. */
#include "tests/support/test.h"

#include "tests/support/shell.h"

#define SHADER "$ROOT/corpus/spirv/sort.comp.spv"
#define KERNEL "$ROOT/corpus/kernel/sort.gfx10.3.wave32.kernel"

static const char *interpret(void)
{
    return shell_expect(0, "shadefray run " SHADER " --save-inputs in.json");
}

TEST(a_stored_kernel_runs_with_no_driver)
{
    const char *expected = interpret();

    assert_string_equal(shell_expect(0, "shadefray run " KERNEL " --inputs in.json"), expected);
    assert_string_equal(shell_expect(0, "sed 's/$/\\r/' " KERNEL " | shadefray run - --inputs in.json"), expected);
    assert_contains(shell_expect(2, "shadefray run " KERNEL), "needs --inputs");
    assert_contains(shell_expect(1, "sed '4s/.*/.wave 48/' " KERNEL " >k; shadefray run k --inputs in.json"), "line 4");
    assert_contains(shell_expect(3, "sed s/s_endpgm/s_trap/ " KERNEL " >k; shadefray run k --inputs in.json"),
                    "s_trap");
    assert_contains(shell_expect(2, "shadefray run " SHADER " --device emulator:9"), "takes 10.3");
}

TEST(radv_hands_over_its_kernels)
{
    if (*shell("LD_PRELOAD=libamdgpu_noop_drm_shim.so /bin/true").text)
        skip();

    const char *expected = interpret();

    assert_string_equal(shell_expect(0, "shadefray run " SHADER " --device emulator:10.3"), expected);
    shell_expect(0, "shadefray convert " SHADER " --to kernel --gfx 12 --wave 32 -o k");
    assert_string_equal(shell_expect(0, "shadefray run k --inputs in.json"), expected);
    shell_expect(3, "shadefray convert $ROOT/corpus/spirv/quads.frag.spv --to kernel --gfx 11");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stored_kernel_runs_with_no_driver),
        cmocka_unit_test(radv_hands_over_its_kernels),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
