/* Pseudo-instructions: each must be one that ACO can lower to hardware instructions. */
#include "core/gpu/rules/checker.h"

/* The sums that a list of sizes can have, when some of the sizes are not printed. */
enum { LARGEST_SUM = 256 };

struct sums {
    unsigned least, most;
    bool possible[LARGEST_SUM + 1];
};

static void add_size(struct sums *sums, const struct sf_gpu_value *value, unsigned limit, bool aligned)
{
    unsigned least = UINT32_MAX, most = 0;

    for (unsigned sum = sums->most + 1; sum-- > sums->least;) {
        if (!sums->possible[sum])
            continue;
        sums->possible[sum] = false;
        for (unsigned choice = 1; choice <= 8; choice *= 2) {
            unsigned bytes = value->widths ? value->widths & choice : choice == 1 ? value->rc.bytes : 0;

            if (!bytes || sum + bytes > limit || (aligned && bytes >= 4 && sum % 4))
                continue;
            sums->possible[sum + bytes] = true;
            least = SF_MIN(least, sum + bytes);
            most = SF_MAX(most, sum + bytes);
        }
    }
    sums->least = SF_MIN(least, most);
    sums->most = most;
}

static bool can_fill(const sf_gpu_value_vec *parts, unsigned bytes, bool aligned)
{
    uint64_t least = 0, most = 0;
    bool misplaced = false;

    sf_vec_for (part, parts) {
        if (!part->widths && !part->rc.bytes)
            return true;
        misplaced |= least == most && least % 4 && !part->widths && part->rc.bytes >= 4;
        least += part->widths ? part->widths & -part->widths : part->rc.bytes;
        most += part->widths ? 8 : part->rc.bytes;
    }
    if (least == most || bytes > LARGEST_SUM)
        return least <= bytes && bytes <= most && !(aligned && misplaced);

    struct sums sums = {.possible = {true}};

    sf_vec_for (part, parts)
        add_size(&sums, part, bytes, aligned);
    return sums.possible[bytes];
}

static void check_filling(struct sf_gpu_checker *checker, enum sf_gpu_rule size_rule, enum sf_gpu_rule alignment_rule)
{
    const struct sf_gpu_instr *instr = checker->instr;
    unsigned bytes = instr->definitions.data[0].rc.bytes;

    if (can_fill(&instr->operands, bytes, true))
        return;
    if (can_fill(&instr->operands, bytes, false))
        sf_gpu_fail(checker, alignment_rule, "an operand of a dword or more starts inside a dword");
    else
        sf_gpu_fail(checker, size_rule, "the operands do not add up to the definition's %u bytes", bytes);
}

static void check_create_vector(struct sf_gpu_checker *checker)
{
    check_filling(checker, RULE(CREATE_VECTOR_SIZE), RULE(CREATE_VECTOR_ALIGNMENT));
    if (sf_gpu_is_sgpr(&checker->instr->definitions.data[0]))
        sf_vec_for (operand, &checker->instr->operands)
            sf_gpu_expect(checker, RULE(CREATE_VECTOR_TYPE), operand, SGPR | CONSTANT);
}

/* The most that a value may hold; a temporary with no definition may hold anything. */
static uint64_t largest_bytes(const struct sf_gpu_value *value)
{
    return value->widths ? 8 : value->rc.bytes ? value->rc.bytes : UINT32_MAX;
}

/* Before GFX9, SDWA cannot read an SGPR, so nothing can move part of one. */
static void check_part(struct sf_gpu_checker *checker, const struct sf_gpu_value *part, enum sf_gpu_rule type_rule,
                       enum sf_gpu_rule subdword_rule)
{
    const struct sf_gpu_value *vector = &checker->instr->operands.data[0];

    if (sf_gpu_is_vgpr(vector))
        sf_gpu_expect(checker, type_rule, part, VGPR);
    else if (sf_gpu_is_sgpr(vector) && part->rc.subdword && checker->gfx < SF_GFX9)
        sf_gpu_fail(checker, subdword_rule, "%s is part of an SGPR, which GFX%s cannot read",
                    sf_gpu_name_of(checker, part), sf_gfx_name(checker->gfx));
}

