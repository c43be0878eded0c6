/* Pointers that are chosen at run time, which the IR lacks. One is held as four words: the number of its variable
 * (0 for null), the element of a descriptor array, an offset, in bytes for a buffer and in scalars for shared memory,
 * and its place in its array. An access through it branches over the variables, and over the parts of a shared one,
 * that have its type.
 *
 * A device address is held as its 64 bits. */
#include "core/ir/from_spirv/translator.h"

enum { TARGET, ELEMENT, OFFSET, ROOM };

static uint32_t target_number(struct translator *self, const struct pointer *pointer)
{
    sf_lower_spend(self, self->targets.count / 8);
    for (uint32_t i = 0; i < self->targets.count; i++) {
        const struct pointer *target = self->targets.data[i];

        if (target->buffer == pointer->buffer && target->deref.variable == pointer->deref.variable)
            return i + 1;
    }
    sf_lower_malformed(self, "a pointer does not point into its storage class");
}

static struct pointer as_dynamic(struct translator *self, const struct pointer *pointer)
{
    uint32_t number = target_number(self, pointer);
    struct pointer dynamic = *pointer;

    if (pointer->kind == POINTER_VARIABLE) {
        dynamic = (struct pointer){POINTER_DYNAMIC, self->targets.data[number - 1]->pointee, .shared = true};
        for (uint32_t i = 0; i < pointer->deref.step_count; i++) {
            const struct sf_ir_step *step = &pointer->deref.steps[i];

            dynamic = sf_lower_step(self, &dynamic, step->index, step->indirect ? step->indirect->ssa : NULL);
        }
    }
    dynamic.target = WORD(number);
    return dynamic;
}

struct sf_ir_value *sf_lower_room(struct translator *self, const struct pointer *pointer)
{
    uint32_t siblings = SF_MAX(SF_MIN(pointer->siblings, UINT16_MAX), 1);

    if (pointer->room)
        return pointer->room;
    if (!pointer->position)
        return WORD(SF_MIN(pointer->constant_position, UINT16_MAX - 1) << 16 | siblings);

    struct sf_ir_value *upper = ALU(UMIN, pointer->position, WORD(UINT16_MAX - 1));

    upper = ALU(ISHL, upper, WORD(16));
    return ALU(IOR, upper, WORD(siblings));
}

struct pointer sf_lower_settle(struct translator *self, const struct pointer *pointer)
{
    struct pointer settled = *pointer;

    if (pointer->room) {
        struct sf_ir_value *position = ALU(USHR, pointer->room, WORD(16)),
                           *siblings = ALU(IAND, pointer->room, WORD(UINT16_MAX));
        struct sf_ir_value *nothing = ALU(ISUB, ALU(INDEX_BELOW, position, siblings), position);

        settled.offset = pointer->offset ? ALU(IADD, pointer->offset, nothing) : nothing;
        settled.room = NULL;
    }
    return settled;
}

struct sf_ir_value *sf_lower_encode_pointer(struct translator *self, const struct pointer *pointer)
{
    if (pointer->address && !pointer->offset && !pointer->constant_offset)
        return pointer->address;
    if (pointer->address)
        return ALU(IADD, pointer->address, ALU(U2U64, sf_lower_offset(self, pointer)));

    struct pointer dynamic = pointer->kind == POINTER_DYNAMIC ? *pointer : as_dynamic(self, pointer);
    struct sf_ir_value *element = dynamic.element ? dynamic.element : WORD(0);
    struct sf_ir_value *offset = sf_lower_offset(self, &dynamic);

    return ALU(VEC4, dynamic.target, element, offset, sf_lower_room(self, &dynamic));
}

struct pointer sf_lower_decode_pointer(struct translator *self, const struct type *type, struct sf_ir_value *encoded)
{
    struct pointer pointer = {POINTER_DYNAMIC, type->element,
                              .shared = type->storage_class == SPV_STORAGE_CLASS_WORKGROUP};
    const struct type *block = type->element;
    uint32_t levels = 0;

    if (is_address(type))
        return (struct pointer){POINTER_BUFFER, type->element, .address = encoded};
    for (; is_array(block); block = block->element)
        levels++;
    pointer.descriptor_levels = block->block && !pointer.shared ? levels : 0;
    pointer.target = sf_lower_channel(self, encoded, TARGET);
    pointer.element = sf_lower_channel(self, encoded, ELEMENT);
    pointer.offset = sf_lower_channel(self, encoded, OFFSET);
    pointer.room = sf_lower_channel(self, encoded, ROOM);
    return pointer;
}

struct search {
    const struct pointer *wanted;
    sf_lower_access *access;
    void *context;
    const struct pointer *result; /* a temporary, or NULL */
    struct sf_ir_register *missed;
};

static bool contains(struct translator *self, const struct sf_ir_type *whole, const struct sf_ir_type *part)
{
    sf_lower_spend(self, 1);
    if (whole == part)
        return true;
    for (uint32_t i = 0; whole->kind == SF_IR_TYPE_STRUCT && i < whole->length; i++) {
        if (contains(self, whole->members[i], part))
            return true;
    }
    return sf_ir_element_type(whole) && contains(self, whole->element, part);
}

static void perform(struct translator *self, const struct search *search, struct pointer place)
{
    place.relaxed |= search->wanted->relaxed;

    struct value *result = search->access(self, &place, search->context);

    if (search->result)
        sf_lower_store(self, search->result, result);
    sf_ir_build_write_register(&self->builder, search->missed, WORD(0));
}

/* Finds the part of a shared variable that starts `offset` scalars into `place`. */
static void search_shared(struct translator *self, const struct search *search, const struct pointer *place,
                          struct sf_ir_value *offset)
{
    const struct type *type = place->pointee;

