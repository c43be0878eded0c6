/* Pointers, loads and stores. A pointer into a variable is a deref; one into a buffer is a descriptor and an offset. */
#include "core/ir/from_spirv/translator.h"

/* Longer arrays are cleared by a loop. */
enum { LONGEST_UNROLLED = 64 };

const struct pointer *sf_lower_pointer(struct translator *self, struct value *value)
{
    if (value->type->opcode != SPV_OP_TYPE_POINTER)
        sf_lower_malformed(self, "a pointer is needed, not an %s", sf_spv_opcode_name(value->type->opcode));
    if (value->kind == VALUE_POINTER)
        return value->pointer;

    struct pointer decoded;

    if (value->type->ir) {
        decoded = sf_lower_decode_pointer(self, value->type, sf_lower_ssa(self, value));
    } else {
        /* Optimizers leave null and undefined pointers in code that never runs. */
        sf_lower_undefined_if(self, NULL, SF_IR_BAD_POINTER);
        decoded = sf_lower_temporary(self, value->type->element);
    }
    return sf_copy(self->scratch, &decoded, sizeof decoded);
}

struct value *sf_lower_pointer_value(struct translator *self, const struct type *type, struct pointer pointer)
{
    if (type->opcode != SPV_OP_TYPE_POINTER || type->element->ir != pointer.pointee->ir)
        sf_lower_malformed(self, "its result type is not a pointer to what it reaches");

    struct value *value = sf_lower_new_value(self, VALUE_POINTER, type);

    value->pointer = sf_copy(self->scratch, &pointer, sizeof pointer);
    return value;
}

struct pointer sf_lower_variable_pointer(struct sf_ir_variable *variable, const struct type *pointee)
{
    return (struct pointer){POINTER_VARIABLE, pointee, .deref = sf_ir_deref_variable(variable)};
}

struct pointer sf_lower_temporary(struct translator *self, const struct type *type)
{
    return sf_lower_variable_pointer(
        sf_ir_variable_create(self->shader, self->builder.body, SF_IR_MODE_LOCAL, sf_lower_ir_type(self, type)), type);
}

static struct sf_ir_value *scaled(struct translator *self, struct sf_ir_value *index, uint32_t factor)
{
    return factor == 1 ? index : ALU(IMUL, index, WORD(factor));
}

static struct sf_ir_value *added(struct translator *self, struct sf_ir_value *base, struct sf_ir_value *more)
{
    return base ? ALU(IADD, base, more) : more;
}

/* Offsets never wrap around: one that would stays beyond any buffer. */
static void advance(struct pointer *pointer, uint64_t amount)
{
    pointer->constant_offset = (uint32_t)SF_MIN(pointer->constant_offset + amount, INT32_MAX);
}

/* The distance between elements of what the pointer reaches. Also sets up `child` for a row-major matrix. */
static uint32_t element_stride(struct translator *self, const struct pointer *parent, struct pointer *child)
{
    const struct type *type = parent->pointee;
    uint32_t stride = type->array_stride;

    if (parent->shared)
        return type->element->ir->scalar_count;
    if (type->opcode == SPV_OP_TYPE_VECTOR) {
        stride = parent->lane_stride ? parent->lane_stride : type->ir->bit_size / 8;
    } else if (type->opcode == SPV_OP_TYPE_MATRIX) {
        stride = parent->matrix.stride;
        if (stride && parent->matrix.row_major) {
            child->lane_stride = stride;
            stride = type->element->ir->bit_size / 8;
        }
    }
    if (!stride)
        sf_lower_unsupported(self, "an array or a matrix in a buffer that has no stride");
    return stride;
}

static void step_by_offset(struct translator *self, const struct pointer *parent, struct pointer *child, uint32_t index,
                           struct sf_ir_value *indirect)
{
    const struct type *type = parent->pointee;

