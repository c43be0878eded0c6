/* Growable arrays in an arena. Zero-initialise one to make it empty. The macros evaluate `vec` more than once. */
#ifndef SF_BASE_VEC_H
#define SF_BASE_VEC_H

#include "core/base/arena.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot be parenthesised */
#define SF_VEC(type)              \
    struct {                      \
        type *data;               \
        uint32_t count, capacity; \
    }

/* `item` points at each element in turn. The vector must not grow meanwhile. */
#define sf_vec_for(item, vec) \
    for (__typeof__(*(vec)->data) *item = (vec)->data; item && item < (vec)->data + (vec)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef SF_VEC(uint32_t) sf_u32_vec;
typedef SF_VEC(const char *) sf_string_vec;

void *sf_vec_grow(struct sf_arena *arena, void *data, uint32_t count, uint32_t *capacity, size_t extra, size_t size);

/* Makes room for `extra` more elements. */
#define sf_vec_reserve(arena, vec, extra)                                                                          \
    ((size_t)((vec)->capacity - (vec)->count) < (size_t)(extra)                                                    \
         ? (void)((vec)->data =                                                                                    \
                      sf_vec_grow(arena, (vec)->data, (vec)->count, &(vec)->capacity, extra, sizeof *(vec)->data)) \
         : (void)0)

/* The value is evaluated first, so it may itself read or grow the vector. */
#define sf_vec_push(arena, vec, ...)                         \
    do {                                                     \
        __typeof__(*(vec)->data) sf_pushed_ = (__VA_ARGS__); \
        sf_vec_reserve(arena, vec, 1);                       \
        (vec)->data[(vec)->count++] = sf_pushed_;            \
    } while (0)

#define sf_vec_append(arena, vec, items, item_count)                                    \
    do {                                                                                \
        size_t sf_added_ = (item_count);                                                \
        if (sf_added_) {                                                                \
            sf_vec_reserve(arena, vec, sf_added_);                                      \
            memcpy((vec)->data + (vec)->count, items, sf_added_ * sizeof *(vec)->data); \
            (vec)->count += (uint32_t)sf_added_;                                        \
        }                                                                               \
    } while (0)

#define sf_vec_last(vec) ((vec)->data[(vec)->count - 1])
#define sf_vec_pop(vec) ((vec)->data[--(vec)->count])

#endif
