/* Whole programs: straight code, and branches and loops in the shapes that ACO gives them. */
#include "fuzzers/generate/gpu/builder.h"

enum { DEEPEST = 3, MOST_PINNED_PER_LOOP = 5, LOGICAL = 1, LINEAR = 2, BOTH = LOGICAL | LINEAR };

static const struct sf_gpu_class one_sgpr = {SF_GPU_SGPR, .bytes = 4}, one_vgpr = {SF_GPU_VGPR, .bytes = 4};

static void emit_region(struct sf_gpu_builder *builder, uint32_t size, unsigned depth);

static uint32_t current_block(const struct sf_gpu_builder *builder)
{
    return builder->program->blocks.count - 1;
}

static void emit_plain(struct sf_gpu_builder *builder, const char *opcode)
{
    sf_gpu_begin(builder, opcode);
    sf_gpu_emit(builder);
}

static uint32_t start_block(struct sf_gpu_builder *builder, const char *kind)
{
    uint32_t label = builder->program->blocks.count;

    sf_vec_push(builder->maker.arena, &builder->program->blocks,
                (struct sf_gpu_block){label, .kind = sf_bytes_of(kind)});
    return label;
}

/* The source must have ended with its branch. Edges into a block are added in rising order. */
static void add_edge(struct sf_gpu_builder *builder, uint32_t from, uint32_t to, unsigned graphs)
{
    struct sf_arena *arena = builder->maker.arena;
    struct sf_gpu_block *blocks = builder->program->blocks.data;

    if (graphs & LOGICAL)
        sf_vec_push(arena, &blocks[to].logical_predecessors, from);
    if (graphs & LINEAR) {
        sf_vec_push(arena, &blocks[to].linear_predecessors, from);
        sf_gpu_set_modifier(arena, &sf_vec_last(&blocks[from].instrs), sf_printf(arena, "BB%u", to));
    }
}

/* The kind of the block where a branch or a loop ends. */
static const char *joining(const struct sf_gpu_builder *builder, const char *kind)
{
    return builder->nesting > 1 ? kind : sf_printf(builder->maker.arena, "top-level, %s", kind);
}

static uint32_t continue_in(struct sf_gpu_builder *builder, uint32_t from, unsigned graphs, const char *kind)
{
    uint32_t block = start_block(builder, kind);

    add_edge(builder, from, block, graphs);
    return block;
}

static uint32_t end_with_jump(struct sf_gpu_builder *builder)
{
    emit_plain(builder, "p_logical_end");
    emit_plain(builder, "p_branch");
    return current_block(builder);
}

static uint32_t end_with_branch(struct sf_gpu_builder *builder, struct sf_gpu_value condition)
{
    struct sf_gpu_instr end = {sf_gpu_opcode_find(sf_bytes_of("p_logical_end"), builder->program->gfx)};

    sf_vec_push(builder->maker.arena, &sf_vec_last(&builder->program->blocks).instrs, end);
    sf_gpu_begin(builder, sf_chance(builder->maker.choices, 50) ? "p_cbranch_z" : "p_cbranch_nz");
    sf_gpu_add_operand(builder, condition);
    sf_gpu_emit(builder);
    return current_block(builder);
}

/* What is defined from this block on does not dominate what comes next. */
static void forget_since(struct sf_gpu_builder *builder, uint32_t block)
{
    for (uint32_t i = builder->live.count; i-- > 0;)
        if (builder->live.data[i].block >= block)
            builder->live.data[i] = sf_vec_pop(&builder->live);
}

static struct sf_gpu_value phi_source(struct sf_gpu_builder *builder, struct sf_gpu_class rc)
{
    if (sf_chance(builder->maker.choices, 25))
        return sf_chance(builder->maker.choices, 30) ? sf_gpu_undef(rc.bank, rc.bytes)
                                                     : sf_gpu_choose_inline(&builder->maker);
    return sf_gpu_use(builder, rc);
}

static void emit_phi(struct sf_gpu_builder *builder, struct sf_gpu_class rc, struct sf_gpu_value first,
                     struct sf_gpu_value second)
{
    sf_gpu_begin(builder, rc.bank == SF_GPU_VGPR ? "p_phi" : "p_linear_phi");
    sf_gpu_add_operand(builder, first);
    sf_gpu_add_operand(builder, second);
    sf_gpu_define(builder, rc);
    sf_gpu_emit(builder);
}

struct arm {
    uint32_t end;
    struct sf_gpu_value vector, scalar;
};

