/* Swizzles and write masks stay within their operands, and bit sizes fit the operation's types. */
#include "core/ir/rules/checker.h"

static const struct sf_ir_op_info *info_of(const struct sf_ir_instr *instr)
{
    return instr->nir ? instr->nir->alu : &sf_ir_ops[instr->op];
}

static void check_swizzle(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, unsigned source,
                          unsigned read)
{
    const struct sf_ir_src *src = &instr->srcs[source];
    unsigned width = instr->nir ? SF_NIR_MAX_COMPONENTS : SF_IR_MAX_COMPONENTS;
    unsigned components = sf_ir_has_shape(checker, src) ? sf_ir_src_reach(src) : width;

    for (unsigned i = 0; i < width; i++) {
        if (!REQUIRE(checker, src->swizzle[i] < width, ALU_SWIZZLE_RANGE,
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
    unsigned type = sf_ir_source_type(info_of(instr), source), size = sf_ir_src_bit_size(&instr->srcs[source]);

    if (sf_ir_size_of(type)) {
        CHECK(checker, size == sf_ir_size_of(type), ALU_SOURCE_SIZE, "source %u has %u bits, but %s takes %u there",
              source, size, info_of(instr)->name, sf_ir_size_of(type));
    } else if (REQUIRE(checker, type != SF_IR_FLOAT || size > 8, ALU_SOURCE_FLOAT_SIZE,
                       "source %u is a float of %u bits, but floats have 16, 32 or 64", source, size)) {
        *shared = *shared ? *shared : size;
        CHECK(checker, size == *shared, ALU_UNSIZED_MATCH, "source %u has %u bits, but an earlier source has %u",
              source, size, *shared);
    }
}

static void check_result_size(struct sf_ir_checker *checker, const struct sf_ir_instr *instr, unsigned shared)
{
    unsigned type = info_of(instr)->result_type, size = sf_ir_dest_bit_size(instr);

    if (sf_ir_size_of(type))
        CHECK(checker, size == sf_ir_size_of(type), ALU_RESULT_SIZE, "the result has %u bits, but %s gives %u", size,
              info_of(instr)->name, sf_ir_size_of(type));
    else if (REQUIRE(checker, type != SF_IR_FLOAT || size > 8, ALU_RESULT_FLOAT_SIZE,
                     "the result is a float of %u bits, but floats have 16, 32 or 64", size))
        CHECK(checker, !shared || size == shared, ALU_UNSIZED_MATCH, "the result has %u bits, but the sources have %u",
              size, shared);
}

/* Returns the components that are soundly written. */
static unsigned check_write_mask(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = info_of(instr);
    unsigned components = sf_ir_dest_reach(instr);

    /* NIR has no write masks. */
    if (instr->nir)
        CHECK(checker, !info->result_components || components == info->result_components, ALU_RESULT_COMPONENTS,
              "the result has %u components, but %s gives %u", components, info->name, info->result_components);
    else if (REQUIRE(checker, instr->write_mask >> components == 0, ALU_WRITE_MASK,
                     "has the write mask 0x%x, but the destination has %u components", instr->write_mask, components))
        CHECK(checker, !info->result_components || instr->write_mask >> info->result_components == 0,
              ALU_RESULT_COMPONENTS, "has the write mask 0x%x, but %s gives %u components", instr->write_mask,
              info->name, info->result_components);
    return instr->write_mask & sf_bit_mask(components);
}

void sf_ir_check_alu(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = info_of(instr);
    unsigned written = sf_ir_dest_has_shape(checker, instr) ? check_write_mask(checker, instr) : 0, shared = 0;

    for (unsigned i = 0; i < instr->src_count; i++) {
        if (!instr->nir)
            check_swizzle(checker, instr, i, info->source_components ? sf_ir_alu_read_mask(instr) : written);
        if (sf_ir_has_shape(checker, &instr->srcs[i]))
            check_source_size(checker, instr, i, &shared);
    }
    if (sf_ir_dest_has_shape(checker, instr))
        check_result_size(checker, instr, shared);
    CHECK(checker, !(instr->flags & SF_IR_SATURATE) || (info->result_type & SF_IR_BASE_MASK) == SF_IR_FLOAT,
          ALU_SATURATE, "saturates, but %s gives no float", info->name);
}

/* NVK makes its phis anew when it turns control flow into gotos, which is after the analysis. It marks some of them
 * divergent whatever their value, such as all those in divergent blocks, and leaves their users as they were. */
static bool is_known_divergent(const struct sf_ir_checker *checker, const struct sf_ir_value *value)
{
    if (value->divergence != SF_IR_DIVERGENT || checker->shader->nir->marks_may_be_stale)
        return false;
    return value->parent->kind != SF_IR_PHI || !sf_ir_current_body(checker)->function->nir->is_unstructured;
}

void sf_nir_check_alu_sources(struct sf_ir_checker *checker, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = instr->nir->alu;

    for (unsigned i = 0; i < instr->src_count; i++) {
        const struct sf_ir_src *src = &instr->srcs[i];
        unsigned read = !info || info->source_count == instr->src_count ? sf_nir_components_read(instr, i) : 0;

        CHECK(checker, !read || !src->swizzle_length, ALU_SWIZZLE_LENGTH,
              "gives %u components of source %u, but %s reads %u", src->swizzle_length, i, instr->nir->name, read);
        check_swizzle(checker, instr, i, sf_bit_mask(src->swizzle_length ? src->swizzle_length : read));
        CHECK(checker, instr->value.divergence != SF_IR_UNIFORM || !is_known_divergent(checker, src->ssa),
              ALU_DIVERGENCE, "is marked uniform, but its source %%%u is divergent", src->ssa->index);
    }
}
