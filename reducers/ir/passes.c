#include "reducers/ir/passes.h"

#include "core/ir/text.h"

static struct sf_bytes run(struct sf_edit *edit)
{
    const struct sf_ir_reduce_step *step = edit->argument;
    struct sf_ir_shader *shader = sf_ir_parse(edit->arena, edit->program, NULL);

    if (!shader)
        return (struct sf_bytes){0};

    struct sf_ir_editor editor = sf_ir_edit_begin(shader);

    step->pass(edit, &editor);
    if (!edit->taken)
        return (struct sf_bytes){0};
    sf_ir_edit_finish(&editor, step->sweep);
    return sf_ir_print(edit->arena, shader);
}

void sf_ir_renumber_all(struct sf_edit *edit, struct sf_ir_editor *editor)
{
    if (sf_take_site(edit, 0))
        sf_ir_renumber(editor->shader);
}

static const struct sf_pass passes[] = {
    /* clang-format off */
    {"remove functions",      run, 0, 0, SWEEPING(sf_ir_remove_functions)},
    {"remove ifs and loops",  run, 0, 0, SWEEPING(sf_ir_remove_constructs)},
    {"remove instructions",   run, 0, 0, SWEEPING(sf_ir_remove_instructions)},
    {"unwrap ifs and loops",  run, 0, 0, SWEEPING(sf_ir_keep_first_list)},
    {"keep else arms",        run, 0, 0, SWEEPING(sf_ir_keep_else_list)},
    {"remove declarations",   run, 0, 0, PLAIN(sf_ir_remove_declarations)},
    {"remove instructions",   run, 1, 0, PLAIN(sf_ir_remove_instructions)},
    {"remove ifs and loops",  run, 1, 0, PLAIN(sf_ir_remove_constructs)},
    {"unwrap ifs and loops",  run, 1, 0, PLAIN(sf_ir_keep_first_list)},
    {"keep else arms",        run, 1, 0, PLAIN(sf_ir_keep_else_list)},
    {"remove parameters",     run, 1, 0, SWEEPING(sf_ir_remove_parameters)},
    {"remove bodies",         run, 1, 0, PLAIN(sf_ir_remove_bodies)},
    {"forward operands",      run, 1, 0, SWEEPING(sf_ir_forward_operands)},
    {"reuse values",          run, 1, 0, SWEEPING(sf_ir_reuse_values)},
    {"simplify operands",     run, 1, 0, SWEEPING(sf_ir_simplify_operands)},
    {"shorten derefs",        run, 1, 0, SWEEPING(sf_ir_shorten_derefs)},
    {"replace registers",     run, 2, 0, SWEEPING(sf_ir_read_constants)},
    {"narrow values",         run, 2, 0, PLAIN(sf_ir_narrow_values)},
    {"simplify constants",    run, 2, 0, PLAIN(sf_ir_simplify_constants)},
    {"simplify declarations", run, 2, 0, PLAIN(sf_ir_simplify_declarations)},
    {"renumber",              run, 3, SF_PASS_CHANGES_KEYS, PLAIN(sf_ir_renumber_all)},
    /* clang-format on */
};

const struct sf_reducer sf_ir_reducer = {passes, SF_COUNT(passes)};
