#include "fuzzers/campaign/html.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/text.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<title>shadefray campaign</title>\n<style>\n"
    ":root { color-scheme: light dark; }\n"
    "body { font: 15px/1.5 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em; }\n"
    "table { border-collapse: collapse; width: 100%; }\n"
    "th, td { text-align: left; padding: .3em .7em; border-bottom: 1px solid #8884; vertical-align: top; }\n"
    "td:first-child, .number { white-space: nowrap; }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums; }\n"
    "pre { background: #8882; padding: .7em; overflow-x: auto; font-size: 13px; }\n"
    "h3 { margin: 2em 0 .3em; font-size: 1em; overflow-wrap: anywhere; }\n"
    "svg { width: 100%; max-width: 50em; } text { fill: currentColor; font-size: 12px; }\n"
    "</style>\n<h1>shadefray campaign</h1>\n";

static void add_escaped_bytes(struct sf_text *page, struct sf_bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];

        if (byte && strchr("<>&\"'", byte))
            sf_text_printf(page, "&#%u;", byte);
        else
            sf_text_char(page, (char)(byte < ' ' && byte != '\n' && byte != '\t' ? ' ' : byte));
    }
}

/* All text from programs, tools and files goes through here. */
static void add_between(struct sf_text *page, const char *before, const char *text, const char *after)
{
    sf_text_add(page, before);
    add_escaped_bytes(page, sf_bytes_of(text));
    sf_text_add(page, after);
}

static int by_time_found(const void *left, const void *right)
{
    const struct sf_finding *first = left, *second = right;

    if (first->found_at != second->found_at)
        return first->found_at < second->found_at ? -1 : 1;
    return strcmp(first->signature, second->signature);
}

static int by_time_started(const void *left, const void *right)
{
    const struct sf_run *first = left, *second = right;

    return (first->started_at > second->started_at) - (first->started_at < second->started_at);
}

/* The seconds of fuzzing up to a moment, which leaves out the gaps between runs. */
static double fuzzed_until(const sf_run_vec *runs, int64_t moment)
{
    double seconds = 0;

    sf_vec_for (run, runs)
        seconds += SF_MAX(SF_MIN((double)moment - (double)run->started_at, run->seconds), 0);
    return seconds;
}

static void add_plot(struct sf_text *page, const sf_finding_vec *findings, const sf_run_vec *runs)
{
    enum { LEFT = 40, TOP = 10, WIDTH = 640, HEIGHT = 180, TICKS = 4 };
    double total = SF_MAX(fuzzed_until(runs, INT64_MAX), 1);
    uint32_t highest = SF_MAX((findings->count + TICKS - 1) / TICKS, 1) * TICKS;

    sf_text_add(
        page,
        "<h2>Findings over time</h2>\n<svg viewBox=\"0 0 710 230\" role=\"img\" aria-label=\"Findings over time\">\n");
    for (int tick = 0; tick <= TICKS; tick++) {
        int y = TOP + HEIGHT - HEIGHT * tick / TICKS;

        sf_text_printf(page,
                       "<path d=\"M%d %d h%d\" stroke=\"#8884\"/><text x=\"%d\" y=\"%d\" text-anchor=\"end\">%u</text>",
                       LEFT, y, WIDTH, LEFT - 6, y + 4, highest / TICKS * (unsigned)tick);
        sf_text_printf(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%.*f</text>\n",
                       LEFT + WIDTH * tick / TICKS, TOP + HEIGHT + 16, total < 2 * TICKS, total * tick / TICKS);
    }
    sf_text_printf(page, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">seconds of fuzzing</text>\n", LEFT + WIDTH / 2,
                   TOP + HEIGHT + 34);
    sf_text_printf(page, "<path fill=\"none\" stroke=\"#d9480f\" stroke-width=\"2\" d=\"M%d %d", LEFT, TOP + HEIGHT);
    for (uint32_t i = 0; i < findings->count; i++)
        sf_text_printf(page, " H%.1f V%.1f", LEFT + WIDTH * fuzzed_until(runs, findings->data[i].found_at) / total,
                       TOP + HEIGHT - HEIGHT * (i + 1.0) / highest);
    sf_text_printf(page, " H%d\"/>\n</svg>\n", LEFT + WIDTH);
}

