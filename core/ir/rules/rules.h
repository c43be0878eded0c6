#ifndef SF_IR_RULES_RULES_H
#define SF_IR_RULES_RULES_H

#include "core/base/report.h"

enum sf_ir_rule {
#define RULE(enumerator, ...) SF_IR_RULE_##enumerator,
#include "core/ir/rules/rules.def"
#undef RULE
    SF_IR_RULE_COUNT,
    SF_IR_FIRST_NIR_RULE = SF_IR_RULE_ALU_SWIZZLE_LENGTH
};

extern const struct sf_rule sf_ir_rules[SF_IR_RULE_COUNT];

#endif
