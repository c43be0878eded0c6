/* Reduces Mesa's NIR with the IR's passes, and a few for what only NIR has: several prints in a log, a header,
 * gotos, and derefs and registers that are values. */
#include "core/ir/nir/nir.h"
#include "reducers/ir/passes.h"

static void add_print(struct sf_text *text, const struct sf_nir_print *print)
{
    for (struct sf_bytes line, rest = print->text; sf_next_line(&rest, &line);) {
        sf_text_append(text, line.data, line.size);
        sf_text_char(text, '\n');
    }
}

/* The log around them goes too. */
static struct sf_bytes remove_prints(struct sf_edit *edit)
{
    struct sf_text kept = {.arena = edit->arena};
    struct sf_nir_log log = {edit->program};

    for (struct sf_nir_print print; sf_nir_next_print(&log, &print);) {
        if (!sf_take_site(edit, 0))
            add_print(&kept, &print);
    }
    return sf_text_bytes(&kept);
}

static struct sf_bytes run(struct sf_edit *edit)
{
    const struct sf_ir_reduce_step *step = edit->argument;
    struct sf_text text = {.arena = edit->arena};
    struct sf_nir_log log = {edit->program};

    for (struct sf_nir_print print; sf_nir_next_print(&log, &print);) {
        struct sf_ir_shader *shader = sf_nir_parse(edit->arena, &print, NULL);

        if (!shader) {
            add_print(&text, &print);
            continue;
        }

        struct sf_ir_editor editor = sf_ir_edit_begin(shader);

        step->pass(edit, &editor);
        sf_ir_edit_finish(&editor, step->sweep);
        sf_nir_write(&text, shader);
    }
    return edit->taken ? sf_text_bytes(&text) : (struct sf_bytes){0};
}

/* Text that cannot be read has nothing but lines to lose. */
static struct sf_bytes remove_unreadable_lines(struct sf_edit *edit)
{
    struct sf_nir_log log = {edit->program};

    for (struct sf_nir_print print; sf_nir_next_print(&log, &print);) {
        if (!sf_nir_parse(edit->arena, &print, NULL))
            return sf_text_reducer.passes[0].run(edit);
    }
    return (struct sf_bytes){0};
}

/* A constant cannot stand in for a deref or a register, so their users go with them. */
static void remove_instructions(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_ir_remove_instructions(edit, editor);
    sf_vec_for (item, &editor->instrs) {
        struct sf_ir_instr *instr = *item;

        for (uint32_t i = 0; instr->block && !sf_nir_is_goto(instr) && i < instr->src_count; i++) {
            const struct sf_ir_instr *definition = instr->srcs[i].ssa->parent;

            if (!definition->block && sf_nir_is_handle(definition))
                sf_ir_instr_remove(instr);
        }
    }
}

static void jump_straight(struct sf_ir_instr *jump, unsigned way)
{
    jump->nir->targets[0] = jump->nir->targets[way];
    jump->nir->targets[1] = NULL;
    jump->src_count = 0;
}

/* Each way of a conditional goto is a site; of both taken at once, the first wins. */
static void straighten_gotos(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (jump, &editor->instrs) {
        bool is_conditional = sf_nir_is_goto(*jump) && (*jump)->src_count;

        for (unsigned way = 0; is_conditional && way < 2; way++) {
            if (sf_take_site(edit, 0) && (*jump)->src_count)
                jump_straight(*jump, way);
        }
    }
}

/* A removed block has no list, and names the block that takes its place as its first successor. */
static struct sf_ir_node *remaining_block(struct sf_ir_node *block)
{
    struct sf_ir_node *last = block;

    while (last && !last->list && last->successors[0])
        last = last->successors[0];
    for (struct sf_ir_node *next; block != last; block = next) {
        next = block->successors[0];
        block->successors[0] = last;
    }
    return last;
}

static void remove_block(struct sf_ir_node *block, unsigned way, struct sf_ir_node *end_block)
{
    struct sf_ir_node *heir = remaining_block(block->successors[block->successors[way] ? way : 0]);

    while (block->first)
        sf_ir_instr_remove(block->first);
    sf_ir_node_remove(block);
    block->successors[0] = heir && heir != block ? heir : end_block;
}

/* Jumps to a removed block go on to its successor, to that for `way` if it has two. */
static void bypass_blocks(struct sf_edit *edit, struct sf_ir_editor *editor, unsigned way)
{
    sf_vec_for (function, &editor->shader->functions) {
        struct sf_ir_body *body = (*function)->body;

        if (!(*function)->nir->is_unstructured)
            continue;
        for (struct sf_ir_node *block = body->nodes.first->next, *next; block; block = next) {
            next = block->next;
            if (sf_take_site(edit, 0))
                remove_block(block, way, body->end_block);
        }
    }
    sf_vec_for (jump, &editor->instrs) {
        if (!sf_nir_is_goto(*jump))
            continue;

        struct sf_ir_node **targets = (*jump)->nir->targets;
        bool had_two = targets[0] != targets[1];

        targets[0] = remaining_block(targets[0]);
        targets[1] = remaining_block(targets[1]);
        if (had_two && targets[0] == targets[1])
            jump_straight(*jump, 0);
    }
}

