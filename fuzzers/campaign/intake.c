/* A signature needs a reduced case, which is dear. What shows at sight is the kind, the cause and the knobs: just what
 * the signatures of release 0.1.0 hold, so those serve to compare looks. */
#include "fuzzers/campaign/intake.h"

#include "core/base/text.h"
#include "fuzzers/triage/baseline.h"
#include "fuzzers/triage/released.h"
#include "fuzzers/triage/signature.h"
#include "fuzzers/triage/traits.h"

enum {
    MOST_SLOW_RUNS = 200, /* in a group; at a time limit each, no more would ever be tried */
    LARGE_CASE = 100,     /* instructions; a finding with more is worth reducing again */
};

const char *sf_intake_open(struct sf_intake *intake, struct sf_arena *arena, const struct sf_campaign *campaign)
{
    *intake = (struct sf_intake){arena, campaign, .stored_arena.heap = arena->heap, .changes_seen = UINT64_MAX};

    const char *error = sf_subject_open_build(&intake->subject, arena, campaign->subject_option,
                                              campaign->subject_value, campaign->tool, campaign->timeout);

    if (error || !campaign->baseline)
        return error;
    return sf_subject_open_build(&intake->baseline, arena, campaign->subject_option, campaign->subject_value,
                                 campaign->baseline, campaign->timeout);
}

void sf_intake_close(struct sf_intake *intake)
{
    sf_subject_close(&intake->baseline);
    sf_subject_close(&intake->subject);
    sf_arena_reset(&intake->stored_arena);
}

const sf_finding_vec *sf_intake_stored(struct sf_intake *intake)
{
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_arena *arena = &intake->stored_arena;
    sf_string_vec problems = {0}; /* the closing table names them */

    if (intake->changes_seen == campaign->progress->changes)
        return &intake->stored;
    intake->changes_seen = campaign->progress->changes;
    intake->stored = (sf_finding_vec){0};
    sf_arena_reset(arena);

    const sf_finding_vec lists[] = {sf_findings_read(arena, campaign->folder, &problems),
                                    sf_refusals_read(arena, campaign->folder, &problems)};

    for (size_t i = 0; i < SF_COUNT(lists); i++)
        sf_vec_for (finding, &lists[i])
            if (sf_finding_is_of(finding, &intake->subject))
                sf_vec_push(arena, &intake->stored, *finding);
    return &intake->stored;
}

bool sf_intake_count_known(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_outcome *outcome,
                           const char *signature)
{
    struct sf_campaign_progress *progress = intake->campaign->progress;

    if (sf_has_string(&intake->campaign->known, signature)) {
        progress->counters[SF_SILENCED] += !outcome->refused;
        return true;
    }

    const struct sf_finding *stored = sf_finding_named(sf_intake_stored(intake), signature);
    bool is_counted = stored && !sf_finding_add_hits(scratch, stored->folder, 1);

    /* One that was moved or damaged meanwhile is found anew. */
    progress->changes += stored && !is_counted;
    progress->counters[SF_REPEATS] += is_counted && !outcome->refused;
    return is_counted;
}

bool sf_intake_count_old(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing,
                         const char **error)
{
    if (!intake->campaign->baseline || failing->outcome.refused)
        return false;

    bool is_old = sf_baseline_fails(&intake->baseline, scratch, failing, error) && !*error;

    intake->campaign->progress->counters[SF_IN_BASELINE] += is_old;
    return is_old;
}

static sf_string_vec copy_of(struct sf_arena *arena, const sf_string_vec *words)
{
    sf_string_vec copy = {0};

    sf_vec_for (word, words)
        sf_vec_push(arena, &copy, sf_copy_string(arena, *word));
    return copy;
}

/* A hang has no cause to be told by. Drivers obey Unroll to any count, so often that it would hide all their others. */
static bool hangs_with_unroll(struct sf_arena *arena, const struct sf_trial *trial, const struct sf_outcome *outcome)
{
    return outcome->failure == SF_FAILURE_HANG && !trial->knobs.count && sf_asks_to_unroll(arena, trial->program.bytes);
}

