/* What the files that read a kernel share. A reader goes on after a problem, with harmless values, and keeps the first.
 */
#ifndef SF_GPU_EXECUTE_READER_H
#define SF_GPU_EXECUTE_READER_H

#include "core/gpu/cursor.h"
#include "core/gpu/execute/code.h"

enum { SF_MOST_OPERANDS = 6, SF_MOST_MODIFIERS = 12 };

struct sf_operand {
    struct sf_place place;
    bool is_high, is_real;
    double real;
};

struct sf_modifier {
    struct sf_bytes name, value;
    bool is_taken;
};

struct sf_kernel_reader {
    struct sf_arena *arena;
    struct sf_kernel *kernel;
    struct sf_map semantics;
    const char *error;   /* the text is bad */
    const char *lacking; /* the instruction is beyond the emulator */
    uint32_t pc;         /* from the last `.pc` */
    uint32_t descriptor_count;

    /* The instruction in hand. */
    const char *name;
    struct sf_operand operands[SF_MOST_OPERANDS];
    struct sf_modifier modifiers[SF_MOST_MODIFIERS];
    unsigned operand_count, operands_taken, modifier_count;
};

enum { SF_IN_SGPR = 1 << SF_PLACE_SGPR, SF_IN_VGPR = 1 << SF_PLACE_VGPR, SF_IN_NOTHING = 1 << SF_PLACE_NONE };
enum { SF_IN_SCALAR = SF_IN_SGPR | SF_IN_NOTHING | 1 << SF_PLACE_CONSTANT | 1 << SF_PLACE_SCC };

/* syntax.c */
void sf_reader_fail(struct sf_kernel_reader *reader, const char *format, ...) SF_PRINTF(2, 3);
void sf_reader_lack(struct sf_kernel_reader *reader, const char *what);
void sf_reader_split(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest);
/* The next operand, which must be in one of `kinds` and, if in registers, fill `count` of them. */
struct sf_operand sf_reader_operand(struct sf_kernel_reader *reader, unsigned kinds, unsigned count);
/* NULL when it is absent. */
const struct sf_modifier *sf_reader_modifier(struct sf_kernel_reader *reader, const char *name);
int64_t sf_reader_number(struct sf_kernel_reader *reader, const char *name, int64_t absent, int64_t least,
                         int64_t most);
/* A list such as [0,1,1], with `width` bits for each item and the first lowest. */
uint32_t sf_reader_list(struct sf_kernel_reader *reader, const char *name, unsigned width, uint32_t absent);
/* Objects to the operands and modifiers that nothing took. */
void sf_reader_finish(struct sf_kernel_reader *reader);

/* Each returns false when the name is not of its family. `rest` follows the name. */
bool sf_decode_alu(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step);
bool sf_decode_access(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step);
bool sf_decode_control(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step);
bool sf_decode_lanes(struct sf_kernel_reader *reader, struct sf_gpu_cursor rest, struct sf_step *step);

struct sf_place sf_operand_as(const struct sf_operand *operand, enum sf_value_type type, bool is_high);

/* NULL when the instruction has no DPP. */
const struct sf_routing *sf_decode_dpp(struct sf_kernel_reader *reader);

static inline bool sf_is_text(struct sf_bytes bytes, const char *text)
{
    return sf_bytes_equal(bytes, sf_bytes_of(text));
}

static inline struct sf_place sf_mask_place(const struct sf_kernel *kernel, unsigned sgpr)
{
    return (struct sf_place){SF_PLACE_SGPR, (uint8_t)(kernel->wave / 32), (uint16_t)sgpr};
}

#endif
