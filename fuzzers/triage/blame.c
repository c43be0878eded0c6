/* Narrows a failure to the part of the compiler that is at fault, by its list of knobs. */
#include "fuzzers/triage/case.h"

static void try_without(struct sf_arena *arena, struct sf_case *failing, uint32_t first, uint32_t count)
{
    struct sf_trial shorter = failing->trial;

    shorter.knobs = (sf_string_vec){0};
    for (uint32_t i = 0; i < failing->trial.knobs.count; i++)
        if (i < first || i >= first + count)
            sf_vec_push(arena, &shorter.knobs, failing->trial.knobs.data[i]);
    if (shorter.knobs.count)
        sf_case_adopt(arena, failing, &shorter);
}

void sf_case_drop_knobs(struct sf_arena *arena, struct sf_case *failing)
{
    const sf_string_vec *knobs = &failing->trial.knobs;

    /* From the end, since whatever follows the faulty pass is certainly not needed. */
    for (uint32_t chunk = (knobs->count + 1) / 2; chunk > 0; chunk = chunk == 1 ? 0 : (chunk + 1) / 2)
        for (uint32_t end = knobs->count; end > 0; end -= SF_MIN(chunk, end))
            try_without(arena, failing, end - SF_MIN(chunk, end), SF_MIN(chunk, end));
}

static struct sf_trial with_passes(struct sf_trial trial, const sf_string_vec *passes, uint32_t first, uint32_t end)
{
    trial.knobs = (sf_string_vec){passes->data + first, end - first, end - first};
    return trial;
}

void sf_case_isolate_pass(struct sf_arena *arena, struct sf_case *failing)
{
    struct sf_subject *subject = failing->subject;
    struct sf_trial direct = failing->trial;
    sf_string_vec passes = {0};

    for (uint32_t i = 0; subject->kind->expand_pass && i < direct.knobs.count; i++)
        subject->kind->expand_pass(subject, arena, direct.knobs.data[i], &passes);
    if (passes.count < 2)
        return;
    direct.inputs = failing->outcome.inputs ? failing->outcome.inputs : direct.inputs;

    uint32_t good = 0, bad = passes.count;

    while (bad - good > 1) {
        uint32_t middle = (good + bad) / 2;
        struct sf_trial part = with_passes(direct, &passes, good, middle);
        struct sf_outcome result = sf_judge(subject, arena, &part);
        struct sf_program output = {direct.program.format, result.output};

        if (result.error)
            return;
        if (result.failure || result.refused ||
            sf_program_verdict(arena->heap, output, &direct.options) == SF_INVALID) {
            bad = middle;
        } else {
            good = middle;
            direct.program = output;
        }
    }
    direct = with_passes(direct, &passes, good, bad);

    struct sf_outcome result = sf_judge(subject, arena, &direct);
    /* Passes share analyses within a run, so some failures need several. */
    struct sf_trial expanded = with_passes(failing->trial, &passes, 0, passes.count);

    if (result.failure)
        *failing = (struct sf_case){subject, direct, result};
    else
        sf_case_adopt(arena, failing, &expanded);
}

const char *sf_case_pass_to_blame(struct sf_arena *arena, const struct sf_case *failing)
{
    struct sf_case isolated = *failing, alone = *failing;

    sf_case_isolate_pass(arena, &isolated);
    if (isolated.trial.knobs.count != 1 || isolated.trial.knobs.data == failing->trial.knobs.data)
        return NULL;
    isolated.trial.program = failing->trial.program;
    return sf_case_adopt(arena, &alone, &isolated.trial) ? alone.trial.knobs.data[0] : NULL;
}
