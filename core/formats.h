/* The table of formats, and reading a program from the bytes of a file as people really save them. */
#ifndef SF_FORMATS_H
#define SF_FORMATS_H

#include "core/base/format.h"

/* Ends with NULL. */
extern const struct sf_format *const sf_formats[];

/* NULL for an unknown name or id. */
const struct sf_format *sf_format_named(const char *name);
const struct sf_rule *sf_rule_named(const char *id);

/* Larger files are refused. The largest shaders in the wild are a few megabytes. */
#define SF_INPUT_LIMIT ((size_t)64 << 20)

/* The most that checking one file may allocate. */
#define SF_MEMORY_LIMIT ((size_t)2047 << 20)

struct sf_input {
    struct sf_program program;
    bool is_text;         /* the file held the text form */
    struct sf_bytes text; /* then that text, as UTF-8 */
    sf_u32_vec lines;     /* for SPIR-V assembly, where each instruction starts */
};

/* Recognises the format by content. On failure the report says why: an error when the file is no program of ours, or a
 * diagnostic when it is SPIR-V assembly with bad syntax. Memory comes from the report's arena. */
bool sf_input_read(struct sf_bytes file, const struct sf_options *options, struct sf_input *input,
                   struct sf_report *report);

/* Checks the program, and places diagnostics on the lines of SPIR-V assembly. */
void sf_input_check(const struct sf_input *input, const struct sf_options *options, struct sf_report *report);

/* Reads and checks a file, and reports running out of memory as an error. The arena is reset first, and must be the
 * only one on its heap. */
void sf_check_file(struct sf_arena *arena, struct sf_bytes file, const struct sf_options *options,
                   struct sf_report *report);

#endif
