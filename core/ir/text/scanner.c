#include "core/ir/text/scanner.h"

#include "core/base/text.h"
#include "core/ir/rules/rules.h"

/* Leaves room for passes to number new objects without wrapping. */
#define MAX_NAME 0x7fffffffu

static void advance(struct sf_ir_scanner *scanner, size_t count)
{
    scanner->at += count;
    while (scanner->at < scanner->end && (*scanner->at == ' ' || *scanner->at == '\t' || *scanner->at == '\r'))
        scanner->at++;
    if (scanner->end - scanner->at >= 2 && scanner->at[0] == '/' && scanner->at[1] == '/')
        scanner->at = scanner->end;
}

bool sf_ir_scan_line(struct sf_ir_scanner *scanner)
{
    if (scanner->at != scanner->end)
        sf_ir_scan_fail(scanner, "the end of the line");
    while (!scanner->failed && sf_next_line(&scanner->rest, &scanner->line)) {
        scanner->line_number++;
        scanner->at = scanner->line.data;
        scanner->end = scanner->at + scanner->line.size;
        advance(scanner, 0);
        if (scanner->at != scanner->end)
            return true;
    }
    return false;
}

void sf_ir_scan_fail(struct sf_ir_scanner *scanner, const char *what)
{
    const struct sf_rule *rule = &sf_ir_rules[SF_IR_RULE_TEXT_SYNTAX];
    char found[25] = {0};

    if (!scanner->failed && scanner->report) {
        for (size_t i = 0; i + 1 < sizeof found && scanner->at + i < scanner->end && scanner->at[i] != ' '; i++)
            found[i] = scanner->at[i] >= ' ' && scanner->at[i] <= '~' ? (char)scanner->at[i] : '?';
        sf_report_at_line(scanner->report,
                          found[0] ? sf_report_error(scanner->report, rule, "expected %s, but found `%s`", what, found)
                                   : sf_report_error(scanner->report, rule, "expected %s", what),
                          scanner->line_number, scanner->line);
    }
    scanner->failed = true;
    scanner->at = scanner->end;
}

static unsigned digit_value(uint8_t character)
{
    uint8_t letter = character | 0x20;

    if (character >= '0' && character <= '9')
        return character - '0';
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10u : UINT8_MAX;
}

bool sf_ir_scan_sees_number(const struct sf_ir_scanner *scanner, char prefix)
{
    if (!prefix)
        return digit_value(sf_ir_scan_peek(scanner)) < 10;
    return scanner->end - scanner->at >= 2 && scanner->at[0] == (uint8_t)prefix && digit_value(scanner->at[1]) < 10;
}

bool sf_ir_scan_char(struct sf_ir_scanner *scanner, char character)
{
    if (sf_ir_scan_peek(scanner) != (uint8_t)character)
        return false;
    advance(scanner, 1);
    return true;
}

bool sf_ir_scan_arrow(struct sf_ir_scanner *scanner)
{
    if (!sf_ir_scan_char(scanner, '-'))
        return false;
    sf_ir_expect_char(scanner, '>');
    return true;
}

bool sf_ir_scan_word(struct sf_ir_scanner *scanner, const char *word)
{
    const uint8_t *at = scanner->at;

    for (; *word; word++, at++) {
        if (at == scanner->end || *at != (uint8_t)*word)
            return false;
    }
    if (at < scanner->end && (*at == '_' || digit_value(*at) != UINT8_MAX))
        return false;
    advance(scanner, (size_t)(at - scanner->at));
    return true;
}

int sf_ir_scan_one_of(struct sf_ir_scanner *scanner, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (sf_ir_scan_word(scanner, words[i]))
            return i;
    }
    return -1;
}

void sf_ir_expect_char(struct sf_ir_scanner *scanner, char character)
{
    if (!sf_ir_scan_char(scanner, character))
        sf_ir_scan_fail(scanner, (char[]){'`', character, '`', 0});
}

unsigned sf_ir_expect_one_of(struct sf_ir_scanner *scanner, const char *const *words, const char *what)
{
    int found = sf_ir_scan_one_of(scanner, words);

    if (found >= 0)
        return (unsigned)found;
    sf_ir_scan_fail(scanner, what);
    return 0;
}

static uint64_t expect_digits(struct sf_ir_scanner *scanner, unsigned base, uint64_t most)
{
    const uint8_t *at = scanner->at;
    uint64_t value = 0;

    for (; at < scanner->end && digit_value(*at) < base; at++) {
        if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit_value(*at), &value) ||
            value > most) {
            sf_ir_scan_fail(scanner, "a smaller number");
            return 0;
        }
    }
    if (at == scanner->at)
        sf_ir_scan_fail(scanner, "a number");
    else
        advance(scanner, (size_t)(at - scanner->at));
    return value;
}

uint64_t sf_ir_expect_number(struct sf_ir_scanner *scanner, uint64_t most)
{
    bool hexadecimal = scanner->end - scanner->at >= 2 && scanner->at[0] == '0' && scanner->at[1] == 'x';

    if (hexadecimal)
        scanner->at += 2;
    return expect_digits(scanner, hexadecimal ? 16 : 10, most);
}

uint32_t sf_ir_expect_setting(struct sf_ir_scanner *scanner, uint32_t most)
{
    sf_ir_expect_char(scanner, '=');
    return (uint32_t)sf_ir_expect_number(scanner, most);
}

uint32_t sf_ir_expect_name(struct sf_ir_scanner *scanner, char prefix)
{
    sf_ir_expect_char(scanner, prefix);
    return (uint32_t)expect_digits(scanner, 10, MAX_NAME);
}

void sf_ir_expect_shape(struct sf_ir_scanner *scanner, uint8_t *bit_size, uint8_t *components)
{
    *bit_size = (uint8_t)expect_digits(scanner, 10, UINT8_MAX);
    *components = sf_ir_scan_char(scanner, 'x') ? (uint8_t)expect_digits(scanner, 10, UINT8_MAX) : 1;
}

const char *sf_ir_scan_string(struct sf_ir_scanner *scanner, struct sf_arena *arena)
{
    struct sf_text text = {.arena = arena};

    if (sf_ir_scan_peek(scanner) != '"')
        return NULL;
    for (scanner->at++; sf_ir_scan_peek(scanner) && *scanner->at != '"'; scanner->at++) {
        const uint8_t *at = scanner->at;
        bool escape = *at == '\\' && scanner->end - at > 2 && digit_value(at[1]) < 16 && digit_value(at[2]) < 16;

        sf_text_char(&text, (char)(escape ? digit_value(at[1]) << 4 | digit_value(at[2]) : *at));
        scanner->at += escape ? 2 : 0;
    }
    sf_ir_expect_char(scanner, '"');
    return sf_text_string(&text);
}
