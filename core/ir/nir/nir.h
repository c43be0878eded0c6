/* NIR as Mesa prints it, read into the IR and written back.
 *
 * The tree, values, sources and phis are the IR's own. Operations go by name, so an instruction's `op` means something
 * only in a jump. What no rule needs, such as an intrinsic's indices, stays the text that it was. Values and blocks are
 * numbered per function. */
#ifndef SF_IR_NIR_NIR_H
#define SF_IR_NIR_NIR_H

#include "core/base/report.h"
#include "core/base/text.h"
#include "core/ir/ir.h"
#include "core/ir/nir/operations.h"

struct sf_nir_shader {
    sf_string_vec header; /* the lines before the variables; none when only functions were pasted */
    /* Mesa 25.0 and older go on printing divergence marks after passes have outdated them, and say so in the header. */
    bool marks_may_be_stale;
};

struct sf_nir_variable {
    const char *declaration;
    const char *head; /* the declaration up to the end of the name */
    const char *mode;
};

struct sf_nir_function {
    const char *declaration; /* or NULL */
    const char *preamble;    /* a function's name, or NULL */
    bool shows_params;       /* their shapes, which older releases leave out */
    bool has_divergence;     /* its values are marked */
    bool is_unstructured;    /* it is a flat list of blocks that end in gotos */
};

/* Edits change the graph, so a block keeps only how its printed edges differ from the true ones. */
struct sf_nir_node {
    uint8_t divergence;
    const char *hint; /* of an if or a loop, such as "unroll"; or NULL */
    uint32_t successors_line;
    SF_VEC(struct sf_ir_node *) extra_predecessors, missing_predecessors;
};

/* An instruction that has none is a constant 0 that an edit made. */
struct sf_nir_instr {
    const char *name;
    const struct sf_ir_op_info *alu;          /* or NULL for an unknown operation */
    const struct sf_nir_intrinsic *intrinsic; /* likewise */
    bool is_intrinsic;                        /* has an at sign, unlike an instruction of unknown kind */

    /* The text after the name, cut at each source: one piece more than there are sources. An ALU instruction has only
     * the first, its modifiers. A phi, a goto and a changed constant have none. */
    const char **pieces;
    const char *comment;    /* or NULL */
    const char *debug_name; /* that follows the value's number, or NULL */
    uint32_t float_sources; /* a bit for each whose constant was shown as a float */

    uint64_t *constants;
    uint32_t constant_count;

    const char *modes;             /* of a deref */
    const struct sf_ir_type *type; /* that a deref reaches, or of a texture instruction's texels */

    struct sf_ir_node *targets[2]; /* of a goto, as its successors: the one for false comes first */
};

/* One shader's part of a log. */
struct sf_nir_print {
    struct sf_bytes text;
    uint32_t first_line;
    struct sf_bytes prefix; /* that a logger put before each line */
};

/* Start one with `struct sf_nir_log log = {text};`. */
struct sf_nir_log {
    struct sf_bytes rest;
    uint32_t lines_read;
};

/* False when there is no more. */
bool sf_nir_next_print(struct sf_nir_log *log, struct sf_nir_print *print);

/* The line without its prefix and blanks. Empty for one with another prefix, which is someone else's. */
struct sf_bytes sf_nir_own_text(const struct sf_nir_print *print, struct sf_bytes line);

/* The shader is linked but not checked. NULL when the print cannot be read; `report`, unless NULL, then says why. */
struct sf_ir_shader *sf_nir_parse(struct sf_arena *arena, const struct sf_nir_print *print, struct sf_report *report);

/* The shader must be linked, but need not be valid. */
void sf_nir_write(struct sf_text *text, const struct sf_ir_shader *shader);

/* From GLSL's name for it. Structs, images and whatever is unknown keep the name and nothing else. */
const struct sf_ir_type *sf_nir_named_type(struct sf_ir_shader *shader, struct sf_bytes name);

static inline bool sf_nir_is_vector_size(unsigned components)
{
    return (components >= 1 && components <= 5) || components == 8 || components == 16;
}

static inline bool sf_nir_is_named(const struct sf_ir_instr *instr, const char *name)
{
    return instr->nir && strcmp(instr->nir->name, name) == 0;
}

static inline bool sf_nir_is_goto(const struct sf_ir_instr *instr)
{
    return instr && instr->nir && instr->kind == SF_IR_JUMP && instr->op == SF_IR_GOTO;
}

/* Whether its value names something, so that no other value of its shape can take its place. */
static inline bool sf_nir_is_handle(const struct sf_ir_instr *instr)
{
    return instr->kind == SF_IR_DEREF || sf_nir_is_named(instr, "decl_reg");
}

/* How many entries an ALU source's swizzle should have; 0 when that is unknown. */
static inline unsigned sf_nir_components_read(const struct sf_ir_instr *instr, unsigned source)
{
    unsigned fixed = instr->nir->alu ? sf_ir_source_components(instr->nir->alu, source) : 0;

    if (fixed || !instr->nir->alu)
        return fixed;
    return sf_nir_is_vector_size(instr->value.components) ? instr->value.components : 0;
}

/* Before changing a constant's values or shape, so that its old text is not written. */
static inline uint64_t *sf_nir_edit_constant(struct sf_ir_instr *instr)
{
    instr->nir->pieces = NULL;
    return instr->nir->constants;
}

#endif
