/* Sums up each type and each id's decorations once, so that the rules can ask about them in constant time. */
#include "core/spirv/rules/phases.h"

static uint32_t number_contents(const struct inst *type)
{
    if (is_int(type))
        return type->width == 8    ? HOLDS_INT8
               : type->width == 16 ? HOLDS_INT16
               : type->width == 32 ? HOLDS_INT32
               : type->width == 64 ? HOLDS_INT64
                                   : 0;
    if (type->count > 1 && type->operands[1] == SPV_FP_ENCODING_B_FLOAT16_KHR)
        return HOLDS_BFLOAT16;
    return type->width == 8    ? HOLDS_FLOAT8
           : type->width == 16 ? HOLDS_FLOAT16
           : type->width == 32 ? HOLDS_FLOAT32
           : type->width == 64 ? HOLDS_FLOAT64
                               : 0;
}

static uint32_t pointer_contents(const struct checker *checker, const struct inst *type)
{
    bool physical = checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL32 ||
                    checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL64 ||
                    (checker->addressing_model == SPV_ADDRESSING_MODEL_PHYSICAL_STORAGE_BUFFER64 &&
                     type->operands[0] == SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER);

    return (physical ? HOLDS_PHYSICAL_POINTER : HOLDS_LOGICAL_POINTER) |
           (physical || has_variable_pointers(checker, type->operands[0]) ? 0 : HOLDS_FIXED_POINTER) |
           (type->opcode == SPV_OP_TYPE_UNTYPED_POINTER_KHR ? HOLDS_UNTYPED_POINTER : 0);
}

static void include(const struct checker *checker, struct inst *type, const struct inst *part)
{
    /* A pointer may have been declared forward, and not be described yet. */
    type->contents |= is_pointer(part) ? pointer_contents(checker, part) : part->contents;
    type->depth = (uint16_t)SF_MAX(type->depth, SF_MIN(part->depth + 1, UINT16_MAX));
    type->struct_depth = (uint16_t)SF_MAX(type->struct_depth, SF_MIN(part->struct_depth + is_struct(type), UINT16_MAX));
}

static void describe_struct(const struct checker *checker, struct inst *type)
{
    if (is_block(type))
        type->contents |= HOLDS_BLOCK | HOLDS_LAYOUT;
    for (uint32_t i = 0; i < type->count; i++) {
        include(checker, type, operand(checker, type, i));
        if (find_decoration(&type->members[i], SPV_DECORATION_BUILT_IN))
            type->contents |= HOLDS_BUILT_IN;
        if (find_decoration(&type->members[i], SPV_DECORATION_INVARIANT))
            type->contents |= HOLDS_INVARIANT;
        if (find_decoration(&type->members[i], SPV_DECORATION_OFFSET) ||
            find_decoration(&type->members[i], SPV_DECORATION_MATRIX_STRIDE))
            type->contents |= HOLDS_LAYOUT;
    }
}

static void describe_sequence(const struct checker *checker, struct inst *type)
{
    uint64_t length = 0;

    type->element = operand(checker, type, 0);
    include(checker, type, type->element);
    if (type->opcode == SPV_OP_TYPE_VECTOR || type->opcode == SPV_OP_TYPE_MATRIX)
        type->lanes = type->operands[1];
    else if (type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY)
        type->contents |= HOLDS_RUNTIME_ARRAY;
    else if (is_cooperative_matrix(type))
        type->contents |= HOLDS_COOPERATIVE_MATRIX;
    else if (!int_value(operand(checker, type, 1), &length))
        type->contents |= HOLDS_SPECIALIZED_LENGTH;
    if (type->opcode == SPV_OP_TYPE_VECTOR_ID_EXT)
        type->lanes = (uint32_t)length;
    if (type->opcode == SPV_OP_TYPE_VECTOR_ID_EXT && length == 0)
        type->contents |= HOLDS_SPECIALIZED_VECTOR;
    if (is_array(type))
        type->root = type->element->root;
    if (has_decoration(type, SPV_DECORATION_ARRAY_STRIDE))
        type->contents |= HOLDS_LAYOUT;
    if (type->opcode == SPV_OP_TYPE_MATRIX)
        type->contents |= HOLDS_MATRIX;
    if (is_vector(type)) {
        type->scalar = type->element->scalar;
        type->width = type->element->width;
        type->is_signed = type->element->is_signed;
        if (type->opcode == SPV_OP_TYPE_VECTOR_ID_EXT || type->lanes > 4)
            type->contents |= HOLDS_LONG_VECTOR;
    }
}

