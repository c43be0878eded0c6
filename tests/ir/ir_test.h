/* Lets a test write a program on one line. */
#ifndef SF_TESTS_IR_TEST_H
#define SF_TESTS_IR_TEST_H

#include "tests/support/test.h"

#include "core/ir/text.h"

/* Adds the version line, and makes a line of each part between semicolons. */
static inline struct sf_program ir_program(const char *source)
{
    char *text = sf_printf(test_arena(), "shadefray-ir 1\n%s\n", source);

    for (char *at = text; (at = strchr(at, ';')) != NULL;)
        *at = '\n';
    return (struct sf_program){&sf_ir_format, sf_bytes_of(text)};
}

static inline struct sf_ir_shader *ir_valid_shader(struct sf_arena *arena, struct sf_bytes text)
{
    struct sf_report report = {.arena = arena};
    struct sf_ir_shader *shader = sf_ir_read_valid(arena, text, &report);

    if (!shader)
        fail_msg("not valid:\n%s", (const char *)sf_ir_annotate(arena, text, &report).data);
    return shader;
}

#endif
