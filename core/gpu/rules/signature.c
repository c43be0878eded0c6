/* Instructions whose opcode lists every definition and operand: their counts, sizes and fixed registers match the
 * list, and they have at most one literal. The scalar ALU and interpolation need little more, and are here too. */
#include "core/gpu/rules/checker.h"

static unsigned count_required(const struct sf_gpu_slot *slots, unsigned count)
{
    while (count && slots[count - 1].flags & SF_GPU_OPTIONAL)
        count--;
    return count;
}

static bool may_have_other_width(const struct sf_gpu_checker *checker, const struct sf_gpu_value *value,
                                 const struct sf_gpu_slot *slot)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;

    /* null is read and written at any width, and scc is read at any. */
    if (sf_gpu_is_at(value, SF_GPU_REG_NULL))
        return slot->dwords <= 2 && value->rc.bytes <= 8;
    if (sf_gpu_is_at(value, SF_GPU_REG_SCC))
        return slot->dwords <= 2 && slot->flags & INLINE;
    if (checker->exact || value->rc.bytes <= 4)
        return false;

    /* Mesa 22.3 gives a borrow an SGPR pair even in wave32, and tests a bit of a whole descriptor. */
    if (slot->role == SF_GPU_MASK)
        return value->rc.bytes == 8 && opcode->format != SF_GPU_VOPC;
    return opcode->format == SF_GPU_SOPC && value == checker->instr->operands.data &&
           sf_starts_with(opcode->name, "s_bitcmp");
}

static void check_slot(struct sf_gpu_checker *checker, const struct sf_gpu_value *value, const struct sf_gpu_slot *slot,
                       bool is_definition)
{
    enum sf_gpu_rule fixed_rule = is_definition ? RULE(DEFINITION_FIXED_REGISTER) : RULE(OPERAND_FIXED_REGISTER);
    enum sf_gpu_rule size_rule = is_definition ? RULE(DEFINITION_SIZE) : RULE(OPERAND_SIZE);
    unsigned fixed = sf_gpu_slot_register(slot), dwords = sf_gpu_slot_dwords(slot, checker->program->wave);

    if (fixed && !sf_gpu_expect_at(checker, fixed_rule, value, fixed))
        return;
    if (slot->role == SF_GPU_TIED)
        sf_gpu_expect_tied(checker, value, 0);
    if (is_definition && value->rc.subdword && value->rc.bytes > 4)
        sf_gpu_fail(checker, RULE(DEFINITION_SIZE), "%s has %u bytes, which only a load can write",
                    sf_gpu_name_of(checker, value), value->rc.bytes);
    else if (sf_gpu_is_constant(value) || sf_gpu_may_have_dwords(value, dwords) ||
             may_have_other_width(checker, value, slot))
        return;
    else if (slot->dwords)
        sf_gpu_expect_dwords(checker, size_rule, value, dwords);
    else
        sf_gpu_fail(checker, size_rule, "%s has %u bits, but a lane mask has %u in wave%u",
                    sf_gpu_name_of(checker, value), value->rc.bytes * 8u, dwords * 32, dwords * 32);
}

bool sf_gpu_encodes_as_literal(const struct sf_gpu_checker *checker, uint32_t operand_index)
{
    const struct sf_gpu_value *operand = &checker->instr->operands.data[operand_index];
    const struct sf_gpu_slot *slot = &checker->instr->opcode->signature->operands[operand_index];

    if (slot->role == SF_GPU_CONSTANT)
        return sf_gpu_is_constant(operand);
    return operand->kind == SF_GPU_LITERAL &&
           !(checker->exact && sf_gpu_literal_is_inline(operand->constant, slot, checker->gfx));
}

/* A literal is the dword after the instruction, and there is only one. */
void sf_gpu_check_literals(struct sf_gpu_checker *checker)
{
    bool has_literal = false;
    uint64_t first = 0;

    for (uint32_t i = 0; i < checker->instr->operands.count; i++) {
        const struct sf_gpu_value *operand = &checker->instr->operands.data[i];

        if (!sf_gpu_is_constant(operand) || !sf_gpu_encodes_as_literal(checker, i))
            continue;

        /* The assembler takes only the low half of a literal for a 16-bit operand. */
        bool half = checker->exact && checker->instr->opcode->signature->operands[i].flags & SF_GPU_HALF;
        uint64_t bits = half ? operand->constant & 0xffff : operand->constant;

        if (operand->constant > UINT32_MAX)
            sf_gpu_fail(checker, RULE(LITERAL_ENCODING), "operand %u does not fit the 32 bits of a literal", i);
        else if (has_literal && (uint32_t)first != bits)
            sf_gpu_fail(checker, RULE(LITERAL_COUNT), "has the literals 0x%x and 0x%x, but there is room for one",
                        (uint32_t)first, (uint32_t)bits);
        first = bits;
        has_literal = true;
    }
}

/* ACO gives some scalar instructions a definition of scc that they do not write. */
static bool has_spare_scc(const struct sf_gpu_instr *instr)
{
    return sf_gpu_opcode_in(instr->opcode, SF_GPU_SALU) && instr->definitions.count == 2 &&
           instr->opcode->signature->definition_count == 1 && sf_gpu_is_at(&instr->definitions.data[1], SF_GPU_REG_SCC);
}

