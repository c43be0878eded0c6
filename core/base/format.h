/* What the program formats have in common. Stages hand each other programs as bytes, so that any of them can be
 * cached, written to a file or sent to another process. */
#ifndef SF_BASE_FORMAT_H
#define SF_BASE_FORMAT_H

#include "core/base/options.h"
#include "core/base/report.h"

struct sf_format {
    const char *name;            /* "spirv", "ir", "nir" or "gpu"; also the first part of its rule ids */
    const char *extension;       /* of a program's bytes: "spv", "ir", "aco" */
    const char *text_extension;  /* of its text form */
    const struct sf_rule *rules; /* NIR has the IR's, under the IR's ids */
    size_t rule_count;

    /* Whether normalised text looks like this format, valid or not. */
    bool (*recognise_text)(struct sf_bytes text);

    /* Takes any bytes at all. Working memory comes from the report's heap. */
    void (*check)(struct sf_bytes program, const struct sf_options *options, struct sf_report *report);

    /* NULL where the bytes are text already. */
    struct sf_bytes (*to_text)(struct sf_arena *arena, struct sf_bytes program);

    uint32_t (*count_instructions)(struct sf_arena *arena, struct sf_bytes program);
};

/* SPIR-V is words in host order, 4-byte aligned. The other formats are UTF-8 text with LF line ends. */
struct sf_program {
    const struct sf_format *format;
    struct sf_bytes bytes;
};

extern const struct sf_format sf_spirv_format, sf_ir_format, sf_nir_format, sf_gpu_format;

/* The verdict alone, with no text formatted and no memory kept. */
enum sf_verdict sf_program_verdict(struct sf_heap *heap, struct sf_program program, const struct sf_options *options);

struct sf_bytes sf_program_text(struct sf_arena *arena, struct sf_program program);

/* NULL for an unknown id. */
const struct sf_rule *sf_format_rule(const struct sf_format *format, const char *id);

#endif
