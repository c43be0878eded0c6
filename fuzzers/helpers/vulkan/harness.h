/* The state that the parts of harness.c's rewriting share. */
#ifndef SF_HELPERS_VULKAN_HARNESS_H
#define SF_HELPERS_VULKAN_HARNESS_H

#include "fuzzers/helpers/vulkan/worker.h"

struct rewriter {
    const struct sf_vk_job *job;
    struct sf_vk_harness *harness;
    struct sf_spv_module *module;
    struct sf_spv_cursor code;
    struct sf_map decorations; /* by decoration_key(), the first literal plus one */
    struct sf_map moved;       /* variables that are now private and pointers into them, and their blocks */
    sf_u32_vec interface;
    uint32_t uint_type, exchange, row, scalar_count;
    const char *refusal;
};

#define WHOLE UINT32_MAX
#define EMIT(opcode, type, ...) sf_spv_emit(self->code, SPV_OP_##opcode, type, SF_SPV_OPERANDS(__VA_ARGS__))
#define DECLARE(opcode, type, ...) sf_spv_declare(self->module, SPV_OP_##opcode, type, SF_SPV_OPERANDS(__VA_ARGS__))
#define NUMBER(value) sf_spv_uint_constant(self->module, value)

static inline uint64_t decoration_key(uint32_t id, uint32_t member, uint32_t decoration)
{
    return sf_pair(id, (member + 1) << 16 | decoration);
}

static inline bool find_decoration(const struct rewriter *self, uint32_t id, uint32_t member, uint32_t decoration,
                                   uint32_t *literal)
{
    uint64_t entry = sf_map_get(&self->decorations, decoration_key(id, member, decoration));

    if (entry)
        *literal = (uint32_t)(entry - 1);
    return entry;
}

static inline uint32_t word_at(struct rewriter *self, uint32_t index)
{
    return EMIT(ACCESS_CHAIN, sf_spv_pointer_type(self->module, SPV_STORAGE_CLASS_STORAGE_BUFFER, self->uint_type),
                self->exchange, NUMBER(0), index);
}

/* harness_variables.c */
void sf_vk_make_private(struct rewriter *self);

/* harness_slots.c: the first emits a pointer to a word of this invocation's row, and the second copies all inputs from
 * the buffer or all outputs to it. */
uint32_t sf_vk_slot_word(struct rewriter *self, const struct sf_buffer *place, uint32_t word);
void sf_vk_trade_variables(struct rewriter *self, enum sf_buffer_kind kind);

#endif
