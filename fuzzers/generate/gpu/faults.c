/* A fault is found, not written: random edits are tried until the checker reports the wanted rule alone. The table
 * only says where the search is likely to succeed. */
#include "fuzzers/generate/gpu/faults.h"

#include "core/gpu/text.h"

static bool is_subject(const struct sf_gpu_instr *instr, struct sf_gpu_subject subject)
{
    if (!instr->opcode)
        return false;
    if (subject.pseudo && subject.pseudo != SF_GPU_P_OTHER)
        return instr->opcode->pseudo == subject.pseudo;
    return !subject.formats || (sf_gpu_opcode_in(instr->opcode, subject.formats) &&
                                (instr->opcode->flags & subject.flags) == subject.flags);
}

struct sf_gpu_instr *sf_gpu_choose_instr(struct sf_choices *choices, const struct sf_gpu_program *program,
                                         struct sf_gpu_subject subject)
{
    uint32_t count = 0;

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            count += is_subject(instr, subject);

    uint32_t chosen = sf_choose(choices, count);

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            if (is_subject(instr, subject) && chosen-- == 0)
                return instr;
    return NULL;
}

void sf_gpu_use_spare_registers(struct sf_gpu_maker *maker)
{
    enum { FEWEST = 16 };
    uint32_t used[SF_GPU_VGPR + 1] = {0};

    sf_vec_for (temp, &maker->program->temps) {
        const struct sf_gpu_value *value = temp->definition;

        if (value->reg.bank == SF_GPU_VGPR || value->reg.byte < SF_GPU_REG_VCC * 4)
            used[value->reg.bank] = SF_MAX(used[value->reg.bank], value->reg.byte / 4 + sf_gpu_dwords(value));
    }
    for (int bank = SF_GPU_SGPR; bank <= SF_GPU_VGPR; bank++) {
        struct sf_gpu_span *zone = &maker->zones[bank];
        uint32_t end = zone->first + zone->count;

        zone->first = SF_MIN((used[bank] + 3) / 4 * 4, (end - FEWEST) / 4 * 4);
        zone->count = end - zone->first;
    }
}

static bool is_new(const struct sf_gpu_maker *maker, const struct sf_gpu_value *value)
{
    const struct sf_gpu_span *zone = &maker->zones[value->reg.bank];

    return value->kind == SF_GPU_REGISTER && !value->temp && value->reg.byte / 4 - zone->first < zone->count;
}

static void give_temporary(const struct sf_gpu_program *program, struct sf_gpu_value *value, uint32_t temp)
{
    value->temp = temp;
    value->flags &= ~SF_GPU_CLASS_GIVEN;
    if (!program->allocated)
        value->reg = (struct sf_gpu_register){0};
}

void sf_gpu_name_new_values(struct sf_gpu_maker *maker, struct sf_gpu_program *program, struct sf_gpu_instr *instr)
{
    struct sf_gpu_instr *start = program->blocks.data[0].instrs.data;
    uint32_t last = sf_gpu_last_temp(program);

    if (!program->temps.count || !start || sf_gpu_pseudo_of(start) != SF_GPU_P_START || start == instr)
        return;
    sf_vec_for (definition, &instr->definitions)
        if (is_new(maker, definition))
            give_temporary(program, definition, ++last);
    sf_vec_for (operand, &instr->operands) {
        if (!is_new(maker, operand))
            continue;

        struct sf_gpu_value argument = {.rc = operand->rc, .reg = operand->reg, .temp = ++last};

        sf_vec_push(maker->arena, &start->definitions, argument);
        for (struct sf_gpu_value *same = operand; same < instr->operands.data + instr->operands.count; same++)
            if (is_new(maker, same) && sf_gpu_same_class(same->rc, argument.rc) && same->reg.byte == argument.reg.byte)
                give_temporary(program, same, last);
    }
}

static struct sf_gpu_block *choose_block(struct sf_gpu_maker *maker, const struct sf_gpu_program *program)
{
    return &program->blocks.data[sf_choose(maker->choices, program->blocks.count)];
}

