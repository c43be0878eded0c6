/* The IR's text form; docs/ssa-ir.md has the grammar. */
#ifndef SF_IR_TEXT_H
#define SF_IR_TEXT_H

#include "core/base/report.h"
#include "core/base/text.h"
#include "core/ir/ir.h"

enum { SF_IR_FORMAT_VERSION = 1 };

/* The shader need be neither valid nor linked. */
struct sf_bytes sf_ir_print(struct sf_arena *arena, const struct sf_ir_shader *shader);

/* The shader is linked but not checked. NULL when the text cannot be read; `report`, unless NULL, then says why. */
struct sf_ir_shader *sf_ir_parse(struct sf_arena *arena, struct sf_bytes text, struct sf_report *report);

/* Checks a shader that was read from `text`, which starts at that line of its file. It may be corrupt afterwards. */
void sf_ir_check_text(struct sf_ir_shader *shader, struct sf_bytes text, uint32_t first_line, struct sf_report *report);

/* Reads and checks. NULL unless the program is valid. */
struct sf_ir_shader *sf_ir_read_valid(struct sf_arena *arena, struct sf_bytes text, struct sf_report *report);

/* The text with each of the report's diagnostics in a comment under its line, so that it still reads the same. */
struct sf_bytes sf_ir_annotate(struct sf_arena *arena, struct sf_bytes text, const struct sf_report *report);

#endif
