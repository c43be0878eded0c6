/* Random values and modifiers, and edits that put them into an instruction. */
#include "core/base/text.h"
#include "fuzzers/generate/gpu/instr.h"

struct sf_gpu_value sf_gpu_register_at(struct sf_gpu_class rc, unsigned number)
{
    bool named = rc.bank == SF_GPU_SGPR && (number == SF_GPU_REG_SCC || number == SF_GPU_REG_NULL ||
                                            (rc.bytes == 8 && (number == SF_GPU_REG_VCC || number == SF_GPU_REG_EXEC)));

    /* The name of a pair does not give its width, nor does a register say that it is linear. */
    return (struct sf_gpu_value){.rc = rc,
                                 .reg = {rc.bank, named ? 0 : rc.bytes, number * 4},
                                 .flags = (named && number != SF_GPU_REG_SCC) || rc.linear ? SF_GPU_CLASS_GIVEN : 0};
}

struct sf_gpu_value sf_gpu_choose_register(struct sf_gpu_maker *maker, enum sf_gpu_bank bank, unsigned bytes)
{
    struct sf_gpu_span zone = maker->zones[bank];
    unsigned dwords = (bytes + 3) / 4, alignment = bank == SF_GPU_SGPR ? sf_gpu_sgpr_alignment(dwords) : 1;
    unsigned number = zone.first + sf_choose(maker->choices, zone.count > dwords ? zone.count - dwords + 1 : 1);

    return sf_gpu_register_at(sf_gpu_class_of(bank, bytes), number - number % alignment);
}

struct sf_gpu_value sf_gpu_choose_inline(struct sf_gpu_maker *maker)
{
    unsigned floats = SF_GPU_INLINE_FLOAT_COUNT - (maker->program->gfx < SF_GFX8);

    if (sf_chance(maker->choices, 30))
        return sf_gpu_constant(sf_gpu_inline_floats[sf_choose(maker->choices, floats)].single);
    if (sf_chance(maker->choices, 50))
        return sf_gpu_constant(sf_choose(maker->choices, 5));
    return sf_gpu_constant(sf_choose(maker->choices, 81) - 16);
}

struct sf_gpu_value sf_gpu_choose_literal(struct sf_gpu_maker *maker)
{
    static const uint32_t usual[] = {65, 0xff, 0x100, 0x1234, 0x7bff, 0xffffffef, 0x7fffff80, 0x3e800100, 0x40490fdb};
    uint32_t bits = (uint32_t)sf_choose_bits(maker->choices, 32);

    /* With this bit pattern, neither the whole value nor its low half is an inline constant. */
    return sf_gpu_constant(sf_chance(maker->choices, 60) ? SF_PICK(maker->choices, usual) : (bits & ~0x100u) | 0x280);
}

static int32_t choose_number(struct sf_gpu_maker *maker, const struct sf_gpu_spelling *spelling)
{
    static const int32_t offsets[] = {0,     4,     16,       255,      256,       1020,     2047,  2048,
                                      4095,  4096,  8191,     65535,    65536,     -4,       -2048, -2049,
                                      -4096, -4097, 0x7fffff, 0x800000, -0x800000, -0x800001};
    int32_t offset = SF_PICK(maker->choices, offsets);

    if (spelling->most > 0xffff || spelling->least < 0)
        return offset < spelling->least || offset > spelling->most ? 8 : offset;
    if (sf_chance(maker->choices, 3))
        return spelling->most + 1;
    return (int32_t)sf_choose_between(maker->choices, spelling->least, spelling->most);
}