static struct arm finish_arm(struct sf_gpu_builder *builder, uint32_t size, unsigned depth)
{
    uint32_t start = current_block(builder);
    struct arm arm;

    emit_plain(builder, "p_logical_start");
    emit_region(builder, size, depth + 1);
    builder->instr = (struct sf_gpu_instr){0};
    arm.vector = phi_source(builder, one_vgpr);
    arm.scalar = phi_source(builder, one_sgpr);
    arm.end = end_with_jump(builder);
    forget_since(builder, start);
    return arm;
}

static void emit_uniform_if(struct sf_gpu_builder *builder, uint32_t size, unsigned depth)
{
    uint32_t head = end_with_branch(builder, sf_gpu_use_at(builder, one_sgpr, SF_GPU_REG_SCC));
    struct arm arms[2];

    for (int i = 0; i < 2; i++) {
        continue_in(builder, head, BOTH, "uniform, ");
        arms[i] = finish_arm(builder, size / 2, depth);
    }
    add_edge(builder, arms[1].end, continue_in(builder, arms[0].end, BOTH, joining(builder, "uniform, ")), BOTH);
    emit_phi(builder, one_vgpr, arms[0].vector, arms[1].vector);
    emit_phi(builder, one_sgpr, arms[0].scalar, arms[1].scalar);
    emit_plain(builder, "p_logical_start");
}

/* The wave runs both arms in turn, and skips one through an empty block when no lane takes it. */
static void emit_divergent_if(struct sf_gpu_builder *builder, uint32_t size, unsigned depth)
{
    struct sf_gpu_value exec = sf_gpu_use_at(builder, sf_gpu_lane_mask(builder->program), SF_GPU_REG_EXEC);
    uint32_t head = end_with_branch(builder, exec), fork = head;
    struct arm arms[2];

    for (int i = 0; i < 2; i++) {
        add_edge(builder, head, continue_in(builder, fork, LINEAR, "uniform, "), LOGICAL);
        arms[i] = finish_arm(builder, size / 2, depth);

        uint32_t skip = continue_in(builder, fork, LINEAR, "uniform, ");

        emit_plain(builder, "p_branch");
        fork = continue_in(builder, arms[i].end, LINEAR, i ? joining(builder, "merge, ") : "invert, ");
        add_edge(builder, skip, fork, LINEAR);
        if (i == 0) {
            sf_gpu_begin(builder, "p_cbranch_z");
            sf_gpu_add_operand(builder, exec);
            sf_gpu_emit(builder);
        }
    }
    add_edge(builder, arms[0].end, fork, LOGICAL);
    add_edge(builder, arms[1].end, fork, LOGICAL);
    emit_phi(builder, one_vgpr, arms[0].vector, arms[1].vector);
    emit_plain(builder, "p_logical_start");
}

/* A value from before a loop is read again on the next round, so it keeps its register throughout or is forgotten. */
static void pin_for_loop(struct sf_gpu_builder *builder, unsigned depth)
{
    unsigned pinned = 0;

    for (uint32_t i = builder->live.count; i-- > 0;) {
        struct sf_gpu_live *live = &builder->live.data[i];

        if (live->loop_depth)
            continue;
        if (live->value.rc.bytes <= 4 && live->value.reg.byte < SF_GPU_BUILDER_SGPRS * 2 &&
            pinned++ < MOST_PINNED_PER_LOOP)
            live->loop_depth = (uint8_t)(depth + 1);
        else
            *live = sf_vec_pop(&builder->live);
    }
}

static void emit_loop(struct sf_gpu_builder *builder, uint32_t size, unsigned depth)
{
    struct sf_gpu_class rc = sf_chance(builder->maker.choices, 50) ? one_vgpr : one_sgpr;
    struct sf_gpu_value initial = phi_source(builder, rc);
    uint32_t header = continue_in(builder, end_with_jump(builder), BOTH, "uniform, loop-header, ");

    pin_for_loop(builder, depth);
    emit_phi(builder, rc, initial, initial);
    emit_plain(builder, "p_logical_start");
    emit_region(builder, size, depth + 1);
    builder->instr = (struct sf_gpu_instr){0};

    struct sf_gpu_value next = phi_source(builder, rc);
    uint32_t latch = end_with_branch(builder, sf_gpu_use_at(builder, one_sgpr, SF_GPU_REG_SCC));

    builder->program->blocks.data[header].instrs.data[0].operands.data[1] = next;
    continue_in(builder, latch, BOTH, "uniform, continue, ");
    emit_plain(builder, "p_logical_start");
    add_edge(builder, end_with_jump(builder), header, BOTH);
    continue_in(builder, latch, BOTH, joining(builder, "uniform, loop-exit, "));
    emit_plain(builder, "p_logical_start");
    sf_vec_for (live, &builder->live)
        live->loop_depth = live->loop_depth > depth ? 0 : live->loop_depth;
}

