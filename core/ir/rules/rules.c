#include "core/ir/rules/rules.h"

#define NIR "Mesa NIR, structural invariants"
#define BIT_SIZES "Mesa NIR, bit sizes"
#define OWN "docs/ssa-ir.md"

const struct sf_rule sf_ir_rules[SF_IR_RULE_COUNT] = {
#define RULE(enumerator, id, source, statement) {"ir." id, statement, source},
#include "core/ir/rules/rules.def"
#undef RULE
};
