/* Nothing here knows a compiler or one of its defects. A signature holds no id, offset or version, unless the binary
 * has no names to offer. */
#include "fuzzers/triage/diagnosis.h"

#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/symbols.h"
#include "fuzzers/triage/signature.h"
#include "fuzzers/triage/traits.h"

enum { SMALL_CASE = 80 }; /* instructions */

#define TYPE_RULES "types"

struct inquiry {
    struct sf_arena *arena;
    struct sf_case failing;
    sf_string_vec needs;
    const char *knob; /* that the signature holds, or NULL */
};

static void note(struct inquiry *inquiry, const char *need)
{
    if (need && *need && !sf_has_string(&inquiry->needs, need))
        sf_vec_push(inquiry->arena, &inquiry->needs, need);
}

/* What precedes the frames in a crash's cause, or NULL when it is not made of frames. */
static const char *manner_of(struct sf_arena *arena, const struct sf_outcome *outcome)
{
    sf_frame_vec frames = sf_stack_in(arena, sf_bytes_of(outcome->log));
    const char *place = outcome->failure == SF_FAILURE_CRASH && frames.count
                            ? strstr(outcome->cause, sf_printf(arena, " at %s", frames.data[0].label))
                            : NULL;

    return place ? sf_copy(arena, outcome->cause, (size_t)(place - outcome->cause)) : NULL;
}

struct sf_outcome sf_with_names(struct sf_arena *arena, struct sf_outcome outcome)
{
    if (outcome.failure != SF_FAILURE_CRASH)
        return outcome;

    struct sf_named_stack stack = sf_name_stack(arena, outcome.log);
    const char *manner = manner_of(arena, &outcome), *mention = strstr(outcome.summary, outcome.cause);

    outcome.log = stack.log;
    if (!manner || !stack.functions.count || !mention)
        return outcome;

    const char *cause = sf_printf(arena, "%s in %s", manner, stack.functions.data[0]);

    outcome.summary = sf_printf(arena, "%.*s%s%s%s%s", (int)(mention - outcome.summary), outcome.summary, cause,
                                stack.place ? " at " : "", stack.place ? sf_base_name(stack.place) : "",
                                mention + strlen(outcome.cause));
    outcome.cause = cause;
    return outcome;
}

/* Rules that one slip may break in turn, depending on who uses its result. The first row that is in the id counts. */
static const char *class_of_rule(const char *cause)
{
    static const struct {
        const char *part, *name;
    } classes[] = {
        {"-type", TYPE_RULES},
        {"-width", TYPE_RULES},
        {".memory.type", TYPE_RULES},
        {".constant.constituent", TYPE_RULES},
        {".binary.number", TYPE_RULES},
        {".id.dominance", "SSA form"},
        {".id.forward", "SSA form"},
        {".flow.phi-parents", "SSA form"},
        {".structure.", "structured control flow"},
        /* A compiler of source text has messages in place of rules. */
        {"cannot convert from", TYPE_RULES},
        {"operand type", TYPE_RULES},
        {"no overload", TYPE_RULES},
    };

    for (size_t i = 0; i < SF_COUNT(classes); i++)
        if (strstr(cause, classes[i].part) && sf_starts_with(cause, "spirv.") == !strchr(classes[i].part, ' '))
            return classes[i].name;
    return cause;
}

static struct sf_outcome judge_briefly(const struct inquiry *inquiry, const struct sf_trial *trial)
{
    struct sf_subject *subject = inquiry->failing.subject;
    double usual = subject->timeout;

    /* An experiment that still hangs costs the whole limit. */
    subject->timeout = SF_MIN(usual, SF_MAX(usual / 4, 1.0));

    struct sf_outcome outcome = sf_judge(subject, inquiry->arena, trial);

    subject->timeout = usual;
    return outcome;
}

static bool is_alike(const struct inquiry *inquiry, const struct sf_outcome *other)
{
    const struct sf_outcome *outcome = &inquiry->failing.outcome;

    if (other->failure != outcome->failure)
        return false;
    /* Another pass comes to the same function from elsewhere. */
    if (outcome->failure == SF_FAILURE_CRASH)
        return strcmp(sf_with_names(inquiry->arena, *other).cause, sf_with_names(inquiry->arena, *outcome).cause) == 0;
    /* Odd control flow breaks many passes, each in its own way, while shared code makes the very same mistake. */
    if (outcome->failure == SF_FAILURE_INVALID_OUTPUT)
        return strcmp(other->summary, outcome->summary) == 0;
    return sf_same_failure(outcome, other);
}

