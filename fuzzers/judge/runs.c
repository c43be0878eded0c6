/* A launch counts only when the source finishes on it with no undefined behaviour. Then every alarm has a witness: one
 * run of the output, with its open choices settled where need be, that the source does not permit. */
#include "fuzzers/judge/runs.h"

#include "core/exec/refine.h"
#include "core/spirv/grammar.h"
#include "fuzzers/judge/source_runs.h"

/* No compiler makes a run this many times as long, unless it never ends. */
enum { FUEL = 200000, PATIENT_FUEL = 4000000, SLOWDOWN_LIMIT = 100 };

/* Launches are tried while their work, in steps, is within a multiple of the limit: see is_worth_drawing(). */
static const struct {
    uint32_t draws, leads;
    uint64_t work;
} efforts[] = {[SF_ONE_LAUNCH] = {1},
               [SF_FEW_LAUNCHES] = {SF_ALL_INPUT_KINDS, 8, 20000},
               [SF_MANY_LAUNCHES] = {3 * SF_ALL_INPUT_KINDS, 256, 600000}};

struct search {
    const struct sf_hearing *hearing;
    const struct sf_reference *source;
    const struct sf_executor *output;
    struct sf_leads leads; /* the output's */
    struct sf_source_run last;
    SF_VEC(struct sf_launch) tried;
    uint64_t fuel, work;
    bool compared, has_run, has_ended;

    /* What the source has finished, and the output has yet to run. */
    struct pending {
        uint32_t launch;
        struct sf_result expected;
    } pending[SF_LARGEST_BATCH];
    uint32_t pending_count;
};

static const struct sf_launch *keep(struct sf_arena *arena, struct sf_launch launch)
{
    return sf_copy(arena, &launch, sizeof launch);
}

/* An output or a row that a shader never touches is undefined, and an effect there did not happen. */
static void add_untouched_outputs(struct sf_arena *arena, const struct sf_launch *expected, struct sf_result *actual,
                                  enum sf_filling filling)
{
    sf_vec_for (buffer, &expected->buffers) {
        if (buffer->kind != SF_BUFFER_OUTPUT)
            continue;
        if (!sf_launch_twin(&actual->launch, buffer))
            sf_vec_push(arena, &actual->launch.buffers, (struct sf_buffer){buffer->kind, buffer->set, buffer->binding});

        struct sf_buffer *output = sf_launch_twin(&actual->launch, buffer), touched = *output;
        bool is_effect = buffer->set == SF_SLOT_EFFECT && buffer->binding != SF_EFFECT_PAYLOAD;

        if (output->size >= buffer->size)
            continue;
        output->size = buffer->size;
        output->data = sf_alloc_uninitialised(arena, output->size, 1);
        output->unpromised = sf_alloc_uninitialised(arena, output->size, 1);
        for (uint32_t i = 0; i < output->size; i++) {
            output->data[i] = i < touched.size ? touched.data[i] : !is_effect && filling == SF_FILLING_ONES ? 0xff : 0;
            output->unpromised[i] = i >= touched.size    ? (is_effect || filling ? 0 : 0xff)
                                    : touched.unpromised ? touched.unpromised[i]
                                                         : 0;
        }
        actual->execution.has_choices = true;
    }
}

/* These two have a value without the shader, which the interpreter does not know. */
static bool overrides_default(const struct sf_launch *expected, const struct sf_launch *actual)
{
    static const uint32_t built_ins[] = {SPV_BUILT_IN_FRAG_DEPTH, SPV_BUILT_IN_SAMPLE_MASK};

    for (size_t i = 0; i < SF_COUNT(built_ins); i++) {
        struct sf_buffer place = {SF_BUFFER_OUTPUT, SF_SLOT_BUILT_IN, built_ins[i]};

        if (sf_launch_twin(actual, &place) && !sf_launch_twin(expected, &place))
            return true;
    }
    return false;
}

