#include "fuzzers/subjects/spirv_opt_passes.h"

enum {
    CHANGES_MEANING = 1 << 0,
    UNLISTED = 1 << 1, /* every version has it, but --help leaves it out */
    OPTION = 1 << 2    /* of the command, for the passes beside it; the library has no such flag */
};

/* A weight follows how much code a pass has to go wrong in. Passes that need an argument about the module, or that
 * leave it invalid until another has run, are never drawn. */
static const struct pass {
    const char *flag;
    unsigned weight, traits;
} passes[] = {
    /* clang-format off */
    {"-O",                                       1},
    {"-Os",                                      1},
    {"--legalize-hlsl",                          3},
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
    {"--upgrade-memory-model",                   0}, /* its output needs SPIR-V 1.3 */
    {"--convert-to-untyped",                     0}, /* offered where the command turns out to have it */
    {"--freeze-spec-const",                      1, CHANGES_MEANING},
    {"--relax-float-ops",                        1, CHANGES_MEANING},
    {"--convert-relaxed-to-half",                1, CHANGES_MEANING},
    {"--graphics-robust-access",                 1, CHANGES_MEANING},
    {"--descriptor-scalar-replacement",          1, CHANGES_MEANING},
    {"--descriptor-array-scalar-replacement",    1, CHANGES_MEANING},
    {"--descriptor-composite-scalar-replacement", 1, CHANGES_MEANING},
    {"--legalize-multidim-array",                1, CHANGES_MEANING},
    {"--modify-maximal-reconvergence=remove",    1, CHANGES_MEANING}, /* adding it restricts control flow */
    {"--split-combined-image-sampler",           1, CHANGES_MEANING},
    {"--replace-invalid-opcode",                 1, CHANGES_MEANING},
    {"--eliminate-dead-input-components",        1, CHANGES_MEANING},
    {"--set-spec-const-default-value",           0, CHANGES_MEANING},
    {"--switch-descriptorset=0:7",               1, CHANGES_MEANING},
    {"--struct-packing",                         0, CHANGES_MEANING},
    {"--resolve-binding-conflicts",              1, CHANGES_MEANING},
    {"--eliminate-local-multi-store",            0},
    {"--eliminate-insert-extract",               0},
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

sf_string_vec sf_spirv_opt_draw(struct sf_arena *arena, struct sf_choices *choices, const sf_string_vec *offered)
{
    uint32_t kind = sf_choose(choices, 100);
    sf_string_vec flags = {0};

    if (kind < 10) {
        sf_vec_push(arena, &flags, kind < 7 ? "-O" : "-Os");
        return flags;
    }
    if (kind >= 70)
        for (size_t i = 0; i < SF_COUNT(preparation); i++)
            if (sf_chance(choices, 75))
                sf_vec_push(arena, &flags, preparation[i]);
    for (uint32_t count = kind < 30 ? 1 : sf_choose_between(choices, 2, 6); count > 0; count--) {
        const char *flag = offered->data[sf_choose(choices, offered->count)];

        if (strcmp(flag, "--legalize-multidim-array") == 0)
            sf_vec_push(arena, &flags, "--combine-access-chains"); /* as its help asks */
        sf_vec_push(arena, &flags, flag);

        /* The options mostly hold this pass back. */
        if (sf_starts_with(flag, "--preserve"))
            sf_vec_push(arena, &flags, "--eliminate-dead-code-aggressive");
    }
    return flags;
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
