/* The page quotes compilers and strangers' findings, so it runs no script at all: radio buttons and CSS sort and filter
 * it. */
#include "fuzzers/campaign/html.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/text.h"
#include "fuzzers/triage/signature.h"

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
    "h3 { margin: 1.2em 0 .2em; font-size: 1em; overflow-wrap: anywhere; }\n"
    "fieldset { border: 0; margin: .2em 0; padding: 0; } legend { float: left; width: 6em; opacity: .7; }\n"
    "label { margin-right: 1em; display: inline-block; }\n"
    ".list { display: flex; flex-direction: column; } .list section { display: contents; }\n"
    "details { border-bottom: 1px solid #8884; min-width: 0; } details > p, details > pre { margin-left: 1em; }\n"
    "summary, .columns { display: grid; grid-template-columns: 7.5em 1fr 4em 7em; gap: .7em; padding: .3em 0; }\n"
    "summary { cursor: pointer; overflow-wrap: anywhere; } summary:hover { background: #8882; }\n"
    ".columns { margin-top: 1em; font-weight: bold; border-bottom: 1px solid #888; }\n"
    ".tag { font-size: 12px; border: 1px solid #888; border-radius: 1em; padding: 0 .5em; white-space: nowrap; }\n"
    ".wrong-code > summary > :first-child { color: #d9480f; font-weight: bold; }\n"
    "@media (max-width: 40em) { summary, .columns { display: flex; flex-wrap: wrap; } }\n"
    "body:has(#by-hits:checked) details { order: var(--hits); }\n"
    "body:has(#by-size:checked) details { order: var(--size); }\n"
    "body:has(#by-time:checked) details { order: var(--time); }\n"
    "body:not(:has(#by-priority:checked)) #findings h3 { display: none; }\n"
    ".wide { overflow-x: auto; }\n"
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

static const char *compiler_of(const struct sf_finding *finding)
{
    return finding->compiler ? finding->compiler : finding->subject_value;
}

/* Wrong code is silent, so it comes first. Then comes what most users can meet. */
static enum tier { WRONG_CODE, USUAL, OTHER } tier_of(const struct sf_finding *finding)
{
    if (finding->outcome.failure == SF_FAILURE_WRONG_CODE)
        return WRONG_CODE;
    return finding->is_usual ? USUAL : OTHER;
}

