/* Turns concrete runs into promises. A result is promised when every run that is tried gives it.
 *
 * The bits that stay in the buffers are those of a run that the guide permits, with each approximation rounded
 * correctly. So a wrong one is a witness, although the other runs only sample what else could happen. */
#include <math.h>

#include "core/base/floats.h"
#include "core/gpu/execute/machine.h"

struct job {
    struct sf_arena *arena;
    const struct sf_kernel *kernel;
    uint64_t fuel;
};

static struct sf_machine run_once(const struct job *job, struct sf_machine machine)
{
    struct sf_arena scratch = {.heap = job->arena->heap};

    machine.arena = &scratch;
    machine.kernel = job->kernel;
    machine.fuel = job->fuel;
    sf_dispatch(&machine);
    if (machine.execution.reason)
        machine.execution.reason = sf_copy_string(job->arena, machine.execution.reason);
    sf_arena_reset(&scratch);
    machine.arena = NULL;
    return machine;
}

static void withdraw(struct sf_arena *arena, struct sf_buffer *buffer, uint32_t offset, uint32_t size)
{
    if (!buffer->unpromised)
        buffer->unpromised = sf_alloc(arena, buffer->size, 1);
    memset(buffer->unpromised + offset, 0xff, size);
}

/* A word has no type here. One that stays a finite single and moves only a little gets bounds as one. */
static void bound_words(struct sf_arena *arena, struct sf_buffer *buffer, const struct sf_buffer *low,
                        const struct sf_buffer *high)
{
    for (uint32_t i = 0; i < buffer->size / 4; i++) {
        uint32_t words[] = {sf_buffer_word(buffer, i), sf_buffer_word(low, i), sf_buffer_word(high, i)};
        struct sf_bounds bounds = {i * 4, 32, INFINITY, -INFINITY};
        bool is_normal = true;

        if (words[0] == words[1] && words[0] == words[2])
            continue;
        withdraw(arena, buffer, i * 4, 4);
        for (size_t j = 0; j < SF_COUNT(words); j++) {
            double value = sf_float_value(words[j], 32);

            is_normal &= isnormal((float)value);
            bounds.low = fmin(bounds.low, value);
            bounds.high = fmax(bounds.high, value);
        }
        if (is_normal && bounds.high - bounds.low <= fabs(bounds.low) / 64)
            sf_vec_push(arena, &buffer->bounds, bounds);
    }
}

static struct sf_execution run_filled(const struct job *job, struct sf_launch *launch, enum sf_filling filling)
{
    struct sf_launch low = sf_launch_copy(job->arena, launch);
    struct sf_machine first = run_once(job, (struct sf_machine){.launch = launch, .filling = filling});

    if (!first.has_leeway || first.execution.outcome == SF_EXEC_CANNOT_RUN)
        return first.execution;

    struct sf_launch high = sf_launch_copy(job->arena, &low);
    struct sf_machine others[] = {
        run_once(job, (struct sf_machine){.launch = &low, .filling = filling, .leaning = SF_LEANS_LOW}),
        run_once(job, (struct sf_machine){.launch = &high, .filling = filling, .leaning = SF_LEANS_HIGH})};

    for (size_t i = 0; i < SF_COUNT(others); i++)
        if (others[i].execution.outcome != first.execution.outcome)
            return (struct sf_execution){SF_EXEC_UNDECIDED, "how the kernel ends depends on an approximation",
                                         first.execution.steps};
    for (uint32_t i = 0; i < launch->buffers.count; i++)
        bound_words(job->arena, &launch->buffers.data[i], &low.buffers.data[i], &high.buffers.data[i]);
    return first.execution;
}

/* Returns whether the two differ. */
static bool keep_agreed(struct sf_arena *arena, struct sf_buffer *buffer, const struct sf_buffer *other)
{
    bool differs = false;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < buffer->size; i++) {
        differs |= buffer->data[i] != other->data[i];
        if (buffer->data[i] != other->data[i] || (other->unpromised && other->unpromised[i]))
            withdraw(arena, buffer, i, 1);
    }
    sf_vec_for (bounds, &buffer->bounds)
        if (sf_buffer_word(buffer, bounds->offset / 4) == sf_buffer_word(other, bounds->offset / 4))
            buffer->bounds.data[kept++] = *bounds;
    buffer->bounds.count = kept;
    return differs;
}

static struct job job_for(struct sf_arena *arena, const struct sf_kernel *kernel, const struct sf_exec_options *options)
{
    return (struct job){arena, kernel, options->fuel ? options->fuel : SF_EXEC_DEFAULT_FUEL};
}

struct sf_execution sf_kernel_run(struct sf_arena *arena, const struct sf_kernel *kernel, struct sf_launch *launch,
                                  const struct sf_exec_options *options)
{
    struct job job = job_for(arena, kernel, options);

    if (options->filling != SF_FILLING_NONE)
        return run_filled(&job, launch, options->filling);

    struct sf_launch other = sf_launch_copy(arena, launch);
    struct sf_execution execution = run_filled(&job, launch, SF_FILLING_ZEROS);

    if (execution.outcome == SF_EXEC_CANNOT_RUN)
        return execution;
    if (run_filled(&job, &other, SF_FILLING_STALE).outcome != execution.outcome)
        return (struct sf_execution){SF_EXEC_UNDECIDED, "how the kernel ends depends on poison or on a race",
                                     execution.steps, .has_choices = true};
    for (uint32_t i = 0; i < launch->buffers.count; i++)
        execution.has_choices |= keep_agreed(arena, &launch->buffers.data[i], &other.buffers.data[i]);
    return execution;
}

const char *sf_kernel_last_store(struct sf_arena *arena, const struct sf_kernel *kernel, const struct sf_launch *launch,
                                 const struct sf_exec_options *options, const struct sf_buffer *buffer, uint32_t offset)
{
    struct job job = job_for(arena, kernel, options);
    struct sf_launch copy = sf_launch_copy(arena, launch);
    const struct sf_buffer *twin = sf_launch_twin(&copy, buffer);

    if (!twin || offset >= twin->size)
        return NULL;

    struct sf_machine start = {.launch = &copy,
                               .filling = options->filling ? options->filling : SF_FILLING_ZEROS,
                               .watched = twin->data + offset};
    const struct sf_step *step = run_once(&job, start).last_store;

    return step ? sf_printf(arena, "line %u: %.*s", step->line, (int)step->text.size, step->text.data) : NULL;
}
