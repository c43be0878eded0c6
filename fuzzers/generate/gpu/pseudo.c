/* Valid pseudo-instructions. */
#include "fuzzers/generate/gpu/builder.h"

static const struct sf_gpu_class one_sgpr = {SF_GPU_SGPR, .bytes = 4}, one_vgpr = {SF_GPU_VGPR, .bytes = 4};

static bool chance(struct sf_gpu_builder *builder, unsigned percent)
{
    return sf_chance(builder->maker.choices, percent);
}

static unsigned between(struct sf_gpu_builder *builder, unsigned low, unsigned high)
{
    return sf_choose_between(builder->maker.choices, low, high);
}

static struct sf_gpu_class linear_vgprs(unsigned dwords)
{
    return (struct sf_gpu_class){SF_GPU_VGPR, .linear = true, .bytes = dwords * 4};
}

static void add_use(struct sf_gpu_builder *builder, struct sf_gpu_class rc)
{
    sf_gpu_add_operand(builder, sf_gpu_use(builder, rc));
}

static void add_constant(struct sf_gpu_builder *builder, uint32_t value)
{
    sf_gpu_add_operand(builder, sf_gpu_constant(value));
}

static void add_vgpr_or_undef(struct sf_gpu_builder *builder)
{
    sf_gpu_add_operand(builder, chance(builder, 75) ? sf_gpu_use(builder, one_vgpr) : sf_gpu_undef(SF_GPU_VGPR, 4));
}

static enum sf_gpu_bank choose_bank(struct sf_gpu_builder *builder)
{
    return chance(builder, 60) ? SF_GPU_VGPR : SF_GPU_SGPR;
}

/* A value of either bank can fill a VGPR. */
static enum sf_gpu_bank source_bank(struct sf_gpu_builder *builder, enum sf_gpu_bank bank, unsigned bytes)
{
    return bank == SF_GPU_VGPR && bytes % 4 == 0 ? choose_bank(builder) : bank;
}

static unsigned element_bytes(struct sf_gpu_builder *builder, enum sf_gpu_bank bank)
{
    static const uint8_t sizes[] = {4, 4, 4, 8, 2, 1};

    return sizes[between(builder, 0, bank == SF_GPU_VGPR ? 5 : 3)];
}

static void create_vector(struct sf_gpu_builder *builder)
{
    enum sf_gpu_bank bank = choose_bank(builder);
    unsigned bytes = element_bytes(builder, bank), count = between(builder, 1, 4);

    sf_gpu_begin(builder, "p_create_vector");
    for (unsigned i = 0; i < count; i++) {
        if (chance(builder, 10))
            sf_gpu_add_operand(builder, sf_gpu_undef(bank, bytes));
        else if (bytes == 4 && chance(builder, 20))
            sf_gpu_add_operand(builder, sf_gpu_choose_literal(&builder->maker));
        else
            add_use(builder, sf_gpu_class_of(source_bank(builder, bank, bytes), bytes));
    }
    sf_gpu_define(builder, sf_gpu_class_of(bank, bytes * count));
}

static void take_vector_apart(struct sf_gpu_builder *builder, bool splits)
{
    enum sf_gpu_bank bank = choose_bank(builder), vector_bank = bank;
    unsigned bytes = element_bytes(builder, bank), count = between(builder, 2, 4);

    if (bytes >= 4 || builder->program->gfx >= SF_GFX9)
        vector_bank = source_bank(builder, bank, bytes * count);
    sf_gpu_begin(builder, splits ? "p_split_vector" : "p_extract_vector");
    add_use(builder, sf_gpu_class_of(vector_bank, bytes * count));
    if (!splits)
        add_constant(builder, between(builder, 0, count - 1));
    for (unsigned i = 0; i < (splits ? count : 1); i++)
        sf_gpu_define(builder, sf_gpu_class_of(bank, bytes));
}

