/* The entry point that every engine calls. */
#include "fuzzers/targets/common/target.h"

#include <stdio.h>
#include <stdlib.h>

#include "fuzzers/triage/replay.h"

/* Below ClusterFuzz's own limit, so that a runaway allocation fails here with an id. */
#define MEMORY_LIMIT ((size_t)1 << 30)

void sf_target_fail(const char *id, const char *format, ...)
{
    va_list arguments;

    fprintf(stderr, "\n" SF_PROPERTY_PREFIX "%s\n", id);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    abort();
}

void sf_target_show(struct sf_program program)
{
    const char *path = getenv(SF_SHOW_VARIABLE);
    FILE *file = path ? fopen(path, "wb") : NULL;

    if (!file)
        return;
    if (program.bytes.size)
        fwrite(program.bytes.data, 1, program.bytes.size, file);
    fclose(file);
}

struct run {
    struct sf_arena arena;
    struct sf_bytes input;
};

static void run_target(void *context)
{
    struct run *run = context;

    sf_fuzz_target.run(&run->arena, run->input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct sf_heap heap = {.limit = MEMORY_LIMIT};
    /* A block of exactly this size is aligned, and lets a sanitizer see a read past the end under any engine. */
    uint8_t *copy = size ? malloc(size) : NULL;
    struct run run = {{.heap = &heap}, copy ? (struct sf_bytes){memcpy(copy, data, size), size} : sf_bytes_of("")};

    if (sf_fuzz_target.input != SF_TARGET_TAKES_CHOICES)
        sf_target_show((struct sf_program){sf_fuzz_target.format, run.input});
    if (!sf_heap_guard(&heap, run_target, &run))
        sf_target_fail("memory-limit", "an input of %zu bytes needs more than %zu MiB", size, MEMORY_LIMIT >> 20);
    sf_heap_release(&heap);
    free(copy);
    return 0;
}
