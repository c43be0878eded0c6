/* Finds the sites of one pass that can be edited, with few tests.
 *
 * It works from the last site to the first. A run of sites that fails is bisected down to the site that is to blame;
 * when one half passes, the other is split without being tried whole. Runs double while they pass, and after a
 * failure start from the average distance between failures. So k needed sites among n cost about k log(n / k) tests. */
#include "reducers/engine.h"

typedef SF_VEC(uint64_t) key_vec;

struct sf_sites {
    struct sf_arena *arena;
    key_vec *keys;          /* collects the keys, while sites are being counted */
    const uint8_t *granted; /* per site, otherwise */
    uint32_t count, next;
};

bool sf_take_site(struct sf_edit *edit, uint64_t key)
{
    struct sf_sites *sites = edit->sites;
    uint32_t index = sites->next++;
    bool granted = index < sites->count && sites->granted[index];

    if (sites->keys)
        sf_vec_push(sites->arena, sites->keys, key);
    edit->taken += granted;
    return granted;
}

/* Small enough to copy, which is how further jobs look ahead. */
struct position {
    uint32_t settled;  /* how many of the open sites were refused */
    uint32_t suspects; /* how many of the next ones are known to fail together, or 0 */
    uint32_t streak;   /* how many were refused since one was taken */
    uint32_t run;      /* how many to grant when there are no suspects */
    struct sf_pass_history history;
};

struct search {
    struct sf_engine *engine;
    const struct sf_pass *pass;
    struct sf_arena arena; /* of the lists, which are made again for each program */
    key_vec keys;
    sf_u32_vec open; /* the sites that have not failed before, last first */
    bool keyed;
    /* The keys that this search is past. Only those that cost a test are remembered for longer. */
    struct sf_arena passed_arena;
    struct sf_map passed;
    struct position position;
};

static struct sf_bytes run_pass(const struct search *search, struct sf_arena *arena, struct sf_sites *sites)
{
    const struct sf_engine *engine = search->engine;
    struct sf_edit edit = {
        arena, engine->current.bytes, engine->request->options, &engine->current_report, search->pass->argument, 0,
        sites};

    return search->pass->run(&edit);
}

static void list_sites(struct search *search)
{
    struct sf_arena scratch = {.heap = search->engine->heap};
    uint64_t salt = sf_hash(sf_bytes_of(search->pass->name));

    sf_arena_reset(&search->arena);
    search->keys = (key_vec){0};
    search->open = (sf_u32_vec){0};
    run_pass(search, &scratch, &(struct sf_sites){&search->arena, &search->keys});
    sf_arena_reset(&scratch);

    search->keyed = search->keys.count != 0;
    sf_vec_for (key, &search->keys) {
        search->keyed &= *key != 0;
        *key = sf_mix(*key) ^ salt;
    }
    for (uint32_t site = search->keys.count; site-- > 0;)
        if (!search->keyed || !(sf_map_get(&search->passed, search->keys.data[site]) ||
                                sf_engine_failed_before(search->engine, search->keys.data[site])))
            sf_vec_push(&search->arena, &search->open, site);
}

static uint64_t open_key(const struct search *search, uint32_t index)
{
    return search->keys.data[search->open.data[index]];
}

/* How many sites to grant next; 0 when there are none left. */
static uint32_t run_length(const struct search *search, const struct position *position)
{
    uint32_t left = search->open.count - SF_MIN(position->settled, search->open.count);
    uint32_t length = position->suspects ? SF_MAX(position->suspects / 2, 1) : position->run;

    return SF_MIN(search->pass->flags & SF_PASS_ONE_AT_A_TIME ? 1 : length, left);
}

static uint32_t usual_run(struct sf_pass_history history)
{
    return history.refused ? (uint32_t)SF_MIN(SF_MAX(history.taken / history.refused, 1), UINT32_MAX) : UINT32_MAX;
}

/* A program that must stay huge, as to break a limit, would cost its size squared. So after a long streak of refusals,
 * which is shorter the larger the program, sites are only sampled, ever more thinly, until one is taken. */
static uint32_t sites_to_skip(const struct search *search, uint32_t streak)
{
    enum { STREAK_BYTES = 4 << 20, SHORTEST_STREAK = 16 };
    uint64_t patience = SF_MAX(STREAK_BYTES / (search->engine->current.bytes.size + 1), SHORTEST_STREAK);

    return streak > patience ? (uint32_t)(4 * (uint64_t)streak / patience) : 0;
}

static void step_past_failure(const struct search *search, struct position *position, uint32_t length)
{
    position->suspects = length > 1 ? length : 0;
    if (length == 1) {
        uint32_t passed = 1 + sites_to_skip(search, position->streak);

        position->settled += passed;
        position->streak += passed;
        position->history.refused++;
        position->run = usual_run(position->history);
    }
}