void sf_intake_remember(struct sf_intake *intake, const struct sf_case *reduced, const struct sf_finding *finding)
{
    struct sf_arena *arena = intake->arena;
    struct sf_bytes hanging =
        reduced->outcome.failure == SF_FAILURE_HANG ? reduced->trial.program.bytes : sf_bytes_of("");

    sf_vec_for (alias, &intake->aliases)
        if (strcmp(alias->released_signature, finding->released_signature) == 0 &&
            strcmp(alias->signature, finding->signature) == 0)
            return;
    sf_vec_push(arena, &intake->aliases,
                (struct sf_finding){
                    .signature = sf_copy_string(arena, finding->signature),
                    .released_signature = sf_copy_string(arena, finding->released_signature),
                    .trial.knobs = copy_of(arena, &reduced->trial.knobs),
                    .outcome = {reduced->outcome.failure, .cause = sf_copy_string(arena, reduced->outcome.cause)},
                    .trial.program.bytes = sf_copy_bytes(arena, hanging),
                    .shape = copy_of(arena, &finding->shape)});
}

/* What a failure has, of which a reduced case of the same defect keeps a part. */
struct looks {
    sf_string_vec knob_names, shape;
    bool has_unroll;
};

static struct looks looks_of(struct sf_arena *arena, const struct sf_case *failing)
{
    const struct sf_subject *subject = failing->subject;
    struct looks looks = {.has_unroll = hangs_with_unroll(arena, &failing->trial, &failing->outcome)};

    sf_vec_for (knob, &failing->trial.knobs) {
        sf_vec_push(arena, &looks.knob_names, *knob);
        if (subject->kind->expand_pass)
            subject->kind->expand_pass(subject, arena, *knob, &looks.knob_names);
    }
    sf_vec_for (name, &looks.knob_names)
        *name = sf_knob_name(arena, *name);
    if (failing->outcome.failure == SF_FAILURE_WRONG_CODE)
        looks.shape = sf_failure_shape(arena, &failing->trial, &failing->outcome, true);
    return looks;
}

static bool resembles(struct sf_arena *arena, const struct sf_case *failing, const struct looks *looks,
                      const struct sf_finding *seen)
{
    struct sf_trial trial = failing->trial;
    bool has_knobs = true;

    if (seen->outcome.failure != failing->outcome.failure ||
        (!looks->has_unroll && hangs_with_unroll(arena, &seen->trial, &seen->outcome)))
        return false;
    /* The compiler's own words say more than that release's signature does. */
    if (failing->outcome.released_cause)
        return strcmp(seen->outcome.cause, failing->outcome.cause) == 0;
    sf_vec_for (word, &seen->shape)
        if (!sf_has_string(&looks->shape, *word))
            return false;
    sf_vec_for (knob, &seen->trial.knobs)
        has_knobs &= sf_has_string(&looks->knob_names, sf_knob_name(arena, *knob));
    if (has_knobs)
        trial.knobs = seen->trial.knobs;
    return strcmp(seen->released_signature,
                  sf_released_signature(arena, failing->subject, &trial, &failing->outcome, &seen->shape)) == 0;
}

/* Returns the signature of a case that is still stored or silenced, or NULL. */
static const char *find_lookalike(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing)
{
    const sf_finding_vec *lists[] = {sf_intake_stored(intake), &intake->aliases};
    struct looks looks = looks_of(scratch, failing);

    for (size_t i = 0; i < SF_COUNT(lists); i++) {
        sf_vec_for (seen, lists[i]) {
            if (!resembles(scratch, failing, &looks, seen))
                continue;

            const struct sf_finding *stored = sf_finding_named(lists[0], seen->signature);
            /* An old crash that comes and goes may pass a baseline once, and must not count as a regression for it. */
            bool counts =
                stored && (!intake->campaign->baseline || stored->baseline_version || stored->outcome.refused);

            if (counts || sf_has_string(&intake->campaign->known, seen->signature))
                return sf_copy_string(scratch, seen->signature);
        }
    }
    return NULL;
}

bool sf_is_only_slow(const struct sf_case *failing, const struct sf_finding *origin)
{
    return failing->outcome.failure == SF_FAILURE_HANG && !origin->is_confirmed && !origin->found_with.count;
}

