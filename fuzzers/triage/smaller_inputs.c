/* Reduces the launch that shows wrong code: fewer buffers and workgroups, and zero wherever zero will do. */
#include "fuzzers/execute/reference.h"
#include "fuzzers/execute/specialize.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/triage/triage.h"

/* Each costs a compilation, and a large buffer of words that all matter would take one for every word. */
enum { MOST_TESTS = 200 };

struct search {
    struct sf_arena *arena;
    struct sf_case *failing;
    unsigned tests;
};

static struct sf_launch *copy_of_best(const struct search *search)
{
    struct sf_launch copy = sf_launch_copy(search->arena, search->failing->trial.inputs);

    return sf_copy(search->arena, &copy, sizeof copy);
}

static bool try_launch(struct search *search, const struct sf_launch *launch)
{
    struct sf_trial trial = search->failing->trial;

    trial.inputs = launch;
    return search->tests++ < MOST_TESTS && !sf_interrupted() && sf_case_adopt(search->arena, search->failing, &trial);
}

/* Keeps what the reduced program still declares, at no more than the size that it declares. */
static void fit_to_program(struct search *search, bool cuts_buffers)
{
    struct sf_bytes program = search->failing->trial.program.bytes;
    struct sf_launch *launch = copy_of_best(search);
    const struct sf_reference *reference = sf_reference_prepare(search->arena, program, launch);
    uint32_t count = 0;

    if (reference->refusal)
        return;

    struct sf_launch declared = sf_reference_inputs(search->arena, reference, 0);

    sf_vec_for (buffer, &launch->buffers) {
        const struct sf_buffer *twin =
            sf_launch_find(&declared, buffer->kind, buffer->set, buffer->binding, buffer->element);

        if (twin && cuts_buffers && buffer->kind <= SF_BUFFER_PUSH_CONSTANT)
            buffer->size = SF_MIN(buffer->size, twin->size);
        if (twin)
            launch->buffers.data[count++] = *buffer;
    }
    launch->buffers.count = count;
    sf_drop_unused_specializations(search->arena, program, launch);
    try_launch(search, launch);
}

static void zero_words(struct search *search, uint32_t index, uint32_t first, uint32_t end)
{
    uint32_t set_bits = 0;

    for (uint32_t i = first; i < end; i++)
        set_bits |= sf_buffer_word(&search->failing->trial.inputs->buffers.data[index], i);
    if (!set_bits || search->tests >= MOST_TESTS)
        return;

    struct sf_launch *launch = copy_of_best(search);

    memset(launch->buffers.data[index].data + sizeof(uint32_t) * first, 0, sizeof(uint32_t) * (end - first));
    if (try_launch(search, launch) || end - first == 1)
        return;
    zero_words(search, index, first, (first + end) / 2);
    zero_words(search, index, (first + end) / 2, end);
}

/* Zeros there would describe a draw that no device makes, such as a quad of one pixel. */
static bool is_built_in(const struct sf_buffer *buffer)
{
    return buffer->kind == SF_BUFFER_INPUT && buffer->set == SF_SLOT_BUILT_IN;
}

void sf_triage_reduce_inputs(struct sf_arena *arena, struct sf_case *failing)
{
    struct search search = {arena, failing};

    if (!failing->outcome.inputs)
        return;
    failing->trial.inputs = failing->outcome.inputs;
    fit_to_program(&search, false);
    fit_to_program(&search, true);
    for (size_t axis = 0; axis < SF_COUNT(failing->trial.inputs->groups); axis++) {
        struct sf_launch *launch = copy_of_best(&search);

        launch->groups[axis] = 1;
        if (failing->trial.inputs->groups[axis] > 1)
            try_launch(&search, launch);
    }
    for (uint32_t i = failing->trial.inputs->specializations.count; i-- > 0;) {
        struct sf_launch *launch = copy_of_best(&search);

        launch->specializations.data[i] = sf_vec_last(&launch->specializations);
        launch->specializations.count--;
        try_launch(&search, launch);
    }
    for (uint32_t i = 0; i < failing->trial.inputs->buffers.count; i++)
        if (!is_built_in(&failing->trial.inputs->buffers.data[i]))
            zero_words(&search, i, 0, failing->trial.inputs->buffers.data[i].size / 4);
}
