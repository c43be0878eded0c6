/* shadefray's validator as a library. It checks SPIR-V (binary or assembly), SSA IR and GPU machine IR.
 * This header is the whole public interface, and it stays compatible from release to release. */
#ifndef SHADEFRAY_H
#define SHADEFRAY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are the command line's exit statuses. */
enum sf_verdict {
    SF_VALID = 0,
    SF_INVALID = 1,
    SF_ERROR = 2,      /* nothing was judged; see sf_validator_error() */
    SF_UNSUPPORTED = 3 /* no rule failed, but the program uses something whose rules are not implemented */
};

/* Keeps options, the last result, and memory for the next check. Use one per thread. */
struct sf_validator;

const char *sf_version(void);

/* NULL when out of memory. */
struct sf_validator *sf_validator_create(void);
void sf_validator_destroy(struct sf_validator *validator);

/* Takes an option of `shadefray check`, such as ("--target-env", "vulkan1.3") or ("--scalar-block-layout", NULL).
 * Returns 0, or -1 when the name or the value is not known. */
int sf_validator_set(struct sf_validator *validator, const char *name, const char *value);

/* The format is recognised by content. */
enum sf_verdict sf_validate(struct sf_validator *validator, const void *data, size_t size);

/* Results of the last sf_validate(). The strings last until the next one. An index out of range gives NULL. */
const char *sf_validator_error(const struct sf_validator *validator);
size_t sf_diagnostic_count(const struct sf_validator *validator);
const char *sf_diagnostic_rule(const struct sf_validator *validator, size_t index);
const char *sf_diagnostic_message(const struct sf_validator *validator, size_t index);
const char *sf_diagnostic_where(const struct sf_validator *validator, size_t index);

#ifdef __cplusplus
}
#endif

#endif
