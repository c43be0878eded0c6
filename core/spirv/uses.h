/* Who uses each id of an editable module, and edits that follow uses. */
#ifndef SF_SPIRV_USES_H
#define SF_SPIRV_USES_H

#include "core/spirv/module.h"

#define SF_SPV_AS_TYPE UINT32_MAX

struct sf_spv_use {
    const struct sf_spv_use *next;
    struct sf_spv_inst *inst;
    uint32_t index; /* of the operand, or SF_SPV_AS_TYPE */
};

/* A snapshot: later edits do not show in it. */
struct sf_spv_uses {
    struct sf_map first;
};

struct sf_spv_uses sf_spv_find_uses(const struct sf_spv_module *module);

/* NULL when the id is unused. */
const struct sf_spv_use *sf_spv_first_use(const struct sf_spv_uses *uses, uint32_t id);

/* Whether the instruction only names or decorates its first operand, so that it neither keeps that alive nor follows
 * it to a replacement. */
bool sf_spv_describes_target(const struct sf_spv_inst *inst);

/* Replaces each use of a key by its value, in one walk over the module. Names and decorations keep their target. */
void sf_spv_replace_uses(struct sf_spv_module *module, const struct sf_map *replacements);

#endif
