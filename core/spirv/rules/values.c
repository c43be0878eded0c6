/* Chooses the family of each value instruction. */
#include "core/spirv/rules/checker.h"

bool sf_spv_check_value(struct checker *checker, const struct inst *inst)
{
    (void)checker, (void)inst;
    return false;
}

void sf_spv_check_values_in_module(struct checker *checker)
{
    sf_spv_unsupported(checker, NULL, "value instructions");
}
