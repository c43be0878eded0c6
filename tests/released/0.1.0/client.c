/* Uses all of shadefray.h as release 0.1.0 had it, each function through a pointer of the type that it had there. */
#include <shadefray.h>
#include <string.h>

_Static_assert(SF_VALID == 0 && SF_INVALID == 1 && SF_ERROR == 2 && SF_UNSUPPORTED == 3, "verdicts are exit statuses");

typedef const char *diagnostic_part(const struct sf_validator *validator, size_t index);

static const char *(*const version)(void) = sf_version;
static struct sf_validator *(*const create)(void) = sf_validator_create;
static void (*const destroy)(struct sf_validator *) = sf_validator_destroy;
static int (*const set)(struct sf_validator *, const char *, const char *) = sf_validator_set;
static enum sf_verdict (*const validate)(struct sf_validator *, const void *, size_t) = sf_validate;
static const char *(*const error)(const struct sf_validator *) = sf_validator_error;
static size_t (*const count)(const struct sf_validator *) = sf_diagnostic_count;
static diagnostic_part *const rule = sf_diagnostic_rule, *const message = sf_diagnostic_message,
                              *const where = sf_diagnostic_where;

int main(void)
{
    static const char valid[] = "shadefray-ir 1\nfunction f0 () {\nb0:\n}\n";
    static const char invalid[] = "shadefray-ir 1\nfunction f0 () {\nb0:\n%0:7 = const 0\n}\n";
    struct sf_validator *validator = create();
    int works = validator && *version() && set(validator, "--target-env", "vulkan1.3") == 0 &&
                set(validator, "--no-such-option", NULL) == -1 &&
                validate(validator, valid, strlen(valid)) == SF_VALID && count(validator) == 0 &&
                validate(validator, invalid, strlen(invalid)) == SF_INVALID && count(validator) == 1 &&
                strcmp(rule(validator, 0), "ir.ssa.bit-size") == 0 && *message(validator, 0) && *where(validator, 0) &&
                !rule(validator, 1) && validate(validator, "", 0) == SF_ERROR && *error(validator);

    destroy(validator);
    return !works;
}
