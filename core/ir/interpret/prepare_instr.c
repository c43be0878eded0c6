/* Turns instructions into commands. */
#include "core/ir/interpret/prepare.h"

#include "core/spirv/grammar.h"

static struct sf_ir_pointer emit_index(struct sf_ir_preparer *preparer, struct sf_ir_pointer base, uint32_t first,
                                       const struct sf_ir_src *indirect, uint32_t length, uint32_t stride)
{
    if (!indirect)
        return first < length ? (struct sf_ir_pointer){base.cell, base.offset + first * stride}
                              : (struct sf_ir_pointer){SF_IR_WILD_CELL};

    uint32_t index = sf_ir_prepare_src(preparer, indirect), cell = sf_ir_new_cells(preparer, 1);

    sf_ir_emit(preparer,
               (struct sf_ir_command){SF_IR_DO_INDEX, sf_ir_src_bit_size(indirect), .dest = cell,
                                      .sources = {base.cell, index}, .memory = {.first = first, length, stride}});
    return (struct sf_ir_pointer){cell, base.offset};
}

static struct sf_ir_pointer register_pointer(struct sf_ir_preparer *preparer, const struct sf_ir_src *src)
{
    struct sf_ir_pointer base = {SF_IR_ZERO_CELL, sf_ir_cells_of(preparer, src->reg, 0)};

    return emit_index(preparer, base, src->offset, src->indirect, SF_MAX(src->reg->array_length, 1),
                      src->reg->components);
}

static struct sf_ir_pointer deref_pointer(struct sf_ir_preparer *preparer, const struct sf_ir_deref *deref)
{
    bool is_plain = deref->variable->mode & (SF_IR_MODE_PRIVATE | SF_IR_MODE_LOCAL | SF_IR_MODE_PARAM);
    uint32_t place =
        is_plain ? sf_ir_cells_of(preparer, deref->variable, 1) : sf_ir_place_interface(preparer, deref->variable);
    const struct sf_ir_type *type = deref->root_type;
    struct sf_ir_pointer pointer = {SF_IR_ZERO_CELL, place};

    if (deref->variable->mode == SF_IR_MODE_PARAM)
        pointer = (struct sf_ir_pointer){place, 0};
    else if (place == SF_IR_OPAQUE_ADDRESS)
        return pointer;
    for (uint32_t i = 0; i < deref->step_count; type = deref->steps[i++].type) {
        const struct sf_ir_step *step = &deref->steps[i];

        for (uint32_t member = 0; step->kind == SF_IR_STEP_MEMBER && member < step->index; member++)
            pointer.offset += type->members[member]->scalar_count;
        if (step->kind != SF_IR_STEP_ELEMENT)
            continue;

        /* Only an array of images or samplers has no length. */
        bool is_unsized = !type->length && place > SF_IR_OPAQUE_ADDRESS;

        pointer = emit_index(preparer, pointer, step->index, step->indirect,
                             is_unsized ? SF_IR_RESOURCE_SPAN : type->length, step->type->scalar_count);
    }
    return pointer;
}

static struct sf_ir_command access_command(enum sf_ir_command_kind kind, struct sf_ir_pointer pointer, uint32_t count)
{
    return (struct sf_ir_command){kind, .count = count, .sources = {pointer.cell}, .memory.offsets = {pointer.offset}};
}

uint32_t sf_ir_prepare_src(struct sf_ir_preparer *preparer, const struct sf_ir_src *src)
{
    if (src->ssa)
        return sf_ir_cells_of(preparer, src->ssa, src->ssa->components);

    struct sf_ir_pointer pointer = register_pointer(preparer, src);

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
            preset(preparer, cell + i,
                   (struct sf_ir_scalar){.open = sf_bit_mask(value->bit_size), .undefined = true, .is_free = true});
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

    struct sf_ir_pointer pointer = register_pointer(preparer, instr->dest_reg);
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
    if (instr->op >= SF_IR_OP_FDDX && instr->op <= SF_IR_OP_FDDY_COARSE) {
        /* The neighbours read the operand from cells of its own, where it is swizzled already. */
        command.alu.operation.op = SF_IR_OP_MOV;
        command.alu.operation.flags = 0;
        command.dest = sf_ir_new_cells(preparer, SF_IR_MAX_COMPONENTS);
        sf_ir_emit(preparer, command);
        command = (struct sf_ir_command){SF_IR_DO_QUAD, sf_ir_dest_bit_size(instr), instr->write_mask,
                                         .count = sf_ir_dest_components(instr), .sources = {command.dest}};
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
    static const uint32_t storage[SF_IR_MEMORY_CLASSES] = {
        SPV_MEMORY_SEMANTICS_WORKGROUP_MEMORY, SPV_MEMORY_SEMANTICS_UNIFORM_MEMORY, SPV_MEMORY_SEMANTICS_IMAGE_MEMORY};
    uint32_t semantics = instr->indices[SF_IR_INDEX_SEMANTICS];
    bool waits = instr->op == SF_IR_CONTROL_BARRIER && instr->indices[SF_IR_INDEX_SCOPE] == SF_IR_SCOPE_WORKGROUP;
    bool orders = semantics & (SPV_MEMORY_SEMANTICS_ACQUIRE_RELEASE | SPV_MEMORY_SEMANTICS_SEQUENTIALLY_CONSISTENT) &&
                  sf_ir_scope_holds_workgroup(instr->indices[SF_IR_INDEX_MEMORY_SCOPE]);
    /* A tessellation barrier orders outputs, which are shared, whatever its semantics. */
    struct sf_ir_command fence = {SF_IR_DO_FENCE,
                                  .mask = waits && preparer->executable->shader->stage == SF_IR_TESS_CONTROL};

    for (unsigned i = 0; orders && i < SF_IR_MEMORY_CLASSES; i++)
        fence.mask |= (semantics & storage[i] ? 1 : 0) << i;
    if (fence.mask)
        sf_ir_emit(preparer, fence);
    if (waits)
        sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_BARRIER});
}

