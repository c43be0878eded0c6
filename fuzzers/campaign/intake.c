/* A signature needs a reduced case, which is dear. So failures are first sorted into groups that look alike at sight,
 * and a group is reduced only now and then. */
#include "fuzzers/campaign/intake.h"

#include "core/base/text.h"
#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/triage/baseline.h"
#include "fuzzers/triage/released.h"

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

    /* Release 0.1.0 gave two drivers, or two custom commands, the same signatures. */
    if (stored && !sf_finding_is_of(stored, intake->subject))
        stored = NULL;
    if (stored) {
        count(intake, SF_REPEATS);
        *error = sf_finding_add_hits(scratch, stored->folder, 1);
    }
    return stored || *error;
}

static const char *group_of(const struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing,
                            const sf_string_vec *shape)
{
    return sf_released_signature(scratch, intake->subject, &failing->trial, &failing->outcome, shape);
}

static bool holds(const sf_string_vec *whole, const sf_string_vec *part)
{
    sf_vec_for (word, part)
        if (!sf_has_string(whole, *word))
            return false;
    return true;
}

/* The signature of a reduced case of the same group, of which the program has all the operations; or NULL. */
static const char *likely_signature(const struct sf_intake *intake, struct sf_arena *scratch,
                                    const struct sf_case *failing)
{
    bool has_shape = failing->outcome.failure == SF_FAILURE_WRONG_CODE;
    sf_string_vec whole =
        has_shape ? sf_failure_shape(scratch, &failing->trial, &failing->outcome, true) : (sf_string_vec){0};
    const char *group = group_of(intake, scratch, failing, NULL);
    const sf_finding_vec *lists[] = {&intake->reduced, &intake->findings};

    for (size_t i = 0; i < SF_COUNT(lists); i++)
        sf_vec_for (seen, lists[i])
            if (sf_finding_is_of(seen, intake->subject) && holds(&whole, &seen->shape) &&
                strcmp(seen->released_signature,
                       has_shape ? group_of(intake, scratch, failing, &seen->shape) : group) == 0)
                return seen->signature;
    return NULL;
}

static void remember(struct sf_intake *intake, const struct sf_finding *finding)
{
    struct sf_finding seen = {.signature = sf_copy_string(intake->arena, finding->signature),
                              .released_signature = sf_copy_string(intake->arena, finding->released_signature),
                              .compiler = intake->subject->compiler};

    sf_vec_for (word, &finding->shape)
        sf_vec_push(intake->arena, &seen.shape, sf_copy_string(intake->arena, *word));
    sf_vec_push(intake->arena, &intake->reduced, seen);
}

static bool is_in_baseline(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing)
{
    bool is_old = intake->baseline.kind && sf_baseline_fails(&intake->baseline, scratch, failing);

    if (is_old)
        count(intake, SF_IN_BASELINE);
    return is_old;
}

static const char *make_finding(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                                struct sf_finding *finding)
{
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_triage_limits limits = {campaign->timeout, .baseline = campaign->baseline ? &intake->baseline : NULL};
    const char *error = NULL;

    if (!sf_triage_confirm(scratch, &failing, &limits)) {
        count(intake, SF_UNCONFIRMED);
        return failing.outcome.error;
    }
    limits.deadline = reduction_deadline(campaign, LONGEST_REDUCTION_SECONDS);
    sf_triage_reduce(scratch, &failing, &limits, finding);
    if (limits.baseline && !sf_is_regression(limits.baseline, scratch, &failing)) {
        count(intake, SF_IN_BASELINE);
        return NULL;
    }
    sf_triage_sign(scratch, &failing, finding);

    bool is_known = is_accounted_for(intake, scratch, finding->released_signature, &error) ||
                    is_accounted_for(intake, scratch, finding->signature, &error);

    /* The signature of a half-reduced case says little, and would pass for a new defect. */
    if (!is_known && !finding->fully_reduced && likely_signature(intake, scratch, &failing)) {
        count(intake, SF_NOT_TRIAGED);
        return NULL;
    }
    remember(intake, finding);
    if (is_known)
        return error;
    sf_triage_describe(scratch, failing, &limits, finding);
    error = sf_finding_store(scratch, campaign->folder, finding);
    if (error)
        return error;
    count(intake, SF_NEW_FINDINGS);
    return sf_findings_read(intake->arena, campaign->folder, &intake->findings);
}

