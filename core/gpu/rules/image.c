/* MIMG. The operands are the resource, the sampler, the data, and then the address in one part or several. */
#include "core/gpu/rules/checker.h"

enum { RESOURCE, SAMPLER, DATA, ADDRESS };

static void check_descriptors(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *resource = &instr->operands.data[RESOURCE], *sampler = &instr->operands.data[SAMPLER];
    bool is_short = checker->exact ? instr->opcode->flags & SF_GPU_RAY : sf_gpu_dwords(resource) == 4;

    sf_gpu_expect_registers(checker, RULE(MIMG_RESOURCE), resource, SGPR, is_short ? 4 : 8);
    if (sampler->kind != SF_GPU_UNDEF || !checker->exact)
        sf_gpu_expect_registers(checker, RULE(MIMG_SAMPLER), sampler, SGPR, 4);
    if (sampler->kind == SF_GPU_UNDEF && instr->opcode->flags & SF_GPU_SAMPLER)
        sf_gpu_fail(checker, RULE(MIMG_SAMPLER), "operand 1 is undef, but %s needs a sampler", instr->opcode->name);
    if (sampler->kind != SF_GPU_UNDEF && !(instr->opcode->flags & SF_GPU_SAMPLER) && checker->exact)
        sf_gpu_fail(checker, RULE(MIMG_SAMPLER), "operand 1 must be undef, since %s takes no sampler",
                    instr->opcode->name);
    if (sf_gpu_has(instr, SF_GPU_MOD(R128)) && checker->gfx == SF_GFX9)
        sf_gpu_fail(checker, RULE(MODIFIER_GENERATION), "GFX9 has no r128; it uses that bit for a16");

    /* ACO goes on setting these, and its assembler drops them. */
    if (sf_gpu_has(instr, SF_GPU_MOD(UNRM) | SF_GPU_MOD(LWE)) && checker->gfx >= SF_GFX12 && checker->exact &&
        !(instr->opcode->flags & (SF_GPU_SAMPLER | SF_GPU_GATHER | SF_GPU_RAY)))
        sf_gpu_fail(checker, RULE(MODIFIER_GENERATION), "GFX12 has unrm and lwe only where it has a sampler");
}

/* Data that goes in beside a result shares its registers. */
static void check_data_beside_result(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *data = &instr->operands.data[DATA], *result = instr->definitions.data;

    if (!(instr->opcode->flags & SF_GPU_ATOMIC) && !sf_gpu_has(instr, SF_GPU_MOD(TFE) | SF_GPU_MOD(LWE)))
        sf_gpu_fail(checker, RULE(MIMG_DATA), "operand 2 must be undef in a load without tfe or lwe");
    else if (!sf_gpu_may_have_bytes(data, result->rc.bytes) &&
             !(instr->opcode->flags & SF_GPU_COMPARE_SWAP && data->rc.bytes == 2 * result->rc.bytes))
        sf_gpu_fail(checker, RULE(MIMG_DATA), "operand 2 has %u bytes, but the definition that replaces it has %u",
                    data->rc.bytes, result->rc.bytes);
    else
        sf_gpu_expect_tied(checker, data, 0);
}

static void check_channels(struct sf_gpu_checker *checker, const struct sf_gpu_value *data)
{
    const struct sf_gpu_instr *instr = checker->instr;
    uint32_t flags = instr->opcode->flags;
    unsigned dmask = sf_gpu_image_dmask(instr, checker->gfx);
    unsigned dwords = sf_gpu_image_data_dwords(instr, dmask, checker->gfx);
    unsigned one_value = flags & SF_GPU_COMPARE_SWAP ? 3 : 1, two_values = flags & SF_GPU_COMPARE_SWAP ? 15 : 3;

    if (flags & SF_GPU_GATHER && (!dmask || dmask & (dmask - 1)))
        sf_gpu_fail(checker, RULE(MIMG_DMASK), "%s takes exactly one channel", instr->opcode->name);
    else if (flags & SF_GPU_ATOMIC && dmask != one_value && dmask != two_values)
        sf_gpu_fail(checker, RULE(MIMG_DMASK), "%s takes the channels 0x%x or 0x%x, not 0x%x", instr->opcode->name,
                    one_value, two_values, dmask);
    else if (flags & SF_GPU_GATHER && dwords == 3 && checker->exact)
        sf_gpu_fail(checker, RULE(MIMG_DMASK), "the assembler has no %s with both d16 and tfe", instr->opcode->name);
    else if (!sf_gpu_may_have_dwords(data, dwords))
        sf_gpu_fail(checker, RULE(MIMG_DMASK), "%s has %u dwords, but the channels and modifiers call for %u",
                    sf_gpu_name_of(checker, data), sf_gpu_dwords(data), dwords);
}