static const char *spell(struct sf_gpu_maker *maker, const struct sf_gpu_spelling *spelling)
{
    static const char *const selections[] = {"dword",  "dword",  "uword0", "uword1", "sword0", "sword1",
                                             "ubyte0", "ubyte1", "ubyte2", "ubyte3", "sbyte0", "sbyte3"};
    struct sf_text text = {.arena = maker->arena};
    unsigned channels = sf_choose_between(maker->choices, 1, 15);

    sf_text_add(&text, spelling->prefix);
    switch (spelling->syntax) {
    case SF_GPU_NUMBER:
        sf_text_printf(&text, "%d", choose_number(maker, spelling));
        break;
    case SF_GPU_LANES:
        for (int32_t lane = 0; lane <= spelling->most; lane++)
            sf_text_printf(&text, "%c%u", lane ? ',' : '[', sf_choose(maker->choices, spelling->most + 1));
        sf_text_char(&text, ']');
        break;
    case SF_GPU_SELECTION:
        sf_text_add(&text, SF_PICK(maker->choices, selections));
        break;
    case SF_GPU_CHANNELS:
    case SF_GPU_ENABLES:
        for (unsigned i = 0; i < 4; i++)
            if (channels >> i & 1 || spelling->syntax == SF_GPU_ENABLES)
                sf_text_char(&text,
                             (channels >> i & 1 ? spelling->syntax == SF_GPU_ENABLES ? "rgba" : "xyzw" : "****")[i]);
        break;
    case SF_GPU_ATTRIBUTE:
        sf_text_printf(&text, "%u.%c", sf_choose(maker->choices, 32), "xyzw"[channels % 4]);
        break;
    default:
        break;
    }
    return sf_text_string(&text);
}

static void add_some_modifier(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, uint64_t kinds, uint32_t formats)
{
    uint8_t candidates[UINT8_MAX];
    size_t count = 0;

    for (size_t i = 0; i < sf_gpu_spelling_count; i++) {
        const struct sf_gpu_spelling *spelling = &sf_gpu_spellings[i];

        if (kinds >> spelling->kind & 1 && spelling->formats & formats && spelling->syntax != SF_GPU_ANYTHING)
            candidates[count++] = (uint8_t)i;
    }
    if (count)
        sf_gpu_set_modifier(maker->arena, instr,
                            spell(maker, &sf_gpu_spellings[candidates[sf_choose(maker->choices, count)]]));
}

void sf_gpu_choose_modifier(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, enum sf_gpu_modifier_kind kind)
{
    add_some_modifier(maker, instr, (uint64_t)1 << kind, 1u << instr->opcode->format);
}

static void add_modifier(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    /* Each group is as likely as the next, however many spellings it has. */
    static const uint64_t vector_groups[] = {
        SF_GPU_MOD(CLAMP), SF_GPU_MOD(OMOD),     SF_GPU_SDWA_MODIFIERS, SF_GPU_MOD(DPP16),
        SF_GPU_MOD(DPP8),  SF_GPU_MOD(ENCODING), SF_GPU_MOD(OPSEL_HI),  UINT64_MAX,
    };
    uint64_t never =
        SF_GPU_MOD(TARGET_BLOCK) | SF_GPU_MOD(COUNTER) | SF_GPU_MOD(LDS) | SF_GPU_MOD(NOTE) | maker->banned_modifiers;
    uint64_t kinds =
        sf_gpu_opcode_in(instr->opcode, SF_GPU_VALU) ? SF_PICK(maker->choices, vector_groups) : ~SF_GPU_MOD(ENCODING);

    add_some_modifier(maker, instr, kinds & ~never,
                      sf_chance(maker->choices, 3) ? UINT32_MAX : 1u << instr->opcode->format);
}

static void toggle_source_modifier(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    static const uint32_t plain[] = {SF_GPU_NEG, SF_GPU_ABS, SF_GPU_NEG, SF_GPU_HI};
    static const uint32_t mixed[] = {SF_GPU_NEG, SF_GPU_ABS, SF_GPU_LO, SF_GPU_HI};
    static const uint32_t packed[] = {SF_GPU_NEG_LOW, SF_GPU_NEG_HIGH, SF_GPU_LOW_FROM_HIGH, SF_GPU_HIGH_FROM_LOW};
    const uint32_t *flags = instr->opcode->flags & SF_GPU_MIX       ? mixed
                            : instr->opcode->format == SF_GPU_VOP3P ? packed
                                                                    : plain;
    struct sf_gpu_value *operand = &instr->operands.data[sf_choose(maker->choices, instr->operands.count)];
    uint32_t flag = flags[sf_choose(maker->choices, 4)];

    operand->flags ^= flag;
    operand->flags &= ~(flag == SF_GPU_HI ? SF_GPU_LO : flag == SF_GPU_LO ? SF_GPU_HI : 0);
}

