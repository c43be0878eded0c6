/* Valid hardware instructions. Each starts as the plainest form of its opcode, and then takes those random edits that
 * leave it valid, so the checker alone knows which combinations are allowed. */
#include "fuzzers/generate/gpu/instr.h"

struct sf_gpu_maker sf_gpu_editor_for(struct sf_arena *arena, struct sf_choices *choices,
                                      const struct sf_gpu_program *program)
{
    struct sf_gpu_maker maker = {arena, choices, program, .report = {.arena = arena, .terse = true}};

    maker.zones[SF_GPU_SGPR].count = sf_gpu_sgpr_count(program->gfx);
    maker.zones[SF_GPU_VGPR].count = SF_GPU_VGPR_COUNT;
    return maker;
}

struct sf_gpu_maker sf_gpu_maker_for(struct sf_arena *arena, struct sf_choices *choices,
                                     const struct sf_gpu_program *program)
{
    struct sf_gpu_maker maker = sf_gpu_editor_for(arena, choices, program);
    unsigned generation = sf_gpu_generation_bit(program->gfx);

    for (size_t i = 0; i < sf_gpu_hardware_opcode_count; i++) {
        const struct sf_gpu_opcode *opcode = &sf_gpu_hardware_opcodes[i];

        if (opcode->format == SF_GPU_VOPD && program->wave != 32)
            continue;
        if (opcode->generations & generation && !(opcode->flags & SF_GPU_DUMPS_ONLY) && opcode->name[0] != 'p')
            sf_vec_push(arena, &maker.opcodes[opcode->format], opcode);
    }
    return maker;
}

bool sf_gpu_try_instr(struct sf_gpu_maker *maker, const struct sf_gpu_instr *instr)
{
    maker->report.diagnostics.count = maker->report.error_count = maker->report.unsupported_count = 0;
    sf_gpu_check_instr(maker->program, instr, &maker->report);
    return !maker->report.diagnostics.count;
}

const struct sf_gpu_opcode *sf_gpu_choose_opcode(struct sf_gpu_maker *maker, uint32_t formats, uint32_t flags)
{
    unsigned present[SF_GPU_FORMAT_COUNT], count = 0;

    for (unsigned format = 0; format < SF_GPU_FORMAT_COUNT; format++)
        if (formats >> format & 1 && maker->opcodes[format].count)
            present[count++] = format;

    unsigned first = sf_choose(maker->choices, count);

    for (unsigned i = 0; i < count; i++) {
        unsigned format = present[(first + i) % count];
        uint32_t size = maker->opcodes[format].count, start = sf_choose(maker->choices, size);

        for (uint32_t j = 0; j < size; j++)
            if ((maker->opcodes[format].data[(start + j) % size]->flags & flags) == flags)
                return maker->opcodes[format].data[(start + j) % size];
    }
    return NULL;
}

static void add_operand(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, struct sf_gpu_value value)
{
    sf_vec_push(maker->arena, &instr->operands, value);
}

static void add_register(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, enum sf_gpu_bank bank, unsigned dwords)
{
    add_operand(maker, instr, sf_gpu_choose_register(maker, bank, dwords * 4));
}

static bool maybe_modifier(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, unsigned percent, const char *word)
{
    bool chosen = sf_chance(maker->choices, percent);

    if (chosen)
        sf_gpu_set_modifier(maker->arena, instr, word);
    return chosen;
}

