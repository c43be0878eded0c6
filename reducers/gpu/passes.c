/* The passes that reduce ACO dumps. A temporary that loses its definition becomes an argument of the program, so any
 * instruction can go without taking its readers with it. */
#include "reducers/gpu/passes.h"

static struct sf_gpu_instr *program_start(struct sf_arena *arena, struct sf_gpu_program *program)
{
    struct sf_gpu_block *entry = program->blocks.data;

    if (!entry->instrs.count || sf_gpu_pseudo_of(entry->instrs.data) != SF_GPU_P_START)
        sf_gpu_insert_instr(arena, entry, 0,
                            (struct sf_gpu_instr){sf_gpu_opcode_find(sf_bytes_of("p_startpgm"), program->gfx)});
    return entry->instrs.data;
}

/* Operands still carry the class and the index that they had before the edit. */
static void define_orphans(struct sf_arena *arena, struct sf_gpu_program *program)
{
    struct sf_map defined = {0};
    sf_gpu_value_vec orphans = {0};

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            sf_vec_for (definition, &instr->definitions)
                sf_map_add(arena, &defined, definition->temp);
    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            sf_vec_for (operand, &instr->operands)
                if (operand->index && sf_map_add(arena, &defined, operand->temp))
                    sf_vec_push(arena, &orphans,
                                (struct sf_gpu_value){.rc = operand->rc, .reg = operand->reg, .temp = operand->temp});
    if (orphans.count) {
        struct sf_gpu_instr *start = program_start(arena, program);

        sf_vec_append(arena, &start->definitions, orphans.data, orphans.count);
    }
}

static struct sf_bytes run_reduction(struct sf_edit *edit)
{
    sf_gpu_reduction *const *reduction = edit->argument;
    struct sf_gpu_file file = sf_gpu_read(edit->arena, edit->program, edit->options);

    sf_vec_for (program, &file.programs) {
        uint32_t before = edit->taken;

        if (!file.error && program->blocks.count)
            (*reduction)(edit, program);
        if (edit->taken != before)
            define_orphans(edit->arena, program);
    }
    return edit->taken ? sf_gpu_write(edit->arena, file.programs.data, file.programs.count) : (struct sf_bytes){0};
}

/* Writing the file back also leaves out the rest of the log. */
static struct sf_bytes remove_programs(struct sf_edit *edit)
{
    struct sf_gpu_file file = sf_gpu_read(edit->arena, edit->program, edit->options);
    uint32_t kept = 0;

    for (uint32_t i = 0; !file.error && i < file.programs.count; i++)
        if (!sf_take_site(edit, 0))
            file.programs.data[kept++] = file.programs.data[i];
    return edit->taken ? sf_gpu_write(edit->arena, file.programs.data, kept) : (struct sf_bytes){0};
}

/* Most rules concern one instruction, so the line of a diagnostic is often all that is needed. */
static void isolate_fault(struct sf_edit *edit, struct sf_gpu_program *program)
{
    enum { MOST_TRIED = 8 };
    struct sf_gpu_block alone = {0};

    for (uint32_t i = 0; edit->report && i < SF_MIN(edit->report->diagnostics.count, MOST_TRIED); i++)
        sf_vec_for (block, &program->blocks)
            sf_vec_for (instr, &block->instrs)
                if (instr->line == edit->report->diagnostics.data[i].line && sf_take_site(edit, 0))
                    sf_vec_push(edit->arena, &alone.instrs, *instr);
    if (alone.instrs.count) {
        program->blocks.data[0] = alone;
        program->blocks.count = 1;
    }
}

/* A line that was not understood is written back as it is, so its temporaries would never go. */
static bool has_droppable_temporaries(const struct sf_gpu_program *program)
{
    sf_vec_for (temp, &program->temps)
        if (program->blocks.data[temp->block].instrs.data[temp->instr].opcode)
            return true;
    return false;
}

static void drop_temporaries(struct sf_edit *edit, struct sf_gpu_program *program)
{
    if (program->allocated && has_droppable_temporaries(program) && sf_take_site(edit, 0))
        sf_gpu_drop_temporaries(program);
}

