/* A form is an instruction, or an instruction with one sort of result: OpSNegate, and OpSNegate on unsigned integers.
 * Translators often take one sort and refuse another. */
#include "fuzzers/generate/spirv/forms.h"
#include "fuzzers/generate/spirv/types.h"

/* From the lowest bit: the number, whether it is GLSL.std.450's, the sort, and a bit that no feature's index has. */
enum { GLSL_BIT = 1 << 16, SORT_SHIFT = 17, FORM_BIT = 1 << 24 };

static const char *const sorts[] = {NULL,
                                    "a boolean",
                                    "boolean vectors",
                                    "a signed integer",
                                    "signed vectors",
                                    "an unsigned integer",
                                    "unsigned vectors",
                                    "a float",
                                    "float vectors"};

static uint32_t form_of(bool is_glsl, uint32_t number, struct sf_spv_shape result)
{
    uint32_t sort = 0;

    if (result.opcode == SPV_OP_TYPE_BOOL)
        sort = 1;
    else if (result.opcode == SPV_OP_TYPE_INT)
        sort = result.is_signed ? 3 : 5;
    else if (result.opcode == SPV_OP_TYPE_FLOAT)
        sort = 7;
    return FORM_BIT | (sort + (sort && result.lanes > 1)) << SORT_SHIFT | (is_glsl ? GLSL_BIT : 0) | (number & 0xffff);
}

bool sf_spvgen_avoids(const struct generation *gen, bool is_glsl, uint32_t number, const struct type *result)
{
    static const uint32_t opcodes[] = {
        [TYPE_BOOL] = SPV_OP_TYPE_BOOL, [TYPE_INT] = SPV_OP_TYPE_INT, [TYPE_FLOAT] = SPV_OP_TYPE_FLOAT};
    struct sf_spv_shape shape = {0};

    if (!gen->avoided || !gen->avoided->count)
        return false;
    if (result->sort & (SORT_SCALAR | SORT_VECTOR))
        shape = (struct sf_spv_shape){opcodes[result->scalar->kind], .lanes = result->lanes,
                                      .is_signed = result->scalar->is_signed};
    return sf_map_get(gen->avoided, form_of(is_glsl, number, shape)) ||
           sf_map_get(gen->avoided, form_of(is_glsl, number, (struct sf_spv_shape){0}));
}

void sf_spvgen_list_forms(struct sf_arena *arena, struct sf_bytes binary, sf_u32_vec *forms)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);
    struct sf_map listed = {0};

    if (!module)
        return;
    sf_spv_for_module (inst, module) {
        bool is_glsl =
            inst->opcode == SPV_OP_EXT_INST && sf_spv_imported_set(module, sf_spv_operand(inst, 0)) == SPV_SET_GLSL;
        uint32_t number = is_glsl ? sf_spv_operand(inst, 1) : inst->opcode;
        uint32_t sorted = form_of(is_glsl, number, sf_spv_shape_of(module, inst->type));
        uint32_t plain = form_of(is_glsl, number, (struct sf_spv_shape){0});

        if (sf_map_add(arena, &listed, plain))
            sf_vec_push(arena, forms, plain);
        if (sf_map_add(arena, &listed, sorted))
            sf_vec_push(arena, forms, sorted);
    }
}

const char *sf_spvgen_name_form(struct sf_arena *arena, uint32_t form)
{
    const char *sort = sorts[(form & ~FORM_BIT) >> SORT_SHIFT];
    const struct sf_spv_entry *glsl = sf_spv_by_value(&sf_spv_sets[SPV_SET_GLSL], form & 0xffff);
    const char *name = form & GLSL_BIT && glsl ? glsl->name : sf_spv_opcode_name(form & 0xffff);

    return sort ? sf_printf(arena, "%s giving %s", name, sort) : name;
}
