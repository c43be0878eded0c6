/* The public interface. */
#include <stdlib.h>

#include "core/formats.h"

struct sf_validator {
    struct sf_heap heap;
    struct sf_arena arena;
    struct sf_options options;
    struct sf_report report;
};

const char *sf_version(void)
{
    return "0.2.0";
}

struct sf_validator *sf_validator_create(void)
{
    struct sf_validator *validator = calloc(1, sizeof *validator);

    if (validator) {
        validator->heap.limit = SF_MEMORY_LIMIT;
        validator->arena.heap = &validator->heap;
        validator->options = sf_options_default();
    }
    return validator;
}

void sf_validator_destroy(struct sf_validator *validator)
{
    if (validator)
        sf_heap_release(&validator->heap);
    free(validator);
}

int sf_validator_set(struct sf_validator *validator, const char *name, const char *value)
{
    return sf_options_set(&validator->options, name, value) ? -1 : 0;
}

enum sf_verdict sf_validate(struct sf_validator *validator, const void *data, size_t size)
{
    sf_check_file(&validator->arena, (struct sf_bytes){data, size}, &validator->options, &validator->report);
    return sf_report_verdict(&validator->report);
}

const char *sf_validator_error(const struct sf_validator *validator)
{
    return validator->report.error;
}

size_t sf_diagnostic_count(const struct sf_validator *validator)
{
    return validator->report.diagnostics.count;
}

const char *sf_diagnostic_rule(const struct sf_validator *validator, size_t index)
{
    return index < sf_diagnostic_count(validator) ? validator->report.diagnostics.data[index].rule->id : NULL;
}

const char *sf_diagnostic_message(const struct sf_validator *validator, size_t index)
{
    return index < sf_diagnostic_count(validator) ? validator->report.diagnostics.data[index].message : NULL;
}

const char *sf_diagnostic_where(const struct sf_validator *validator, size_t index)
{
    return index < sf_diagnostic_count(validator) ? validator->report.diagnostics.data[index].where : NULL;
}
