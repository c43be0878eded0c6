/* Any file at all through the public interface: text encodings, recognising the format, and each reader. */
#include "fuzzers/targets/common/target.h"

static void run(struct sf_arena *arena, struct sf_bytes input)
{
    struct sf_validator *validator = sf_validator_create();
    enum sf_verdict verdict = sf_validate(validator, input.data, input.size);
    size_t count = sf_diagnostic_count(validator);
    bool explained =
        verdict == SF_ERROR ? sf_validator_error(validator) != NULL : (verdict == SF_VALID) == (count == 0);

    for (size_t i = 0; i < count; i++)
        explained &= sf_rule_named(sf_diagnostic_rule(validator, i)) && *sf_diagnostic_message(validator, i) &&
                     sf_diagnostic_where(validator, i);
    if (!explained)
        sf_target_fail("verdict-explained", "the verdict is %s, with %zu diagnostics", sf_verdict_name(verdict), count);
    sf_validator_destroy(validator);
    (void)arena;
}

const struct sf_target sf_fuzz_target = {SF_TARGET_TAKES_TEXT, NULL, run};