void sf_gpu_edit_modifiers(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    uint32_t index = sf_choose(maker->choices, instr->modifiers.count);

    if (sf_gpu_opcode_in(instr->opcode, SF_GPU_VALU) && instr->operands.count && sf_chance(maker->choices, 40))
        toggle_source_modifier(maker, instr);
    else if (instr->modifiers.count && instr->modifiers.data[index].spelling->kind != SF_GPU_MOD_ENCODING &&
             sf_chance(maker->choices, 25))
        sf_gpu_remove_modifier(instr, index);
    else
        add_modifier(maker, instr);
}

static struct sf_gpu_value special_register(struct sf_gpu_maker *maker, unsigned bytes)
{
    static const uint8_t singles[] = {SF_GPU_REG_VCC,  SF_GPU_REG_VCC + 1,  SF_GPU_REG_M0, SF_GPU_REG_NULL,
                                      SF_GPU_REG_EXEC, SF_GPU_REG_EXEC + 1, SF_GPU_REG_SCC};
    static const uint8_t pairs[] = {SF_GPU_REG_VCC, SF_GPU_REG_EXEC};

    if (bytes > 4)
        return sf_gpu_register_at(sf_gpu_class_of(SF_GPU_SGPR, 8), SF_PICK(maker->choices, pairs));
    return sf_gpu_register_at(sf_gpu_class_of(SF_GPU_SGPR, 4), SF_PICK(maker->choices, singles));
}

/* Off its alignment, past the end of its bank, inside a register, or onto a register that does not suit it. */
static void displace(struct sf_gpu_maker *maker, struct sf_gpu_value *value)
{
    unsigned end = sf_gpu_is_sgpr(value) ? sf_gpu_sgpr_count(maker->program->gfx) : SF_GPU_VGPR_COUNT;
    unsigned step = sf_choose_between(maker->choices, 1, 3);

    switch (sf_choose(maker->choices, 8)) {
    case 0:
        value->reg.byte = (end - step + 1) * 4;
        break;
    case 1:
        value->reg.bank = sf_gpu_is_sgpr(value) || value->rc.subdword ? SF_GPU_VGPR : SF_GPU_SGPR;
        value->flags |= SF_GPU_CLASS_GIVEN;
        break;
    default:
        value->reg.byte += value->rc.subdword && !maker->whole_registers ? step : 4 * step;
    }
}

static struct sf_gpu_value other_register(struct sf_gpu_maker *maker, enum sf_gpu_bank bank, unsigned bytes)
{
    static const uint8_t sizes[] = {4, 4, 8, 8, 12, 16, 20, 32};
    static const uint8_t narrow_sizes[] = {1, 2, 2, 2, 3, 6, 10};
    unsigned whole = (bytes + 3) / 4 * 4;
    struct sf_gpu_value value;

    switch (sf_choose(maker->choices, 12)) {
    case 0:
    case 1:
    case 2:
    case 3:
        return sf_gpu_choose_register(maker, bank == SF_GPU_VGPR ? SF_GPU_SGPR : SF_GPU_VGPR, whole);
    case 4:
    case 5:
        return sf_gpu_choose_register(maker, bank, SF_PICK(maker->choices, sizes));
    case 6:
        return special_register(maker, bytes);
    case 7:
        value = sf_gpu_choose_register(maker, SF_GPU_VGPR, SF_PICK(maker->choices, narrow_sizes));
        value.reg.byte += value.rc.bytes <= 2 && !maker->whole_registers ? 2 * sf_choose(maker->choices, 2) : 0;
        return value;
    case 8:
        value = sf_gpu_choose_register(maker, SF_GPU_VGPR, whole);
        value.rc.linear = sf_chance(maker->choices, 50);
        return sf_gpu_register_at(value.rc, value.reg.byte / 4);
    case 9:
        return sf_gpu_choose_register(maker, bank, bank == SF_GPU_VGPR ? bytes : whole);
    default:
        value = sf_gpu_choose_register(maker, bank, bank == SF_GPU_VGPR ? bytes : whole);
        displace(maker, &value);
        return value;
    }
}

static struct sf_gpu_value other_operand(struct sf_gpu_maker *maker, const struct sf_gpu_instr *instr,
                                         enum sf_gpu_bank bank, unsigned bytes)
{
    static const uint32_t notable[] = {8,        16,       32,        SF_GPU_INVERSE_TWO_PI, 0x400, 0xfffff, 0x100000,
                                       0x7fffff, 0x800000, 0xfffffffc};

