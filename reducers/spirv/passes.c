/* The SPIR-V passes, in the order that costs the fewest tests. */
#include "reducers/spirv/shrink.h"

enum scope {
    ANY_MODULE,
    /* Only the validator can tell whether the edit is allowed, so it must be able to see all of the module. */
    FULLY_CHECKED = 1 << 0,
    INVALID_ONLY = 1 << 1,
    RAW = FULLY_CHECKED | INVALID_ONLY
};

struct recipe {
    sf_shrink_step *step;
    unsigned variant;
    enum sf_sweep sweep;
    enum scope scope;
};

static bool breaks_family(const struct sf_report *report, const char *prefix)
{
    sf_vec_for (diagnostic, &report->diagnostics)
        if (!diagnostic->unsupported && sf_starts_with(diagnostic->rule->id, prefix))
            return true;
    return false;
}

/* Such a module is only words, and any of them may go. */
static bool is_undecodable(const struct sf_report *report)
{
    return breaks_family(report, "spirv.header.") || breaks_family(report, "spirv.binary.");
}

/* The validator stops early at these errors, so it would not notice others that an edit brings. */
static bool hides_errors(const struct sf_report *report)
{
    return report->unsupported_count || breaks_family(report, "spirv.layout.") || breaks_family(report, "spirv.id.");
}

/* Nor does it look for a second error in one instruction. These are the instructions that break a rule. */
static sf_inst_vec list_offenders(const struct sf_shrink *shrink)
{
    struct sf_map positions = {0};
    sf_inst_vec offenders = {0};
    uint32_t position = 0;

    sf_vec_for (diagnostic, &shrink->edit->report->diagnostics)
        sf_map_add(shrink->arena, &positions, diagnostic->position);
    sf_spv_for_module (inst, shrink->module)
        if (sf_map_get(&positions, ++position))
            sf_vec_push(shrink->arena, &offenders, inst);
    return offenders;
}

/* Bytes past the last whole word may be what is wrong with the module. */
static struct sf_bytes with_odd_bytes(const struct sf_edit *edit, struct sf_bytes words)
{
    size_t odd = edit->program.size % 4;

    if (!odd)
        return words;

    uint8_t *bytes = sf_alloc(edit->arena, words.size + odd, 1);

    memcpy(bytes, words.data, words.size);
    memcpy(bytes + words.size, edit->program.data + edit->program.size - odd, odd);
    return (struct sf_bytes){bytes, words.size + odd};
}

static struct sf_bytes follow_recipe(struct sf_edit *edit)
{
    const struct recipe *recipe = edit->argument;
    bool undecodable = is_undecodable(edit->report), blind = !undecodable && hides_errors(edit->report);
    struct sf_shrink shrink = {edit, edit->arena, NULL, recipe->variant, blind};
    sf_inst_vec offenders = {0};

    if (!((recipe->scope & FULLY_CHECKED) && blind) && !((recipe->scope & INVALID_ONLY) && !edit->report->error_count))
        shrink.module = sf_spv_module_read(edit->arena, edit->program);
    if (!shrink.module)
        return (struct sf_bytes){0};
    if ((recipe->scope & FULLY_CHECKED) && edit->report->error_count && !undecodable)
        offenders = list_offenders(&shrink);

    const uint64_t *before = sf_shrink_outlines(&shrink, &offenders);

    sf_shrink_survey(&shrink);
    recipe->step(&shrink);
    if (!edit->taken)
        return (struct sf_bytes){0};
    sf_shrink_mend(&shrink);
    sf_shrink_sweep(&shrink, recipe->sweep);

    const uint64_t *after = sf_shrink_outlines(&shrink, &offenders);

    for (uint32_t i = 0; i < offenders.count; i++)
        if (!offenders.data[i]->removed && before[i] != after[i])
            return (struct sf_bytes){0};
    return with_odd_bytes(edit, sf_spv_module_write(edit->arena, shrink.module));
}