static void drop_registers(struct sf_edit *edit, struct sf_gpu_program *program)
{
    if (program->allocated && program->temps.count && sf_take_site(edit, 0))
        sf_gpu_drop_registers(program);
}

static void remove_instrs(struct sf_edit *edit, struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks) {
        uint32_t kept = 0;

        sf_vec_for (instr, &block->instrs)
            if (!sf_take_site(edit, 0))
                block->instrs.data[kept++] = *instr;
        block->instrs.count = kept;
    }
}

/* Makes each half of a dual-issue pair a move of zero, which no rule of the other half can clash with. */
static void simplify_halves(struct sf_edit *edit, struct sf_gpu_program *program)
{
    const struct sf_gpu_opcode *move = sf_gpu_opcode_find(sf_bytes_of("v_dual_mov_b32"), program->gfx);

    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            for (unsigned which = 0; instr->second && which < 2; which++) {
                struct sf_gpu_instr half = sf_gpu_half(instr, which);
                uint32_t first = which ? instr->first_operands : 0;

                if (half.operands.count < 2 || !sf_take_site(edit, 0))
                    continue;
                *(which ? &instr->second : &instr->opcode) = move;
                instr->operands.data[first] = sf_gpu_constant(0);
                for (uint32_t i = 1; i < half.operands.count; i++)
                    sf_gpu_remove_value(&instr->operands, first + 1);
                instr->first_operands = which ? instr->first_operands : 1;
            }
        }
    }
}

static bool *find_read_temporaries(struct sf_arena *arena, const struct sf_gpu_program *program)
{
    bool *is_read = SF_NEW_ARRAY(arena, bool, program->temps.count + 1);

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            sf_vec_for (operand, &instr->operands)
                is_read[operand->index] = operand->index != 0;
    return is_read;
}

static void remove_definitions(struct sf_edit *edit, struct sf_gpu_program *program)
{
    const bool *is_read = find_read_temporaries(edit->arena, program);

    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            bool copies = sf_gpu_pseudo_of(instr) == SF_GPU_P_PARALLELCOPY;

            for (uint32_t i = instr->opcode ? instr->definitions.count : 0; i-- > 0;) {
                if ((is_read[instr->definitions.data[i].index] && !copies) || !sf_take_site(edit, 0))
                    continue;
                sf_gpu_remove_value(&instr->definitions, i);
                if (copies && i < instr->operands.count)
                    sf_gpu_remove_value(&instr->operands, i);
            }
        }
    }
}

/* A vector that nothing reads shrinks with its operands. */
static void remove_operand(struct sf_gpu_instr *instr, uint32_t index, const bool *is_read)
{
    struct sf_gpu_value *vector = instr->definitions.data;
    unsigned bytes = instr->operands.data[index].rc.bytes ? instr->operands.data[index].rc.bytes : 4;

    if (sf_gpu_pseudo_of(instr) == SF_GPU_P_CREATE_VECTOR && vector && !is_read[vector->index] && bytes % 4 == 0 &&
        vector->rc.bytes > bytes) {
        vector->rc.bytes -= bytes;
        vector->reg.bytes = vector->reg.bytes ? vector->rc.bytes : 0;
    }
    instr->first_operands -= index < instr->first_operands;
    sf_gpu_remove_value(&instr->operands, index);
}

static void remove_operands(struct sf_edit *edit, struct sf_gpu_program *program)
{
    const bool *is_read = find_read_temporaries(edit->arena, program);

    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            for (uint32_t i = instr->opcode ? instr->operands.count : 0; i-- > 0;)
                if (sf_take_site(edit, 0))
                    remove_operand(instr, i, is_read);
}

static void zero_operands(struct sf_edit *edit, struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks)
        sf_vec_for (instr, &block->instrs)
            sf_vec_for (operand, &instr->operands)
                if ((operand->kind != SF_GPU_INLINE || operand->constant) && sf_take_site(edit, 0))
                    *operand = sf_gpu_constant(0);
}

