/* Explicit layout. What is in a buffer states its offsets and strides; under Vulkan these are aligned and do not
 * overlap, and storage without an explicit layout states none. Each type is measured once for each set of rules. */
#include <stdlib.h>

#include "core/spirv/rules/phases.h"

/* From the Vulkan specification's "Offset and Stride Assignment". */
enum alignment_rules { ONLY_STATED, SCALAR_ALIGNMENT, BASE_ALIGNMENT, EXTENDED_ALIGNMENT };

enum { STRADDLE_BYTES = 16 };

struct extent {
    uint64_t size; /* 0 when it is not known */
    uint32_t alignment;
    uint16_t straddles; /* a bit for each offset, modulo 16, at which a vector within would straddle improperly */
    bool faulty;        /* an error was reported */
};

/* A member's decorations, which apply to the matrices in its arrays too. */
struct matrix_layout {
    const struct decoration *stride;
    bool row_major, column_major;
};

struct measure {
    struct checker *checker;
    enum alignment_rules rules;
    bool relaxed;
    const struct inst *owner; /* the struct whose member is being measured, or the instruction that asked */
    uint32_t member;
};

static const struct extent faulty = {.alignment = 1, .faulty = true};

bool sf_spv_has_explicit_layout(const struct checker *checker, uint32_t storage_class)
{
    if (storage_class == STORAGE(WORKGROUP))
        return has_capability(checker, SPV_CAPABILITY_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR);
    return storage_class == STORAGE(UNIFORM) || storage_class == STORAGE(STORAGE_BUFFER) ||
           storage_class == STORAGE(PUSH_CONSTANT) || storage_class == STORAGE(PHYSICAL_STORAGE_BUFFER);
}

void sf_spv_check_stray_layout(struct checker *checker, const struct inst *inst, uint32_t storage_class,
                               const struct inst *type)
{
    bool is_private = storage_class == STORAGE(FUNCTION) || storage_class == STORAGE(PRIVATE);

    if (!checker->vulkan || !(type->contents & HOLDS_LAYOUT || has_decoration(inst->type, SPV_DECORATION_ARRAY_STRIDE)))
        return;
    if ((is_private && version_at_least(checker, 1, 5)) ||
        (storage_class == STORAGE(WORKGROUP) && !sf_spv_has_explicit_layout(checker, storage_class)) ||
        (storage_class == STORAGE(UNIFORM_CONSTANT) && !has_capability(checker, SPV_CAPABILITY_DESCRIPTOR_HEAP_EXT)))
        report(checker, RULE_BLOCK_STRAY_LAYOUT, inst, "%s storage has no explicit layout, but the type states one",
               storage_class_name(storage_class));
}

void sf_spv_note_layout(struct checker *checker, const struct inst *inst, uint32_t storage_class,
                        const struct inst *type)
{
    sf_spv_check_stray_layout(checker, inst, storage_class, type);
    if (checker->vulkan && sf_spv_has_explicit_layout(checker, storage_class) && type->depth && !is_vector(type))
        sf_vec_push(checker->arena, &checker->untyped_views, (struct untyped_view){inst, type, storage_class});
}

static struct extent fail(const struct measure *measure, enum rule rule, const char *format, ...) SF_PRINTF(3, 4);

static struct extent fail(const struct measure *measure, enum rule rule, const char *format, ...)
{
    const char *detail = "";
    va_list arguments;

    va_start(arguments, format);
    if (sf_report_wants_text(measure->checker->report))
        detail = sf_vprintf(measure->checker->arena, format, arguments);
    va_end(arguments);
    if (is_struct(measure->owner))
        report(measure->checker, rule, measure->owner, "member %u %s", measure->member, detail);
    else
        report(measure->checker, rule, measure->owner, "what it points to %s", detail);
    return faulty;
}

