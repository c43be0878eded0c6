/* How often our validator and libSPIRV-Tools' agree on mutants of a corpus. Usage:
 *
 *     differential COUNT SEED FOLDER [spirv-val's flags] PATH... [--target-env ENV [flags] PATH...]...
 *
 * Flags hold for the paths after them, and --target-env starts afresh. The smallest mutant of each kind of disagreement
 * goes to FOLDER. The work is done in a child, which starts again after the mutant that crashes or stalls it. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "fuzzers/campaign/corpus.h"
#include "fuzzers/system/files.h"
#include "fuzzers/targets/spirv_tools/judge.h"
#include "fuzzers/targets/spirv_tools/known_differences.h"

enum { MAX_KINDS = 1000, MAX_GROUPS = 64, SECONDS_PER_MUTANT = 10 };
enum step { MUTATING, IN_OURS, IN_THEIRS };

struct group {
    struct sf_options options;
    struct sf_judge judge;
    sf_corpus corpus;
};

/* Shared with the child. */
struct tally {
    uint64_t next, judged, valid, agreed;
    enum step step;
    bool ours_failed;
    uint32_t kind_count;
    struct kind {
        char name[128], env[32], example[320];
        uint64_t count;
        size_t size;
    } kinds[MAX_KINDS];
};

struct run {
    uint64_t count, seed;
    const char *folder;
    struct group groups[MAX_GROUPS];
    uint32_t group_count, seed_count;
    struct tally *tally;
};

static _Noreturn void fail(const char *message)
{
    fprintf(stderr, "differential: %s\n", message);
    exit(2);
}

static struct sf_bytes make_mutant(struct sf_arena *arena, const struct run *run, const struct group **group)
{
    struct sf_choices choices = sf_choices_from_seed(run->seed, run->tally->next);
    uint32_t index = sf_choose(&choices, run->seed_count);

    for (*group = run->groups; index >= (*group)->corpus.count; (*group)++)
        index -= (*group)->corpus.count;
    return sf_corpus_mutant(arena, &choices, &(*group)->corpus, &(*group)->corpus.data[index], &(*group)->options,
                            false);
}

static void record(struct sf_arena *arena, const struct run *run, const struct group *group, const char *name,
                   const char *example, struct sf_bytes mutant)
{
    struct tally *tally = run->tally;
    uint32_t index = 0;

    while (index < tally->kind_count && strcmp(tally->kinds[index].name, name) != 0)
        index++;
    if (index == MAX_KINDS)
        return;

    struct kind *kind = &tally->kinds[index];

    tally->kind_count = SF_MAX(tally->kind_count, index + 1);
    if (kind->count++ && kind->size <= mutant.size)
        return;
    kind->size = mutant.size;
    snprintf(kind->name, sizeof kind->name, "%s", name);
    snprintf(kind->env, sizeof kind->env, "%s", group->options.env->name);
    snprintf(kind->example, sizeof kind->example, "%s", example);
    for (char *newline; (newline = strchr(kind->example, '\n'));)
        *newline = ' ';

    const char *error = sf_write_scratch_file(arena, sf_printf(arena, "%s/%u.spv", run->folder, index), mutant);

    if (error)
        fail(error);
}

static void compare_one(struct sf_arena *arena, const struct run *run)
{
    struct tally *tally = run->tally;
    struct sf_report report = {.arena = arena, .terse = true};
    const struct group *group;

    tally->step = MUTATING;

    struct sf_bytes mutant = make_mutant(arena, run, &group);

    if (!mutant.size)
        return;
    tally->judged++;
    tally->step = IN_OURS;
    sf_spirv_format.check(mutant, &group->options, &report);
    tally->step = IN_THEIRS;

    const char *objection = sf_judge_objection(arena, &group->judge, mutant);
    const char *kind = sf_judge_disagreement(arena, &report, objection);

    tally->step = IN_OURS;
    tally->valid += !objection;
    tally->agreed += !kind;
    if (!kind)
        return;
    report = (struct sf_report){.arena = arena};
    sf_spirv_format.check(mutant, &group->options, &report);

    const struct sf_diagnostic *first = report.diagnostics.data;

    if (objection ? sf_is_known_objection(arena, objection, mutant)
                  : report.error_count && !sf_unexplained_error(arena, &report, mutant))
        kind = sf_printf(arena, "known: %s", kind);
    record(arena, run, group, kind,
           report.diagnostics.count ? sf_printf(arena, "%s: %s", first->message, first->excerpt ? first->excerpt : "")
                                    : objection,
           mutant);
}