static void emit_instr(struct sf_gpu_builder *builder)
{
    static const struct {
        uint32_t feature, formats;
    } families[] = {
        {SF_GPU_FORMS, SF_GPU_VALU},
        {SF_GPU_FORMS, SF_GPU_VALU},
        {SF_GPU_FORMS, SF_GPU_IN(VOP2) | SF_GPU_IN(VOP3)},
        {SF_GPU_FORMS, SF_GPU_SHORT_VALU},
        {SF_GPU_WITH_SALU, SF_GPU_SALU},
        {SF_GPU_WITH_SALU, SF_GPU_IN(SOP1) | SF_GPU_IN(SOP2)},
        {SF_GPU_WITH_PSEUDO, 0},
        {SF_GPU_WITH_PSEUDO, 0},
        {SF_GPU_WITH_INTERPOLATION, SF_GPU_IN(VINTRP) | SF_GPU_IN(LDSDIR)},
        {SF_GPU_WITH_SMEM, SF_GPU_IN(SMEM)},
        {SF_GPU_WITH_DS, SF_GPU_IN(DS)},
        {SF_GPU_WITH_BUFFERS, SF_GPU_BUFFER},
        {SF_GPU_WITH_IMAGES, SF_GPU_IN(MIMG)},
        {SF_GPU_WITH_FLAT, SF_GPU_FLAT_LIKE},
        {SF_GPU_WITH_EXPORTS, SF_GPU_IN(EXP)},
        {SF_GPU_WITH_DUAL_ISSUE, SF_GPU_IN(VOPD)},
    };
    uint32_t index = sf_choose(builder->maker.choices, SF_COUNT(families));

    index = builder->features & families[index].feature ? index : 0;
    if (families[index].formats)
        sf_gpu_emit_subject(builder, (struct sf_gpu_subject){families[index].formats});
    else
        sf_gpu_emit_any_pseudo(builder);
}

/* A linear VGPR may die only at the top level. So all code inside a construct shares one, which outlasts it. */
static struct sf_gpu_value start_shared_linear_vgpr(struct sf_gpu_builder *builder)
{
    for (uint32_t i = builder->live.count; i-- > 0;)
        if (builder->live.data[i].value.rc.linear)
            builder->live.data[i] = sf_vec_pop(&builder->live);
    sf_gpu_begin(builder, "p_start_linear_vgpr");

    struct sf_gpu_value shared =
        sf_gpu_define_at(builder, (struct sf_gpu_class){SF_GPU_VGPR, .linear = true, .bytes = 4},
                         sf_choose(builder->maker.choices, SF_GPU_BUILDER_SGPRS / 2));

    sf_gpu_emit_pinned(builder);
    return shared;
}

typedef void construct(struct sf_gpu_builder *builder, uint32_t size, unsigned depth);

static void emit_construct(struct sf_gpu_builder *builder, construct *emit, uint32_t size, unsigned depth)
{
    bool shares = !builder->nesting && builder->features & SF_GPU_WITH_PSEUDO;
    struct sf_gpu_value shared = shares ? start_shared_linear_vgpr(builder) : (struct sf_gpu_value){0};

    builder->instr = (struct sf_gpu_instr){0};
    builder->nesting++;
    emit(builder, size, depth);
    builder->nesting--;
    if (!shares)
        return;
    sf_vec_for (live, &builder->live)
        live->loop_depth = 0;
    sf_gpu_begin(builder, "p_end_linear_vgpr");
    sf_gpu_add_operand(builder, shared);
    sf_gpu_emit(builder);
}

