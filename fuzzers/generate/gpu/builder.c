/* Values, their registers, and binding hardware instructions to them. */
#include "fuzzers/generate/gpu/builder.h"

enum { MOST_LIVE = 40 };

static const struct sf_gpu_opcode *opcode_named(const struct sf_gpu_builder *builder, const char *name)
{
    return sf_gpu_opcode_find(sf_bytes_of(name), builder->program->gfx);
}

void sf_gpu_begin(struct sf_gpu_builder *builder, const char *opcode)
{
    builder->instr = (struct sf_gpu_instr){opcode_named(builder, opcode)};
}

void sf_gpu_add_operand(struct sf_gpu_builder *builder, struct sf_gpu_value operand)
{
    sf_vec_push(builder->maker.arena, &builder->instr.operands, operand);
}

static void append(struct sf_gpu_builder *builder)
{
    sf_vec_push(builder->maker.arena, &sf_vec_last(&builder->program->blocks).instrs, builder->instr);
    builder->emitted++;
}

static bool overlaps(const struct sf_gpu_value *value, enum sf_gpu_bank bank, unsigned first, unsigned dwords)
{
    unsigned start = value->reg.byte / 4;

    return value->reg.bank == bank && start < first + dwords && first < start + sf_gpu_dwords(value);
}

static void evict(struct sf_gpu_builder *builder, const struct sf_gpu_value *definition)
{
    for (uint32_t i = builder->live.count; i-- > 0;)
        if (overlaps(&builder->live.data[i].value, definition->reg.bank, definition->reg.byte / 4,
                     sf_gpu_dwords(definition)))
            builder->live.data[i] = sf_vec_pop(&builder->live);
}

/* Makes the definitions of the instruction available to later ones. */
static void publish(struct sf_gpu_builder *builder, bool held)
{
    sf_vec_for (definition, &builder->instr.definitions) {
        evict(builder, definition);
        if (definition->temp)
            sf_vec_push(builder->maker.arena, &builder->live,
                        (struct sf_gpu_live){*definition, builder->program->blocks.count - 1, held});
    }
}

void sf_gpu_emit(struct sf_gpu_builder *builder)
{
    append(builder);
    publish(builder, false);
    sf_vec_for (live, &builder->live)
        live->held = false;
    while (builder->live.count > MOST_LIVE) {
        struct sf_gpu_live *forgotten = &builder->live.data[sf_choose(builder->maker.choices, builder->live.count)];

        if (forgotten->loop_depth)
            return;
        *forgotten = sf_vec_pop(&builder->live);
    }
}

void sf_gpu_emit_pinned(struct sf_gpu_builder *builder)
{
    append(builder);
    publish(builder, false);
    sf_vec_last(&builder->live).loop_depth = 1;
}

static bool is_free(const struct sf_gpu_builder *builder, enum sf_gpu_bank bank, unsigned first, unsigned dwords)
{
    sf_vec_for (live, &builder->live)
        if ((live->held || live->loop_depth) && overlaps(&live->value, bank, first, dwords))
            return false;
    sf_vec_for (definition, &builder->instr.definitions)
        if (overlaps(definition, bank, first, dwords))
            return false;
    return true;
}

/* Where a value may start: at a byte that leaves `offset` when divided by `period`. */
struct placement {
    unsigned period, offset;
};

static const struct placement anywhere = {4, 0};

/* A value keeps its place inside a register, and in a dual-issue pair its bank, which the rules were met with. */
static struct placement placement_of(const struct sf_gpu_instr *instr, const struct sf_gpu_value *value)
{
    unsigned period = instr->second && sf_gpu_is_vgpr(value) ? 16 : 4;

    return (struct placement){period, value->reg.byte % period};
}

/* The first byte of free registers. Loops pin single registers in the lower half of a bank only, and no instruction
 * holds enough to fill the rest. */
static unsigned find_free(struct sf_gpu_builder *builder, struct sf_gpu_class rc, struct placement placement)
{
    unsigned dwords = (rc.bytes + 3u) / 4, first = placement.offset / 4;
    unsigned step = rc.bank == SF_GPU_SGPR ? sf_gpu_sgpr_alignment(dwords) : placement.period / 4;
    unsigned places =
        ((rc.bank == SF_GPU_SGPR ? SF_GPU_BUILDER_SGPRS : SF_GPU_BUILDER_VGPRS) - dwords - first) / step + 1;
    unsigned start = sf_choose(builder->maker.choices, places);

    for (unsigned i = 0; i < places; i++)
        if (is_free(builder, rc.bank, first + (start + i) % places * step, dwords))
            return (start + i) % places * step * 4 + placement.offset;
    return placement.offset;
}

