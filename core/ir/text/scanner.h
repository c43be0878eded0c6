/* Takes the tokens of the text form off one line at a time. After the first error every line looks empty, so callers
 * need not test for failure at each step. */
#ifndef SF_IR_TEXT_SCANNER_H
#define SF_IR_TEXT_SCANNER_H

#include "core/base/report.h"

struct sf_ir_scanner {
    struct sf_report *report; /* or NULL */
    struct sf_bytes rest, line;
    const uint8_t *at, *end; /* what is left of the line; `at` is never on a space */
    uint32_t line_number;
    bool failed;
};

/* Moves to the next line that is not blank or a comment. False at the end, or after an error. */
bool sf_ir_scan_line(struct sf_ir_scanner *scanner);

/* Reports that `what` was expected here. */
void sf_ir_scan_fail(struct sf_ir_scanner *scanner, const char *what);

/* 0 at the end of the line. */
static inline uint8_t sf_ir_scan_peek(const struct sf_ir_scanner *scanner)
{
    return scanner->at < scanner->end ? *scanner->at : 0;
}

/* Whether a number comes next, after `prefix` unless that is 0. */
bool sf_ir_scan_sees_number(const struct sf_ir_scanner *scanner, char prefix);

/* These three consume what they are given if it comes next. */
bool sf_ir_scan_char(struct sf_ir_scanner *scanner, char character);
bool sf_ir_scan_arrow(struct sf_ir_scanner *scanner);
bool sf_ir_scan_word(struct sf_ir_scanner *scanner, const char *word);

/* The position of the next word in a list that ends with NULL, or -1. */
int sf_ir_scan_one_of(struct sf_ir_scanner *scanner, const char *const *words);

/* The rest report an error when it is not there. */
void sf_ir_expect_char(struct sf_ir_scanner *scanner, char character);
unsigned sf_ir_expect_one_of(struct sf_ir_scanner *scanner, const char *const *words, const char *what);
uint64_t sf_ir_expect_number(struct sf_ir_scanner *scanner, uint64_t most);

/* `=N` */
uint32_t sf_ir_expect_setting(struct sf_ir_scanner *scanner, uint32_t most);

/* `%12`, `r3` and the like. */
uint32_t sf_ir_expect_name(struct sf_ir_scanner *scanner, char prefix);

/* `32` or `32x4` */
void sf_ir_expect_shape(struct sf_ir_scanner *scanner, uint8_t *bit_size, uint8_t *components);

/* A quoted string, or NULL when none comes next. */
const char *sf_ir_scan_string(struct sf_ir_scanner *scanner, struct sf_arena *arena);

#endif
