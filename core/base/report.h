/* Rules, and what a check has to say about a program. */
#ifndef SF_BASE_REPORT_H
#define SF_BASE_REPORT_H

#include "core/base/vec.h"
#include "core/include/shadefray.h"

/* Declared once, in its format's catalogue. Rules are compared by address. */
struct sf_rule {
    const char *id;        /* "gpu.valu.constant-bus"; never changes once released */
    const char *statement; /* one line that says what must hold */
    const char *source;    /* the section of a specification, or the VUID, that it comes from */
};

struct sf_diagnostic {
    const struct sf_rule *rule;
    bool unsupported;    /* names something that was not checked, rather than a breach */
    const char *message; /* what was found and what was expected */
    const char *where;   /* "line 41", "instruction 12 (word 63)" */
    const char *excerpt; /* the offending instruction as text, or NULL */
    const char *vuid;    /* or NULL */
    uint32_t line;       /* in the input text, from 1; 0 when there is none */
    uint32_t position;   /* the format's own index of the instruction, from 1; 0 when there is none */
};

/* Start one with `struct sf_report report = {.arena = arena};`. */
struct sf_report {
    struct sf_arena *arena;
    /* For hot loops that want rules and positions only: no text is formatted, and the strings are empty. */
    bool terse;
    SF_VEC(struct sf_diagnostic) diagnostics;
    uint32_t error_count, unsupported_count;
    const char *error; /* why nothing could be judged, as a full sentence for the user */
    bool is_foreign;   /* the error is that the file holds no program of ours */
};

/* Past this many diagnostics, only the first of each further rule is kept. */
enum { SF_DIAGNOSTIC_LIMIT = 1000 };

/* Records a breach, and returns it for the caller to fill in its place. The pointer lasts until the next call. */
struct sf_diagnostic *sf_report_error(struct sf_report *report, const struct sf_rule *rule, const char *format, ...)
    SF_PRINTF(3, 4);
struct sf_diagnostic *sf_report_unsupported(struct sf_report *report, const struct sf_rule *rule, const char *format,
                                            ...) SF_PRINTF(3, 4);
struct sf_diagnostic *sf_report_add(struct sf_report *report, const struct sf_rule *rule, bool unsupported,
                                    const char *format, va_list arguments) SF_PRINTF(4, 0);

/* Whether the next diagnostic's place and excerpt are worth formatting. */
static inline bool sf_report_wants_text(const struct sf_report *report)
{
    return !report->terse && report->diagnostics.count < SF_DIAGNOSTIC_LIMIT;
}

/* Places a diagnostic on a line of the input text. */
void sf_report_at_line(struct sf_report *report, struct sf_diagnostic *diagnostic, uint32_t line,
                       struct sf_bytes text_of_line);

enum sf_verdict sf_report_verdict(const struct sf_report *report);
const char *sf_verdict_name(enum sf_verdict verdict);

bool sf_report_breaks(const struct sf_report *report, const struct sf_rule *rule);

/* NULL when no rule is broken. */
const struct sf_diagnostic *sf_report_first_error(const struct sf_report *report);

#endif
