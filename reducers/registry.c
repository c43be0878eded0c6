/* Which passes reduce which format. */
#include "reducers/pass.h"

static const struct sf_reducer no_passes = {0};

static const struct {
    const char *format;
    const struct sf_reducer *reducer;
} reducers[] = {
    {"spirv", &sf_spirv_reducer},

    {"ir", &sf_ir_reducer},

    {"nir", &sf_nir_reducer},

    {"gpu", &sf_gpu_reducer},
};

const struct sf_reducer *sf_reducer_for(const struct sf_format *format)
{
    for (size_t i = 0; format && i < SF_COUNT(reducers); i++)
        if (strcmp(reducers[i].format, format->name) == 0)
            return reducers[i].reducer;
    return &no_passes;
}
