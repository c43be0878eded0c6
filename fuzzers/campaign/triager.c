/* Turns the backlog into findings, in two steps: a case is narrowed to the knob at fault and waits again among its
 * like, and is then reduced and signed.
 *
 * A group that is new, or has just led to something new, is served at once. The others take turns within a share of
 * the time, so that no common defect crowds out the rest. Each step with a hang costs a whole time limit, so hangs have
 * a triager of their own. */
#include <poll.h>

#include "core/base/text.h"
#include "fuzzers/campaign/workers.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/baseline.h"

/* For groups that have a debt: some seconds, so that a short run settles all, and a share of the time. */
#define FREE_SECONDS 3.0
#define SHARE 0.15
/* Hangs are few and dear, so each group has a share of its own, for each job. */
#define SHARE_FOR_HANGS 0.02

#define LONGEST_REDUCTION_SECONDS 30.0
#define LONGEST_REFUSAL_SECONDS 5.0
/* Of the grace, this is left for signing and describing. */
#define CLOSING_SECONDS 1.5

enum { IDLE_MS = 10, MOST_REFUSAL_GROUPS = 100 };

/* One case in hand. */
struct job {
    struct sf_intake *intake;
    struct sf_arena *arena;
    struct sf_case failing;
    struct sf_finding finding;
    struct sf_triage_limits limits;
    double run_seconds; /* that confirming it took */
    const char *error;  /* why the tool could not be run */
};

enum result {
    POSTPONED,  /* left for a later run */
    SETTLED,    /* counted, or moved to another group */
    DISCOVERED, /* it gave a new finding, or began a new group */
    SWEPT       /* counted with no work, as the rest of its group will be */
};

static void count(const struct job *job, enum sf_counter counter)
{
    job->intake->campaign->progress->counters[counter] += !job->failing.outcome.refused;
}

static double last_moment(const struct sf_campaign *campaign)
{
    return campaign->deadline + SF_GRACE_SECONDS - CLOSING_SECONDS;
}

/* The search gives a run little time. Each that was cut short but would have ended buys the next ones more. */
static void note_slow_run(const struct job *job)
{
    atomic_uint_least64_t *patience = &job->intake->campaign->progress->patience;
    uint64_t before = *patience, enough = (uint64_t)(2000 * job->run_seconds);

    *patience = SF_MAX(before, SF_MIN(enough, before + before / 2 + 500));
}

static enum result pass_on(struct job *job)
{
    struct sf_group *group = sf_intake_take(job->intake, job->arena, &job->failing, &job->finding).group;

    if (!group)
        return SWEPT;
    return group->debt == 0 && group->discoveries == 0 && group->waiting <= 1 ? DISCOVERED : SETTLED;
}

/* Whether a failure of this kind will be reported anyway, or may be a silenced one. */
static bool has_its_kind(const struct job *job)
{
    const struct sf_campaign *campaign = job->intake->campaign;
    const sf_finding_vec *stored = sf_intake_stored(job->intake);
    bool has_kind = job->failing.outcome.refused;

    if (campaign->baseline)
        return has_kind || sf_campaign_count(campaign, SF_NEW_FINDINGS);
    sf_vec_for (finding, stored)
        has_kind |= finding->outcome.failure == job->failing.outcome.failure;
    sf_vec_for (signature, &campaign->known)
        has_kind |= sf_starts_with(*signature, sf_failure_name(job->failing.outcome.failure));
    return has_kind;
}

static enum result store(struct job *job)
{
    const struct sf_campaign *campaign = job->intake->campaign;
    bool is_refusal = job->failing.outcome.refused;
    const char *folder = is_refusal ? sf_path(job->arena, campaign->folder, SF_REFUSALS_FOLDER) : campaign->folder;

    sf_triage_describe(job->arena, job->failing, &job->limits, &job->finding);
    if (sf_campaign_is_stopped(campaign) && has_its_kind(job))
        return POSTPONED;
    /* Another triager may have been quicker. */
    if (sf_intake_count_known(job->intake, job->arena, &job->failing.outcome, job->finding.signature))
        return SETTLED;