/* The output may speculate an operation or a load whose result it drops. */
static struct sf_exec_options options_for_output(struct search *search, const struct pending *pending,
                                                 enum sf_filling filling)
{
    search->leads.program = 1;
    search->leads.launch = pending->launch;
    return (struct sf_exec_options){.fuel = FUEL + SLOWDOWN_LIMIT * pending->expected.execution.steps,
                                    .contain_undefined_arithmetic = true,
                                    .contain_wild_reads = true,
                                    .filling = filling,
                                    .leads = filling || search->hearing->trial->inputs ? NULL : &search->leads};
}

static void point_at_store(struct search *search, const struct pending *pending, enum sf_filling filling,
                           const struct sf_difference *difference)
{
    const struct sf_executor *output = search->output;
    struct sf_exec_options options = options_for_output(search, pending, filling);
    struct sf_outcome *outcome = search->hearing->outcome;
    struct sf_arena *arena = search->hearing->arena;

    if (output->find_store)
        outcome->summary = sf_printf(arena, "%s; %s", outcome->summary,
                                     output->find_store(output, arena, &search->tried.data[pending->launch], &options,
                                                        difference->buffer, difference->offset));
}

/* True when the run shows nothing wrong, but might with a filling. */
static bool judge_run(struct search *search, const struct pending *pending, struct sf_result *actual,
                      enum sf_filling filling)
{
    const struct sf_hearing *hearing = search->hearing;
    const struct sf_launch *inputs = &search->tried.data[pending->launch], *expected = &pending->expected.launch;
    const struct sf_execution *run = &actual->execution;
    const char *tool = hearing->compilation->tool, *when = inputs->specializations.count ? " once specialized" : "";
    struct sf_outcome *outcome = hearing->outcome;
    struct sf_arena *arena = hearing->arena;

    search->work += run->steps;
    if (run->outcome == SF_EXEC_FINISHED) {
        add_untouched_outputs(arena, expected, actual, filling);

        struct sf_comparison comparison = sf_launch_compare(inputs, expected, &actual->launch);
        const struct sf_difference *first = comparison.differences;

        if (!comparison.differing && overrides_default(expected, &actual->launch)) {
            outcome->not_compared = "only the output writes the depth or the sample mask";
            return false;
        }
        outcome->undecided += !filling && comparison.weakened;
        /* Words that neither run touched say little while others went unchecked. */
        search->compared |= comparison.changed || (comparison.compared && !comparison.unchecked);
        outcome->not_compared = "no result is promised";
        if (!comparison.differing)
            return comparison.weakened && run->has_choices;
        sf_fail(arena, outcome, SF_FAILURE_WRONG_CODE, filling ? "a result is no longer determined" : "",
                "%s changes the result%s: %s %s %s, not %s", tool, when, sf_difference_place(arena, first),
                filling ? "can be" : "is", sf_claim_text(arena, first, &first->actual),
                sf_claim_text(arena, first, &first->expected));
        point_at_store(search, pending, filling, first);
    } else if (run->outcome == SF_EXEC_UNDEFINED && run->is_certain) {
        sf_fail(arena, outcome, SF_FAILURE_WRONG_CODE, "the output has undefined behaviour",
                "%s makes a defined run undefined%s: %s", tool, when, run->reason);
    } else if (run->outcome == SF_EXEC_OUT_OF_FUEL && run->is_certain) {
        sf_fail(arena, outcome, SF_FAILURE_WRONG_CODE, "the output does not end",
                "%s makes a run of %ju steps go on for more than %d times as long%s", tool,
                (uintmax_t)pending->expected.execution.steps, SLOWDOWN_LIMIT, when);
    } else {
        outcome->not_compared = sf_printf(arena, "in the output, %s", sf_message_shape(arena, run->reason));
        outcome->undecided += !filling;
        search->has_ended |= run->outcome == SF_EXEC_CANNOT_RUN;
        return run->has_choices;
    }
    search->compared = true;
    outcome->inputs = keep(arena, *inputs);
    outcome->expected = keep(arena, *expected);
    outcome->actual = keep(arena, actual->launch);
    outcome->filling = filling;
    return false;
}

