/* Finding or adding a module's types, constants and other declarations, and asking about them. The questions are safe
 * on a broken module: they answer 0, false or NULL. */
#ifndef SF_SPIRV_DECLARE_H
#define SF_SPIRV_DECLARE_H

#include "core/spirv/module.h"

/* The id of a global with exactly these words, added at the end of the globals if there is none. Decorated
 * declarations of a module that was read are never reused; declare one that you will decorate with sf_spv_declare(). */
uint32_t sf_spv_intern(struct sf_spv_module *module, uint32_t opcode, uint32_t type, const uint32_t *operands,
                       uint32_t count);

uint32_t sf_spv_bool_type(struct sf_spv_module *module);
uint32_t sf_spv_int_type(struct sf_spv_module *module, uint32_t width, bool is_signed);
uint32_t sf_spv_float_type(struct sf_spv_module *module, uint32_t width);
uint32_t sf_spv_pointer_type(struct sf_spv_module *module, uint32_t storage_class, uint32_t pointee);

/* The scalar itself for one lane. */
uint32_t sf_spv_vector_type(struct sf_spv_module *module, uint32_t scalar, uint32_t lanes);

/* A boolean, integer or float from its bits; a vector gets them in every lane. */
uint32_t sf_spv_constant(struct sf_spv_module *module, uint32_t type, uint64_t bits);
uint32_t sf_spv_uint_constant(struct sf_spv_module *module, uint32_t value);

bool sf_spv_has_opcode(const struct sf_spv_module *module, uint32_t opcode);
bool sf_spv_declares_capability(const struct sf_spv_module *module, uint32_t capability);
void sf_spv_require_capability(struct sf_spv_module *module, uint32_t capability);
void sf_spv_require_extension(struct sf_spv_module *module, const char *name);
uint32_t sf_spv_import(struct sf_spv_module *module, const char *name);
enum spv_set sf_spv_imported_set(const struct sf_spv_module *module, uint32_t import);

/* A boolean, integer or float type, or a vector of one. `opcode` is the scalar's, and 0 for any other type. */
struct sf_spv_shape {
    uint32_t opcode, scalar, width, lanes;
    bool is_signed;
};

struct sf_spv_shape sf_spv_shape_of(const struct sf_spv_module *module, uint32_t type);

/* The bits of a scalar OpConstant, OpConstantTrue, OpConstantFalse or OpConstantNull, zero-extended. */
bool sf_spv_constant_bits(const struct sf_spv_module *module, uint32_t id, uint64_t *bits);

/* Of a vector, matrix, array or struct. The count is 0 for an array whose length is not a plain constant. */
uint32_t sf_spv_element_count(const struct sf_spv_module *module, uint32_t type);
uint32_t sf_spv_element_type(const struct sf_spv_module *module, uint32_t type, uint32_t index);

uint32_t sf_spv_pointee(const struct sf_spv_module *module, uint32_t pointer_type);

#endif