static void clear_flags(struct sf_edit *edit, sf_gpu_value_vec *values)
{
    const uint32_t structural = SF_GPU_FLOAT | SF_GPU_CLASS_GIVEN | SF_GPU_MAYBE_LINEAR;

    sf_vec_for (value, values)
        for (uint32_t rest = value->flags & ~structural; rest; rest &= rest - 1)
            if (sf_take_site(edit, 0))
                value->flags &= ~(rest & -rest);
}

static void remove_modifiers(struct sf_edit *edit, struct sf_gpu_program *program)
{
    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            clear_flags(edit, &instr->definitions);
            clear_flags(edit, &instr->operands);
            for (uint32_t i = instr->modifiers.count; i-- > 0;)
                if (sf_take_site(edit, 0))
                    sf_gpu_remove_modifier(instr, i);
        }
    }
}

static void remove_notes(struct sf_edit *edit, struct sf_gpu_program *program)
{
    if (program->stage.size && sf_take_site(edit, 0))
        program->stage.size = 0;
    if (program->phase && sf_take_site(edit, 0))
        program->phase = SF_GPU_PHASE_UNSAID;
    sf_vec_for (block, &program->blocks)
        if (block->kind.size && sf_take_site(edit, 0))
            block->kind.size = 0;
}

static void renumber_values(struct sf_arena *arena, struct sf_map *numbers, sf_gpu_value_vec *values)
{
    sf_vec_for (value, values) {
        if (!value->temp)
            continue;

        uint64_t *number = sf_map_slot(arena, numbers, value->temp);

        *number = *number ? *number : numbers->count;
        value->temp = (uint32_t)*number;
    }
}

static void renumber(struct sf_edit *edit, struct sf_gpu_program *program)
{
    struct sf_map numbers = {0};

    if (!sf_take_site(edit, 0))
        return;
    sf_vec_for (block, &program->blocks) {
        sf_vec_for (instr, &block->instrs) {
            renumber_values(edit->arena, &numbers, &instr->definitions);
            renumber_values(edit->arena, &numbers, &instr->operands);
        }
    }
}

#define REDUCTION(function)    \
    &(sf_gpu_reduction *const) \
    {                          \
        function               \
    }

/* clang-format off */
static const struct sf_pass passes[] = {
    {"remove programs",    remove_programs, 0, 0,                     NULL},
    {"isolate the fault",  run_reduction,   0, SF_PASS_ONE_AT_A_TIME, REDUCTION(isolate_fault)},
    {"remove logical marks", run_reduction, 0, 0,                     REDUCTION(sf_gpu_reduce_marks)},
    {"flatten",            run_reduction,   0, 0,                     REDUCTION(sf_gpu_reduce_flatten)},
    {"drop temporaries",   run_reduction,   0, SF_PASS_MAY_GROW,      REDUCTION(drop_temporaries)},
    {"drop registers",     run_reduction,   0, SF_PASS_MAY_GROW,      REDUCTION(drop_registers)},
    {"remove instructions", run_reduction,  0, 0,                     REDUCTION(remove_instrs)},
    {"remove blocks",      run_reduction,   0, 0,                     REDUCTION(sf_gpu_reduce_blocks)},
    {"merge blocks",       run_reduction,   0, 0,                     REDUCTION(sf_gpu_reduce_merge)},
    {"remove definitions", run_reduction,   0, 0,                     REDUCTION(remove_definitions)},
    {"remove edges",       run_reduction,   1, 0,                     REDUCTION(sf_gpu_reduce_edges)},
    {"simplify halves",    run_reduction,   1, 0,                     REDUCTION(simplify_halves)},
    {"remove modifiers",   run_reduction,   1, 0,                     REDUCTION(remove_modifiers)},
    {"remove operands",    run_reduction,   1, 0,                     REDUCTION(remove_operands)},
    {"zero operands",      run_reduction,   1, 0,                     REDUCTION(zero_operands)},
    {"remove notes",       run_reduction,   1, 0,                     REDUCTION(remove_notes)},
    {"renumber",           run_reduction,   2, 0,                     REDUCTION(renumber)},
};
/* clang-format on */

const struct sf_reducer sf_gpu_reducer = {passes, SF_COUNT(passes)};
