/* Intrinsics and texture instructions have operands of the shapes in their tables, and derefs that reach what they
 * can work on. */
#include "core/ir/rules/checker.h"
#include "core/ir/text/names.h"

enum { READ_ONLY = SF_IR_MODE_INPUT | SF_IR_MODE_UNIFORM | SF_IR_MODE_STORAGE | SF_IR_MODE_SYSTEM };

static unsigned components_of(const struct sf_ir_instr *instr, struct sf_ir_operand_info operand)
{
    return operand.components == SF_IR_OWN_COMPONENTS ? instr->components : operand.components;
}

static bool is_atomic(const struct sf_ir_instr *instr)
{
    return sf_ir_intrinsics[instr->op].indices >> SF_IR_INDEX_ATOMIC & 1;
}

/* Data has the bit size of the variable that it goes to or comes from, or else that of the result. 0 for any. */
static unsigned data_size(const struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_type *type = instr->deref_count ? sf_ir_deref_type(&instr->derefs[0]) : NULL;

    if (sf_ir_is_vector(type))
        return type->bit_size;
    return !sf_ir_intrinsics[instr->op].result.bit_size && sf_ir_dest_has_shape(checker, instr)
               ? sf_ir_dest_bit_size(instr)
               : 0;
}

static void check_shapes(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_intrinsic_info *info = &sf_ir_intrinsics[instr->op];

    for (uint32_t i = 0; i < instr->src_count; i++) {
        const struct sf_ir_src *src = &instr->srcs[i];
        bool is_data =
            info->sources[i].components == SF_IR_OWN_COMPONENTS || (is_atomic(instr) && i + 2 >= instr->src_count);
        unsigned read = components_of(instr, info->sources[i]);
        unsigned size = is_data ? data_size(checker, instr) : info->sources[i].bit_size;

        if (!sf_ir_has_shape(checker, src))
            continue;
        CHECK(checker, read <= sf_ir_src_reach(src), INTRINSIC_SOURCE_COMPONENTS,
              "reads %u components of source %u, which has %u", read, i, sf_ir_src_components(src));
        CHECK(checker, !size || size == sf_ir_src_bit_size(src), INTRINSIC_BIT_SIZE,
              "source %u has %u bits, but needs %u", i, sf_ir_src_bit_size(src), size);
    }
    if (sf_ir_dest_has_shape(checker, instr)) {
        unsigned written = components_of(instr, info->result);
        unsigned size = info->result.bit_size ? info->result.bit_size : data_size(checker, instr);

        CHECK(checker, written <= sf_ir_dest_reach(instr), INTRINSIC_RESULT_COMPONENTS,
              "writes %u components, but the destination has %u", written, sf_ir_dest_components(instr));
        CHECK(checker, size == sf_ir_dest_bit_size(instr), INTRINSIC_BIT_SIZE, "the result has %u bits, but needs %u",
              sf_ir_dest_bit_size(instr), size);
    }
}

static bool operands_have_shapes(const struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (!sf_ir_has_shape(checker, &instr->srcs[i]))
            return false;
    }
    return instr->dest_kind == SF_IR_DEST_NONE || sf_ir_dest_has_shape(checker, instr);
}

static void check_variable_access(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, bool counted)
{
    const struct sf_ir_variable *variable = instr->derefs[0].variable;
    const struct sf_ir_type *type = sf_ir_deref_type(&instr->derefs[0]);

    if (instr->op == SF_IR_STORE_VAR || instr->op == SF_IR_COPY_VAR || instr->op == SF_IR_VAR_ATOMIC)
        CHECK(checker, !(variable->mode & READ_ONLY) || variable->mode & (variable->mode - 1), INTRINSIC_READ_ONLY,
              "writes @%u, whose mode is %s", variable->index, sf_ir_mode_words[__builtin_ctz(variable->mode)]);

    if (instr->op == SF_IR_COPY_VAR)
        CHECK(checker, type == sf_ir_deref_type(&instr->derefs[1]), INTRINSIC_COPY_TYPE,
              "copies %s to another type, %s", sf_ir_describe_type(checker, sf_ir_deref_type(&instr->derefs[1])),
              sf_ir_describe_type(checker, type));
    else if (instr->op == SF_IR_VAR_ATOMIC)
        CHECK(checker, sf_ir_is_scalar(type), INTRINSIC_VARIABLE_TYPE, "updates %s, but needs a scalar",
              sf_ir_describe_type(checker, type));
    else if (REQUIRE(checker, sf_ir_is_vector(type), INTRINSIC_VARIABLE_TYPE,
                     "accesses %s, but needs a scalar or a vector", sf_ir_describe_type(checker, type)))
        CHECK(checker, !counted || instr->components == type->length, INTRINSIC_VARIABLE_COMPONENTS,
              "accesses %u components of %s", instr->components, sf_ir_describe_type(checker, type));
}

