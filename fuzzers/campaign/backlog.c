/* A case is taken by renaming its record, which only one process can do. */
#include "fuzzers/campaign/backlog.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/system/files.h"

#define WAITING ".json"
#define TAKEN ".taken"

static const char *with_extension(struct sf_arena *arena, const char *path, const char *extension)
{
    return sf_printf(arena, "%.*s%s", (int)(strrchr(path, '.') - path), path, extension);
}

/* A folder that cannot be listed has no cases to offer. */
static sf_string_vec files_in(struct sf_arena *arena, const char *folder, const char *extension)
{
    sf_string_vec paths = {0}, chosen = {0};

    sf_list_folder(arena, folder, &paths);
    sf_vec_for (path, &paths) {
        const char *dot = strrchr(sf_base_name(*path), '.');

        if (strcmp(dot ? dot : "", extension) == 0)
            sf_vec_push(arena, &chosen, *path);
    }
    return chosen;
}

unsigned sf_backlog_tidy(struct sf_arena *arena, const struct sf_backlog *backlog)
{
    sf_string_vec groups = files_in(arena, backlog->folder, "");
    unsigned count = 0;

    sf_vec_for (group, &groups) {
        sf_string_vec taken = files_in(arena, *group, TAKEN);

        sf_vec_for (path, &taken)
            if (rename(*path, with_extension(arena, *path, WAITING)) != 0)
                break;
        count += files_in(arena, *group, WAITING).count;
        rmdir(*group);
    }
    rmdir(backlog->folder);
    return count;
}

static bool read_case(struct sf_arena *arena, const char *folder, const char *record, struct sf_finding *waiting)
{
    struct sf_program *program = &waiting->trial.program;

    *waiting = (struct sf_finding){folder};
    if (sf_record_read(arena, record, waiting) || !waiting->compiler)
        return false;
    waiting->file = with_extension(arena, record, sf_printf(arena, ".%s", program->format->extension));
    return !sf_read_file(arena, waiting->file, &program->bytes);
}

static bool read_sample(struct sf_arena *arena, const char *group_folder, struct sf_finding *waiting)
{
    sf_string_vec records = files_in(arena, group_folder, WAITING);

    sf_vec_for (record, &records)
        if (read_case(arena, group_folder, *record, waiting))
            return true;
    return false;
}

bool sf_backlog_peek(struct sf_arena *arena, const char *folder, struct sf_finding *waiting)
{
    sf_string_vec groups = files_in(arena, folder, "");

    sf_vec_for (group, &groups)
        if (!sf_is_finding(arena, *group) && read_sample(arena, *group, waiting))
            return true;
    return false;
}

struct sf_backlog sf_backlog_open(struct sf_arena *arena, const char *campaign_folder, const char *compiler,
                                  struct sf_backlog_table *table)
{
    /* Not none, or every run would begin with all that the last one thought least of. */
    enum { INHERITED_DEBT = 1 };
    struct sf_backlog backlog = {sf_path(arena, campaign_folder, SF_BACKLOG_FOLDER), table};
    struct sf_arena scratch = {.heap = arena->heap};

    sf_backlog_tidy(&scratch, &backlog);

    sf_string_vec groups = files_in(&scratch, backlog.folder, "");

    sf_vec_for (folder, &groups) {
        struct sf_finding sample;

        if (read_sample(&scratch, *folder, &sample) && strcmp(sample.compiler, compiler) == 0)
            sf_backlog_group(&backlog, sf_base_name(*folder), INHERITED_DEBT)->waiting +=
                files_in(&scratch, *folder, WAITING).count;
    }
    sf_arena_reset(&scratch);
    return backlog;
}

struct sf_group *sf_backlog_group(const struct sf_backlog *backlog, const char *name, uint64_t debt)
{
    uint64_t key = sf_hash(sf_bytes_of(name)) | 1;

    for (struct sf_group *group = backlog->table->groups;; group++) {
        uint_least64_t holder = group->key;

        if (!holder && atomic_compare_exchange_strong(&group->key, &holder, key)) {
            snprintf(group->name, sizeof group->name, "%s", name);
            group->debt = debt;
            group->is_named = true;
            return group;
        }
        if (holder == key || group == &backlog->table->groups[SF_MOST_GROUPS - 1]) {
            while (!group->is_named)
                ;
            return group;
        }
    }
}

unsigned sf_backlog_count(const struct sf_backlog *backlog)
{
    unsigned count = 0;

    for (size_t i = 0; i < SF_MOST_GROUPS && backlog->table->groups[i].key; i++)
        count += backlog->table->groups[i].waiting;
    return count;
}

const char *sf_backlog_add(struct sf_arena *arena, const struct sf_backlog *backlog, struct sf_group *group,
                           struct sf_finding waiting)
{
    struct sf_program program = waiting.trial.program;
    const char *folder = sf_path(arena, backlog->folder, group->name);
    const char *file = sf_printf(arena, "%s/%08zu-%ju-%ju.%s", folder, program.bytes.size, (uintmax_t)waiting.seed,
                                 (uintmax_t)waiting.program_index, program.format->extension);
    const char *error = "";

    waiting.signature = waiting.released_signature = group->name;
    waiting.title = waiting.part = "";
    /* Inputs are large, and unless the trial fixes them its seed brings them back. */
    waiting.outcome.inputs = waiting.trial.inputs;
    /* The user, or another run that tidies up, may remove the folder at any moment. */
    for (unsigned tries = 0; tries < 2 && error; tries++) {
        error = sf_make_folders(arena, folder);
        error = error ? error : sf_write_file(arena, file, program.bytes);
        error = error ? error : sf_record_write(arena, with_extension(arena, file, WAITING), &waiting);
    }
    if (error)
        unlink(file);
    group->waiting += !error;
    return error;
}

struct sf_group *sf_backlog_next(const struct sf_backlog *backlog, bool hangs)
{
    struct sf_group *best = NULL;
    uint64_t least = UINT64_MAX;

    for (size_t i = 0; i < SF_MOST_GROUPS && backlog->table->groups[i].key; i++) {
        struct sf_group *group = &backlog->table->groups[i];
        uint64_t owed = (group->debt + group->discoveries) / (1 + group->discoveries);

        if (group->waiting && owed < least && sf_starts_with(group->name, sf_failure_name(SF_FAILURE_HANG)) == hangs) {
            best = group;
            least = owed;
        }
    }
    return best;
}

bool sf_backlog_take(struct sf_arena *arena, const struct sf_backlog *backlog, struct sf_group *group,
                     struct sf_finding *taken)
{
    const char *folder = sf_path(arena, backlog->folder, group->name);
    unsigned waiting = group->waiting;

    /* Counted off first, so that a case that kills its triager is not taken again and again. */
    if (!waiting || !atomic_compare_exchange_strong(&group->waiting, &waiting, waiting - 1))
        return false;

    sf_string_vec records = files_in(arena, folder, WAITING);

    sf_vec_for (record, &records) {
        const char *claimed = with_extension(arena, *record, TAKEN);

        if (rename(*record, claimed) == 0)
            return read_case(arena, folder, claimed, taken);
    }
    return false;
}

void sf_backlog_settle(struct sf_arena *arena, const struct sf_finding *taken)
{
    unlink(with_extension(arena, taken->file, TAKEN));
    unlink(taken->file);
}
