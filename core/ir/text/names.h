/* The words of the text form, and what it leaves unsaid. Shared by the printer and the parser. */
#ifndef SF_IR_TEXT_NAMES_H
#define SF_IR_TEXT_NAMES_H

#include "core/ir/ir.h"

#define SF_IR_MAGIC "shadefray-ir"
#define SF_IR_SWIZZLE_LETTERS "xyzw456789"
#define SF_IR_BASE_LETTERS "?iufb" /* by sf_ir_base */

/* Each ends with NULL. A flag's word is at the number of its bit. */
extern const char *const sf_ir_stage_words[], *const sf_ir_mode_words[], *const sf_ir_dim_words[];
extern const char *const sf_ir_image_flag_words[], *const sf_ir_alu_flag_words[], *const sf_ir_damage_words[];
extern const char *const sf_ir_index_words[], *const sf_ir_atomic_words[], *const sf_ir_role_words[];
extern const char *const sf_ir_kind_words[], *const sf_ir_jump_words[];

/* A numeric field of a structure, written `word=N`. */
struct sf_ir_field {
    const char *word;
    size_t offset;
};

/* The int32_t fields of sf_ir_variable, and the uint8_t fields of sf_ir_float_controls. */
extern const struct sf_ir_field sf_ir_variable_fields[], sf_ir_control_fields[];

/* NULL when the opcode is not one of the kind's. */
const char *sf_ir_opcode_name(enum sf_ir_instr_kind kind, unsigned op);

/* What `write_mask=` and `components=` are when the text leaves them out. */
unsigned sf_ir_implied_write_mask(const struct sf_ir_instr *instr);
unsigned sf_ir_implied_components(const struct sf_ir_instr *instr);

/* The type that a step reaches from `parent`; NULL when it does not apply. */
const struct sf_ir_type *sf_ir_implied_step_type(const struct sf_ir_type *parent, const struct sf_ir_step *step);

#endif
