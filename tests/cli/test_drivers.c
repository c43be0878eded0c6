/* The Vulkan worker and its subjects, on lavapipe and on RADV's null device. */
#include "tests/support/test.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/subjects/aco_log.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/case.h"
#include "tests/support/shell.h"

#define SEEDS "$ROOT/corpus/spirv/"

static struct sf_bytes seed(const char *name)
{
    struct sf_bytes binary;

    assert_null(sf_read_file(test_arena(), sf_printf(test_arena(), "corpus/spirv/%s.spv", name), &binary));
    return binary;
}

static struct sf_launch sum_inputs(void)
{
    static const uint32_t words[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    struct sf_launch launch = {{1, 1, 1}};

    sf_vec_push(test_arena(), &launch.buffers,
                (struct sf_buffer){.size = sizeof words, .data = sf_copy(test_arena(), words, sizeof words)});
    return launch;
}

static void expect_sum(struct sf_device *device)
{
    struct sf_launch launch = sum_inputs();

    assert_int_equal(sf_device_run(test_arena(), device, seed("prefix_sum.comp"), &launch).status, SF_ATTEMPT_DONE);
    assert_int_equal(sf_buffer_word(launch.buffers.data, 0), 36);
    assert_int_equal(sf_buffer_word(launch.buffers.data, 3), 6);
}

TEST(one_worker_serves_many_requests_and_refuses_cleanly)
{
    struct sf_device device = {.name = "LLVMpipe", .timeout = 60};
    struct sf_launch empty = {{1, 1, 1}};

    expect_sum(&device);

    pid_t first = device.worker.pid;

    assert_contains(sf_device_run(test_arena(), &device, seed("prefix_sum.comp"), &empty).message,
                    "no buffer for set 0");
    assert_contains(sf_device_run(test_arena(), &device, seed("blur.comp"), &empty).message, "is not a buffer");
    assert_contains(sf_device_run(test_arena(), &device, seed("sprites.vert"), &empty).message, "only compute");
    assert_contains(sf_device_compile(test_arena(), &device, seed("amd_lanes.comp")).message, "lacks extension");
    assert_contains(sf_device_compile(test_arena(), &device, sf_bytes_of("text")).message, "not a SPIR-V module");
    expect_sum(&device);
    assert_int_equal(device.worker.pid, first);
    sf_device_close(&device);
}

TEST(a_worker_is_replaced_after_a_crash_or_a_hang)
{
    struct sf_device device = {.name = "lavapipe", .timeout = 60};
    struct sf_launch endless = sum_inputs();

    expect_sum(&device);
    kill(device.worker.pid, SIGSEGV);

    struct sf_attempt result = sf_device_compile(test_arena(), &device, seed("sort.comp"));

    assert_int_equal(result.status, SF_ATTEMPT_DIED);
    assert_contains(result.message, "SIGSEGV");
    expect_sum(&device);
    device.timeout = 0.1;
    endless.groups[0] = endless.groups[1] = 40000;
    assert_int_equal(sf_device_run(test_arena(), &device, seed("prefix_sum.comp"), &endless).ending.ending,
                     SF_TIMED_OUT);
    device.timeout = 60;
    expect_sum(&device);
    sf_device_close(&device);
}

TEST(a_worker_dies_with_its_parent)
{
    int channel[2], status;
    pid_t worker = 0;

    /* Orphans then become ours to wait for. */
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    assert_int_equal(pipe(channel), 0);

    pid_t parent = fork();

    if (parent == 0) {
        struct sf_device device = {.name = "lavapipe"};
        struct sf_device_info info;

        sf_device_describe(test_arena(), &device, &info);
        /* Stopped, it cannot notice that its socket has closed. */
        if (device.worker.pid)
            kill(device.worker.pid, SIGSTOP);
        raise(write(channel[1], &device.worker.pid, sizeof worker) > 0 ? SIGKILL : SIGABRT);
    }
    close(channel[1]);
    assert_int_equal(waitpid(parent, NULL, 0), parent);
    assert_int_equal(read(channel[0], &worker, sizeof worker), sizeof worker);
    assert_true(worker > 0);
    assert_int_equal(waitpid(worker, &status, 0), worker);
    assert_true(WIFSIGNALED(status));
    close(channel[0]);
}

TEST(lavapipe_agrees_with_the_interpreter_on_the_seeds)
{
    static const char *const names[] = {"prefix_sum.comp", "stack_machine.comp", "sort.comp",   "particles.comp",
                                        "bits.comp",       "atomics.comp",       "int8.comp",   "int16.comp",
                                        "float16.comp",    "wide_types.comp",    "scratch.comp"};
    struct sf_subject subject;

    assert_null(sf_subject_open(&subject, test_arena(), "--against", "vulkan:lavapipe", 60));
    for (size_t i = 0; i < SF_COUNT(names); i++) {
        struct sf_trial trial = {{&sf_spirv_format, seed(names[i])}, sf_options_default()};
        struct sf_outcome outcome = sf_case_survey(&subject, test_arena(), trial).outcome;

        if (outcome.error || outcome.failure || !outcome.compared)
            fail_msg("%s: %s", names[i],
                     outcome.error     ? outcome.error
                     : outcome.failure ? outcome.summary
                                       : "not compared");
    }
    sf_subject_close(&subject);
}

static const char *const rare_instructions[] = {
    "p_spill", "p_reload",     "p_reduce",     "p_insert", "v_writelane_b32", "v_pk_fma_f16",
    "opsel",   "scratch_load", "tbuffer_load", "ds_cmpst", "global_atomic",   "p_dual_src_export_gfx11"};

/* Returns a bit for each rare instruction that the dumps hold. */
static uint32_t check_dumps(const sf_corpus *corpus, enum sf_gfx gfx, unsigned wave)
{
    struct sf_device device = {.gfx = gfx, .wave = wave, .timeout = 60};
    const struct sf_options options = sf_options_default();
    uint32_t seen = 0;

    sf_vec_for (shader, corpus) {
        struct sf_arena scratch = {.heap = test_arena()->heap};
        struct sf_attempt result = sf_device_compile(&scratch, &device, shader->program.bytes);
        struct sf_bytes dump = sf_aco_log_read(&scratch, &device, result.log).programs;
        struct sf_report report = {.arena = &scratch};

        if (gfx < SF_GFX9 && result.status == SF_ATTEMPT_WITHHELD && strstr(result.message, "Float16"))
            continue;
        sf_gpu_format.check(dump, &options, &report);
        if (result.status != SF_ATTEMPT_DONE || !sf_bytes_find(dump, "After RA:") ||
            sf_report_verdict(&report) != SF_VALID)
            fail_msg("%s on GFX%s, wave%u: %s\n%s", shader->path, sf_gfx_name(gfx), wave, result.message,
                     test_describe(&report));
        for (size_t i = 0; i < SF_COUNT(rare_instructions); i++)
            if (!(seen >> i & 1) && strstr((const char *)dump.data, rare_instructions[i]))
                seen |= 1u << i;
        sf_arena_reset(&scratch);
    }
    sf_device_close(&device);
    return seen;
}

TEST(radv_dumps_of_the_seeds_pass_on_every_generation)
{
    static const enum sf_gfx generations[] = {SF_GFX6, SF_GFX7, SF_GFX8, SF_GFX9, SF_GFX10, SF_GFX10_3, SF_GFX11};
    const struct sf_options options = sf_options_default();
    sf_corpus corpus = {0};
    uint32_t seen = 0;

    assert_null(sf_corpus_add(test_arena(), &corpus, "corpus/spirv", &options));
    for (size_t i = 0; i < SF_COUNT(generations); i++)
        for (unsigned wave = generations[i] >= SF_GFX10 ? 32 : 64; wave <= 64; wave *= 2)
            seen |= check_dumps(&corpus, generations[i], wave);
    for (size_t i = 0; i < SF_COUNT(rare_instructions); i++)
        if (!(seen >> i & 1))
            fail_msg("no seed makes ACO emit %s", rare_instructions[i]);
}

TEST(an_error_from_aco_itself_is_read)
{
    const struct sf_device device = {.gfx = SF_GFX9};
    struct sf_bytes log =
        sf_bytes_of("ACO ERROR:\n    In file aco_validate.cpp:9\n    Bad operand:  v1: %4 = v_mov_b32 %1\n");

    assert_string_equal(sf_aco_log_read(test_arena(), &device, log).complaint, "Bad operand:  v1: %4 = v_mov_b32 %1");
}

TEST(convert_compiles_or_says_why_not)
{
    const char *text = shell_expect(0, "shadefray convert " SEEDS "quads.frag.spv --to aco --gfx 10.3 --wave 32");

    assert_contains(text, ".aco version=1 gfx=10.3 wave=32\nAfter Instruction Selection:");
    assert_null(strstr(text, "disasm"));
    assert_contains(shell_expect(2, "shadefray convert " SEEDS "bits.comp.spv --to aco"), "--gfx");
    assert_contains(shell_expect(2, "shadefray convert " SEEDS "bits.comp.spv --to aco --gfx 9 --wave 32"), "wave32");
    assert_contains(shell_expect(3, "shadefray convert " SEEDS "float16.comp.spv --to aco --gfx 6"), "Float16");
    assert_contains(shell_expect(1, "head -c 400 " SEEDS "bits.comp.spv | shadefray convert - --to aco --gfx 9"),
                    "[spirv.");
    assert_contains(
        shell_expect(2, "VK_ICD_FILENAMES=/dev/null shadefray convert " SEEDS "bits.comp.spv --to aco --gfx 9"),
        "mesa-vulkan-drivers");
}

TEST(an_unknown_device_lists_the_known_ones)
{
    struct sf_subject subject;

    assert_contains(sf_subject_open(&subject, test_arena(), "--against", "vulkan:abacus", 0), ": llvmpipe");
    sf_subject_close(&subject);
    assert_contains(sf_subject_open(&subject, test_arena(), "--against", "radv:12", 0), "not '12'");
    sf_subject_close(&subject);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_worker_serves_many_requests_and_refuses_cleanly),
        cmocka_unit_test(a_worker_is_replaced_after_a_crash_or_a_hang),
        cmocka_unit_test(a_worker_dies_with_its_parent),
        cmocka_unit_test(lavapipe_agrees_with_the_interpreter_on_the_seeds),
        cmocka_unit_test(radv_dumps_of_the_seeds_pass_on_every_generation),
        cmocka_unit_test(an_error_from_aco_itself_is_read),
        cmocka_unit_test(convert_compiles_or_says_why_not),
        cmocka_unit_test(an_unknown_device_lists_the_known_ones),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