static void parallelcopy(struct sf_gpu_builder *builder)
{
    struct sf_gpu_class copies[3];
    unsigned count = between(builder, 1, SF_COUNT(copies));

    sf_gpu_begin(builder, "p_parallelcopy");
    for (unsigned i = 0; i < count; i++) {
        enum sf_gpu_bank bank = choose_bank(builder);
        unsigned bytes = element_bytes(builder, bank);

        copies[i] = !builder->nesting && chance(builder, 8) ? linear_vgprs(1) : sf_gpu_class_of(bank, bytes);
        if (copies[i].linear)
            add_use(builder, copies[i]);
        else if (bytes > 1 && chance(builder, 25))
            sf_gpu_add_operand(builder, sf_gpu_choose_inline(&builder->maker));
        else
            add_use(builder, sf_gpu_class_of(source_bank(builder, bank, bytes), bytes));
    }
    for (unsigned i = 0; i < count; i++)
        sf_gpu_define(builder, copies[i]);
}

static void bitfield(struct sf_gpu_builder *builder, bool inserts)
{
    enum sf_gpu_bank bank = choose_bank(builder);
    unsigned bits = 8u << between(builder, 0, 1);

    sf_gpu_begin(builder, inserts ? "p_insert" : "p_extract");
    add_use(builder, sf_gpu_class_of(source_bank(builder, bank, 4), 4));
    add_constant(builder, between(builder, 0, 32 / bits - 1));
    add_constant(builder, bits);
    if (!inserts)
        add_constant(builder, between(builder, 0, 1));
    sf_gpu_define(builder, sf_gpu_class_of(bank, 4));
    if (bank == SF_GPU_SGPR)
        sf_gpu_define_at(builder, one_sgpr, SF_GPU_REG_SCC);
}

static void start_linear_vgpr(struct sf_gpu_builder *builder)
{
    unsigned dwords = between(builder, 1, 3), filled = chance(builder, 50) ? dwords : 0;

    sf_gpu_begin(builder, "p_start_linear_vgpr");
    for (unsigned i = 0; i < filled; i++)
        add_vgpr_or_undef(builder);
    sf_gpu_define(builder, linear_vgprs(dwords));
}

static void spill_or_reload(struct sf_gpu_builder *builder, bool reloads)
{
    sf_gpu_begin(builder, reloads ? "p_reload" : "p_spill");
    add_use(builder, linear_vgprs(1));
    add_constant(builder, between(builder, 0, builder->program->wave - 1));
    if (reloads)
        sf_gpu_define(builder, one_sgpr);
    else
        add_use(builder, one_sgpr);
}

static void reduction(struct sf_gpu_builder *builder, bool scans)
{
    static const char *const operations[] = {"op:iadd32", "op:fmin32", "op:umax32", "op:ixor32", "op:fmul32"};
    unsigned wave = builder->program->wave,
             cluster = scans || chance(builder, 50) ? wave : 2u << between(builder, 0, 3);

    sf_gpu_begin(builder, !scans ? "p_reduce" : chance(builder, 50) ? "p_inclusive_scan" : "p_exclusive_scan");
    add_use(builder, one_vgpr);
    add_use(builder, linear_vgprs(1));
    sf_gpu_add_operand(builder, (struct sf_gpu_value){SF_GPU_UNDEF, .rc = linear_vgprs(1)});
    sf_gpu_define(builder, !scans && cluster == wave ? one_sgpr : one_vgpr);
    sf_gpu_define(builder, sf_gpu_lane_mask(builder->program));
    sf_gpu_define_at(builder, one_sgpr, SF_GPU_REG_SCC);
    sf_gpu_set_modifier(builder->maker.arena, &builder->instr, SF_PICK(builder->maker.choices, operations));
    sf_gpu_set_modifier(builder->maker.arena, &builder->instr,
                        sf_printf(builder->maker.arena, "cluster_size:%u", cluster));
}