    if (type->opcode == SPV_OP_TYPE_STRUCT && parent->shared) {
        sf_lower_spend(self, index / 8);
        for (uint32_t i = 0; i < index; i++)
            advance(child, type->members[i].type->ir->scalar_count);
    } else if (type->opcode == SPV_OP_TYPE_STRUCT) {
        if (type->members[index].offset == NO_OFFSET)
            sf_lower_unsupported(self, "a struct member in a buffer that has no Offset");
        advance(child, type->members[index].offset);
        child->matrix = type->members[index].matrix;
        child->qualifiers |= type->members[index].qualifiers;
    } else if (parent->descriptor_levels) {
        indirect = indirect ? indirect : WORD(index);
        if (type->length)
            indirect = ALU(INDEX_BELOW, indirect, WORD(type->length));
        child->element = added(self, parent->element ? scaled(self, parent->element, type->length) : NULL, indirect);
        child->descriptor_levels--;
    } else {
        uint32_t stride = element_stride(self, parent, child);

        if (indirect) {
            uint32_t limit = INT32_MAX / SF_MAX(stride, 1);

            indirect = ALU(INDEX_BELOW, indirect, WORD(type->length ? SF_MIN(type->length, limit) : limit));
            child->offset = added(self, parent->offset, scaled(self, indirect, stride));
        } else {
            advance(child, (uint64_t)index * stride);
        }
    }
}

struct pointer sf_lower_step(struct translator *self, const struct pointer *from, uint32_t index,
                             struct sf_ir_value *indirect)
{
    const struct pointer settled = sf_lower_settle(self, from), *parent = &settled;
    const struct type *type = parent->pointee;
    bool is_member = type->opcode == SPV_OP_TYPE_STRUCT;
    struct pointer child = *parent;

    sf_lower_spend(self, 1 + parent->deref.step_count / 4);
    child.pointee = sf_lower_element_type(self, type, index);
    child.lane_stride = 0;
    if (indirect && (is_member || indirect->components != 1))
        sf_lower_malformed(self, "an index is not a scalar, or not a constant where it picks a member");
    if (indirect)
        indirect = sf_lower_to_word(self, indirect, SF_IR_INT);
    else if (type->length && index >= type->length)
        indirect = WORD(index); /* the module is valid, and undefined only if this runs */
    child.position = indirect;
    child.constant_position = is_member ? 0 : index;
    child.siblings = type->length ? type->length : UINT32_MAX;
    child.siblings = is_member ? 1 : child.siblings;
    child.relaxed |= is_member && type->members[index].relaxed;
    if (parent->kind != POINTER_VARIABLE)
        step_by_offset(self, parent, &child, index, indirect);
    else if (is_member)
        child.deref = sf_ir_deref_member(self->shader, parent->deref, index);
    else
        child.deref = sf_ir_deref_element(self->shader, parent->deref, indirect ? 0 : index, indirect);
    return child;
}

struct sf_ir_value *sf_lower_offset(struct translator *self, const struct pointer *pointer)
{
    if (pointer->offset && !pointer->constant_offset)
        return pointer->offset;
    return added(self, pointer->offset, WORD(pointer->constant_offset));
}

/* No validator checks these assertions, and a compiler may rely on them. */
static bool breaks_qualifiers(const struct translator *self, enum sf_ir_intrinsic intrinsic,
                              const struct pointer *pointer)
{
    unsigned forbidden = intrinsic == SF_IR_LOAD_SSBO ? NOT_READ : intrinsic == SF_IR_STORE_SSBO ? NOT_WRITTEN : 0;

    if (intrinsic == SF_IR_SSBO_ATOMIC)
        forbidden = self->inst->opcode == SPV_OP_ATOMIC_LOAD ? NOT_READ : NOT_WRITTEN;
    return pointer->qualifiers & forbidden;
}

/* Under the Vulkan memory model, the instruction's own operands say so. */
static uint32_t coherence_of(const struct translator *self, const struct pointer *pointer)
{
    const struct sf_spv_inst *inst = self->inst;
    uint32_t mask = 0;

    if (inst->opcode == SPV_OP_LOAD || inst->opcode == SPV_OP_STORE)
        mask = sf_spv_operand(inst, inst->opcode == SPV_OP_LOAD ? 1 : 2);
    return pointer->qualifiers & COHERENT ||
                   mask & (SPV_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE | SPV_MEMORY_ACCESS_MAKE_POINTER_VISIBLE)
               ? SF_IR_COHERENT
               : 0;
}

