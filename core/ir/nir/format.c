/* Mesa's NIR as a program format: any number of prints, with a log around them. Its rules are the IR's. */
#include "core/base/format.h"

#include "core/ir/nir/parser.h"
#include "core/ir/rules/rules.h"
#include "core/ir/text.h"

static bool recognise_text(struct sf_bytes text)
{
    struct sf_nir_print print;

    return sf_nir_next_print(&(struct sf_nir_log){text}, &print);
}

static void check(struct sf_bytes program, const struct sf_options *options, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = report->arena->heap};
    struct sf_nir_log log = {program};
    struct sf_nir_print print = {0};

    (void)options;
    for (; sf_nir_next_print(&log, &print); sf_arena_reset(&scratch)) {
        struct sf_ir_shader *shader = sf_nir_parse(&scratch, &print, report);

        if (shader)
            sf_ir_check_text(shader, print.text, print.first_line, report);
    }
    if (!print.first_line)
        report->error =
            "the text holds no print of NIR, which starts with a line such as `shader: MESA_SHADER_COMPUTE`";
}

/* Lines in a body that are no declaration, label, comment or brace. An if or a loop counts as one. */
static uint32_t count_instructions(struct sf_arena *arena, struct sf_bytes program)
{
    static const char *const others[] = {"block ", "con block ", "div block ", "//",
                                         "}",      "decl_",      "preamble ",  "impl "};
    struct sf_nir_log log = {program};
    uint32_t count = 0;

    (void)arena;
    for (struct sf_nir_print print; sf_nir_next_print(&log, &print);) {
        bool in_functions = false;

        for (struct sf_bytes line, rest = print.text; sf_next_line(&rest, &line);) {
            struct sf_bytes text = sf_nir_own_text(&print, line);
            bool counts = in_functions && text.size;

            for (size_t i = 0; counts && i < SF_COUNT(others); i++)
                counts = !sf_nir_begins(text, others[i]);
            count += counts;
            in_functions |= sf_nir_begins(text, "impl ");
        }
    }
    return count;
}

const struct sf_format sf_nir_format = {
    .name = "nir",
    .extension = "nir",
    .text_extension = "nir",
    .rules = sf_ir_rules,
    .rule_count = SF_IR_RULE_COUNT,
    .recognise_text = recognise_text,
    .check = check,
    .count_instructions = count_instructions,
};