static struct sf_gpu_value plain_value(struct sf_gpu_maker *maker, const struct sf_gpu_instr *instr,
                                       const struct sf_gpu_slot *slot)
{
    unsigned fixed = slot->role == SF_GPU_MASK ? SF_GPU_REG_VCC : sf_gpu_slot_register(slot);
    unsigned bytes = 4 * sf_gpu_slot_dwords(slot, maker->program->wave);

    if (fixed)
        return sf_gpu_register_at(sf_gpu_class_of(SF_GPU_SGPR, bytes), fixed);
    if (slot->flags & SF_GPU_ONLY_M0)
        return sf_gpu_register_at(sf_gpu_class_of(SF_GPU_SGPR, bytes), SF_GPU_REG_M0);
    if (slot->role == SF_GPU_TIED && instr->definitions.count)
        return instr->definitions.data[0];
    if (slot->role == SF_GPU_CONSTANT)
        return sf_gpu_choose_literal(maker);
    if (!(slot->flags & (SF_GPU_TAKES_VGPR | SF_GPU_TAKES_SGPR)))
        return sf_gpu_constant(sf_choose(maker->choices, 3));
    return sf_gpu_choose_register(maker, slot->flags & SF_GPU_TAKES_VGPR ? SF_GPU_VGPR : SF_GPU_SGPR, bytes);
}

static void add_definitions(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    for (unsigned i = 0; i < signature->definition_count; i++)
        sf_vec_push(maker->arena, &instr->definitions, plain_value(maker, instr, &signature->definitions[i]));
}

static void add_operands(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, unsigned first)
{
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    for (unsigned i = first; i < signature->operand_count; i++)
        add_operand(maker, instr, plain_value(maker, instr, &signature->operands[i]));
}

static void make_alu(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;

    add_definitions(maker, instr);
    add_operands(maker, instr, 0);
    if (opcode->flags & SF_GPU_LANE_ACCESS && instr->operands.count > 1 && sf_chance(maker->choices, 50))
        instr->operands.data[1] = sf_gpu_constant(sf_choose(maker->choices, maker->program->wave));
    if (opcode->flags & SF_GPU_MIX && opcode->flags & SF_GPU_NARROW)
        instr->definitions.data[0] = sf_gpu_choose_register(maker, SF_GPU_VGPR, 2);
    if (opcode->flags & SF_GPU_HAS_IMMEDIATE)
        sf_gpu_set_modifier(maker->arena, instr, sf_printf(maker->arena, "imm:%u", sf_choose(maker->choices, 16)));
    if (sf_gpu_opcode_in(opcode, SF_GPU_IN(VINTRP) | SF_GPU_IN(LDSDIR)))
        sf_gpu_choose_modifier(maker, instr, SF_GPU_MOD_ATTRIBUTE);
}

/* The opcode takes whichever half it can. Many draws break a rule of the pair, and are made again. */
static void make_pair(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    struct sf_gpu_instr second = {instr->opcode};
    const struct sf_gpu_opcode *other = sf_gpu_choose_opcode(maker, SF_GPU_IN(VOPD), 0);

    if (instr->opcode->flags & SF_GPU_SECOND_ONLY)
        instr->opcode = other;
    else
        second.opcode = other;
    make_alu(maker, instr);
    make_alu(maker, &second);
    if (instr->operands.count > 2 && second.operands.count > 2 && sf_gpu_is_constant(&instr->operands.data[2]) &&
        sf_gpu_is_constant(&second.operands.data[2]))
        second.operands.data[2] = instr->operands.data[2];
    instr->second = second.opcode;
    instr->first_definitions = (uint16_t)instr->definitions.count;
    instr->first_operands = (uint16_t)instr->operands.count;
    sf_vec_append(maker->arena, &instr->definitions, second.definitions.data, second.definitions.count);
    sf_vec_append(maker->arena, &instr->operands, second.operands.data, second.operands.count);
}

/* An atomic that returns nothing has no definition. Except in the flat formats, the result replaces the data. */
static void finish_atomic(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr, uint32_t data_index)
{
    if (!(instr->opcode->flags & SF_GPU_ATOMIC))
        return;
    if (!maybe_modifier(maker, instr, 50, maker->program->gfx >= SF_GFX12 ? "atomic_return" : "glc"))
        instr->definitions.count = 0;
    else if (!sf_gpu_opcode_in(instr->opcode, SF_GPU_FLAT_LIKE))
        instr->definitions.data[0].reg.byte = instr->operands.data[data_index].reg.byte;
}

