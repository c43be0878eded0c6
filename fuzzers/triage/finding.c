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
#include "fuzzers/subjects/tool.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/janitor.h"
#include "fuzzers/system/json.h"

#define RECORD "finding.json"
#define REPORT "report.md"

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
        error =
            write_program(arena, folder, SF_PARTNER_STEM, (struct sf_program){reduced.format, finding->trial.partner});
    sf_vec_for (text, &outcome->texts)
        error = error ? error : sf_write_file(arena, sf_path(arena, folder, text->name), text->bytes);
    if (!error && outcome->inputs)
        error = sf_launch_write(arena, sf_path(arena, folder, "inputs.json"), outcome->inputs);
    if (!error && finding->standalone.program)
        error = sf_write_file(arena, sf_path(arena, folder, SF_PROGRAM_FILE), sf_bytes_of(finding->standalone.program));
    if (!error && finding->standalone.script)
        error = sf_write_file(arena, sf_path(arena, folder, SF_SCRIPT_FILE), sf_bytes_of(finding->standalone.script));
    error = error ? error : sf_write_file(arena, sf_path(arena, folder, REPORT), sf_finding_markdown(arena, finding));
    return error ? error : sf_record_write(arena, sf_path(arena, folder, RECORD), finding);
}

static int lock_folder(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    flock(lock, LOCK_EX);
    return lock;
}

/* What has the finding's name is either its twin or damaged. That is the user's to mend, so it stays as it is. */
static const char *move_into_place(struct sf_arena *arena, const char *draft, const char *campaign_folder,
                                   struct sf_finding *finding)
{
    finding->folder = sf_path(arena, campaign_folder, finding->signature);
    for (unsigned copy = 2; rename(draft, finding->folder) != 0; copy++) {
        struct sf_finding twin;

        if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR)
            return sf_printf(arena, "cannot write %s: %s", finding->folder, strerror(errno));
        if (!sf_finding_read(arena, finding->folder, &twin))
            return sf_finding_add_hits(arena, finding->folder, finding->hits);
        finding->folder = sf_printf(arena, "%s/%s-%u", campaign_folder, finding->signature, copy);
    }
    return NULL;
}

typedef const char *placing(struct sf_arena *arena, const char *draft, const char *folder, struct sf_finding *finding);

static const char *write_by_draft(struct sf_arena *arena, const char *folder, struct sf_finding *finding,
                                  placing *place)
{
    char resolved[PATH_MAX];

    if (!realpath(folder, resolved))
        return sf_printf(arena, "cannot write to %s: %s", folder, strerror(errno));

    /* Two levels down in a hidden folder, where nothing looks for findings. */
    const char *hidden = sf_printf(arena, "%s/.partial-%ld", resolved, (long)getpid());
    const char *draft = sf_path(arena, hidden, "draft");

    sf_janitor_watch_folder(hidden);
    sf_remove_tree(hidden);

    const char *error = sf_finding_write(arena, draft, finding);

    error = error ? error : place(arena, draft, folder, finding);
    sf_remove_tree(hidden);
    return error;
}

const char *sf_finding_store(struct sf_arena *arena, const char *campaign_folder, struct sf_finding *finding)
{
    const char *error = sf_make_folders(arena, campaign_folder);

    return error ? error : write_by_draft(arena, campaign_folder, finding, move_into_place);
}

static const char *replace_files(struct sf_arena *arena, const char *draft, const char *folder,
                                 struct sf_finding *finding __attribute__((unused)))
{
    sf_string_vec files = {0}, old = {0};
    const char *error = sf_list_folder(arena, draft, &files);

    /* The user may have written in the first report. Programs and texts of the old case would not fit the new one. */
    if (link(sf_path(arena, folder, REPORT), sf_path(arena, folder, "first-" REPORT)) != 0 && errno == ENOSPC)
        return sf_printf(arena, "cannot write to %s: %s", folder, strerror(errno));
    unlink(sf_path(arena, folder, SF_PROGRAM_FILE));
    unlink(sf_path(arena, folder, SF_SCRIPT_FILE));
    sf_list_folder(arena, folder, &old);
    sf_vec_for (file, &old)
        if (sf_starts_with(sf_base_name(*file), SF_BETWEEN "."))
            unlink(*file);
    sf_vec_for (file, &files)
        if (!error && rename(*file, sf_path(arena, folder, sf_base_name(*file))) != 0)
            error = sf_printf(arena, "cannot write to %s: %s", folder, strerror(errno));
    return error;
}

const char *sf_finding_improve(struct sf_arena *arena, const char *folder, struct sf_finding smaller)
{
    int lock = lock_folder(folder);
    struct sf_finding stored;
    const char *error = NULL;

    if (!sf_finding_read(arena, folder, &stored) && smaller.reduced_size < stored.reduced_size) {
        smaller.hits = stored.hits;
        smaller.found_at = stored.found_at;
        error = write_by_draft(arena, folder, &smaller, replace_files);
    }
    if (lock >= 0)
        close(lock);
    return error;
}

const char *sf_finding_add_hits(struct sf_arena *arena, const char *folder, uint64_t hits)
{
    int lock = lock_folder(folder);
    const char *path = sf_path(arena, folder, RECORD);
    json_t *record;
    /* Edited in place, so that fields from a later release survive. */
    const char *error = sf_json_read(arena, path, &record);

    if (!error) {
        uint64_t total = sf_json_get_number(record, "hits") + hits;

        json_object_set_new(record, "hits", json_integer((json_int_t)total));
        error = sf_json_write(arena, path, record);
        json_decref(record);
    }
    if (lock >= 0)
        close(lock);
    return error;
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

    *finding = (struct sf_finding){.folder = sf_copy_string(arena, path)};
    if (strcmp(name, RECORD) == 0)
        finding->folder = name == path ? "." : sf_copy(arena, path, (size_t)(name - path - 1));

    const char *error = sf_record_read(arena, sf_path(arena, finding->folder, RECORD), finding);

    return error ? error : read_case(arena, finding, "reduced", &finding->file, &finding->trial.program);
}

struct sf_finding *sf_finding_named(const sf_finding_vec *findings, const char *signature)
{
    sf_vec_for (finding, findings)
        if (strcmp(finding->signature, signature) == 0)
            return finding;
    return NULL;
}

sf_finding_vec sf_findings_read(struct sf_arena *arena, const char *folder, sf_string_vec *problems)
{
    sf_finding_vec findings = {0};
    sf_string_vec paths = {0};
    const char *error = sf_is_folder(folder) ? sf_list_folder(arena, folder, &paths) : NULL;

    if (error)
        sf_vec_push(arena, problems, error);
    sf_vec_for (path, &paths) {
        struct sf_finding finding;

        if (!sf_is_folder(*path) || !sf_is_finding(arena, *path))
            continue;
        error = sf_finding_read(arena, *path, &finding);
        if (error)
            sf_vec_push(arena, problems, error);
        else
            sf_vec_push(arena, &findings, finding);
    }
    return findings;
}

sf_finding_vec sf_refusals_read(struct sf_arena *arena, const char *campaign_folder, sf_string_vec *problems)
{
    return sf_findings_read(arena, sf_path(arena, campaign_folder, SF_REFUSALS_FOLDER), problems);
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
