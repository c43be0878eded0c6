/* Reads loads, stores and atomics. A name is a space, a verb and a size, so each of the three has its table. */
#include "core/base/text.h"
#include "core/gpu/execute/reader.h"

static const struct {
    const char *prefix;
    enum sf_space space;
} spaces[] = {{"s_buffer_", SF_SPACE_SCALAR_BUFFER}, {"s_", SF_SPACE_SCALAR},        {"buffer_", SF_SPACE_BUFFER},
              {"global_", SF_SPACE_GLOBAL},          {"scratch_", SF_SPACE_SCRATCH}, {"ds_", SF_SPACE_LDS}};

static const struct verb {
    const char *prefix;
    bool is_load;
    unsigned stride; /* for two addresses: how many elements a step of an offset is */
} verbs[] = {
    {"load_2addr_stride64_", true, 64},
    {"read2st64_", true, 64},
    {"load_2addr_", true, 1},
    {"read2_", true, 1},
    {"store_2addr_stride64_", false, 64},
    {"write2st64_", false, 64},
    {"store_2addr_", false, 1},
    {"write2_", false, 1},
    {"load_", true},
    {"read_", true},
    {"store_", false},
    {"write_", false},
};

enum half { WHOLE, LOW, HIGH };

static const struct size {
    const char *names[4];
    unsigned bytes;
    bool is_signed;
    enum half half;
} sizes[] = {
    {{"b32", "dword"}, 4},
    {{"b64", "dwordx2"}, 8},
    {{"b96", "dwordx3"}, 12},
    {{"b128", "dwordx4"}, 16},
    {{"b256", "dwordx8"}, 32},
    {{"b512", "dwordx16"}, 64},
    {{"u8", "ubyte", "b8", "byte"}, 1},
    {{"i8", "sbyte"}, 1, true},
    {{"u16", "ushort", "b16", "short"}, 2},
    {{"i16", "sshort"}, 2, true},
    {{"d16_u8", "u8_d16", "ubyte_d16"}, 1, false, LOW},
    {{"d16_i8", "i8_d16", "sbyte_d16"}, 1, true, LOW},
    {{"d16_b16", "u16_d16", "short_d16"}, 2, false, LOW},
    {{"d16_hi_u8", "u8_d16_hi", "ubyte_d16_hi"}, 1, false, HIGH},
    {{"d16_hi_b8", "b8_d16_hi", "byte_d16_hi"}, 1, false, HIGH},
    {{"d16_hi_i8", "i8_d16_hi", "sbyte_d16_hi"}, 1, true, HIGH},
    {{"d16_hi_b16", "u16_d16_hi", "b16_d16_hi", "short_d16_hi"}, 2, false, HIGH},
};

/* GFX10 puts the type in the operation's name, and the LDS has names of its own. */
static const struct {
    const char *name, *operation;
    char letter;
} synonyms[] = {{"smin", "min", 'i'},        {"smax", "max", 'i'},       {"umin", "min", 'u'},
                {"umax", "max", 'u'},        {"fmin", "min", 'f'},       {"fmax", "max", 'f'},
                {"wrxchg", "swap", 'u'},     {"storexchg", "swap", 'u'}, {"cmpst", "cmpswap", 'u'},
                {"cmpstore", "cmpswap", 'u'}};

static const char *const cache_hints[] = {"glc", "slc", "dlc", "scope", "th"};

static const struct size *find_size(const char *name)
{
    for (size_t i = 0; i < SF_COUNT(sizes); i++)
        for (size_t j = 0; j < SF_COUNT(sizes[i].names) && sizes[i].names[j]; j++)
            if (strcmp(sizes[i].names[j], name) == 0)
                return &sizes[i];
    return NULL;
}

/* From "smin_x2", "min_num_f32" or "add_rtn_u64". */
static bool find_atomic(struct sf_kernel_reader *reader, const char *name, struct sf_access *access)
{
    size_t length = strcspn(name, "_");
    const char *operation = sf_copy(reader->arena, name, length), *suffix = name + length;
    char type[] = "u32";

    suffix += sf_starts_with(suffix, "_num") ? 4 : 0;
    suffix += sf_starts_with(suffix, "_rtn") ? 4 : 0;
    if (strcmp(suffix, "_x2") == 0)
        memcpy(type, "u64", sizeof type);
    else if (strlen(suffix) == 4)
        memcpy(type, suffix + 1, sizeof type);
    else if (*suffix)
        return false;
    if (type[0] == 'b')
        type[0] = 'u';
    for (size_t i = 0; i < SF_COUNT(synonyms); i++) {
        if (strcmp(synonyms[i].name, operation) == 0 && type[0] == 'u') {
            operation = synonyms[i].operation;
            type[0] = synonyms[i].letter;
        }
    }
    access->type = sf_value_type_named(type);
    access->size = sf_value_bits(access->type) / 8;
    access->atomic = access->size >= 4 ? sf_atomic_operation(operation, access->type) : NULL;
    return access->atomic;
}

static struct sf_place take(struct sf_kernel_reader *reader, unsigned kinds, unsigned count)
{
    return sf_reader_operand(reader, kinds, count).place;
}

static bool is_next_absent(const struct sf_kernel_reader *reader, unsigned ahead)
{
    unsigned position = reader->operands_taken + ahead;

    return position >= reader->operand_count || reader->operands[position].place.kind == SF_PLACE_NONE;
}

static struct sf_place part_of(struct sf_place place, unsigned first, unsigned count)
{
    place.index = (uint16_t)(place.index + first);
    place.count = (uint8_t)count;
    return place;
}

