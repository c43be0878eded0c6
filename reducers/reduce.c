/* The order of the passes: each stage repeats until it makes no progress, and progress goes back to the first. */
#include "reducers/engine.h"

struct scheduled_pass {
    const struct sf_pass *pass;
    unsigned stage;
    struct sf_pass_history history;
    uint64_t idle_at; /* the step at which it last found nothing */
};

typedef SF_VEC(struct scheduled_pass) schedule;

static void add_passes(struct sf_engine *engine, schedule *passes, const struct sf_reducer *reducer)
{
    unsigned first_stage = passes->count ? sf_vec_last(passes).stage + 1 : 0;

    for (const struct sf_pass *pass = reducer->passes; pass != NULL && pass < reducer->passes + reducer->pass_count;
         pass++)
        sf_vec_push(&engine->lasting, passes, (struct scheduled_pass){pass, first_stage + pass->stage});
}

static void run_until_idle(struct sf_engine *engine, const schedule *passes)
{
    bool progressed = false;

    for (uint32_t next = 0; next < passes->count && !sf_engine_stopped(engine);) {
        struct scheduled_pass *scheduled = &passes->data[next++];

        if (scheduled->idle_at != engine->step && sf_engine_search(engine, scheduled->pass, &scheduled->history))
            progressed |= !(engine->request->quick && (scheduled->pass->flags & SF_PASS_CHANGES_KEYS));
        else
            scheduled->idle_at = engine->step;
        if (progressed && (next == passes->count || passes->data[next].stage != scheduled->stage)) {
            progressed = false;
            next = 0;
        }
    }
}

struct sf_reduce_result sf_reduce(struct sf_arena *arena, struct sf_program program,
                                  const struct sf_reduce_request *request)
{
    struct sf_engine engine = {.request = request, .reducer = sf_reducer_for(program.format), .heap = arena->heap};
    schedule passes = {0};

    sf_engine_start(&engine, program);
    add_passes(&engine, &passes, engine.reducer);
    if ((!program.format || !program.format->to_text) && !engine.reducer->without_text_passes)
        add_passes(&engine, &passes, &sf_text_reducer);

    run_until_idle(&engine, &passes);
    while (engine.trusted_stale && !request->quick && !sf_engine_stopped(&engine)) {
        sf_engine_forget_failures(&engine);
        sf_vec_for (scheduled, &passes) {
            scheduled->idle_at = 0;
            scheduled->history = (struct sf_pass_history){.refused = 1};
        }
        run_until_idle(&engine, &passes);
    }

    struct sf_reduce_result result = {engine.status,
                                      {program.format, sf_copy_bytes(arena, engine.progress.best.bytes)},
                                      engine.progress.instructions,
                                      engine.progress.candidates,
                                      engine.progress.tests};

    sf_engine_release(&engine);
    return result;
}