static const char *rules_name(const struct measure *measure)
{
    return measure->rules == SCALAR_ALIGNMENT ? "scalar" : measure->rules == BASE_ALIGNMENT ? "base" : "extended";
}

static uint32_t extend(const struct measure *measure, uint32_t alignment)
{
    return measure->rules == EXTENDED_ALIGNMENT ? SF_MAX(alignment, 16) : alignment;
}

static uint32_t bytes_of(const struct inst *type)
{
    return type->width >= 8 ? type->width / 8u : 1;
}

static uint32_t vector_alignment(const struct measure *measure, uint32_t bytes, uint32_t lanes)
{
    return measure->rules == SCALAR_ALIGNMENT || lanes < 2 ? bytes : bytes * (lanes == 2 ? 2 : 4);
}

/* The straddles of a part, as seen from `offset` bytes before it. */
static uint16_t shifted(uint16_t straddles, uint64_t offset)
{
    return (uint16_t)(((uint32_t)straddles << STRADDLE_BYTES | straddles) >> offset % STRADDLE_BYTES);
}

static uint16_t straddles_of(uint64_t size)
{
    return size <= STRADDLE_BYTES ? (uint16_t)(0xffffu << (STRADDLE_BYTES + 1 - size)) : 0xfffe;
}

static struct extent measure_matrix(const struct measure *measure, const struct inst *type, struct matrix_layout layout)
{
    uint32_t bytes = bytes_of(type->element), rows = type->element->lanes;
    uint32_t alignment = extend(measure, vector_alignment(measure, bytes, layout.row_major ? type->lanes : rows));

    if (!is_struct(measure->owner))
        return (struct extent){0, alignment};
    if (!layout.stride || (!layout.row_major && !layout.column_major))
        return fail(measure, RULE_BLOCK_UNSTATED, "is a matrix with no %s",
                    layout.stride ? "RowMajor or ColMajor" : "MatrixStride");

    uint64_t stride = layout.stride->operands[0];

    if (measure->rules != ONLY_STATED && stride % alignment)
        return fail(measure, RULE_BLOCK_STRIDE, "has a matrix stride of %u, but its %s alignment is %u",
                    (uint32_t)stride, rules_name(measure), alignment);
    return (struct extent){
        layout.row_major ? (rows - 1) * stride + (uint64_t)type->lanes * bytes : type->lanes * stride, alignment};
}

static struct extent measure_type(const struct measure *measure, const struct inst *type, struct matrix_layout layout);

static struct extent measure_array(const struct measure *measure, const struct inst *type, struct matrix_layout layout)
{
    const struct decoration *decoration = find_decoration(&type->decorations, SPV_DECORATION_ARRAY_STRIDE);
    struct extent element = measure_type(measure, type->element, layout);
    struct extent array = {.alignment = extend(measure, element.alignment)};
    uint64_t length = 0;

    if (element.faulty)
        return faulty;
    if (!decoration)
        return has_array_stride(type) || is_block(type->element) || type->contents & HOLDS_DESCRIPTOR
                   ? array
                   : fail(measure, RULE_BLOCK_UNSTATED, "has the array %%%u with no ArrayStride", type->id);

    uint32_t stride = decoration->operands[0];

    if (measure->rules != ONLY_STATED && (stride % array.alignment || stride < element.size || stride == 0))
        return fail(measure, RULE_BLOCK_STRIDE, "has an array stride of %u, for %llu bytes with a %s alignment of %u",
                    stride, (unsigned long long)element.size, rules_name(measure), array.alignment);
    if (array_length(measure->checker, type, &length))
        array.size = (SF_MIN(length, INT32_MAX) - 1) * stride + SF_MIN(element.size, UINT32_MAX);
    for (uint64_t i = 0; element.straddles && i < (length ? SF_MIN(length, STRADDLE_BYTES) : 1); i++)
        array.straddles |= shifted(element.straddles, i * stride);
    return array;
}

struct placed_member {
    uint32_t offset, index;
    struct extent extent;
};

