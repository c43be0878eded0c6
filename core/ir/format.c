/* The IR as a program format: text in, diagnostics on its lines out. */
#include "core/base/format.h"

#include <stdlib.h>

#include "core/ir/rules/rules.h"
#include "core/ir/text.h"
#include "core/ir/text/names.h"
#include "core/ir/text/scanner.h"
#include "core/ir/validate.h"

static bool recognise_text(struct sf_bytes text)
{
    struct sf_ir_scanner scanner = {.rest = text};

    return sf_ir_scan_line(&scanner) && sf_ir_scan_word(&scanner, SF_IR_MAGIC);
}

static int compare_places(const void *left, const void *right)
{
    const struct sf_diagnostic *a = left, *b = right;

    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return a->rule != b->rule ? (a->rule < b->rule ? -1 : 1) : strcmp(a->message, b->message);
}

/* The validator makes several passes, and knows line numbers but not their text. */
static void place_diagnostics(struct sf_report *report, uint32_t first, struct sf_bytes text, uint32_t number)
{
    struct sf_bytes line = {0};

    if (first == report->diagnostics.count)
        return;
    qsort(report->diagnostics.data + first, report->diagnostics.count - first, sizeof *report->diagnostics.data,
          compare_places);
    for (uint32_t i = first; i < report->diagnostics.count; i++) {
        struct sf_diagnostic *diagnostic = &report->diagnostics.data[i];

        while (number < diagnostic->line && sf_next_line(&text, &line))
            number++;
        if (diagnostic->line)
            sf_report_at_line(report, diagnostic, diagnostic->line, line);
        else
            diagnostic->where = "the header";
    }
}

void sf_ir_check_text(struct sf_ir_shader *shader, struct sf_bytes text, uint32_t first_line, struct sf_report *report)
{
    uint32_t first = report->diagnostics.count;

    sf_ir_apply_damage(shader);
    sf_ir_validate(shader, report);
    place_diagnostics(report, first, text, first_line - 1);
}

struct sf_ir_shader *sf_ir_read_valid(struct sf_arena *arena, struct sf_bytes text, struct sf_report *report)
{
    uint32_t errors = report->error_count;
    struct sf_ir_shader *shader = sf_ir_parse(arena, text, report);

    if (shader)
        sf_ir_check_text(shader, text, 1, report);
    return report->error_count == errors ? shader : NULL;
}

static void check(struct sf_bytes program, const struct sf_options *options, struct sf_report *report)
{
    struct sf_arena scratch = {.heap = report->arena->heap};

    (void)options;
    sf_ir_read_valid(&scratch, program, report);
    sf_arena_reset(&scratch);
}

struct sf_bytes sf_ir_annotate(struct sf_arena *arena, struct sf_bytes text, const struct sf_report *report)
{
    struct sf_text annotated = {.arena = arena};
    struct sf_bytes line;
    uint32_t next = 0;

    for (uint32_t number = 1; sf_next_line(&text, &line); number++) {
        int indent = 0;

        sf_text_append(&annotated, line.data, line.size);
        sf_text_char(&annotated, '\n');
        while ((size_t)indent < SF_MIN(line.size, 80) && line.data[indent] == ' ')
            indent++;
        for (; next < report->diagnostics.count && report->diagnostics.data[next].line <= number; next++) {
            const struct sf_diagnostic *diagnostic = &report->diagnostics.data[next];

            sf_text_printf(&annotated, "%*s// ^ %s: %s [%s]\n", indent, "",
                           diagnostic->unsupported ? "unsupported" : "error", diagnostic->message,
                           diagnostic->rule->id);
        }
    }
    return sf_text_bytes(&annotated);
}

/* Lines in a body that are no declaration, label or brace. An if or a loop counts as one. */
static uint32_t count_instructions(struct sf_arena *arena, struct sf_bytes program)
{
    static const char *const declarations[] = {"var", "reg", "param", "result", "end", NULL};
    struct sf_ir_scanner scanner = {.rest = program};
    uint32_t count = 0;
    bool in_functions = false;

    (void)arena;
    for (; sf_ir_scan_line(&scanner); scanner.at = scanner.end) {
        if (sf_ir_scan_word(&scanner, "function"))
            in_functions = true;
        else if (in_functions && sf_ir_scan_peek(&scanner) != '}' && !sf_ir_scan_sees_number(&scanner, 'b'))
            count += sf_ir_scan_one_of(&scanner, declarations) < 0;
    }
    return count;
}

const struct sf_format sf_ir_format = {
    .name = "ir",
    .extension = "ir",
    .text_extension = "ir",
    .rules = sf_ir_rules,
    .rule_count = SF_IR_RULE_COUNT,
    .recognise_text = recognise_text,
    .check = check,
    .count_instructions = count_instructions,
};
