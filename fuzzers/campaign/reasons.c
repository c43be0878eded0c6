#include "fuzzers/campaign/reasons.h"

#include <stdio.h>

void sf_reasons_count(struct sf_reason_table *table, const char *text)
{
    uint64_t key = sf_hash(sf_bytes_of(text)) | 1;

    for (size_t i = 0; i < SF_MOST_REASONS; i++) {
        uint_least64_t holder = 0;

        if (atomic_compare_exchange_strong(&table->rows[i].key, &holder, key))
            snprintf(table->rows[i].text, sizeof table->rows[i].text, "%s", text);
        else if (holder != key)
            continue;
        table->rows[i].count++;
        return;
    }
    table->others++;
}

void sf_reasons_add(struct sf_arena *arena, sf_reason_vec *reasons, struct sf_reason reason)
{
    uint32_t at = 0;

    while (at < reasons->count && strcmp(reasons->data[at].text, reason.text) != 0)
        at++;
    if (at == reasons->count)
        sf_vec_push(arena, reasons, (struct sf_reason){sf_copy_string(arena, reason.text)});
    reason = (struct sf_reason){reasons->data[at].text, reasons->data[at].count + reason.count};
    for (; at > 0 && reasons->data[at - 1].count < reason.count; at--)
        reasons->data[at] = reasons->data[at - 1];
    reasons->data[at] = reason;
}

sf_reason_vec sf_reasons_list(struct sf_arena *arena, const struct sf_reason_table *table)
{
    sf_reason_vec reasons = {0};

    for (size_t i = 0; i < SF_MOST_REASONS; i++)
        if (table->rows[i].count)
            sf_reasons_add(arena, &reasons, (struct sf_reason){table->rows[i].text, table->rows[i].count});
    if (table->others)
        sf_reasons_add(arena, &reasons, (struct sf_reason){"rarer reasons", table->others});
    return reasons;
}
