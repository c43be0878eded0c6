#include "fuzzers/triage/finding.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/formats.h"
#include "fuzzers/execute/launch_json.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/janitor.h"
#include "fuzzers/system/json.h"
#include "fuzzers/triage/signature.h"

#define RECORD "finding.json"
#define PARTNER "partner"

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
        " s:{s:i, s:i}, s:b, s:s, s:o, s:o, s:o, s:o, s:b, s:o*, s:o*, s:I, s:o*, s:s*, s:o*, s:s*}",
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
        "partner",           finding->trial.partner.size ? PARTNER ".spv" : NULL);
    /* clang-format on */
}

static const char *write_program(struct sf_arena *arena, const char *folder, const char *stem,
                                 struct sf_program program)
{
    const struct sf_format *format = program.format;
    const char *error =
        sf_write_file(arena, sf_printf(arena, "%s/%s.%s", folder, stem, format->extension), program.bytes);

    if (error || !format->to_text)
        return error;
    return sf_write_file(arena, sf_printf(arena, "%s/%s.%s", folder, stem, format->text_extension),
                         sf_program_text(arena, program));
}

static const char *write_json(struct sf_arena *arena, const char *folder, const char *name, json_t *object)
{
    const char *error = sf_json_write(arena, sf_path(arena, folder, name), object);

    json_decref(object);
    return error;
}

const char *sf_finding_write(struct sf_arena *arena, const char *folder, const struct sf_finding *finding)
{
    struct sf_program reduced = finding->trial.program;
    const struct sf_outcome *outcome = &finding->outcome;
    const char *error = sf_make_folders(arena, folder);

    error = error ? error
                  : write_program(arena, folder, "original", (struct sf_program){reduced.format, finding->original});
    error = error ? error : write_program(arena, folder, "reduced", reduced);
    if (!error && outcome->output.size)
        error = write_program(arena, folder, "output", (struct sf_program){reduced.format, outcome->output});
    if (!error && finding->trial.partner.size)
        error = write_program(arena, folder, PARTNER, (struct sf_program){reduced.format, finding->trial.partner});
    sf_vec_for (text, &outcome->texts)
        error = error ? error : sf_write_file(arena, sf_path(arena, folder, text->name), text->bytes);
    if (!error && outcome->inputs)
        error = sf_launch_write(arena, sf_path(arena, folder, "inputs.json"), outcome->inputs);
    if (!error && finding->standalone.program)
        error = sf_write_file(arena, sf_path(arena, folder, SF_PROGRAM_FILE), sf_bytes_of(finding->standalone.program));
    if (!error && finding->standalone.script)
        error = sf_write_file(arena, sf_path(arena, folder, SF_SCRIPT_FILE), sf_bytes_of(finding->standalone.script));
    error =
        error ? error : sf_write_file(arena, sf_path(arena, folder, "report.md"), sf_finding_markdown(arena, finding));
    return error ? error : write_json(arena, folder, RECORD, to_json(arena, finding));
}

const char *sf_finding_store(struct sf_arena *arena, const char *campaign_folder, struct sf_finding *finding)
{
    char resolved[PATH_MAX];

    if (!realpath(campaign_folder, resolved))
        return sf_printf(arena, "cannot write to %s: %s", campaign_folder, strerror(errno));

    /* Two levels down in a hidden folder, where nothing looks for findings. */
    const char *hidden = sf_printf(arena, "%s/.partial-%ld", resolved, (long)getpid());
    const char *draft = sf_path(arena, hidden, "draft");

    sf_janitor_watch_folder(hidden);
    sf_remove_tree(hidden);
    finding->folder = sf_path(arena, campaign_folder, finding->signature);

    const char *error = sf_finding_write(arena, draft, finding);

    if (!error && rename(draft, finding->folder) != 0)
        error = errno == ENOTEMPTY || errno == EEXIST
                    ? sf_finding_add_hits(arena, finding->folder, finding->hits)
                    : sf_printf(arena, "cannot write %s: %s", finding->folder, strerror(errno));
    sf_remove_tree(hidden);
    return error;
}

const char *sf_finding_add_hits(struct sf_arena *arena, const char *folder, uint64_t hits)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    json_t *record;

    flock(lock, LOCK_EX);

    /* Edited in place, so that fields from a later release survive. */
    const char *error = sf_json_read(arena, sf_path(arena, folder, RECORD), &record);

    if (!error) {
        uint64_t total = sf_json_get_number(record, "hits") + hits;

        json_object_set_new(record, "hits", json_integer((json_int_t)total));
        error = write_json(arena, folder, RECORD, record);
    }
    if (lock >= 0)
        close(lock);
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
        error = sf_read_file(arena, sf_path(arena, finding->folder, PARTNER ".spv"), &finding->trial.partner);
    error = error ? error : read_launch(arena, json_object_get(record, "settings"), &finding->trial.settings);
    return error ? error : read_launch(arena, json_object_get(record, "inputs"), &finding->trial.inputs);
}