static struct sf_ir_instr *access_by_address(struct translator *self, enum sf_ir_intrinsic intrinsic,
                                             const struct pointer *pointer, struct sf_ir_value **sources,
                                             unsigned components, unsigned bit_size)
{
    if (intrinsic == SF_IR_BUFFER_SIZE)
        sf_lower_malformed(self, "memory behind an address has no length");
    sources[1] = sf_lower_encode_pointer(self, pointer);

    struct sf_ir_instr *access = sf_ir_build_intrinsic(
        &self->builder, SF_IR_LOAD_GLOBAL + (intrinsic - SF_IR_LOAD_SSBO), NULL, sources + 1, components, bit_size);

    access->indices[SF_IR_INDEX_ACCESS] = coherence_of(self, pointer);
    return access;
}

struct sf_ir_instr *sf_lower_buffer_access(struct translator *self, enum sf_ir_intrinsic intrinsic,
                                           const struct pointer *place, struct sf_ir_value **sources,
                                           unsigned components, unsigned bit_size)
{
    const struct pointer settled = sf_lower_settle(self, place), *pointer = &settled;
    const struct buffer *buffer = pointer->buffer;
    bool is_pushed = intrinsic == SF_IR_LOAD_PUSH_CONSTANT;

    if (pointer->kind != POINTER_BUFFER)
        sf_lower_unsupported(self, "this instruction outside a buffer");
    if (breaks_qualifiers(self, intrinsic, pointer))
        sf_lower_undefined_if(self, NULL, SF_IR_FORBIDDEN_ACCESS);
    if (!buffer)
        return access_by_address(self, intrinsic, pointer, sources, components, bit_size);
    if (buffer->kind != SF_BUFFER_STORAGE && intrinsic != SF_IR_LOAD_UBO && !is_pushed &&
        intrinsic != SF_IR_BUFFER_SIZE)
        sf_lower_unsupported(self, "writes to uniform buffers and push constants");
    if (!is_pushed)
        sources[0] = pointer->element ? pointer->element : WORD(0);
    if (intrinsic != SF_IR_BUFFER_SIZE)
        sources[is_pushed ? 0 : 1] = sf_lower_offset(self, pointer);

    struct sf_ir_instr *access = sf_ir_build_intrinsic(&self->builder, intrinsic, NULL, sources, components, bit_size);
    bool shares_descriptor = sf_map_get(&self->descriptor_users, sf_pair(buffer->set, buffer->binding)) > 1;

    if (!is_pushed) {
        access->indices[SF_IR_INDEX_SET] = buffer->set;
        access->indices[SF_IR_INDEX_BINDING] = buffer->binding;
    }
    if (sf_ir_intrinsics[intrinsic].indices >> SF_IR_INDEX_ACCESS & 1)
        access->indices[SF_IR_INDEX_ACCESS] =
            coherence_of(self, pointer) | (shares_descriptor ? buffer->view * SF_IR_FIRST_VIEW : 0);
    return access;
}

/* Such a load is the one way to see that the invocation has been demoted. */
static bool asks_if_helper(const struct translator *self, const struct pointer *from)
{
    return from->deref.variable->builtin == SPV_BUILT_IN_HELPER_INVOCATION &&
           from->pointee->opcode == SPV_OP_TYPE_BOOL &&
           (from->is_volatile ||
            (self->inst->opcode == SPV_OP_LOAD && sf_spv_operand(self->inst, 1) & SPV_MEMORY_ACCESS_VOLATILE));
}

static struct sf_ir_value *load_leaf(struct translator *self, const struct pointer *from)
{
    static const enum sf_ir_intrinsic loads[] = {[SF_BUFFER_STORAGE] = SF_IR_LOAD_SSBO,
                                                 [SF_BUFFER_UNIFORM] = SF_IR_LOAD_UBO,
                                                 [SF_BUFFER_PUSH_CONSTANT] = SF_IR_LOAD_PUSH_CONSTANT};
    const struct sf_ir_type *shape = from->pointee->ir;
    struct sf_ir_value *parts[SF_IR_MAX_COMPONENTS];

    if (from->kind == POINTER_VARIABLE && asks_if_helper(self, from))
        return &sf_ir_build_intrinsic(&self->builder, SF_IR_IS_HELPER_INVOCATION, NULL, NULL, 0, 0)->value;
    if (from->kind == POINTER_VARIABLE)
        return sf_ir_build_load(&self->builder, from->deref);
    if (!from->lane_stride)
        return &sf_lower_buffer_access(self, loads[from->buffer ? from->buffer->kind : SF_BUFFER_STORAGE], from, parts,
                                       shape->length, shape->bit_size)
                    ->value;
    for (uint32_t i = 0; i < shape->length; i++) {
        struct pointer lane = sf_lower_step(self, from, i, NULL);

        parts[i] = load_leaf(self, &lane);
    }
    return sf_ir_build_vector(&self->builder, parts, NULL, shape->length);
}

