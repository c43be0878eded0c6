/* Turns instructions into commands. */
#include "core/ir/interpret/prepare.h"

/* From SPIR-V's Memory Semantics. */
enum { SEMANTICS_BOTH_WAYS = 0x8 | 0x10, SEMANTICS_WORKGROUP_MEMORY = 0x100 };

/* The address in a cell, plus a constant. */
struct pointer {
    uint32_t cell, offset;
};

static struct pointer emit_index(struct sf_ir_preparer *preparer, struct pointer base, uint32_t first,
                                 const struct sf_ir_src *indirect, uint32_t length, uint32_t stride)
{
    if (!indirect)
        return first < length ? (struct pointer){base.cell, base.offset + first * stride}
                              : (struct pointer){SF_IR_WILD_CELL};

    uint32_t index = sf_ir_prepare_src(preparer, indirect), cell = sf_ir_new_cells(preparer, 1);

    sf_ir_emit(preparer,
               (struct sf_ir_command){SF_IR_DO_INDEX, sf_ir_src_bit_size(indirect), .dest = cell,
                                      .sources = {base.cell, index}, .memory = {.first = first, length, stride}});
    return (struct pointer){cell, base.offset};
}

static struct pointer register_pointer(struct sf_ir_preparer *preparer, const struct sf_ir_src *src)
{
    struct pointer base = {SF_IR_ZERO_CELL, sf_ir_cells_of(preparer, src->reg, 0)};

    return emit_index(preparer, base, src->offset, src->indirect, SF_MAX(src->reg->array_length, 1),
                      src->reg->components);
}

static struct pointer deref_pointer(struct sf_ir_preparer *preparer, const struct sf_ir_deref *deref)
{
    uint32_t place = sf_ir_cells_of(preparer, deref->variable, 1);
    const struct sf_ir_type *type = deref->root_type;
    struct pointer pointer = {SF_IR_ZERO_CELL, place};

    if (deref->variable->mode == SF_IR_MODE_PARAM)
        pointer = (struct pointer){place, 0};
    else if (place == SF_IR_OPAQUE_ADDRESS)
        return pointer;
    for (uint32_t i = 0; i < deref->step_count; type = deref->steps[i++].type) {
        const struct sf_ir_step *step = &deref->steps[i];

        for (uint32_t member = 0; step->kind == SF_IR_STEP_MEMBER && member < step->index; member++)
            pointer.offset += type->members[member]->scalar_count;
        if (step->kind == SF_IR_STEP_ELEMENT)
            pointer =
                emit_index(preparer, pointer, step->index, step->indirect, type->length, step->type->scalar_count);
    }
    return pointer;
}

static struct sf_ir_command access_command(enum sf_ir_command_kind kind, struct pointer pointer, uint32_t count)
{
    return (struct sf_ir_command){kind, .count = count, .sources = {pointer.cell}, .memory.offsets = {pointer.offset}};
}

uint32_t sf_ir_prepare_src(struct sf_ir_preparer *preparer, const struct sf_ir_src *src)
{
    if (src->ssa)
        return sf_ir_cells_of(preparer, src->ssa, src->ssa->components);

    struct pointer pointer = register_pointer(preparer, src);

    if (!src->indirect)
        return pointer.offset;

    struct sf_ir_command load = access_command(SF_IR_DO_LOAD, pointer, sf_ir_src_reach(src));

    load.dest = sf_ir_new_cells(preparer, load.count);
    return sf_ir_emit(preparer, load)->dest;
}

static void preset(struct sf_ir_preparer *preparer, uint32_t cell, struct sf_ir_scalar value)
{
    sf_vec_push(preparer->arena, &preparer->executable->presets, (struct sf_ir_preset){cell, value});
}

/* Whatever `mask` leaves out of a value is undefined. */
static uint32_t define_value(struct sf_ir_preparer *preparer, const struct sf_ir_value *value, unsigned mask)
{
    uint32_t cell = sf_ir_cells_of(preparer, value, value->components);

    for (unsigned i = 0; i < value->components; i++) {
        if (!(mask >> i & 1))
            preset(preparer, cell + i, (struct sf_ir_scalar){.open = sf_bit_mask(value->bit_size), .undefined = true});
    }
    return cell;
}

/* Adds a command that writes the `mask` components of the instruction's destination. */
static void emit_with_result(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr,
                             struct sf_ir_command command, unsigned mask)
{
    if (instr->dest_kind == SF_IR_DEST_SSA) {
        command.dest = define_value(preparer, &instr->value, mask);
        sf_ir_emit(preparer, command);
        return;
    }

