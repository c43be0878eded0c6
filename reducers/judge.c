/* Decides on candidates, by the cheapest means first, and keeps the current and the best program. */
#include "core/base/text.h"
#include "reducers/engine.h"

enum answer { NOT_ASKED, BROKEN, VISITED, UNINTERESTING, INTERESTING };

/* Past this many, answers are forgotten, so that an endless reduction does not need endless memory. */
enum { ANSWER_LIMIT = 1 << 20 };

static uint32_t count_instructions(struct sf_arena *arena, struct sf_program program)
{
    uint32_t lines = 0;

    if (program.format)
        return program.format->count_instructions(arena, program.bytes);
    for (struct sf_bytes line; sf_next_line(&program.bytes, &line);)
        lines++;
    return lines;
}

static uint64_t weigh(const struct sf_engine *engine, struct sf_program program)
{
    struct sf_arena scratch = {.heap = engine->heap};
    uint64_t weight = engine->reducer->weigh
                          ? engine->reducer->weigh(&scratch, program.bytes)
                          : sf_pair(count_instructions(&scratch, program), (uint32_t)program.bytes.size);

    sf_arena_reset(&scratch);
    return weight;
}

static bool is_lighter(const struct sf_candidate *candidate, uint64_t weight, struct sf_bytes other)
{
    struct sf_bytes bytes = candidate->program.bytes;

    if (candidate->weight != weight)
        return candidate->weight < weight;
    if (bytes.size != other.size)
        return bytes.size < other.size;
    return bytes.size && memcmp(bytes.data, other.data, bytes.size) < 0;
}

static struct sf_report check(const struct sf_engine *engine, struct sf_arena *arena, struct sf_program program)
{
    struct sf_report report = {.arena = arena, .terse = true};

    if (program.format)
        program.format->check(program.bytes, engine->request->options, &report);
    return report;
}

static bool keeps_to_the_rules(const struct sf_engine *engine, struct sf_program program)
{
    struct sf_arena scratch = {.heap = engine->heap};
    struct sf_report report = check(engine, &scratch, program);
    enum sf_verdict verdict = sf_report_verdict(&report);
    bool keeps = !engine->request->rule || sf_report_breaks(&report, engine->request->rule);

    if (engine->input_verdict == SF_VALID)
        keeps &= verdict == SF_VALID;
    else if (engine->input_verdict != SF_ERROR)
        keeps &= verdict != SF_ERROR;
    sf_vec_for (diagnostic, &report.diagnostics)
        keeps &= diagnostic->unsupported || sf_map_get(&engine->input_rules, (uintptr_t)diagnostic->rule);
    if (keeps && engine->request->admits)
        keeps = engine->request->admits(engine->request->context, &scratch, program);
    sf_arena_reset(&scratch);
    return keeps;
}

static void remember(struct sf_engine *engine, uint64_t hash, enum answer answer)
{
    if (engine->answers.count >= ANSWER_LIMIT) {
        sf_arena_reset(&engine->answer_arena);
        engine->answers = (struct sf_map){0};
    }
    sf_map_set(&engine->answer_arena, &engine->answers, hash, answer);
}

static void make_current(struct sf_engine *engine, const struct sf_candidate *candidate)
{
    sf_arena_reset(&engine->current_arena);
    engine->current.bytes = sf_copy_bytes(&engine->current_arena, candidate->program.bytes);
    engine->current_report = check(engine, &engine->current_arena, engine->current);
    engine->current_weight = candidate->weight;
    engine->step++;
    remember(engine, candidate->hash, VISITED);
}

static void make_best(struct sf_engine *engine)
{
    sf_arena_reset(&engine->best_arena);
    engine->progress.best.bytes = sf_copy_bytes(&engine->best_arena, engine->current.bytes);
    engine->progress.instructions = count_instructions(&engine->best_arena, engine->current);
    engine->best_weight = engine->current_weight;
}

void sf_engine_start(struct sf_engine *engine, struct sf_program input)
{
    struct sf_arena empty = {.heap = engine->heap};

    engine->lasting = engine->current_arena = engine->best_arena = engine->answer_arena = engine->failure_arena = empty;
    engine->current.format = engine->progress.best.format = input.format;
    engine->progress.pass = "";
    make_current(engine, &(struct sf_candidate){input, sf_hash(input.bytes), 0, weigh(engine, input)});
    make_best(engine);
    engine->input_verdict = sf_report_verdict(&engine->current_report);
    sf_vec_for (diagnostic, &engine->current_report.diagnostics)
        if (!diagnostic->unsupported)
            sf_map_add(&engine->lasting, &engine->input_rules, (uintptr_t)diagnostic->rule);
}

void sf_engine_release(struct sf_engine *engine)
{
    sf_arena_reset(&engine->lasting);
    sf_arena_reset(&engine->current_arena);
    sf_arena_reset(&engine->best_arena);
    sf_arena_reset(&engine->answer_arena);
    sf_arena_reset(&engine->failure_arena);
}