static int compare_offsets(const void *left, const void *right)
{
    const struct placed_member *first = left, *second = right;

    return sf_pair(first->offset, first->index) < sf_pair(second->offset, second->index) ? -1 : 1;
}

static struct extent place_members(struct measure *measure, const struct placed_member *members, uint32_t count)
{
    struct extent whole = {.alignment = extend(measure, 1)};
    uint64_t next_free = 0;

    for (const struct placed_member *member = members; member < members + count; member++) {
        const struct inst *type = operand(measure->checker, measure->owner, member->index);
        struct extent extent = member->extent;
        bool relaxed = measure->relaxed && is_vector(type) && measure->rules != SCALAR_ALIGNMENT;
        uint32_t alignment = relaxed ? bytes_of(type) : extent.alignment;

        measure->member = member->index;
        if (member->offset % alignment)
            return fail(measure, RULE_BLOCK_OFFSET, "is at offset %u, but its %s alignment is %u", member->offset,
                        relaxed ? "scalar" : rules_name(measure), alignment);
        if (member->offset < next_free)
            return fail(measure, RULE_BLOCK_OVERLAP, "is at offset %u, but the member before it ends at %llu",
                        member->offset, (unsigned long long)next_free);
        if (type->opcode == SPV_OP_TYPE_RUNTIME_ARRAY && member + 1 < members + count)
            return fail(measure, RULE_BLOCK_OVERLAP, "is a runtime array, but another member lies beyond it");
        whole.straddles |= shifted(relaxed ? straddles_of(extent.size) : extent.straddles, member->offset);
        whole.alignment = SF_MAX(whole.alignment, extent.alignment);
        whole.size = next_free = member->offset + extent.size;
        if (measure->rules != SCALAR_ALIGNMENT && (is_array(type) || is_struct(type)))
            next_free = (next_free + alignment - 1) / alignment * alignment;
    }
    return whole;
}

static struct extent measure_members(struct measure *measure, const struct inst *type)
{
    struct checker *checker = measure->checker;
    struct placed_member *members = sf_alloc_uninitialised(checker->arena, type->count, sizeof *members);
    bool sorted = true, specialized = false;

    for (uint32_t i = 0; i < type->count; i++) {
        const struct decorations *decorations = &type->members[i];
        const struct decoration *offset = find_decoration(decorations, SPV_DECORATION_OFFSET);
        struct matrix_layout layout = {find_decoration(decorations, SPV_DECORATION_MATRIX_STRIDE),
                                       find_decoration(decorations, SPV_DECORATION_ROW_MAJOR) != NULL,
                                       find_decoration(decorations, SPV_DECORATION_COL_MAJOR) != NULL};

        measure->member = i;
        if (!offset && !find_decoration(decorations, SPV_DECORATION_OFFSET_ID_EXT))
            return fail(measure, RULE_BLOCK_UNSTATED, "has no Offset");
        members[i] = (struct placed_member){offset ? offset->operands[0] : 0, i,
                                            measure_type(measure, operand(checker, type, i), layout)};
        if (members[i].extent.faulty)
            return faulty;
        specialized |= !offset;
        sorted &= i == 0 || members[i - 1].offset <= members[i].offset;
    }
    if (measure->rules == ONLY_STATED || specialized)
        return (struct extent){.alignment = 1};
    if (!sorted)
        qsort(members, type->count, sizeof *members, compare_offsets);
    return place_members(measure, members, type->count);
}

static struct extent measure_struct(const struct measure *outer, const struct inst *type)
{
    struct checker *checker = outer->checker;
    uint64_t known = *memo_slot(checker, RULE_BLOCK_OFFSET, type->id, outer->rules);

    if (type->broken)
        return faulty;
    if (known)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the memo holds integers */
        return *(const struct extent *)(uintptr_t)known;

    struct measure measure = {checker, outer->rules, outer->relaxed, type};
    struct extent *extent = SF_NEW(checker->arena, struct extent);