    struct pointer pointer = register_pointer(preparer, instr->dest_reg);
    struct sf_ir_command store = access_command(SF_IR_DO_STORE, pointer, sf_ir_dest_reach(instr));

    command.dest = instr->dest_reg->indirect ? sf_ir_new_cells(preparer, SF_IR_MAX_COMPONENTS) : pointer.offset;
    sf_ir_emit(preparer, command);
    store.sources[1] = command.dest;
    store.mask = mask;
    if (instr->dest_reg->indirect)
        sf_ir_emit(preparer, store);
}

static void prepare_alu(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[instr->op];
    unsigned read = sf_ir_alu_read_mask(instr);
    struct sf_ir_command command = {SF_IR_DO_ALU, .mask = instr->write_mask,
                                    .count = (uint32_t)__builtin_popcount(read)};

    command.alu.operation = (struct sf_ir_operation){instr->op, sf_ir_dest_bit_size(instr), command.count, instr->flags,
                                                     preparer->executable->shader->float_controls};
    for (unsigned i = 0; i < instr->src_count; i++) {
        command.sources[i] = sf_ir_prepare_src(preparer, &instr->srcs[i]);
        if (!(info->source_types[i] & SF_IR_SIZE_MASK))
            command.alu.operation.bit_size = sf_ir_src_bit_size(&instr->srcs[i]);
        for (unsigned component = 0, next = 0; component < SF_IR_MAX_COMPONENTS; component++) {
            if (read >> component & 1)
                command.alu.swizzles[i][next++] = instr->srcs[i].swizzle[component];
        }
    }
    emit_with_result(preparer, instr, command, instr->write_mask);
}

static void emit_refusal(struct sf_ir_preparer *preparer, const char *reason)
{
    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_STOP, .stop = {SF_EXEC_CANNOT_RUN, reason}});
}

static void prepare_call(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    const struct sf_ir_body *callee = instr->callee->body;

    if (!callee) {
        emit_refusal(preparer, "it calls a function that has no body");
        return;
    }
    for (uint32_t i = 0; i < instr->deref_count; i++) {
        const struct sf_ir_variable *param = i < callee->params.count ? callee->params.data[i] : callee->result;
        struct sf_ir_command pass = access_command(SF_IR_DO_INDEX, deref_pointer(preparer, &instr->derefs[i]), 1);

        pass.bit_size = 32;
        pass.sources[1] = SF_IR_ZERO_CELL;
        pass.memory.length = 1;
        pass.dest = sf_ir_cells_of(preparer, param, 1);
        sf_ir_emit(preparer, pass);
    }
    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_CALL, .dest = sf_ir_cells_of(preparer, instr->callee, 1)});
}

static void prepare_barrier(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    uint32_t semantics = instr->indices[SF_IR_INDEX_SEMANTICS], memory_scope = instr->indices[SF_IR_INDEX_MEMORY_SCOPE];

    if (semantics & SEMANTICS_WORKGROUP_MEMORY && semantics & SEMANTICS_BOTH_WAYS &&
        sf_ir_scope_holds_workgroup(memory_scope))
        sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_FENCE});
    if (instr->op == SF_IR_CONTROL_BARRIER && instr->indices[SF_IR_INDEX_SCOPE] == SF_IR_SCOPE_WORKGROUP) {
        sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_BARRIER});
        preparer->executable->has_barriers = true;
    }
}

static struct sf_ir_command variable_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr,
                                             enum sf_ir_command_kind kind)
{
    const struct sf_ir_type *type = sf_ir_deref_type(&instr->derefs[0]);
    struct sf_ir_command command = access_command(kind, deref_pointer(preparer, &instr->derefs[0]), type->scalar_count);

    command.bit_size = type->bit_size;
    for (uint32_t i = 0; i < instr->src_count; i++)
        command.sources[i + instr->src_count] = sf_ir_prepare_src(preparer, &instr->srcs[i]);
    if (kind == SF_IR_DO_COPY) {
        struct pointer from = deref_pointer(preparer, &instr->derefs[1]);

        command.sources[1] = from.cell;
        command.memory.offsets[1] = from.offset;
    }
    return command;
}

static struct sf_ir_command buffer_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr,
                                           enum sf_ir_command_kind kind, enum sf_buffer_kind buffer_kind)
{
    bool pushed = buffer_kind == SF_BUFFER_PUSH_CONSTANT;
    struct sf_ir_command command = {kind, sf_ir_dest_bit_size(instr),
                                    .count = sf_ir_intrinsic_is_vectorised(instr->op) ? instr->components : 1,
                                    .memory = {.buffer_kind = buffer_kind}};