struct sf_gpu_value sf_gpu_define_at(struct sf_gpu_builder *builder, struct sf_gpu_class rc, unsigned number)
{
    struct sf_gpu_value value = sf_gpu_register_at(rc, number);

    /* As in ACO, exec and null hold no temporaries. */
    if (rc.bank == SF_GPU_VGPR || number <= SF_GPU_REG_M0 || number == SF_GPU_REG_SCC) {
        value.temp = ++builder->last_temp;
        value.flags = 0;
    }
    sf_vec_push(builder->maker.arena, &builder->instr.definitions, value);
    return value;
}

struct sf_gpu_value sf_gpu_define(struct sf_gpu_builder *builder, struct sf_gpu_class rc)
{
    return sf_gpu_define_at(builder, rc, find_free(builder, rc, anywhere) / 4);
}

static struct sf_gpu_value piece_of(struct sf_gpu_builder *builder, struct sf_gpu_class rc, unsigned bytes)
{
    sf_vec_for (live, &builder->live)
        if (live->value.rc.bytes == bytes && !live->value.rc.linear && !sf_gpu_is_named(&live->value) &&
            (sf_gpu_is_sgpr(&live->value) || rc.bank == SF_GPU_VGPR) && sf_chance(builder->maker.choices, 30))
            return live->value;
    if (bytes == 1)
        return (struct sf_gpu_value){SF_GPU_INLINE, 1, .constant = sf_choose(builder->maker.choices, 64)};
    return sf_gpu_choose_inline(&builder->maker);
}

/* Emits a new value ahead of the instruction being built, at a byte of its bank. */
static struct sf_gpu_value make_value(struct sf_gpu_builder *builder, struct sf_gpu_class rc, unsigned byte)
{
    struct sf_gpu_instr interrupted = builder->instr;

    sf_gpu_begin(builder, rc.linear                       ? "p_start_linear_vgpr"
                          : rc.bytes > 4 || rc.bytes == 3 ? "p_create_vector"
                                                          : "p_parallelcopy");
    for (unsigned left = rc.linear ? 0 : rc.bytes, bytes; left; left -= bytes) {
        bytes = left >= 4 ? 4 : left >= 2 ? 2 : 1;
        sf_gpu_add_operand(builder, piece_of(builder, rc, bytes));
    }
    sf_gpu_define_at(builder, rc, byte / 4);
    builder->instr.definitions.data[0].reg.byte = byte;

    struct sf_gpu_value value = builder->instr.definitions.data[0];

    append(builder);
    publish(builder, true);
    builder->instr = interrupted;
    return value;
}

static struct sf_gpu_value use_placed(struct sf_gpu_builder *builder, struct sf_gpu_class rc,
                                      struct placement placement)
{
    uint32_t count = builder->live.count, start = sf_choose(builder->maker.choices, count);

    for (uint32_t i = 0; i < count; i++) {
        struct sf_gpu_live *live = &builder->live.data[(start + i) % count];

        /* One half of a pair may be about to overwrite what it holds. */
        if (live->held && builder->instr.second && rc.bank == SF_GPU_VGPR)
            continue;
        if (sf_gpu_same_class(live->value.rc, rc) && live->value.reg.byte % placement.period == placement.offset &&
            !sf_gpu_is_named(&live->value)) {
            live->held = true;
            return live->value;
        }
    }
    return make_value(builder, rc, find_free(builder, rc, placement));
}

struct sf_gpu_value sf_gpu_use(struct sf_gpu_builder *builder, struct sf_gpu_class rc)
{
    return use_placed(builder, rc, anywhere);
}

struct sf_gpu_value sf_gpu_use_at(struct sf_gpu_builder *builder, struct sf_gpu_class rc, unsigned number)
{
    struct sf_gpu_value bare = sf_gpu_register_at(rc, number);

    if (number > SF_GPU_REG_M0 && number != SF_GPU_REG_SCC)
        return bare;
    sf_vec_for (live, &builder->live) {
        if (!overlaps(&live->value, SF_GPU_SGPR, number, sf_gpu_dwords(&bare)))
            continue;
        if (sf_gpu_is_at(&live->value, number) && sf_gpu_same_class(live->value.rc, rc)) {
            live->held = true;
            return live->value;
        }
        /* One instruction may read both vcc and a half of it. */
        if (live->held)
            return bare;
    }
    return make_value(builder, rc, number * 4);
}