/* Passes share code, so the first on the subject's list that fails alike speaks for all. */
static const char *first_knob_alike(const struct inquiry *inquiry)
{
    struct sf_subject *subject = inquiry->failing.subject;
    const char *own = inquiry->failing.trial.knobs.data[0];

    for (uint32_t index = 0; subject->kind->survey && inquiry->failing.outcome.failure != SF_FAILURE_HANG; index++) {
        struct sf_trial other = inquiry->failing.trial;
        sf_string_vec parts = {0};

        other.knobs = (sf_string_vec){0};
        if (!subject->kind->survey(subject, inquiry->arena, index, &other) || other.knobs.count != 1 ||
            strcmp(sf_knob_name(inquiry->arena, other.knobs.data[0]), sf_knob_name(inquiry->arena, own)) == 0)
            break;
        if (subject->kind->expand_pass)
            subject->kind->expand_pass(subject, inquiry->arena, other.knobs.data[0], &parts);
        if (parts.count > 1)
            continue;

        struct sf_outcome outcome = judge_briefly(inquiry, &other);

        if (is_alike(inquiry, &outcome))
            return other.knobs.data[0];
    }
    return own;
}

enum result { NOT_TRIED, STILL_FAILS, PASSES };

static struct sf_bytes rewritten(struct sf_arena *arena, struct sf_bytes binary,
                                 void (*rewrite)(struct sf_spv_module *module))
{
    struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    rewrite(module);
    return sf_spv_module_write(arena, module);
}

static enum result try_without(const struct inquiry *inquiry, void (*rewrite)(struct sf_spv_module *module))
{
    struct sf_arena *arena = inquiry->arena;
    struct sf_trial trial = inquiry->failing.trial;

    trial.program.bytes = rewritten(arena, trial.program.bytes, rewrite);
    if (sf_bytes_equal(trial.program.bytes, inquiry->failing.trial.program.bytes) ||
        sf_program_verdict(arena->heap, trial.program, &trial.options) == SF_INVALID)
        return NOT_TRIED;

    struct sf_outcome outcome = judge_briefly(inquiry, &trial);

    /* The inputs may no longer fit its buffers. */
    if (!outcome.failure && trial.inputs) {
        trial.inputs = NULL;
        trial.is_thorough |= inquiry->failing.subject->writes_source;
        outcome = judge_briefly(inquiry, &trial);
    }
    if (outcome.failure)
        return STILL_FAILS;
    return outcome.compared || (inquiry->failing.outcome.failure != SF_FAILURE_WRONG_CODE && !outcome.error &&
                                !outcome.refused && !outcome.unsupported)
               ? PASSES
               : NOT_TRIED;
}

static bool needs(const struct inquiry *inquiry, void (*rewrite)(struct sf_spv_module *module))
{
    return try_without(inquiry, rewrite) == PASSES;
}

/* A compiler reads such an operand in one place for all operations and passes, so the trait alone names the defect. */
static const char *rare_operand(const struct inquiry *inquiry, bool needs_signedness)
{
    if (needs(inquiry, sf_fix_array_lengths))
        return "an array sized by a specialization constant";
    if (needs(inquiry, sf_spell_out_null_arrays))
        return "a null array";
    if (needs(inquiry, sf_spell_out_null_members))
        return "a null inside a composite";
    if (needs_signedness && inquiry->failing.outcome.failure == SF_FAILURE_WRONG_CODE &&
        needs(inquiry, sf_widen_integers))
        return "a narrow integer whose type has the other sign";
    return NULL;
}

/* What a case does not need stays out, since a case that meets two defects passes only without both. */
static const char *source_trait(struct inquiry inquiry)
{
    struct sf_bytes *program = &inquiry.failing.trial.program.bytes;

    for (const struct sf_trait *trait = sf_source_traits; trait->phrase; trait++) {
        bool applies = !trait->only_results || inquiry.failing.outcome.failure == SF_FAILURE_WRONG_CODE;
        enum result result = applies ? try_without(&inquiry, trait->remove) : NOT_TRIED;

        if (result == PASSES)
            return trait->phrase;
        if (result == STILL_FAILS)
            *program = rewritten(inquiry.arena, *program, trait->remove);
    }
    return NULL;
}

