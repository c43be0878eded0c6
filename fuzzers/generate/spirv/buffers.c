/* The buffers that a program reads its operands from and writes its results to, and their layout. Each result has a
 * member of the output to itself. With several invocations, each has its own copy of those members. */
#include "fuzzers/generate/spirv/buffers.h"
#include "fuzzers/generate/spirv/composites.h"
#include "fuzzers/generate/spirv/constants.h"
#include "fuzzers/generate/spirv/interface.h"
#include "fuzzers/generate/spirv/loops.h"
#include "fuzzers/generate/spirv/memory.h"
#include "fuzzers/generate/spirv/stages.h"
#include "fuzzers/generate/spirv/types.h"
#include "fuzzers/generate/spirv/values.h"

/* The sizes that every Vulkan device takes, and a count well inside SPIR-V's limit. */
enum { PUSH_CONSTANT_BYTES = 128, UNIFORM_BYTES = 16384, MAX_BUFFER_MEMBERS = 4096 };

struct extent {
    uint32_t size, alignment;
};

uint32_t sf_spvgen_buffer_class(const struct generation *gen, enum buffer_role role)
{
    if (gen->is_kernel)
        return SPV_STORAGE_CLASS_CROSS_WORKGROUP;
    if (role == BUFFER_PUSH)
        return SPV_STORAGE_CLASS_PUSH_CONSTANT;
    return role == BUFFER_UNIFORM || !since(gen, 3) ? SPV_STORAGE_CLASS_UNIFORM : SPV_STORAGE_CLASS_STORAGE_BUFFER;
}

bool sf_spvgen_is_laid_out(uint32_t storage_class)
{
    return storage_class == SPV_STORAGE_CLASS_UNIFORM || storage_class == SPV_STORAGE_CLASS_STORAGE_BUFFER ||
           storage_class == SPV_STORAGE_CLASS_PUSH_CONSTANT ||
           storage_class == SPV_STORAGE_CLASS_PHYSICAL_STORAGE_BUFFER;
}