static void make_smem(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    bool constant_offset = sf_chance(maker->choices, 60);

    add_definitions(maker, instr);
    if (!signature->operand_count)
        return;
    add_register(maker, instr, SF_GPU_SGPR, signature->operands[0].dwords);
    if (constant_offset)
        add_operand(maker, instr, sf_gpu_constant(4 * sf_choose(maker->choices, 200)));
    else
        add_register(maker, instr, SF_GPU_SGPR, 1);
    add_operands(maker, instr, 1);
    if (constant_offset && maker->program->gfx >= SF_GFX9 && sf_chance(maker->choices, 25))
        add_register(maker, instr, SF_GPU_SGPR, 1);
    finish_atomic(maker, instr, 2);
}

static void make_ds(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    add_definitions(maker, instr);
    add_operands(maker, instr, 0);
    if (maybe_modifier(maker, instr, instr->opcode->flags & SF_GPU_GDS_ONLY ? 100 : 0, "gds") ||
        maker->program->gfx < SF_GFX9)
        add_operand(maker, instr, sf_gpu_register_at(sf_gpu_class_of(SF_GPU_SGPR, 4), SF_GPU_REG_M0));
}

static void make_buffer(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    if (instr->opcode->flags & SF_GPU_NO_ADDRESS)
        return;

    unsigned address = maybe_modifier(maker, instr, maker->program->gfx <= SF_GFX7 ? 15 : 0, "addr64") ? 2 : 0;

    if (!address) {
        address += maybe_modifier(maker, instr, 60, "offen");
        address += maybe_modifier(maker, instr, 30, "idxen");
    }
    add_definitions(maker, instr);
    if (instr->opcode->flags & SF_GPU_HAS_TFE && maybe_modifier(maker, instr, 10, "tfe"))
        instr->definitions.data[0] =
            sf_gpu_choose_register(maker, SF_GPU_VGPR, instr->definitions.data[0].rc.bytes + 4);
    add_register(maker, instr, SF_GPU_SGPR, 4);
    add_operand(maker, instr,
                address ? sf_gpu_choose_register(maker, SF_GPU_VGPR, address * 4) : sf_gpu_undef(SF_GPU_VGPR, 4));
    add_operand(maker, instr,
                sf_chance(maker->choices, 50) ? sf_gpu_constant(0) : sf_gpu_choose_register(maker, SF_GPU_SGPR, 4));
    add_operands(maker, instr, 0);
    if (instr->opcode->format == SF_GPU_MTBUF) {
        sf_gpu_set_modifier(maker->arena, instr, sf_chance(maker->choices, 50) ? "dfmt:32" : "dfmt:16_16");
        sf_gpu_set_modifier(maker->arena, instr, sf_chance(maker->choices, 50) ? "nfmt:float" : "nfmt:uint");
    }
    finish_atomic(maker, instr, 3);
}

static void add_image_address(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    enum sf_gfx gfx = maker->program->gfx;
    unsigned dwords = sf_choose_between(maker->choices, 1, 12),
             most_parts = sf_gpu_image_address_fields(instr->opcode, gfx);

    if (instr->opcode->flags & SF_GPU_RAY && gfx >= (sf_chance(maker->choices, 50) ? SF_GFX11 : SF_GFX12)) {
        for (const uint8_t *part = sf_gpu_ray_parts(instr); *part; part++)
            add_register(maker, instr, SF_GPU_VGPR, *part);
        return;
    }
    if (gfx >= SF_GFX10)
        dwords = sf_gpu_image_address_dwords(instr);
    while (gfx < SF_GFX10 && !(instr->opcode->address >> dwords & 1))
        dwords = dwords % 16 + 1;
    if (gfx >= SF_GFX10 && sf_chance(maker->choices, 50) && !(gfx >= SF_GFX11 && instr->opcode->flags & SF_GPU_RAY))
        for (unsigned parts = 1; parts < most_parts && dwords > 1; parts++, dwords--)
            add_register(maker, instr, SF_GPU_VGPR, 1);
    add_register(maker, instr, SF_GPU_VGPR, dwords);
}