static bool check_d16(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *result = instr->definitions.count ? instr->definitions.data : NULL;
    bool d16 = sf_gpu_has(instr, SF_GPU_MOD(D16));
    uint32_t before = checker->breaches;

    if (d16 && checker->gfx >= SF_GFX8 && !(instr->opcode->flags & SF_GPU_HAS_D16))
        sf_gpu_fail(checker, RULE(MIMG_D16), "%s has no d16", instr->opcode->name);
    else if (result && result->rc.subdword && !d16)
        sf_gpu_fail(checker, RULE(MIMG_D16), "writes whole registers without d16, but its definition has %u bytes",
                    result->rc.bytes);
    else if (result && d16 && checker->gfx >= SF_GFX9 && result->rc.bytes > 8u + 4 * sf_gpu_has(instr, SF_GPU_MOD(TFE)))
        sf_gpu_fail(checker, RULE(MIMG_D16), "loads at most 8 bytes with d16, but its definition has %u",
                    result->rc.bytes);
    return checker->breaches == before;
}

static void check_data(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *data = &instr->operands.data[DATA];
    bool stores = instr->opcode->signature->operand_count, has_data = data->kind != SF_GPU_UNDEF;
    uint32_t before = checker->breaches;

    sf_vec_for (definition, &instr->definitions)
        sf_gpu_expect(checker, RULE(MIMG_DATA), definition, VGPR);
    if (has_data)
        sf_gpu_expect(checker, RULE(MIMG_DATA), data, VGPR);
    else if (stores)
        sf_gpu_fail(checker, RULE(MIMG_DATA), "operand 2 is undef, but %s stores it", instr->opcode->name);
    if (checker->breaches != before || !check_d16(checker))
        return;
    if (has_data && instr->definitions.count)
        check_data_beside_result(checker);
    if (checker->breaches == before)
        check_channels(checker, stores ? data : &sf_vec_last(&instr->definitions));
}

/* The coordinates are computed early into a linear VGPR, and the operands after it are copied into its front. */
static void check_strict_wqm(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const struct sf_gpu_value *coordinates = &instr->operands.data[ADDRESS];
    uint32_t copied = instr->operands.count - ADDRESS - 1;

    if (sf_gpu_kind_of(coordinates) == ANY_KIND)
        return;
    if (!coordinates->rc.linear && !(coordinates->flags & SF_GPU_MAYBE_LINEAR))
        sf_gpu_fail(checker, RULE(MIMG_STRICT_WQM), "operand 3 must be a linear VGPR with strict WQM");
    else if (copied > coordinates->rc.bytes / 4u)
        sf_gpu_fail(checker, RULE(MIMG_STRICT_WQM), "%u further operands do not fit a linear VGPR of %u bytes", copied,
                    coordinates->rc.bytes);
    for (uint32_t i = ADDRESS + 1; i < instr->operands.count; i++)
        if (sf_gpu_expect(checker, RULE(MIMG_STRICT_WQM), &instr->operands.data[i], VGPR) &&
            !sf_gpu_may_have_bytes(&instr->operands.data[i], 4))
            sf_gpu_fail(checker, RULE(MIMG_STRICT_WQM), "operand %u must be a v1 with strict WQM", i);
}

static uint32_t count_parts(const struct sf_gpu_instr *instr)
{
    uint32_t parts = 0;

    for (uint32_t i = ADDRESS; i < instr->operands.count; parts++)
        sf_gpu_take_joined(instr, &i);
    return parts;
}

static void check_ray_parts(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    const uint8_t *part = sf_gpu_ray_parts(instr);
    uint32_t index = ADDRESS;

    for (; *part && index < instr->operands.count; part++) {
        uint32_t first = index;
        struct sf_gpu_value joined = sf_gpu_take_joined(instr, &index);

        if (!sf_gpu_may_have_dwords(&joined, *part)) {
            sf_gpu_fail(checker, RULE(MIMG_NSA), "the part of the ray at operand %u has %u dwords, but needs %u", first,
                        sf_gpu_dwords(&joined), *part);
            return;
        }
    }
    if (*part || index < instr->operands.count)
        sf_gpu_fail(checker, RULE(MIMG_NSA), "the ray has too %s parts", *part ? "few" : "many");
}