struct sf_resemblance sf_intake_look_at(struct sf_intake *intake, struct sf_arena *scratch,
                                        const struct sf_case *failing, const struct sf_finding *origin)
{
    const struct sf_outcome *outcome = &failing->outcome;
    const char *plain = sf_released_signature(scratch, failing->subject, &failing->trial, outcome, NULL);
    bool is_wrong_code = outcome->failure == SF_FAILURE_WRONG_CODE;
    bool is_narrowed = origin->found_with.count || (!failing->trial.knobs.count && !sf_is_only_slow(failing, origin));

    if (!is_wrong_code && !sf_is_only_slow(failing, origin) && sf_has_string(&intake->campaign->known, plain))
        return (struct sf_resemblance){plain, .is_certain = true};

    /* Several passes touch most of a program, so all wrong code looks alike until one is blamed. */
    struct sf_resemblance like = {is_wrong_code && !is_narrowed ? NULL : find_lookalike(intake, scratch, failing)};
    const struct sf_finding *stored = like.signature ? sf_finding_named(&intake->stored, like.signature) : NULL;
    bool is_large = stored && !outcome->refused && (!stored->fully_reduced || stored->reduced_size > LARGE_CASE);

    like.part = stored ? sf_copy_string(scratch, stored->part) : NULL;
    like.is_certain = like.signature && sf_cause_is_telling(outcome) && !is_large;
    if (like.is_certain)
        return like;

    const char *kind = sf_outcome_name(outcome), *label = "unsorted";
    const char *key = sf_printf(scratch, "%s\n%s\n%s\n%d", failing->subject->compiler,
                                is_narrowed && !outcome->released_cause ? plain : outcome->cause,
                                like.signature && !is_wrong_code ? like.signature : "",
                                hangs_with_unroll(scratch, &failing->trial, outcome));

    /* A group that promises no new defect starts with the debt of one case. */
    double dull_seconds = outcome->failure == SF_FAILURE_HANG ? intake->campaign->timeout : 1;

    if (is_narrowed)
        label =
            sf_printf(scratch, "%s%s", like.signature ? "seen-" : "",
                      sf_knob_name(scratch, failing->trial.knobs.count ? sf_vec_last(&failing->trial.knobs) : "all"));
    like.group = sf_backlog_group(&intake->campaign->backlog, sf_signature(scratch, kind, label, key),
                                  like.signature || outcome->refused ? (uint64_t)(dull_seconds * 1e6) : 0);
    return like;
}

struct sf_resemblance sf_intake_take(struct sf_intake *intake, struct sf_arena *scratch, const struct sf_case *failing,
                                     const struct sf_finding *origin)
{
    const struct sf_campaign *campaign = intake->campaign;
    struct sf_resemblance like = sf_intake_look_at(intake, scratch, failing, origin);
    bool has_samples = like.is_certain || like.group->waiting >= SF_SAMPLES_PER_GROUP;
    bool is_slow = sf_is_only_slow(failing, origin);

    /* The looks of wrong code are too weak a reason to let a case go, and a slow run may yet crash. */
    if (like.signature && has_samples && failing->outcome.failure != SF_FAILURE_WRONG_CODE && !is_slow) {
        if (sf_intake_count_known(intake, scratch, &failing->outcome, like.signature))
            return like;
        like = sf_intake_look_at(intake, scratch, failing, origin);
        has_samples = false;
    }
    if (!like.group || (is_slow && like.group->waiting >= MOST_SLOW_RUNS) ||
        (has_samples && sf_backlog_count(&campaign->backlog) >= SF_BACKLOG_LIMIT)) {
        campaign->progress->counters[SF_DROPPED] += !failing->outcome.refused;
        return like;
    }

    struct sf_finding waiting = {.compiler = campaign->compiler,
                                 .subject_option = campaign->subject_option,
                                 .subject_value = campaign->subject_value,
                                 .tool_version = campaign->tool_version,
                                 .timeout = campaign->timeout,
                                 .trial = failing->trial,
                                 .outcome = failing->outcome,
                                 .found_with = origin->found_with,
                                 .is_confirmed = origin->is_confirmed,
                                 .seed = origin->seed,
                                 .program_index = origin->program_index};

    sf_campaign_fail(campaign, sf_backlog_add(scratch, &campaign->backlog, like.group, waiting));
    return like;
}
