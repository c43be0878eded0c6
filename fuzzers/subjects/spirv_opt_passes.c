#include "fuzzers/subjects/spirv_opt_passes.h"

#include "core/base/options.h"
#include "core/base/text.h"
#include "core/spirv/declare.h"

enum {
    CHANGES_MEANING = 1 << 0,
    UNLISTED = 1 << 1, /* every version has it, but --help leaves it out */
    OPTION = 1 << 2,   /* of the command, for the passes beside it; the library has no such flag */
    FIRST = 1 << 3     /* its argument is about the module as it is given */
};

/* Gives the flag as it suits a module, or NULL when the module does not meet the pass's preconditions. */
typedef const char *fitting(const struct sf_spv_module *module, struct sf_choices *choices, const char *flag);

static const char *fit_version(const struct sf_spv_module *module, struct sf_choices *choices, const char *flag)
{
    (void)choices;
    /* The extension for Vulkan's memory model needs that much. */
    return module->version >= SF_VERSION(1, 3) ? flag : NULL;
}

static const char *fit_logical(const struct sf_spv_module *module, struct sf_choices *choices, const char *flag)
{
    (void)choices;
    if (sf_spv_operand(module->sections[SF_SPV_MEMORY_MODEL].first, 0) != SPV_ADDRESSING_MODEL_LOGICAL ||
        sf_spv_declares_capability(module, SPV_CAPABILITY_VARIABLE_POINTERS) ||
        sf_spv_declares_capability(module, SPV_CAPABILITY_VARIABLE_POINTERS_STORAGE_BUFFER))
        return NULL;
    return flag;
}

/* NULL when the id lacks the decoration. */
static const struct sf_spv_inst *decoration_of(const struct sf_spv_module *module, uint32_t id, uint32_t decoration)
{
    sf_spv_for_insts (inst, module, SF_SPV_ANNOTATIONS)
        if (inst->opcode == SPV_OP_DECORATE && sf_spv_operand(inst, 0) == id && sf_spv_operand(inst, 1) == decoration)
            return inst;
    return NULL;
}

static const char *fit_defaults(const struct sf_spv_module *module, struct sf_choices *choices, const char *flag)
{
    static const char *const truths[] = {"true", "false"}, *const floats[] = {"0", "-1.5", "1000"};

    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        const struct sf_spv_inst *id =
            sf_spv_is_spec_constant(inst->opcode) ? decoration_of(module, inst->id, SPV_DECORATION_SPEC_ID) : NULL;
        uint32_t kind = sf_spv_def_opcode(module, inst->type);

        /* An integer may be a length, an index or a divisor, which only some values suit. */
        if (id && kind != SPV_OP_TYPE_INT)
            return sf_printf(module->arena, "%s=%u:%s", flag, sf_spv_operand(id, 2),
                             kind == SPV_OP_TYPE_BOOL ? SF_PICK(choices, truths) : SF_PICK(choices, floats));
    }
    return NULL;
}

static const char *fit_image(const struct sf_spv_module *module, struct sf_choices *choices, const char *flag)
{
    enum { DIM = 1, SAMPLED = 5 };

    (void)choices;
    sf_spv_for_insts (inst, module, SF_SPV_GLOBALS) {
        const struct sf_spv_inst *image = sf_spv_def(module, sf_spv_pointee(module, inst->type));

        if (inst->opcode != SPV_OP_VARIABLE || !image || image->opcode != SPV_OP_TYPE_IMAGE ||
            sf_spv_operand(image, SAMPLED) != 1 || sf_spv_operand(image, DIM) == SPV_DIM_BUFFER)
            continue;
        return sf_printf(module->arena, "%s=%u:%u", flag,
                         sf_spv_operand(decoration_of(module, inst->id, SPV_DECORATION_DESCRIPTOR_SET), 2),
                         sf_spv_operand(decoration_of(module, inst->id, SPV_DECORATION_BINDING), 2));
    }
    return NULL;
}

/* The pass moves members but leaves strides alone, so only a block of scalars and vectors stays valid. */
static bool can_repack(const struct sf_spv_module *module, uint32_t id)
{
    const struct sf_spv_inst *type = sf_spv_def(module, id);

    if (!type || type->opcode != SPV_OP_TYPE_STRUCT || !decoration_of(module, id, SPV_DECORATION_BLOCK))
        return false;
    for (uint32_t i = 0; i < type->count; i++)
        if (!sf_spv_shape_of(module, type->operands[i]).opcode)
            return false;
    return true;
}