/* Outside the LDS, a comparand follows the data in the same operand. */
static void take_data(struct sf_kernel_reader *reader, struct sf_access *access, bool compares)
{
    unsigned count = (access->size + 3) / 4;
    struct sf_place data = take(reader, SF_IN_VGPR, compares ? 2 * count : count);

    access->data[0] = part_of(data, 0, count);
    if (compares)
        access->data[1] = part_of(data, count, count);
}

static void take_lds_operands(struct sf_kernel_reader *reader, struct sf_access *access, bool compares, unsigned stride)
{
    unsigned count = (access->size + 3) / 4;

    if (access->is_load || strstr(reader->name, "_rtn_"))
        access->result = take(reader, SF_IN_VGPR, count * access->pieces);
    if (!access->is_by_lane)
        access->vector_offset = take(reader, SF_IN_VGPR, 1);
    for (unsigned i = 0; !access->is_load && i < access->pieces + compares; i++) {
        /* GFX10 has the comparand first. */
        access->data[strstr(reader->name, "_cmpst_") ? 1 - i : i] = take(reader, SF_IN_VGPR, count);
    }
    if (stride) {
        access->offsets[0] = sf_reader_number(reader, "offset0", 0, 0, UINT8_MAX) * stride * access->size;
        access->offsets[1] = sf_reader_number(reader, "offset1", 0, 0, UINT8_MAX) * stride * access->size;
    } else {
        access->offsets[0] = sf_reader_number(reader, "offset", 0, 0, UINT16_MAX);
    }
}

static bool returns_old_value(struct sf_kernel_reader *reader)
{
    const struct sf_modifier *hint = sf_reader_modifier(reader, "th");

    return sf_reader_modifier(reader, "glc") || (hint && sf_bytes_find(hint->value, "RETURN"));
}

static void take_memory_operands(struct sf_kernel_reader *reader, struct sf_access *access, bool compares)
{
    bool is_scalar = access->space == SF_SPACE_SCALAR || access->space == SF_SPACE_SCALAR_BUFFER;
    bool returns = access->atomic && returns_old_value(reader);

    if (access->is_load || (returns && access->space != SF_SPACE_BUFFER))
        access->result = take(reader, is_scalar ? SF_IN_SGPR : SF_IN_VGPR, (access->size + 3) / 4);
    if (is_scalar) {
        access->base = take(reader, SF_IN_SGPR, access->space == SF_SPACE_SCALAR ? 2 : 4);
        access->scalar_offset = take(reader, SF_IN_SCALAR, 1);
    } else if (access->space == SF_SPACE_BUFFER) {
        if (!access->is_load)
            take_data(reader, access, compares);
        if (returns)
            access->result = access->data[0];
        if (sf_reader_modifier(reader, "idxen"))
            sf_reader_lack(reader, "idxen");
        access->vector_offset = take(reader, sf_reader_modifier(reader, "offen") ? SF_IN_VGPR : SF_IN_NOTHING, 1);
        access->base = take(reader, SF_IN_SGPR, 4);
        access->scalar_offset = take(reader, SF_IN_SCALAR, 1);
    } else {
        bool is_global = access->space == SF_SPACE_GLOBAL;
        bool is_whole_address = is_global && is_next_absent(reader, access->is_load ? 1 : 2);

        access->vector_offset = take(reader, SF_IN_VGPR | SF_IN_NOTHING, is_whole_address ? 2 : 1);
        if (!access->is_load)
            take_data(reader, access, compares);
        access->base = take(reader, SF_IN_SGPR | SF_IN_NOTHING, is_global ? 2 : 1);
    }
    access->offsets[0] = sf_reader_number(reader, "offset", 0, -(1 << 23), (1 << 24) - 1);
    for (size_t i = 0; i < SF_COUNT(cache_hints); i++)
        sf_reader_modifier(reader, cache_hints[i]);
}

bool sf_decode_access(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    size_t space = 0;
    const struct verb *verb = verbs;
    const struct size *size = NULL;

    while (space < SF_COUNT(spaces) && !sf_starts_with(reader->name, spaces[space].prefix))
        space++;
    if (space == SF_COUNT(spaces))
        return false;

    const char *name = reader->name + strlen(spaces[space].prefix);
    struct sf_access access = {spaces[space].space, .pieces = 1};
    bool is_lds = access.space == SF_SPACE_LDS, is_scalar = access.space <= SF_SPACE_SCALAR_BUFFER;

    while (verb < verbs + SF_COUNT(verbs) && !sf_starts_with(name, verb->prefix))
        verb++;
    if (verb < verbs + SF_COUNT(verbs)) {
        access.is_by_lane = is_lds && strcmp(name + strlen(verb->prefix), "addtid_b32") == 0;
        size = find_size(access.is_by_lane ? "b32" : name + strlen(verb->prefix));
        if (!size || (is_scalar ? !verb->is_load : size->bytes > 16) ||
            (verb->stride && (!is_lds || (size->bytes != 4 && size->bytes != 8))))
            return false;
        access.is_load = verb->is_load;
        access.pieces = verb->stride ? 2 : 1;
        access.size = size->bytes;
        access.is_signed = size->is_signed;
    } else if (is_scalar || (!is_lds && !sf_starts_with(name, "atomic_")) ||
               !find_atomic(reader, is_lds ? name : name + strlen("atomic_"), &access)) {
        return false;
    }
    sf_reader_split(reader, rest);
    if (is_lds)
        take_lds_operands(reader, &access, strstr(name, "cmp"), size ? verb->stride : 0);
    else
        take_memory_operands(reader, &access, strstr(name, "cmp"));
    sf_reader_finish(reader);
    access.result.width = size && size->half ? 16 : 32;
    access.result.shift = access.data[0].shift = size && size->half == HIGH ? 16 : 0;
    step->kind = SF_STEP_ACCESS;
    step->access = sf_copy(reader->arena, &access, sizeof access);
    return true;
}