static void check_extract_vector(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_value *element = checker->instr->definitions.data;
    const struct sf_gpu_value *vector = &checker->instr->operands.data[0], *index = &checker->instr->operands.data[1];

    if (!sf_gpu_expect(checker, RULE(EXTRACT_VECTOR_OPERANDS), vector, SGPR | VGPR) ||
        !sf_gpu_expect(checker, RULE(EXTRACT_VECTOR_OPERANDS), index, CONSTANT))
        return;
    if (index->constant >= largest_bytes(vector) / element->rc.bytes)
        sf_gpu_fail(checker, RULE(EXTRACT_VECTOR_INDEX), "takes element %u of %u bytes each from a vector of %u bytes",
                    (uint32_t)index->constant, element->rc.bytes, vector->rc.bytes);
    check_part(checker, element, RULE(EXTRACT_VECTOR_TYPE), RULE(EXTRACT_VECTOR_SUBDWORD));
}

static void check_split_vector(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_value *vector = checker->instr->operands.data;
    unsigned bytes = 0;

    if (!sf_gpu_expect(checker, RULE(SPLIT_VECTOR_OPERAND), vector, SGPR | VGPR))
        return;
    sf_vec_for (part, &checker->instr->definitions) {
        bytes += part->rc.bytes;
        check_part(checker, part, RULE(SPLIT_VECTOR_TYPE), RULE(SPLIT_VECTOR_SUBDWORD));
    }
    if (!sf_gpu_may_have_bytes(vector, bytes))
        sf_gpu_fail(checker, RULE(SPLIT_VECTOR_SIZE), "the definitions add up to %u bytes, but the operand has %u",
                    bytes, vector->rc.bytes);
}

static bool may_be_linear_vgpr(const struct sf_gpu_value *value)
{
    return value->rc.linear || value->flags & SF_GPU_MAYBE_LINEAR || sf_gpu_kind_of(value) == ANY_KIND;
}

static void check_parallelcopy(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (instr->definitions.count != instr->operands.count) {
        sf_gpu_fail(checker, RULE(PARALLELCOPY_COUNT), "has %u definitions for %u operands", instr->definitions.count,
                    instr->operands.count);
        return;
    }
    for (uint32_t i = 0; i < instr->operands.count; i++) {
        const struct sf_gpu_value *copy = &instr->definitions.data[i], *source = &instr->operands.data[i];

        if (!sf_gpu_may_have_bytes(source, copy->rc.bytes))
            sf_gpu_fail(checker, RULE(PARALLELCOPY_SIZE), "definition %u has %u bytes, but its operand does not", i,
                        copy->rc.bytes);
        if (sf_gpu_is_sgpr(copy) && !sf_gpu_expect(checker, RULE(PARALLELCOPY_TYPE), source, SGPR | CONSTANT))
            continue;
        if (copy->rc.linear ? !may_be_linear_vgpr(source) : source->rc.linear)
            sf_gpu_fail(checker, RULE(PARALLELCOPY_LINEAR), "%s %u is a linear VGPR, but its %s is not",
                        copy->rc.linear ? "definition" : "operand", i, copy->rc.linear ? "operand" : "definition");
    }
}

static void check_phi_values(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *result = instr->definitions.data;
    enum sf_gpu_pseudo kind = instr->opcode->pseudo;

    /* Instruction selection leaves it to a later pass to turn scalar phis into linear ones. */
    if (kind == SF_GPU_P_PHI && checker->program->phase != SF_GPU_PHASE_SELECTED)
        sf_gpu_expect(checker, RULE(PHI_DEFINITION_TYPE), result, VGPR);
    if (kind == SF_GPU_P_BOOLEAN_PHI)
        sf_gpu_expect_registers(checker, RULE(PSEUDO_SCALAR), result, SGPR, checker->program->wave / 32);
    sf_vec_for (operand, &instr->operands) {
        if (!sf_gpu_may_have_dwords(operand, sf_gpu_dwords(result)))
            sf_gpu_fail(checker, RULE(PHI_SIZE), "%s is not as wide as the definition, which has %u bytes",
                        sf_gpu_name_of(checker, operand), result->rc.bytes);
        if (kind != SF_GPU_P_PHI && operand->kind == SF_GPU_REGISTER && sf_gpu_is_vgpr(operand) &&
            !may_be_linear_vgpr(operand))
            sf_gpu_fail(checker, RULE(PHI_OPERAND_TYPE), "%s is a VGPR that is not linear",
                        sf_gpu_name_of(checker, operand));
    }
}

