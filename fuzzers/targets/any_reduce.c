/* The reducer on any program, with a test that answers by hash. A valid program must stay valid. */
#include "fuzzers/targets/common/properties.h"
#include "reducers/reduce.h"

enum { MOST_CANDIDATES = 48 };

static enum sf_test_outcome test(void *context, struct sf_program candidate)
{
    (void)context;
    return sf_hash(candidate.bytes) % 3 ? SF_TEST_UNINTERESTING : SF_TEST_INTERESTING;
}

static bool should_stop(void *context, const struct sf_reduce_progress *progress)
{
    (void)context;
    return progress->candidates >= MOST_CANDIDATES;
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    const struct sf_options options = sf_options_default();
    const struct sf_reduce_request request = {.options = &options, .test = test, .should_stop = should_stop};
    struct sf_report report = {.arena = arena};
    struct sf_input read;

    if (!sf_input_read(input, &options, &read, &report))
        return;

    struct sf_program result = sf_reduce(arena, read.program, &request).program;

    if (!sf_bytes_equal(result.bytes, read.program.bytes) && test(NULL, result) != SF_TEST_INTERESTING)
        sf_target_fail("reduced-interesting", "the result is a candidate that the test refuses");
    if (sf_program_verdict(arena->heap, read.program, &options) == SF_VALID)
        sf_expect_valid(arena, "reduced-valid", result, &options);
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_PROGRAM, NULL, run};