    for (uint32_t i = 0; i < instr->src_count; i++)
        command.sources[i + pushed] = sf_ir_prepare_src(preparer, &instr->srcs[i]);
    if (kind == SF_IR_DO_BUFFER_STORE)
        command.bit_size = sf_ir_src_bit_size(&instr->srcs[2]);
    if (!pushed) {
        command.memory.set = instr->indices[SF_IR_INDEX_SET];
        command.memory.binding = instr->indices[SF_IR_INDEX_BINDING];
    }
    return command;
}

static struct sf_ir_command memory_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    /* clang-format off */
    switch (instr->op) {
    case SF_IR_LOAD_VAR:           return variable_command(preparer, instr, SF_IR_DO_LOAD);
    case SF_IR_STORE_VAR:          return variable_command(preparer, instr, SF_IR_DO_STORE);
    case SF_IR_COPY_VAR:           return variable_command(preparer, instr, SF_IR_DO_COPY);
    case SF_IR_VAR_ATOMIC:         return variable_command(preparer, instr, SF_IR_DO_ATOMIC);
    case SF_IR_LOAD_UBO:           return buffer_command(preparer, instr, SF_IR_DO_BUFFER_LOAD, SF_BUFFER_UNIFORM);
    case SF_IR_LOAD_SSBO:          return buffer_command(preparer, instr, SF_IR_DO_BUFFER_LOAD, SF_BUFFER_STORAGE);
    case SF_IR_STORE_SSBO:         return buffer_command(preparer, instr, SF_IR_DO_BUFFER_STORE, SF_BUFFER_STORAGE);
    case SF_IR_SSBO_ATOMIC:        return buffer_command(preparer, instr, SF_IR_DO_BUFFER_ATOMIC, SF_BUFFER_STORAGE);
    case SF_IR_BUFFER_SIZE:        return buffer_command(preparer, instr, SF_IR_DO_BUFFER_SIZE, SF_BUFFER_STORAGE);
    case SF_IR_LOAD_PUSH_CONSTANT: return buffer_command(preparer, instr, SF_IR_DO_BUFFER_LOAD, SF_BUFFER_PUSH_CONSTANT);
    /* Images and subgroups: a dispatch describes neither. */
    default:                       return (struct sf_ir_command){SF_IR_DO_OPEN, .count = sf_ir_dest_components(instr)};
    }
    /* clang-format on */
}

static void prepare_intrinsic(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    if (instr->op == SF_IR_CONTROL_BARRIER || instr->op == SF_IR_MEMORY_BARRIER) {
        prepare_barrier(preparer, instr);
    } else if (instr->op == SF_IR_UNREACHABLE) {
        sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_STOP,
                                                    .stop = {SF_EXEC_UNDEFINED, "it reaches code marked unreachable"}});
    } else if (instr->op == SF_IR_DISCARD || instr->op == SF_IR_DEMOTE) {
        emit_refusal(preparer, "it discards, which only a fragment shader can");
    } else {
        struct sf_ir_command command = memory_command(preparer, instr);

        command.memory.atomic = instr->indices[SF_IR_INDEX_ATOMIC];
        command.memory.scope = SF_MIN(instr->indices[SF_IR_INDEX_MEMORY_SCOPE], UINT8_MAX);
        command.mask = instr->dest_kind == SF_IR_DEST_NONE
                           ? instr->indices[SF_IR_INDEX_WRITE_MASK]
                           : instr->dest_reg || instr->value.uses || instr->value.if_uses;
        if (instr->dest_kind == SF_IR_DEST_NONE)
            sf_ir_emit(preparer, command);
        else
            emit_with_result(preparer, instr, command, sf_bit_mask(command.count));
    }
}

void sf_ir_prepare_instr(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    unsigned components = sf_ir_dest_components(instr);

    switch (instr->kind) {
    case SF_IR_ALU:
        prepare_alu(preparer, instr);
        break;
    case SF_IR_INTRINSIC:
        prepare_intrinsic(preparer, instr);
        break;
    case SF_IR_TEX:
        emit_with_result(preparer, instr, (struct sf_ir_command){SF_IR_DO_OPEN, .count = components},
                         sf_bit_mask(components));
        break;
    case SF_IR_CALL:
        prepare_call(preparer, instr);
        break;
    case SF_IR_CONST:
        for (unsigned i = 0; i < components; i++)
            preset(preparer, sf_ir_cells_of(preparer, &instr->value, components) + i,
                   (struct sf_ir_scalar){instr->constant[i]});
        break;
    default:
        define_value(preparer, &instr->value, 0);
        break;
    }
}