static struct sf_ir_command variable_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr,
                                             enum sf_ir_command_kind kind)
{
    const struct sf_ir_type *type = sf_ir_deref_type(&instr->derefs[0]);
    struct sf_ir_command command = access_command(kind, deref_pointer(preparer, &instr->derefs[0]), type->scalar_count);

    command.bit_size = type->bit_size;
    for (uint32_t i = 0; kind != SF_IR_DO_LOAD && i < instr->src_count; i++)
        command.sources[i + instr->src_count] = sf_ir_prepare_src(preparer, &instr->srcs[i]);
    if (kind == SF_IR_DO_COPY) {
        struct sf_ir_pointer from = deref_pointer(preparer, &instr->derefs[1]);

        command.sources[1] = from.cell;
        command.memory.offsets[1] = from.offset;
    }
    return command;
}

static struct sf_ir_command buffer_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr,
                                           enum sf_ir_command_kind kind, enum sf_buffer_kind buffer_kind)
{
    bool lacks_descriptor = buffer_kind == SF_BUFFER_PUSH_CONSTANT || buffer_kind == SF_BUFFER_ADDRESSED;
    struct sf_ir_command command = {
        kind, sf_ir_dest_bit_size(instr), .count = sf_ir_intrinsic_is_vectorised(instr->op) ? instr->components : 1,
        .memory = {.access = instr->indices[SF_IR_INDEX_ACCESS], .buffer_kind = buffer_kind}};

    for (uint32_t i = 0; i < instr->src_count; i++)
        command.sources[i + lacks_descriptor] = sf_ir_prepare_src(preparer, &instr->srcs[i]);
    if (kind == SF_IR_DO_BUFFER_STORE)
        command.bit_size = sf_ir_src_bit_size(&instr->srcs[instr->src_count - 1]);
    if (!lacks_descriptor) {
        command.memory.set = instr->indices[SF_IR_INDEX_SET];
        command.memory.binding = instr->indices[SF_IR_INDEX_BINDING];
    }
    return command;
}

static struct sf_ir_command plain_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr,
                                          enum sf_ir_command_kind kind)
{
    bool has_result = instr->dest_kind != SF_IR_DEST_NONE;
    unsigned count = has_result ? sf_ir_intrinsics[instr->op].result.components : 0;
    struct sf_ir_command command = {kind, .count = count == SF_IR_OWN_COMPONENTS ? instr->components : count};

    command.bit_size = has_result ? sf_ir_dest_bit_size(instr) : 0;
    for (uint32_t i = 0; i < instr->src_count; i++)
        command.sources[i] = sf_ir_prepare_src(preparer, &instr->srcs[i]);
    preparer->executable->needs.uses_subgroups |= kind == SF_IR_DO_SUBGROUP;
    return command;
}

static struct sf_ir_image_use *use_image(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    struct sf_ir_image_use *use = SF_NEW(preparer->arena, struct sf_ir_image_use);

    use->type = sf_ir_deref_type(&instr->derefs[0]);
    use->sampler = use->image = deref_pointer(preparer, &instr->derefs[0]);
    if (instr->deref_count > 1)
        use->sampler = deref_pointer(preparer, &instr->derefs[1]);
    return use;
}

/* Copies a source to four cells, so that an image's coordinates can be read whatever their count. */
static uint32_t padded_source(struct sf_ir_preparer *preparer, const struct sf_ir_src *src)
{
    uint32_t from = sf_ir_prepare_src(preparer, src), to = sf_ir_new_cells(preparer, SF_IR_MAX_COMPONENTS);

    sf_ir_emit(preparer, (struct sf_ir_command){SF_IR_DO_MOVE, .count = sf_ir_src_components(src), to, {from}});
    return to;
}

static bool has_only_words(const struct sf_ir_instr *instr)
{
    bool has = instr->dest_kind == SF_IR_DEST_NONE || sf_ir_dest_bit_size(instr) == 32;

    for (uint32_t i = 0; i < instr->src_count; i++)
        has &= sf_ir_src_bit_size(&instr->srcs[i]) == 32;
    return has;
}

