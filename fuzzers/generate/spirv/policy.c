/* A program pushes some probabilities far from their usual values, so that what is rare in most is common in a few. */
#include "fuzzers/generate/spirv/policy.h"

enum { MOST_SKEWED = POLICY_ROWS / 4 };

static const struct {
    uint8_t percent;
    bool is_fixed;
} usual[] = {
#define ODDS(name, percent) {percent, false},
#define FIXED(name, percent) {percent, true},
#include "fuzzers/generate/spirv/policy.def"
};

/* These shape a program so much that each one draws them. */
static const struct {
    enum policy_row row;
    uint8_t percents[4];
} habits[] = {
    {ROW_CONSTANT_LEAF, {10, 20, 20, 40}},
    {ROW_UNROLL, {0, 50, 50, 100}},
};

struct policy sf_spvgen_draw_policy(struct sf_choices *choices)
{
    struct policy policy;

    for (size_t row = 0; row < POLICY_ROWS; row++)
        policy.percent[row] = usual[row].percent;

    /* From one seed, so that an engine's bytes go to the code. */
    struct sf_choices skews = sf_choices_from_seed(sf_choose_bits(choices, 32), 0);

    for (uint32_t left = sf_choose(&skews, MOST_SKEWED); left > 0; left--) {
        uint32_t row = sf_choose(&skews, POLICY_ROWS), percent = usual[row].percent;

        if (!usual[row].is_fixed)
            policy.percent[row] = sf_choose(&skews, 2) ? percent / 4 : SF_MIN(4 * percent, (100 + percent) / 2);
    }
    for (size_t i = 0; i < SF_COUNT(habits); i++)
        policy.percent[habits[i].row] = SF_PICK(choices, habits[i].percents);
    return policy;
}
