/* What a stage does around the shader: it fills built-ins and inputs, takes the outputs, and carries out discards and
 * emitted vertices. */
#include "core/ir/interpret/machine.h"

#include "core/spirv/grammar.h"

static uint32_t coordinate(uint64_t index, const uint32_t size[3], unsigned axis)
{
    for (unsigned i = 0; i < axis; i++)
        index /= SF_MAX(size[i], 1);
    return (uint32_t)(index % SF_MAX(size[axis], 1));
}

/* One word of the mask of the lanes from `first` up to, but not including, `end`. */
static uint32_t lane_mask(uint32_t first, uint32_t end, unsigned word)
{
    uint32_t start = 32 * word;

    return (uint32_t)(sf_bit_mask(SF_MAX(end, start) - start) & ~sf_bit_mask(SF_MAX(first, start) - start));
}

static struct sf_ir_scalar subgroup_builtin(const struct sf_ir_machine *machine, const struct sf_ir_slot *slot)
{
    uint32_t size = machine->launch->subgroup_size, local = machine->invocation->local;

    if (!size || (slot->bit_size != 32 && slot->builtin >= SPV_BUILT_IN_SUBGROUP_EQ_MASK))
        return SF_IR_OPEN_SCALAR;

    uint32_t lane = local % size;

    /* clang-format off */
    switch (slot->builtin) {
    case SPV_BUILT_IN_SUBGROUP_SIZE:                return (struct sf_ir_scalar){size};
    case SPV_BUILT_IN_NUM_SUBGROUPS:                return (struct sf_ir_scalar){(machine->executable->group_size + size - 1) / size};
    case SPV_BUILT_IN_SUBGROUP_ID:                  return (struct sf_ir_scalar){local / size};
    case SPV_BUILT_IN_SUBGROUP_LOCAL_INVOCATION_ID: return (struct sf_ir_scalar){lane};
    case SPV_BUILT_IN_SUBGROUP_EQ_MASK:             return (struct sf_ir_scalar){lane_mask(lane, lane + 1, slot->offset)};
    case SPV_BUILT_IN_SUBGROUP_GE_MASK:             return (struct sf_ir_scalar){lane_mask(lane, size, slot->offset)};
    case SPV_BUILT_IN_SUBGROUP_GT_MASK:             return (struct sf_ir_scalar){lane_mask(lane + 1, size, slot->offset)};
    case SPV_BUILT_IN_SUBGROUP_LE_MASK:             return (struct sf_ir_scalar){lane_mask(0, lane + 1, slot->offset)};
    case SPV_BUILT_IN_SUBGROUP_LT_MASK:             return (struct sf_ir_scalar){lane_mask(0, lane, slot->offset)};
    default:                                        return SF_IR_OPEN_SCALAR;
    }
    /* clang-format on */
}

static struct sf_ir_scalar builtin_value(const struct sf_ir_machine *machine, const struct sf_ir_slot *slot)
{
    const uint32_t *groups = machine->launch->groups, *size = machine->executable->shader->workgroup_size;
    unsigned axis = SF_MIN(slot->offset, 2);
    uint32_t group = coordinate(machine->group, groups, axis),
             local = coordinate(machine->invocation->local, size, axis);

    /* clang-format off */
    switch (slot->builtin) {
    case SPV_BUILT_IN_NUM_WORKGROUPS:         return (struct sf_ir_scalar){groups[axis]};
    case SPV_BUILT_IN_WORKGROUP_SIZE:         return (struct sf_ir_scalar){size[axis]};
    case SPV_BUILT_IN_WORKGROUP_ID:           return (struct sf_ir_scalar){group};
    case SPV_BUILT_IN_LOCAL_INVOCATION_ID:    return (struct sf_ir_scalar){local};
    case SPV_BUILT_IN_GLOBAL_INVOCATION_ID:   return (struct sf_ir_scalar){group * size[axis] + local};
    case SPV_BUILT_IN_LOCAL_INVOCATION_INDEX:
    case SPV_BUILT_IN_INVOCATION_ID:          return (struct sf_ir_scalar){machine->invocation->local};
    case SPV_BUILT_IN_HELPER_INVOCATION:      return (struct sf_ir_scalar){machine->invocation->is_helper ? UINT32_MAX : 0};
    default:                                  return subgroup_builtin(machine, slot);
    }
    /* clang-format on */
}

static struct sf_ir_location in_row(const struct sf_ir_machine *machine, uint32_t interface, uint64_t row,
                                    uint32_t offset, unsigned bit_size)
{
    struct sf_ir_bound_buffer *bound = interface == SF_IR_NO_INTERFACE ? NULL : machine->interfaces[interface];

    if (!bound)
        return (struct sf_ir_location){0};
    /* All workgroups have the same inputs. */
    if (bound->buffer->kind == SF_BUFFER_OUTPUT)
        row += machine->group * machine->executable->needs.interfaces.data[interface].rows;

    uint64_t start = row * sf_slot_row_size(bound->buffer->set) + offset;

    if (start + bit_size / 8 > bound->buffer->size || start % (bit_size / 8))
        return (struct sf_ir_location){0};
    return (struct sf_ir_location){.bound = bound, .offset = (uint32_t)start, .size = bit_size / 8};
}