void sf_spv_describe_type(struct checker *checker, struct inst *type)
{
    switch (type->opcode) {
    case SPV_OP_TYPE_VOID:
        break;
    case SPV_OP_TYPE_BOOL:
    case SPV_OP_TYPE_INT:
    case SPV_OP_TYPE_FLOAT:
        type->scalar = (uint8_t)type->opcode;
        type->lanes = 1;
        type->width = (uint16_t)SF_MIN(literal(type, 0), UINT16_MAX);
        type->is_signed = is_int(type) && type->operands[1];
        type->contents = is_bool(type) ? HOLDS_BOOL : number_contents(type);
        break;
    case SPV_OP_TYPE_VECTOR:
    case SPV_OP_TYPE_VECTOR_ID_EXT:
    case SPV_OP_TYPE_MATRIX:
    case SPV_OP_TYPE_ARRAY:
    case SPV_OP_TYPE_RUNTIME_ARRAY:
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_KHR:
    case SPV_OP_TYPE_COOPERATIVE_MATRIX_NV:
        describe_sequence(checker, type);
        break;
    case SPV_OP_TYPE_STRUCT:
        describe_struct(checker, type);
        break;
    case SPV_OP_TYPE_POINTER:
    case SPV_OP_TYPE_UNTYPED_POINTER_KHR:
        type->element = operand(checker, type, 1);
        type->contents = pointer_contents(checker, type);
        break;
    case SPV_OP_TYPE_FUNCTION:
    case SPV_OP_TYPE_NODE_PAYLOAD_ARRAY_AMDX:
        type->element = operand(checker, type, 0);
        break;
    case SPV_OP_TYPE_IMAGE:
    case SPV_OP_TYPE_SAMPLED_IMAGE:
    case SPV_OP_TYPE_SAMPLER:
        type->element = operand(checker, type, 0);
        type->contents = HOLDS_IMAGE_OR_SAMPLER | HOLDS_DESCRIPTOR |
                         (type->opcode == SPV_OP_TYPE_SAMPLED_IMAGE ? HOLDS_NON_HEAP : 0);
        break;
    case SPV_OP_TYPE_TENSOR_ARM:
        type->element = operand(checker, type, 0);
        type->contents = HOLDS_OTHER_OPAQUE | HOLDS_DESCRIPTOR;
        break;
    case SPV_OP_TYPE_ACCELERATION_STRUCTURE_KHR:
    case SPV_OP_TYPE_BUFFER_EXT:
        type->contents = HOLDS_OTHER_OPAQUE | HOLDS_DESCRIPTOR;
        break;
    default:
        type->contents = HOLDS_OTHER_OPAQUE | HOLDS_NON_HEAP;
    }
}

static void attach(struct checker *checker, struct decoration stated)
{
    struct inst *target = writable(checker, stated.target);
    struct decorations *list = &target->decorations;

    if (stated.member != NOT_A_MEMBER)
        list = &target->members[stated.member];

    struct decoration *decoration = sf_alloc_uninitialised(checker->arena, 1, sizeof *decoration);

    *decoration = stated;
    decoration->repeats = find_decoration(list, stated.kind) != NULL;
    if (!decoration->repeats) {
        decoration->next = list->first;
        list->first = decoration;
    }
    if (stated.kind == SPV_DECORATION_BUILT_IN && stated.operands[0] == SPV_BUILT_IN_WORKGROUP_SIZE)
        checker->workgroup_size = target;
    if (stated.kind < 64)
        list->low_kinds |= (uint64_t)1 << stated.kind;
    if (target->opcode != SPV_OP_DECORATION_GROUP)
        sf_vec_push(checker->arena, &checker->decorations, decoration);
}

static bool has_member(const struct inst *type, uint32_t member)
{
    return is_struct(type) && member < type->count;
}

static void apply_group(struct checker *checker, const struct inst *inst)
{
    /* Groups multiply out, and a module could be built so that the product dwarfs it. */
    enum { DECORATIONS_PER_WORD = 16 };
    const struct inst *group = operand(checker, inst, 0);
    bool to_members = inst->opcode == SPV_OP_GROUP_MEMBER_DECORATE;

    for (uint32_t i = 1; group->opcode == SPV_OP_DECORATION_GROUP && i < inst->count; i += 1 + to_members) {
        const struct inst *target = operand(checker, inst, i);

        if (!exists(target) || target->opcode == SPV_OP_DECORATION_GROUP ||
            (to_members && !has_member(target, inst->operands[i + 1])))
            continue;
        if (checker->decorations.count / DECORATIONS_PER_WORD > checker->word_count) {
            sf_spv_unsupported(checker, inst, "decoration groups of this size");
            return;
        }
        for (const struct decoration *shared = group->decorations.first; shared; shared = shared->next) {
            struct decoration copy = *shared;

            copy.target = target;
            copy.member = to_members ? (int32_t)inst->operands[i + 1] : NOT_A_MEMBER;
            attach(checker, copy);
        }
    }
}

/* What names a missing target or member is left out here, and reported by the annotation rules. */
static void read_annotation(struct checker *checker, const struct inst *inst)
{
    const struct inst *target = operand(checker, inst, 0);

    switch (inst->opcode) {
    case SPV_OP_DECORATE:
    case SPV_OP_DECORATE_ID:
    case SPV_OP_DECORATE_STRING:
        if (exists(target))
            attach(checker,
                   (struct decoration){NULL, inst, target, inst->operands + 2, inst->operands[1], NOT_A_MEMBER});
        break;
    case SPV_OP_MEMBER_DECORATE:
    case SPV_OP_MEMBER_DECORATE_ID_EXT:
    case SPV_OP_MEMBER_DECORATE_STRING:
        if (has_member(target, inst->operands[1]))
            attach(checker, (struct decoration){NULL, inst, target, inst->operands + 3, inst->operands[2],
                                                (int32_t)inst->operands[1]});
        break;
    case SPV_OP_GROUP_DECORATE:
    case SPV_OP_GROUP_MEMBER_DECORATE:
        apply_group(checker, inst);
        break;
    default:
        break;
    }
}

void sf_spv_collect_decorations(struct checker *checker)
{
    const struct inst *first = NULL, *last = NULL;

    for_each_inst (inst, checker) {
        if (inst->function)
            break;
        if (is_struct(inst))
            inst->members = SF_NEW_ARRAY(checker->arena, struct decorations, inst->count);
        if (inst->entry->instruction_class == SPV_CLASS_ANNOTATION) {
            first = first ? first : inst;
            last = inst;
        }
    }
    if (!first)
        return;
    sf_vec_reserve(checker->arena, &checker->decorations, (size_t)(last - first) + 1);
    for (const struct inst *inst = first; inst <= last; inst++)
        read_annotation(checker, inst);
}
