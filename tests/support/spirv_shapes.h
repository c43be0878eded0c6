/* Valid SPIR-V modules of any size that are hard on a validator, each in one way. For tests and benchmarks of scaling.
 */
#ifndef SF_TESTS_SPIRV_SHAPES_H
#define SF_TESTS_SPIRV_SHAPES_H

#include "core/base/format.h"
#include "core/base/text.h"

struct spirv_shape {
    const char *name;
    uint32_t size; /* a large one that the limits of SPIR-V's encoding allow */
    void (*write)(struct sf_text *entries, struct sf_text *annotations, struct sf_text *globals, struct sf_text *body,
                  uint32_t size);
};

/* It ends with a NULL name. */
extern const struct spirv_shape spirv_shapes[];

struct sf_bytes spirv_shape_build(struct sf_arena *arena, const struct spirv_shape *shape, uint32_t size);

/* Vulkan's rules, with the limit on nesting lifted. */
struct sf_options spirv_shape_options(void);

#endif
