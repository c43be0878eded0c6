/* The mutator libraries under the real engines, on a target that calls libSPIRV-Tools. */
#include "tests/support/test.h"

#include "tests/support/shell.h"

#define TARGET "-D_GNU_SOURCE -fsanitize=fuzzer $ROOT/tests/engines/spirv_tools_target.c -lSPIRV-Tools -lstdc++"
#define AFL_FUZZ                                                                                                    \
    "AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1 env -u ASAN_OPTIONS " \
    "afl-fuzz"

static int set_up(void **state __attribute__((unused)))
{
    shell_expect(0, "mkdir seeds && cp $ROOT/corpus/spirv/sort.comp.spv $ROOT/corpus/spirv/lighting.frag.spv seeds");
    shell_expect(0, "clang " TARGET " -o plain && clang " TARGET " $ROOT/build/lib/libshadefray-libfuzzer.a -o ours");
    return 0;
}

static unsigned valid_percent(const char *log)
{
    struct sf_bytes verdicts = shell_read(log);
    size_t valid = 0;

    assert_true(verdicts.size >= 200);
    for (size_t i = 0; i < verdicts.size; i++)
        valid += verdicts.data[i] == 'V';
    return (unsigned)(valid * 100 / SF_MAX(verdicts.size, 1));
}

TEST(linking_alone_gives_libfuzzer_valid_mutants)
{
    shell_expect(0, "mkdir a b && VERDICTS=plain.log ./plain -seed=1 -runs=400 a seeds");
    assert_contains(shell_expect(0, "VERDICTS=ours.log ./ours -seed=1 -runs=400 -max_len=16384 b seeds"),
                    "found LLVMFuzzerCustomMutator");
    assert_in_range(valid_percent("plain.log"), 0, 20);
    assert_in_range(valid_percent("ours.log"), 60, 100);
}

TEST(libfuzzer_needs_no_seeds)
{
    shell_expect(0, "VERDICTS=fresh.log SHADEFRAY_VALID_PERCENT=100 ./ours -seed=1 -runs=250 -max_len=16384");
    assert_in_range(valid_percent("fresh.log"), 90, 100);
}

TEST(a_wrong_setting_is_refused)
{
    assert_contains(shell_expect(2, "SHADEFRAY_TARGET_ENV=metal ./ours -runs=10"), "SHADEFRAY_TARGET_ENV is 'metal'");
    assert_contains(shell_expect(2, "SHADEFRAY_VALID_PERCENT=101 ./ours -runs=10"), "from 0 to 100");
}

TEST(afl_loads_the_shared_object)
{
    shell_expect(0, "afl-clang-fast " TARGET " -o afl-target");
    shell_expect(0, "VERDICTS=$PWD/afl.log AFL_DISABLE_TRIM=1 AFL_CUSTOM_MUTATOR_ONLY=1 "
                    "AFL_CUSTOM_MUTATOR_LIBRARY=$ROOT/build/lib/libshadefray-afl.so " AFL_FUZZ
                    " -s 1 -E 300 -t 20000 -i seeds -o afl-out -- ./afl-target");
    assert_in_range(valid_percent("afl.log"), 75, 100);
}

TEST(only_the_hooks_are_exported)
{
    const char *symbols = shell_expect(0, "nm -g --defined-only $ROOT/build/lib/libshadefray-libfuzzer.a && "
                                          "nm -D --defined-only $ROOT/build/lib/libshadefray-afl.so");

    assert_contains(symbols, "LLVMFuzzerCustomCrossOver");
    assert_null(strstr(symbols, " sf_"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linking_alone_gives_libfuzzer_valid_mutants),
        cmocka_unit_test(libfuzzer_needs_no_seeds),
        cmocka_unit_test(a_wrong_setting_is_refused),
        cmocka_unit_test(afl_loads_the_shared_object),
        cmocka_unit_test(only_the_hooks_are_exported),
    };

    return cmocka_run_group_tests(tests, set_up, NULL);
}
