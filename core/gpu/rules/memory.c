/* SMEM, MUBUF, MTBUF, DS, FLAT, GLOBAL, SCRATCH and exports: each field names registers of one kind and number. */
#include "core/gpu/rules/checker.h"

static void check_offset(struct sf_gpu_checker *checker, int64_t offset)
{
    struct sf_gpu_range range = sf_gpu_offset_range(checker->instr->opcode, checker->gfx);

    if (offset < range.least || offset > range.most)
        sf_gpu_fail(checker, RULE(MEMORY_OFFSET), "has the offset %lld, but on GFX%s it must be from %lld to %lld",
                    (long long)offset, sf_gfx_name(checker->gfx), (long long)range.least, (long long)range.most);
}

/* GFX12 has one field of three bits, which an atomic reads as flags and any other access as a number. */
static void check_hint(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_opcode *opcode = instr->opcode;
    int32_t hint = sf_gpu_modifier_value(instr, SF_GPU_MOD_TEMPORAL, 0);
    bool returns = sf_gpu_has(instr, SF_GPU_MOD(ATOMIC_RETURN)), cascades = sf_gpu_has(instr, SF_GPU_MOD(CASCADE));

    if (opcode->flags & SF_GPU_ATOMIC) {
        if (hint > SF_GPU_NON_TEMPORAL)
            sf_gpu_fail(checker, RULE(MEMORY_CACHE_POLICY), "an atomic has no temporal hint but non_temporal");
        else if (returns && cascades)
            sf_gpu_fail(checker, RULE(MEMORY_CACHE_POLICY), "an atomic that returns a value cannot be deferred");
    } else if (returns || cascades) {
        sf_gpu_fail(checker, RULE(MEMORY_CACHE_POLICY), "has the hint of an atomic, which %s is not", opcode->name);
    } else if (opcode->format == SF_GPU_SMEM ? hint > SF_GPU_LAST_SCALAR_HINT
                                             : hint == SF_GPU_LAST_HINT && !opcode->signature->operand_count) {
        sf_gpu_fail(checker, RULE(MEMORY_CACHE_POLICY), "%s has no temporal hint %d", opcode->name, hint);
    }
}

void sf_gpu_check_cache_policy(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    bool is_gfx12 = checker->gfx >= SF_GFX12;
    bool asks = sf_gpu_has(instr, is_gfx12 ? SF_GPU_MOD(ATOMIC_RETURN) : SF_GPU_MOD(GLC));

    if (checker->exact && instr->opcode->flags & SF_GPU_RAY && sf_gpu_has(instr, SF_GPU_CACHE_MODIFIERS))
        sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "the assembler has no cache policy for %s", instr->opcode->name);
    else if (is_gfx12)
        check_hint(checker);
    if (instr->opcode->flags & SF_GPU_ATOMIC && asks != (instr->definitions.count > 0))
        sf_gpu_fail(checker, RULE(MEMORY_ATOMIC_RETURN),
                    asks ? "%s makes it return a value, but it has no definition"
                         : "has a definition, but returns a value only with %s",
                    is_gfx12 ? "atomic_return" : "glc");
}

/* Checks the counts of an instruction that has `fixed` operands before its data, and up to `spare` after it. */
static bool expect_layout(struct sf_gpu_checker *checker, unsigned fixed, unsigned spare)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    bool optional = signature->definitions[0].flags & SF_GPU_OPTIONAL || sf_gpu_has(instr, SF_GPU_MOD(LDS));
    unsigned operands = fixed + signature->operand_count;

    return sf_gpu_expect_counts(checker, optional ? 0 : signature->definition_count, signature->definition_count,
                                operands, operands + spare);
}