static struct sf_ir_command image_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    struct sf_ir_command command = plain_command(preparer, instr, SF_IR_DO_IMAGE);
    struct sf_ir_image_use *use = use_image(preparer, instr);

    if (!has_only_words(instr))
        emit_refusal(preparer, "it uses a storage image with values that are not 32 bits wide");
    if (instr->src_count)
        use->roles[SF_IR_ROLE_COORD] = padded_source(preparer, &instr->srcs[0]);
    use->roles[use->type->image_flags & SF_IR_IMAGE_MULTISAMPLED ? SF_IR_ROLE_SAMPLE : SF_IR_ROLE_LOD] =
        command.sources[1];
    command.image = use;
    return command;
}

static void prepare_tex(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    bool needs_quad =
        instr->op == SF_IR_TEX_SAMPLE || instr->op == SF_IR_TEX_SAMPLE_BIAS || instr->op == SF_IR_TEX_QUERY_LOD;
    struct sf_ir_image_use *use = use_image(preparer, instr);
    struct sf_ir_command command = {needs_quad ? SF_IR_DO_QUAD : SF_IR_DO_IMAGE, 32,
                                    sf_bit_mask(sf_ir_dest_components(instr)), sf_ir_dest_components(instr),
                                    .image = use};

    for (uint32_t i = 0; i < instr->src_count; i++)
        use->roles[instr->srcs[i].role] = padded_source(preparer, &instr->srcs[i]);
    if (!has_only_words(instr))
        command.kind = SF_IR_DO_OPEN;
    emit_with_result(preparer, instr, command, command.mask);
}

static struct sf_ir_command stop_for(uint32_t reason)
{
    /* What is found by looking at the whole program may not happen in this run. */
    static const struct {
        const char *text;
        bool is_certain;
    } reasons[SF_IR_REASON_COUNT] = {
        [SF_IR_MARKED_UNREACHABLE] = {"it reaches code marked unreachable", true},
        [SF_IR_FALSE_ASSUMPTION] = {"it assumes what is false", true},
        [SF_IR_BAD_POINTER] = {"it goes through a null or undefined pointer", true},
        [SF_IR_MISALIGNED] = {"an access is not as aligned as it says", true},
        [SF_IR_FORBIDDEN_ACCESS] = {"an access breaks NonWritable or NonReadable", true},
        [SF_IR_FALSE_LOOP_CONTROL] = {"a loop does not run as often as its control says", true},
        [SF_IR_UNCHECKED_LOOP_CONTROL] = {"a loop's rounds may depend on each other against its control"},
        [SF_IR_FALSE_FUNCTION_CONTROL] = {"a function may not be Pure or Const as it says"},
        [SF_IR_UNMARKED_ALIAS] = {"pointers that are not Aliased may alias"},
    };

    reason = reason < SF_IR_REASON_COUNT ? reason : SF_IR_MARKED_UNREACHABLE;
    return (struct sf_ir_command){SF_IR_DO_STOP,
                                  .stop = {SF_EXEC_UNDEFINED, reasons[reason].text, reasons[reason].is_certain}};
}

static struct sf_ir_command intrinsic_command(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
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
    case SF_IR_LOAD_GLOBAL:        return buffer_command(preparer, instr, SF_IR_DO_BUFFER_LOAD, SF_BUFFER_ADDRESSED);
    case SF_IR_STORE_GLOBAL:       return buffer_command(preparer, instr, SF_IR_DO_BUFFER_STORE, SF_BUFFER_ADDRESSED);
    case SF_IR_GLOBAL_ATOMIC:      return buffer_command(preparer, instr, SF_IR_DO_BUFFER_ATOMIC, SF_BUFFER_ADDRESSED);
    case SF_IR_ASSUME_UNIFORM:     return plain_command(preparer, instr, SF_IR_DO_UNIFORM);
    /* With one sample at the pixel's centre. */
    case SF_IR_INTERP_AT_CENTROID: return variable_command(preparer, instr, SF_IR_DO_LOAD);
    case SF_IR_INTERP_AT_SAMPLE:
    case SF_IR_INTERP_AT_OFFSET:
    case SF_IR_READ_CLOCK:         return plain_command(preparer, instr, SF_IR_DO_OPEN);
    default:                       break;
    }
    /* clang-format on */
    if (sf_ir_intrinsic_takes_image(instr->op))
        return image_command(preparer, instr);
    return plain_command(preparer, instr, instr->op >= SF_IR_ELECT ? SF_IR_DO_SUBGROUP : SF_IR_DO_EFFECT);
}

static void prepare_intrinsic(struct sf_ir_preparer *preparer, const struct sf_ir_instr *instr)
{
    if (instr->op == SF_IR_CONTROL_BARRIER || instr->op == SF_IR_MEMORY_BARRIER) {
        prepare_barrier(preparer, instr);
    } else if (instr->op == SF_IR_UNREACHABLE) {
        sf_ir_emit(preparer, stop_for(instr->indices[SF_IR_INDEX_REASON]));
    } else {
        struct sf_ir_command command = intrinsic_command(preparer, instr);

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
        prepare_tex(preparer, instr);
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
