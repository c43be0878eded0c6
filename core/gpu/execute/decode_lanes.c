/* Reads the instructions that move values between lanes. Where the text fixes the routes, they are worked out here. */
#include "core/gpu/execute/reader.h"

enum { ROW = 16, HALF = 32 };

static const struct {
    const char *name;
    enum sf_step_kind kind;
    unsigned operands[4];
} instructions[] = {
    {"v_readlane_b32", SF_STEP_READ_LANE, {SF_IN_SGPR | SF_IN_NOTHING, SF_IN_VGPR, SF_IN_SCALAR}},
    {"v_readfirstlane_b32", SF_STEP_READ_FIRST_LANE, {SF_IN_SGPR | SF_IN_NOTHING, SF_IN_VGPR}},
    {"v_writelane_b32", SF_STEP_WRITE_LANE, {SF_IN_VGPR, SF_IN_SCALAR, SF_IN_SCALAR}},
    {"v_permlane16_b32", SF_STEP_PERMUTE_ROW, {SF_IN_VGPR, SF_IN_VGPR, SF_IN_SCALAR, SF_IN_SCALAR}},
    {"v_permlanex16_b32", SF_STEP_PERMUTE_ROWS, {SF_IN_VGPR, SF_IN_VGPR, SF_IN_SCALAR, SF_IN_SCALAR}},
    {"v_permlane16_var_b32", SF_STEP_PERMUTE_ROW, {SF_IN_VGPR, SF_IN_VGPR, SF_IN_VGPR}},
    {"v_permlanex16_var_b32", SF_STEP_PERMUTE_ROWS, {SF_IN_VGPR, SF_IN_VGPR, SF_IN_VGPR}},
    {"v_permlane64_b32", SF_STEP_PERMUTE_HALVES, {SF_IN_VGPR, SF_IN_VGPR}},
    {"ds_swizzle_b32", SF_STEP_SWIZZLE, {SF_IN_VGPR, SF_IN_VGPR}},
    {"ds_bpermute_b32", SF_STEP_GATHER, {SF_IN_VGPR, SF_IN_VGPR, SF_IN_VGPR}},
    {"ds_append", SF_STEP_APPEND, {SF_IN_VGPR}},
    {"ds_consume", SF_STEP_CONSUME, {SF_IN_VGPR}},
};

enum control { QUAD_PERM, DPP8, ROW_SHL, ROW_SHR, ROW_ROR, ROW_SHARE, ROW_XMASK, ROW_MIRROR, ROW_HALF_MIRROR };

static const char *const control_names[] = {"quad_perm", "dpp8",      "row_shl",    "row_shr",        "row_ror",
                                            "row_share", "row_xmask", "row_mirror", "row_half_mirror"};

/* The position that a lane reads within its row, which may be outside it. */
static int dpp_source(enum control control, int argument, int position)
{
    switch (control) {
    case QUAD_PERM:
        return (position & ~3) | (argument >> (position & 3) * 2 & 3);
    case DPP8:
        return (position & ~7) | (argument >> (position & 7) * 3 & 7);
    case ROW_SHL:
        return position + argument;
    case ROW_SHR:
        return position - argument;
    case ROW_ROR:
        return (position + ROW - argument) % ROW;
    case ROW_SHARE:
        return argument;
    case ROW_XMASK:
        return position ^ argument;
    case ROW_MIRROR:
        return position ^ 15;
    default:
        return position ^ 7;
    }
}

const struct sf_routing *sf_decode_dpp(struct sf_kernel_reader *reader)
{
    unsigned control = 0;
    int argument = 0;

    while (control < SF_COUNT(control_names) && !sf_reader_modifier(reader, control_names[control]))
        control++;
    if (control == SF_COUNT(control_names))
        return NULL;
    if (control <= DPP8)
        argument = (int)sf_reader_list(reader, control_names[control], control == DPP8 ? 3 : 2, 0);
    else if (control < ROW_MIRROR)
        argument = (int)sf_reader_number(reader, control_names[control], 0, 0, ROW - 1);

    struct sf_routing *routing = SF_NEW(reader->arena, struct sf_routing);
    int64_t rows = sf_reader_number(reader, "row_mask", 15, 0, 15),
            banks = sf_reader_number(reader, "bank_mask", 15, 0, 15);

    /* llvm-mc sets the bit for `bound_ctrl:0` too. */
    routing->gives_zero = control == DPP8 || sf_reader_modifier(reader, "bound_ctrl");
    routing->fetches_inactive = sf_reader_number(reader, "fi", 0, 0, 1);
    for (int lane = 0; lane < SF_MOST_LANES; lane++) {
        int position = dpp_source(control, argument, lane % ROW);

        routing->from[lane] = (int8_t)(position < 0 || position >= ROW ? -1 : lane / ROW * ROW + position);
        routing->enabled |= (uint64_t)(rows >> lane / ROW & banks >> lane % ROW / 4 & 1) << lane;
    }
    return routing;
}

