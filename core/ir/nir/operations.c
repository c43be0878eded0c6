#include "core/ir/nir/operations.h"

/* The first row that does not sort before `name`. Each row starts with its name. */
static size_t first_row(const void *rows, size_t count, size_t row_size, const char *name)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = (low + count) / 2;
        const void *row = (const char *)rows + middle * row_size;

        if (strcmp(*(const char *const *)row, name) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const struct sf_ir_op_info *sf_nir_find_alu_op(const char *name, unsigned source_count)
{
    const struct sf_ir_op_info *found = NULL;

    for (size_t i = first_row(sf_nir_alu_ops, sf_nir_alu_op_count, sizeof *found, name);
         i < sf_nir_alu_op_count && strcmp(sf_nir_alu_ops[i].name, name) == 0; i++) {
        found = &sf_nir_alu_ops[i];
        if (found->source_count == source_count)
            break;
    }
    return found;
}

/* Mesa's printer takes an intrinsic's form from its table, and one driver's own intrinsics change in most releases. So
 * another form of one of those is a newer operation, not a fault. */
static bool belongs_to_one_driver(const char *name)
{
    static const char *const endings[] = {"_agx", "_amd", "_intel", "_ir3", "_kk", "_nv", "_pan", "_pco", "_poly"};
    const char *ending = strrchr(name, '_');

    for (size_t i = 0; ending && i < SF_COUNT(endings); i++) {
        if (strcmp(ending, endings[i]) == 0)
            return true;
    }
    return false;
}

const struct sf_nir_intrinsic *sf_nir_find_intrinsic(const char *name, unsigned source_count, bool has_result)
{
    const struct sf_nir_intrinsic *found = NULL;

    for (size_t i = first_row(sf_nir_intrinsics, sf_nir_intrinsic_count, sizeof *found, name);
         i < sf_nir_intrinsic_count && strcmp(sf_nir_intrinsics[i].name, name) == 0; i++) {
        found = &sf_nir_intrinsics[i];
        if (found->source_count == source_count && (found->result_components != SF_NIR_NONE) == has_result)
            return found;
    }
    return belongs_to_one_driver(name) ? NULL : found;
}

/* A level is not required, since drivers drop one that is 0. */
static const struct sf_nir_tex_op tex_ops[] = {
    {"tex", {"coord"}},
    {"txb", {"coord", "bias"}},
    {"txl", {"coord"}},
    {"txd", {"coord", "ddx", "ddy"}},
    {"txf", {"coord"}},
    {"txf_ms", {"coord", "ms_index"}},
    {"txf_ms_fb", {"coord"}},
    {"txf_ms_mcs_intel", {"coord"}},
    {"tg4", {"coord"}},
    {"lod", {"coord"}},
    {"samples_identical", {"coord"}},
    {"fragment_fetch_amd", {"coord", "ms_index"}},
    {"fragment_mask_fetch_amd", {"coord"}},
    {"txs"},
    {"query_levels"},
    {"texture_samples"},
    {"descriptor_amd"},
    {"sampler_descriptor_amd"},
    {"lod_bias"},
    {"lod_bias_agx"},
    {"image_min_lod_agx"},
    {"has_custom_border_color_agx"},
    {"custom_border_color_agx"},
    {"hdr_dim_nv"},
    {"tex_type_nv"},
    {"sample_pos_nv"},
};

const struct sf_nir_tex_op *sf_nir_find_tex_op(const char *name)
{
    for (size_t i = 0; i < SF_COUNT(tex_ops); i++) {
        if (strcmp(tex_ops[i].name, name) == 0)
            return &tex_ops[i];
    }
    return NULL;
}