static const char *read_case(struct sf_arena *arena, const struct sf_finding *finding, const char *stem,
                             const char **path, struct sf_program *program)
{
    struct sf_report report = {.arena = arena};
    struct sf_bytes file;
    struct sf_input input;

    *path = sf_printf(arena, "%s/%s.%s", finding->folder, stem, program->format->extension);
    if (!sf_exists(*path))
        *path = sf_printf(arena, "%s/%s.%s", finding->folder, stem, program->format->text_extension);

    const char *error = sf_read_file(arena, *path, &file);

    /* A validator's finding may be too broken to be recognised. */
    if (!error)
        program->bytes = sf_input_read(file, &finding->trial.options, &input, &report) ? input.program.bytes : file;
    return error;
}

const char *sf_finding_read_original(struct sf_arena *arena, const struct sf_finding *finding,
                                     struct sf_program *program)
{
    const char *path;

    return read_case(arena, finding, "original", &path, program) ? NULL : path;
}

bool sf_finding_is_of(const struct sf_finding *finding, const struct sf_subject *subject)
{
    return finding->compiler ? strcmp(finding->compiler, subject->compiler) == 0
                             : strcmp(finding->subject_value, subject->value) == 0;
}

bool sf_is_finding(struct sf_arena *arena, const char *path)
{
    return strcmp(sf_base_name(path), RECORD) == 0 || sf_exists(sf_path(arena, path, RECORD));
}

const char *sf_finding_read(struct sf_arena *arena, const char *path, struct sf_finding *finding)
{
    const char *name = sf_base_name(path);
    json_t *record;

    *finding = (struct sf_finding){.folder = sf_copy_string(arena, path), .outcome = SF_NO_OUTCOME};
    if (strcmp(name, RECORD) == 0)
        finding->folder = name == path ? "." : sf_copy(arena, path, (size_t)(name - path - 1));
    path = sf_path(arena, finding->folder, RECORD);

    const char *error = sf_json_read(arena, path, &record);

    if (error)
        return error;
    error = from_json(arena, record, finding);
    json_decref(record);
    return error ? sf_printf(arena, "cannot use %s: %s", path, error)
                 : read_case(arena, finding, "reduced", &finding->file, &finding->trial.program);
}

const char *sf_refusals_read(struct sf_arena *arena, const char *campaign_folder, sf_finding_vec *refusals)
{
    struct sf_arena scratch = {.heap = arena->heap};
    const char *folder = sf_path(&scratch, campaign_folder, SF_REFUSALS_FOLDER);
    const char *error = sf_is_folder(folder) ? sf_findings_read(arena, folder, refusals) : NULL;

    sf_arena_reset(&scratch);
    return error;
}

struct sf_finding *sf_finding_named(const sf_finding_vec *findings, const char *signature)
{
    sf_vec_for (finding, findings)
        if (strcmp(finding->signature, signature) == 0)
            return finding;
    return NULL;
}

const char *sf_findings_read(struct sf_arena *arena, const char *campaign_folder, sf_finding_vec *findings)
{
    struct sf_arena scratch = {.heap = arena->heap};
    sf_string_vec paths = {0};
    const char *error = sf_list_folder(&scratch, campaign_folder, &paths);

    for (uint32_t i = 0; i < paths.count && !error; i++) {
        struct sf_finding finding;
        bool is_new = true;

        sf_vec_for (known, findings)
            is_new &= strcmp(known->folder, paths.data[i]) != 0;
        if (!is_new || !sf_is_folder(paths.data[i]) || !sf_is_finding(&scratch, paths.data[i]))
            continue;
        error = sf_finding_read(arena, paths.data[i], &finding);
        if (!error)
            sf_vec_push(arena, findings, finding);
    }
    error = error ? sf_copy_string(arena, error) : NULL;
    sf_arena_reset(&scratch);
    return error;
}

const char *sf_findings_below(struct sf_arena *arena, const char *path, sf_string_vec *folders)
{
    sf_string_vec entries = {0};
    struct stat status;

    if (sf_is_finding(arena, path)) {
        sf_vec_push(arena, folders, path);
        return NULL;
    }

    const char *error = sf_list_folder(arena, path, &entries);

    /* A link may lead back up, so one is followed only to a finding. */
    sf_vec_for (entry, &entries)
        if (!error && lstat(*entry, &status) == 0 && (S_ISDIR(status.st_mode) || sf_is_finding(arena, *entry)) &&
            strcmp(sf_base_name(*entry), SF_REFUSALS_FOLDER) != 0)
            error = sf_findings_below(arena, *entry, folders);
    return error;
}