    if (type->ir == search->wanted->pointee->ir) {
        struct sf_ir_node *here = sf_ir_begin_if(&self->builder, ALU(IEQ, offset, WORD(0)));

        perform(self, search, *place);
        sf_ir_end(&self->builder, here);
    } else if (type->opcode != SPV_OP_TYPE_STRUCT) {
        struct sf_ir_value *stride = WORD(SF_MAX(type->element->ir->scalar_count, 1));
        struct pointer element = sf_lower_step(self, place, 0, ALU(UDIV, offset, stride));

        search_shared(self, search, &element, ALU(UMOD, offset, stride));
    } else {
        for (uint32_t i = 0, start = 0; i < type->length; start += type->members[i++].type->ir->scalar_count) {
            struct pointer member = sf_lower_step(self, place, i, NULL);

            if (!contains(self, member.pointee->ir, search->wanted->pointee->ir))
                continue;

            struct sf_ir_value *within = ALU(ISUB, offset, WORD(start));
            struct sf_ir_node *here =
                sf_ir_begin_if(&self->builder, ALU(ULT, within, WORD(member.pointee->ir->scalar_count)));

            search_shared(self, search, &member, within);
            sf_ir_end(&self->builder, here);
        }
    }
}

static void search_variable(struct translator *self, const struct search *search, uint32_t index)
{
    const struct pointer *variable = self->targets.data[index], *wanted = search->wanted;

    if ((variable->kind == POINTER_VARIABLE) != wanted->shared ||
        !contains(self, variable->pointee->ir, wanted->pointee->ir))
        return;

    struct sf_ir_node *here = sf_ir_begin_if(&self->builder, ALU(IEQ, wanted->target, WORD(index + 1)));

    if (wanted->shared) {
        search_shared(self, search, variable, sf_lower_offset(self, wanted));
    } else {
        struct pointer place = *wanted;

        place.kind = POINTER_BUFFER;
        place.buffer = variable->buffer;
        place.relaxed = variable->relaxed;
        place.qualifiers |= variable->qualifiers;
        perform(self, search, place);
    }
    sf_ir_end(&self->builder, here);
}

struct value *sf_lower_for_targets(struct translator *self, const struct pointer *pointer,
                                   const struct type *result_type, sf_lower_access *access, void *context)
{
    if (pointer->kind != POINTER_DYNAMIC)
        return access(self, pointer, context);

    struct sf_ir_builder *builder = &self->builder;
    struct pointer result = result_type ? sf_lower_temporary(self, result_type) : (struct pointer){0};
    struct pointer settled = sf_lower_settle(self, pointer);
    struct search search = {&settled, access, context, result_type ? &result : NULL,
                            sf_ir_register_create(self->shader, builder->body, 1, 32)};

    sf_ir_build_write_register(builder, search.missed, WORD(UINT32_MAX));
    sf_lower_spend(self, self->targets.count);
    for (uint32_t i = 0; i < self->targets.count; i++)
        search_variable(self, &search, i);
    sf_lower_undefined_if(self, sf_ir_build_read_register(builder, search.missed), SF_IR_BAD_POINTER);
    return result_type ? sf_lower_load(self, &result) : NULL;
}

static struct sf_ir_value *distance(struct translator *self, struct sf_ir_value *left, struct sf_ir_value *right)
{
    const struct type *type = sf_lower_operand(self, 0)->type;
    uint32_t stride = type->storage_class == SPV_STORAGE_CLASS_WORKGROUP
                          ? sf_lower_ir_type(self, type->element)->scalar_count
                          : type->array_stride;
    struct sf_ir_value *apart = sf_lower_channel(self, ALU(ISUB, left, right), OFFSET);

    return sf_lower_resize(self, ALU(IDIV, apart, WORD(stride)), SF_IR_INT, sf_lower_result_shape(self)->bit_size);
}

bool sf_lower_pointer_comparison(struct translator *self, const struct sf_spv_inst *inst)
{
    if (inst->opcode != SPV_OP_PTR_EQUAL && inst->opcode != SPV_OP_PTR_NOT_EQUAL && inst->opcode != SPV_OP_PTR_DIFF)
        return false;
    if (sf_lower_operand(self, 0)->type->opcode != SPV_OP_TYPE_POINTER)
        sf_lower_malformed(self, "its operands are not pointers");

    struct sf_ir_value *left = sf_lower_source(self, 0), *right = sf_lower_source(self, 1);
    struct sf_ir_value *differing = ALU(INE, left, right), *result;

    if (left->components <= ROOM)
        sf_lower_unsupported(self, "this comparison of addresses");
    differing = sf_ir_build_swizzle(&self->builder, differing, (const uint8_t[]){TARGET, ELEMENT, OFFSET}, 3);
    if (inst->opcode == SPV_OP_PTR_DIFF)
        result = distance(self, left, right);
    else
        result = inst->opcode == SPV_OP_PTR_EQUAL ? ALU(INOT, ALU(BANY3, differing)) : ALU(BANY3, differing);

    /* Pointers into different variables or buffers have no order, and may or may not be equal. */
    struct sf_ir_value *unrelated =
        ALU(BANY2, sf_ir_build_swizzle(&self->builder, differing, (const uint8_t[]){TARGET, ELEMENT}, 2));

    if (inst->opcode != SPV_OP_PTR_DIFF) {
        struct sf_ir_value *lesser = sf_lower_channel(self, ALU(UMIN, left, right), TARGET);

        unrelated = ALU(IAND, unrelated, ALU(INE, lesser, WORD(0)));
    }
    sf_lower_define_ssa(self, ALU(OPEN_IF, result, unrelated));
    return true;
}
