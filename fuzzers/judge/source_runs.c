#include "fuzzers/judge/source_runs.h"

static uint64_t hash_settings(const struct sf_launch *launch)
{
    uint64_t hash = sf_hash(sf_bytes_of(launch->entry_point ? launch->entry_point : "")) + launch->stage;

    sf_vec_for (constant, &launch->specializations)
        hash = sf_mix(sf_mix(hash + constant->id) + constant->bits);
    return hash;
}

/* Shapes and samplers are drawn with the data, from the same seed. */
static uint64_t hash_launch(const struct sf_launch *launch)
{
    uint64_t hash = sf_mix(hash_settings(launch) + sf_pair(launch->subgroup_size, launch->maintenance8));

    sf_vec_for (buffer, &launch->buffers)
        hash = sf_mix(sf_mix(hash + sf_pair(buffer->set, buffer->binding)) + sf_pair(buffer->kind, buffer->element)) +
               sf_hash((struct sf_bytes){buffer->data, buffer->size});
    return hash;
}

const struct sf_reference *sf_source_prepare(struct sf_source_runs *kept, struct sf_arena *arena,
                                             struct sf_bytes binary, const struct sf_launch *settings)
{
    if (!kept)
        return sf_reference_prepare(arena, binary, settings);

    uint64_t *place = sf_map_slot(kept->arena, &kept->reference_places, hash_settings(settings));
    struct sf_launch lasting = *settings;

    if (!*place) {
        lasting.entry_point = settings->entry_point ? sf_copy_string(kept->arena, settings->entry_point) : NULL;
        sf_vec_push(kept->arena, &kept->references, sf_reference_prepare(kept->arena, binary, &lasting));
        *place = kept->references.count;
    }
    return kept->references.data[*place - 1];
}

static struct sf_leads copy_of(struct sf_arena *arena, const struct sf_leads *leads)
{
    struct sf_leads copy = {arena, leads->program, leads->launch, sf_map_copy(arena, leads->seen)};

    sf_vec_append(arena, &copy.queue, leads->queue.data, leads->queue.count);
    return copy;
}

void sf_source_run(struct sf_source_runs *kept, struct sf_arena *arena, const struct sf_reference *source,
                   const struct sf_launch *launch, struct sf_exec_options options, struct sf_source_run *last)
{
    uint64_t history = kept ? sf_mix(last->history + hash_launch(launch)) + options.fuel : 0;
    uint64_t place = kept ? sf_map_get(&kept->run_places, history) : 0;

    if (place) {
        *last = kept->runs.data[place - 1];
        return;
    }
    if (kept) {
        arena = kept->arena;
        last->leads = copy_of(arena, &last->leads);
    }
    last->history = history;
    last->result.launch = sf_launch_copy(arena, launch);
    options.leads = options.leads ? &last->leads : NULL;
    last->result.execution = sf_reference_run(arena, source, &last->result.launch, &options);
    if (kept) {
        sf_vec_push(arena, &kept->runs, *last);
        sf_map_set(arena, &kept->run_places, history, kept->runs.count);
    }
}