/* A random definition or operand that has a temporary; NULL if none turns up. */
static struct sf_gpu_value *choose_temporary(struct sf_gpu_maker *maker, const struct sf_gpu_program *program,
                                             bool is_definition)
{
    for (unsigned attempt = 0; attempt < 8; attempt++) {
        struct sf_gpu_instr *instr = sf_gpu_choose_instr(maker->choices, program, (struct sf_gpu_subject){0});
        const sf_gpu_value_vec *values = !instr ? NULL : is_definition ? &instr->definitions : &instr->operands;
        struct sf_gpu_value *value =
            values && values->count ? &values->data[sf_choose(maker->choices, values->count)] : NULL;

        if (value && value->index)
            return value;
    }
    return NULL;
}

static void insert_line(struct sf_gpu_maker *maker, struct sf_gpu_program *program, const char *line)
{
    struct sf_gpu_block *block = choose_block(maker, program);

    sf_gpu_insert_instr(maker->arena, block, sf_choose(maker->choices, block->instrs.count),
                        sf_gpu_read_instr(maker->arena, sf_bytes_of(line), program->gfx));
}

static void garble_line(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    static const char *const lines[] = {
        "v1: %0:v[0] v_mov_b32 0",          "v1: %0:v[0] = v_add_f32 %0:v[1] %0:v[2]",
        "v1: %0:v[0] = v_mov_b32 |%0:v[1]", "s2: %0:s[3-2] = s_mov_b64 0",
        "s1: %0:s[0] = s_mov_b32 0,",       "v1: = v_mov_b32 1.0",
    };

    insert_line(maker, program, SF_PICK(maker->choices, lines));
}

static void invent_opcode(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    static const char *const lines[] = {"s_yield imm:0", "v_halt", "buffer_flush_all",
                                        "ds_write_b48 %0:v[0], %0:v[1-2]"};

    insert_line(maker, program, SF_PICK(maker->choices, lines));
}

static void narrow_wave(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    (void)maker;
    program->wave = 32;
}

static void renumber_block(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_block *block = choose_block(maker, program);

    block->label += sf_choose_between(maker->choices, 1, 3);
}

static void change_predecessors(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_block *block = choose_block(maker, program);
    sf_u32_vec *list = sf_chance(maker->choices, 50) ? &block->logical_predecessors : &block->linear_predecessors;

    sf_vec_push(maker->arena, list, sf_choose(maker->choices, program->blocks.count + 1));
    if (list->count > 1 && list->data[0] > list->data[1] && sf_chance(maker->choices, 50)) {
        uint32_t first = list->data[0];

        list->data[0] = list->data[1];
        list->data[1] = first;
    }
}

static void retarget_branch(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_instr *branch =
        sf_gpu_choose_instr(maker->choices, program, (struct sf_gpu_subject){.pseudo = SF_GPU_P_BRANCH});

    if (branch && branch->modifiers.count)
        branch->modifiers.data[0].value = (int32_t)sf_choose(maker->choices, program->blocks.count + 1);
}

static void unbalance_logical_part(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_block *block = choose_block(maker, program);
    uint32_t index = sf_choose(maker->choices, block->instrs.count);

    if (block->instrs.count && sf_gpu_is_logical_mark(&block->instrs.data[index]))
        sf_gpu_remove_instr(block, index);
    else
        insert_line(maker, program, sf_chance(maker->choices, 50) ? "p_logical_start" : "p_logical_end");
}

/* Moves a p_end_linear_vgpr into the block before its own, which ends a branch or a loop. */
static void end_linear_vgpr_early(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_block *block = choose_block(maker, program);

    for (uint32_t i = 0; block != program->blocks.data && block[-1].instrs.count && i < block->instrs.count; i++) {
        if (sf_gpu_pseudo_of(&block->instrs.data[i]) == SF_GPU_P_END_LINEAR_VGPR) {
            sf_gpu_insert_instr(maker->arena, &block[-1], block[-1].instrs.count - 1, block->instrs.data[i]);
            sf_gpu_remove_instr(block, i);
            return;
        }
    }
}