static void check_separate_addresses(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    uint32_t parts = count_parts(instr), fields = sf_gpu_image_address_fields(instr->opcode, checker->gfx);

    if (instr->opcode->flags & SF_GPU_RAY && checker->gfx >= (parts > 1 ? SF_GFX11 : SF_GFX12)) {
        check_ray_parts(checker);
        return;
    }
    if (parts > fields) {
        sf_gpu_fail(checker, RULE(MIMG_NSA), "the address has %u parts, but GFX%s takes %u", parts,
                    sf_gfx_name(checker->gfx), fields);
        return;
    }
    for (uint32_t index = ADDRESS, part = 1; parts > 1 && part <= parts; part++) {
        uint32_t first = index;
        struct sf_gpu_value joined = sf_gpu_take_joined(instr, &index);

        /* GFX12 has no form with one vector, so its last part is spread over whatever fields are left. */
        bool may_be_vector = checker->gfx >= SF_GFX11 && part == (checker->gfx >= SF_GFX12 ? parts : fields);

        if (!may_be_vector && !sf_gpu_may_have_bytes(&joined, 4))
            sf_gpu_fail(checker, RULE(MIMG_NSA), "operand %u is one of several address parts, so it must be a v1",
                        first);
    }
}

/* The opcodes that transform a ray return its origin and direction where they found them. */
static void check_transformed_ray(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;

    if (sf_gpu_has(instr, SF_GPU_MOD(A16)))
        sf_gpu_fail(checker, RULE(MIMG_ADDRESS), "%s has no a16", instr->opcode->name);
    for (uint32_t i = 0; i < 2; i++) {
        const struct sf_gpu_value *result = &instr->definitions.data[i];
        uint32_t tied = sf_gpu_tied_operand(instr, i);

        if (sf_gpu_expect_dwords(checker, RULE(DEFINITION_SIZE), result,
                                 instr->opcode->signature->definitions[i].dwords) &&
            tied < instr->operands.count)
            sf_gpu_expect_tied(checker, &instr->operands.data[tied], i);
    }
}

/* A sampled or mipmapped address has room for three coordinates, and only a multisampled image has samples to load. */
static bool suits_dimension(const struct sf_gpu_instr *instr)
{
    enum { MSAA = 6, MSAA_ARRAY = 7 };
    int32_t dimension = sf_gpu_modifier_value(instr, SF_GPU_MOD_DIM, 0);

    if (strstr(instr->opcode->name, "msaa"))
        return dimension >= MSAA;
    return dimension != MSAA_ARRAY || !(instr->opcode->flags & SF_GPU_SAMPLER || strstr(instr->opcode->name, "_mip")) ||
           sf_gpu_has(instr, SF_GPU_MOD(A16)) || instr->opcode->address & SF_GPU_ADDRESS_GRADIENTS;
}

/* Dumps do not print the dimension before GFX10, and ACO leaves out coordinates that do not matter. */
static void check_address_size(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    unsigned dwords = 0;
    bool fits;

    for (uint32_t i = ADDRESS; i < instr->operands.count; i++)
        dwords += sf_gpu_dwords(&instr->operands.data[i]);
    if (checker->gfx < SF_GFX10) {
        fits = dwords < 32 && instr->opcode->address >> dwords & 1;
    } else {
        unsigned needed = sf_gpu_image_address_dwords(instr);
        bool may_pad =
            instr->operands.count == ADDRESS + 1 && !(instr->opcode->flags & SF_GPU_RAY) && checker->gfx < SF_GFX12;

        fits = dwords == needed || (may_pad && dwords == 8 && needed >= 5 && needed <= 7);
    }
    if (checker->gfx >= SF_GFX10 && !suits_dimension(instr))
        sf_gpu_fail(checker, RULE(MIMG_ADDRESS), "%s has no address of this dimension", instr->opcode->name);
    else if (!fits)
        sf_gpu_fail(checker, RULE(MIMG_ADDRESS), "the address has %u dwords, which is not what this %s reads", dwords,
                    instr->opcode->name);
}

static void check_address(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_instr *instr = checker->instr;
    uint32_t before = checker->breaches;

    if (sf_gpu_has_strict_wqm(instr)) {
        check_strict_wqm(checker);
        return;
    }
    for (uint32_t i = ADDRESS; i < instr->operands.count; i++)
        sf_gpu_expect(checker, RULE(MIMG_ADDRESS), &instr->operands.data[i], VGPR);
    if (checker->breaches == before)
        check_separate_addresses(checker);
    if (instr->definitions.count > 1 && checker->breaches == before)
        check_transformed_ray(checker);
    if (checker->exact && checker->breaches == before)
        check_address_size(checker);
}

void sf_gpu_check_image(struct sf_gpu_checker *checker)
{
    const struct sf_gpu_signature *signature = checker->instr->opcode->signature;
    bool optional = signature->definitions[0].flags & SF_GPU_OPTIONAL;

    if (!sf_gpu_expect_counts(checker, optional ? 0 : signature->definition_count, signature->definition_count,
                              ADDRESS + 1, SF_GPU_ANY_COUNT))
        return;
    sf_gpu_forbid_undef(checker, RESOURCE, RESOURCE + 1);
    sf_gpu_forbid_undef(checker, ADDRESS, UINT32_MAX);
    sf_gpu_check_cache_policy(checker);
    check_descriptors(checker);
    check_data(checker);
    check_address(checker);
}