/* ACO may define all of a compare-and-swap's data registers, of which the hardware writes half. */
static void check_result(struct sf_gpu_checker *checker, enum sf_gpu_rule type_rule, unsigned extra_dwords)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_slot *slot = instr->opcode->signature->definitions;
    const struct sf_gpu_value *result = instr->definitions.data;

    if (!instr->definitions.count || !sf_gpu_expect(checker, type_rule, result, slot->flags))
        return;
    if (instr->opcode->flags & SF_GPU_COMPARE_SWAP && !sf_gpu_opcode_in(instr->opcode, SF_GPU_FLAT_LIKE) &&
        sf_gpu_dwords(result) == 2u * slot->dwords)
        return;

    /* ACO gets the alignment that a load of three SGPRs needs by defining four. */
    if (instr->opcode->format == SF_GPU_SMEM && slot->dwords == 3 && result->rc.bytes == 16 && !checker->exact)
        return;
    sf_gpu_expect_dwords(checker, RULE(DEFINITION_SIZE), result,
                         sf_gpu_slot_dwords(slot, checker->program->wave) + extra_dwords);
}

static void check_data(struct sf_gpu_checker *checker, enum sf_gpu_rule type_rule, const struct sf_gpu_value *data,
                       const struct sf_gpu_slot *slot)
{
    /* Mesa 22.3 may store the front of a longer vector without taking it out first. */
    bool stores_front =
        !checker->exact && sf_gpu_dwords(data) > slot->dwords && !checker->instr->opcode->signature->definition_count;

    if (sf_gpu_expect(checker, type_rule, data, slot->flags) && !stores_front)
        sf_gpu_expect_dwords(checker, RULE(OPERAND_SIZE), data, slot->dwords);
}

static void check_smem_offsets(struct sf_gpu_checker *checker, bool has_second)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *offset = &instr->operands.data[1];

    if (sf_gpu_is_constant(offset))
        check_offset(checker,
                     checker->gfx >= SF_GFX9 ? sf_sign_extend(offset->constant, 32) : (uint32_t)offset->constant);
    else
        sf_gpu_expect_registers(checker, RULE(SMEM_OFFSET), offset, SGPR | CONSTANT, 1);
    if (!has_second)
        return;
    if (checker->gfx < SF_GFX9)
        sf_gpu_fail(checker, RULE(SMEM_OFFSET), "has two offsets, but GFX%s takes one", sf_gfx_name(checker->gfx));
    else if (sf_gpu_expect(checker, RULE(SMEM_OFFSET), offset, CONSTANT))
        sf_gpu_expect_registers(checker, RULE(SMEM_OFFSET), &sf_vec_last(&instr->operands), SGPR, 1);
}

void sf_gpu_check_smem(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    bool has_address = signature->operand_count, has_data = signature->operand_count > 1;

    if (!expect_layout(checker, has_address, has_address))
        return;
    sf_gpu_forbid_undef(checker, 0, UINT32_MAX);
    sf_gpu_check_cache_policy(checker);
    check_result(checker, RULE(SMEM_DATA), 0);
    if (checker->exact && sf_gpu_has(instr, SF_GPU_CACHE_MODIFIERS)) {
        if (!has_address || (!has_data && !signature->definition_count))
            sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s moves no data, so it has no cache policy",
                        instr->opcode->name);
        else if (checker->gfx < SF_GFX8)
            sf_gpu_fail(checker, RULE(MODIFIER_GENERATION), "scalar memory has no cache policy before GFX8");
    }
    if ((instr->definitions.count && sf_gpu_is_special(instr->definitions.data)) ||
        (has_data && sf_gpu_is_special(&instr->operands.data[2])))
        sf_gpu_fail(checker, RULE(SMEM_DATA), "scalar memory cannot reach m0, exec or scc");
    if (!has_address)
        return;
    sf_gpu_expect_registers(checker, RULE(SMEM_BASE), instr->operands.data, SGPR, signature->operands[0].dwords);
    check_smem_offsets(checker, instr->operands.count > 2u + has_data);
    if (has_data)
        check_data(checker, RULE(SMEM_DATA), &instr->operands.data[2], &signature->operands[1]);
    if (has_data && instr->definitions.count)
        sf_gpu_expect_tied(checker, &instr->operands.data[2], 0);
}

