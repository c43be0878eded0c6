#include "fuzzers/triage/signature.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "fuzzers/system/files.h"

bool sf_needs_shape(const struct sf_outcome *outcome)
{
    return outcome->failure == SF_FAILURE_WRONG_CODE;
}

bool sf_shape_holds(const sf_string_vec *whole, const sf_string_vec *part)
{
    sf_vec_for (word, part)
        if (!sf_has_string(whole, *word))
            return false;
    return true;
}

/* A pass's argument, such as an unroll factor, does not make another defect. */
static const char *pass_name(struct sf_arena *arena, const char *flag)
{
    flag += strspn(flag, "-");
    return sf_copy(arena, flag, strcspn(flag, "="));
}

const char *sf_signature(struct sf_arena *arena, const struct sf_subject *subject, const struct sf_trial *trial,
                         const struct sf_outcome *outcome, const sf_string_vec *shape)
{
    enum { LONGEST_LABEL = 40 };
    /* Stack frames name the place of a crash, and a message that of a refusal, whichever pass led there. */
    bool passes_matter = trial->knobs.count && !outcome->refused &&
                         !(outcome->failure == SF_FAILURE_CRASH && strstr(outcome->cause, " at "));
    const char *kind = sf_outcome_name(outcome);
    struct sf_text key = {.arena = arena};

    sf_text_printf(&key, "%s\n%s\n%s\n%s\n", subject->kind->name, kind, outcome->cause,
                   shape ? sf_join(arena, shape, " ") : "");
    for (uint32_t i = 0; passes_matter && i < trial->knobs.count; i++)
        sf_text_printf(&key, "%s ", pass_name(arena, trial->knobs.data[i]));

    char *label = sf_printf(arena, "%.*s", LONGEST_LABEL,
                            pass_name(arena, passes_matter ? sf_vec_last(&trial->knobs) : subject->kind->name));

    for (char *at = label; *at; at++)
        *at = (char)(isalnum((unsigned char)*at) ? *at : '-');
    return sf_printf(arena, "%s-%s-%08x", kind, label, (uint32_t)sf_hash(sf_text_bytes(&key)));
}

const char *sf_read_known(struct sf_arena *arena, const char *path, sf_string_vec *signatures)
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
    }
    return NULL;
}