static struct sf_ir_location in_effect(const struct sf_ir_machine *machine, enum sf_effect effect, uint32_t row,
                                       unsigned word)
{
    return in_row(machine, machine->executable->effects[effect], row, 4 * word, 32);
}

static struct sf_ir_scalar *cell_of(const struct sf_ir_machine *machine, const struct sf_ir_slot *slot)
{
    if (slot->address >= SF_IR_SHARED_ADDRESS)
        return &machine->shared[slot->address - SF_IR_SHARED_ADDRESS];
    return &machine->invocation->cells[slot->address];
}

static void fill_slots(struct sf_ir_machine *machine, bool shared)
{
    const struct sf_ir_executable *executable = machine->executable;

    sf_ir_spend(machine, (executable->inputs.count + executable->outputs.count) / 8);
    sf_vec_for (slot, &executable->inputs) {
        if ((slot->address >= SF_IR_SHARED_ADDRESS) != shared)
            continue;

        uint32_t row = slot->row == SF_IR_OWN_ROW ? machine->invocation->local : slot->row;
        struct sf_ir_location from = in_row(machine, slot->interface, row, slot->offset, slot->bit_size);

        *cell_of(machine, slot) = sf_ir_peek(machine, &from);
    }
    sf_vec_for (slot, &executable->outputs) {
        if (!shared && slot->address < SF_IR_SHARED_ADDRESS)
            *cell_of(machine, slot) = SF_IR_UNDEFINED_SCALAR;
    }
}

static void take_output(struct sf_ir_machine *machine, const struct sf_ir_slot *slot, uint32_t row)
{
    struct sf_ir_location to = in_row(machine, slot->interface, row, slot->offset, slot->bit_size);
    struct sf_ir_scalar value = *cell_of(machine, slot);

    if (!to.bound)
        return;

    bool is_float = (machine->executable->needs.interfaces.data[slot->interface].types[slot->offset / 4] &
                     SF_IR_BASE_MASK) == SF_IR_FLOAT;

    value = sf_ir_consume(machine, value, slot->bit_size, is_float);
    /* The next stage may flush a denormal, and need not keep the sign of a zero. */
    if (is_float && slot->bit_size > 8)
        value =
            sf_ir_apply(SF_IR_OP_FNEG, slot->bit_size, sf_ir_apply(SF_IR_OP_FNEG, slot->bit_size, value, value), value);
    if (!value.is_free || machine->options.filling)
        sf_ir_poke(machine, &to, value);
}

static void take_own_outputs(struct sf_ir_machine *machine, uint32_t row)
{
    sf_vec_for (slot, &machine->executable->outputs) {
        if (slot->address < SF_IR_SHARED_ADDRESS)
            take_output(machine, slot, slot->row == SF_IR_OWN_ROW ? row : slot->row);
    }
}

void sf_ir_begin_group(struct sf_ir_machine *machine)
{
    for (uint32_t i = 0; i < machine->executable->shared_count; i++)
        machine->shared[i] = SF_IR_UNDEFINED_SCALAR;
    sf_ir_spend(machine, machine->executable->shared_count / 32);
    fill_slots(machine, true);
}

/* A mesh has only as many rows as it has declared. A block's members do not say which count is theirs, so the greater
 * one holds. */
static uint64_t rows_in_use(const struct sf_ir_machine *machine)
{
    struct sf_ir_location counts[] = {in_effect(machine, SF_EFFECT_COUNTS, 0, 0),
                                      in_effect(machine, SF_EFFECT_COUNTS, 0, 1)};
    struct sf_ir_scalar vertices = sf_ir_peek(machine, &counts[0]), primitives = sf_ir_peek(machine, &counts[1]);

    if (machine->executable->shader->stage != SF_IR_MESH)
        return UINT32_MAX;
    if (vertices.open || primitives.open)
        return 0;
    /* NVIDIA's mesh shaders give their count as an output instead. */
    return vertices.bits || primitives.bits ? SF_MAX(vertices.bits, primitives.bits) : UINT32_MAX;
}

void sf_ir_end_group(struct sf_ir_machine *machine)
{
    uint64_t rows = rows_in_use(machine);

    sf_vec_for (slot, &machine->executable->outputs) {
        if (slot->address >= SF_IR_SHARED_ADDRESS && slot->row < rows)
            take_output(machine, slot, slot->row);
    }
}

