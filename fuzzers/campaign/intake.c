#include "fuzzers/campaign/intake.h"

#include "core/base/text.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/signature.h"

/* Shares of a worker's time so far. Past them, a failure is triaged only if it looks new. */
#define TRIAGE_SHARE 0.5
#define GROUP_SHARE 0.1

#define LONGEST_REDUCTION_SECONDS 30.0
#define LONGEST_REFUSAL_SECONDS 5.0

enum { MOST_REFUSAL_GROUPS = 100 };

static void count(const struct sf_intake *intake, enum sf_counter counter)
{
    intake->campaign->progress->counters[counter]++;
}

static double elapsed(const struct sf_intake *intake)
{
    return sf_now() - (intake->campaign->deadline - intake->campaign->seconds);
}

static bool has_time(const struct sf_intake *intake)
{
    return intake->seconds < TRIAGE_SHARE * elapsed(intake);
}

static double reduction_deadline(const struct sf_campaign *campaign, double seconds)
{
    /* A reduction that is under way when time is up gets a little longer. */
    return SF_MIN(sf_now() + seconds, campaign->deadline + SF_MIN(campaign->seconds / 8 + 2, 10.0));
}

static void set_search_timeout(const struct sf_intake *intake)
{
    double whole = intake->campaign->timeout;

    intake->subject->timeout = SF_MIN(whole, SF_MAX(SF_MAX(whole / 10, 1.0), 2 * intake->slowest));
}

void sf_intake_judge(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case *tried)
{
    const double forgetting = 0.999;
    struct sf_triage_limits limits = {intake->campaign->timeout};

    intake->slowest *= forgetting;
    set_search_timeout(intake);
    tried->outcome = sf_judge(intake->subject, scratch, &tried->trial);
    if (tried->outcome.failure != SF_FAILURE_HANG || intake->subject->timeout == limits.timeout ||
        intake->hanging_seconds > GROUP_SHARE * elapsed(intake))
        return;

    double start = sf_now();

    if (sf_triage_confirm(scratch, tried, &limits))
        intake->hanging_seconds += sf_now() - start;
    else
        intake->slowest = sf_now() - start;
    set_search_timeout(intake);
}

/* Counts a failure whose signature is silenced or stored already, and says so. */
static bool is_accounted_for(struct sf_intake *intake, struct sf_arena *scratch, const char *signature,
                             const char **error)
{
    if (sf_has_string(&intake->campaign->known, signature)) {
        count(intake, SF_SILENCED);
        return true;
    }
    /* Another worker may have stored it since we last looked. */
    if (!sf_finding_named(&intake->findings, signature))
        *error = sf_findings_read(intake->arena, intake->campaign->folder, &intake->findings);

    const struct sf_finding *stored = sf_finding_named(&intake->findings, signature);

    if (stored) {
        count(intake, SF_REPEATS);
        *error = sf_finding_add_hits(scratch, stored->folder, 1);
    }
    return stored || *error;
}

/* Whether the program has all that some stored case of the same group needs. */
static bool may_be_repeat(const struct sf_intake *intake, struct sf_arena *scratch, const struct sf_trial *trial,
                          const struct sf_outcome *outcome)
{
    sf_string_vec whole = sf_failure_shape(scratch, trial, outcome, true);

    sf_vec_for (stored, &intake->findings)
        if (stored->outcome.failure == outcome->failure && sf_shape_holds(&whole, &stored->shape) &&
            strcmp(stored->signature, sf_signature(scratch, intake->subject, trial, outcome, &stored->shape)) == 0)
            return true;
    return false;
}

static const char *make_finding(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                                struct sf_finding *finding)
{
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_triage_limits limits = {campaign->timeout};
    const char *error = NULL;

    if (!sf_triage_confirm(scratch, &failing, &limits)) {
        count(intake, SF_UNCONFIRMED);
        return failing.outcome.error;
    }
    limits.deadline = reduction_deadline(campaign, LONGEST_REDUCTION_SECONDS);
    sf_triage_reduce(scratch, failing, &limits, finding);
    /* The shape of a half-reduced case is noise, and would pass for a new defect. */
    if (sf_needs_shape(&finding->outcome) && !finding->fully_reduced &&
        may_be_repeat(intake, scratch, &finding->trial, &finding->outcome)) {
        count(intake, SF_NOT_TRIAGED);
        return NULL;
    }
    if (is_accounted_for(intake, scratch, finding->signature, &error))
        return error;
    error = sf_finding_store(scratch, campaign->folder, finding);
    if (error)
        return error;
    count(intake, SF_NEW_FINDINGS);
    return sf_findings_read(intake->arena, campaign->folder, &intake->findings);
}

