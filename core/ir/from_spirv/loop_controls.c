/* Holds a loop to what its Loop Control asserts. The specification does not say whether a last round that only tests
 * the condition is an iteration, so an assertion counts as true if it is for either count. */
#include "core/ir/from_spirv/translator.h"

enum {
    MASK_OPERAND = 2,
    ON_DEPENDENCIES = SPV_LOOP_CONTROL_DEPENDENCY_INFINITE | SPV_LOOP_CONTROL_DEPENDENCY_LENGTH,
    WITH_NUMBER = SPV_LOOP_CONTROL_DEPENDENCY_LENGTH | SPV_LOOP_CONTROL_MIN_ITERATIONS |
                  SPV_LOOP_CONTROL_MAX_ITERATIONS | SPV_LOOP_CONTROL_ITERATION_MULTIPLE
};

static uint32_t control_of(const struct sf_spv_inst *merge)
{
    return merge ? sf_spv_operand(merge, MASK_OPERAND) : 0;
}

/* The numbers follow the mask in the order of their bits. */
static uint32_t number_for(const struct sf_spv_inst *merge, uint32_t control)
{
    return sf_spv_operand(merge, MASK_OPERAND + 1 +
                                     (uint32_t)__builtin_popcount(control_of(merge) & WITH_NUMBER & (control - 1)));
}

struct sf_ir_register *sf_lower_before_loop(struct translator *self, const struct sf_spv_inst *merge)
{
    if (!(control_of(merge) & (ON_DEPENDENCIES | WITH_NUMBER)))
        return NULL;

    struct sf_ir_register *repeats = sf_ir_register_create(self->shader, self->builder.body, 1, 32);

    sf_ir_build_write_register(&self->builder, repeats, WORD(UINT32_MAX));
    return repeats;
}

void sf_lower_in_loop(struct translator *self, const struct sf_spv_inst *merge, struct sf_ir_register *repeats)
{
    if (!repeats)
        return;

    struct sf_ir_value *before = sf_ir_build_read_register(&self->builder, repeats),
                       *count = ALU(IADD, before, WORD(1));
    uint32_t control = control_of(merge);

    sf_ir_build_write_register(&self->builder, repeats, count);
    if (control & SPV_LOOP_CONTROL_MAX_ITERATIONS)
        sf_lower_undefined_if(self, ALU(ULT, WORD(number_for(merge, SPV_LOOP_CONTROL_MAX_ITERATIONS)), count),
                              SF_IR_FALSE_LOOP_CONTROL);
    /* Dependencies are not followed. Any loop may have them at a distance of 1. */
    if (control & SPV_LOOP_CONTROL_DEPENDENCY_INFINITE ||
        (control & SPV_LOOP_CONTROL_DEPENDENCY_LENGTH && number_for(merge, SPV_LOOP_CONTROL_DEPENDENCY_LENGTH) > 1))
        sf_lower_undefined_if(self, ALU(INE, count, WORD(0)), SF_IR_UNCHECKED_LOOP_CONTROL);
}

void sf_lower_after_loop(struct translator *self, const struct sf_spv_inst *merge, struct sf_ir_register *repeats)
{
    if (!repeats)
        return;

    struct sf_ir_value *fewer = sf_ir_build_read_register(&self->builder, repeats), *more = ALU(IADD, fewer, WORD(1));

    if (control_of(merge) & SPV_LOOP_CONTROL_MIN_ITERATIONS)
        sf_lower_undefined_if(self, ALU(ULT, more, WORD(number_for(merge, SPV_LOOP_CONTROL_MIN_ITERATIONS))),
                              SF_IR_FALSE_LOOP_CONTROL);
    if (control_of(merge) & SPV_LOOP_CONTROL_ITERATION_MULTIPLE) {
        struct sf_ir_value *multiple = WORD(SF_MAX(number_for(merge, SPV_LOOP_CONTROL_ITERATION_MULTIPLE), 1));
        struct sf_ir_value *rest = ALU(UMOD, more, multiple);

        sf_lower_undefined_if(self, ALU(ULT, WORD(1), rest), SF_IR_FALSE_LOOP_CONTROL);
    }
}