static void examine_operations(struct inquiry *inquiry, const struct sf_spv_module *module,
                               const struct sf_spv_module *output)
{
    bool is_translated = inquiry->failing.subject->writes_source;
    bool is_invalid = inquiry->failing.outcome.failure == SF_FAILURE_INVALID_OUTPUT;
    /* Which types a language happens to convert by itself says nothing of the defect. */
    bool needs_signedness = (!is_translated || inquiry->failing.outcome.output.size) &&
                            (needs(inquiry, sf_make_integers_signed) || needs(inquiry, sf_make_integers_unsigned));
    const char *rare = rare_operand(inquiry, needs_signedness);

    if (rare) {
        inquiry->needs.count = 0;
        inquiry->knob = NULL;
        note(inquiry, rare);
        return;
    }

    sf_string_vec suspects = sf_suspect_operations(module, output, needs_signedness);

    /* Any other rule says by itself what was done wrong, to whichever operation. */
    if (is_invalid && !sf_has_string(&inquiry->needs, TYPE_RULES) &&
        (is_translated || (!needs_signedness && inquiry->knob)))
        return;
    if (is_translated && !suspects.count)
        note(inquiry, inquiry->failing.outcome.cause);
    /* A value folded with the wrong sign is one defect, whether it is stored, returned, or bounds a loop. */
    if (needs_signedness && suspects.count && (!is_invalid || !is_translated)) {
        inquiry->needs.count = 0;
        note(inquiry, is_invalid ? TYPE_RULES : NULL);
    }
    /* An optimizer's folds share their code for signs, while a translator spells each operation by itself. */
    sf_vec_for (family, &suspects)
        note(inquiry, needs_signedness && !is_translated && sf_is_plain_operation(*family) ? "plain integer operations"
                                                                                           : *family);
    if (needs(inquiry, sf_spell_out_nulls))
        note(inquiry, "a null constant");
    if (needs_signedness) {
        note(inquiry, "a type of the other sign");
        inquiry->knob = suspects.count ? NULL : inquiry->knob;
    }
}

static void examine_program(struct inquiry *inquiry)
{
    const struct sf_case *failing = &inquiry->failing;
    const struct sf_spv_module *module = sf_spv_module_read(inquiry->arena, failing->trial.program.bytes);
    const struct sf_spv_module *output = sf_spv_module_read(inquiry->arena, failing->outcome.output);
    /* Where no pass narrows the search, as in a driver, the program must say more. */
    bool is_opaque = !failing->trial.knobs.count || !failing->subject->kind->expand_pass;
    bool is_invalid = failing->outcome.failure == SF_FAILURE_INVALID_OUTPUT;
    const char *trait = failing->subject->writes_source ? source_trait(*inquiry) : NULL;

    if (trait) {
        inquiry->needs.count = 0;
        note(inquiry, trait);
        return;
    }
    /* A back end moves such an array to scratch or constant data, and what computes the index would take the blame. */
    if (failing->subject->builds_pipelines && sf_indexes_local_array(module))
        note(inquiry, "a local array with a computed index");
    /* A translator numbers everything anew, so its output does not show what it touched. */
    if (output && is_opaque && !sf_same_control_flow(module, output))
        output = NULL;

    sf_string_vec constructs = sf_constructs_of(module, is_opaque);
    sf_string_vec suspects = sf_suspect_operations(module, output, false);
    bool has_telling = suspects.count && !sf_is_plain_operation(suspects.data[0]);
    bool has_loop = constructs.count && strstr(constructs.data[0], "loop");
    /* A selection is also how a wrong boolean reaches a buffer. */
    bool is_about_flow = constructs.count && (has_loop || !has_telling);

    if (output)
        is_about_flow = !sf_same_control_flow(module, output) || (!is_invalid && !suspects.count && constructs.count);
    if (!is_about_flow || (is_invalid && failing->subject->writes_source)) {
        examine_operations(inquiry, module, output);
        return;
    }
    for (uint32_t i = 0; i < constructs.count && !is_invalid; i++)
        note(inquiry, constructs.data[i]);
    if (!is_opaque || is_invalid)
        return;
    if (needs(inquiry, sf_drop_control_hints))
        note(inquiry, "a control hint");
    for (uint32_t i = 0; i < suspects.count && has_telling; i++)
        note(inquiry, suspects.data[i]);
}

