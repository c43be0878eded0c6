/* Properties that several targets assert. Each ends the run through sf_target_fail() when it does not hold. */
#ifndef SF_TARGETS_PROPERTIES_H
#define SF_TARGETS_PROPERTIES_H

#include "fuzzers/execute/reference.h"
#include "fuzzers/targets/common/target.h"

/* Checks the program with and without text, which must give the same rules. Returns the full report. */
struct sf_report sf_checked_both_ways(struct sf_arena *arena, struct sf_program program,
                                      const struct sf_options *options);

/* Fails with the id "<property>/<the first rule that is reported>" unless the program is valid. */
void sf_expect_valid(struct sf_arena *arena, const char *property, struct sf_program program,
                     const struct sf_options *options);

void sf_expect_same(const char *id, struct sf_bytes expected, struct sf_bytes actual);

/* Takes any bytes. A translation is valid IR that round-trips, and only an invalid module is called malformed. */
void sf_expect_translation(struct sf_arena *arena, struct sf_bytes module);

/* Two runs on the same inputs promise the same words, with the same values. */
void sf_expect_repeatable_run(struct sf_arena *arena, const struct sf_reference *reference, uint64_t input_seed);

/* Takes any text. If it parses, the printed form parses too, has the same verdict, and prints the same again. */
void sf_expect_ir_round_trip(struct sf_arena *arena, struct sf_bytes text);

/* Of a valid program: its text round-trips, and once allocated it stays valid without its temporaries. */
void sf_expect_gpu_properties(struct sf_arena *arena, struct sf_bytes text, const struct sf_options *options);

/* Generates a program from the choices, valid or with one fault, and checks that it is what was asked for. Returns it
 * when it is valid, and otherwise nothing. */
struct sf_bytes sf_generate_and_check(struct sf_arena *arena, struct sf_choices *choices,
                                      const struct sf_format *format, const struct sf_options *options);

#endif