/* A handle stands for its variable, so one that can be overwritten is copied first. */
static struct value *load_handle(struct translator *self, const struct pointer *from)
{
    struct value *value = sf_lower_new_value(self, VALUE_HANDLE, from->pointee);
    struct handle handle = {from->deref};

    if (from->kind != POINTER_VARIABLE)
        sf_lower_unsupported(self, "images and samplers in buffers");
    if (!(from->deref.variable->mode & (SF_IR_MODE_UNIFORM | SF_IR_MODE_PARAM))) {
        handle.object = sf_lower_temporary(self, from->pointee).deref;
        sf_ir_build_copy(&self->builder, handle.object, from->deref);
    }
    value->handle = sf_copy(self->scratch, &handle, sizeof handle);
    return value;
}

static struct value *load_target(struct translator *self, const struct pointer *from, void *context)
{
    (void)context;
    return sf_lower_load(self, from);
}

struct value *sf_lower_load(struct translator *self, const struct pointer *from)
{
    const struct type *type = from->pointee;

    if (from->kind == POINTER_TEXEL)
        sf_lower_malformed(self, "only atomic instructions can use a texel pointer");
    if (from->kind == POINTER_DYNAMIC)
        return sf_lower_for_targets(self, from, type, load_target, NULL);
    if (is_handle(type))
        return load_handle(self, from);
    if (is_leaf(type)) {
        struct value *leaf = sf_lower_leaf(self, type, load_leaf(self, from));

        return from->relaxed ? sf_lower_relax(self, leaf) : leaf;
    }

    struct value *aggregate = sf_lower_new_value(self, VALUE_COMPOSITE, type);

    for (uint32_t i = 0; i < type->length; i++) {
        struct pointer part = sf_lower_step(self, from, i, NULL);

        aggregate->elements[i] = sf_lower_load(self, &part);
    }
    return aggregate;
}

static void store_leaf(struct translator *self, const struct pointer *to, struct sf_ir_value *value)
{
    if (to->kind == POINTER_VARIABLE) {
        sf_ir_build_store(&self->builder, to->deref, value);
    } else if (to->lane_stride) {
        for (uint32_t i = 0; i < value->components; i++) {
            struct pointer lane = sf_lower_step(self, to, i, NULL);

            store_leaf(self, &lane, sf_lower_channel(self, value, i));
        }
    } else {
        /* A float may be flushed or made canonical on its way to memory, even if nothing computes with it. */
        struct sf_ir_value *sources[] = {NULL, NULL, is_float(to->pointee) ? ALU(FMOV, value) : value};

        sf_lower_buffer_access(self, SF_IR_STORE_SSBO, to, sources, value->components, 0);
    }
}

/* Every element is the same: null, or undefined. */
static void fill_array(struct translator *self, const struct pointer *to, struct value *value)
{
    struct sf_ir_builder *builder = &self->builder;
    struct sf_ir_register *counter = sf_ir_register_create(self->shader, builder->body, 1, 32);

    sf_ir_build_write_register(builder, counter, WORD(0));

    struct sf_ir_node *loop = sf_ir_begin_loop(builder);
    struct sf_ir_value *index = sf_ir_build_read_register(builder, counter);
    struct sf_ir_node *finished = sf_ir_begin_if(builder, ALU(UGE, index, WORD(to->pointee->length)));

    sf_ir_build_jump(builder, SF_IR_BREAK);
    sf_ir_end(builder, finished);

    struct pointer element = sf_lower_step(self, to, 0, index);

    sf_lower_store(self, &element, sf_lower_element(self, value, 0));
    sf_ir_build_write_register(builder, counter, ALU(IADD, index, WORD(1)));
    sf_ir_end(builder, loop);
}

static struct value *store_target(struct translator *self, const struct pointer *to, void *value)
{
    sf_lower_store(self, to, value);
    return NULL;
}

