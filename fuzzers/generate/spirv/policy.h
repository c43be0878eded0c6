/* The probabilities that one program is drawn with. Code names a row of policy.def, and cannot give a bare number. */
#ifndef SF_GENERATE_SPIRV_POLICY_H
#define SF_GENERATE_SPIRV_POLICY_H

#include "core/base/choices.h"

#define FIXED ODDS

enum policy_row {
#define ODDS(name, percent) ROW_##name,
#include "fuzzers/generate/spirv/policy.def"
#undef ODDS
    POLICY_ROWS
};

struct odds {
    enum policy_row row;
};

#define ODDS(name, percent) static const struct odds ODDS_##name = {ROW_##name};
#include "fuzzers/generate/spirv/policy.def"
#undef ODDS
#undef FIXED

struct policy {
    uint8_t percent[POLICY_ROWS];
};

struct policy sf_spvgen_draw_policy(struct sf_choices *choices);

#endif
