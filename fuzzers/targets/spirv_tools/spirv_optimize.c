/* Generate, optimize and compare. Linked with an instrumented libSPIRV-Tools, its coverage guides the search.
 *
 * A failure gets a campaign's signature. With a known-findings file each input first runs in a fork, so that the search
 * also goes on past known crashes and hangs. */
#include <errno.h>

#include "fuzzers/system/clock.h"
#include "fuzzers/system/files.h"
#include "fuzzers/targets/common/target.h"
#include "fuzzers/targets/spirv_tools/library_subject.h"
#include "fuzzers/triage/released.h"
#include "fuzzers/triage/signature.h"
#include "fuzzers/triage/triage.h"

/* Together well within the 25 seconds that ClusterFuzz gives an input. */
#define RUN_SECONDS 2.0
#define REDUCTION_SECONDS 10.0

/* Lasts as long as the process. */
struct known {
    struct sf_heap heap;
    struct sf_arena arena;
    sf_string_vec signatures; /* of the file, and then how each failure looked that turned out to be one of those */
};

/* OSS-Fuzz sets no variables of ours, so there the file lies beside the target. */
static struct known *known_findings(void)
{
    static struct known known;

    if (known.arena.heap)
        return &known;
    known.arena.heap = &known.heap;

    const char *beside = sf_printf(&known.arena, "%s.known", program_invocation_name),
               *path = getenv("SHADEFRAY_KNOWN");
    sf_string_vec warnings = {0};
    const char *error = path || sf_exists(beside)
                            ? sf_read_known(&known.arena, path ? path : beside, &known.signatures, &warnings)
                            : NULL;

    sf_vec_for (warning, &warnings)
        fprintf(stderr, "warning: %s\n", *warning);
    if (error) {
        fprintf(stderr, "error: %s\n", error);
        _Exit(2);
    }
    return &known;
}

/* Returns the signature of a failure that is not known, or NULL. */
static const char *sign_if_new(struct sf_arena *arena, struct sf_case failing, struct known *known)
{
    struct sf_triage_limits limits = {RUN_SECONDS, sf_now() + REDUCTION_SECONDS};
    struct sf_finding finding = {0};

    sf_case_isolate_pass(arena, &failing);
    sf_case_drop_knobs(arena, &failing);

    /* A hang cannot be reduced in the time that an input gets. */
    bool needs_reducing = !sf_cause_is_telling(&failing.outcome) && failing.outcome.failure != SF_FAILURE_HANG;
    const char *looks = sf_released_signature(arena, failing.subject, &failing.trial, &failing.outcome, NULL);

    if (sf_has_string(&known->signatures, looks))
        return NULL;
    if (needs_reducing)
        sf_triage_reduce(arena, &failing, &limits, &finding);
    /* A half-reduced case has another signature, and would pass for a new defect. */
    if (needs_reducing && !finding.fully_reduced && known->signatures.count)
        return NULL;
    sf_triage_sign(arena, &failing, &finding);
    if (!sf_has_string(&known->signatures, finding.signature) &&
        !sf_has_string(&known->signatures, finding.released_signature))
        return finding.signature;
    if (!needs_reducing)
        sf_vec_push(&known->arena, &known->signatures, sf_copy_string(&known->arena, looks));
    return NULL;
}

static struct sf_trial trial_of(struct sf_arena *arena, struct sf_bytes input, const sf_string_vec *offered)
{
    struct sf_choices choices = sf_choices_from_bytes(input);
    struct sf_trial trial = {.options = sf_options_default()};

    /* Fixes the pass list, to aim at some passes. */
    if (getenv("SHADEFRAY_PASSES"))
        sf_split_words(arena, getenv("SHADEFRAY_PASSES"), &trial.knobs);

    sf_string_vec drawn = sf_spirv_opt_draw(arena, &choices, offered);
    struct sf_generate_request request = {.options = &trial.options};

    trial.input_seed = sf_choose_bits(&choices, 8);
    trial.program = (struct sf_program){&sf_spirv_format, sf_spirv_generator.generate(arena, &choices, &request)};
    sf_spirv_opt_fit(arena, &choices, trial.program.bytes, &drawn);
    trial.knobs = trial.knobs.count ? trial.knobs : drawn;
    return trial;
}

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct known *known = known_findings();
    struct sf_library library = {sf_spirv_opt_offered(arena, NULL), .is_isolated = known->signatures.count};
    struct sf_subject subject = sf_library_subject(arena, &library, RUN_SECONDS);
    struct sf_case tried = {&subject, trial_of(arena, input, &library.offered)};
    enum sf_failure *failure = &tried.outcome.failure;
    size_t count;

    sf_target_show(tried.trial.program);
    tried.outcome = sf_judge(&subject, arena, &tried.trial);
    /* The engine sees nothing of a fork's coverage. */
    if (library.is_isolated && !*failure)
        free(sf_library_run(&tried.trial, &count));
    library.is_isolated = true;

    const char *signature = *failure ? sign_if_new(arena, tried, known) : NULL;

    if (!signature)
        return;
    /* The engine's own report has the stack, and only the engine can tell a slow run from a hang. */
    if (*failure == SF_FAILURE_CRASH || *failure == SF_FAILURE_HANG) {
        fprintf(stderr, "The signature of this failure is %s\n", signature);
        free(sf_library_run(&tried.trial, &count));
    }
    if (*failure != SF_FAILURE_HANG)
        sf_target_fail(signature, "%s, with %s", tried.outcome.summary, sf_join(arena, &tried.trial.knobs, " "));
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_CHOICES, &sf_spirv_format, run};
