/* Facts about the hardware that the rules, the assembly writer and the generator share. */
#include "core/gpu/program.h"

/* clang-format off */
const struct sf_gpu_inline_float sf_gpu_inline_floats[SF_GPU_INLINE_FLOAT_COUNT] = {
    {"0.5", 0x3f000000, 0x3800}, {"-0.5", 0xbf000000, 0xb800},
    {"1.0", 0x3f800000, 0x3c00}, {"-1.0", 0xbf800000, 0xbc00},
    {"2.0", 0x40000000, 0x4000}, {"-2.0", 0xc0000000, 0xc000},
    {"4.0", 0x40800000, 0x4400}, {"-4.0", 0xc0800000, 0xc400},
    {"1/(2*PI)", SF_GPU_INVERSE_TWO_PI, 0x3118},
};
/* clang-format on */

static bool is_inline_integer(int64_t value)
{
    return value >= -16 && value <= 64;
}

const char *sf_gpu_inline_float_name(uint64_t bits)
{
    for (size_t i = 0; i < SF_GPU_INLINE_FLOAT_COUNT; i++)
        if (sf_gpu_inline_floats[i].single == bits)
            return sf_gpu_inline_floats[i].name;
    return NULL;
}

struct sf_gpu_value sf_gpu_constant(uint32_t value)
{
    if (is_inline_integer(sf_sign_extend(value, 32)))
        return (struct sf_gpu_value){SF_GPU_INLINE, 2 | 4 | 8, .constant = value};
    if (sf_gpu_inline_float_name(value))
        return (struct sf_gpu_value){SF_GPU_INLINE, 2 | 4 | 8, .flags = SF_GPU_FLOAT, .constant = value};

    unsigned narrower = value <= 0xff ? 1 : value >= 0x1000 && value <= 0xffff ? 2 : 0;

    return (struct sf_gpu_value){SF_GPU_LITERAL, narrower | 4 | 8, .constant = value};
}

bool sf_gpu_literal_is_inline(uint64_t value, const struct sf_gpu_slot *slot, enum sf_gfx gfx)
{
    bool half = slot->flags & SF_GPU_HALF;

    if (slot->dwords > 1)
        return value <= 64;
    if (half && !(slot->flags & SF_GPU_TAKES_NEG))
        return (value & 0xffff) <= 64;
    if (is_inline_integer(sf_sign_extend(value, half ? 16 : 32)))
        return true;
    for (size_t i = 0; i < SF_GPU_INLINE_FLOAT_COUNT - (gfx < SF_GFX8); i++)
        if (half ? sf_gpu_inline_floats[i].half == (value & 0xffff) : sf_gpu_inline_floats[i].single == value)
            return true;
    return false;
}

unsigned sf_gpu_sgpr_count(enum sf_gfx gfx)
{
    return gfx >= SF_GFX10 ? 106 : gfx >= SF_GFX8 ? 102 : 104;
}

unsigned sf_gpu_slot_dwords(const struct sf_gpu_slot *slot, unsigned wave)
{
    if (!slot->dwords)
        return wave / 32;
    return slot->flags & SF_GPU_PER_WAVE ? slot->dwords * 64 / wave : slot->dwords;
}

unsigned sf_gpu_slot_register(const struct sf_gpu_slot *slot)
{
    static const uint8_t fixed[SF_GPU_TIED + 1] = {[SF_GPU_NULL] = SF_GPU_REG_NULL,
                                                   [SF_GPU_SCC] = SF_GPU_REG_SCC,
                                                   [SF_GPU_EXEC] = SF_GPU_REG_EXEC,
                                                   [SF_GPU_M0] = SF_GPU_REG_M0,
                                                   [SF_GPU_VCC] = SF_GPU_REG_VCC};

    return fixed[slot->role];
}

unsigned sf_gpu_image_data_dwords(const struct sf_gpu_instr *instr, unsigned dmask, enum sf_gfx gfx)
{
    unsigned channels = SF_MAX((dmask & 1) + (dmask >> 1 & 1) + (dmask >> 2 & 1) + (dmask >> 3 & 1), 1u);
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    if (instr->opcode->flags & SF_GPU_GATHER)
        channels = 4;
    if (instr->opcode->flags & SF_GPU_RAY)
        channels = signature->definitions[signature->definition_count - 1].dwords;
    if (sf_gpu_has(instr, SF_GPU_MOD(D16)) && gfx >= SF_GFX9)
        channels = (channels + 1) / 2;
    return channels + sf_gpu_has(instr, SF_GPU_MOD(TFE));
}