static void bypass_blocks_if_false(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    bypass_blocks(edit, editor, 0);
}

static void bypass_blocks_if_true(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    bypass_blocks(edit, editor, 1);
}

/* A value that is defined nowhere in the shader is mended into a constant. */
static void use_constants(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (item, &editor->instrs) {
        for (struct sf_ir_src *src = (*item)->srcs; src && src < (*item)->srcs + (*item)->src_count; src++) {
            const struct sf_ir_instr *definition = src->ssa->parent;

            if (definition->block && definition->kind != SF_IR_CONST && sf_take_site(edit, 0))
                src->ssa = sf_ir_define(editor->shader, sf_ir_instr_new(editor->shader, SF_IR_CONST, 0, 0, 0),
                                        src->ssa->components, src->ssa->bit_size);
        }
    }
}

static void zero_constants(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_vec_for (instr, &editor->instrs) {
        for (uint32_t i = 0; i < (*instr)->nir->constant_count; i++) {
            if ((*instr)->nir->constants[i] && sf_take_site(edit, 0))
                sf_nir_edit_constant(*instr)[i] = 0;
        }
    }
}

/* The header holds the shader's name and hash, and comments the names of its variables. */
static void remove_remarks(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    sf_string_vec *header = &editor->shader->nir->header;
    uint32_t kept = 0;

    sf_vec_for (line, header) {
        if (!kept || !sf_take_site(edit, 0))
            header->data[kept++] = *line;
    }
    header->count = kept;
    sf_vec_for (instr, &editor->instrs) {
        if ((*instr)->nir->comment && sf_take_site(edit, 0))
            (*instr)->nir->comment = NULL;
    }
    sf_vec_for (node, &editor->nodes) {
        if ((*node)->nir->hint && sf_take_site(edit, 0))
            (*node)->nir->hint = NULL;
    }
}

static const struct sf_pass passes[] = {
    /* clang-format off */
    {"remove prints",         remove_prints, 0},
    {"remove functions",      run, 0, 0, SWEEPING(sf_ir_remove_functions)},
    {"remove ifs and loops",  run, 0, 0, SWEEPING(sf_ir_remove_constructs)},
    {"remove blocks",         run, 0, 0, SWEEPING(bypass_blocks_if_false)},
    {"remove blocks",         run, 0, 0, SWEEPING(bypass_blocks_if_true)},
    {"remove instructions",   run, 0, 0, SWEEPING(remove_instructions)},
    {"unwrap ifs and loops",  run, 0, 0, SWEEPING(sf_ir_keep_first_list)},
    {"keep else arms",        run, 0, 0, SWEEPING(sf_ir_keep_else_list)},
    {"remove declarations",   run, 0, 0, PLAIN(sf_ir_remove_declarations)},
    {"remove instructions",   run, 1, 0, PLAIN(remove_instructions)},
    {"remove ifs and loops",  run, 1, 0, PLAIN(sf_ir_remove_constructs)},
    {"unwrap ifs and loops",  run, 1, 0, PLAIN(sf_ir_keep_first_list)},
    {"keep else arms",        run, 1, 0, PLAIN(sf_ir_keep_else_list)},
    {"straighten gotos",      run, 1, 0, SWEEPING(straighten_gotos)},
    {"remove blocks",         run, 1, 0, PLAIN(bypass_blocks_if_false)},
    {"remove blocks",         run, 1, 0, PLAIN(bypass_blocks_if_true)},
    {"remove bodies",         run, 1, 0, PLAIN(sf_ir_remove_bodies)},
    {"forward operands",      run, 1, 0, SWEEPING(sf_ir_forward_operands)},
    {"reuse values",          run, 1, 0, SWEEPING(sf_ir_reuse_values)},
    {"use constants",         run, 1, 0, SWEEPING(use_constants)},
    {"remove remarks",        run, 2, 0, PLAIN(remove_remarks)},
    {"narrow values",         run, 2, 0, PLAIN(sf_ir_narrow_values)},
    {"simplify constants",    run, 2, 0, PLAIN(zero_constants)},
    {"remove lines",          remove_unreadable_lines, 2},
    {"renumber",              run, 3, SF_PASS_CHANGES_KEYS, PLAIN(sf_ir_renumber_all)},
    /* clang-format on */
};

const struct sf_reducer sf_nir_reducer = {passes, SF_COUNT(passes), .without_text_passes = true};
