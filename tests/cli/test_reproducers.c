/* The C programs of drivers' findings need nothing but Vulkan, and fail where the driver does. */
#include "tests/support/test.h"

#include "fuzzers/system/files.h"
#include "fuzzers/triage/finding.h"
#include "tests/support/shell.h"

#define BUILD "cc -Wall -Werror reproducer.c -lvulkan -o reproducer"
#define RUN "MESA_SHADER_CACHE_DISABLE=true timeout 5 ./reproducer"

enum { TIMED_OUT = 124, SEGFAULT = 128 + 11 };

static void fails_by_itself(void **folder)
{
    struct sf_finding finding;
    struct sf_subject subject;

    assert_null(sf_finding_read(test_arena(), *folder, &finding));
    assert_null(sf_subject_open(&subject, test_arena(), finding.subject_option, finding.subject_value, 3));
    if (strcmp(subject.version, finding.tool_version) != 0) {
        print_message("needs %s, but found %s\n", finding.tool_version, subject.version);
        sf_subject_close(&subject);
        skip();
    }

    struct sf_case failing = sf_case_survey(&subject, test_arena(), finding.trial);
    struct sf_standalone standalone = sf_standalone_of(test_arena(), &failing);
    const int statuses[SF_FAILURE_COUNT] = {
        [SF_FAILURE_WRONG_CODE] = 1, [SF_FAILURE_HANG] = TIMED_OUT, [SF_FAILURE_CRASH] = SEGFAULT};

    sf_subject_close(&subject);
    assert_int_equal(failing.outcome.failure, finding.outcome.failure);
    assert_non_null(standalone.program);
    shell_write("reproducer.c", sf_bytes_of(standalone.program));
    shell_expect(0, BUILD);
    shell_expect(statuses[finding.outcome.failure], RUN);
}

/* No defect is needed to check that a program passes its inputs and reads its results: the test claims one. */
static struct sf_standalone claim_wrong_word(const char *glsl, uint32_t right)
{
    struct sf_arena *arena = test_arena();
    uint32_t input[] = {0, 20}, push[] = {100}, result[] = {right, 20};
    struct sf_launch inputs = {.groups = {1, 1, 1}}, expected = {0};
    struct sf_subject subject = {.kind = &(struct sf_subject_kind){"vulkan"}, .compiler = "llvmpipe"};

    shell_write("a.comp", sf_bytes_of(glsl));
    shell_expect(0, "glslangValidator --quiet -V a.comp -o a.spv");
    sf_vec_push(arena, &inputs.buffers,
                (struct sf_buffer){SF_BUFFER_PUSH_CONSTANT, .size = 4, .data = (uint8_t *)push});
    sf_vec_push(arena, &inputs.buffers,
                (struct sf_buffer){SF_BUFFER_STORAGE, 1, 2, .size = 8, .data = (uint8_t *)input});
    sf_vec_push(arena, &expected.buffers,
                (struct sf_buffer){SF_BUFFER_STORAGE, 1, 2, .size = 8, .data = (uint8_t *)result});
    sf_vec_push(arena, &inputs.specializations, (struct sf_specialization){7, 3});
    return sf_standalone_of(
        arena, &(struct sf_case){&subject,
                                 {.program = {&sf_spirv_format, shell_read("a.spv")}},
                                 {SF_FAILURE_WRONG_CODE, .inputs = &inputs, .expected = &expected, .actual = &inputs}});
}

static const char sum[] = "#version 450\nlayout(constant_id = 7) const uint c = 0;\n"
                          "layout(push_constant) uniform P { uint p; };\n"
                          "layout(set = 1, binding = 2) buffer B { uint sum, b; };\nvoid main() { sum = p + b + c; }\n";

TEST(a_program_passes_once_the_driver_is_right)
{
    shell_write("reproducer.c", sf_bytes_of(claim_wrong_word(sum, 123).program));
    assert_contains(shell_expect(0, BUILD " && " RUN), "No failure");
    assert_contains(shell_expect(2, RUN " abacus"), "Looking for the device");
    shell_write("reproducer.c", sf_bytes_of(claim_wrong_word(sum, 124).program));
    assert_contains(shell_expect(1, BUILD " && " RUN), "word 0 of set 1 binding 2 is 0x0000007b, not 0x0000007c");
}

TEST(the_amber_script_holds_the_same_launch)
{
    assert_contains(claim_wrong_word(sum, 123).script, "BUFFER buffer1 DATA_TYPE uint32 DATA\n  0 20\nEND\n\n"
                                                       "PIPELINE compute pipeline\n"
                                                       "  ATTACH shader ENTRY_POINT main SPECIALIZE 7 AS uint32 3\n"
                                                       "  BIND BUFFER buffer0 AS push_constant\n"
                                                       "  BIND BUFFER buffer1 AS storage DESCRIPTOR_SET 1 BINDING 2\n"
                                                       "END\n\nRUN pipeline 1 1 1\nEXPECT buffer1 IDX 0 EQ 123\n");
}

int main(void)
{
    SF_VEC(struct CMUnitTest) tests = {0};
    sf_string_vec folders = {0};

    if (sf_findings_below(test_arena(), "crashes/lavapipe", &folders) || !folders.count)
        return 1;
    sf_vec_for (folder, &folders)
        sf_vec_push(test_arena(), &tests,
                    (struct CMUnitTest){*folder, fails_by_itself, .initial_state = (void *)*folder});
    sf_vec_push(test_arena(), &tests, (struct CMUnitTest)cmocka_unit_test(a_program_passes_once_the_driver_is_right));
    sf_vec_push(test_arena(), &tests, (struct CMUnitTest)cmocka_unit_test(the_amber_script_holds_the_same_launch));
    return _cmocka_run_group_tests("reproducers", tests.data, tests.count, NULL, NULL);
}
