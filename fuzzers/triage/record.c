/* A finding's fields as JSON. The format is released, so fields are only ever added. */
#include "core/base/text.h"
#include "core/formats.h"
#include "fuzzers/execute/launch_json.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/json.h"
#include "fuzzers/triage/finding.h"
#include "fuzzers/triage/signature.h"

static json_t *to_json(struct sf_arena *arena, const struct sf_finding *finding)
{
    const struct sf_outcome *outcome = &finding->outcome;
    const struct sf_format *format = finding->trial.program.format;
    const char *commands = outcome->commands ? outcome->commands : "";
    sf_string_vec options = {0};

    sf_options_to_words(arena, &finding->trial.options, false, &options);
    /* clang-format off */
    return json_pack(
        "{s:i, s:s, s:s, s:o, s:o, s:o, s:{s:o, s:o}, s:o, s:o, s:s, s:s, s:o, s:o, s:o, s:f, s:I, s:I, s:I, s:I,"
        " s:{s:i, s:i}, s:b, s:s, s:o, s:o, s:o, s:o, s:b, s:o*, s:o*, s:I, s:o*, s:s*, s:o*, s:s*, s:o*, s:o*}",
        "format_version",    SF_FINDING_FORMAT,
        "kind",              sf_outcome_name(outcome),
        "signature",         finding->signature,
        "summary",           sf_json_text(outcome->summary),
        "cause",             sf_json_text(outcome->cause),
        "shape",             sf_json_words(&finding->shape),
        "subject",           "option", sf_json_text(finding->subject_option),
                             "value", sf_json_text(finding->subject_value),
        "command",           sf_json_text(commands),
        "tool_version",      sf_json_text(finding->tool_version),
        "shadefray_version", sf_version(),
        "program_format",    format->name,
        "options",           sf_json_words(&options),
        "passes",            sf_json_words(&finding->trial.knobs),
        "found_with",        sf_json_words(&finding->found_with),
        "timeout",           finding->timeout,
        "seed",              (json_int_t)finding->seed,
        "program_index",     (json_int_t)finding->program_index,
        "hits",              (json_int_t)finding->hits,
        "found_at",          (json_int_t)finding->found_at,
        "instructions",      "original", (int)finding->original_size, "reduced", (int)finding->reduced_size,
        "fully_reduced",     finding->fully_reduced,
        "released_signature", finding->released_signature,
        "compiler",          sf_json_text(finding->compiler),
        "title",             sf_json_text(finding->title),
        "part",              sf_json_text(finding->part),
        "needs",             sf_json_words(&finding->needs),
        "usual_options",     finding->is_usual,
        "baseline_version",  finding->baseline_version ? sf_json_text(finding->baseline_version) : NULL,
        "inherited_from",    finding->inherited_from ? sf_json_text(finding->inherited_from) : NULL,
        "input_seed",        (json_int_t)finding->trial.input_seed,
        "inputs",            outcome->inputs ? sf_launch_to_json(outcome->inputs) : NULL,
        "chip",              finding->trial.chip,
        "settings",          finding->trial.settings ? sf_launch_to_json(finding->trial.settings) : NULL,
        "partner",           finding->trial.partner.size ? SF_PARTNER_STEM ".spv" : NULL,
        "released_cause",    outcome->released_cause ? sf_json_text(outcome->released_cause) : NULL,
        "confirmed",         finding->is_confirmed ? json_true() : NULL);
    /* clang-format on */
}

const char *sf_record_write(struct sf_arena *arena, const char *path, const struct sf_finding *finding)
{
    json_t *record = to_json(arena, finding);
    const char *error = sf_json_write(arena, path, record);

    json_decref(record);
    return error;
}

static const char *read_options(struct sf_arena *arena, const json_t *record, struct sf_options *options)
{
    sf_string_vec words = sf_json_get_words(arena, record, "options");

    *options = sf_options_default();
    for (uint32_t i = 0; i < words.count; i++) {
        const char *name = words.data[i];
        bool has_value = sf_option_kind_of(name) == SF_OPTION_WITH_VALUE && i + 1 < words.count;

        if (sf_options_set(options, name, has_value ? words.data[++i] : NULL))
            return sf_printf(arena, "its option %s is not one that this version takes", name);
    }
    return NULL;
}

static const char *read_launch(struct sf_arena *arena, const json_t *object, const struct sf_launch **result)
{
    struct sf_launch *launch = object ? SF_NEW(arena, struct sf_launch) : NULL;

    *result = launch;
    return launch ? sf_launch_from_json(arena, object, launch) : NULL;
}

