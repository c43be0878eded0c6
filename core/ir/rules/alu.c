/* Swizzles and write masks stay within their operands, and bit sizes fit the operation's types. */
#include "core/ir/rules/checker.h"

static void check_swizzle(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, unsigned source,
                          unsigned read)
{
    const struct sf_ir_src *src = &instr->srcs[source];
    unsigned components = sf_ir_has_shape(src) ? sf_ir_src_reach(src) : SF_IR_MAX_COMPONENTS;

    for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++) {
        if (!REQUIRE(checker, src->swizzle[i] < SF_IR_MAX_COMPONENTS, ALU_SWIZZLE_RANGE,
                     "source %u has the swizzle entry %u, but the last is 3", source, src->swizzle[i]) ||
            !REQUIRE(checker, !(read >> i & 1) || src->swizzle[i] < components, ALU_SWIZZLE_COMPONENT,
                     "reads component %u of source %u, which has %u", src->swizzle[i], source, components))
            return;
    }
}

/* `shared` is the bit size of the unsized operands, or 0 before the first. */
static void check_source_size(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, unsigned source,
                              unsigned *shared)
{
    unsigned type = sf_ir_ops[instr->op].source_types[source], size = sf_ir_src_bit_size(&instr->srcs[source]);

    if (type & SF_IR_SIZE_MASK) {
        CHECK(checker, size == (type & SF_IR_SIZE_MASK), ALU_SOURCE_SIZE,
              "source %u has %u bits, but %s takes %u there", source, size, sf_ir_ops[instr->op].name,
              type & SF_IR_SIZE_MASK);
    } else if (REQUIRE(checker, type != SF_IR_FLOAT || size != 8, ALU_SOURCE_FLOAT_SIZE,
                       "source %u is a float of 8 bits, but floats have 16, 32 or 64", source)) {
        *shared = *shared ? *shared : size;
        CHECK(checker, size == *shared, ALU_UNSIZED_MATCH, "source %u has %u bits, but an earlier source has %u",
              source, size, *shared);
    }
}

static void check_result_size(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, unsigned shared)
{
    unsigned type = sf_ir_ops[instr->op].result_type, size = sf_ir_dest_bit_size(instr);

    if (type & SF_IR_SIZE_MASK)
        CHECK(checker, size == (type & SF_IR_SIZE_MASK), ALU_RESULT_SIZE, "the result has %u bits, but %s gives %u",
              size, sf_ir_ops[instr->op].name, type & SF_IR_SIZE_MASK);
    else if (REQUIRE(checker, type != SF_IR_FLOAT || size != 8, ALU_RESULT_FLOAT_SIZE,
                     "the result is a float of 8 bits, but floats have 16, 32 or 64"))
        CHECK(checker, !shared || size == shared, ALU_UNSIZED_MATCH, "the result has %u bits, but the sources have %u",
              size, shared);
}

/* Returns the components that are soundly written. */
static unsigned check_write_mask(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[instr->op];
    unsigned components = sf_ir_dest_reach(instr);

    if (REQUIRE(checker, instr->write_mask >> components == 0, ALU_WRITE_MASK,
                "has the write mask 0x%x, but the destination has %u components", instr->write_mask, components))
        CHECK(checker, !info->result_components || instr->write_mask >> info->result_components == 0,
              ALU_RESULT_COMPONENTS, "has the write mask 0x%x, but %s gives %u components", instr->write_mask,
              info->name, info->result_components);
    return instr->write_mask & sf_bit_mask(components);
}

void sf_ir_check_alu(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[instr->op];
    unsigned written = sf_ir_dest_has_shape(instr) ? check_write_mask(checker, instr) : 0, shared = 0;

    for (unsigned i = 0; i < instr->src_count; i++) {
        check_swizzle(checker, instr, i, info->source_components ? sf_ir_alu_read_mask(instr) : written);
        if (sf_ir_has_shape(&instr->srcs[i]))
            check_source_size(checker, instr, i, &shared);
    }
    if (sf_ir_dest_has_shape(instr))
        check_result_size(checker, instr, shared);
    CHECK(checker, !(instr->flags & SF_IR_SATURATE) || (info->result_type & SF_IR_BASE_MASK) == SF_IR_FLOAT,
          ALU_SATURATE, "saturates, but %s gives no float", info->name);
}
