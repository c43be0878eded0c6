#include "core/base/format.h"

enum sf_verdict sf_program_verdict(struct sf_heap *heap, struct sf_program program, const struct sf_options *options)
{
    struct sf_arena scratch = {.heap = heap};
    struct sf_report report = {.arena = &scratch, .terse = true};

    program.format->check(program.bytes, options, &report);

    enum sf_verdict verdict = sf_report_verdict(&report);

    sf_arena_reset(&scratch);
    return verdict;
}

struct sf_bytes sf_program_text(struct sf_arena *arena, struct sf_program program)
{
    return program.format->to_text ? program.format->to_text(arena, program.bytes) : program.bytes;
}

const struct sf_rule *sf_format_rule(const struct sf_format *format, const char *id)
{
    for (size_t i = 0; i < format->rule_count; i++)
        if (strcmp(format->rules[i].id, id) == 0)
            return &format->rules[i];
    return NULL;
}