    switch (sf_choose(maker->choices, 16)) {
    case 0:
    case 1:
        return sf_gpu_choose_inline(maker);
    case 2:
    case 3:
    case 4:
        return sf_gpu_choose_literal(maker);
    case 5:
        return sf_gpu_constant(SF_PICK(maker->choices, notable));
    case 6:
        return sf_gpu_undef(bank, bytes);
    case 7:
        if (instr->operands.count)
            return instr->operands.data[sf_choose(maker->choices, instr->operands.count)];
        return sf_gpu_undef(bank, bytes);
    default:
        return other_register(maker, bank, bytes);
    }
}

static void replace_value(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, struct sf_gpu_value *value,
                          bool is_definition)
{
    enum sf_gpu_bank bank = value->rc.bank ? value->rc.bank : SF_GPU_SGPR;
    unsigned bytes = SF_MIN(value->rc.bytes ? value->rc.bytes : 4, 64);

    *value = is_definition ? other_register(maker, bank, bytes) : other_operand(maker, instr, bank, bytes);
}

static void change_count(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    bool definitions = sf_chance(maker->choices, 35);
    sf_gpu_value_vec *values = definitions ? &instr->definitions : &instr->operands;
    enum sf_gpu_bank bank = sf_chance(maker->choices, 70) ? SF_GPU_VGPR : SF_GPU_SGPR;

    if (values->count && sf_chance(maker->choices, 50))
        sf_gpu_remove_value(values, sf_chance(maker->choices, 70) ? values->count - 1 : 0);
    else
        sf_vec_push(maker->arena, values, sf_gpu_choose_register(maker, bank, 4));
}

/* A neighbour in the table is usually a relative, and may be from another generation. */
static void change_opcode(struct sf_gpu_maker *maker, const struct sf_gpu_opcode **changed)
{
    for (unsigned attempt = 0; attempt < 64; attempt++) {
        size_t index = sf_choose(maker->choices, attempt < 8 ? 16 : sf_gpu_hardware_opcode_count);

        if (attempt < 8)
            index += (size_t)(*changed - sf_gpu_hardware_opcodes) + sf_gpu_hardware_opcode_count - 8;

        const char *name = sf_gpu_hardware_opcodes[index % sf_gpu_hardware_opcode_count].name;
        const struct sf_gpu_opcode *opcode = sf_gpu_opcode_find(sf_bytes_of(name), maker->program->gfx);

        if (opcode != *changed && opcode->format == (*changed)->format && name[0] != 'p') {
            *changed = opcode;
            return;
        }
    }
}

/* A pair has no modifiers. Its faults come of where its values lie relative to each other. */
static void reuse_register(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    const sf_gpu_value_vec *models = sf_chance(maker->choices, 30) ? &instr->definitions : &instr->operands;
    const struct sf_gpu_value *model = &models->data[sf_choose(maker->choices, models->count)];
    struct sf_gpu_value *operand = &instr->operands.data[sf_choose(maker->choices, instr->operands.count)];

    if (model->reg.bank == SF_GPU_VGPR)
        *operand = sf_gpu_register_at(model->rc, model->reg.byte / 4 ^ sf_choose(maker->choices, 2) * 4);
}

void sf_gpu_edit_instr(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    bool is_pseudo = instr->opcode->format == SF_GPU_PSEUDO;
    bool pairs = instr->second && instr->second->format == SF_GPU_VOPD;
    unsigned choice = sf_choose(maker->choices, 100);

    if (choice < 45 && instr->operands.count)
        replace_value(maker, instr, &instr->operands.data[sf_choose(maker->choices, instr->operands.count)], false);
    else if (choice < 60 && instr->definitions.count)
        replace_value(maker, instr, &instr->definitions.data[sf_choose(maker->choices, instr->definitions.count)],
                      true);
    else if (choice >= 95 || (is_pseudo && choice < 85))
        change_count(maker, instr);
    else if (choice >= 87 && !is_pseudo)
        change_opcode(maker, pairs && sf_chance(maker->choices, 50) ? &instr->second : &instr->opcode);
    else if (pairs && choice < 80 && instr->operands.count && instr->definitions.count)
        reuse_register(maker, instr);
    else
        sf_gpu_edit_modifiers(maker, instr);
}