void sf_lower_store(struct translator *self, const struct pointer *to, struct value *value)
{
    const struct type *type = to->pointee;

    if (sf_lower_ir_type(self, value->type) != type->ir || to->kind == POINTER_TEXEL)
        sf_lower_malformed(self, "the pointer is not to the type of the object");
    if (to->kind == POINTER_DYNAMIC) {
        sf_lower_for_targets(self, to, NULL, store_target, value);
    } else if (is_leaf(type)) {
        store_leaf(self, to, sf_lower_ssa(self, to->relaxed ? sf_lower_relax(self, value) : value));
    } else if (is_handle(type)) {
        if (value->kind != VALUE_HANDLE)
            return;
        if (to->kind != POINTER_VARIABLE || sf_ir_deref_type(&value->handle->object) != type->ir)
            sf_lower_unsupported(self, "storing this kind of image");
        sf_ir_build_copy(&self->builder, to->deref, value->handle->object);
    } else if (is_array(type) && type->length > LONGEST_UNROLLED && value->kind != VALUE_COMPOSITE) {
        fill_array(self, to, value);
    } else {
        for (uint32_t i = 0; i < type->length; i++) {
            struct pointer part = sf_lower_step(self, to, i, NULL);

            sf_lower_store(self, &part, sf_lower_element(self, value, i));
        }
    }
}

/* A pointer operand, held to what the Memory Operands at `mask_index` assert of its alignment. */
static const struct pointer *accessed_pointer(struct translator *self, uint32_t index, uint32_t mask_index)
{
    const struct pointer *pointer = sf_lower_pointer(self, sf_lower_operand(self, index));
    uint32_t low_bits = sf_spv_operand(self->inst, mask_index + 1) - 1;

    if (pointer->kind != POINTER_TEXEL)
        sf_lower_uniform_unless_marked(self, self->inst->operands[index], pointer->element);
    if (!(sf_spv_operand(self->inst, mask_index) & SPV_MEMORY_ACCESS_ALIGNED) || pointer->shared ||
        (pointer->kind != POINTER_BUFFER && pointer->kind != POINTER_DYNAMIC))
        return pointer;
    if (pointer->offset || pointer->address) {
        struct sf_ir_value *offset =
            pointer->address ? ALU(U2U32, sf_lower_encode_pointer(self, pointer)) : sf_lower_offset(self, pointer);
        struct sf_ir_value *excess = ALU(IAND, offset, WORD(low_bits));

        sf_lower_undefined_if(self, ALU(INE, excess, WORD(0)), SF_IR_MISALIGNED);
    } else if (pointer->constant_offset & low_bits) {
        sf_lower_undefined_if(self, NULL, SF_IR_MISALIGNED);
    }
    return pointer;
}

static bool is_plain_variable(const struct pointer *pointer)
{
    return pointer->kind == POINTER_VARIABLE && !pointer->relaxed && !pointer->pointee->has_relaxed_member;
}

static void copy_memory(struct translator *self)
{
    /* One set of Memory Operands serves both pointers, unless a second follows its own operands. */
    uint32_t first_mask = sf_spv_operand(self->inst, 2);
    uint32_t second = 3 + !!(first_mask & SPV_MEMORY_ACCESS_ALIGNED) +
                      !!(first_mask & SPV_MEMORY_ACCESS_MAKE_POINTER_AVAILABLE) +
                      !!(first_mask & SPV_MEMORY_ACCESS_MAKE_POINTER_VISIBLE);
    const struct pointer *to = accessed_pointer(self, 0, 2);
    const struct pointer *from = accessed_pointer(self, 1, second < self->inst->count ? second : 2);

    if (is_plain_variable(to) && is_plain_variable(from))
        sf_ir_build_copy(&self->builder, to->deref, from->deref);
    else
        sf_lower_store(self, to, sf_lower_load(self, from));
}

/* OpPtrAccessChain's first index moves between neighbours of what the base points to. */
static struct pointer offset_base(struct translator *self, struct value *base)
{
    struct pointer moved = sf_lower_decode_pointer(self, base->type, sf_lower_ssa(self, base));
    const struct pointer *original = sf_lower_pointer(self, base);
    struct sf_ir_value *count = sf_lower_to_word(self, sf_lower_source(self, 1), SF_IR_INT);
    uint32_t stride = moved.shared ? sf_lower_ir_type(self, moved.pointee)->scalar_count : base->type->array_stride;

