/* libSPIRV-Tools' optimizer in this process. Older versions offer it to C++ only. */
#ifndef SF_TARGETS_SPIRV_TOOLS_OPTIMIZER_H
#define SF_TARGETS_SPIRV_TOOLS_OPTIMIZER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns words from malloc() and updates `word_count`, or returns NULL when the optimizer declines. Flags that this
 * version lacks are skipped. */
uint32_t *sf_library_optimize(const char *environment, const char *const *flags, size_t flag_count,
                              const uint32_t *words, size_t *word_count);

/* Calls back with the name of each pass that a flag such as -O stands for. */
void sf_library_list_passes(const char *flag, void (*note)(void *context, const char *name), void *context);

#ifdef __cplusplus
}
#endif

#endif