static void check_field(struct sf_gpu_checker *checker, bool inserts)
{
    const struct sf_gpu_value *operands = checker->instr->operands.data;
    uint64_t data_bits = largest_bytes(&operands[0]) * 8, index = operands[1].constant, bits = operands[2].constant;

    if (bits != 8 && bits != 16 && (inserts || bits != 32))
        sf_gpu_fail(checker, RULE(BITFIELD_BITS), "the field has %u bits, but must have %s", (uint32_t)bits,
                    inserts ? "8 or 16" : "8, 16 or 32");
    else if (bits + inserts > data_bits)
        sf_gpu_fail(checker, RULE(BITFIELD_BITS), "a field of %u bits is too wide for data of %u", (uint32_t)bits,
                    (uint32_t)data_bits);
    else if (index >= data_bits / bits)
        sf_gpu_fail(checker, RULE(BITFIELD_INDEX), "field %u of %u bits each lies outside data of %u bits",
                    (uint32_t)index, (uint32_t)bits, (uint32_t)data_bits);
}

static void check_bitfield(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *result = instr->definitions.data, *data = instr->operands.data;
    bool inserts = instr->opcode->pseudo == SF_GPU_P_INSERT;

    for (uint32_t i = 0; i < instr->operands.count; i++)
        if (!sf_gpu_expect(checker, RULE(BITFIELD_OPERANDS), &instr->operands.data[i], i ? CONSTANT : SGPR | VGPR))
            return;
    if (sf_gpu_is_sgpr(result) && sf_gpu_expect(checker, RULE(BITFIELD_TYPE), data, SGPR) &&
        (instr->definitions.count < 2 || !sf_gpu_is_at(&instr->definitions.data[1], SF_GPU_REG_SCC)))
        sf_gpu_fail(checker, RULE(BITFIELD_SCC), "the scalar form clobbers scc, so definition 1 must be scc");
    if (sf_gpu_is_sgpr(data))
        check_part(checker, result, RULE(BITFIELD_TYPE), RULE(BITFIELD_SUBDWORD));
    if (inserts && !sf_gpu_may_have_bytes(data, result->rc.bytes))
        sf_gpu_fail(checker, RULE(BITFIELD_SIZE), "the data has %u bytes, but the definition has %u", data->rc.bytes,
                    result->rc.bytes);
    if (data[1].kind != SF_GPU_REGISTER && data[2].kind != SF_GPU_REGISTER)
        check_field(checker, inserts);
}

static void check_jump_to_epilog(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (instr->definitions.count)
        sf_gpu_fail(checker, RULE(EPILOG_DEFINITIONS), "has a definition, but never returns");
    if (!instr->operands.count || instr->operands.data[0].kind == SF_GPU_UNDEF)
        sf_gpu_fail(checker, RULE(EPILOG_ADDRESS), "has no address to jump to");
    else
        sf_gpu_expect_registers(checker, RULE(EPILOG_ADDRESS), &instr->operands.data[0], SGPR, 2);
    for (uint32_t i = 1; i < instr->operands.count; i++)
        sf_gpu_expect(checker, RULE(EPILOG_OUTPUTS), &instr->operands.data[i], SGPR | VGPR);
}