static void add_throughput(struct sf_text *page, const sf_run_vec *runs)
{
    static const enum sf_counter shares[] = {SF_VALID_PROGRAMS, SF_COMPARED, SF_REFUSED};

    sf_text_add(page,
                "<h2>Throughput</h2>\n<table>\n<tr><th>Started (UTC)<th>Subject<th class=number>Seed"
                "<th class=number>Jobs<th class=number>Seconds<th class=number>Programs<th class=number>Per second"
                "<th class=number>Valid<th class=number>Compared<th class=number>Refused\n");
    sf_vec_for (run, runs) {
        uint64_t programs = run->counters[SF_PROGRAMS];
        time_t started = (time_t)run->started_at;
        char date[64] = "";
        struct tm parts;

        if (gmtime_r(&started, &parts))
            strftime(date, sizeof date, "%Y-%m-%d %H:%M", &parts);
        add_between(page, "<tr><td>", date, "<td>");
        add_between(page, "", run->subject, "<br>");
        add_between(page, "<small>", run->tool_version, "</small>");
        sf_text_printf(
            page,
            "<td class=number>%ju<td class=number>%u<td class=number>%.0f<td class=number>%ju<td class=number>%.1f",
            (uintmax_t)run->seed, run->jobs, run->seconds, (uintmax_t)programs,
            (double)programs / SF_MAX(run->seconds, 0.001));
        for (size_t i = 0; i < SF_COUNT(shares); i++)
            sf_text_printf(page, "<td class=number>%.0f%%",
                           100.0 * (double)run->counters[shares[i]] / (double)SF_MAX(programs, 1));
        sf_text_char(page, '\n');
    }
    sf_text_add(page, "</table>\n");
}

static void add_reasons(struct sf_text *page, const sf_run_vec *runs)
{
    sf_reason_vec reasons = {0};

    sf_vec_for (run, runs)
        sf_vec_for (reason, &run->not_compared)
            sf_reasons_add(page->arena, &reasons, *reason);
    if (!reasons.count)
        return;
    sf_text_add(page, "<h2>Not compared</h2>\n<table>\n<tr><th class=number>Programs<th>Why\n");
    sf_vec_for (reason, &reasons) {
        sf_text_printf(page, "<tr><td class=number>%ju", (uintmax_t)reason->count);
        add_between(page, "<td>", reason->text, "\n");
    }
    sf_text_add(page, "</table>\n");
}

/* `first` is the number of the first one's case. */
static void add_index(struct sf_text *page, const char *heading, const sf_finding_vec *findings, uint32_t first)
{
    if (!findings->count)
        return;
    sf_text_printf(page,
                   "<h2>%s</h2>\n<table>\n<tr><th>Kind<th>What<th class=number>Hits<th class=number>Instructions\n",
                   heading);
    for (uint32_t i = 0; i < findings->count; i++) {
        const struct sf_finding *finding = &findings->data[i];

        sf_text_printf(page, "<tr><td>%s<td><a href=\"#finding-%u\">", sf_outcome_name(&finding->outcome), first + i);
        add_between(page, "", finding->title, "</a>");
        sf_text_printf(page, "<td class=number>%ju<td class=number>%u &rarr; %u\n", (uintmax_t)finding->hits,
                       finding->original_size, finding->reduced_size);
    }
    sf_text_add(page, "</table>\n");
}

static void add_case(struct sf_text *page, const struct sf_finding *finding, uint32_t index)
{
    struct sf_program program = finding->trial.program;
    const char *file = sf_printf(page->arena, "reduced.%s", program.format->extension);

    sf_text_printf(page, "<h3 id=\"finding-%u\">", index);
    add_between(page, "", finding->signature, "</h3>\n");
    add_between(page, "<p>", finding->outcome.summary, "<br>");
    add_between(page, "<small>", finding->tool_version, "</small></p>\n");
    if (*finding->outcome.commands)
        add_between(page, "<pre>", sf_fill_in_files(page->arena, finding->outcome.commands, file, "out.spv"),
                    "</pre>\n");
    sf_text_add(page, "<pre>");
    add_escaped_bytes(page, sf_program_text(page->arena, program));
    sf_text_add(page, "</pre>\n");
}

struct sf_bytes sf_campaign_html(struct sf_arena *arena, sf_finding_vec *findings, const sf_finding_vec *refusals,
                                 sf_run_vec *runs)
{
    struct sf_text page = {.arena = arena};
    uint64_t programs = 0;

    if (findings->count)
        qsort(findings->data, findings->count, sizeof *findings->data, by_time_found);
    if (runs->count)
        qsort(runs->data, runs->count, sizeof *runs->data, by_time_started);
    sf_vec_for (run, runs)
        programs += run->counters[SF_PROGRAMS];
    sf_text_add(&page, head);
    sf_text_printf(&page, "<p><b>%u finding%s</b> from %ju programs in %.0f seconds.</p>\n", findings->count,
                   findings->count == 1 ? "" : "s", (uintmax_t)programs, fuzzed_until(runs, INT64_MAX));
    if (runs->count) {
        add_plot(&page, findings, runs);
        add_throughput(&page, runs);
        add_reasons(&page, runs);
    }
    add_index(&page, "Findings", findings, 0);
    add_index(&page, "Valid programs that were refused", refusals, findings->count);
    if (findings->count || refusals->count)
        sf_text_add(&page, "<h2>Reduced cases</h2>\n");
    for (uint32_t i = 0; i < findings->count; i++)
        add_case(&page, &findings->data[i], i);
    for (uint32_t i = 0; i < refusals->count; i++)
        add_case(&page, &refusals->data[i], findings->count + i);
    sf_text_add(&page, "</html>\n");
    return sf_text_bytes(&page);
}