static void work(struct sf_heap *heap, const struct run *run)
{
    /* Some seeds offer nothing to mutate. If none does, give up in the end. */
    for (; run->tally->judged < run->count && run->tally->next / 16 <= run->count; run->tally->next++) {
        struct sf_arena arena = {.heap = heap};

        alarm(SECONDS_PER_MUTANT);
        compare_one(&arena, run);
        sf_arena_reset(&arena);
    }
}

static void supervise(struct sf_arena *arena, const struct run *run)
{
    for (struct tally *tally = run->tally;; tally->next++) {
        const struct group *group;
        int status;
        pid_t child = fork();

        if (child == 0) {
            work(arena->heap, run);
            _exit(0);
        }
        if (child < 0 || waitpid(child, &status, 0) < 0)
            fail("cannot start a child process");
        if (WIFEXITED(status) && WEXITSTATUS(status))
            exit(WEXITSTATUS(status));
        if (WIFEXITED(status))
            return;
        if (tally->step == MUTATING)
            fail(sf_printf(arena, "the mutator died on mutant %llu", (unsigned long long)tally->next));

        struct sf_bytes mutant = make_mutant(arena, run, &group);

        tally->ours_failed |= tally->step == IN_OURS;
        record(arena, run, group, tally->step == IN_OURS ? "our validator dies" : "spirv-val dies",
               strsignal(WTERMSIG(status)), mutant);
    }
}

static void read_groups(struct sf_arena *arena, struct run *run, char **words)
{
    struct sf_options options = sf_options_default();

    for (bool changed = true; *words; words++) {
        enum sf_option_kind kind = sf_option_kind_of(*words);
        const char *error;

        if (kind != SF_OPTION_UNKNOWN) {
            const char *name = *words, *value = kind == SF_OPTION_WITH_VALUE && words[1] ? *++words : NULL;

            if (strcmp(name, "--target-env") == 0)
                options = sf_options_default();
            error = sf_options_set(&options, name, value);
            options.flags &= ~SF_JUDGE_UNSHARED_FLAGS;
            changed = true;
        } else {
            if (changed && run->group_count == MAX_GROUPS)
                fail("too many sets of flags");
            if (changed)
                run->groups[run->group_count++].options = options;
            changed = false;
            error = sf_corpus_add(arena, &run->groups[run->group_count - 1].corpus, *words, &options);
        }
        if (error)
            fail(error);
    }
    for (struct group *group = run->groups; group < run->groups + run->group_count; group++) {
        sf_corpus_filter(&group->corpus, &sf_spirv_format, true);
        run->seed_count += group->corpus.count;
        if (!sf_judge_open(&group->judge, &group->options))
            fail(sf_printf(arena, "this libSPIRV-Tools does not know %s", group->options.env->name));
    }
}

static void print_tally(const struct run *run)
{
    const struct tally *tally = run->tally;
    double judged = (double)SF_MAX(tally->judged, 1);

    for (uint32_t i = 0; i < tally->kind_count; i++)
        printf("%6llu  %s\n        %s/%u.spv (%s): %s\n", (unsigned long long)tally->kinds[i].count,
               tally->kinds[i].name, run->folder, i, tally->kinds[i].env, tally->kinds[i].example);
    printf("SPIRV-Tools %s: %llu mutants of %u seeds, %.1f%% valid; %llu verdicts differ, %.3f%% agree\n",
           spvSoftwareVersionString(), (unsigned long long)tally->judged, run->seed_count,
           100 * (double)tally->valid / judged, (unsigned long long)(tally->judged - tally->agreed),
           100 * (double)tally->agreed / judged);
}

int main(int argc, char **argv)
{
    static struct sf_heap heap;
    static struct run run;
    struct sf_arena arena = {.heap = &heap};

    if (argc < 5 || !sf_parse_unsigned(argv[1], &run.count) || !sf_parse_unsigned(argv[2], &run.seed))
        fail("usage: differential COUNT SEED FOLDER [spirv-val's flags] PATH...");
    run.folder = argv[3];
    read_groups(&arena, &run, argv + 4);
    run.tally = mmap(NULL, sizeof *run.tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    const char *error = run.tally == MAP_FAILED ? "out of memory"
                        : run.seed_count        ? sf_make_folders(&arena, run.folder)
                                                : "found no valid SPIR-V module to mutate";

    if (error)
        fail(error);
    supervise(&arena, &run);
    print_tally(&run);
    return run.tally->ours_failed;
}