bool sf_gpu_check_signature(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    if (!sf_gpu_expect_counts(checker, count_required(signature->definitions, signature->definition_count),
                              signature->definition_count + has_spare_scc(instr),
                              count_required(signature->operands, signature->operand_count), signature->operand_count))
        return false;
    for (uint32_t i = 0; i < SF_MIN(instr->definitions.count, signature->definition_count); i++)
        check_slot(checker, &instr->definitions.data[i], &signature->definitions[i], true);
    for (uint32_t i = 0; i < instr->operands.count; i++)
        check_slot(checker, &instr->operands.data[i], &signature->operands[i], false);
    sf_gpu_forbid_undef(checker, 0, UINT32_MAX);
    return true;
}

static void check_scalar_value(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value,
                               const struct sf_gpu_slot *slot)
{
    if (sf_gpu_slot_register(slot))
        return;
    if (!sf_gpu_expect(checker, rule, value, slot->flags & ANY_KIND) || slot->role == SF_GPU_TIED)
        return;

    if (slot->flags & SF_GPU_ONLY_M0 && !sf_gpu_is_constant(value)) {
        sf_gpu_expect_at(checker, RULE(OPERAND_FIXED_REGISTER), value, SF_GPU_REG_M0);
        return;
    }

    /* Only a field that takes constants is wide enough to name scc. */
    bool reachable = sf_gpu_is_at(value, SF_GPU_REG_SCC)
                         ? slot->flags & INLINE || (!checker->exact && rule == RULE(SALU_OPERAND_TYPE))
                         : slot->flags & SF_GPU_TAKES_SPECIAL;

    if (sf_gpu_is_special(value) && !reachable)
        sf_gpu_fail(checker, rule, "%s is a special register that %s cannot name there", sf_gpu_name_of(checker, value),
                    checker->instr->opcode->name);
}

/* s_waitcnt_vscnt and its kin name the null register, which Mesa 22.3 lists as a definition. */
static bool waits_on_null_definition(const struct sf_gpu_instr *instr)
{
    return instr->opcode->format == SF_GPU_SOPK && !instr->opcode->signature->definition_count &&
           instr->definitions.count == 1 && !instr->operands.count &&
           sf_gpu_is_at(&instr->definitions.data[0], SF_GPU_REG_NULL);
}

/* s_waitcnt waits on the counters from before GFX12, and each later opcode on those in its name. */
static void check_counters(struct sf_gpu_checker *checker)
{
    const char *name = checker->instr->opcode->name;

    sf_vec_for (modifier, &checker->instr->modifiers) {
        const struct sf_gpu_spelling *spelling = modifier->spelling;
        int size = (int)strlen(spelling->prefix) - 1;
        bool has_counter = !spelling->first_gfx && strcmp(name, "s_waitcnt") == 0;

        if (spelling->kind != SF_GPU_MOD_COUNTER || !sf_gpu_opcode_in(checker->instr->opcode, spelling->formats))
            continue;
        for (const char *word = name; (word = strchr(word, '_'));)
            has_counter |= strncmp(++word, spelling->prefix, (size_t)size) == 0;
        if (!has_counter)
            sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s does not wait on %.*s", name, size, spelling->prefix);
    }
}

void sf_gpu_check_salu(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    if (waits_on_null_definition(instr) || !sf_gpu_check_signature(checker))
        return;
    for (uint32_t i = 0; i < SF_MIN(instr->definitions.count, signature->definition_count); i++)
        check_scalar_value(checker, RULE(SALU_DEFINITION_TYPE), &instr->definitions.data[i],
                           &signature->definitions[i]);
    for (uint32_t i = 0; i < instr->operands.count; i++)
        check_scalar_value(checker, RULE(SALU_OPERAND_TYPE), &instr->operands.data[i], &signature->operands[i]);
    if (sf_gpu_has(instr, SF_GPU_MOD(COUNTER)))
        check_counters(checker);

    /* The further constants of p_constaddr_addlo are notes to ACO's assembler. */
    if (instr->opcode->name[0] != 'p' || instr->opcode->format != SF_GPU_SOP2)
        sf_gpu_check_literals(checker);
    if (sf_gpu_has(instr, SF_GPU_MOD(IMMEDIATE)) && !(instr->opcode->flags & SF_GPU_HAS_IMMEDIATE) &&
        instr->opcode->format != SF_GPU_SOPP)
        sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s has no immediate", instr->opcode->name);
    if (sf_gpu_modifier_value(instr, SF_GPU_MOD_IMMEDIATE, 0) & ~15 &&
        sf_starts_with(instr->opcode->name, "s_set_gpr_idx"))
        sf_gpu_fail(checker, RULE(MODIFIER_VALUE), "the mode of %s has 4 bits", instr->opcode->name);
}

void sf_gpu_check_interpolation(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (!sf_gpu_check_signature(checker))
        return;
    if (sf_gpu_has(instr, SF_GPU_MOD(HIGH)) && !(instr->opcode->flags & SF_GPU_NARROW) && checker->exact)
        sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s reads a whole attribute, so it has no high",
                    instr->opcode->name);
    sf_gpu_expect(checker, RULE(INTERP_OPERAND_TYPE), &instr->definitions.data[0], VGPR);
    for (uint32_t i = 0; i < instr->operands.count; i++) {
        const struct sf_gpu_slot *slot = &instr->opcode->signature->operands[i];
        const struct sf_gpu_value *operand = &instr->operands.data[i];

        if (slot->role != SF_GPU_M0 && sf_gpu_expect(checker, RULE(INTERP_OPERAND_TYPE), operand, slot->flags) &&
            operand->constant > 2)
            sf_gpu_fail(checker, RULE(INTERP_OPERAND_TYPE), "operand %u must pick P10, P20 or P0 by 0, 1 or 2", i);
    }
}