/* Findings are related when one part of one compiler has them. */
static int by_group(const struct sf_finding *first, const struct sf_finding *second)
{
    const int orders[] = {(int)tier_of(first) - (int)tier_of(second), second->is_usual - first->is_usual,
                          strcmp(compiler_of(first), compiler_of(second)), strcmp(first->part, second->part)};

    for (size_t i = 0; i < SF_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int by_priority(const void *left, const void *right)
{
    const struct sf_finding *first = left, *second = right;

    return by_group(first, second) ? by_group(first, second) : strcmp(first->title, second->title);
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
        "<h2>Defects over time</h2>\n<svg viewBox=\"0 0 710 230\" role=\"img\" aria-label=\"Defects over time\">\n");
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
                "<h2>Throughput</h2>\n<div class=wide><table>\n<tr><th>Started (UTC)<th>Subject<th class=number>Seed"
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
    sf_text_add(page, "</table></div>\n");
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

/* A choice that hides each finding, and each group, without the class. */
static void add_filter(struct sf_text *page, const char *name, const char *class, const char *label)
{
    sf_text_printf(page,
                   "<style>body:has(#only-%s:checked) #findings :is(details:not(.%s), section:not(:has(.%s)))"
                   " { display: none; }</style><label><input type=radio name=%s id=only-%s> ",
                   class, class, class, name, class);
    add_between(page, "", label, "</label>\n");
}

static void open_filters(struct sf_text *page, const char *name)
{
    sf_text_printf(page, "<fieldset><legend>%s</legend><label><input type=radio name=%s checked> all</label>\n", name,
                   name);
}

static const char *compiler_class(struct sf_arena *arena, const char *compiler)
{
    return sf_printf(arena, "of-%jx", (uintmax_t)sf_hash(sf_bytes_of(compiler)));
}

static void add_controls(struct sf_text *page, const sf_finding_vec *findings)
{
    sf_string_vec kinds = {0}, compilers = {0};

    sf_vec_for (finding, findings) {
        sf_add_sorted(page->arena, &kinds, sf_outcome_name(&finding->outcome));
        sf_add_sorted(page->arena, &compilers, compiler_of(finding));
    }
    sf_text_add(page, "<fieldset><legend>Sort by</legend>"
                      "<label><input type=radio name=order id=by-priority checked> priority</label>"
                      "<label><input type=radio name=order id=by-hits> most hits</label>"
                      "<label><input type=radio name=order id=by-size> smallest case</label>"
                      "<label><input type=radio name=order id=by-time> newest</label></fieldset>\n");
    open_filters(page, "Kind");
    sf_vec_for (kind, &kinds)
        add_filter(page, "Kind", *kind, *kind);
    sf_text_add(page, "</fieldset>\n");
    open_filters(page, "Options");
    add_filter(page, "Options", "usual", "default ones");
    sf_text_add(page, "</fieldset>\n");
    if (compilers.count < 2)
        return;
    open_filters(page, "Compiler");
    sf_vec_for (compiler, &compilers)
        add_filter(page, "Compiler", compiler_class(page->arena, *compiler), *compiler);
    sf_text_add(page, "</fieldset>\n");
}

static void add_case(struct sf_text *page, const struct sf_finding *finding, int64_t newest)
{
    const char *kind = sf_outcome_name(&finding->outcome);

    sf_text_printf(page, "<details class=\"%s %s%s\" style=\"--hits: -%ju; --size: %u; --time: %ju\"><summary>", kind,
                   compiler_class(page->arena, compiler_of(finding)), finding->is_usual ? " usual" : "",
                   (uintmax_t)finding->hits, finding->reduced_size, (uintmax_t)newest - (uintmax_t)finding->found_at);
    sf_text_printf(page, "<span>%s</span>", kind);
    add_between(page, "<span>", finding->title, "");
    if (finding->baseline_version)
        sf_text_add(page, " <span class=tag>regression</span>");
    if (finding->inherited_from)
        sf_text_add(page, " <span class=tag>may be inherited</span>");
    sf_text_printf(page, "</span><span class=number>%ju</span><span class=number>%u &rarr; %u</span></summary>\n",
                   (uintmax_t)finding->hits, finding->original_size, finding->reduced_size);
    add_between(page, "<p>", finding->outcome.summary, "<br>");
    add_between(page, "<small>", finding->signature, " &middot; ");
    add_between(page, "", finding->tool_version, "</small></p>\n");
    add_between(page, "<pre>", sf_finding_commands(page->arena, finding), "</pre>\n<pre>");
    add_escaped_bytes(page, sf_program_text(page->arena, finding->trial.program));
    sf_text_add(page, "</pre></details>\n");
}

static void add_group_heading(struct sf_text *page, const struct sf_finding *finding)
{
    sf_text_printf(page, "<section><h3>%s", tier_of(finding) == WRONG_CODE ? "Wrong code: " : "");
    add_between(page, "", compiler_of(finding), *finding->part ? ", " : "");
    add_between(page, "", finding->part,
                finding->is_usual ? " <span class=tag>default options</span></h3>\n" : "</h3>\n");
}

static const char columns[] = "<div class=columns><span>Kind</span><span>What</span><span class=number>Hits</span>"
                              "<span class=number>Instructions</span></div>\n";

/* They come in the order in which they were found, and are left in that of their priority. */
static void add_findings(struct sf_text *page, sf_finding_vec *findings)
{
    int64_t newest = sf_vec_last(findings).found_at;

    qsort(findings->data, findings->count, sizeof *findings->data, by_priority);
    sf_text_add(page, "<h2>Findings</h2>\n");
    add_controls(page, findings);
    sf_text_printf(page, "%s<div class=list id=findings>\n", columns);
    sf_vec_for (finding, findings) {
        if (finding == findings->data || by_group(finding - 1, finding))
            add_group_heading(page, finding);
        add_case(page, finding, newest);
        if (finding == &sf_vec_last(findings) || by_group(finding, finding + 1))
            sf_text_add(page, "</section>\n");
    }
    sf_text_add(page, "</div>\n");
}

struct sf_bytes sf_campaign_html(struct sf_arena *arena, sf_finding_vec *findings, const sf_finding_vec *refusals,
                                 sf_run_vec *runs)
{
    struct sf_text page = {.arena = arena}, plot = {.arena = arena};
    uint64_t programs = 0, compared = 0;

    if (findings->count)
        qsort(findings->data, findings->count, sizeof *findings->data, by_time_found);
    if (runs->count) {
        qsort(runs->data, runs->count, sizeof *runs->data, by_time_started);
        add_plot(&plot, findings, runs);
    }
    sf_vec_for (run, runs) {
        programs += run->counters[SF_PROGRAMS];
        compared += run->counters[SF_COMPARED];
    }
    sf_text_add(&page, head);
    sf_text_printf(&page, "<p><b>%u finding%s</b>", findings->count, findings->count == 1 ? "" : "s");
    if (runs->count)
        sf_text_printf(&page, " from %ju programs in %.0f seconds; %ju of the programs were compared",
                       (uintmax_t)programs, fuzzed_until(runs, INT64_MAX), (uintmax_t)compared);
    sf_text_add(&page, ".</p>\n");
    if (findings->count)
        add_findings(&page, findings);
    if (refusals->count)
        sf_text_printf(&page, "<h2>Valid programs that were refused</h2>\n%s", columns);
    sf_vec_for (refusal, refusals)
        add_case(&page, refusal, refusal->found_at);
    if (runs->count) {
        sf_text_add(&page, sf_text_string(&plot));
        add_reasons(&page, runs);
        add_throughput(&page, runs);
    }
    sf_text_add(&page, "</html>\n");
    return sf_text_bytes(&page);
}