static struct sf_candidate make_candidate(const struct search *search, struct sf_arena *arena,
                                          const struct position *position)
{
    struct sf_arena scratch = {.heap = arena->heap};
    uint8_t *granted = SF_NEW_ARRAY(&scratch, uint8_t, search->keys.count);

    for (uint32_t i = run_length(search, position); i-- > 0;)
        granted[search->open.data[position->settled + i]] = true;

    struct sf_bytes bytes =
        run_pass(search, &scratch, &(struct sf_sites){.granted = granted, .count = search->keys.count});

    if (bytes.data)
        bytes = sf_copy_bytes(arena, bytes);
    sf_arena_reset(&scratch);
    return (struct sf_candidate){{search->engine->current.format, bytes}};
}

/* Adds the candidates that would be tested next if those before them failed. */
static uint32_t look_ahead(const struct search *search, struct sf_arena *arena, struct sf_candidate *batch)
{
    const struct sf_reduce_request *request = search->engine->request;
    uint32_t jobs = request->test_many ? SF_MIN(request->jobs, SF_REDUCE_MAX_JOBS) : 1;
    struct position position = search->position;
    uint32_t count = 1;

    for (uint32_t tries = 0; count < jobs && tries < 4 * jobs; tries++) {
        step_past_failure(search, &position, run_length(search, &position));
        if (!run_length(search, &position))
            break;
        batch[count] = make_candidate(search, arena, &position);

        enum sf_screening screening =
            sf_engine_screen(search->engine, &batch[count], search->pass->flags & SF_PASS_MAY_GROW, true);
        bool is_new = screening == SF_CANDIDATE_NEEDS_TEST;

        if (screening == SF_CANDIDATE_PASSES)
            break;
        for (uint32_t i = 0; i < count; i++)
            is_new &= batch[i].hash != batch[count].hash;
        count += is_new;
    }
    return count;
}

static enum sf_screening try_next_run(struct search *search)
{
    struct sf_engine *engine = search->engine;
    struct sf_arena scratch = {.heap = engine->heap};
    struct sf_candidate batch[SF_REDUCE_MAX_JOBS];

    batch[0] = make_candidate(search, &scratch, &search->position);

    enum sf_screening screening = sf_engine_screen(engine, batch, search->pass->flags & SF_PASS_MAY_GROW, false);

    if (screening == SF_CANDIDATE_NEEDS_TEST)
        screening = sf_engine_test(engine, batch, look_ahead(search, &scratch, batch)) ? SF_CANDIDATE_PASSES
                                                                                       : SF_CANDIDATE_FAILS;
    if (screening == SF_CANDIDATE_PASSES)
        sf_engine_accept(engine, batch);
    sf_arena_reset(&scratch);
    return screening;
}

/* Finds the place again among the sites of the new program. */
static void step_past_success(struct search *search, uint32_t length)
{
    struct position *position = &search->position;
    struct sf_arena scratch = {.heap = search->engine->heap};
    struct sf_map suspects = {0};

    for (uint32_t i = length; i < position->suspects && position->settled + i < search->open.count; i++)
        sf_map_add(&scratch, &suspects, open_key(search, position->settled + i));
    position->history.taken += length;
    position->streak = 0;
    position->run = length <= UINT32_MAX / 2 ? SF_MAX(2 * length, position->suspects) : length;
    position->suspects -= SF_MIN(length, position->suspects);
    if (search->pass->flags & SF_PASS_CHANGES_KEYS)
        sf_engine_forget_failures(search->engine);
    list_sites(search);
    if (search->keyed) {
        position->settled = position->suspects = 0;
        for (uint32_t i = 0; i < search->open.count; i++)
            if (sf_map_get(&suspects, open_key(search, i)))
                position->suspects = i + 1;
    }
    sf_arena_reset(&scratch);
}

bool sf_engine_search(struct sf_engine *engine, const struct sf_pass *pass, struct sf_pass_history *history)
{
    struct search search = {engine, pass, .arena = {.heap = engine->heap}, .passed_arena = {.heap = engine->heap}};
    uint64_t first_step = engine->step;

    engine->progress.pass = pass->name;
    search.position.run = usual_run(*history);
    list_sites(&search);
    for (uint32_t length; (length = run_length(&search, &search.position)) && !sf_engine_stopped(engine);) {
        enum sf_screening verdict = try_next_run(&search);
        uint32_t first = search.position.settled;

        if (verdict == SF_CANDIDATE_PASSES) {
            step_past_success(&search, length);
            continue;
        }
        if (length == 1 && search.keyed && verdict == SF_CANDIDATE_FAILS)
            sf_engine_note_failure(engine, open_key(&search, first));
        step_past_failure(&search, &search.position, length);
        for (; search.keyed && first < SF_MIN(search.position.settled, search.open.count); first++)
            sf_map_add(&search.passed_arena, &search.passed, open_key(&search, first));
    }
    if (search.position.history.taken || search.position.history.refused)
        *history = search.position.history;
    sf_arena_reset(&search.arena);
    sf_arena_reset(&search.passed_arena);
    return engine->step != first_step;
}
