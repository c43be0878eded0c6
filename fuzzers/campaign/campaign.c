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
#include "fuzzers/campaign/workers.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"

enum { TICK_MS = 50, SECONDS_BETWEEN_RECORDS = 10, MOST_WORKER_DEATHS = 20 };

void sf_campaign_fail(const struct sf_campaign *campaign, const char *error)
{
    if (error && !atomic_exchange(&campaign->progress->failed, true))
        snprintf(campaign->progress->error, sizeof campaign->progress->error, "%s", error);
}

bool sf_campaign_is_stopped(const struct sf_campaign *campaign)
{
    return sf_interrupted() || campaign->progress->failed ||
           (campaign->most_findings && sf_campaign_count(campaign, SF_NEW_FINDINGS) >= campaign->most_findings);
}

struct worker {
    void (*work)(struct sf_intake *intake);
    pid_t pid; /* 0 once it has ended */
};

static void work(struct sf_arena *arena, const struct sf_campaign *campaign, const struct worker *worker)
{
    struct sf_intake intake;
    const char *error = sf_intake_open(&intake, arena, campaign);

    if (!error)
        worker->work(&intake);
    else if (!sf_interrupted())
        sf_campaign_fail(campaign, error);
    sf_intake_close(&intake);
}

static void start_worker(struct sf_arena *arena, const struct sf_campaign *campaign, struct worker *worker)
{
    pid_t parent = getpid();

    fflush(NULL);

    pid_t pid = fork();

    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == parent)
            work(arena, campaign, worker);
        _exit(0);
    }
    if (pid < 0)
        sf_campaign_fail(campaign, sf_printf(arena, "cannot start a worker: %s", strerror(errno)));
    worker->pid = SF_MAX(pid, 0);
}

static uint64_t count_not_triaged(const struct sf_campaign *campaign)
{
    static const enum sf_counter settled[] = {SF_NEW_FINDINGS, SF_REPEATS, SF_SILENCED, SF_UNCONFIRMED, SF_IN_BASELINE};
    uint64_t left = sf_campaign_count(campaign, SF_FAILURES);

    /* Some of those may be an earlier run's. */
    for (size_t i = 0; i < SF_COUNT(settled); i++)
        left -= SF_MIN(left, sf_campaign_count(campaign, settled[i]));
    return left;
}

static void record_run(struct sf_heap *heap, const struct sf_campaign *campaign, struct sf_run *run, double elapsed)
{
    struct sf_arena scratch = {.heap = heap};

    campaign->progress->counters[SF_NOT_TRIAGED] = count_not_triaged(campaign);
    run->next_index = campaign->progress->next_index;
    run->seconds = elapsed;
    for (enum sf_counter counter = 0; counter < SF_COUNTER_COUNT; counter++)
        run->counters[counter] = sf_campaign_count(campaign, counter);
    run->not_compared = sf_reasons_list(&scratch, &campaign->progress->not_compared);
    if (!campaign->only_triages)
        sf_campaign_fail(campaign, sf_run_store(&scratch, campaign->folder, run));
    sf_arena_reset(&scratch);
}

static void tend_worker(struct sf_arena *arena, const struct sf_campaign *campaign, struct worker *worker,
                        unsigned *deaths)
{
    bool must_end = sf_campaign_is_stopped(campaign) || sf_now() > campaign->deadline + SF_GRACE_SECONDS;
    int status;

    if (worker->pid && must_end)
        kill(worker->pid, SIGTERM);
    if (!worker->pid || waitpid(worker->pid, &status, WNOHANG) != worker->pid)
        return;
    worker->pid = 0;
    if (status == 0 || must_end)
        return;
    /* One bug of ours should not cost a night's fuzzing. */
    fprintf(stderr, "shadefray: a worker died (%s) near program %ju of seed %ju; please report this\n",
            WIFSIGNALED(status) ? sf_signal_name(arena, WTERMSIG(status)) : "error",
            (uintmax_t)campaign->progress->next_index, (uintmax_t)campaign->seed);
    if (++*deaths > MOST_WORKER_DEATHS)
        sf_campaign_fail(campaign, "workers keep dying");
    else
        start_worker(arena, campaign, worker);
}

static const char *prepare(struct sf_arena *arena, struct sf_campaign *campaign, struct sf_run *run)
{
    const char *error = sf_make_folders(arena, campaign->folder);
    /* A damaged record costs no more than some programs that are tried twice. */
    sf_run_vec earlier = sf_runs_read(arena, campaign->folder, &(sf_string_vec){0});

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
    campaign->progress->is_searching = !campaign->only_triages;
    campaign->progress->is_triaging_hangs = true;
    campaign->backlog = sf_backlog_open(arena, campaign->folder, campaign->compiler, &campaign->progress->backlog);
    return NULL;
}

const char *sf_campaign_run(struct sf_arena *arena, struct sf_campaign *campaign)
{
    struct sf_run run = {.subject = sf_printf(arena, "%s %s%s%s", campaign->subject_option, campaign->subject_value,
                                              campaign->tool ? " --tool " : "", campaign->tool ? campaign->tool : ""),
                         .tool_version = campaign->tool_version,
                         .seed = campaign->seed,
                         .started_at = time(NULL),
                         .tag = (uint32_t)sf_mix((uint64_t)(sf_now() * 1e9) + (uint64_t)getpid()),
                         .jobs = campaign->jobs};
    const char *error = prepare(arena, campaign, &run);
    SF_VEC(struct worker) workers = {0};
    unsigned deaths = 0;

    if (error)
        return error;
    sf_catch_interrupts();
    campaign->started = sf_now();
    campaign->deadline = campaign->started + campaign->seconds;
    record_run(arena->heap, campaign, &run, 0);
    for (unsigned i = 0; i < campaign->jobs; i++) {
        if (!campaign->only_triages)
            sf_vec_push(arena, &workers, (struct worker){sf_search});
        sf_vec_push(arena, &workers, (struct worker){sf_triage_failures});
    }
    sf_vec_push(arena, &workers, (struct worker){sf_triage_hangs});
    sf_vec_for (worker, &workers)
        if (!campaign->progress->failed)
            start_worker(arena, campaign, worker);
    for (bool working = true; working;) {
        bool searching = working = false;

        poll(NULL, 0, TICK_MS);
        sf_vec_for (worker, &workers) {
            tend_worker(arena, campaign, worker, &deaths);
            working |= worker->pid != 0;
            searching |= worker->pid && worker->work == sf_search;
        }
        campaign->progress->is_searching = searching;
        campaign->progress->is_triaging_hangs = sf_vec_last(&workers).pid != 0;

        double elapsed = sf_now() - campaign->started;

        if (!working || elapsed > run.seconds + SECONDS_BETWEEN_RECORDS)
            record_run(arena->heap, campaign, &run, elapsed);
        if (working)
            campaign->show_progress(campaign, elapsed);
    }
    campaign->left_waiting = sf_backlog_tidy(arena, &campaign->backlog);
    return campaign->progress->failed ? campaign->progress->error : NULL;
}
