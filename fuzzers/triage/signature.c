#include "fuzzers/triage/signature.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "fuzzers/judge/judge.h"
#include "fuzzers/system/files.h"

const char *sf_knob_name(struct sf_arena *arena, const char *knob)
{
    knob += strspn(knob, "-");
    return sf_copy(arena, knob, strcspn(knob, "="));
}

const char *sf_signature(struct sf_arena *arena, const char *kind, const char *label, const char *key)
{
    enum { LONGEST_LABEL = 40 };
    char *plain = sf_printf(arena, "%.*s", LONGEST_LABEL, label);

    for (char *at = plain; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? *at : '-');
    return sf_printf(arena, "%s-%s-%08x", kind, plain, (uint32_t)sf_hash(sf_bytes_of(key)));
}

void sf_add_sorted(struct sf_arena *arena, sf_string_vec *words, const char *word)
{
    if (!word || sf_has_string(words, word))
        return;
    sf_vec_push(arena, words, word);
    for (uint32_t i = words->count - 1; i > 0 && strcmp(words->data[i - 1], word) > 0; i--) {
        words->data[i] = words->data[i - 1];
        words->data[i - 1] = word;
    }
}

static bool is_signature(const char *word)
{
    const char *hash = strrchr(word, '-');
    bool has_kind = sf_starts_with(word, "refusal-");

    for (enum sf_failure failure = SF_FAILURE_CRASH; failure < SF_FAILURE_COUNT; failure++)
        has_kind |= sf_starts_with(word, sf_failure_name(failure));
    for (const char *at = word; *at; at++)
        has_kind &= isalnum((unsigned char)*at) || *at == '-';
    return has_kind && hash && strlen(hash + 1) == 8 && strspn(hash + 1, "0123456789abcdef") == 8;
}

const char *sf_read_known(struct sf_arena *arena, const char *path, sf_string_vec *signatures, sf_string_vec *warnings)
{
    struct sf_bytes text;
    const char *error = sf_read_file(arena, path, &text);
    uint32_t number = 0;

    if (error)
        return error;
    text = sf_to_plain_lines(arena, sf_to_utf8(arena, text));
    for (struct sf_bytes raw; sf_next_line(&text, &raw);) {
        const char *line = sf_copy(arena, raw.data, raw.size);

        number++;
        line += strspn(line, " \t");
        if (*line == '\0' || *line == '#')
            continue;

        size_t length = strcspn(line, " \t");

        if (line[length + strspn(line + length, " \t")] == '\0')
            return sf_printf(arena, "%s:%u: give a reason after the signature", path, number);
        sf_vec_push(arena, signatures, sf_copy(arena, line, length));
        if (!is_signature(sf_vec_last(signatures)))
            sf_vec_push(arena, warnings,
                        sf_printf(arena, "%s:%u: '%s' can match nothing; a signature is the name of a finding's folder",
                                  path, number, sf_vec_last(signatures)));
    }
    return NULL;
}