static void make_image(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;
    enum sf_gfx gfx = maker->program->gfx;
    bool stores = opcode->signature->operand_count, wide = sf_chance(maker->choices, 40);

    if (opcode->flags & SF_GPU_COMPARE_SWAP)
        sf_gpu_set_modifier(maker->arena, instr, wide ? "dmask:xyzw" : "dmask:xy");
    else if (opcode->flags & (SF_GPU_ATOMIC | SF_GPU_GATHER))
        sf_gpu_set_modifier(maker->arena, instr, !wide ? "dmask:x" : stores ? "dmask:xy" : "dmask:z");
    else if (!(opcode->flags & SF_GPU_RAY))
        sf_gpu_choose_modifier(maker, instr, SF_GPU_MOD_DMASK);
    if (strstr(opcode->name, "msaa"))
        sf_gpu_set_modifier(maker->arena, instr, "2dmsaa");
    else if (!(opcode->flags & SF_GPU_RAY))
        sf_gpu_choose_modifier(maker, instr, SF_GPU_MOD_DIM);
    maybe_modifier(maker, instr, gfx >= SF_GFX9 ? 15 : 0, "a16");
    maybe_modifier(maker, instr, opcode->flags & SF_GPU_HAS_D16 ? 20 : 0, "d16");
    maybe_modifier(maker, instr, stores || opcode->flags & SF_GPU_RAY ? 0 : 10, "tfe");

    unsigned dwords = sf_gpu_image_data_dwords(instr, sf_gpu_modifier_value(instr, SF_GPU_MOD_DMASK, 15), gfx);
    struct sf_gpu_value data = sf_gpu_choose_register(maker, SF_GPU_VGPR, dwords * 4);

    for (unsigned i = 0; i < opcode->signature->definition_count; i++)
        sf_vec_push(maker->arena, &instr->definitions, data);
    add_register(maker, instr, SF_GPU_SGPR, opcode->flags & SF_GPU_RAY ? 4 : 8);
    add_operand(maker, instr,
                opcode->flags & SF_GPU_SAMPLER ? sf_gpu_choose_register(maker, SF_GPU_SGPR, 16)
                                               : sf_gpu_undef(SF_GPU_SGPR, 16));
    add_operand(maker, instr, stores || sf_gpu_has(instr, SF_GPU_MOD(TFE)) ? data : sf_gpu_undef(SF_GPU_VGPR, 4));
    add_image_address(maker, instr);
    for (uint32_t i = 0; i + 1 < instr->definitions.count; i++)
        instr->definitions.data[i] = instr->operands.data[sf_gpu_tied_operand(instr, i)];
    finish_atomic(maker, instr, 2);
}

static void make_flat(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    const struct sf_gpu_opcode *opcode = instr->opcode;
    bool is_scratch = opcode->format == SF_GPU_SCRATCH;
    bool has_scalar = opcode->format != SF_GPU_FLAT && sf_chance(maker->choices, 50);

    if (!opcode->signature->definition_count && !opcode->signature->operand_count)
        return;
    add_definitions(maker, instr);
    if (opcode->flags & SF_GPU_NO_ADDRESS || (is_scratch && has_scalar))
        add_operand(maker, instr, sf_gpu_undef(SF_GPU_VGPR, 4));
    else
        add_register(maker, instr, SF_GPU_VGPR, is_scratch || has_scalar ? 1 : 2);
    if (has_scalar)
        add_register(maker, instr, SF_GPU_SGPR, is_scratch ? 1 : 2);
    else
        add_operand(maker, instr, sf_gpu_undef(SF_GPU_SGPR, 4));
    add_operands(maker, instr, 0);
    finish_atomic(maker, instr, 2);
}

static void add_masks(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    bool undefined = sf_chance(maker->choices, 30);

    for (unsigned i = 0; i < 2; i++)
        add_operand(maker, instr,
                    undefined ? sf_gpu_undef(SF_GPU_SGPR, 4)
                              : sf_gpu_choose_register(maker, SF_GPU_SGPR, maker->program->wave / 8));
    if (instr->opcode->format != SF_GPU_EXP)
        sf_gpu_set_modifier(maker->arena, instr, "disable_wqm");
}

