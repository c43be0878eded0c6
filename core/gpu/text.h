/* The text form: what ACO prints, with an optional header. docs/gpu-ir.md describes it. */
#ifndef SF_GPU_TEXT_H
#define SF_GPU_TEXT_H

#include "core/base/text.h"
#include "core/gpu/program.h"

enum { SF_GPU_TEXT_VERSION = 1 };

/* The programs of a log. They keep views of its text. */
struct sf_gpu_file {
    SF_VEC(struct sf_gpu_program) programs;
    const char *error; /* a header that cannot be followed, as a sentence */
};

/* Takes any bytes. A line that is not understood becomes an instruction with no opcode, for the checker to report.
 * The options' level and wave size, where given, override the header's. The programs are resolved. */
struct sf_gpu_file sf_gpu_read(struct sf_arena *arena, struct sf_bytes text, const struct sf_options *options);

/* Reads one line, which must be an instruction. */
struct sf_gpu_instr sf_gpu_read_instr(struct sf_arena *arena, struct sf_bytes line, enum sf_gfx gfx);

/* Reads `definition = operand`, a further line of a parallel copy, onto it. False if the line is something else. */
bool sf_gpu_read_copy_line(struct sf_arena *arena, struct sf_bytes line, struct sf_gpu_instr *copy);

/* Whether a line starts as only an instruction does. */
bool sf_gpu_looks_like_instr(struct sf_bytes line);

/* Whether some word of a line is an opcode. */
bool sf_gpu_mentions_opcode(struct sf_bytes line);

bool sf_gpu_recognise_text(struct sf_bytes text);

void sf_gpu_write_header(struct sf_text *text, enum sf_gfx gfx, unsigned wave);
void sf_gpu_write_class(struct sf_text *text, struct sf_gpu_class rc);

/* Without indentation or newline. */
void sf_gpu_write_instr(struct sf_text *text, const struct sf_gpu_instr *instr);

/* Each program comes with a header where its target is known and differs from the one before. */
struct sf_bytes sf_gpu_write(struct sf_arena *arena, const struct sf_gpu_program *programs, size_t count);

/* Spellings that the reader and the writer share. */
struct sf_gpu_annotation {
    const char *name;
    uint32_t flag;
};

struct sf_gpu_register_name {
    const char *name;
    uint8_t number;
    uint8_t bytes; /* 0 when it may be one dword or two */
};

enum { SF_GPU_ANNOTATION_COUNT = 8, SF_GPU_REGISTER_NAME_COUNT = 9 };

extern const struct sf_gpu_annotation sf_gpu_annotations[SF_GPU_ANNOTATION_COUNT];
extern const struct sf_gpu_register_name sf_gpu_register_names[SF_GPU_REGISTER_NAME_COUNT];
extern const char *const sf_gpu_phase_lines[SF_GPU_PHASE_LOWERED + 1];

#endif