static bool can_combine(uint32_t op)
{
    const struct sf_ir_op_info *info = op < SF_IR_OP_COUNT ? &sf_ir_ops[op] : NULL;

    return info && info->source_count == 2 && !info->source_components && info->source_types[0] == info->result_type &&
           info->source_types[1] == info->result_type;
}

static void check_operation(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    uint32_t atomic = instr->indices[SF_IR_INDEX_ATOMIC];

    if (instr->op == SF_IR_REDUCE)
        CHECK(checker, can_combine(instr->indices[SF_IR_INDEX_COMBINE]), INTRINSIC_OPERATION,
              "reduces with an operation that does not combine two like values");
    if (is_atomic(instr) &&
        REQUIRE(checker, atomic < SF_IR_ATOMIC_COUNT, INTRINSIC_OPERATION, "%u is no atomic operation", atomic))
        CHECK(checker, atomic < SF_IR_ATOMIC_FADD || atomic > SF_IR_ATOMIC_FMAX || sf_ir_dest_bit_size(instr) != 8,
              INTRINSIC_OPERATION, "is a float atomic of 8 bits, but floats have 16, 32 or 64");
}

static bool reaches(const struct sf_ir_deref *deref, enum sf_ir_type_kind kind)
{
    return sf_ir_deref_type(deref)->kind == kind;
}

void sf_ir_check_intrinsic(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    bool counted = !sf_ir_intrinsic_is_vectorised(instr->op) ||
                   (instr->components >= 1 && instr->components <= SF_IR_MAX_COMPONENTS);

    /* The count often comes from an operand, which is then the one to blame. */
    CHECK(checker, counted || !operands_have_shapes(checker, instr), INTRINSIC_COMPONENT_COUNT,
          "works on %u components, but may work on 1 to 4", instr->components);
    if (counted)
        check_shapes(checker, instr);
    if (counted && sf_ir_intrinsics[instr->op].indices >> SF_IR_INDEX_WRITE_MASK & 1)
        CHECK(checker, instr->indices[SF_IR_INDEX_WRITE_MASK] >> instr->components == 0, INTRINSIC_WRITE_MASK,
              "has the write mask 0x%x, but stores %u components", instr->indices[SF_IR_INDEX_WRITE_MASK],
              instr->components);
    check_operation(checker, instr);
    if (sf_ir_intrinsic_takes_image(instr->op))
        CHECK(checker, reaches(&instr->derefs[0], SF_IR_TYPE_IMAGE), INTRINSIC_IMAGE, "accesses %s, but needs an image",
              sf_ir_describe_type(checker, sf_ir_deref_type(&instr->derefs[0])));
    else if (instr->deref_count)
        check_variable_access(checker, instr, counted);
}

void sf_ir_check_tex(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_type *last = sf_ir_deref_type(&instr->derefs[instr->deref_count - 1]);
    unsigned seen = 0;

    for (uint32_t i = 0; i < instr->src_count; i++) {
        unsigned role = instr->srcs[i].role % SF_IR_ROLE_COUNT;

        CHECK(checker, !(seen >> role & 1), TEX_DUPLICATE_SOURCE, "has a second `%s` source", sf_ir_role_words[role]);
        seen |= 1u << role;
    }

    unsigned missing = sf_ir_tex_ops[instr->op].required_roles & ~seen;

    CHECK(checker, !missing, TEX_MISSING_SOURCE, "has no `%s` source, which %s needs",
          sf_ir_role_words[__builtin_ctz(missing)], sf_ir_tex_ops[instr->op].name);
    CHECK(checker, reaches(&instr->derefs[0], SF_IR_TYPE_IMAGE), TEX_DEREF_TYPE,
          "the texture is %s, but must be an image", sf_ir_describe_type(checker, sf_ir_deref_type(&instr->derefs[0])));
    CHECK(checker,
          instr->deref_count == 1 || last->kind == SF_IR_TYPE_SAMPLER || last->image_flags & SF_IR_IMAGE_COMBINED,
          TEX_DEREF_TYPE, "the sampler is %s, which cannot sample", sf_ir_describe_type(checker, last));
}