static void join_operands(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_instr *instr = sf_gpu_choose_instr(maker->choices, program, (struct sf_gpu_subject){0});

    if (instr && instr->operands.count > 1)
        instr->operands.data[instr->operands.count - 2].flags |= SF_GPU_JOINS_NEXT;
}

static void swap_instrs(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_block *block = choose_block(maker, program);

    if (block->instrs.count < 2)
        return;

    uint32_t places = sf_chance(maker->choices, 50) ? SF_MIN(block->instrs.count - 1, 2) : block->instrs.count - 1;
    struct sf_gpu_instr *pair = &block->instrs.data[sf_choose(maker->choices, places)], first = pair[0];

    pair[0] = pair[1];
    pair[1] = first;
}

static void rename_definition(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_value *renamed = choose_temporary(maker, program, true);
    const struct sf_gpu_value *model = choose_temporary(maker, program, true);

    if (renamed && model)
        renamed->temp = model->temp;
}

static void read_unknown_temporary(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_value *operand = choose_temporary(maker, program, false);

    if (operand)
        operand->temp = sf_gpu_last_temp(program) + 1;
}

static void read_other_temporary(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_value *operand = choose_temporary(maker, program, false);
    uint32_t start = sf_choose(maker->choices, program->temps.count);

    for (uint32_t i = 0; operand && i < program->temps.count; i++) {
        const struct sf_gpu_value *other = program->temps.data[(start + i) % program->temps.count].definition;

        if (sf_gpu_same_class(other->rc, operand->rc) && other->temp != operand->temp) {
            operand->temp = other->temp;
            operand->reg = other->reg;
            return;
        }
    }
}

static void change_register(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_value *operand = choose_temporary(maker, program, false);

    if (operand && sf_chance(maker->choices, 50))
        operand->reg = (struct sf_gpu_register){0};
    else if (operand)
        operand->reg = sf_gpu_choose_register(maker, operand->rc.bank, SF_MIN(operand->rc.bytes, 64)).reg;
}

/* Puts a new value on top of one that is about to be read. */
static void clobber_operand(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_block *block = choose_block(maker, program);
    uint32_t index = sf_choose(maker->choices, block->instrs.count);

    if (!block->instrs.count || !block->instrs.data[index].operands.count)
        return;

    const struct sf_gpu_value *victim = block->instrs.data[index].operands.data;
    struct sf_gpu_instr copy = {sf_gpu_opcode_find(sf_bytes_of("p_parallelcopy"), program->gfx)};

    if (!victim->index || !victim->reg.bank)
        return;
    sf_vec_push(maker->arena, &copy.definitions,
                sf_gpu_register_at(sf_gpu_class_of(victim->reg.bank, 4), victim->reg.byte / 4));
    sf_vec_push(maker->arena, &copy.operands, sf_gpu_choose_inline(maker));
    copy.definitions.data[0].temp = sf_gpu_last_temp(program) + 1;
    sf_gpu_insert_instr(maker->arena, block, index, copy);
}

#define IN SF_GPU_IN
#define FAULT(rule) [SF_GPU_RULE_##rule]
#define PSEUDO(kind)              \
    {                             \
        .pseudo = SF_GPU_P_##kind \
    }
#define ALU (SF_GPU_SALU | SF_GPU_VALU)
#define NAMED (SF_GPU_WITH_UNALLOCATED | SF_GPU_WITH_ALLOCATED)
#define PLACED (SF_GPU_WITH_ALLOCATED | SF_GPU_WITH_REGISTERS_ONLY)