    const char *error = sf_finding_store(job->arena, folder, &job->finding);

    sf_campaign_fail(campaign, error);
    if (error)
        return POSTPONED;
    campaign->progress->changes++;
    count(job, SF_NEW_FINDINGS);
    return is_refusal ? SWEPT : DISCOVERED;
}

static void improve_stored(struct job *job)
{
    const struct sf_campaign *campaign = job->intake->campaign;
    struct sf_program reduced = job->failing.trial.program;
    const struct sf_finding *stored = sf_finding_named(sf_intake_stored(job->intake), job->finding.signature);
    uint32_t size = reduced.format->count_instructions(job->arena, reduced.bytes);

    /* The user may have read or reported the old case, so it gives way only to a much better one. */
    if (!stored || size >= stored->reduced_size - (stored->fully_reduced ? stored->reduced_size / 3 : 0))
        return;
    sf_triage_describe(job->arena, job->failing, &job->limits, &job->finding);
    if (sf_interrupted())
        return;
    sf_campaign_fail(campaign, sf_finding_improve(job->arena, stored->folder, job->finding));
    campaign->progress->changes++;
}

static enum result reduce_and_sign(struct job *job, bool looks_known)
{
    struct sf_intake *intake = job->intake;
    const struct sf_outcome *outcome = &job->failing.outcome;
    struct sf_finding *finding = &job->finding;
    double own_end = sf_now() + (outcome->refused ? LONGEST_REFUSAL_SECONDS : LONGEST_REDUCTION_SECONDS);

    /* The last test may start just before the deadline, and the result must still be confirmed. */
    job->limits.deadline = SF_MIN(own_end, last_moment(intake->campaign) - 1.5 * job->run_seconds);
    job->error = sf_triage_reduce(job->arena, &job->failing, &job->limits, finding);

    bool is_cut_short =
        job->error || (!finding->fully_reduced && job->limits.deadline < own_end && !sf_cause_is_telling(outcome));

    /* The signature of a half-reduced case says little, and would pass for a new defect. */
    if ((job->error && !sf_interrupted()) || (is_cut_short && has_its_kind(job)))
        return POSTPONED;
    /* A reduced case has been confirmed, but a hang that was only narrowed has not. */
    if (!finding->is_confirmed && sf_bytes_equal(finding->original, job->failing.trial.program.bytes) &&
        !sf_triage_confirm(job->arena, &job->failing, &job->limits)) {
        if (outcome->error)
            return POSTPONED;
        count(job, SF_UNCONFIRMED);
        return SETTLED;
    }
    if (job->limits.baseline && !sf_is_regression(job->limits.baseline, job->arena, &job->failing, &job->error)) {
        if (job->error)
            return POSTPONED;
        count(job, SF_IN_BASELINE);
        return SETTLED;
    }
    finding->is_confirmed = false; /* every stored finding is */
    sf_triage_sign(job->arena, &job->failing, finding);
    sf_intake_remember(intake, &job->failing, finding);
    if (sf_intake_count_known(intake, job->arena, outcome, finding->released_signature) ||
        sf_intake_count_known(intake, job->arena, outcome, finding->signature)) {
        improve_stored(job);
        return sf_cause_is_telling(outcome) && sf_intake_look_at(intake, job->arena, &job->failing, finding).is_certain
                   ? SWEPT
                   : SETTLED;
    }
    return looks_known && !finding->fully_reduced ? POSTPONED : store(job);
}

/* The folder may come from a stranger, so nothing in it may add flags that we do not know. */
static bool is_safe(const struct job *job)
{
    const struct sf_subject_kind *kind = job->intake->subject.kind;
    bool is_known = strcmp(job->failing.trial.program.format->name, kind->format) == 0;

    sf_vec_for (knob, &job->failing.trial.knobs)
        is_known &=
            sf_has_string(&job->intake->campaign->passes, *knob) || (kind->knows_knob && kind->knows_knob(*knob));
    return is_known;
}