static uint32_t round_up(uint32_t value, uint32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static uint32_t matrix_stride(const struct type *matrix)
{
    return SF_MAX(16, matrix->width / 2);
}

static struct extent extent_of(const struct generation *gen, const struct type *type);

static struct extent struct_extent(const struct generation *gen, struct type *const *members, uint32_t count)
{
    struct extent whole = {0, gen->pads_to_16 ? 16 : 1};

    for (uint32_t i = 0; i < count; i++) {
        struct extent member = extent_of(gen, members[i]);

        whole.size = round_up(whole.size, member.alignment) + member.size;
        whole.alignment = SF_MAX(whole.alignment, member.alignment);
    }
    whole.size = round_up(whole.size, whole.alignment);
    return whole;
}

static struct extent extent_of(const struct generation *gen, const struct type *type)
{
    uint32_t bytes = type->width / 8;

    if (type->kind == TYPE_STRUCT)
        return struct_extent(gen, type->members, type->count);
    if (type->kind == TYPE_ARRAY) {
        struct extent element = struct_extent(gen, type->members, 1);

        return (struct extent){element.size * type->count, element.alignment};
    }
    /* Room for either majorness. */
    if (type->kind == TYPE_MATRIX)
        return (struct extent){matrix_stride(type) * SF_MAX(type->lanes, type->count), matrix_stride(type)};
    return (struct extent){bytes * type->lanes, bytes * (type->lanes == 3 ? 4 : type->lanes)};
}

static uint32_t declare_struct(struct generation *gen, struct type *const *members, uint32_t count)
{
    uint32_t *ids = SF_NEW_ARRAY(gen->arena, uint32_t, count), offset = 0;

    for (uint32_t i = 0; i < count; i++)
        ids[i] = gen->is_kernel ? sf_spvgen_type_id(gen, members[i]) : sf_spvgen_laid_out_id(gen, members[i]);

    uint32_t id = sf_spvgen_declare(gen, SPV_OP_TYPE_STRUCT, ids, count);

    for (uint32_t i = 0; i < count && !gen->is_kernel; i++) {
        struct extent extent = extent_of(gen, members[i]);
        const struct type *inner = members[i];

        offset = round_up(offset, extent.alignment);
        DECLARE(gen, SPV_OP_MEMBER_DECORATE, id, i, SPV_DECORATION_OFFSET, offset);
        offset += extent.size;
        while (inner->kind == TYPE_ARRAY)
            inner = inner->members[0];
        if (inner->kind == TYPE_MATRIX) {
            DECLARE(gen, SPV_OP_MEMBER_DECORATE, id, i, SPV_DECORATION_MATRIX_STRIDE, matrix_stride(inner));
            DECLARE(gen, SPV_OP_MEMBER_DECORATE, id, i,
                    chance(gen, ODDS_ROW_MAJOR) ? SPV_DECORATION_ROW_MAJOR : SPV_DECORATION_COL_MAJOR);
        }
    }
    return id;
}

static uint32_t declare_array(struct generation *gen, uint32_t element, uint32_t count, uint32_t stride)
{
    uint32_t id = count ? DECLARE(gen, SPV_OP_TYPE_ARRAY, element, sf_spvgen_literal(gen, gen->uint, count))
                        : DECLARE(gen, SPV_OP_TYPE_RUNTIME_ARRAY, element);

    DECLARE(gen, SPV_OP_DECORATE, id, SPV_DECORATION_ARRAY_STRIDE, stride);
    return id;
}

uint32_t sf_spvgen_stride(const struct generation *gen, const struct type *array)
{
    return extent_of(gen, array).size / array->count;
}

uint32_t sf_spvgen_laid_out_id(struct generation *gen, struct type *type)
{
    if (type->laid_out_id)
        return type->laid_out_id;
    if (type->kind == TYPE_STRUCT)
        return type->laid_out_id = declare_struct(gen, type->members, type->count);
    if (type->kind == TYPE_ARRAY)
        return type->laid_out_id = declare_array(gen, sf_spvgen_laid_out_id(gen, type->members[0]), type->count,
                                                 sf_spvgen_stride(gen, type));
    if (type->width < 32)
        sf_spv_require_capability(gen->module, type->width == 8 ? SPV_CAPABILITY_STORAGE_BUFFER8_BIT_ACCESS
                                                                : SPV_CAPABILITY_STORAGE_BUFFER16_BIT_ACCESS);
    return type->laid_out_id = sf_spvgen_type_id(gen, type);
}

static uint32_t buffer_variable(struct generation *gen, enum buffer_role role)
{
    struct buffer *buffer = &gen->buffers[role];

    if (!buffer->variable) {
        buffer->variable = sf_spv_fresh_id(gen->module);
        gen->uncounted += 5;
    }
    return buffer->variable;
}

static uint32_t add_member(struct generation *gen, enum buffer_role role, struct type *type)
{
    struct buffer *buffer = &gen->buffers[role];
    struct extent extent = extent_of(gen, type);

    buffer->size = round_up(buffer->size, extent.alignment) + extent.size;
    sf_vec_push(gen->arena, &buffer->members, type);
    gen->uncounted++;
    return buffer->members.count - 1;
}

/* The last member of the type, or a new one when there is none. */
static uint32_t shared_member(struct generation *gen, enum buffer_role role, struct type *type)
{
    for (uint32_t i = gen->buffers[role].members.count; i-- > 0;)
        if (gen->buffers[role].members.data[i] == type)
            return i;
    return add_member(gen, role, type);
}

/* A word that may differ between invocations, and takes no descriptor to get; 0 when there is none. */
static uint32_t own_word(struct generation *gen)
{
    return gen->invocations > 1 ? gen->frame->invocation : sf_spvgen_stage_input(gen, gen->uint);
}

uint32_t sf_spvgen_descriptor_index(struct generation *gen, uint32_t if_dynamic, uint32_t if_non_uniform,
                                    bool *is_non_uniform)
{
    const struct counter *counter = gen->frame->counter;
    bool counts =
        counter && counter->limit && has(gen, WITH_DYNAMIC_INDICES) && (is_alone(gen) || has(gen, WITH_NON_UNIFORM));
    struct type *type = counts ? counter->type : gen->uint;
    uint32_t index = counts ? counter->id : 0;
    uint32_t own = sometimes(gen, WITH_NON_UNIFORM, ODDS_DESCRIPTOR_VARIES) ? own_word(gen) : 0;

    if (own && type->width == 32)
        index = counts ? EMIT(gen, SPV_OP_I_ADD, type, index, own) : own;
    if (!index)
        return sf_spvgen_literal(gen, gen->uint, choose(gen, DESCRIPTOR_COUNT));
    sf_spv_require_capability(gen->module, if_dynamic);
    index = EMIT(gen, SPV_OP_BITWISE_AND, type, index, sf_spvgen_literal(gen, type, 1));
    if (!is_alone(gen)) {
        if (!since(gen, 5))
            sf_spv_require_extension(gen->module, "SPV_EXT_descriptor_indexing");
        sf_spv_require_capability(gen->module, SPV_CAPABILITY_SHADER_NON_UNIFORM);
        sf_spv_require_capability(gen->module, if_non_uniform);
        DECLARE(gen, SPV_OP_DECORATE, index, SPV_DECORATION_NON_UNIFORM);
        *is_non_uniform = true;
    }
    return index;
}

static bool is_arrayed(const struct generation *gen, enum buffer_role role)
{
    return role == BUFFER_INPUT && has(gen, WITH_DESCRIPTOR_ARRAYS);
}

static struct place member_place(struct generation *gen, enum buffer_role role, uint32_t member)
{
    struct place place = {.type = gen->buffers[role].members.data[member],
                          .storage_class = sf_spvgen_buffer_class(gen, role),
                          .read_only = role != BUFFER_OUTPUT};

    place.base = buffer_variable(gen, role);
    if (is_arrayed(gen, role))
        place.indices[place.index_count++] =
            sf_spvgen_descriptor_index(gen, SPV_CAPABILITY_STORAGE_BUFFER_ARRAY_DYNAMIC_INDEXING,
                                       SPV_CAPABILITY_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING, &place.is_non_uniform);
    if (role == BUFFER_OUTPUT && gen->invocations > 1) {
        place.indices[place.index_count++] = sf_spvgen_literal(gen, gen->uint, 0);
        place.indices[place.index_count++] = OWN_INVOCATION;
    }
    place.indices[place.index_count++] = sf_spvgen_literal(gen, gen->uint, member);
    return place;
}

struct place sf_spvgen_output_place(struct generation *gen, struct type *type)
{
    bool is_full = gen->buffers[BUFFER_OUTPUT].members.count >= MAX_BUFFER_MEMBERS;

    if (!has_workgroup(gen))
        return sf_spvgen_private_result(gen, type);
    return member_place(gen, BUFFER_OUTPUT,
                        is_full ? shared_member(gen, BUFFER_OUTPUT, type) : add_member(gen, BUFFER_OUTPUT, type));
}

static bool has_space(const struct generation *gen, enum buffer_role role, const struct type *type, uint32_t bytes)
{
    struct extent extent = extent_of(gen, type);
    bool can_hold = !type->has_narrow_parts || (has(gen, WITH_NARROW_UNIFORMS) && type->width == 16);

    return can_hold && round_up(gen->buffers[role].size, extent.alignment) + extent.size <= bytes;
}

static uint32_t load_input(struct generation *gen, struct type *wanted)
{
    enum buffer_role role = BUFFER_INPUT;
    struct type *type = wanted;

    if (gen->aggregates.count && chance(gen, ODDS_INPUT_IN_AGGREGATE)) {
        struct type *whole = gen->aggregates.data[choose(gen, gen->aggregates.count)];

        type = whole->fits_buffers && sf_spvgen_contains(whole, wanted) ? whole : wanted;
    }

    if (sometimes(gen, WITH_UNIFORMS, ODDS_INPUT_IN_UNIFORM) && has_space(gen, BUFFER_UNIFORM, type, UNIFORM_BYTES))
        role = BUFFER_UNIFORM;
    else if (sometimes(gen, WITH_PUSH_CONSTANTS, ODDS_INPUT_IN_PUSH) &&
             has_space(gen, BUFFER_PUSH, type, PUSH_CONSTANT_BYTES))
        role = BUFFER_PUSH;

    if (type->has_narrow_parts && role != BUFFER_INPUT)
        sf_spv_require_capability(gen->module, role == BUFFER_PUSH
                                                   ? SPV_CAPABILITY_STORAGE_PUSH_CONSTANT16
                                                   : SPV_CAPABILITY_UNIFORM_AND_STORAGE_BUFFER16_BIT_ACCESS);

    bool is_shared = gen->buffers[role].members.count >= MAX_BUFFER_MEMBERS || chance(gen, ODDS_INPUT_REUSED);
    struct place place =
        member_place(gen, role, is_shared ? shared_member(gen, role, type) : add_member(gen, role, type));

    /* Later code may read single elements of it. A member that nothing reads shifts the others when it is removed. */
    if (type->count && !is_shared && !is_arrayed(gen, role) && chance(gen, ODDS_INPUT_IN_SCOPE))
        sf_vec_push(gen->arena, &gen->globals, place);
    if (role == BUFFER_INPUT && !is_shared && chance(gen, ODDS_UNREAD_MEMBER))
        add_member(gen, role, type);
    return sf_spvgen_load_part(gen, place, wanted);
}

bool sf_spvgen_observe_descriptor(struct generation *gen)
{
    struct place place = member_place(gen, BUFFER_INPUT, shared_member(gen, BUFFER_INPUT, gen->uint));

    sf_spvgen_observe(gen, sf_spvgen_load(gen, place), gen->uint);
    return true;
}

uint32_t sf_spvgen_uniform_input(struct generation *gen)
{
    bool is_block = has(gen, WITH_UNIFORMS) && has_space(gen, BUFFER_UNIFORM, gen->uint, UNIFORM_BYTES);
    enum buffer_role role = is_block ? BUFFER_UNIFORM : BUFFER_INPUT;
    struct place place = {.type = gen->uint, .storage_class = sf_spvgen_buffer_class(gen, role)};

    place.base = buffer_variable(gen, role);
    if (is_arrayed(gen, role))
        place.indices[place.index_count++] = sf_spvgen_literal(gen, gen->uint, 0);
    place.indices[place.index_count++] = sf_spvgen_literal(gen, gen->uint, shared_member(gen, role, gen->uint));

    uint32_t value = sf_spvgen_load(gen, place);

    if (!is_block && is_alone(gen) && !gen->is_kernel && !has(gen, WITH_DESCRIPTOR_ARRAYS))
        DECLARE(gen, SPV_OP_DECORATE, value, SPV_DECORATION_UNIFORM);
    return value;
}

/* The type with 32-bit components, which every buffer can hold. */
static struct type *widened(struct generation *gen, const struct type *type)
{
    struct type *scalar = sf_spvgen_scalar(gen, type->has_floats ? TYPE_FLOAT : TYPE_INT, 32, type->is_signed);

    return sf_spvgen_repeat(gen, scalar, type->lanes);
}

static uint32_t change_width(struct generation *gen, uint32_t value, struct type *to)
{
    if (to->has_floats)
        return EMIT(gen, SPV_OP_F_CONVERT, to, value);
    return EMIT(gen, to->is_signed ? SPV_OP_S_CONVERT : SPV_OP_U_CONVERT, to, value);
}

/* Of a type that fits buffers; 0 when all invocations would get the same. */
static uint32_t load_varying(struct generation *gen, struct type *type)
{
    /* Each invocation has its own copy of the output, and this member of it is never written. */
    if (gen->invocations > 1 && gen->buffers[BUFFER_OUTPUT].members.count < MAX_BUFFER_MEMBERS)
        return sf_spvgen_load(gen, sf_spvgen_output_place(gen, type));
    return sf_spvgen_stage_input(gen, type);
}

uint32_t sf_spvgen_varying_input(struct generation *gen, struct type *type)
{
    if (type->kind == TYPE_BOOL) {
        uint32_t word = sf_spvgen_varying_input(gen, gen->uint);

        word = EMIT(gen, SPV_OP_BITWISE_AND, gen->uint, word, sf_spvgen_literal(gen, gen->uint, 1));
        return sf_spvgen_compare_with(gen, SPV_OP_I_EQUAL, word, 0);
    }

    uint32_t value = type->fits_buffers ? load_varying(gen, type) : 0;

    return value ? value : sf_spvgen_input(gen, type);
}

uint32_t sf_spvgen_input(struct generation *gen, struct type *type)
{
    uint32_t elements[MAX_ELEMENTS];
    uint32_t varying = type->fits_buffers && chance(gen, ODDS_INPUT_VARIES) ? load_varying(gen, type) : 0;

    if (varying)
        return varying;
    if (type->fits_buffers) {
        uint32_t value = load_input(gen, type);

        if (type->sort == SORT_INT && type->width == 32 && gen->invocations > 1 &&
            chance(gen, ODDS_INPUT_PLUS_INVOCATION))
            value = EMIT(gen, SPV_OP_I_ADD, type, value, gen->frame->invocation);
        return value;
    }
    if (type->sort & (SORT_AGGREGATE | SORT_MATRIX)) {
        for (uint32_t i = 0; i < type->count; i++) {
            struct type *element = element_of(type, i);

            elements[i] = i < 2 ? sf_spvgen_input(gen, element) : sf_spvgen_constant(gen, element);
        }
        return sf_spvgen_assemble(gen, type, elements);
    }

    struct type *wide = widened(gen, type);

    if (type->sort & SORT_BOOLS) {
        uint32_t value = load_input(gen, wide);

        return EMIT(gen, SPV_OP_U_LESS_THAN, type, value, sf_spvgen_literal(gen, wide, 8));
    }
    if (type->has_floats && !take_risk(gen, RISK_LIKELY))
        return sf_spvgen_constant(gen, type);
    return change_width(gen, load_input(gen, wide), type);
}

/* An element of a run-time array, or its length. */
uint32_t sf_spvgen_table_entry(struct generation *gen, struct type *type)
{
    if (type != gen->uint)
        return 0;

    struct place place = {.type = type, .storage_class = sf_spvgen_buffer_class(gen, BUFFER_TABLE), .index_count = 2};

    place.base = buffer_variable(gen, BUFFER_TABLE);

    uint32_t length = EMIT(gen, SPV_OP_ARRAY_LENGTH, type, place.base, 1);

    if (chance(gen, ODDS_ARRAY_LENGTH))
        return length;
    place.indices[0] = sf_spvgen_literal(gen, type, 1);
    place.indices[1] = EMIT(gen, SPV_OP_U_MOD, type, sf_spvgen_value_within(gen, type, RISK_SURE), length);
    return sf_spvgen_load(gen, place);
}

void sf_spvgen_observe(struct generation *gen, uint32_t value, struct type *type)
{
    if (type->sort & (SORT_AGGREGATE | SORT_MATRIX) &&
        !(type->fits_buffers && type->leaves <= 16 && chance(gen, ODDS_OBSERVE_WHOLE))) {
        uint32_t first = choose(gen, type->count);

        for (uint32_t i = 0; i < SF_MIN(type->count, type->leaves > 8 ? 2 : 3); i++) {
            uint32_t index = (first + i) % type->count;
            struct type *element = element_of(type, index);

            sf_spvgen_observe(gen, EMIT(gen, SPV_OP_COMPOSITE_EXTRACT, element, value, index), element);
        }
        return;
    }
    if (type->sort & SORT_BOOLS) {
        type = widened(gen, type);

        uint32_t one = sf_spvgen_literal(gen, type, 1);

        value = EMIT(gen, SPV_OP_SELECT, type, value, one, sf_spvgen_literal(gen, type, 0));
    } else if (!type->fits_buffers) {
        type = widened(gen, type);
        value = change_width(gen, value, type);
    }

    struct place place = sf_spvgen_output_place(gen, type);

    /* Where code runs more than once, every pass should leave its mark, in order. */
    if (type->sort & SORT_INTS && (gen->frame->repeats > 1 || gen->frame->call_depth) &&
        chance(gen, ODDS_OBSERVE_HISTORY)) {
        place.base = sf_spvgen_pointer(gen, place);
        place.index_count = 0;

        uint32_t history = sf_spvgen_load(gen, place);

        history = EMIT(gen, SPV_OP_I_MUL, type, history, sf_spvgen_literal(gen, type, 3));
        value = EMIT(gen, SPV_OP_I_ADD, type, history, value);
    }
    sf_spvgen_store(gen, place, value);
}

static uint32_t declare_block(struct generation *gen, enum buffer_role role)
{
    const struct buffer *buffer = &gen->buffers[role];

    if (role == BUFFER_TABLE) {
        uint32_t word = sf_spvgen_type_id(gen, gen->uint);
        uint32_t block = DECLARE(gen, SPV_OP_TYPE_STRUCT, word, declare_array(gen, word, 0, 4));

        DECLARE(gen, SPV_OP_MEMBER_DECORATE, block, 0, SPV_DECORATION_OFFSET, 0);
        DECLARE(gen, SPV_OP_MEMBER_DECORATE, block, 1, SPV_DECORATION_OFFSET, 4);
        return block;
    }

    uint32_t block = declare_struct(gen, buffer->members.data, buffer->members.count);

    if (role == BUFFER_OUTPUT && gen->invocations > 1) {
        uint32_t stride = struct_extent(gen, buffer->members.data, buffer->members.count).size;

        block = DECLARE(gen, SPV_OP_TYPE_STRUCT, declare_array(gen, block, gen->invocations, stride));
        DECLARE(gen, SPV_OP_MEMBER_DECORATE, block, 0, SPV_DECORATION_OFFSET, 0);
    }
    return block;
}

static void bind(struct generation *gen, enum buffer_role role, uint32_t block)
{
    static const uint32_t qualifiers[] = {SPV_DECORATION_RESTRICT, SPV_DECORATION_COHERENT, SPV_DECORATION_VOLATILE};
    uint32_t variable = gen->buffers[role].variable;
    bool is_storage = role != BUFFER_UNIFORM && role != BUFFER_PUSH;

    DECLARE(gen, SPV_OP_DECORATE, block,
            is_storage && !since(gen, 3) ? SPV_DECORATION_BUFFER_BLOCK : SPV_DECORATION_BLOCK);
    if (role != BUFFER_PUSH) {
        DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_DESCRIPTOR_SET, 0);
        DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_BINDING, gen->first_binding + role);
    }
    /* A device may lack stores to buffers in its graphics stages. */
    if (is_storage && role != BUFFER_OUTPUT && (gen->stage->finish || gen->is_guest || chance(gen, ODDS_NON_WRITABLE)))
        DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_NON_WRITABLE);
    if (role == BUFFER_OUTPUT && gen->output_is_coherent)
        DECLARE(gen, SPV_OP_DECORATE, variable, SPV_DECORATION_COHERENT);
    else if (is_storage && sometimes(gen, WITH_DECORATIONS, ODDS_BUFFER_QUALIFIER))
        DECLARE(gen, SPV_OP_DECORATE, variable, PICK(gen, qualifiers));
    if (since(gen, 4))
        sf_vec_push(gen->arena, &gen->interface, variable);
}

void sf_spvgen_declare_buffers(struct generation *gen)
{
    for (enum buffer_role role = 0; role < BUFFER_COUNT; role++) {
        uint32_t variable = gen->buffers[role].variable, storage_class = sf_spvgen_buffer_class(gen, role);

        if (!variable)
            continue;

        uint32_t block = declare_block(gen, role);
        uint32_t held = is_arrayed(gen, role) ? DECLARE(gen, SPV_OP_TYPE_ARRAY, block,
                                                        sf_spvgen_literal(gen, gen->uint, DESCRIPTOR_COUNT))
                                              : block;
        uint32_t pointer = sf_spv_pointer_type(gen->module, storage_class, held);

        /* A kernel takes its buffers as parameters. */
        if (gen->is_kernel) {
            sf_spv_insert(sf_spv_before(gen->module, gen->frame->entry_label), SPV_OP_FUNCTION_PARAMETER, pointer,
                          variable, NULL, 0);
            continue;
        }
        sf_spv_insert(sf_spv_at_end(gen->module, SF_SPV_GLOBALS), SPV_OP_VARIABLE, pointer, variable, &storage_class,
                      1);
        bind(gen, role, block);
    }
}