static void check_dual_source_export(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *results = instr->definitions.data;
    enum sf_gpu_rule rule = RULE(DUAL_SOURCE_DEFINITIONS);
    unsigned mask_dwords = checker->program->wave / 32;

    if (instr->definitions.count != 6) {
        sf_gpu_fail(checker, rule, "has %u definitions, but needs 6", instr->definitions.count);
    } else {
        sf_gpu_expect(checker, rule, &results[0], VGPR);
        sf_gpu_expect(checker, rule, &results[1], VGPR);
        /* Later releases of Mesa replaced the scratch VGPR with a second lane mask. */
        sf_gpu_expect_dwords(checker, rule, &results[2], sf_gpu_is_vgpr(&results[2]) ? 1 : mask_dwords);
        sf_gpu_expect_registers(checker, rule, &results[3], SGPR, mask_dwords);
        sf_gpu_expect_at(checker, rule, &results[4], SF_GPU_REG_VCC);
        sf_gpu_expect_at(checker, rule, &results[5], SF_GPU_REG_SCC);
    }
    if (instr->operands.count != 8)
        sf_gpu_fail(checker, RULE(DUAL_SOURCE_OPERANDS), "has %u operands, but needs 8, or 10 with masks",
                    instr->operands.count);
    sf_vec_for (operand, &instr->operands)
        if (operand->kind != SF_GPU_UNDEF)
            sf_gpu_expect(checker, RULE(DUAL_SOURCE_OPERANDS), operand, VGPR);
}

static void expect_fixed(struct sf_gpu_checker *checker, enum sf_gpu_rule rule, const struct sf_gpu_value *value)
{
    if (value->kind == SF_GPU_REGISTER && !value->reg.bank && !checker->program->allocated)
        sf_gpu_fail(checker, rule, "%s must be fixed to the register that the calling convention gives it",
                    sf_gpu_name_of(checker, value));
}

static void check_call(struct sf_gpu_checker *checker)
{
    enum { STACK_POINTER, STACK_BYTES, LANE_CALLEES, NEXT_CALLEE };
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *operands = instr->operands.data;
    bool defines_vcc = instr->definitions.count > 1 && sf_gpu_is_at(&instr->definitions.data[1], SF_GPU_REG_VCC);
    uint32_t results = instr->definitions.count - 1 - defines_vcc, parameters = instr->operands.count - LANE_CALLEES;

    sf_gpu_expect_registers(checker, RULE(CALL_DEFINITIONS), instr->definitions.data, SGPR, 2);
    if (results > parameters)
        sf_gpu_fail(checker, RULE(CALL_DEFINITIONS), "defines %u values for %u parameters", results, parameters);
    sf_vec_for (definition, &instr->definitions)
        expect_fixed(checker, RULE(CALL_DEFINITIONS), definition);

    /* Before GFX9, the stack pointer is part of the scratch buffer's descriptor. */
    sf_gpu_expect_registers(checker, RULE(CALL_OPERANDS), &operands[STACK_POINTER], SGPR,
                            checker->gfx >= SF_GFX9 ? 1 : 4);
    sf_gpu_expect(checker, RULE(CALL_OPERANDS), &operands[STACK_BYTES], CONSTANT);
    sf_gpu_expect_registers(checker, RULE(CALL_OPERANDS), &operands[LANE_CALLEES], VGPR, 2);
    sf_gpu_expect_registers(checker, RULE(CALL_OPERANDS), &operands[NEXT_CALLEE], SGPR, 2);
    for (uint32_t i = LANE_CALLEES; i < instr->operands.count; i++)
        expect_fixed(checker, RULE(CALL_OPERANDS), &operands[i]);
}

static void check_start_linear_vgpr(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (instr->definitions.count != 1 || !instr->definitions.data[0].rc.linear)
        sf_gpu_fail(checker, RULE(LINEAR_VGPR_START), "must define exactly one linear VGPR");
    else if (instr->operands.count)
        check_filling(checker, RULE(LINEAR_VGPR_START), RULE(LINEAR_VGPR_START));
}

static void expect_linear_vgpr(struct sf_gpu_checker *checker, const struct sf_gpu_value *value)
{
    if (!may_be_linear_vgpr(value))
        sf_gpu_fail(checker, RULE(LINEAR_VGPR_OPERAND), "%s is not a linear VGPR", sf_gpu_name_of(checker, value));
}