bool sf_engine_stopped(struct sf_engine *engine)
{
    const struct sf_reduce_request *request = engine->request;

    if (engine->status == SF_REDUCE_FINISHED &&
        ((request->max_tests && engine->progress.tests >= request->max_tests) ||
         (request->should_stop && request->should_stop(request->context, &engine->progress))))
        engine->status = SF_REDUCE_STOPPED;
    return engine->status != SF_REDUCE_FINISHED;
}

void sf_engine_note_failure(struct sf_engine *engine, uint64_t key)
{
    sf_map_set(&engine->failure_arena, &engine->failures, key, engine->step);
}

bool sf_engine_failed_before(struct sf_engine *engine, uint64_t key)
{
    uint64_t step = sf_map_get(&engine->failures, key);

    engine->trusted_stale |= step && step != engine->step;
    return step != 0;
}

void sf_engine_forget_failures(struct sf_engine *engine)
{
    sf_arena_reset(&engine->failure_arena);
    engine->failures = (struct sf_map){0};
    engine->trusted_stale = false;
}

static uint64_t fingerprint(const struct sf_engine *engine, struct sf_bytes bytes)
{
    struct sf_arena scratch = {.heap = engine->heap};
    uint64_t value = engine->reducer->fingerprint ? engine->reducer->fingerprint(&scratch, bytes) : 0;

    sf_arena_reset(&scratch);
    return value;
}

static void note_uninteresting(struct sf_engine *engine, const struct sf_candidate *candidate)
{
    if (candidate->fingerprint)
        sf_map_add(&engine->lasting, &engine->failed_fingerprints, candidate->fingerprint);
}

enum sf_screening sf_engine_screen(struct sf_engine *engine, struct sf_candidate *candidate, bool may_grow, bool ahead)
{
    const struct sf_reduce_request *request = engine->request;

    engine->progress.candidates += !ahead;
    if (!candidate->program.bytes.data)
        return SF_CANDIDATE_UNFIT;
    candidate->weight = weigh(engine, candidate->program);
    if (!may_grow && !is_lighter(candidate, engine->current_weight, engine->current.bytes))
        return SF_CANDIDATE_UNFIT;
    candidate->hash = sf_hash(candidate->program.bytes);

    enum answer answer = sf_map_get(&engine->answers, candidate->hash);

    if (answer == BROKEN || answer == VISITED)
        return SF_CANDIDATE_UNFIT;
    if (answer == NOT_ASKED && !keeps_to_the_rules(engine, candidate->program)) {
        remember(engine, candidate->hash, BROKEN);
        return SF_CANDIDATE_UNFIT;
    }
    if (!request->test && !request->test_many)
        return SF_CANDIDATE_PASSES;

    /* This comes before the stored answer, which may be there only because another job looked ahead. */
    candidate->fingerprint = fingerprint(engine, candidate->program.bytes);
    if (sf_map_get(&engine->failed_fingerprints, candidate->fingerprint))
        return SF_CANDIDATE_FAILS;
    if (answer == UNINTERESTING && !ahead)
        note_uninteresting(engine, candidate);
    return answer == NOT_ASKED ? SF_CANDIDATE_NEEDS_TEST
                               : (answer == INTERESTING ? SF_CANDIDATE_PASSES : SF_CANDIDATE_FAILS);
}

bool sf_engine_test(struct sf_engine *engine, const struct sf_candidate *candidates, uint32_t count)
{
    const struct sf_reduce_request *request = engine->request;
    struct sf_program programs[SF_REDUCE_MAX_JOBS];
    enum sf_test_outcome outcomes[SF_REDUCE_MAX_JOBS] = {0};

    for (uint32_t i = 0; i < count; i++)
        programs[i] = candidates[i].program;
    if (request->test_many && (request->jobs > 1 || !request->test))
        request->test_many(request->context, programs, count, outcomes);
    else
        outcomes[0] = request->test(request->context, candidates[0].program);
    engine->progress.tests += count;

    for (uint32_t i = 0; i < count; i++)
        if (outcomes[i] != SF_TEST_ERROR)
            remember(engine, candidates[i].hash, outcomes[i] == SF_TEST_INTERESTING ? INTERESTING : UNINTERESTING);
    if (outcomes[0] == SF_TEST_ERROR)
        engine->status = SF_REDUCE_TEST_ERROR;
    else if (outcomes[0] == SF_TEST_UNINTERESTING)
        note_uninteresting(engine, &candidates[0]);
    return outcomes[0] == SF_TEST_INTERESTING;
}

void sf_engine_accept(struct sf_engine *engine, const struct sf_candidate *candidate)
{
    make_current(engine, candidate);
    if (!is_lighter(candidate, engine->best_weight, engine->progress.best.bytes))
        return;
    make_best(engine);
    if (engine->request->improved)
        engine->request->improved(engine->request->context, &engine->progress);
}
