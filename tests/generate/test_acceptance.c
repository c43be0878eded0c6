/* A campaign learns what stops programs. The subjects here are rules over a program's ingredients. */
#include "tests/support/test.h"

#include "fuzzers/campaign/acceptance.h"

enum { INGREDIENTS = 40, PROGRAMS = 1500, LAST = 500 };

typedef const char *subject_rule(uint64_t ingredients, struct sf_choices *choices);

/* Returns how many of the last programs got through. */
static unsigned campaign(struct sf_acceptance *acceptance, subject_rule *subject)
{
    struct sf_choices choices = sf_choices_from_seed(1, 0);
    struct sf_arena scratch = {.heap = test_arena()->heap};
    unsigned through = 0;

    *acceptance = (struct sf_acceptance){test_arena()};
    for (unsigned i = 0; i < PROGRAMS; i++) {
        struct sf_map held = sf_acceptance_hold_back(acceptance, &scratch, &choices);
        sf_u32_vec ingredients = {0};
        uint64_t bits = 0;

        for (uint32_t ingredient = 0; ingredient < INGREDIENTS; ingredient++) {
            if (sf_chance(&choices, 30) && !sf_map_get(&held, ingredient)) {
                sf_vec_push(&scratch, &ingredients, ingredient);
                bits |= (uint64_t)1 << ingredient;
            }
        }

        const char *message = subject(bits, &choices);

        sf_acceptance_learn(acceptance, &scratch, &ingredients, message);
        through += !message && i >= PROGRAMS - LAST;
        sf_arena_reset(&scratch);
    }
    return through;
}

/* Takes 6% of programs. Two ingredients share each message, and the first that it meets hides the rest. */
static const char *refuses_eight(uint64_t ingredients, struct sf_choices *choices)
{
    static const char *const messages[] = {"a", "b", "c", "d"};

    (void)choices;
    for (unsigned i = 0; i < 8; i++)
        if (ingredients >> i & 1)
            return messages[i / 2];
    return NULL;
}

static const char *refuses_at_random(uint64_t ingredients, struct sf_choices *choices)
{
    (void)ingredients;
    return sf_chance(choices, 50) ? "no" : NULL;
}

static const char *refuses_seldom(uint64_t ingredients, struct sf_choices *choices)
{
    return ingredients & 1 && sf_chance(choices, 25) ? "no" : NULL;
}

TEST(it_finds_the_causes_and_only_those)
{
    struct sf_acceptance acceptance;

    assert_in_range(campaign(&acceptance, refuses_eight), LAST * 9 / 10, LAST - 1);
    assert_int_equal(acceptance.rarities.count, 8);
    sf_vec_for (rarity, &acceptance.rarities)
        assert_true(rarity->ingredient < 8 && rarity->allow_percent > 0);
}

TEST(it_holds_nothing_back_without_need_or_evidence)
{
    struct sf_acceptance acceptance;

    campaign(&acceptance, refuses_at_random);
    assert_int_equal(acceptance.rarities.count, 0);
    campaign(&acceptance, refuses_seldom);
    assert_int_equal(acceptance.rarities.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_causes_and_only_those),
        cmocka_unit_test(it_holds_nothing_back_without_need_or_evidence),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