/* Counts a failure that has a cause to go by, such as a stack or a rule, and is of a group that was reduced before. */
static bool is_known_at_sight(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing,
                              const char **error)
{
    if (failing->outcome.failure == SF_FAILURE_WRONG_CODE)
        return false;

    const char *group = group_of(intake, scratch, failing, NULL), *likely = likely_signature(intake, scratch, failing);
    uint64_t *repeats = sf_map_slot(intake->arena, &intake->sightings, sf_hash(sf_bytes_of(group)));

    if (is_accounted_for(intake, scratch, group, error))
        return true;
    if (!likely)
        return false;

    /* Several defects may share a rule, or hang a driver. So the 2nd, 4th, 8th... of such a group is reduced too. */
    bool may_differ = failing->outcome.failure == SF_FAILURE_INVALID_OUTPUT ||
                      (failing->outcome.failure == SF_FAILURE_HANG && !failing->trial.knobs.count);
    bool is_due = (*repeats & (*repeats + 1)) == 0;

    if (may_differ && is_due && has_time(intake))
        return false;
    *repeats += !is_due;
    return is_accounted_for(intake, scratch, likely, error);
}

static const char *take_narrowed(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                                 struct sf_finding *finding)
{
    uint64_t key = sf_hash(sf_bytes_of(group_of(intake, scratch, &failing, NULL)));
    double start = sf_now(), spent = (double)sf_map_get(&intake->microseconds, key) / 1e6;
    const char *error = NULL;

    if (is_in_baseline(intake, scratch, &failing) || is_known_at_sight(intake, scratch, &failing, &error))
        return error;

    /* A group with no finding to show for its time holds a flaky failure, a slow input or a silenced defect. */
    bool looks_new =
        spent == 0 || (failing.outcome.failure == SF_FAILURE_WRONG_CODE && spent < 2 * GROUP_SHARE * elapsed(intake) &&
                       !likely_signature(intake, scratch, &failing));

    if (!looks_new && (!has_time(intake) || spent > GROUP_SHARE * elapsed(intake))) {
        count(intake, SF_NOT_TRIAGED);
        return NULL;
    }
    error = make_finding(intake, scratch, failing, finding);
    ++*sf_map_slot(intake->arena, &intake->sightings, key);
    *sf_map_slot(intake->arena, &intake->microseconds, key) += 1 + (uint64_t)((sf_now() - start) * 1e6);
    return error;
}

static const char *open_baseline(struct sf_intake *intake)
{
    const struct sf_campaign *campaign = intake->campaign;

    if (!campaign->baseline)
        return NULL;
    /* A baseline that cannot run would make every failure look new. */
    if (intake->baseline.kind && sf_exists(intake->baseline.tool))
        return NULL;
    return sf_subject_open_build(&intake->baseline, intake->arena, campaign->subject_option, campaign->subject_value,
                                 campaign->baseline, campaign->timeout);
}

const char *sf_intake_take(struct sf_intake *intake, struct sf_arena *scratch, struct sf_case failing,
                           uint64_t program_index)
{
    enum { ALWAYS_NARROWED = 3 };
    const struct sf_outcome *outcome = &failing.outcome;
    struct sf_finding finding = {
        .found_with = failing.trial.knobs, .seed = intake->campaign->seed, .program_index = program_index, .hits = 1};
    const char *error = open_baseline(intake);

    count(intake, SF_FAILURES);
    if (error || is_in_baseline(intake, scratch, &failing) || is_known_at_sight(intake, scratch, &failing, &error))
        return error;

    double start = sf_now();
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
    const char *folder = sf_path(scratch, campaign->folder, SF_REFUSALS_FOLDER), *error = NULL;
    struct sf_triage_limits limits = {campaign->timeout, reduction_deadline(campaign, LONGEST_REFUSAL_SECONDS)};
    struct sf_finding example = {
        .found_with = refused.trial.knobs, .seed = campaign->seed, .program_index = program_index, .hits = 1};
    double start = sf_now();

    /* The message alone signs a refusal. */
    sf_triage_sign(scratch, &refused, &example);
    if (!sf_finding_named(&intake->refusals, example.signature))
        error = sf_refusals_read(intake->arena, campaign->folder, &intake->refusals);

    const struct sf_finding *stored = sf_finding_named(&intake->refusals, example.signature);

    if (stored)
        return sf_finding_add_hits(scratch, stored->folder, 1);
    /* A translator has a hundred ways to refuse, and the common ones will come again. */
    if (error || intake->refusals.count >= MOST_REFUSAL_GROUPS ||
        intake->refusal_seconds > GROUP_SHARE * elapsed(intake))
        return error;
    sf_case_drop_knobs(scratch, &refused);
    sf_triage_reduce(scratch, &refused, &limits, &example);
    sf_triage_sign(scratch, &refused, &example);
    sf_triage_describe(scratch, refused, &limits, &example);
    intake->refusal_seconds += sf_now() - start;
    intake->seconds += sf_now() - start;
    error = sf_make_folders(scratch, folder);
    return error ? error : sf_finding_store(scratch, folder, &example);
}