    if (moved.address) {
        struct sf_ir_value *wide = sf_lower_resize(self, sf_lower_source(self, 1), SF_IR_INT, 64);

        moved.address = ALU(IADD, moved.address, ALU(IMUL, wide, sf_lower_int(self, 64, stride)));
        return moved;
    }

    struct sf_ir_value *room = ALU(IADD, moved.room, ALU(ISHL, count, WORD(16)));

    if (original->kind == POINTER_BUFFER)
        moved = *original;
    moved.room = room;
    if (!moved.shared && moved.pointee->block)
        moved.element = added(self, moved.element, count);
    else
        moved.offset = added(self, moved.offset, scaled(self, count, stride));
    return moved;
}

static void access_chain(struct translator *self, const struct sf_spv_inst *inst, bool offsets_base)
{
    struct value *base = sf_lower_operand(self, 0);
    struct pointer pointer = *sf_lower_pointer(self, base);

    if (offsets_base)
        pointer = offset_base(self, base);
    if (pointer.kind == POINTER_TEXEL)
        sf_lower_malformed(self, "only atomic instructions can use a texel pointer");
    for (uint32_t i = offsets_base ? 2 : 1; i < inst->count; i++) {
        struct value *index = sf_lower_operand(self, i);
        uint64_t bits;

        if (sf_lower_constant_bits(index, &bits) && bits <= sf_bit_mask(SF_MIN(index->type->ir->bit_size, 32) - 1))
            pointer = sf_lower_step(self, &pointer, (uint32_t)bits, NULL);
        else
            pointer = sf_lower_step(self, &pointer, 0, sf_lower_ssa(self, index));
    }
    sf_lower_define(self, sf_lower_pointer_value(self, sf_lower_result_type(self), pointer));
}

static struct value *array_length(struct translator *self, const struct pointer *block, void *context)
{
    struct pointer array = sf_lower_step(self, block, self->inst->operands[1], NULL);
    struct sf_ir_value *sources[SF_IR_MAX_SOURCES];
    struct sf_ir_value *size = &sf_lower_buffer_access(self, SF_IR_BUFFER_SIZE, block, sources, 1, 32)->value;
    struct sf_ir_value *start = sf_lower_offset(self, &array);
    struct sf_ir_value *room = ALU(ISUB, ALU(UMAX, size, start), start);

    (void)context;
    if (array.pointee->opcode != SPV_OP_TYPE_RUNTIME_ARRAY || !array.pointee->array_stride)
        sf_lower_malformed(self, "the member is not a run-time array with a stride");
    return sf_lower_leaf(self, sf_lower_result_type(self),
                         sf_lower_resize(self, ALU(UDIV, room, WORD(array.pointee->array_stride)), SF_IR_UINT,
                                         sf_lower_result_shape(self)->bit_size));
}

bool sf_lower_memory(struct translator *self, const struct sf_spv_inst *inst)
{
    const struct pointer *pointer;

    switch (inst->opcode) {
    case SPV_OP_VARIABLE:
        sf_lower_variable(self, inst);
        return true;
    case SPV_OP_LOAD:
        sf_lower_define(self, sf_lower_load(self, accessed_pointer(self, 0, 1)));
        return true;
    case SPV_OP_STORE:
        pointer = accessed_pointer(self, 0, 2);
        sf_lower_store(self, pointer, sf_lower_operand(self, 1));
        return true;
    case SPV_OP_COPY_MEMORY:
        copy_memory(self);
        return true;
    case SPV_OP_ACCESS_CHAIN:
    case SPV_OP_IN_BOUNDS_ACCESS_CHAIN:
        access_chain(self, inst, false);
        return true;
    case SPV_OP_PTR_ACCESS_CHAIN:
    case SPV_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
        access_chain(self, inst, true);
        return true;
    case SPV_OP_ARRAY_LENGTH:
        pointer = sf_lower_pointer(self, sf_lower_operand(self, 0));
        sf_lower_uniform_unless_marked(self, inst->operands[0], pointer->element);
        sf_lower_define(self, sf_lower_for_targets(self, pointer, sf_lower_result_type(self), array_length, NULL));
        return true;
    default:
        return false;
    }
}
