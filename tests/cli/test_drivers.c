/* The Vulkan worker on lavapipe. */
#include "tests/support/test.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzers/execute/device.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/case.h"

static struct sf_bytes seed(const char *name)
{
    struct sf_bytes binary;

    assert_null(sf_read_file(test_arena(), sf_printf(test_arena(), "corpus/spirv/%s.spv", name), &binary));
    return binary;
}

static struct sf_attempt compile(struct sf_device *device, struct sf_bytes module)
{
    return sf_device_compile(test_arena(), device, (struct sf_pipeline){module}, NULL);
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
    assert_contains(sf_device_run(test_arena(), &device, seed("blur.comp"), &empty).message, "the inputs have no");
    assert_contains(sf_device_run(test_arena(), &device, seed("terrain.tese"), &empty).message, "only compute");
    assert_contains(compile(&device, seed("amd_lanes.comp")).message, "lacks extension");
    assert_contains(compile(&device, sf_bytes_of("text")).message, "not a SPIR-V module");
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

    struct sf_attempt result = compile(&device, seed("sort.comp"));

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
    static const char *const names[] = {"prefix_sum.comp", "stack_machine.comp", "sort.comp",    "particles.comp",
                                        "bits.comp",       "atomics.comp",       "int8.comp",    "int16.comp",
                                        "float16.comp",    "wide_types.comp",    "scratch.comp", "sprites.vert",
                                        "skinning.vert",   "lighting.frag",      "quads.frag"};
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

TEST(an_unknown_device_lists_the_known_ones)
{
    struct sf_subject subject;

    assert_contains(sf_subject_open(&subject, test_arena(), "--against", "vulkan:abacus", 0), ": llvmpipe");
    sf_subject_close(&subject);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_worker_serves_many_requests_and_refuses_cleanly),
        cmocka_unit_test(a_worker_is_replaced_after_a_crash_or_a_hang),
        cmocka_unit_test(a_worker_dies_with_its_parent),
        cmocka_unit_test(lavapipe_agrees_with_the_interpreter_on_the_seeds),
        cmocka_unit_test(an_unknown_device_lists_the_known_ones),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
