/* An instruction of the signature table whose types all fit but one. */
#include "fuzzers/generate/spirv/faults/faults.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

enum { MAX_CANDIDATES = 64 };

struct candidates {
    struct type *types[MAX_CANDIDATES];
    uint32_t count;
};

static void add_forms(struct generation *gen, struct candidates *candidates, struct type *scalar)
{
    for (uint32_t lanes = 1; lanes <= 4; lanes++) {
        struct type *column = sf_spvgen_repeat(gen, scalar, lanes);

        for (uint32_t columns = 1; columns <= (column->sort == SORT_FLOAT_VECTOR ? 4 : 1); columns++)
            candidates->types[candidates->count++] = sf_spvgen_repeat(gen, column, columns);
    }
}

/* A type that the terms judge as `wanted`; NULL when there is none. A NULL `result` or `first` is the type itself. */
static struct type *find_type(struct generation *gen, const struct candidates *candidates, uint64_t terms,
                              enum sf_spv_fit wanted, const struct type *result, const struct type *first)
{
    struct type *found = NULL;
    uint32_t seen = 0;

    for (uint32_t i = 0; i < candidates->count; i++) {
        struct type *type = candidates->types[i];
        enum sf_spv_fit fit =
            sf_spv_terms_fit(terms, &type->shape, &(result ? result : type)->shape, &(first ? first : type)->shape);

        if (fit == wanted && choose(gen, ++seen) == 0)
            found = type;
    }
    return found;
}

/* These would break a second rule, by needing a capability or, in Vulkan, a certain width. */
static bool is_demanding(struct misfit misfit, uint32_t number)
{
    return !misfit.is_glsl && sf_spv_opcode(number)->capability_count &&
           sf_spv_opcode(number)->capabilities[0] == SPV_CAPABILITY_KERNEL;
}

static bool try_instruction(struct generation *gen, const struct candidates *candidates, struct misfit misfit,
                            uint32_t number)
{
    static const enum sf_spv_fit wrongs[] = {[MISFIT_OPERAND_TYPE] = SF_SPV_WRONG_TYPE,
                                             [MISFIT_OPERAND_LANES] = SF_SPV_WRONG_LANES,
                                             [MISFIT_OPERAND_WIDTH] = SF_SPV_WRONG_WIDTH};
    const struct sf_spv_signature *signature =
        misfit.is_glsl ? sf_spv_glsl_signature(number) : sf_spv_signature(number);

    if (!signature || is_demanding(misfit, number))
        return false;

    bool spoils_result = misfit.part == MISFIT_RESULT;
    uint32_t arity = sf_spv_signature_arity(signature), victim = choose(gen, arity);
    uint32_t operands[SF_SPV_SIGNATURE_OPERANDS];
    struct type *types[SF_SPV_SIGNATURE_OPERANDS] = {0};
    struct type *result =
        find_type(gen, candidates, signature->result, spoils_result ? SF_SPV_WRONG_TYPE : SF_SPV_FITS, NULL, NULL);

    for (uint32_t i = 0; i < arity; i++) {
        enum sf_spv_fit wanted = i == victim ? wrongs[misfit.part] : SF_SPV_FITS;

        types[i] = result ? find_type(gen, candidates, signature->operands[i], wanted, result, types[0]) : NULL;
        if (!types[i])
            return false;
    }
    for (uint32_t i = 0; i < arity; i++)
        operands[i] = sf_spvgen_leaf(gen, types[i]);
    if (misfit.is_glsl)
        sf_spvgen_emit_glsl(gen, number, sf_spvgen_type_id(gen, result), operands, arity);
    else
        sf_spvgen_emit(gen, number, result, operands, arity);
    return true;
}

void sf_spvgen_plant_misfit(struct generation *gen, struct misfit misfit)
{
    struct candidates candidates = {0};

    add_forms(gen, &candidates, gen->boolean);
    for (uint32_t width = 32; width <= 64; width *= 2) {
        add_forms(gen, &candidates, sf_spvgen_scalar(gen, TYPE_INT, width, false));
        add_forms(gen, &candidates, sf_spvgen_scalar(gen, TYPE_INT, width, true));
        add_forms(gen, &candidates, sf_spvgen_scalar(gen, TYPE_FLOAT, width, false));
    }

    /* Every row of the fault tables has instructions that can go wrong in its way, and the choices turn random. */
    while (!try_instruction(gen, &candidates, misfit, between(gen, misfit.first, misfit.last)))
        continue;
}