/* The recursion ends at DEEPEST. */
static void emit_region(struct sf_gpu_builder *builder, uint32_t size, unsigned depth)
{
    enum { CONSTRUCT_OVERHEAD = 16, LARGEST_CONSTRUCT = 150 };
    static construct *const constructs[] = {emit_uniform_if, emit_divergent_if, emit_loop};

    for (uint32_t end = builder->emitted + size; builder->emitted < end;) {
        uint32_t left = end - builder->emitted;

        if (builder->features & SF_GPU_WITH_CONTROL_FLOW && depth < DEEPEST && left > CONSTRUCT_OVERHEAD &&
            sf_chance(builder->maker.choices, 6)) {
            uint32_t inner = sf_choose(builder->maker.choices, SF_MIN(left - CONSTRUCT_OVERHEAD, LARGEST_CONSTRUCT));

            emit_construct(builder, SF_PICK(builder->maker.choices, constructs), inner, depth);
        } else {
            emit_instr(builder);
        }
    }
}

static void emit_subject(struct sf_gpu_builder *builder, struct sf_gpu_subject subject)
{
    if (subject.pseudo >= SF_GPU_P_BRANCH && subject.pseudo <= SF_GPU_P_LINEAR_PHI)
        emit_construct(builder, emit_uniform_if, 4, DEEPEST);
    else if (subject.formats || (subject.pseudo && subject.pseudo != SF_GPU_P_JUMP_TO_EPILOG))
        sf_gpu_emit_subject(builder, subject);
}

static void emit_program(struct sf_gpu_builder *builder, uint32_t size, struct sf_gpu_subject subject)
{
    enum { FRAME = 4 };
    uint32_t body = size > FRAME ? size - FRAME : 1, before = sf_choose(builder->maker.choices, body);

    start_block(builder, "uniform, top-level, ");
    sf_gpu_begin(builder, "p_startpgm");
    sf_gpu_define_at(builder, sf_gpu_class_of(SF_GPU_SGPR, 8), 0);
    for (unsigned i = 0; i < 3; i++) {
        sf_gpu_define_at(builder, one_sgpr, 2 + i);
        sf_gpu_define_at(builder, one_vgpr, i);
    }
    sf_gpu_emit(builder);
    emit_plain(builder, "p_logical_start");
    emit_region(builder, before, 0);
    emit_subject(builder, subject);
    emit_region(builder, body - before, 0);
    if (subject.pseudo == SF_GPU_P_JUMP_TO_EPILOG ||
        (builder->features & SF_GPU_WITH_PSEUDO && sf_chance(builder->maker.choices, 10)))
        sf_gpu_emit_pseudo(builder, SF_GPU_P_JUMP_TO_EPILOG);
    emit_plain(builder, "p_logical_end");
    emit_plain(builder, "s_endpgm");
}

/* Hardware instructions alone, over the whole register file, as an assembler would be given them. */
static void emit_bare_hardware(struct sf_gpu_builder *builder, uint32_t size, struct sf_gpu_subject subject)
{
    uint32_t position = sf_choose(builder->maker.choices, size);

    start_block(builder, "");
    while (builder->emitted < size) {
        if (builder->emitted >= position && subject.formats) {
            emit_subject(builder, subject);
            subject.formats = 0;
        } else {
            emit_instr(builder);
        }
    }
}

void sf_gpu_build(struct sf_arena *arena, struct sf_choices *choices, struct sf_gpu_program *program, uint32_t features,
                  uint32_t size, struct sf_gpu_subject subject)
{
    struct sf_gpu_builder builder = {sf_gpu_maker_for(arena, choices, program), program, features};

    program->phase = SF_GPU_PHASE_ALLOCATED;
    program->allocated = true;
    builder.maker.whole_registers = features & SF_GPU_WITH_UNALLOCATED;
    builder.maker.banned_modifiers = SF_GPU_MOD(STRICT_WQM) |
                                     (features & SF_GPU_WITH_SDWA ? 0 : SF_GPU_SDWA_MODIFIERS) |
                                     (features & SF_GPU_WITH_DPP ? 0 : SF_GPU_DPP_MODIFIERS) |
                                     (features & SF_GPU_WITH_ENCODINGS ? 0 : SF_GPU_MOD(ENCODING));
    builder.bare = features & SF_GPU_WITH_REGISTERS_ONLY && !(features & SF_GPU_WITH_PSEUDO) && !subject.pseudo;
    if (builder.bare)
        emit_bare_hardware(&builder, size, subject);
    else
        emit_program(&builder, size, subject);
    sf_gpu_resolve(arena, program);
    if (features & SF_GPU_WITH_UNALLOCATED)
        sf_gpu_drop_registers(program);
    else if (features & SF_GPU_WITH_REGISTERS_ONLY)
        sf_gpu_drop_temporaries(program);
    sf_gpu_resolve(arena, program);
}