static void run_pending(struct search *search)
{
    const struct sf_hearing *hearing = search->hearing;
    const struct sf_executor *output = search->output;
    struct sf_exec_options options = options_for_output(search, search->pending, SF_FILLING_NONE);
    struct sf_result actual[SF_LARGEST_BATCH] = {0};
    uint32_t count = search->pending_count;

    search->pending_count = 0;
    search->has_run = true;
    for (uint32_t i = 0; i < count; i++)
        actual[i].launch = sf_launch_copy(hearing->arena, &search->tried.data[search->pending[i].launch]);

    struct sf_attempt attempt = output->run(output, hearing->arena, actual, count, &options);

    bool is_done = sf_judge_attempt(hearing->arena, hearing->compilation->tool, &attempt, hearing->outcome);

    search->has_ended |= !is_done;
    for (uint32_t i = 0; i < count && is_done && !hearing->outcome->failure; i++) {
        const struct pending *pending = &search->pending[i];
        bool is_open =
            judge_run(search, pending, &actual[i], SF_FILLING_NONE) && (output->reference || output->is_emulator);

        for (int filling = SF_FILLING_ZEROS; is_open && filling < SF_FILLING_COUNT && !hearing->outcome->failure;
             filling++) {
            struct sf_result settled = {sf_launch_copy(hearing->arena, &search->tried.data[pending->launch])};

            options = options_for_output(search, pending, filling);
            output->run(output, hearing->arena, &settled, 1, &options);
            judge_run(search, pending, &settled, filling);
        }
        search->has_ended |= hearing->outcome->failure != SF_FAILURE_NONE;
    }
}

static const char *why_not_on(struct sf_arena *arena, const struct sf_executor *output,
                              const struct sf_reference *source, struct sf_launch *launch)
{
    if (output->reference || source->refusal)
        return source->refusal;
    if (output->suit)
        return output->suit(output, arena, source, launch);
    return source->shader->stage == SF_IR_COMPUTE ? NULL : "the emulator runs only compute shaders";
}

static void try_launch(struct search *search, struct sf_launch launch)
{
    const struct sf_hearing *hearing = search->hearing;
    const char *obstacle = why_not_on(hearing->arena, search->output, search->source, &launch);
    struct pending *pending = &search->pending[search->pending_count];
    const struct sf_execution *run = &pending->expected.execution;
    struct sf_exec_options strict = {.fuel = search->fuel,
                                     .leads = hearing->trial->inputs ? NULL : &search->last.leads};

    if (obstacle) {
        hearing->outcome->not_compared = sf_message_shape(hearing->arena, obstacle);
        search->has_ended = true;
        return;
    }
    search->last.leads.launch = search->tried.count;
    sf_source_run(hearing->trial->source_runs, hearing->arena, search->source, &launch, strict, &search->last);
    *pending = (struct pending){search->tried.count, search->last.result};
    sf_vec_push(hearing->arena, &search->tried, launch);
    search->work += run->steps;
    sf_vec_for (buffer, &launch.buffers)
        search->work += 8 + buffer->size / 16;
    if (run->outcome != SF_EXEC_FINISHED) {
        hearing->outcome->not_compared = sf_message_shape(hearing->arena, run->reason);
        search->has_ended |= run->outcome == SF_EXEC_CANNOT_RUN;
        /* One long wait is enough. */
        search->fuel = run->outcome == SF_EXEC_OUT_OF_FUEL ? FUEL : search->fuel;
    } else if (search->output->loop_limit && run->loop_iterations >= search->output->loop_limit) {
        hearing->outcome->not_compared = "it loops more than the device allows";
    } else if (++search->pending_count >= SF_MIN(search->output->batch, SF_LARGEST_BATCH)) {
        run_pending(search);
    }
}

static bool uses_subgroups(const struct sf_reference *reference)
{
    return reference->executable && sf_ir_needs_of(reference->executable)->uses_subgroups;
}

static struct sf_launch draw_launch(const struct search *search, uint32_t number)
{
    static const uint32_t subgroup_sizes[] = {32, 4, 64, 8};
    const struct sf_trial *trial = search->hearing->trial;
    const struct sf_reference *other = search->output->reference;
    struct sf_launch launch = sf_launch_copy(search->hearing->arena, &search->source->settings);
    struct sf_draw draw = {search->hearing->arena, &launch, trial->input_seed + number, number % SF_ALL_INPUT_KINDS};

