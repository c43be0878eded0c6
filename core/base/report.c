#include "core/base/report.h"

static bool mentions(const struct sf_report *report, const struct sf_rule *rule, bool unsupported)
{
    /* Backwards, because a flood repeats recent rules. */
    for (uint32_t i = report->diagnostics.count; i-- > 0;)
        if (report->diagnostics.data[i].rule == rule && report->diagnostics.data[i].unsupported == unsupported)
            return true;
    return false;
}

struct sf_diagnostic *sf_report_add(struct sf_report *report, const struct sf_rule *rule, bool unsupported,
                                    const char *format, va_list arguments)
{
    bool keep = report->diagnostics.count < SF_DIAGNOSTIC_LIMIT || !mentions(report, rule, unsupported);

    sf_vec_reserve(report->arena, &report->diagnostics, 1);

    /* One that is dropped is written just past the end, where the next one replaces it. */
    struct sf_diagnostic *diagnostic = &report->diagnostics.data[report->diagnostics.count];

    *diagnostic = (struct sf_diagnostic){.rule = rule, .unsupported = unsupported, .message = "", .where = ""};
    if (keep && !report->terse)
        diagnostic->message = sf_vprintf(report->arena, format, arguments);
    report->diagnostics.count += keep;
    if (unsupported)
        report->unsupported_count++;
    else
        report->error_count++;
    return diagnostic;
}

struct sf_diagnostic *sf_report_error(struct sf_report *report, const struct sf_rule *rule, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct sf_diagnostic *diagnostic = sf_report_add(report, rule, false, format, arguments);
    va_end(arguments);
    return diagnostic;
}

struct sf_diagnostic *sf_report_unsupported(struct sf_report *report, const struct sf_rule *rule, const char *format,
                                            ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct sf_diagnostic *diagnostic = sf_report_add(report, rule, true, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void sf_report_at_line(struct sf_report *report, struct sf_diagnostic *diagnostic, uint32_t line,
                       struct sf_bytes text_of_line)
{
    enum { LONGEST_EXCERPT = 400 };
    bool dropped = diagnostic == report->diagnostics.data + report->diagnostics.count;

    diagnostic->line = line;
    if (report->terse || dropped)
        return;
    while (text_of_line.size && (text_of_line.data[0] == ' ' || text_of_line.data[0] == '\t')) {
        text_of_line.data++;
        text_of_line.size--;
    }
    diagnostic->where = sf_printf(report->arena, "line %u", line);
    if (text_of_line.size)
        diagnostic->excerpt = sf_copy(report->arena, text_of_line.data, SF_MIN(text_of_line.size, LONGEST_EXCERPT));
}

enum sf_verdict sf_report_verdict(const struct sf_report *report)
{
    if (report->error)
        return SF_ERROR;
    if (report->error_count)
        return SF_INVALID;
    return report->unsupported_count ? SF_UNSUPPORTED : SF_VALID;
}

const char *sf_verdict_name(enum sf_verdict verdict)
{
    static const char *const names[] = {
        [SF_VALID] = "valid", [SF_INVALID] = "invalid", [SF_ERROR] = "error", [SF_UNSUPPORTED] = "unsupported"};

    return names[verdict];
}

bool sf_report_breaks(const struct sf_report *report, const struct sf_rule *rule)
{
    return mentions(report, rule, false);
}

const struct sf_diagnostic *sf_report_first_error(const struct sf_report *report)
{
    sf_vec_for (diagnostic, &report->diagnostics)
        if (!diagnostic->unsupported)
            return diagnostic;
    return NULL;
}
