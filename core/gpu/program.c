/* Resolving and editing programs. */
#include "core/gpu/program.h"

#include "core/base/map.h"

struct resolver {
    struct sf_arena *arena;
    struct sf_gpu_program *program;
    struct sf_map indexes;
    /* What the text last put in each VGPR, which is all that says whether a bare register is linear. */
    enum { UNWRITTEN, PER_LANE, LINEAR } written[SF_GPU_VGPR_COUNT];
};

static bool is_ordinary_register(const struct sf_gpu_value *value)
{
    return value->reg.bank && !sf_gpu_is_named(value);
}

/* A calling convention fixes the registers of these before allocation. */
static bool follows_convention(const struct sf_gpu_instr *instr)
{
    return sf_gpu_pseudo_of(instr) == SF_GPU_P_START || sf_gpu_pseudo_of(instr) == SF_GPU_P_CALL;
}

static void list_temporaries(struct resolver *resolver)
{
    struct sf_gpu_program *program = resolver->program;
    bool unassigned = false, assigned = false;

    program->temps.count = 0;
    for (uint32_t b = 0; b < program->blocks.count; b++) {
        for (uint32_t i = 0; i < program->blocks.data[b].instrs.count; i++) {
            struct sf_gpu_instr *instr = &program->blocks.data[b].instrs.data[i];

            sf_vec_for (definition, &instr->definitions) {
                unassigned |= definition->reg.bank == SF_GPU_NO_BANK;
                assigned |= is_ordinary_register(definition) && !follows_convention(instr);
                definition->index = 0;
                if (!definition->temp || program->phase == SF_GPU_PHASE_LOWERED)
                    continue;

                uint64_t *index = sf_map_slot(resolver->arena, &resolver->indexes, definition->temp);

                if (!*index) {
                    sf_vec_push(resolver->arena, &program->temps, (struct sf_gpu_temp){definition, b, i});
                    *index = program->temps.count;
                }
                definition->index = (uint32_t)*index;
            }
        }
    }
    program->allocated = program->phase ? program->phase >= SF_GPU_PHASE_ALLOCATED : assigned && !unassigned;
}

static void resolve_operand(const struct resolver *resolver, struct sf_gpu_value *operand)
{
    const struct sf_gpu_register *reg = &operand->reg;

    operand->index = operand->temp ? (uint32_t)sf_map_get(&resolver->indexes, operand->temp) : 0;
    operand->flags &= ~SF_GPU_MAYBE_LINEAR;
    operand->widths = 0;
    if (operand->index) {
        operand->rc = resolver->program->temps.data[operand->index - 1].definition->rc;
    } else if (!(operand->flags & SF_GPU_CLASS_GIVEN)) {
        operand->rc = sf_gpu_class_of(reg->bank, reg->bytes);
        if (reg->bank && !reg->bytes) {
            operand->rc.bytes = sf_gpu_is_at(operand, SF_GPU_REG_SCC) ? 4 : resolver->program->wave / 8;
            operand->widths = 4 | 8;
        } else if (reg->bank == SF_GPU_VGPR && reg->byte / 4 < SF_GPU_VGPR_COUNT) {
            operand->rc.linear = resolver->written[reg->byte / 4] == LINEAR;
            operand->flags |= resolver->written[reg->byte / 4] == UNWRITTEN ? SF_GPU_MAYBE_LINEAR : 0;
        }
    }
}

void sf_gpu_resolve(struct sf_arena *arena, struct sf_gpu_program *program)
{
    struct resolver resolver = {arena, program};

    list_temporaries(&resolver);
    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            sf_vec_for (operand, &instr->operands)
                if (operand->kind == SF_GPU_REGISTER)
                    resolve_operand(&resolver, operand);
            sf_vec_for (definition, &instr->definitions) {
                uint32_t first = definition->reg.byte / 4;
                uint32_t end = SF_MIN(first + sf_gpu_dwords(definition), SF_GPU_VGPR_COUNT);

                for (uint32_t i = first; definition->reg.bank == SF_GPU_VGPR && i < end; i++)
                    resolver.written[i] = definition->rc.linear ? LINEAR : PER_LANE;
            }
        }
    }
}

void sf_gpu_drop_temporaries(struct sf_gpu_program *program)
{
    bool has_linear_vgprs = false;

    sf_vec_for (temp, &program->temps)
        has_linear_vgprs |= temp->definition->rc.linear;
    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            bool linearity_matters = has_linear_vgprs && instr->opcode &&
                                     sf_gpu_opcode_in(instr->opcode, SF_GPU_IN(PSEUDO) | SF_GPU_IN(MIMG));

            sf_vec_for (definition, &instr->definitions)
                definition->temp = definition->index = 0;
            sf_vec_for (operand, &instr->operands) {
                /* The class stays wherever the register alone would not give it. */
                if (operand->index && (!operand->reg.bytes || (linearity_matters && sf_gpu_is_vgpr(operand))) &&
                    !sf_gpu_is_at(operand, SF_GPU_REG_SCC))
                    operand->flags |= SF_GPU_CLASS_GIVEN;
                operand->temp = operand->index = 0;
                operand->flags &= ~SF_GPU_KILL;
            }
        }
    }
    program->temps.count = 0;
}

static void drop_register(const struct sf_gpu_instr *instr, struct sf_gpu_value *value)
{
    if (value->temp && is_ordinary_register(value) && !follows_convention(instr))
        value->reg = (struct sf_gpu_register){0};
}