unsigned sf_gpu_image_dmask(const struct sf_gpu_instr *instr, enum sf_gfx gfx)
{
    if (sf_gpu_has(instr, SF_GPU_MOD(DMASK)))
        return sf_gpu_modifier_value(instr, SF_GPU_MOD_DMASK, 1);
    if (instr->opcode->flags & SF_GPU_GATHER)
        return 1;
    if (!instr->definitions.count)
        return 15;

    const struct sf_gpu_value *data =
        instr->opcode->flags & SF_GPU_ATOMIC ? &instr->operands.data[2] : &instr->definitions.data[0];
    unsigned bytes = data->rc.bytes - (sf_gpu_has(instr, SF_GPU_MOD(TFE)) && data->rc.bytes > 4 ? 4 : 0);
    unsigned channel_bytes = sf_gpu_has(instr, SF_GPU_MOD(D16)) && gfx >= SF_GFX9 ? 2 : 4;

    return (unsigned)sf_bit_mask(SF_MIN((bytes + channel_bytes - 1) / channel_bytes, 4));
}

const uint8_t *sf_gpu_ray_parts(const struct sf_gpu_instr *instr)
{
    /* With a16, the direction and its inverse share one part. */
    static const struct {
        const char *prefix;
        uint8_t parts[2][6];
    } layouts[] = {
        {"image_bvh64", {{2, 1, 3, 3, 3}, {2, 1, 3, 3}}},
        {"image_bvh8", {{2, 2, 3, 3, 1}, {2, 2, 3, 3, 1}}},
        {"image_bvh_dual", {{2, 2, 3, 3, 2}, {2, 2, 3, 3, 2}}},
        {"", {{1, 1, 3, 3, 3}, {1, 1, 3, 3}}},
    };
    size_t i = 0;

    while (!sf_starts_with(instr->opcode->name, layouts[i].prefix))
        i++;
    return layouts[i].parts[sf_gpu_has(instr, SF_GPU_MOD(A16))];
}

unsigned sf_gpu_image_address_fields(const struct sf_gpu_opcode *opcode, enum sf_gfx gfx)
{
    if (gfx < SF_GFX11)
        return gfx < SF_GFX10 ? 1 : 13;

    /* On GFX12 the sampler takes one field's place, and image_msaa_load is encoded as if it had one. */
    return gfx >= SF_GFX12 && opcode->flags & (SF_GPU_SAMPLER | SF_GPU_GATHER) ? 4 : 5;
}

unsigned sf_gpu_image_address_dwords(const struct sf_gpu_instr *instr)
{
    static const struct {
        uint8_t coordinates, gradients;
    } dimensions[8] = {{1, 2}, {2, 4}, {3, 6}, {3, 4}, {2, 2}, {3, 4}, {3, 4}, {4, 4}};
    unsigned parts = instr->opcode->address, dimension = sf_gpu_modifier_value(instr, SF_GPU_MOD_DIM, 0);
    bool a16 = sf_gpu_has(instr, SF_GPU_MOD(A16));

    if (instr->opcode->flags & SF_GPU_RAY) {
        unsigned dwords = 0;

        for (const uint8_t *part = sf_gpu_ray_parts(instr); *part; part++)
            dwords += *part;
        return dwords;
    }

    unsigned components = (parts & SF_GPU_ADDRESS_COORDINATES ? dimensions[dimension].coordinates : 0) +
                          (parts & SF_GPU_ADDRESS_LEVEL ? 1 : 0);
    unsigned gradients = parts & SF_GPU_ADDRESS_GRADIENTS ? dimensions[dimension].gradients : 0;

    /* The derivatives in each direction are packed separately. */
    if (parts & SF_GPU_ADDRESS_HALF_GRADIENTS)
        gradients = (gradients / 2 + 1) / 2 * 2;
    return (parts & SF_GPU_ADDRESS_EXTRA) + gradients + (a16 ? (components + 1) / 2 : components);
}

/* Half the range of a signed field of 24 bits. */
enum { GFX12_OFFSETS = 0x800000 };

static struct sf_gpu_range scalar_offset_range(const struct sf_gpu_opcode *opcode, enum sf_gfx gfx)
{
    bool through_descriptor = opcode->signature->operands[0].dwords == 4;

    if (gfx <= SF_GFX7)
        return (struct sf_gpu_range){0, gfx == SF_GFX6 ? 0x3ff : UINT32_MAX};

    int64_t half = gfx >= SF_GFX12 ? GFX12_OFFSETS : 0x100000;

    return (struct sf_gpu_range){gfx == SF_GFX8 || through_descriptor ? 0 : -half, half - 1};
}

struct sf_gpu_range sf_gpu_offset_range(const struct sf_gpu_opcode *opcode, enum sf_gfx gfx)
{
    if (opcode->format == SF_GPU_SMEM)
        return scalar_offset_range(opcode, gfx);
    if (opcode->format == SF_GPU_DS)
        return (struct sf_gpu_range){0, opcode->flags & SF_GPU_TWO_OFFSETS ? 0xff : 0xffff};
    if (sf_gpu_opcode_in(opcode, SF_GPU_BUFFER))
        return (struct sf_gpu_range){0, gfx >= SF_GFX12 ? GFX12_OFFSETS - 1 : 0xfff};
    if (gfx >= SF_GFX12)
        return (struct sf_gpu_range){-GFX12_OFFSETS, GFX12_OFFSETS - 1};
    if (gfx < SF_GFX9)
        return (struct sf_gpu_range){0, 0};