static unsigned count_refusals(struct sf_intake *intake)
{
    const sf_finding_vec *stored = sf_intake_stored(intake);
    unsigned refusals = 0;

    sf_vec_for (finding, stored)
        refusals += finding->outcome.refused;
    return refusals;
}

/* Runs it again, and sets the time limit for the work that follows. False when it does not fail as it did. */
static bool run_again(struct job *job)
{
    struct sf_case *failing = &job->failing;
    double searching = (double)job->intake->campaign->progress->time_limit / 1000, whole = job->limits.timeout;
    double brief = SF_MIN(whole, searching > 0 ? SF_MAX(searching, 0.25) : SF_MAX(whole / 10, 1.0)), start = sf_now();
    /* A hang has had the whole limit once, and gets it once more when it is reduced. */
    bool is_brief = failing->outcome.failure == SF_FAILURE_HANG && !sf_is_only_slow(failing, &job->finding);
    bool is_same = sf_triage_confirm(job->arena, failing, &(struct sf_triage_limits){is_brief ? brief : whole});

    job->run_seconds = is_brief ? whole : sf_now() - start;
    job->error = failing->outcome.error;
    job->finding.is_confirmed |= !is_brief;
    if (failing->outcome.failure == SF_FAILURE_HANG)
        failing->subject->timeout = brief;
    else
        failing->subject->timeout = SF_MIN(whole, SF_MAX(2 * brief, 3 * job->run_seconds));
    return is_same;
}

/* False when that leaves no failure of this build's own to triage. */
static bool confirm(struct job *job)
{
    bool was_only_slow = sf_is_only_slow(&job->failing, &job->finding), was_refused = job->failing.outcome.refused;
    bool is_same = run_again(job);

    if (job->error)
        return false;
    if (was_only_slow && !is_same)
        note_slow_run(job);
    if (was_only_slow ? !job->failing.outcome.failure : !is_same) {
        job->intake->campaign->progress->counters[SF_UNCONFIRMED] += !was_only_slow && !was_refused;
        return false;
    }

    bool is_old = sf_intake_count_old(job->intake, job->arena, &job->failing, &job->error);

    if (was_only_slow && !job->error)
        count(job, SF_FAILURES);
    return !is_old && !job->error;
}

static enum result narrow(struct job *job)
{
    const struct sf_trial before = job->failing.trial;

    job->finding.found_with = before.knobs;
    if (!job->failing.outcome.refused)
        sf_case_isolate_pass(job->arena, &job->failing);
    sf_case_drop_knobs(job->arena, &job->failing);
    job->finding.is_confirmed = job->failing.trial.knobs.data == before.knobs.data;
    if (sf_interrupted())
        return POSTPONED;
    return pass_on(job) == DISCOVERED ? DISCOVERED : SETTLED;
}

static enum result triage(struct job *job, const struct sf_group *group)
{
    struct sf_intake *intake = job->intake;
    struct sf_case *failing = &job->failing;
    struct sf_finding *finding = &job->finding;
    /* Wrong code shows its looks only when it runs, and no hit counts before the baseline has been asked. */
    bool must_run = failing->outcome.failure == SF_FAILURE_WRONG_CODE || job->limits.baseline;

    if (!is_safe(job))
        return POSTPONED;

    /* Its defect may have been found since it was put there. */
    struct sf_resemblance like =
        must_run ? (struct sf_resemblance){0} : sf_intake_look_at(intake, job->arena, failing, finding);

    if (like.signature && like.group != group)
        return pass_on(job);
    /* A translator has a hundred ways to refuse. */
    if (failing->outcome.refused && count_refusals(intake) >= MOST_REFUSAL_GROUPS)
        return SWEPT;
    if (!confirm(job))
        return job->error ? POSTPONED : SETTLED;
    if (failing->trial.knobs.count && !finding->found_with.count)
        return narrow(job);
    like = sf_intake_look_at(intake, job->arena, failing, finding);
    if (like.signature && like.group != group)
        return pass_on(job);
    return reduce_and_sign(job, like.signature);
}