static const char *take_narrowed(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                                 struct sf_finding *finding)
{
    const char *group = sf_signature(scratch, intake->subject, &failing.trial, &failing.outcome, NULL), *error = NULL;
    uint64_t key = sf_hash(sf_bytes_of(group));
    double start = sf_now(), spent = (double)sf_map_get(&intake->microseconds, key) / 1e6;
    bool by_shape = sf_needs_shape(&failing.outcome);

    if (!by_shape && is_accounted_for(intake, scratch, group, &error))
        return error;

    /* A group with no finding to show for its time holds a flaky failure, a slow input or a silenced defect. */
    bool looks_new = spent == 0 || (by_shape && spent < 2 * GROUP_SHARE * elapsed(intake) &&
                                    !may_be_repeat(intake, scratch, &failing.trial, &failing.outcome));

    if (!looks_new && (!has_time(intake) || spent > GROUP_SHARE * elapsed(intake))) {
        count(intake, SF_NOT_TRIAGED);
        return NULL;
    }
    error = make_finding(intake, scratch, failing, finding);
    *sf_map_slot(intake->arena, &intake->microseconds, key) += 1 + (uint64_t)((sf_now() - start) * 1e6);
    return error;
}

const char *sf_intake_take(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                           uint64_t program_index)
{
    enum { ALWAYS_NARROWED = 3 };
    const struct sf_outcome *outcome = &failing.outcome;
    struct sf_finding finding = {
        .found_with = failing.trial.knobs, .seed = intake->campaign->seed, .program_index = program_index, .hits = 1};
    const char *error = NULL;
    double start = sf_now();

    count(intake, SF_FAILURES);
    /* Most repeats are known at sight. */
    if (!sf_needs_shape(outcome) &&
        is_accounted_for(intake, scratch, sf_signature(scratch, intake->subject, &failing.trial, outcome, NULL),
                         &error))
        return error;

    uint64_t *sightings =
        sf_map_slot(intake->arena, &intake->sightings, sf_hash(sf_bytes_of(outcome->cause)) + outcome->failure);

    if (failing.trial.knobs.count && ++*sightings > ALWAYS_NARROWED && !has_time(intake)) {
        count(intake, SF_NOT_TRIAGED);
        return NULL;
    }
    sf_case_isolate_pass(scratch, &failing);
    sf_case_drop_knobs(scratch, &failing);
    error = take_narrowed(intake, scratch, failing, &finding);
    intake->seconds += sf_now() - start;
    return error;
}

const char *sf_intake_take_refusal(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case refused,
                                   uint64_t program_index)
{
    const struct sf_campaign *campaign = intake->campaign;
    const char *signature = sf_signature(scratch, intake->subject, &refused.trial, &refused.outcome, NULL);
    const char *folder = sf_path(scratch, campaign->folder, SF_REFUSALS_FOLDER), *error = NULL;
    struct sf_triage_limits limits = {campaign->timeout, reduction_deadline(campaign, LONGEST_REFUSAL_SECONDS)};
    struct sf_finding example = {
        .found_with = refused.trial.knobs, .seed = campaign->seed, .program_index = program_index, .hits = 1};
    double start = sf_now();

    if (!sf_finding_named(&intake->refusals, signature))
        error = sf_refusals_read(intake->arena, campaign->folder, &intake->refusals);

    const struct sf_finding *stored = sf_finding_named(&intake->refusals, signature);

    if (stored)
        return sf_finding_add_hits(scratch, stored->folder, 1);
    /* A translator has a hundred ways to refuse, and the common ones will come again. */
    if (error || intake->refusals.count >= MOST_REFUSAL_GROUPS ||
        intake->refusal_seconds > GROUP_SHARE * elapsed(intake))
        return error;
    sf_case_drop_knobs(scratch, &refused);
    sf_triage_reduce(scratch, refused, &limits, &example);
    intake->refusal_seconds += sf_now() - start;
    intake->seconds += sf_now() - start;
    error = sf_make_folders(scratch, folder);
    return error ? error : sf_finding_store(scratch, folder, &example);
}
