/* The parent process: starts the workers, watches them, and records the run. */
#include "fuzzers/campaign/campaign.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "fuzzers/campaign/runs.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/finding.h"

enum { TICK_MS = 100, SECONDS_BETWEEN_RECORDS = 10, MOST_WORKER_DEATHS = 20 };

void sf_campaign_fail(const struct sf_campaign *campaign, const char *error)
{
    if (error && !atomic_exchange(&campaign->progress->failed, true))
        snprintf(campaign->progress->error, sizeof campaign->progress->error, "%s", error);
}

static pid_t start_worker(struct sf_arena *arena, const struct sf_campaign *campaign)
{
    pid_t parent = getpid();

    fflush(NULL);

    pid_t pid = fork();

    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == parent)
            sf_campaign_work(arena, campaign);
        _exit(0);
    }
    if (pid < 0)
        sf_campaign_fail(campaign, sf_printf(arena, "cannot start a worker: %s", strerror(errno)));
    return SF_MAX(pid, 0);
}

static void record_run(struct sf_heap *heap, const struct sf_campaign *campaign, struct sf_run *run, double elapsed)
{
    struct sf_arena scratch = {.heap = heap};

    run->next_index = campaign->progress->next_index;
    run->seconds = elapsed;
    for (enum sf_counter counter = 0; counter < SF_COUNTER_COUNT; counter++)
        run->counters[counter] = sf_campaign_count(campaign, counter);
    run->not_compared = sf_reasons_list(&scratch, &campaign->progress->not_compared);
    sf_campaign_fail(campaign, sf_run_store(&scratch, campaign->folder, run));
    sf_arena_reset(&scratch);
}

/* Returns whether the worker's place is still filled. */
static bool tend_worker(struct sf_arena *arena, const struct sf_campaign *campaign, pid_t *worker, unsigned *deaths)
{
    int status;

    if (*worker && (sf_interrupted() || campaign->progress->failed))
        kill(*worker, SIGTERM);
    if (!*worker || waitpid(*worker, &status, WNOHANG) != *worker)
        return *worker;
    *worker = 0;
    if (status == 0 || sf_interrupted() || campaign->progress->failed)
        return false;
    /* One bug of ours should not cost a night's fuzzing. */
    fprintf(stderr, "shadefray: a worker died (%s) near program %ju of seed %ju; please report this\n",
            WIFSIGNALED(status) ? sf_signal_name(arena, WTERMSIG(status)) : "error",
            (uintmax_t)campaign->progress->next_index, (uintmax_t)campaign->seed);
    if (++*deaths > MOST_WORKER_DEATHS)
        sf_campaign_fail(campaign, "workers keep dying");
    else
        *worker = start_worker(arena, campaign);
    return *worker;
}

static const char *prepare(struct sf_arena *arena, struct sf_campaign *campaign, struct sf_run *run)
{
    sf_finding_vec findings = {0};
    sf_run_vec earlier = {0};
    const char *error = sf_make_folders(arena, campaign->folder);

    error = error ? error : sf_runs_read(arena, campaign->folder, &earlier);
    error = error ? error : sf_findings_read(arena, campaign->folder, &findings);
    if (error)
        return error;
    sf_vec_for (other, &earlier)
        if (other->seed == campaign->seed && strcmp(other->subject, run->subject) == 0)
            run->first_index = SF_MAX(run->first_index, other->next_index);

    void *shared = mmap(NULL, sizeof *campaign->progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (shared == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr): POSIX defines it so */
        return "out of memory";
    campaign->progress = shared;
    campaign->progress->next_index = run->first_index;
    return NULL;
}

const char *sf_campaign_run(struct sf_arena *arena, struct sf_campaign *campaign)
{
    struct sf_run run = {.subject = sf_printf(arena, "%s %s%s%s", campaign->subject_option, campaign->subject_value,
                                              campaign->tool ? " --tool " : "", campaign->tool ? campaign->tool : ""),
                         .tool_version = campaign->tool_version,
                         .seed = campaign->seed,
                         .started_at = time(NULL),
                         .jobs = campaign->jobs};
    const char *error = prepare(arena, campaign, &run);
    pid_t *workers = SF_NEW_ARRAY(arena, pid_t, campaign->jobs);
    double start = sf_now();
    unsigned deaths = 0;

    if (error)
        return error;
    sf_catch_interrupts();
    campaign->deadline = start + campaign->seconds;
    record_run(arena->heap, campaign, &run, 0);
    for (unsigned i = 0; i < campaign->jobs && !campaign->progress->failed; i++)
        workers[i] = start_worker(arena, campaign);
    for (bool working = true; working;) {
        poll(NULL, 0, TICK_MS);
        working = false;
        for (unsigned i = 0; i < campaign->jobs; i++)
            working |= tend_worker(arena, campaign, &workers[i], &deaths);
        if (!working || sf_now() - start > run.seconds + SECONDS_BETWEEN_RECORDS)
            record_run(arena->heap, campaign, &run, sf_now() - start);
        if (working)
            campaign->show_progress(campaign, sf_now() - start);
    }
    return campaign->progress->failed ? campaign->progress->error : NULL;
}