#define PASS(stage, name, step, variant, sweep, scope, flags)     \
    {                                                             \
        name, follow_recipe, stage, flags, &(const struct recipe) \
        {                                                         \
            sf_shrink_##step, variant, SF_SWEEP_##sweep, scope    \
        }                                                         \
    }

enum {
    SINGLY = SF_PASS_ONE_AT_A_TIME,
    EFFECTS = SF_OUTER_EFFECTS | SF_LOCAL_STORES,
    ALL_CODE = EFFECTS | SF_LIVE_VALUES | SF_DEAD_CODE
};

/* A pass's name is part of its sites' keys, so each row has its own. */
/* clang-format off */
static const struct sf_pass passes[] = {
    /* Slice to what the failure needs. */
    {"cut words", sf_shrink_cut_words, 0},
    PASS(0, "strip debug information",     strip_debug,         1,                DECLARATIONS, ANY_MODULE,    0),
    PASS(0, "remove entry points",         remove_entry_points, 0,                CODE,         ANY_MODULE,    0),
    PASS(0, "remove unused declarations",  remove_unused,       0,                CODE,         ANY_MODULE,    0),
    PASS(0, "remove dead code",            remove_code,         SF_DEAD_CODE,     DECLARATIONS, ANY_MODULE,    0),
    PASS(0, "slice",                       remove_code,         SF_OUTER_EFFECTS, CODE,         ANY_MODULE,    0),
    PASS(0, "skip constructs",             skip_constructs,     0,                CODE,         ANY_MODULE,    0),
    PASS(0, "remove stores",               remove_code,         SF_LOCAL_STORES,  CODE,         ANY_MODULE,    0),
    PASS(0, "remove effects alone",        remove_code,         EFFECTS,          DECLARATIONS, ANY_MODULE,    0),
    PASS(0, "flatten constructs",          flatten_constructs,  0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(0, "merge blocks",                merge_blocks,        0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(0, "inline functions",            inline_calls,        0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(0, "adopt functions",             adopt_functions,     0,                DECLARATIONS, ANY_MODULE,    0),

    PASS(1, "thin debug information",      strip_debug,         0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(1, "run one invocation",          one_invocation,      0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(1, "fix conditions",              fix_conditions,      0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(1, "replace values by zero",      remove_code,         SF_LIVE_VALUES,   CODE,         ANY_MODULE,    0),
    PASS(1, "take first branches",         fold_branches,       0,                CODE,         ANY_MODULE,    0),
    PASS(1, "take second branches",        fold_branches,       1,                CODE,         ANY_MODULE,    0),
    PASS(1, "remove cases",                remove_cases,        0,                CODE,         ANY_MODULE,    0),
    PASS(1, "forward stores",              forward_stores,      0,                CODE,         ANY_MODULE,    0),
    PASS(1, "use first operands",          values_to_operands,  0,                CODE,         ANY_MODULE,    0),
    PASS(1, "use second operands",         values_to_operands,  1,                CODE,         ANY_MODULE,    0),
    PASS(1, "replace values by one",       values_to_one,       0,                CODE,         ANY_MODULE,    0),

    /* Simplify what is left. */
    PASS(2, "remove parameters",           remove_parameters,   0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(2, "remove results",              remove_results,      0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(2, "remove members",              remove_members,      0,                CODE,         ANY_MODULE,    0),
    PASS(2, "remove optional operands",    remove_operands,     0,                DECLARATIONS, FULLY_CHECKED, 0),
    PASS(2, "use variables",               values_to_variables, 0,                CODE,         FULLY_CHECKED, 0),
    PASS(2, "freeze constants",            plain_constants,     0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(2, "null composites",             null_composites,     0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(2, "merge constants",             merge_globals,       0,                DECLARATIONS, FULLY_CHECKED, 0),
    PASS(2, "remove settings",             remove_settings,     0,                DECLARATIONS, ANY_MODULE,    0),

    PASS(3, "use earlier values",          values_to_earlier,   0,                CODE,         ANY_MODULE,    SINGLY),
    PASS(3, "fold arithmetic",             fold_arithmetic,     0,                CODE,         ANY_MODULE,    0),
    PASS(3, "remove variables",            remove_variables,    0,                CODE,         ANY_MODULE,    SINGLY),
    PASS(3, "remove functions",            remove_functions,    0,                CODE,         ANY_MODULE,    SINGLY),
    PASS(3, "inline copies",               inline_calls,        1,                DECLARATIONS, ANY_MODULE,    0),
    PASS(3, "merge named blocks",          merge_blocks,        1,                DECLARATIONS, ANY_MODULE,    SINGLY),
    PASS(3, "remove blocks",               remove_blocks,       1,                DECLARATIONS, ANY_MODULE,    SINGLY),
    PASS(3, "unwrap types",                unwrap_types,        0,                DECLARATIONS, FULLY_CHECKED, 0),
    PASS(3, "merge types",                 merge_types,         0,                DECLARATIONS, FULLY_CHECKED, SINGLY),
    PASS(3, "swap constants",              merge_globals,       1,                DECLARATIONS, FULLY_CHECKED, SINGLY),
    PASS(3, "remove mask bits",            remove_mask_bits,    0,                DECLARATIONS, FULLY_CHECKED, 0),
    PASS(3, "return plainly",              plain_returns,       0,                DECLARATIONS, ANY_MODULE,    0),
    PASS(3, "change the stage",            plain_stage,         0,                DECLARATIONS, FULLY_CHECKED, SINGLY),
    PASS(3, "weaken settings",             weaken_settings,     0,                NOTHING,      FULLY_CHECKED, 0),

    /* For failures that need a declaration which an edit would sweep away, such as a switch's selector, and for broken
     * modules. Where nothing would be swept, the candidate has failed before and costs no test. */
    PASS(4, "remove code alone",           remove_code,         ALL_CODE,         NOTHING,      ANY_MODULE,    0),
    PASS(4, "skip constructs alone",       skip_constructs,     0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "flatten constructs alone",    flatten_constructs,  0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "take first branches alone",   fold_branches,       0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "take second branches alone",  fold_branches,       1,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "inline functions alone",      inline_calls,        0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "remove parameters alone",     remove_parameters,   0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "remove results alone",        remove_results,      0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "remove members alone",        remove_members,      0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "remove operands alone",       remove_operands,     0,                NOTHING,      FULLY_CHECKED, 0),
    PASS(4, "null composites alone",       null_composites,     0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "remove variables alone",      remove_variables,    0,                NOTHING,      ANY_MODULE,    SINGLY),
    PASS(4, "remove declarations alone",   remove_unused,       0,                NOTHING,      ANY_MODULE,    0),
    PASS(4, "remove used declarations",    remove_globals,      0,                CODE,         INVALID_ONLY,  0),
    PASS(4, "cut blocks",                  remove_blocks,       0,                DECLARATIONS, INVALID_ONLY,  SINGLY),
    PASS(4, "cut instructions",            cut_instructions,    0,                NOTHING,      RAW,           0),
    PASS(4, "cut operands",                cut_operands,        0,                NOTHING,      RAW,           0),

    /* Tidy up. */
    PASS(5, "make a library",              make_library,        0,                DECLARATIONS, FULLY_CHECKED, SINGLY),
    PASS(5, "use parameters",              pass_handles,        0,                CODE,         FULLY_CHECKED, 0),
    PASS(5, "undefine handles",            undefine_handles,    0,                DECLARATIONS, FULLY_CHECKED, 0),
    PASS(5, "zero constants",              small_constants,     0,                NOTHING,      FULLY_CHECKED, 0),
    PASS(5, "set constants to one",        small_constants,     1,                NOTHING,      FULLY_CHECKED, 0),
    PASS(5, "anonymise",                   anonymise,           0,                NOTHING,      ANY_MODULE,    0),
    PASS(6, "compact ids",                 compact_ids,         0,                NOTHING,      ANY_MODULE,    SF_PASS_CHANGES_KEYS),
};
/* clang-format on */

const struct sf_reducer sf_spirv_reducer = {passes, SF_COUNT(passes), sf_shrink_weigh, sf_shrink_fingerprint};
