#include "core/base/vec.h"

void *sf_vec_grow(struct sf_arena *arena, void *data, uint32_t count, uint32_t *capacity, size_t extra, size_t size)
{
    if (extra > UINT32_MAX / 2 || count + extra > UINT32_MAX / 2)
        sf_heap_exhausted(arena->heap);

    size_t wanted = SF_MAX(count + extra, SF_MAX((size_t)count * 2, 8));
    void *grown = sf_alloc_uninitialised(arena, wanted, size);

    if (count)
        memcpy(grown, data, count * size);
    *capacity = (uint32_t)wanted;
    return grown;
}