/* A tool that cannot run is waited for, as by the searchers. If it runs for them, the fault lies with the case. */
static enum result triage_patiently(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_group *group,
                                    const struct sf_finding *taken)
{
    const struct sf_campaign *campaign = intake->campaign;

    for (unsigned strikes = 0; strikes < 2 && !sf_campaign_is_stopped(campaign);) {
        struct job job = {
            intake,
            scratch,
            {&intake->subject, taken->trial, taken->outcome},
            {.found_with = taken->found_with,
             .seed = taken->seed,
             .program_index = taken->program_index,
             .hits = 1,
             .is_confirmed = taken->is_confirmed && taken->timeout >= campaign->timeout},
            {campaign->timeout, .baseline = campaign->baseline && !taken->outcome.refused ? &intake->baseline : NULL}};
        enum result result = triage(&job, group);
        uint64_t programs = sf_campaign_count(campaign, SF_PROGRAMS);

        if (result != POSTPONED || !job.error || sf_interrupted())
            return result;
        poll(NULL, 0, SF_RETRY_MS);
        strikes += !campaign->progress->is_searching || sf_campaign_count(campaign, SF_PROGRAMS) != programs;
    }
    return POSTPONED;
}

/* Returns the seconds that it took. */
static double serve(struct sf_intake *intake, struct sf_arena *scratch, struct sf_group *group)
{
    double start = sf_now();
    struct sf_finding taken;

    if (!sf_backlog_take(scratch, &intake->campaign->backlog, group, &taken))
        return 0;
    /* No longer new to the other triagers. */
    group->debt++;

    enum result result = triage_patiently(intake, scratch, group, &taken);
    double seconds = sf_now() - start;

    if (result != POSTPONED)
        sf_backlog_settle(scratch, &taken);
    group->discoveries += result == DISCOVERED;
    if (result == DISCOVERED || result == SWEPT)
        group->debt = 0;
    else
        group->debt += (uint64_t)(seconds * 1e6);
    return seconds;
}

static bool may_serve(const struct sf_campaign *campaign, const struct sf_group *group, bool hangs, double spent)
{
    double elapsed = sf_now() - campaign->started;

    /* Against a baseline few cases wait, and each may be the regression. */
    if (!group->debt || campaign->only_triages || campaign->baseline)
        return true;
    if (sf_now() >= campaign->deadline)
        return false;
    if (hangs)
        return (double)group->debt / 1e6 < FREE_SECONDS + SHARE_FOR_HANGS * campaign->jobs * elapsed;
    return spent < FREE_SECONDS + SHARE * elapsed;
}

static void serve_groups(struct sf_intake *intake, bool hangs)
{
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_heap heap = {0};
    struct sf_arena scratch = {.heap = &heap};
    double spent = 0;

    while (!sf_campaign_is_stopped(campaign) && sf_now() < last_moment(campaign)) {
        /* A slow run may turn out to be another kind of failure. */
        bool expects_more = campaign->progress->is_searching || (!hangs && campaign->progress->is_triaging_hangs);
        struct sf_group *group = sf_backlog_next(&campaign->backlog, hangs);

        if (group && may_serve(campaign, group, hangs, spent)) {
            bool is_charged = group->debt;
            double seconds = serve(intake, &scratch, group);

            spent += is_charged ? seconds : 0;
            sf_return_memory(&scratch);
        } else if (expects_more) {
            poll(NULL, 0, IDLE_MS);
        } else {
            break;
        }
    }
}

void sf_triage_failures(struct sf_intake *intake)
{
    serve_groups(intake, false);
}

void sf_triage_hangs(struct sf_intake *intake)
{
    serve_groups(intake, true);
}