/* `can_experiment`: the case is reduced, valid SPIR-V. */
static void examine_crash(struct inquiry *inquiry, bool can_experiment)
{
    const struct sf_outcome *outcome = &inquiry->failing.outcome;
    struct sf_arena *arena = inquiry->arena;
    bool has_stack = manner_of(arena, outcome), has_passes = inquiry->failing.trial.knobs.count;
    sf_string_vec functions = has_stack ? sf_name_stack(arena, outcome->log).functions : (sf_string_vec){0};
    const char *assertion = strstr(outcome->log, "Assertion");

    /* A constant that was computed wrongly crashes on behalf of whichever instruction reads it, so callers vary. */
    if (has_stack && !has_passes && can_experiment && needs(inquiry, sf_zero_computed_constants)) {
        note(inquiry,
             functions.count ? functions.data[0] : sf_stack_in(arena, sf_bytes_of(outcome->log)).data[0].label);
        note(inquiry, "an operation on specialization constants");
    } else if (functions.count) {
        note(inquiry, functions.data[0]);
        /* Many defects end in one accessor. Its caller tells them apart where no pass does. */
        if (!has_passes && functions.count > 1)
            note(inquiry, functions.data[1]);
    } else {
        /* Without names, the top three offsets say more than the pass does, as does the place of a panic. */
        note(inquiry, outcome->cause);
        inquiry->knob = strstr(outcome->cause, " at ") ? NULL : inquiry->knob;
        return;
    }
    if (assertion)
        note(inquiry, sf_message_shape(arena, assertion));
}

/* A pass may leave a module that is already wrong, and a later one hide that or stumble over it. */
static void find_first_fault(struct inquiry *inquiry)
{
    struct sf_case *failing = &inquiry->failing;
    struct sf_trial prefix = failing->trial;

    for (prefix.knobs.count = 1; prefix.knobs.count < failing->trial.knobs.count; prefix.knobs.count++) {
        struct sf_outcome outcome = judge_briefly(inquiry, &prefix);

        if (outcome.failure) {
            *failing = (struct sf_case){failing->subject, prefix, outcome};
            sf_case_isolate_pass(inquiry->arena, failing);
            sf_case_drop_knobs(inquiry->arena, failing);
        }
    }
}

static void examine(struct inquiry *inquiry, bool is_reduced)
{
    const struct sf_case *failing = &inquiry->failing;
    const sf_string_vec *knobs = &failing->trial.knobs;
    enum sf_failure failure = failing->outcome.failure;
    bool is_unexplained =
        failure == SF_FAILURE_WRONG_CODE || (failure == SF_FAILURE_HANG && !knobs->count) ||
        (failure == SF_FAILURE_INVALID_OUTPUT && (failing->outcome.output.size || failing->subject->writes_source));

    /* What fails only in one run of several passes is state that an earlier one left stale. The last is its victim. */
    if (knobs->count > 1 && failing->subject->kind->expand_pass) {
        inquiry->knob = knobs->data[knobs->count - 2];
        note(inquiry, "a later pass in the same run");
        return;
    }

    bool can_experiment =
        is_reduced && failing->trial.program.format == &sf_spirv_format &&
        sf_program_verdict(inquiry->arena->heap, failing->trial.program, &failing->trial.options) != SF_INVALID;

    inquiry->knob = knobs->count ? sf_vec_last(knobs) : NULL;
    if (failure == SF_FAILURE_CRASH)
        examine_crash(inquiry, can_experiment);
    else
        note(inquiry,
             failure == SF_FAILURE_INVALID_OUTPUT ? class_of_rule(failing->outcome.cause) : failing->outcome.cause);
    if (is_unexplained && can_experiment)
        examine_program(inquiry);
    if (inquiry->knob && knobs->count == 1)
        inquiry->knob = first_knob_alike(inquiry);
}