static void jump_to_epilog(struct sf_gpu_builder *builder)
{
    sf_gpu_begin(builder, "p_jump_to_epilog");
    add_use(builder, sf_gpu_class_of(SF_GPU_SGPR, 8));
    for (unsigned count = between(builder, 1, 4); count; count--)
        add_vgpr_or_undef(builder);
    if (chance(builder, 30))
        add_use(builder, one_sgpr);
}

static void call(struct sf_gpu_builder *builder)
{
    struct sf_gpu_class address = sf_gpu_class_of(SF_GPU_SGPR, 8);
    unsigned parameters = between(builder, 0, 3);

    sf_gpu_begin(builder, "p_call");
    add_use(builder, sf_gpu_class_of(SF_GPU_SGPR, builder->program->gfx >= SF_GFX9 ? 4 : 16));
    add_constant(builder, 4 * between(builder, 0, 40));
    add_use(builder, sf_gpu_class_of(SF_GPU_VGPR, 8));
    add_use(builder, address);
    for (unsigned i = 0; i < parameters; i++)
        add_use(builder, sf_gpu_class_of(choose_bank(builder), 4));
    sf_gpu_define(builder, address);
    for (unsigned i = between(builder, 0, parameters + 2); i > 0; i--)
        sf_gpu_define(builder, one_vgpr);
}

static void dual_source_export(struct sf_gpu_builder *builder)
{
    struct sf_gpu_class mask = sf_gpu_lane_mask(builder->program);

    sf_gpu_begin(builder, "p_dual_src_export_gfx11");
    for (unsigned i = 0; i < 8; i++)
        add_vgpr_or_undef(builder);
    for (unsigned masks = chance(builder, 50) ? 2 : 0; masks; masks--)
        add_use(builder, mask);
    sf_gpu_define(builder, sf_gpu_class_of(SF_GPU_VGPR, 16));
    sf_gpu_define(builder, sf_gpu_class_of(SF_GPU_VGPR, 16));
    sf_gpu_define(builder, chance(builder, 50) ? one_vgpr : mask);
    sf_gpu_define(builder, mask);
    sf_gpu_define_at(builder, mask, SF_GPU_REG_VCC);
    sf_gpu_define_at(builder, one_sgpr, SF_GPU_REG_SCC);
}

static void interpolate(struct sf_gpu_builder *builder)
{
    sf_gpu_begin(builder, "p_interp_gfx11");
    add_use(builder, linear_vgprs(1));
    add_constant(builder, between(builder, 0, 31));
    add_constant(builder, between(builder, 0, 3));
    add_use(builder, one_vgpr);
    add_use(builder, one_vgpr);
    sf_gpu_add_operand(builder, sf_gpu_use_at(builder, one_sgpr, SF_GPU_REG_M0));
    sf_gpu_define(builder, one_vgpr);
}

/* Not a pseudo-instruction, but it is lowered like one. */
static void sample_in_strict_wqm(struct sf_gpu_builder *builder)
{
    bool biased = chance(builder, 50);

    sf_gpu_begin(builder, biased ? "image_sample_b" : "image_sample");
    add_use(builder, sf_gpu_class_of(SF_GPU_SGPR, 32));
    add_use(builder, sf_gpu_class_of(SF_GPU_SGPR, 16));
    sf_gpu_add_operand(builder, sf_gpu_undef(SF_GPU_VGPR, 4));
    add_use(builder, linear_vgprs(2 + biased));
    if (biased)
        add_use(builder, one_vgpr);
    sf_gpu_define(builder, sf_gpu_class_of(SF_GPU_VGPR, 16));
    sf_gpu_set_modifier(builder->maker.arena, &builder->instr, "2d");
}