/* clang-format off */
const struct sf_gpu_fault sf_gpu_faults[SF_GPU_RULE_COUNT] = {
    /*                                 instructions                        levels    forms */
    FAULT(TEXT_SYNTAX) =               {{0},                               .edit = garble_line},
    FAULT(TARGET_SUPPORTED) =          {{0},                               0,   90,  0, narrow_wave},
    FAULT(OPCODE_KNOWN) =              {{0},                               .edit = invent_opcode},
    FAULT(OPCODE_GENERATION) =         {{ALU | IN(DS) | IN(MUBUF)}},
    FAULT(OPCODE_ENCODING) =           {{IN(VOP3)}},
    FAULT(DEFINITION_COUNT) =          {{SF_GPU_HARDWARE}},
    FAULT(DEFINITION_SIZE) =           {{ALU | IN(DS) | IN(SMEM)}},
    FAULT(DEFINITION_FIXED_REGISTER) = {{IN(SOP2) | IN(SOPC)}},
    FAULT(OPERAND_COUNT) =             {{SF_GPU_HARDWARE}},
    FAULT(OPERAND_SIZE) =              {{ALU | IN(DS)}},
    FAULT(OPERAND_FIXED_REGISTER) =    {{IN(VINTRP) | IN(LDSDIR)}},
    FAULT(OPERAND_TIED) =              {{IN(MUBUF) | IN(MIMG), SF_GPU_ATOMIC}, 0, 0, PLACED},
    FAULT(OPERAND_UNDEF) =             {{ALU | IN(SMEM)}},
    FAULT(OPERAND_INLINE_CONSTANT) =   {{ALU},                             0,   70},
    FAULT(OPERAND_WQM_MASKS) =         {{SF_GPU_VMEM | IN(EXP)}},
    FAULT(LITERAL_COUNT) =             {{IN(SOP2) | IN(SOPC)}},
    FAULT(LITERAL_ENCODING) =          {{IN(VOP2) | IN(VOP3)}},
    FAULT(MODIFIER_FORMAT) =           {{SF_GPU_HARDWARE}},
    FAULT(MODIFIER_GENERATION) =       {{SF_GPU_BUFFER}},
    FAULT(MODIFIER_VALUE) =            {{IN(VINTRP) | IN(LDSDIR) | IN(EXP)}},
    FAULT(SALU_DEFINITION_TYPE) =      {{IN(SOP1) | IN(SOP2)}},
    FAULT(SALU_OPERAND_TYPE) =         {{IN(SOP1) | IN(SOP2) | IN(SOPC)}},
    FAULT(VALU_DEFINITION_TYPE) =      {{SF_GPU_VALU}},
    FAULT(VALU_OPERAND_TYPE) =         {{IN(VOP2)}},
    FAULT(VALU_SGPR_POSITION) =        {{IN(VOP2) | IN(VOPC)}},
    FAULT(VALU_CONSTANT_POSITION) =    {{IN(VOP2) | IN(VOPC)}},
    FAULT(VALU_CONSTANT_BUS) =         {{IN(VOP2) | IN(VOP3)}},
    FAULT(VALU_LANE_MASK) =            {{IN(VOP2) | IN(VOPC)}},
    FAULT(VALU_MODIFIER) =             {{SF_GPU_VALU, SF_GPU_INTEGER}},
    FAULT(VALU_READLANE) =             {{SF_GPU_VALU, SF_GPU_LANE_ACCESS}},
    FAULT(VALU_WRITELANE) =            {{IN(VOP2) | IN(VOP3), SF_GPU_LANE_ACCESS}},
    FAULT(VALU_PERMLANE) =             {{IN(VOP3), SF_GPU_PERMUTE},        100},
    FAULT(SDWA_AVAILABLE) =            {{SF_GPU_VALU}},
    FAULT(SDWA_OUTPUT_MODIFIER) =      {{IN(VOPC), SF_GPU_HAS_SDWA},       80,  103},
    FAULT(SDWA_SELECTION) =            {{SF_GPU_SHORT_VALU, SF_GPU_HAS_SDWA}, 80, 103},
    FAULT(DPP_AVAILABLE) =             {{SF_GPU_VALU}},
    FAULT(OPSEL_AVAILABLE) =           {{SF_GPU_VALU}},
    FAULT(OPSEL_SUBDWORD) =            {{IN(VOP3) | IN(VOP3P), SF_GPU_HAS_OPSEL}, 90},
    FAULT(VOPD_PAIR) =                 {{IN(VOPD)},                        110, .wave = 32},
    FAULT(VOPD_DESTINATION) =          {{IN(VOPD)},                        110, 0,   PLACED, .wave = 32},
    FAULT(VOPD_SOURCE_BANK) =          {{IN(VOPD)},                        110, 0,   PLACED, .wave = 32},
    FAULT(VOPD_DEPENDENCY) =           {{IN(VOPD)},                        120, 0,   PLACED, .wave = 32},
    FAULT(INTERP_OPERAND_TYPE) =       {{IN(VINTRP) | IN(LDSDIR)}},
    FAULT(CREATE_VECTOR_SIZE) =        {PSEUDO(CREATE_VECTOR)},
    FAULT(CREATE_VECTOR_ALIGNMENT) =   {PSEUDO(CREATE_VECTOR)},
    FAULT(CREATE_VECTOR_TYPE) =        {PSEUDO(CREATE_VECTOR)},
    FAULT(EXTRACT_VECTOR_OPERANDS) =   {PSEUDO(EXTRACT_VECTOR)},
    FAULT(EXTRACT_VECTOR_INDEX) =      {PSEUDO(EXTRACT_VECTOR)},
    FAULT(EXTRACT_VECTOR_TYPE) =       {PSEUDO(EXTRACT_VECTOR)},
    FAULT(EXTRACT_VECTOR_SUBDWORD) =   {PSEUDO(EXTRACT_VECTOR),            0,   80},
    FAULT(SPLIT_VECTOR_OPERAND) =      {PSEUDO(SPLIT_VECTOR)},
    FAULT(SPLIT_VECTOR_SIZE) =         {PSEUDO(SPLIT_VECTOR)},
    FAULT(SPLIT_VECTOR_TYPE) =         {PSEUDO(SPLIT_VECTOR)},
    FAULT(SPLIT_VECTOR_SUBDWORD) =     {PSEUDO(SPLIT_VECTOR),              0,   80},
    FAULT(PARALLELCOPY_COUNT) =        {PSEUDO(PARALLELCOPY)},
    FAULT(PARALLELCOPY_SIZE) =         {PSEUDO(PARALLELCOPY)},
    FAULT(PARALLELCOPY_TYPE) =         {PSEUDO(PARALLELCOPY)},
    FAULT(PARALLELCOPY_LINEAR) =       {PSEUDO(PARALLELCOPY)},
    FAULT(PHI_PREDECESSORS) =          {PSEUDO(PHI)},
    FAULT(PHI_DEFINITION_TYPE) =       {PSEUDO(PHI)},
    FAULT(PHI_OPERAND_TYPE) =          {PSEUDO(LINEAR_PHI)},
    FAULT(PHI_SIZE) =                  {PSEUDO(PHI)},
    FAULT(PHI_POSITION) =              {PSEUDO(PHI),                       .edit = swap_instrs},
    FAULT(BITFIELD_OPERANDS) =         {PSEUDO(EXTRACT)},
    FAULT(BITFIELD_TYPE) =             {PSEUDO(EXTRACT)},
    FAULT(BITFIELD_SCC) =              {PSEUDO(INSERT)},
    FAULT(BITFIELD_SIZE) =             {PSEUDO(INSERT)},
    FAULT(BITFIELD_BITS) =             {PSEUDO(INSERT)},
    FAULT(BITFIELD_INDEX) =            {PSEUDO(EXTRACT)},
    FAULT(BITFIELD_SUBDWORD) =         {PSEUDO(EXTRACT),                   0,   80},
    FAULT(EPILOG_DEFINITIONS) =        {PSEUDO(JUMP_TO_EPILOG)},
    FAULT(EPILOG_ADDRESS) =            {PSEUDO(JUMP_TO_EPILOG)},
    FAULT(EPILOG_OUTPUTS) =            {PSEUDO(JUMP_TO_EPILOG)},
    FAULT(DUAL_SOURCE_DEFINITIONS) =   {PSEUDO(DUAL_SOURCE_EXPORT),        110},
    FAULT(DUAL_SOURCE_OPERANDS) =      {PSEUDO(DUAL_SOURCE_EXPORT),        110},
    FAULT(CALL_DEFINITIONS) =          {PSEUDO(CALL)},
    FAULT(CALL_OPERANDS) =             {PSEUDO(CALL)},
    FAULT(LINEAR_VGPR_START) =         {PSEUDO(START_LINEAR_VGPR)},
    FAULT(LINEAR_VGPR_OPERAND) =       {PSEUDO(END_LINEAR_VGPR)},
    FAULT(LINEAR_VGPR_KILL) =          {PSEUDO(BRANCH),                    0,   0,   NAMED, end_linear_vgpr_early},
    FAULT(REDUCTION_OPERAND_TYPE) =    {PSEUDO(REDUCE)},
    FAULT(REDUCTION_DEFINITION_TYPE) = {PSEUDO(REDUCE),                    .wave = 64},
    FAULT(PSEUDO_SCALAR) =             {PSEUDO(CONDITION)},
    FAULT(MEMORY_OFFSET) =             {{SF_GPU_BUFFER | SF_GPU_FLAT_LIKE | IN(DS)}},
    FAULT(MEMORY_ATOMIC_RETURN) =      {{SF_GPU_VMEM, SF_GPU_ATOMIC}},
    FAULT(MEMORY_CACHE_POLICY) =       {{SF_GPU_VMEM | IN(SMEM)},          120},
    FAULT(SMEM_BASE) =                 {{IN(SMEM)}},
    FAULT(SMEM_OFFSET) =               {{IN(SMEM)}},
    FAULT(SMEM_DATA) =                 {{IN(SMEM)}},
    FAULT(BUFFER_RESOURCE) =           {{SF_GPU_BUFFER}},
    FAULT(BUFFER_ADDRESS) =            {{SF_GPU_BUFFER}},
    FAULT(BUFFER_SCALAR_OFFSET) =      {{SF_GPU_BUFFER}},
    FAULT(BUFFER_DATA) =               {{SF_GPU_BUFFER}},
    FAULT(BUFFER_D16) =                {{SF_GPU_BUFFER}},
    FAULT(MIMG_RESOURCE) =             {{IN(MIMG)}},
    FAULT(MIMG_SAMPLER) =              {{IN(MIMG)}},
    FAULT(MIMG_DATA) =                 {{IN(MIMG)}},
    FAULT(MIMG_DMASK) =                {{IN(MIMG)}},
    FAULT(MIMG_ADDRESS) =              {{IN(MIMG)}},
    FAULT(MIMG_NSA) =                  {{IN(MIMG)}},
    FAULT(MIMG_STRICT_WQM) =           {{IN(MIMG), SF_GPU_SAMPLER}},
    FAULT(MIMG_D16) =                  {{IN(MIMG)}},
    FAULT(DS_OPERAND_TYPE) =           {{IN(DS)}},
    FAULT(DS_DEFINITION_TYPE) =        {{IN(DS)}},
    FAULT(DS_GDS) =                    {{IN(DS), SF_GPU_GDS_ONLY},         0,   115},
    FAULT(EXP_OPERAND_TYPE) =          {{IN(EXP)}},
    FAULT(EXP_TARGET) =                {{IN(EXP)}},
    FAULT(FLAT_ADDRESS) =              {{SF_GPU_FLAT_LIKE},                70},
    FAULT(FLAT_SCALAR_ADDRESS) =       {{SF_GPU_FLAT_LIKE},                70},
    FAULT(FLAT_DATA) =                 {{SF_GPU_FLAT_LIKE},                70},
    FAULT(SCRATCH_ADDRESS) =           {{IN(SCRATCH)},                     90,  103},
    FAULT(CFG_BLOCK_INDEX) =           {PSEUDO(BRANCH),                    .edit = renumber_block},
    FAULT(CFG_PREDECESSORS) =          {PSEUDO(BRANCH),                    .edit = change_predecessors},
    FAULT(CFG_CRITICAL_EDGE) =         {PSEUDO(BRANCH),                    .edit = change_predecessors},
    FAULT(CFG_BRANCH) =                {PSEUDO(BRANCH),                    .edit = retarget_branch},
    FAULT(CFG_LOGICAL_PART) =          {PSEUDO(BRANCH),                    .edit = unbalance_logical_part},
    FAULT(SSA_SINGLE_DEFINITION) =     {{SF_GPU_VALU},                     0,   0,   NAMED, rename_definition},
    FAULT(SSA_DEFINED) =               {{SF_GPU_VALU},                     0,   0,   NAMED, read_unknown_temporary},
    FAULT(SSA_DOMINANCE) =             {{SF_GPU_VALU},                     0,   0,   NAMED, read_other_temporary},
    FAULT(REGISTER_ASSIGNED) =         {{SF_GPU_VALU},                     0,   0,   SF_GPU_WITH_ALLOCATED, change_register},
    FAULT(REGISTER_RANGE) =            {{ALU},                             0,   0,   PLACED},
    FAULT(REGISTER_CLASS) =            {{ALU},                             0,   0,   PLACED},
    FAULT(REGISTER_ALIGNMENT) =        {{IN(SMEM) | IN(SOP2) | IN(MUBUF)}, 0,   0,   PLACED},
    FAULT(REGISTER_SUBDWORD) =         {{SF_GPU_VALU | IN(DS)},            0,   0,   PLACED},
    FAULT(REGISTER_VECTOR) =           {{IN(MIMG)},                        0,   0,   PLACED, join_operands},
    FAULT(REGISTER_CONSISTENT) =       {{SF_GPU_VALU},                     0,   0,   SF_GPU_WITH_ALLOCATED, change_register},
    FAULT(REGISTER_OVERLAP) =          {{SF_GPU_VALU},                     0,   0,   SF_GPU_WITH_ALLOCATED, clobber_operand},
};
/* clang-format on */