void sf_ir_begin_invocation(struct sf_ir_machine *machine)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    const struct sf_buffer *helpers =
        machine->executable->shader->stage == SF_IR_FRAGMENT
            ? sf_launch_find(machine->launch, SF_BUFFER_INPUT, SF_SLOT_BUILT_IN, SPV_BUILT_IN_HELPER_INVOCATION, 0)
            : NULL;
    uint32_t offset = invocation->local * sf_slot_row_size(SF_SLOT_BUILT_IN);

    invocation->is_helper = helpers && offset < helpers->size && sf_buffer_get(helpers, offset, 4);
    invocation->starts_strip = true;
    sf_ir_spend(machine, machine->executable->builtins.count / 3);
    sf_vec_for (slot, &machine->executable->builtins) {
        invocation->cells[slot->address] = builtin_value(machine, slot);
        invocation->cells[slot->address].bits &= sf_bit_mask(slot->bit_size);
    }
    fill_slots(machine, false);
}

void sf_ir_end_invocation(struct sf_ir_machine *machine)
{
    machine->invocation->finished = true;
    if (!machine->invocation->is_helper && machine->executable->shader->stage != SF_IR_GEOMETRY)
        take_own_outputs(machine, machine->invocation->local);
}

static void record(struct sf_ir_machine *machine, enum sf_effect effect, uint32_t row, unsigned word,
                   struct sf_ir_scalar value)
{
    struct sf_ir_location location = in_effect(machine, effect, row, word);

    sf_ir_poke(machine, &location, sf_ir_consume(machine, value, 32, false));
}

static void demote(struct sf_ir_machine *machine)
{
    struct sf_ir_invocation *invocation = machine->invocation;

    if (invocation->is_helper)
        return;
    record(machine, SF_EFFECT_DISCARDED, invocation->local, 0, (struct sf_ir_scalar){1});
    invocation->is_helper = true;
    /* Only a volatile load, which is another instruction here, is sure to see the change. A stale one is permitted. */
    sf_vec_for (slot, &machine->executable->builtins) {
        if (slot->builtin == SPV_BUILT_IN_HELPER_INVOCATION && !machine->options.filling)
            invocation->cells[slot->address].open = UINT32_MAX;
    }
    machine->run.has_choices = true;
}

static void emit_vertex(struct sf_ir_machine *machine, uint32_t stream)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    uint32_t most = machine->executable->shader->modes.output_vertices,
             row = invocation->local * most + invocation->emitted;

    if (invocation->emitted++ >= most) {
        sf_ir_misbehave(machine, "it emits more vertices than it declares");
        return;
    }
    record(machine, SF_EFFECT_EMITTED, row, 0, (struct sf_ir_scalar){stream + 1});
    record(machine, SF_EFFECT_EMITTED, row, 1, (struct sf_ir_scalar){invocation->starts_strip});
    invocation->starts_strip = false;
    take_own_outputs(machine, row);
    sf_ir_spend(machine, machine->executable->outputs.count / 4);
    sf_vec_for (slot, &machine->executable->outputs)
        *cell_of(machine, slot) = SF_IR_UNDEFINED_SCALAR;
}

static enum sf_ir_stage stage_of(enum sf_ir_intrinsic effect)
{
    if (effect == SF_IR_EMIT_MESH_TASKS || effect == SF_IR_SET_MESH_OUTPUTS)
        return effect == SF_IR_EMIT_MESH_TASKS ? SF_IR_TASK : SF_IR_MESH;
    return effect == SF_IR_EMIT_VERTEX || effect == SF_IR_END_PRIMITIVE ? SF_IR_GEOMETRY : SF_IR_FRAGMENT;
}

void sf_ir_run_effect(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    const struct sf_ir_instr *instr = command->instr;

    if (instr->op == SF_IR_IS_HELPER_INVOCATION) {
        sf_ir_set_result(machine, command, (struct sf_ir_scalar){invocation->is_helper ? UINT32_MAX : 0});
    } else if (instr->op == SF_IR_BEGIN_INTERLOCK || instr->op == SF_IR_END_INTERLOCK) {
        /* No two fragments of a launch cover the same pixel. */
    } else if (stage_of(instr->op) != machine->executable->shader->stage) {
        sf_ir_stop(machine, SF_EXEC_CANNOT_RUN, "it uses an instruction of another stage");
    } else if (machine->forks.count) {
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "a discard or a vertex depends on a value that is not promised");
    } else if (instr->op == SF_IR_DISCARD || instr->op == SF_IR_DEMOTE) {
        demote(machine);
    } else if (instr->op == SF_IR_EMIT_VERTEX) {
        emit_vertex(machine, instr->indices[SF_IR_INDEX_STREAM]);
    } else if (instr->op == SF_IR_END_PRIMITIVE) {
        invocation->starts_strip = true;
    } else if (invocation->local == 0) {
        /* The counts are the first invocation's. */
        for (unsigned i = 0; i < instr->src_count; i++)
            record(machine, SF_EFFECT_COUNTS, 0, i, invocation->cells[command->sources[i]]);
    }
    if (instr->op == SF_IR_DISCARD || instr->op == SF_IR_EMIT_MESH_TASKS)
        sf_ir_end_invocation(machine);
}