static void simple(struct sf_gpu_builder *builder, enum sf_gpu_pseudo kind)
{
    struct sf_gpu_class mask = sf_gpu_lane_mask(builder->program);
    bool first = chance(builder, 50);

    if (kind == SF_GPU_P_AS_UNIFORM) {
        sf_gpu_begin(builder, "p_as_uniform");
        add_use(builder, one_vgpr);
        sf_gpu_define(builder, one_sgpr);
    } else if (kind == SF_GPU_P_END_LINEAR_VGPR) {
        sf_gpu_begin(builder, "p_end_linear_vgpr");
        add_use(builder, linear_vgprs(1));
    } else if (kind == SF_GPU_P_CONDITION) {
        sf_gpu_begin(builder, first ? "p_discard_if" : "p_demote_to_helper");
        add_use(builder, mask);
    } else if (kind == SF_GPU_P_MASK_QUERY) {
        sf_gpu_begin(builder, first ? "p_elect" : "p_is_helper");
        sf_gpu_add_operand(builder, sf_gpu_use_at(builder, mask, SF_GPU_REG_EXEC));
        sf_gpu_define(builder, mask);
    } else if (first && builder->features & SF_GPU_WITH_IMAGES && !builder->nesting) {
        sample_in_strict_wqm(builder);
    } else {
        static const char *const barriers[] = {"p_barrier", "p_barrier_signal", "p_barrier_wait"};

        sf_gpu_begin(builder, barriers[builder->program->gfx >= SF_GFX12 ? between(builder, 0, 2) : 0]);
        sf_gpu_set_modifier(builder->maker.arena, &builder->instr, "storage:shared");
        sf_gpu_set_modifier(builder->maker.arena, &builder->instr, "scope:workgroup");
    }
}

void sf_gpu_emit_pseudo(struct sf_gpu_builder *builder, enum sf_gpu_pseudo kind)
{
    if (builder->program->gfx < SF_GFX11 && (kind == SF_GPU_P_DUAL_SOURCE_EXPORT || kind == SF_GPU_P_INTERPOLATE))
        return;
    if (builder->nesting && (kind == SF_GPU_P_START_LINEAR_VGPR || kind == SF_GPU_P_END_LINEAR_VGPR))
        return;
    switch (kind) {
    case SF_GPU_P_PARALLELCOPY:
        parallelcopy(builder);
        break;
    case SF_GPU_P_CREATE_VECTOR:
        create_vector(builder);
        break;
    case SF_GPU_P_EXTRACT_VECTOR:
    case SF_GPU_P_SPLIT_VECTOR:
        take_vector_apart(builder, kind == SF_GPU_P_SPLIT_VECTOR);
        break;
    case SF_GPU_P_EXTRACT:
    case SF_GPU_P_INSERT:
        bitfield(builder, kind == SF_GPU_P_INSERT);
        break;
    case SF_GPU_P_START_LINEAR_VGPR:
        start_linear_vgpr(builder);
        break;
    case SF_GPU_P_SPILL:
    case SF_GPU_P_RELOAD:
        spill_or_reload(builder, kind == SF_GPU_P_RELOAD);
        break;
    case SF_GPU_P_REDUCE:
    case SF_GPU_P_SCAN:
        reduction(builder, kind == SF_GPU_P_SCAN);
        break;
    case SF_GPU_P_JUMP_TO_EPILOG:
        jump_to_epilog(builder);
        break;
    case SF_GPU_P_CALL:
        call(builder);
        break;
    case SF_GPU_P_DUAL_SOURCE_EXPORT:
        dual_source_export(builder);
        break;
    case SF_GPU_P_INTERPOLATE:
        interpolate(builder);
        break;
    default:
        simple(builder, kind);
    }
    sf_gpu_emit(builder);
}

void sf_gpu_emit_any_pseudo(struct sf_gpu_builder *builder)
{
    enum sf_gpu_pseudo last = chance(builder, 50) ? SF_GPU_P_SPLIT_VECTOR : SF_GPU_P_MASK_QUERY;
    enum sf_gpu_pseudo kind = between(builder, SF_GPU_P_PARALLELCOPY, last);

    /* The jump to an epilog ends a program. */
    sf_gpu_emit_pseudo(builder, kind == SF_GPU_P_JUMP_TO_EPILOG ? SF_GPU_P_OTHER : kind);
}