    if (draw.kind < SF_INPUT_KINDS)
        draw.kind = draw.seed % SF_INPUT_KINDS;
    sf_reference_draw(search->source, &draw);
    /* What only the output declares is there too, so that a write to it shows. */
    if (other)
        sf_reference_draw(other, &draw);
    launch.subgroup_size = search->output->subgroup_size;
    if (other && (uses_subgroups(search->source) || uses_subgroups(other)))
        launch.subgroup_size = subgroup_sizes[number % SF_COUNT(subgroup_sizes)];
    launch.maintenance8 = other && trial->options.env->api != SF_API_VULKAN;
    return launch;
}

static struct sf_launch follow(const struct search *search, struct sf_lead lead)
{
    struct sf_launch launch = sf_launch_copy(search->hearing->arena, &search->tried.data[lead.launch]);
    struct sf_buffer *buffer = &launch.buffers.data[lead.buffer];
    uint32_t row_size = sf_slot_row_size(buffer->set), quad_size = SF_QUAD * row_size;

    sf_buffer_put(buffer, lead.offset, lead.size, lead.bits);
    /* One fragment cannot differ from its quad at will. */
    if (buffer->kind == SF_BUFFER_INPUT && search->source->shader->stage == SF_IR_FRAGMENT &&
        buffer->size % quad_size == 0) {
        for (uint32_t row = 0; row < SF_QUAD; row++)
            sf_buffer_put(buffer, lead.offset / quad_size * quad_size + row * row_size + lead.offset % row_size,
                          lead.size, lead.bits);
    }
    return launch;
}

/* The plain kinds of input get more, and so does a search that has nothing to show yet. Half is kept for the leads. A
 * heavy shader has many invocations or rounds, each with values of its own, so it needs few launches. */
static bool is_worth_drawing(const struct search *search, uint32_t number, uint64_t limit)
{
    if (!search->compared && number < SF_ALL_INPUT_KINDS)
        return search->work < SF_MAX(8 * limit, 3 * search->fuel / 2);
    return search->work < (number < SF_INPUT_KINDS ? limit : limit / 2);
}

static void search_inputs(struct search *search, enum sf_effort effort)
{
    uint64_t limit = efforts[effort].work;
    const struct sf_leads *sides[] = {&search->last.leads, &search->leads};
    uint32_t followed = 0, next[SF_COUNT(sides)] = {0};

    for (uint32_t i = 0; i < efforts[effort].draws && !search->has_ended; i++)
        if (i == 0 || is_worth_drawing(search, i, limit))
            try_launch(search, draw_launch(search, i));
    /* The two programs take turns. Following a lead may add more to either. */
    for (uint32_t side = 0, idle = 0; idle < SF_COUNT(sides); side = !side) {
        const struct sf_leads *leads = sides[side];

        if (search->has_ended || search->work >= limit || followed >= efforts[effort].leads)
            break;
        while (next[side] < leads->queue.count && sf_map_get(&leads->seen, leads->queue.data[next[side]].goal))
            next[side]++;
        idle = next[side] < leads->queue.count ? 0 : idle + 1;
        if (!idle) {
            try_launch(search, follow(search, leads->queue.data[next[side]++]));
            followed++;
        }
    }
}

bool sf_compare_runs(const struct sf_hearing *hearing, const struct sf_reference *source,
                     const struct sf_executor *output, enum sf_effort effort)
{
    const struct sf_trial *trial = hearing->trial;
    struct search search = {hearing,
                            source,
                            output,
                            {hearing->arena},
                            .last.leads = {hearing->arena},
                            .fuel = trial->is_thorough || trial->inputs ? PATIENT_FUEL : FUEL};

    if (trial->inputs)
        try_launch(&search, *trial->inputs);
    else
        search_inputs(&search, effort);
    /* A shader that may misbehave is not run, but a driver must still survive compiling it. */
    if (search.pending_count || (!output->reference && !search.has_run))
        run_pending(&search);
    return search.compared;
}
