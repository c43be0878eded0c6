/* The order of a function's blocks. */
#ifndef SF_GENERATE_SPIRV_BLOCK_ORDER_H
#define SF_GENERATE_SPIRV_BLOCK_ORDER_H

#include "core/base/choices.h"
#include "core/spirv/module.h"

/* Safe on any module. `function` is an OpFunction. False when no block moved. */
bool sf_spvgen_shuffle_blocks(struct sf_spv_module *module, struct sf_choices *choices,
                              const struct sf_spv_inst *function);

#endif