/* Once the spiller is done, an SGPR is kept in a lane of a linear VGPR. */
static void check_spill(struct sf_gpu_checker *checker, bool reloads)
{
    const struct sf_gpu_instr *instr = checker->instr;

    expect_linear_vgpr(checker, &instr->operands.data[0]);
    sf_gpu_expect(checker, RULE(PSEUDO_SCALAR), &instr->operands.data[1], CONSTANT);
    sf_gpu_expect(checker, RULE(PSEUDO_SCALAR), reloads ? instr->definitions.data : &instr->operands.data[2],
                  SGPR | CONSTANT);
}

static void check_reduction(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    int32_t wave = (int32_t)checker->program->wave;
    bool whole_wave =
        instr->opcode->pseudo == SF_GPU_P_REDUCE && sf_gpu_modifier_value(instr, SF_GPU_MOD_CLUSTER_SIZE, wave) == wave;

    sf_vec_for (operand, &instr->operands)
        sf_gpu_expect(checker, RULE(REDUCTION_OPERAND_TYPE), operand, VGPR);

    /* Later releases may leave the result of a whole wave32 in a VGPR, and put any other that is uniform in an SGPR. */
    if (whole_wave && wave == 64)
        sf_gpu_expect(checker, RULE(REDUCTION_DEFINITION_TYPE), instr->definitions.data, SGPR);
}

static void check_scalar_only(struct sf_gpu_checker *checker)
{
    sf_vec_for (definition, &checker->instr->definitions)
        sf_gpu_expect(checker, RULE(PSEUDO_SCALAR), definition, SGPR);
    if (checker->instr->opcode->pseudo != SF_GPU_P_AS_UNIFORM)
        sf_vec_for (operand, &checker->instr->operands)
            sf_gpu_expect(checker, RULE(PSEUDO_SCALAR), operand, SGPR | CONSTANT);
}

void sf_gpu_check_pseudo(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_opcode *opcode = checker->instr->opcode;

    if (!sf_gpu_expect_counts(checker, opcode->least_definitions, opcode->most_definitions, opcode->least_operands,
                              opcode->most_operands))
        return;
    if (opcode->undef_operands != SF_GPU_ANY_COUNT)
        sf_gpu_forbid_undef(checker, opcode->undef_operands, UINT32_MAX);

    switch (opcode->pseudo) {
    case SF_GPU_P_CREATE_VECTOR:
        check_create_vector(checker);
        break;
    case SF_GPU_P_EXTRACT_VECTOR:
        check_extract_vector(checker);
        break;
    case SF_GPU_P_SPLIT_VECTOR:
        check_split_vector(checker);
        break;
    case SF_GPU_P_PARALLELCOPY:
        check_parallelcopy(checker);
        break;
    case SF_GPU_P_PHI:
    case SF_GPU_P_LINEAR_PHI:
    case SF_GPU_P_BOOLEAN_PHI:
        check_phi_values(checker);
        break;
    case SF_GPU_P_EXTRACT:
    case SF_GPU_P_INSERT:
        check_bitfield(checker);
        break;
    case SF_GPU_P_JUMP_TO_EPILOG:
        check_jump_to_epilog(checker);
        break;
    case SF_GPU_P_DUAL_SOURCE_EXPORT:
        check_dual_source_export(checker);
        break;
    case SF_GPU_P_CALL:
        check_call(checker);
        break;
    case SF_GPU_P_START_LINEAR_VGPR:
        check_start_linear_vgpr(checker);
        break;
    case SF_GPU_P_END_LINEAR_VGPR:
        sf_vec_for (operand, &checker->instr->operands)
            expect_linear_vgpr(checker, operand);
        break;
    case SF_GPU_P_INTERPOLATE:
        expect_linear_vgpr(checker, checker->instr->operands.data);
        break;
    case SF_GPU_P_SPILL:
    case SF_GPU_P_RELOAD:
        check_spill(checker, opcode->pseudo == SF_GPU_P_RELOAD);
        break;
    case SF_GPU_P_REDUCE:
    case SF_GPU_P_SCAN:
        check_reduction(checker);
        break;
    case SF_GPU_P_SCALAR:
    case SF_GPU_P_BRANCH:
    case SF_GPU_P_CONDITION:
    case SF_GPU_P_MASK_QUERY:
    case SF_GPU_P_AS_UNIFORM:
        check_scalar_only(checker);
        break;
    default:
        break;
    }
}