static struct sf_gpu_instr make_plain(struct sf_gpu_maker *maker, const struct sf_gpu_opcode *opcode)
{
    struct sf_gpu_instr instr = {opcode};

    if (opcode->format == SF_GPU_VOPD)
        make_pair(maker, &instr);
    else if (opcode->format == SF_GPU_SMEM)
        make_smem(maker, &instr);
    else if (opcode->format == SF_GPU_DS)
        make_ds(maker, &instr);
    else if (sf_gpu_opcode_in(opcode, SF_GPU_BUFFER))
        make_buffer(maker, &instr);
    else if (opcode->format == SF_GPU_MIMG)
        make_image(maker, &instr);
    else if (sf_gpu_opcode_in(opcode, SF_GPU_FLAT_LIKE))
        make_flat(maker, &instr);
    else
        make_alu(maker, &instr);
    if (opcode->format == SF_GPU_EXP)
        sf_gpu_set_modifier(maker->arena, &instr, sf_chance(maker->choices, 50) ? "mrt0" : "pos0");
    if (sf_gpu_opcode_in(opcode, SF_GPU_VMEM | SF_GPU_IN(EXP)) && instr.operands.count && sf_chance(maker->choices, 20))
        add_masks(maker, &instr);
    sf_gpu_set_modifier(maker->arena, &instr, "enc:any");
    return instr;
}

static bool is_ordinary(const sf_gpu_value_vec *values)
{
    sf_vec_for (value, values)
        if (value->rc.linear || (value->rc.subdword && value->rc.bytes > 2))
            return false;
    return true;
}

/* The rules allow more than any compiler would write; a generated instruction keeps the shape of its opcode. */
static bool keeps_shape(const struct sf_gpu_instr *before, const struct sf_gpu_instr *after)
{
    if (after->opcode != before->opcode || after->definitions.count != before->definitions.count ||
        after->operands.count != before->operands.count || !is_ordinary(&after->definitions) ||
        !is_ordinary(&after->operands))
        return false;
    for (uint32_t i = 0; after->opcode->format == SF_GPU_DS && i < after->operands.count; i++)
        if (after->operands.data[i].kind == SF_GPU_UNDEF)
            return false;
    return true;
}

struct sf_gpu_instr sf_gpu_make_instr(struct sf_gpu_maker *maker, const struct sf_gpu_opcode *opcode)
{
    struct sf_gpu_instr instr;
    unsigned edits = sf_choose(maker->choices, sf_gpu_opcode_in(opcode, SF_GPU_VALU | SF_GPU_IN(VOPD)) ? 10 : 5);

    /* A few plain forms are unlucky, such as a 16-bit opcode that cannot reach the VGPR that it drew. */
    for (unsigned attempt = 0; attempt < 200; attempt++) {
        instr = make_plain(maker, opcode);
        if (sf_gpu_try_instr(maker, &instr))
            break;
    }
    while (edits--) {
        struct sf_gpu_instr edited = sf_gpu_instr_copy(maker->arena, &instr);

        sf_gpu_edit_instr(maker, &edited);
        if (keeps_shape(&instr, &edited) && sf_gpu_try_instr(maker, &edited))
            instr = edited;
    }
    return instr;
}

void sf_gpu_drop_encoding(struct sf_gpu_maker *maker, struct sf_gpu_instr *instr)
{
    struct sf_gpu_instr dropped = sf_gpu_instr_copy(maker->arena, instr);

    for (uint32_t i = dropped.modifiers.count; i-- > 0;)
        if (dropped.modifiers.data[i].spelling->kind == SF_GPU_MOD_ENCODING)
            sf_gpu_remove_modifier(&dropped, i);
    if (sf_gpu_try_instr(maker, &dropped))
        *instr = dropped;
}