static void check_buffer_address(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *address = &instr->operands.data[1];
    bool addr64 = sf_gpu_has(instr, SF_GPU_MOD(ADDR64));
    unsigned dwords = sf_gpu_has(instr, SF_GPU_MOD(OFFEN)) + sf_gpu_has(instr, SF_GPU_MOD(IDXEN));

    if (!sf_gpu_expect(checker, RULE(BUFFER_ADDRESS), address, VGPR))
        return;
    if (addr64 && dwords)
        sf_gpu_fail(checker, RULE(BUFFER_ADDRESS), "addr64 does not go with offen or idxen");
    else if ((addr64 || dwords) && address->kind == SF_GPU_UNDEF)
        sf_gpu_fail(checker, RULE(BUFFER_ADDRESS), "operand 1 is undef, but offen, idxen or addr64 reads it");
    else if (addr64 || dwords)
        sf_gpu_expect_dwords(checker, RULE(BUFFER_ADDRESS), address, addr64 ? 2 : dwords);
    else if (address->kind != SF_GPU_UNDEF && checker->exact)
        sf_gpu_fail(checker, RULE(BUFFER_ADDRESS), "has an address, but no offen, idxen or addr64 to read it");
}

/* GFX12's field holds only a register's number. ACO encodes 0 as null. */
static void check_scalar_offset(struct sf_gpu_checker *checker, const struct sf_gpu_value *offset)
{
    if (sf_gpu_expect_registers(checker, RULE(BUFFER_SCALAR_OFFSET), offset, SGPR | INLINE, 1) &&
        checker->gfx >= SF_GFX12 && (offset->constant || sf_gpu_is_at(offset, SF_GPU_REG_SCC)))
        sf_gpu_fail(checker, RULE(BUFFER_SCALAR_OFFSET), "operand 2 must be an SGPR or 0 on GFX12");
}

static void check_buffer_result(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *result = instr->definitions.data;
    bool narrow = instr->opcode->flags & SF_GPU_NARROW, tfe = sf_gpu_has(instr, SF_GPU_MOD(TFE));

    if (tfe && (!instr->definitions.count || instr->opcode->flags & SF_GPU_ATOMIC ||
                (checker->exact && !(instr->opcode->flags & SF_GPU_HAS_TFE))))
        sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s has no tfe", instr->opcode->name);
    if (!instr->definitions.count)
        return;
    if (result->rc.subdword && !narrow)
        sf_gpu_fail(checker, RULE(BUFFER_D16), "%s writes whole registers, but its definition has %u bytes",
                    instr->opcode->name, result->rc.bytes);
    else if (narrow && result->rc.bytes > 8u + 4 * tfe && checker->gfx != SF_GFX8)
        sf_gpu_fail(checker, RULE(BUFFER_D16), "%s loads at most 8 bytes, but its definition has %u",
                    instr->opcode->name, result->rc.bytes);
    else
        check_result(checker, RULE(BUFFER_DATA), tfe);
}

void sf_gpu_check_buffer(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    const struct sf_gpu_value *operands = instr->operands.data;

    if (instr->opcode->flags & SF_GPU_NO_ADDRESS) {
        sf_gpu_expect_counts(checker, 0, 0, 0, 0);
        return;
    }
    /* A load may be given the earlier value of its registers, or m0 when it loads to LDS. */
    if (!expect_layout(checker, 3, !signature->operand_count))
        return;
    sf_gpu_forbid_undef(checker, 0, 1);
    sf_gpu_forbid_undef(checker, 2, UINT32_MAX);
    sf_gpu_expect_registers(checker, RULE(BUFFER_RESOURCE), &operands[0], SGPR, 4);
    check_buffer_address(checker);
    check_scalar_offset(checker, &operands[2]);
    check_offset(checker, sf_gpu_modifier_value(instr, SF_GPU_MOD_OFFSET, 0));
    sf_gpu_check_cache_policy(checker);
    check_buffer_result(checker);
    if (signature->operand_count)
        check_data(checker, RULE(BUFFER_DATA), &operands[3], signature->operands);
    else if (instr->operands.count > 3 && (instr->definitions.count || !sf_gpu_is_at(&operands[3], SF_GPU_REG_M0)))
        sf_gpu_expect(checker, RULE(BUFFER_DATA), &operands[3], VGPR);
    if (instr->operands.count > 3 && instr->definitions.count)
        sf_gpu_expect_tied(checker, &operands[3], 0);
}