void sf_gpu_drop_registers(struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            sf_vec_for (definition, &instr->definitions)
                drop_register(instr, definition);
            sf_vec_for (operand, &instr->operands)
                drop_register(instr, operand);
        }
    }
    program->phase = SF_GPU_PHASE_SPILLED;
    program->allocated = false;
}

#define UNSHARE(arena, vec)                                                                               \
    ((vec)->data = (vec)->count ? sf_copy(arena, (vec)->data, (vec)->count * sizeof *(vec)->data) : NULL, \
     (vec)->capacity = (vec)->count)

struct sf_gpu_instr sf_gpu_instr_copy(struct sf_arena *arena, const struct sf_gpu_instr *instr)
{
    struct sf_gpu_instr copy = *instr;

    UNSHARE(arena, &copy.definitions);
    UNSHARE(arena, &copy.operands);
    UNSHARE(arena, &copy.modifiers);
    return copy;
}

struct sf_gpu_program sf_gpu_program_copy(struct sf_arena *arena, const struct sf_gpu_program *program)
{
    struct sf_gpu_program copy = *program;

    UNSHARE(arena, &copy.temps);
    UNSHARE(arena, &copy.blocks);
    sf_vec_for (block, &copy.blocks) {
        UNSHARE(arena, &block->logical_predecessors);
        UNSHARE(arena, &block->linear_predecessors);
        UNSHARE(arena, &block->instrs);
        sf_vec_for (instr, &block->instrs)
            *instr = sf_gpu_instr_copy(arena, instr);
    }
    return copy;
}

static sf_gpu_value_vec part_of(sf_gpu_value_vec values, uint32_t split, unsigned which)
{
    split = SF_MIN(split, values.count);
    values.data = which && split ? values.data + split : values.data;
    values.count = values.capacity = which ? values.count - split : split;
    return values;
}

struct sf_gpu_instr sf_gpu_half(const struct sf_gpu_instr *pair, unsigned which)
{
    struct sf_gpu_instr half = *pair;

    half.opcode = which ? pair->second : pair->opcode;
    half.second = NULL;
    half.definitions = part_of(pair->definitions, pair->first_definitions, which);
    half.operands = part_of(pair->operands, pair->first_operands, which);
    return half;
}

struct sf_gpu_value sf_gpu_take_joined(const struct sf_gpu_instr *instr, uint32_t *index)
{
    const struct sf_gpu_value *operands = instr->operands.data;
    struct sf_gpu_value joined = operands[(*index)++];

    for (; *index < instr->operands.count && operands[*index - 1].flags & SF_GPU_JOINS_NEXT; ++*index) {
        joined.rc.bytes = (uint16_t)SF_MIN(joined.rc.bytes + operands[*index].rc.bytes, UINT16_MAX);
        joined.reg.bytes = joined.rc.bytes;
    }
    return joined;
}

void sf_gpu_insert_instr(struct sf_arena *arena, struct sf_gpu_block *block, uint32_t index, struct sf_gpu_instr instr)
{
    sf_vec_push(arena, &block->instrs, instr);
    memmove(block->instrs.data + index + 1, block->instrs.data + index,
            (block->instrs.count - 1 - index) * sizeof instr);
    block->instrs.data[index] = instr;
}

void sf_gpu_remove_instr(struct sf_gpu_block *block, uint32_t index)
{
    struct sf_gpu_instr *removed = block->instrs.data + index;

    block->instrs.count--;
    memmove(removed, removed + 1, (block->instrs.count - index) * sizeof *removed);
}

void sf_gpu_remove_value(sf_gpu_value_vec *values, uint32_t index)
{
    values->count--;
    memmove(values->data + index, values->data + index + 1, (values->count - index) * sizeof *values->data);
}

uint32_t sf_gpu_last_temp(const struct sf_gpu_program *program)
{
    uint32_t last = 0;

    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            sf_vec_for (definition, &instr->definitions)
                last = SF_MAX(last, definition->temp);
            sf_vec_for (operand, &instr->operands)
                last = SF_MAX(last, operand->temp);
        }
    }
    return last;
}

void sf_gpu_set_modifier(struct sf_arena *arena, struct sf_gpu_instr *instr, const char *word)
{
    struct sf_gpu_modifier added = sf_gpu_modifier_parse(sf_bytes_of(word));
    unsigned kind = added.spelling->kind;
    bool repeats = kind <= SF_GPU_MOD_NOTE || kind == SF_GPU_MOD_TARGET_BLOCK || kind == SF_GPU_MOD_COUNTER;

    sf_vec_for (modifier, &instr->modifiers) {
        if (repeats ? sf_bytes_equal(modifier->text, added.text) : modifier->spelling->kind == kind) {
            *modifier = added;
            return;
        }
    }
    sf_vec_push(arena, &instr->modifiers, added);
    instr->present |= (uint64_t)1 << kind;
}

void sf_gpu_remove_modifier(struct sf_gpu_instr *instr, uint32_t index)
{
    struct sf_gpu_modifier *removed = instr->modifiers.data + index;

    instr->modifiers.count--;
    memmove(removed, removed + 1, (instr->modifiers.count - index) * sizeof *removed);
    instr->present = 0;
    sf_vec_for (modifier, &instr->modifiers)
        instr->present |= (uint64_t)1 << modifier->spelling->kind;
}

int32_t sf_gpu_modifier_value(const struct sf_gpu_instr *instr, enum sf_gpu_modifier_kind kind, int32_t otherwise)
{
    if (instr->present >> kind & 1)
        sf_vec_for (modifier, &instr->modifiers)
            if (modifier->spelling->kind == kind && !modifier->malformed)
                return modifier->value;
    return otherwise;
}