static const char *fit_struct(const struct sf_spv_module *module, struct sf_choices *choices, const char *flag)
{
    static const char *const rules[] = {"std140", "std430"};
    static const char word[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.";
    sf_string_vec seen = {0};

    /* The pass takes the first id that has the name. */
    sf_spv_for_insts (inst, module, SF_SPV_NAMES) {
        const char *name = inst->opcode == SPV_OP_NAME ? sf_spv_string(module, inst, 1) : "";

        if (!*name || name[strspn(name, word)] || sf_has_string(&seen, name))
            continue;
        if (can_repack(module, inst->operands[0]))
            return sf_printf(module->arena, "%s=%s:%s", flag, name, SF_PICK(choices, rules));
        sf_vec_push(module->arena, &seen, name);
    }
    return NULL;
}

/* A weight follows how much code a pass has to go wrong in. */
static const struct pass {
    const char *flag;
    unsigned weight, traits;
    const char *after; /* a pass that it needs, or that gives it more to do; or NULL */
    fitting *fit;
} passes[] = {
    /* clang-format off */
    {"-O",                                       1},
    {"-Os",                                      1},
    {"--simplify-instructions",                 14},
    {"--ccp",                                    6},
    {"--scalar-replacement",                     4},
    {"--scalar-replacement=0",                   1},
    {"--copy-propagate-arrays",                  4},
    {"--fold-spec-const-op-composite",           3},
    {"--merge-return",                           4},
    {"--inline-entry-points-exhaustive",         4},
    {"--eliminate-dead-branches",                4},
    {"--eliminate-dead-code-aggressive",         4},
    {"--ssa-rewrite",                            3},
    {"--if-conversion",                          3},
    {"--merge-blocks",                           3},
    {"--loop-unroll",                            4},
    {"--loop-unroll-partial=2",                  2},
    {"--loop-unroll-partial=3",                  1},
    {"--loop-peeling",                           3},
    {"--loop-unswitch",                          3},
    {"--loop-invariant-code-motion",             3},
    {"--loop-fission=2",                         2},
    {"--loop-fusion=100",                        2},
    {"--vector-dce",                             3},
    {"--eliminate-dead-inserts",                 3},
    {"--combine-access-chains",                  2},
    {"--convert-local-access-chains",            2},
    {"--eliminate-local-single-block",           2},
    {"--eliminate-local-single-store",           2},
    {"--private-to-local",                       2},
    {"--redundancy-elimination",                 2},
    {"--local-redundancy-elimination",           1},
    {"--reduce-load-size",                       2},
    {"--strength-reduction",                     2},
    {"--code-sink",                              2, UNLISTED},
    {"--eliminate-dead-members",                 2, UNLISTED},
    {"--cfg-cleanup",                            1},
    {"--eliminate-dead-const",                   1},
    {"--eliminate-dead-functions",               1},
    {"--eliminate-dead-variables",               1},
    {"--unify-const",                            1},
    {"--remove-duplicates",                      1},
    {"--remove-unused-interface-variables",      1},
    {"--flatten-decorations",                    1},
    {"--fix-func-call-param",                    1},
    {"--wrap-opkill",                            1},
    {"--workaround-1209",                        1},
    {"--strip-debug",                            1},
    {"--strip-nonsemantic",                      1},
    {"--amd-ext-to-khr",                         1},
    {"--compact-ids",                            1},
    {"--canonicalize-ids",                       1},
    {"--trim-capabilities",                      1},
    {"--spread-volatile-semantics",              1},
    {"--replace-desc-array-access-using-var-index", 1},
    {"--replace-invalid-opcode",                 1}, /* a valid module has none */
    {"--graphics-robust-access",                 2, .fit = fit_logical}, /* it changes only what was undefined */
    {"--eliminate-dead-input-components",        1},
    {"--legalize-multidim-array",                1, .after = "--combine-access-chains"},
    {"--fix-storage-class",                      1, UNLISTED},
    {"--inline-entry-points-opaque",             1, UNLISTED},
    {"--interpolate-fixup",                      1, UNLISTED},
    {"--remove-dont-inline",                     1, UNLISTED},
    {"--upgrade-memory-model",                   2, .fit = fit_version},
    {"--convert-to-untyped",                     0}, /* offered where the command turns out to have it */
    {"--freeze-spec-const",                      1, CHANGES_MEANING},
    {"--relax-float-ops",                        1, CHANGES_MEANING},
    {"--convert-relaxed-to-half",                2, CHANGES_MEANING, "--relax-float-ops"},
    {"--descriptor-scalar-replacement",          1, CHANGES_MEANING},
    {"--descriptor-array-scalar-replacement",    1, CHANGES_MEANING},
    {"--descriptor-composite-scalar-replacement", 1, CHANGES_MEANING},
    {"--modify-maximal-reconvergence=remove",    1, CHANGES_MEANING}, /* adding it restricts control flow */
    {"--split-combined-image-sampler",           1, CHANGES_MEANING},
    {"--set-spec-const-default-value",           1, CHANGES_MEANING | FIRST, .fit = fit_defaults},
    {"--convert-to-sampled-image",               2, CHANGES_MEANING | FIRST, .fit = fit_image},
    {"--switch-descriptorset=0:7",               1, CHANGES_MEANING},
    {"--struct-packing",                         1, CHANGES_MEANING | FIRST, .fit = fit_struct},
    {"--resolve-binding-conflicts",              1, CHANGES_MEANING},
    {"--eliminate-local-multi-store",            0}, /* other names for passes above */
    {"--eliminate-insert-extract",               0},
    {"--strip-reflect",                          0},
    {"--max-id-bound",                           0, OPTION}, /* a pass that runs out of ids fails on purpose */
    {"--legalize-hlsl",                          1}, /* last, so that a pass within it takes the blame */
    {"--before-hlsl-legalization",               0, OPTION},
    {"--preserve-bindings",                      2, OPTION},
    {"--preserve-interface",                     2, OPTION},
    {"--preserve-spec-constants",                2, OPTION},
    {"--loop-peeling-threshold=50",              1, OPTION},
    /* clang-format on */
};

/* Most passes skip calls and memory, so they reach more after these. */
static const char *const preparation[] = {"--merge-return", "--inline-entry-points-exhaustive", "--scalar-replacement",
                                          "--ssa-rewrite"};

/* What DXC may run behind legalization. Only its raw output gives the passes on descriptors much to do. */
static const char *const after_legalization[] = {NULL,
                                                 NULL,
                                                 NULL,
                                                 "-O",
                                                 "--legalize-multidim-array",
                                                 "--descriptor-scalar-replacement",
                                                 "--descriptor-composite-scalar-replacement"};

static const struct pass *find(const char *flag)
{
    size_t length = strcspn(flag, "=");

    for (size_t i = 0; i < SF_COUNT(passes); i++)
        if (strcspn(passes[i].flag, "=") == length && strncmp(passes[i].flag, flag, length) == 0)
            return &passes[i];
    return NULL;
}

static bool is_listed(struct sf_arena *arena, const char *help, const char *flag)
{
    const char *heading = sf_printf(arena, "\n  %.*s", (int)strcspn(flag, "="), flag);

    for (const char *at = strstr(help, heading); at; at = strstr(at + 1, heading))
        if (strchr(" \r\n=[", at[strlen(heading)]))
            return true;
    return false;
}

sf_string_vec sf_spirv_opt_offered(struct sf_arena *arena, const char *help)
{
    sf_string_vec offered = {0};

    for (const struct pass *pass = passes; pass < passes + SF_COUNT(passes); pass++)
        if (help ? pass->traits & UNLISTED || is_listed(arena, help, pass->flag) : !(pass->traits & OPTION))
            for (unsigned i = 0; i < pass->weight; i++)
                sf_vec_push(arena, &offered, pass->flag);
    return offered;
}

static void push_pass(struct sf_arena *arena, sf_string_vec *flags, const char *flag)
{
    const struct pass *pass = find(flag);

    if (pass && pass->after)
        sf_vec_push(arena, flags, pass->after);
    sf_vec_push(arena, flags, flag);
}

sf_string_vec sf_spirv_opt_draw(struct sf_arena *arena, struct sf_choices *choices, const sf_string_vec *offered)
{
    enum { RECIPE_BELOW = 10, LEGALIZE_BELOW = 13, ALONE_BELOW = 31, PREPARED_FROM = 70 };
    uint32_t kind = sf_choose(choices, 100);
    sf_string_vec flags = {0};

    if (kind < RECIPE_BELOW) {
        sf_vec_push(arena, &flags, kind < 7 ? "-O" : "-Os");
        return flags;
    }
    if (kind < LEGALIZE_BELOW) {
        sf_vec_push(arena, &flags, "--legalize-hlsl");

        const char *next = SF_PICK(choices, after_legalization);

        if (next && sf_has_string(offered, next))
            push_pass(arena, &flags, next);
        return flags;
    }
    if (kind >= PREPARED_FROM)
        for (size_t i = 0; i < SF_COUNT(preparation); i++)
            if (sf_chance(choices, 75))
                sf_vec_push(arena, &flags, preparation[i]);
    for (uint32_t count = kind < ALONE_BELOW ? 1 : sf_choose_between(choices, 2, 6); count > 0; count--) {
        const char *flag = offered->data[sf_choose(choices, offered->count)];

        /* Such a pass keeps the results of all the others from being compared. */
        if (find(flag)->traits & CHANGES_MEANING && kind >= ALONE_BELOW && sf_chance(choices, 60))
            flag = offered->data[sf_choose(choices, offered->count)];
        push_pass(arena, &flags, flag);

        /* The options mostly hold this pass back. */
        if (sf_starts_with(flag, "--preserve"))
            sf_vec_push(arena, &flags, "--eliminate-dead-code-aggressive");
    }
    return flags;
}

void sf_spirv_opt_fit(struct sf_arena *arena, struct sf_choices *choices, struct sf_bytes binary, sf_string_vec *flags)
{
    const struct sf_spv_module *module = NULL;
    sf_string_vec first = {0}, rest = {0};

    sf_vec_for (flag, flags) {
        const struct pass *pass = find(*flag);
        const char *fitted = *flag;

        if (pass && pass->fit && !strchr(*flag, '=')) {
            module = module ? module : sf_spv_module_read(arena, binary);
            fitted = module ? pass->fit(module, choices, *flag) : NULL;
        }

        sf_string_vec *part = pass && pass->traits & FIRST ? &first : &rest;

        if (fitted)
            sf_vec_push(arena, part, fitted);
    }
    sf_vec_append(arena, &first, rest.data, rest.count);
    if (first.count == 0)
        sf_vec_push(arena, &first, "-O");
    *flags = first;
}

void sf_spirv_opt_expand(struct sf_arena *arena, const char *flag, sf_string_vec *flags)
{
    /* As --print-all shows them in 2023.1 and 2026.4 alike. Where these do not show a failure, the flag keeps it. */
    static const char *const legalization[] = {"--wrap-opkill",
                                               "--eliminate-dead-branches",
                                               "--merge-return",
                                               "--inline-entry-points-exhaustive",
                                               "--eliminate-dead-functions",
                                               "--private-to-local",
                                               "--fix-storage-class",
                                               "--eliminate-local-single-block",
                                               "--eliminate-local-single-store",
                                               "--eliminate-dead-code-aggressive",
                                               "--scalar-replacement=0",
                                               "--eliminate-local-single-block",
                                               "--eliminate-local-single-store",
                                               "--eliminate-dead-code-aggressive",
                                               "--ssa-rewrite",
                                               "--eliminate-dead-code-aggressive",
                                               "--ccp",
                                               "--loop-unroll",
                                               "--eliminate-dead-branches",
                                               "--simplify-instructions",
                                               "--eliminate-dead-code-aggressive",
                                               "--copy-propagate-arrays",
                                               "--vector-dce",
                                               "--eliminate-dead-inserts",
                                               "--reduce-load-size",
                                               "--eliminate-dead-code-aggressive"};

    if (strcmp(flag, "--legalize-hlsl") == 0)
        sf_vec_append(arena, flags, legalization, SF_COUNT(legalization));
    else
        sf_vec_push(arena, flags, flag);
}

bool sf_spirv_opt_legalizes(const sf_string_vec *flags)
{
    return flags->count && strcmp(flags->data[0], "--legalize-hlsl") == 0;
}

bool sf_spirv_opt_survey(struct sf_arena *arena, const sf_string_vec *offered, uint32_t index, struct sf_bytes binary,
                         sf_string_vec *flags)
{
    for (uint32_t i = 0; i < offered->count && flags->count == 0; i++) {
        if ((i == 0 || offered->data[i] != offered->data[i - 1]) && index-- == 0) {
            sf_vec_push(arena, flags, offered->data[i]);
            sf_spirv_opt_fit(arena, &(struct sf_choices){0}, binary, flags);
            return true;
        }
    }
    return false;
}

sf_string_vec sf_spirv_opt_freezing(struct sf_arena *arena)
{
    sf_string_vec flags = {0};

    sf_vec_push(arena, &flags, "--freeze-spec-const");
    sf_vec_push(arena, &flags, "--fold-spec-const-op-composite");
    return flags;
}

bool sf_spirv_opt_knows(const char *flag)
{
    return find(flag) != NULL;
}

bool sf_spirv_opt_keeps_meaning(const sf_string_vec *flags)
{
    sf_vec_for (flag, flags)
        if (find(*flag) && find(*flag)->traits & CHANGES_MEANING)
            return false;
    return true;
}
