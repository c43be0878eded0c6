#include "core/formats.h"

/* In the order in which text is tried. */
const struct sf_format *const sf_formats[] = {
    &sf_spirv_format, &sf_gpu_format, &sf_ir_format, &sf_nir_format, NULL,
};

const struct sf_format *sf_format_named(const char *name)
{
    for (const struct sf_format *const *format = sf_formats; *format; format++)
        if (strcmp((*format)->name, name) == 0)
            return *format;
    return NULL;
}

const struct sf_rule *sf_rule_named(const char *id)
{
    const struct sf_rule *rule = NULL;

    for (const struct sf_format *const *format = sf_formats; *format && !rule; format++)
        rule = sf_format_rule(*format, id);
    return rule;
}