    *extent = measure_members(&measure, type);
    *memo_slot(checker, RULE_BLOCK_OFFSET, type->id, outer->rules) = (uintptr_t)extent;
    return *extent;
}

/* The recursion is as deep as the type, which check_layout() has bounded. */
static struct extent measure_type(const struct measure *measure, const struct inst *type, struct matrix_layout layout)
{
    if (is_struct(type))
        return measure_struct(measure, type);
    if (is_array(type))
        return measure_array(measure, type, layout);
    if (type->opcode == SPV_OP_TYPE_MATRIX)
        return measure_matrix(measure, type, layout);
    if (type->scalar)
        return (struct extent){(uint64_t)bytes_of(type) * type->lanes,
                               vector_alignment(measure, bytes_of(type), type->lanes)};
    return is_pointer(type) ? (struct extent){8, 8} : (struct extent){0, 1};
}

static enum alignment_rules rules_for(const struct checker *checker, uint32_t storage_class, const struct inst *type)
{
    /* Only Vulkan has physical storage buffers, so its rules hold for them in any environment. */
    if ((!checker->vulkan && storage_class != STORAGE(PHYSICAL_STORAGE_BUFFER)) ||
        storage_class == STORAGE(SHADER_RECORD_BUFFER_KHR) || has_option(checker, SF_SKIP_BLOCK_LAYOUT))
        return ONLY_STATED;
    if (has_option(checker,
                   storage_class == STORAGE(WORKGROUP) ? SF_WORKGROUP_SCALAR_BLOCK_LAYOUT : SF_SCALAR_BLOCK_LAYOUT))
        return SCALAR_ALIGNMENT;
    return storage_class == STORAGE(UNIFORM) && !has_decoration(type, SPV_DECORATION_BUFFER_BLOCK) &&
                   !has_option(checker, SF_UNIFORM_BUFFER_STANDARD_LAYOUT)
               ? EXTENDED_ALIGNMENT
               : BASE_ALIGNMENT;
}

static void check_layout(struct checker *checker, const struct inst *inst, uint32_t storage_class,
                         const struct inst *type)
{
    if (is_block(without_array(type)))
        type = without_array(type);

    struct measure measure = {checker, rules_for(checker, storage_class, type),
                              has_option(checker, SF_RELAX_BLOCK_LAYOUT) ||
                                  (checker->vulkan && checker->options->env->api_version >= SF_VERSION(1, 1)),
                              inst};

    if (inst->broken || type->broken)
        return;
    if (type->depth > DEEPEST_WALK)
        sf_spv_unsupported(checker, type, "types nested this deep");
    else if (measure_type(&measure, type, (struct matrix_layout){0}).straddles & 1)
        report(checker, RULE_BLOCK_STRADDLE, type, "a vector within straddles a 16-byte boundary");
}

void sf_spv_check_block_layouts(struct checker *checker)
{
    if (!is_shader(checker))
        return;
    sf_vec_for (variable, &checker->global_variables) {
        const struct inst *type = data_type_of(checker, *variable);
        uint32_t storage_class = (*variable)->operands[0];

        if ((sf_spv_has_explicit_layout(checker, storage_class) ||
             storage_class == STORAGE(SHADER_RECORD_BUFFER_KHR)) &&
            is_block(without_array(type)))
            check_layout(checker, *variable, storage_class, type);
    }
    sf_vec_for (view, &checker->untyped_views)
        check_layout(checker, view->inst, view->storage_class, view->type);
    if (!has_capability(checker, SPV_CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES))
        return;
    for_each_inst (inst, checker)
        if (storage_class_of(inst->type) == STORAGE(PHYSICAL_STORAGE_BUFFER) && !is_typed_chain(inst))
            check_layout(checker, inst, STORAGE(PHYSICAL_STORAGE_BUFFER), inst->type->element);
}