/* Release 0.1.0 stored none of these. */
static void read_diagnosis(struct sf_arena *arena, const json_t *record, struct sf_finding *finding)
{
    const sf_string_vec *knobs = &finding->trial.knobs;
    const char *title = finding->outcome.summary;

    if (finding->shape.count)
        title = sf_printf(arena, "wrong result with %s", sf_join(arena, &finding->shape, ", "));
    if (knobs->count)
        title = sf_printf(arena, "%s: %s", sf_join(arena, knobs, " "), title);
    finding->title = sf_json_get_text(arena, record, "title", title);
    finding->part =
        sf_json_get_text(arena, record, "part", knobs->count ? sf_knob_name(arena, sf_vec_last(knobs)) : "");
    finding->needs = sf_json_get_words(arena, record, "needs");
    finding->released_signature = sf_json_get_text(arena, record, "released_signature", finding->signature);
    finding->compiler = sf_json_get_text(arena, record, "compiler", NULL);
    finding->baseline_version = sf_json_get_text(arena, record, "baseline_version", NULL);
    finding->inherited_from = sf_json_get_text(arena, record, "inherited_from", NULL);
    finding->is_usual = !knobs->count || json_is_true(json_object_get(record, "usual_options"));
}

static const char *from_json(struct sf_arena *arena, const json_t *record, struct sf_finding *finding)
{
    const json_t *subject = json_object_get(record, "subject");
    const char *kind = sf_json_get_text(arena, record, "kind", "");
    struct sf_outcome *outcome = &finding->outcome;

    if (sf_json_get_number(record, "format_version") > SF_FINDING_FORMAT)
        return "a later version of shadefray wrote it; upgrade to read it";
    for (enum sf_failure failure = SF_FAILURE_CRASH; failure < SF_FAILURE_COUNT; failure++)
        if (strcmp(sf_failure_name(failure), kind) == 0)
            outcome->failure = failure;
    outcome->refused = strcmp(kind, "refusal") == 0;
    outcome->summary = sf_json_get_text(arena, record, "summary", "");
    outcome->cause = sf_json_get_text(arena, record, "cause", "");
    outcome->released_cause = sf_json_get_text(arena, record, "released_cause", NULL);
    outcome->commands = sf_json_get_text(arena, record, "command", "");
    finding->signature = sf_json_get_text(arena, record, "signature", NULL);
    finding->subject_option = sf_json_get_text(arena, subject, "option", NULL);
    finding->subject_value = sf_json_get_text(arena, subject, "value", NULL);
    finding->tool_version = sf_json_get_text(arena, record, "tool_version", "unknown");
    finding->timeout = json_number_value(json_object_get(record, "timeout"));
    finding->shape = sf_json_get_words(arena, record, "shape");
    finding->found_with = sf_json_get_words(arena, record, "found_with");
    finding->seed = sf_json_get_number(record, "seed");
    finding->program_index = sf_json_get_number(record, "program_index");
    finding->hits = sf_json_get_number(record, "hits");
    finding->found_at = (int64_t)sf_json_get_number(record, "found_at");
    finding->original_size = (uint32_t)sf_json_get_number(json_object_get(record, "instructions"), "original");
    finding->reduced_size = (uint32_t)sf_json_get_number(json_object_get(record, "instructions"), "reduced");
    finding->fully_reduced = json_is_true(json_object_get(record, "fully_reduced"));
    finding->is_confirmed = json_is_true(json_object_get(record, "confirmed"));
    finding->trial.program.format = sf_format_named(sf_json_get_text(arena, record, "program_format", ""));
    finding->trial.knobs = sf_json_get_words(arena, record, "passes");
    finding->trial.chip = sf_json_get_text(arena, record, "chip", NULL);
    finding->trial.input_seed = sf_json_get_number(record, "input_seed");
    if (!sf_json_get_number(record, "format_version") || !(outcome->failure || outcome->refused) ||
        !finding->signature || !finding->subject_option || !finding->subject_value || !finding->trial.program.format)
        return "it lacks a known format_version, kind, signature, subject or program_format";
    read_diagnosis(arena, record, finding);

    const char *error = read_options(arena, record, &finding->trial.options);

    /* Only that there is one is read: the record does not choose the file. */
    if (!error && json_object_get(record, "partner"))
        error = sf_read_file(arena, sf_path(arena, finding->folder, SF_PARTNER_STEM ".spv"), &finding->trial.partner);
    error = error ? error : read_launch(arena, json_object_get(record, "settings"), &finding->trial.settings);
    return error ? error : read_launch(arena, json_object_get(record, "inputs"), &finding->trial.inputs);
}

const char *sf_record_read(struct sf_arena *arena, const char *path, struct sf_finding *finding)
{
    json_t *record;
    const char *error = sf_json_read(arena, path, &record);

    if (error)
        return error;
    finding->outcome = SF_NO_OUTCOME;
    error = from_json(arena, record, finding);
    json_decref(record);
    return error ? sf_printf(arena, "cannot use %s: %s", path, error) : NULL;
}
