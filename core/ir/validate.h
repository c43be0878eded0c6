#ifndef SF_IR_VALIDATE_H
#define SF_IR_VALIDATE_H

#include "core/base/report.h"
#include "core/ir/ir.h"

/* Reports every breach in a linked shader, however corrupt. */
void sf_ir_validate(const struct sf_ir_shader *shader, struct sf_report *report);

#endif