    int64_t half = gfx == SF_GFX10 || gfx == SF_GFX10_3 ? 0x800 : 0x1000;

    return (struct sf_gpu_range){opcode->format == SF_GPU_FLAT ? 0 : -half, half - 1};
}

static bool may_be_mask(const struct sf_gpu_value *operand)
{
    return !sf_gpu_is_vgpr(operand) && !sf_gpu_is_at(operand, SF_GPU_REG_M0);
}

/* Earlier releases print disable_wqm with no masks, and an export never prints it, so the count tells. */
static bool has_masks(const struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;
    uint32_t count = instr->operands.count;

    if (opcode->pseudo == SF_GPU_P_DUAL_SOURCE_EXPORT)
        return count == 10;
    if (opcode->format == SF_GPU_EXP)
        return count >= 6;
    if (!sf_gpu_has(instr, SF_GPU_MOD(DISABLE_WQM)) || !sf_gpu_opcode_in(opcode, SF_GPU_VMEM))
        return false;
    if (opcode->format == SF_GPU_MIMG)
        return count >= 6 &&
               (may_be_mask(&instr->operands.data[count - 2]) || may_be_mask(&instr->operands.data[count - 1]));
    return count >= (sf_gpu_opcode_in(opcode, SF_GPU_BUFFER) ? 5u : 4u) + opcode->signature->operand_count;
}

struct sf_gpu_instr sf_gpu_without_masks(const struct sf_gpu_instr *instr)
{
    struct sf_gpu_instr view = *instr;

    view.operands.count -= has_masks(instr) ? 2 : 0;
    return view;
}

/* The first two results of a ray instruction that has three replace the third and fourth parts of its address. */
static uint32_t tied_ray_operand(const struct sf_gpu_instr *instr, uint32_t definition)
{
    uint32_t index = 3;

    for (uint32_t part = 0; part < 2 + definition && index < instr->operands.count; part++)
        sf_gpu_take_joined(instr, &index);
    return definition < 2 ? index : UINT32_MAX;
}

static uint32_t tied_slot(const struct sf_gpu_instr *instr, uint32_t definition)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;

    if (opcode->flags & SF_GPU_RAY && opcode->signature->definition_count > 1)
        return tied_ray_operand(instr, definition);
    if (definition)
        return UINT32_MAX;
    for (unsigned i = 0; i < opcode->signature->operand_count; i++)
        if (opcode->signature->operands[i].role == SF_GPU_TIED)
            return i;
    if (sf_gpu_opcode_in(opcode, SF_GPU_BUFFER))
        return 3;
    return opcode->format == SF_GPU_MIMG || (opcode->format == SF_GPU_SMEM && opcode->flags & SF_GPU_ATOMIC)
               ? 2
               : UINT32_MAX;
}

uint32_t sf_gpu_tied_operand(const struct sf_gpu_instr *instr, uint32_t definition)
{
    bool in_second = instr->second && definition >= instr->first_definitions;
    struct sf_gpu_instr view = instr->second ? sf_gpu_half(instr, in_second) : sf_gpu_without_masks(instr);

    if (definition >= instr->definitions.count || !view.opcode->signature)
        return UINT32_MAX;

    uint32_t index = tied_slot(&view, definition - (in_second ? instr->first_definitions : 0));

    if (index >= view.operands.count || view.operands.data[index].kind == SF_GPU_UNDEF)
        return UINT32_MAX;
    return index + (in_second ? instr->first_operands : 0);
}

bool sf_gpu_has_strict_wqm(const struct sf_gpu_instr *instr)
{
    return sf_gpu_has(instr, SF_GPU_MOD(STRICT_WQM)) ||
           (instr->operands.count > 3 && instr->operands.data[3].rc.linear);
}

struct sf_gpu_span sf_gpu_ds_operands(const struct sf_gpu_instr *instr)
{
    struct sf_gpu_span span = {0, instr->operands.count};
    const struct sf_gpu_value *last = span.count ? &sf_vec_last(&instr->operands) : NULL;

    if (last && (sf_gpu_is_at(last, SF_GPU_REG_M0) || (last->kind == SF_GPU_UNDEF && sf_gpu_is_sgpr(last))))
        span.count--;
    /* Where there is no address, ACO fills its place: with M0, when that is what the lane's number is added to. */
    if (span.count > instr->opcode->signature->operand_count &&
        (instr->operands.data[0].kind == SF_GPU_UNDEF ||
         (sf_gpu_is_at(instr->operands.data, SF_GPU_REG_M0) && strstr(instr->opcode->name, "_addtid_"))))
        span = (struct sf_gpu_span){1, span.count - 1};
    return span;
}