static void check_ds_modifiers(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    uint32_t flags = instr->opcode->flags;
    int64_t first = sf_gpu_modifier_value(instr, SF_GPU_MOD_OFFSET0, 0);
    int64_t second = sf_gpu_modifier_value(instr, SF_GPU_MOD_OFFSET1, 0);
    bool gds = sf_gpu_has(instr, SF_GPU_MOD(GDS));

    /* An opcode with one offset has the second as its high byte. */
    check_offset(checker, flags & SF_GPU_TWO_OFFSETS ? SF_MAX(first, second) : first | second << 8);
    if (flags & SF_GPU_NO_ADDRESS && (first || second))
        sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s has no offset", instr->opcode->name);
    if (flags & (gds ? SF_GPU_LDS_ONLY : SF_GPU_GDS_ONLY) && checker->gfx < SF_GFX12)
        sf_gpu_fail(checker, RULE(DS_GDS), "%s works only %s gds", instr->opcode->name, gds ? "without" : "with");
}

static void check_ds_data(struct sf_gpu_checker *checker, uint32_t index)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    for (const struct sf_gpu_slot *slot = signature->operands; slot < signature->operands + signature->operand_count;
         slot++) {
        uint32_t first = index;
        const struct sf_gpu_value *operand = &instr->operands.data[first];
        struct sf_gpu_value joined = sf_gpu_take_joined(instr, &index);

        if (slot->role == SF_GPU_TIED)
            sf_gpu_expect_tied(checker, operand, 0);
        if (index > first + 1 && !sf_gpu_may_have_dwords(&joined, slot->dwords))
            sf_gpu_fail(checker, RULE(OPERAND_SIZE), "operands %u to %u have %u bits, but %s needs %u there", first,
                        index - 1, joined.rc.bytes * 8u, instr->opcode->name, slot->dwords * 32u);
        else if (index == first + 1 && slot == signature->operands)
            sf_gpu_expect_dwords(checker, RULE(OPERAND_SIZE), operand, slot->dwords);
        else if (index == first + 1)
            check_data(checker, RULE(DS_OPERAND_TYPE), operand, slot);
    }
}

void sf_gpu_check_ds(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;
    struct sf_gpu_span vgprs = sf_gpu_ds_operands(instr);
    unsigned wanted = instr->operands.count - vgprs.count + signature->operand_count;
    bool has_optional = signature->definitions[1].flags & SF_GPU_OPTIONAL;
    uint32_t before = checker->breaches;

    for (uint32_t i = 0; i < vgprs.count; i++) {
        sf_gpu_expect(checker, RULE(DS_OPERAND_TYPE), &instr->operands.data[vgprs.first + i], VGPR);
        wanted += i && instr->operands.data[vgprs.first + i - 1].flags & SF_GPU_JOINS_NEXT;
    }
    if (checker->breaches != before || !sf_gpu_expect_counts(checker, signature->definition_count - has_optional,
                                                             signature->definition_count, wanted, wanted))
        return;
    check_ds_data(checker, vgprs.first);
    for (uint32_t i = 0; i < instr->definitions.count; i++)
        if (sf_gpu_expect(checker, RULE(DS_DEFINITION_TYPE), &instr->definitions.data[i], VGPR) &&
            !(instr->opcode->flags & SF_GPU_GDS_ONLY && !checker->exact))
            sf_gpu_expect_dwords(checker, RULE(DEFINITION_SIZE), &instr->definitions.data[i],
                                 signature->definitions[i].dwords);
    check_ds_modifiers(checker);
}

