#include "fuzzers/campaign/runs.h"

#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"

enum { RUN_FORMAT = 1 };

static const char *const counter_names[SF_COUNTER_COUNT] = {
    [SF_PROGRAMS] = "programs",       [SF_VALID_PROGRAMS] = "valid",
    [SF_COMPARED] = "compared",       [SF_REFUSED] = "refused",
    [SF_FAILURES] = "failures",       [SF_NEW_FINDINGS] = "new_findings",
    [SF_REPEATS] = "repeats",         [SF_SILENCED] = "silenced",
    [SF_UNCONFIRMED] = "unconfirmed", [SF_NOT_TRIAGED] = "not_triaged",
    [SF_SUBMITTED] = "submitted",     [SF_IN_BASELINE] = "in_baseline",
    [SF_DROPPED] = "dropped",         [SF_SLOW] = "slow",
};

const char *sf_run_store(struct sf_arena *arena, const char *campaign_folder, const struct sf_run *run)
{
    const char *folder = sf_path(arena, campaign_folder, "runs");
    const char *path = sf_printf(arena, "%s/%jd-%ju-%ju-%08x.json", folder, (intmax_t)run->started_at,
                                 (uintmax_t)run->seed, (uintmax_t)run->first_index, run->tag);
    json_t *record = json_pack("{s:i, s:o, s:o, s:I, s:I, s:I, s:I, s:f, s:i}", "format_version", RUN_FORMAT, "subject",
                               sf_json_text(run->subject), "tool_version", sf_json_text(run->tool_version), "seed",
                               (json_int_t)run->seed, "first_index", (json_int_t)run->first_index, "next_index",
                               (json_int_t)run->next_index, "started_at", (json_int_t)run->started_at, "seconds",
                               run->seconds, "jobs", (int)run->jobs);

    for (size_t i = 0; i < SF_COUNTER_COUNT; i++)
        json_object_set_new(record, counter_names[i], json_integer((json_int_t)run->counters[i]));

    json_t *reasons = json_array();

    sf_vec_for (reason, &run->not_compared)
        json_array_append_new(reasons, json_pack("{s:o, s:I}", "reason", sf_json_text(reason->text), "programs",
                                                 (json_int_t)reason->count));
    json_object_set_new(record, "not_compared", reasons);

    const char *error = sf_make_folders(arena, folder);

    error = error ? error : sf_json_write(arena, path, record);
    json_decref(record);
    return error;
}

static struct sf_run from_json(struct sf_arena *arena, const json_t *record)
{
    struct sf_run run = {.subject = sf_json_get_text(arena, record, "subject", ""),
                         .tool_version = sf_json_get_text(arena, record, "tool_version", ""),
                         .seed = sf_json_get_number(record, "seed"),
                         .first_index = sf_json_get_number(record, "first_index"),
                         .next_index = sf_json_get_number(record, "next_index"),
                         .started_at = (int64_t)sf_json_get_number(record, "started_at"),
                         .seconds = json_number_value(json_object_get(record, "seconds")),
                         .jobs = (unsigned)sf_json_get_number(record, "jobs")};
    const json_t *reasons = json_object_get(record, "not_compared");

    for (size_t i = 0; i < SF_COUNTER_COUNT; i++)
        run.counters[i] = sf_json_get_number(record, counter_names[i]);
    for (size_t i = 0; i < json_array_size(reasons); i++)
        sf_vec_push(arena, &run.not_compared,
                    (struct sf_reason){sf_json_get_text(arena, json_array_get(reasons, i), "reason", ""),
                                       sf_json_get_number(json_array_get(reasons, i), "programs")});
    return run;
}

sf_run_vec sf_runs_read(struct sf_arena *arena, const char *campaign_folder, sf_string_vec *problems)
{
    const char *folder = sf_path(arena, campaign_folder, "runs");
    sf_string_vec paths = {0};
    sf_run_vec runs = {0};
    const char *error = sf_is_folder(folder) ? sf_list_folder(arena, folder, &paths) : NULL;

    if (error)
        sf_vec_push(arena, problems, error);
    sf_vec_for (path, &paths) {
        const char *extension = strrchr(*path, '.');
        json_t *record = NULL;

        error = extension && strcmp(extension, ".json") == 0 ? sf_json_read(arena, *path, &record) : NULL;
        if (error)
            sf_vec_push(arena, problems, error);
        if (record)
            sf_vec_push(arena, &runs, from_json(arena, record));
        json_decref(record);
    }
    return runs;
}