static bool breaks_only(const struct sf_report *report, enum sf_gpu_rule rule)
{
    sf_vec_for (diagnostic, &report->diagnostics)
        if (diagnostic->rule != &sf_gpu_rules[rule] || diagnostic->unsupported)
            return false;
    return report->error_count;
}

/* Some faults need two things to be wrong at once, or one to be right first, so edits that stay valid are kept. */
static bool break_instr(struct sf_gpu_maker *maker, struct sf_gpu_program *program, enum sf_gpu_rule rule)
{
    enum { EDITS = 300, RESTART = 25 };
    struct sf_gpu_instr *instr = sf_gpu_choose_instr(maker->choices, program, sf_gpu_faults[rule].subject), base = {0};

    for (unsigned attempt = 0; instr && attempt < EDITS; attempt++) {
        base = attempt % RESTART ? base : *instr;

        struct sf_gpu_instr edited = sf_gpu_instr_copy(maker->arena, &base);

        for (unsigned count = sf_chance(maker->choices, 75) ? 1 : 2; count; count--)
            sf_gpu_edit_instr(maker, &edited);

        bool valid = sf_gpu_try_instr(maker, &edited);

        /* A phi's count is a matter for its block. */
        if (rule == SF_GPU_RULE_PHI_PREDECESSORS ? valid && edited.operands.count != instr->operands.count
                                                 : breaks_only(&maker->report, rule)) {
            *instr = edited;
            sf_gpu_name_new_values(maker, program, instr);
            return true;
        }
        base = valid ? edited : base;
    }
    return false;
}

bool sf_gpu_plant_fault(struct sf_arena *arena, struct sf_choices *choices, struct sf_gpu_program *program,
                        enum sf_gpu_rule rule)
{
    enum { ATTEMPTS = 12 };

    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct sf_gpu_program candidate = sf_gpu_program_copy(arena, program);
        struct sf_gpu_maker maker = sf_gpu_editor_for(arena, choices, &candidate);
        struct sf_report report = {.arena = arena, .terse = true};

        sf_gpu_use_spare_registers(&maker);
        maker.whole_registers = !program->allocated;
        if (sf_gpu_faults[rule].edit)
            sf_gpu_faults[rule].edit(&maker, &candidate);
        else if (!break_instr(&maker, &candidate, rule))
            continue;
        sf_gpu_resolve(arena, &candidate);
        sf_gpu_check_program(&candidate, &report);
        if (breaks_only(&report, rule)) {
            *program = candidate;
            return true;
        }
    }
    return false;
}