static void check_flat_addresses(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;
    const struct sf_gpu_value *vector = &checker->instr->operands.data[0], *scalar = &checker->instr->operands.data[1];
    bool has_vector = vector->kind != SF_GPU_UNDEF, has_scalar = scalar->kind != SF_GPU_UNDEF;
    bool is_scratch = opcode->format == SF_GPU_SCRATCH, needs_none = opcode->flags & SF_GPU_NO_ADDRESS;

    if (opcode->format == SF_GPU_FLAT && has_scalar) {
        sf_gpu_fail(checker, RULE(FLAT_SCALAR_ADDRESS), "operand 1 must be undef, since FLAT has no scalar address");
        return;
    }
    if (sf_gpu_expect(checker, RULE(FLAT_SCALAR_ADDRESS), scalar, SGPR) && has_scalar)
        sf_gpu_expect_dwords(checker, RULE(FLAT_SCALAR_ADDRESS), scalar, is_scratch ? 1 : 2);
    if (sf_gpu_is_at(scalar, SF_GPU_REG_EXEC + 1))
        sf_gpu_fail(checker, RULE(FLAT_SCALAR_ADDRESS), "operand 1 cannot be exec_hi, whose number means no address");
    else if (sf_gpu_is_at(scalar, SF_GPU_REG_EXEC) && !is_scratch && checker->exact)
        sf_gpu_fail(checker, RULE(FLAT_SCALAR_ADDRESS), "the assembler takes no address from exec");
    if (!sf_gpu_expect(checker, RULE(FLAT_ADDRESS), vector, VGPR))
        return;
    if (!is_scratch && has_vector == needs_none)
        sf_gpu_fail(checker, RULE(FLAT_ADDRESS), "operand 0 must %s", needs_none ? "be undef" : "not be undef");
    else if (has_vector)
        sf_gpu_expect_dwords(checker, RULE(FLAT_ADDRESS), vector, is_scratch || has_scalar ? 1 : 2);
    if (is_scratch && has_vector == has_scalar && checker->gfx < (has_vector ? SF_GFX11 : SF_GFX10_3))
        sf_gpu_fail(checker, RULE(SCRATCH_ADDRESS), "has %s, but GFX%s needs exactly one",
                    has_vector ? "two addresses" : "no address", sf_gfx_name(checker->gfx));
}

void sf_gpu_check_flat(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_signature *signature = instr->opcode->signature;

    /* The opcodes that control GFX12's caches move no data, and need no address. */
    if (!signature->definition_count && !signature->operand_count && !instr->operands.count) {
        if (sf_gpu_expect_counts(checker, 0, 0, 0, 0))
            sf_gpu_check_cache_policy(checker);
        if (sf_gpu_has(instr, SF_GPU_MOD(OFFSET)))
            sf_gpu_fail(checker, RULE(MODIFIER_FORMAT), "%s has no offset", instr->opcode->name);
        return;
    }
    if (!expect_layout(checker, 2, sf_gpu_has(instr, SF_GPU_MOD(LDS))))
        return;
    sf_gpu_forbid_undef(checker, 2, UINT32_MAX);
    check_flat_addresses(checker);
    check_offset(checker, sf_gpu_modifier_value(instr, SF_GPU_MOD_OFFSET, 0));
    sf_gpu_check_cache_policy(checker);
    check_result(checker, RULE(FLAT_DATA), 0);
    if (signature->operand_count)
        check_data(checker, RULE(FLAT_DATA), &instr->operands.data[2], signature->operands);
}

static bool has_export_target(enum sf_gfx gfx, int32_t target)
{
    enum { POSITION_4 = 16, PRIMITIVE = 20, PARAMETER_0 = 32 };

    if (target >= PARAMETER_0)
        return gfx < SF_GFX11;
    return target < POSITION_4 || gfx >= (target > PRIMITIVE ? SF_GFX11 : SF_GFX10);
}

void sf_gpu_check_export(struct sf_gpu_checker *checker)
{
    enum { NULL_TARGET = 9 };
    const struct sf_gpu_instr *instr = checker->instr;
    int32_t target = sf_gpu_modifier_value(instr, SF_GPU_MOD_EXPORT_TARGET, 0);

    /* An export of a row has m0 as a fifth operand. */
    if (!sf_gpu_expect_counts(checker, 0, 0, 4, checker->gfx >= SF_GFX11 ? 5 : 4))
        return;
    for (uint32_t i = 0; i < 4; i++)
        sf_gpu_expect_registers(checker, RULE(EXP_OPERAND_TYPE), &instr->operands.data[i], VGPR, 1);
    if (instr->operands.count > 4)
        sf_gpu_expect_at(checker, RULE(OPERAND_FIXED_REGISTER), &instr->operands.data[4], SF_GPU_REG_M0);
    if (!has_export_target(checker->gfx, target) ||
        (target == NULL_TARGET && checker->gfx >= SF_GFX11 && checker->exact))
        sf_gpu_fail(checker, RULE(EXP_TARGET), "GFX%s has no export target %d", sf_gfx_name(checker->gfx), target);
}
