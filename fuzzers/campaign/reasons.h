/* Counts programs by why they were not compared. The table has no pointers, so processes can share it. */
#ifndef SF_CAMPAIGN_REASONS_H
#define SF_CAMPAIGN_REASONS_H

#include <stdatomic.h>

#include "core/base/vec.h"

enum { SF_MOST_REASONS = 128 };

struct sf_reason_table {
    struct {
        atomic_uint_least64_t key, count;
        char text[200];
    } rows[SF_MOST_REASONS];
    atomic_uint_least64_t others;
};

struct sf_reason {
    const char *text;
    uint64_t count;
};

typedef SF_VEC(struct sf_reason) sf_reason_vec;

void sf_reasons_count(struct sf_reason_table *table, const char *text);
sf_reason_vec sf_reasons_list(struct sf_arena *arena, const struct sf_reason_table *table);

/* Adds to the row with the same text, if there is one, and keeps the most frequent first. */
void sf_reasons_add(struct sf_arena *arena, sf_reason_vec *reasons, struct sf_reason reason);

#endif