/* Within each half, a lane reads `(lane & kept | set) ^ flipped`, or else what `quad` says. */
struct swizzle {
    unsigned kept, set, flipped;
    bool is_quad;
    uint64_t quad[4];
};

static bool take_arguments(struct sf_gpu_cursor *cursor, uint64_t *arguments, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!sf_gpu_take_char(cursor, ',') || !sf_gpu_take_decimal(cursor, HALF, &arguments[i]))
            return false;
    return true;
}

static bool take_bit_pattern(struct sf_gpu_cursor *cursor, struct swizzle *swizzle)
{
    for (unsigned bit = HALF / 2; bit; bit /= 2) {
        if (sf_gpu_take_char(cursor, '0'))
            swizzle->kept &= ~bit;
        else if (sf_gpu_take_char(cursor, '1'))
            swizzle->set |= bit;
        else if (sf_gpu_take_char(cursor, 'i'))
            swizzle->flipped |= bit;
        else if (!sf_gpu_take_char(cursor, 'p'))
            return false;
    }
    return true;
}

static bool take_swizzle(struct sf_gpu_cursor *cursor, struct swizzle *swizzle)
{
    uint64_t arguments[2];

    if (sf_gpu_take(cursor, "swizzle(BITMASK_PERM,\""))
        return take_bit_pattern(cursor, swizzle);
    if (sf_gpu_take(cursor, "swizzle(QUAD_PERM")) {
        swizzle->is_quad = true;
        return take_arguments(cursor, swizzle->quad, 4);
    }
    if (sf_gpu_take(cursor, "swizzle(SWAP") && take_arguments(cursor, arguments, 1)) {
        swizzle->flipped = (unsigned)arguments[0];
    } else if (sf_gpu_take(cursor, "swizzle(REVERSE") && take_arguments(cursor, arguments, 1)) {
        swizzle->flipped = (unsigned)arguments[0] - 1;
    } else if (sf_gpu_take(cursor, "swizzle(BROADCAST") && take_arguments(cursor, arguments, 2)) {
        swizzle->kept = HALF - (unsigned)arguments[0];
        swizzle->set = (unsigned)arguments[1];
    } else {
        /* That leaves rotation, whose mask LLVM drops when it prints one, and the FFT pattern. */
        return false;
    }
    return true;
}

static void read_swizzle(struct sf_kernel_reader *reader, struct sf_routing *routing)
{
    const struct sf_modifier *offset = sf_reader_modifier(reader, "offset");
    struct swizzle swizzle = {.kept = offset ? HALF - 1 : 0};

    if (offset) {
        struct sf_gpu_cursor cursor = sf_gpu_cursor_over(offset->value);

        if (!take_swizzle(&cursor, &swizzle))
            sf_reader_lack(reader, "this pattern");
    }
    routing->gives_zero = true;
    for (unsigned lane = 0; lane < SF_MOST_LANES; lane++) {
        unsigned source = swizzle.is_quad ? (lane & ~3u) | (swizzle.quad[lane & 3] & 3)
                                          : ((lane & swizzle.kept) | swizzle.set) ^ swizzle.flipped;

        routing->from[lane] = (int8_t)((lane & HALF) | source % HALF);
    }
}

bool sf_decode_lanes(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step)
{
    size_t row = 0;

    while (row < SF_COUNT(instructions) && strcmp(instructions[row].name, reader->name) != 0)
        row++;
    if (row == SF_COUNT(instructions))
        return false;
    step->kind = instructions[row].kind;
    step->places = SF_NEW_ARRAY(reader->arena, struct sf_place, 4);
    step->lanes = SF_NEW(reader->arena, struct sf_routing);
    step->lanes->enabled = UINT64_MAX;
    sf_reader_split(reader, rest);
    for (unsigned i = 0; i < 4 && instructions[row].operands[i]; i++) {
        struct sf_operand operand = sf_reader_operand(reader, instructions[row].operands[i], 1);

        step->places[i] = sf_operand_as(&operand, U32, false);
    }
    if (step->kind == SF_STEP_SWIZZLE) {
        read_swizzle(reader, step->lanes);
    } else if (sf_starts_with(reader->name, "ds_")) {
        step->offset = (uint32_t)sf_reader_number(reader, "offset", 0, 0, UINT16_MAX);
        step->lanes->gives_zero = true;
    } else if (step->kind == SF_STEP_PERMUTE_ROW || step->kind == SF_STEP_PERMUTE_ROWS) {
        uint32_t op_sel = sf_reader_list(reader, "op_sel", 1, 0);

        step->lanes->fetches_inactive = op_sel & 1;
        step->lanes->gives_zero = op_sel & 2;
    }
    sf_reader_finish(reader);
    return true;
}