/* Offsets tell a reader nothing, so the title also says what a small case is about. */
static const char *with_operations(struct sf_arena *arena, const char *summary, struct sf_program program)
{
    bool is_small =
        program.format == &sf_spirv_format && program.format->count_instructions(arena, program.bytes) <= SMALL_CASE;
    const struct sf_spv_module *module = is_small ? sf_spv_module_read(arena, program.bytes) : NULL;
    sf_string_vec suspects = module ? sf_suspect_operations(module, NULL, false) : (sf_string_vec){0};

    return suspects.count ? sf_printf(arena, "%s, for %s", summary, sf_join(arena, &suspects, ", ")) : summary;
}

static const char *title_of(struct sf_arena *arena, const struct sf_case *failing, const struct inquiry *inquiry)
{
    const struct sf_outcome *outcome = &failing->outcome;
    const struct sf_subject *subject = failing->subject;
    const char *compiler = subject->translators ? subject->translators : subject->compiler;
    const char *who = failing->trial.knobs.count ? sf_join(arena, &failing->trial.knobs, " ") : compiler;
    const char *summary = sf_with_names(arena, *outcome).summary;
    sf_string_vec besides_cause = {0};

    sf_vec_for (need, &inquiry->needs)
        if (strcmp(*need, class_of_rule(outcome->cause)) != 0 && strcmp(*need, outcome->cause) != 0 &&
            strcmp(*need, TYPE_RULES) != 0)
            sf_vec_push(arena, &besides_cause, *need);

    const char *needs = sf_join(arena, &besides_cause, ", ");

    if (outcome->failure == SF_FAILURE_WRONG_CODE && *needs)
        return sf_printf(arena, "%s: wrong code for %s%s%s", who, needs, *outcome->cause ? ": " : "", outcome->cause);
    if (outcome->failure == SF_FAILURE_HANG && *needs)
        return sf_printf(arena, "%s: hangs on %s", who, needs);
    if (outcome->failure == SF_FAILURE_INVALID_OUTPUT && *needs && !outcome->output.size)
        return sf_printf(arena, "%s: for %s, %s", who, needs, summary);
    if (outcome->failure == SF_FAILURE_INVALID_OUTPUT && *needs)
        return sf_printf(arena, "%s: invalid output for %s [%s]", who, needs, outcome->cause);
    if (outcome->failure == SF_FAILURE_CRASH && strstr(summary, "+0x"))
        summary = with_operations(arena, summary, failing->trial.program);
    return failing->trial.knobs.count ? sf_printf(arena, "%s: %s", who, summary) : summary;
}

struct sf_diagnosis sf_diagnose(struct sf_arena *arena, const struct sf_case *failing, bool is_reduced)
{
    struct inquiry inquiry = {arena, *failing};
    const struct sf_subject *subject = failing->subject;

    /* What the reducer had no time for matters little in a case this small. */
    is_reduced |= failing->trial.program.format->count_instructions(arena, failing->trial.program.bytes) <= SMALL_CASE;
    if (failing->outcome.inputs)
        inquiry.failing.trial.inputs = failing->outcome.inputs;
    if (failing->outcome.refused) {
        note(&inquiry, failing->outcome.cause);
    } else {
        if (subject->kind->expand_pass) {
            sf_case_isolate_pass(arena, &inquiry.failing);
            sf_case_drop_knobs(arena, &inquiry.failing);
            find_first_fault(&inquiry);
        }
        examine(&inquiry, is_reduced);
    }

    const char *kind = sf_outcome_name(&inquiry.failing.outcome);
    const char *knob = inquiry.knob ? sf_knob_name(arena, inquiry.knob) : "";
    const char *key =
        sf_printf(arena, "%s\n%s\n%s\n%s", subject->compiler, kind, knob, sf_join(arena, &inquiry.needs, "\n"));
    const sf_string_vec *knobs = &inquiry.failing.trial.knobs;
    const char *label = subject->kind->name[0] == '-' ? subject->kind->name : subject->compiler;

    return (struct sf_diagnosis){.signature = sf_signature(arena, kind, *knob ? knob : sf_knob_name(arena, label), key),
                                 .title = title_of(arena, failing, &inquiry),
                                 .part = *knob || !knobs->count ? knob : sf_knob_name(arena, sf_vec_last(knobs)),
                                 .needs = inquiry.needs};
}