static bool same_register(const struct sf_gpu_value *a, const struct sf_gpu_value *b)
{
    return a->kind == SF_GPU_REGISTER && b->kind == SF_GPU_REGISTER && sf_gpu_same_class(a->rc, b->rc) &&
           a->reg.byte == b->reg.byte;
}

static struct sf_gpu_value bind_operand(struct sf_gpu_builder *builder, const struct sf_gpu_instr *instr,
                                        uint32_t index)
{
    const struct sf_gpu_value *operand = &instr->operands.data[index];

    if (operand->kind != SF_GPU_REGISTER)
        return *operand;

    /* A tied operand is a new value, with room for the definition that replaces it. */
    for (uint32_t i = 0; i < instr->definitions.count && !sf_gpu_is_named(operand); i++) {
        struct sf_gpu_class room =
            sf_gpu_class_of(operand->rc.bank, SF_MAX(operand->rc.bytes, instr->definitions.data[i].rc.bytes));

        if (index == sf_gpu_tied_operand(instr, i))
            return make_value(builder, operand->rc, find_free(builder, room, placement_of(instr, operand)));
    }

    /* A repeated SGPR counts once on the constant bus, so it must stay repeated. */
    for (uint32_t i = 0; i < index; i++)
        if (same_register(operand, &instr->operands.data[i]))
            return builder->instr.operands.data[i];
    if (sf_gpu_is_named(operand))
        return sf_gpu_use_at(builder, operand->rc, operand->reg.byte / 4);
    return use_placed(builder, operand->rc, placement_of(instr, operand));
}

void sf_gpu_emit_bound(struct sf_gpu_builder *builder, struct sf_gpu_instr instr)
{
    builder->instr = instr;
    builder->instr.operands = builder->instr.definitions = (sf_gpu_value_vec){0};
    for (uint32_t i = 0; i < instr.operands.count; i++) {
        struct sf_gpu_value operand = bind_operand(builder, &instr, i);

        operand.flags = (operand.flags & ~SF_GPU_SOURCE_FLAGS) | (instr.operands.data[i].flags & SF_GPU_SOURCE_FLAGS);
        sf_gpu_add_operand(builder, operand);
    }
    for (uint32_t i = 0; i < instr.definitions.count; i++) {
        const struct sf_gpu_value *definition = &instr.definitions.data[i];
        uint32_t tied = sf_gpu_tied_operand(&instr, i), byte = definition->reg.byte;

        if (!sf_gpu_is_named(definition))
            byte = tied < instr.operands.count ? builder->instr.operands.data[tied].reg.byte
                                               : find_free(builder, definition->rc, placement_of(&instr, definition));
        sf_gpu_define_at(builder, definition->rc, byte / 4);
        sf_vec_last(&builder->instr.definitions).reg.byte += definition->reg.byte % 4;
    }
    sf_gpu_emit(builder);
}

/* Branches and the end of the program belong to the control flow. */
static bool ends_block(const struct sf_gpu_opcode *opcode)
{
    return opcode->format <= SF_GPU_SOPP &&
           (strstr(opcode->name, "branch") || strstr(opcode->name, "endpgm") || strstr(opcode->name, "pc_b64"));
}

void sf_gpu_emit_subject(struct sf_gpu_builder *builder, struct sf_gpu_subject subject)
{
    const struct sf_gpu_opcode *opcode = NULL;

    if (subject.pseudo) {
        sf_gpu_emit_pseudo(builder, subject.pseudo);
        return;
    }
    for (unsigned attempt = 0; attempt < 8 && (!opcode || ends_block(opcode)); attempt++)
        opcode = sf_gpu_choose_opcode(&builder->maker, subject.formats, subject.flags);
    if (!opcode || ends_block(opcode))
        return;

    struct sf_gpu_instr instr = sf_gpu_make_instr(&builder->maker, opcode);

    if (!(builder->features & SF_GPU_WITH_ENCODINGS) || sf_chance(builder->maker.choices, 50))
        sf_gpu_drop_encoding(&builder->maker, &instr);
    builder->instr = instr;
    if (builder->bare)
        append(builder);
    else
        sf_gpu_emit_bound(builder, instr);
}
