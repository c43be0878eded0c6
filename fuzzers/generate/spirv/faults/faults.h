/* Planting a fault in a program that is otherwise valid, so that it breaks one named rule. */
#ifndef SF_GENERATE_SPIRV_FAULTS_H
#define SF_GENERATE_SPIRV_FAULTS_H

#include "fuzzers/generate/spirv/generation.h"

enum fault_condition {
    ANYWHERE = 0,
    IN_VULKAN = 1 << 0,
    OUTSIDE_VULKAN = 1 << 1,
    AT_TOP_LEVEL = 1 << 2, /* of the entry point, not inside a construct or a callee */
};

enum { SINCE_SHIFT = 8, BEFORE_SHIFT = 12, UNLESS_SHIFT = 16 };

/* The module's version must be 1.minor or later, or earlier than that. */
#define SINCE(minor) ((minor) << SINCE_SHIFT)
#define BEFORE(minor) ((minor) << BEFORE_SHIFT)

/* With one of these options (enum sf_option_flag) the fault is none. */
#define UNLESS(flags) ((flags) << UNLESS_SHIFT)

enum misfit_part { MISFIT_RESULT, MISFIT_OPERAND_TYPE, MISFIT_OPERAND_LANES, MISFIT_OPERAND_WIDTH };

/* An instruction of the signature table, from a range of opcodes or of GLSL.std.450, with one type wrong. */
struct misfit {
    uint16_t first, last;
    bool is_glsl;
    enum misfit_part part;
};

/* One way to break a rule; a rule may have several. Exactly one of the ways below is set. */
struct fault {
    const char *rule;
    uint32_t conditions;
    const char *snippet; /* planted among the statements; see snippet.c */
    struct misfit misfit;
    void (*exceed)(struct generation *gen, uint32_t limit); /* likewise planted */
    enum sf_limit limit;
    void (*edit_module)(struct generation *gen); /* once it is complete */
    void (*edit_words)(struct generation *gen, sf_u32_vec *words);
};

bool sf_spvgen_can_break(const struct sf_rule *rule, const struct sf_options *options);
const struct fault *sf_spvgen_choose_fault(struct sf_choices *choices, const struct sf_rule *rule,
                                           const struct sf_options *options);

/* The nearest version that the fault works in. */
uint32_t sf_spvgen_fault_version(const struct fault *fault, uint32_t version);

/* Plants the pending fault, if this is a place for it. */
void sf_spvgen_plant_fault(struct generation *gen);

void sf_spvgen_plant_snippet(struct generation *gen, const char *snippet);
void sf_spvgen_plant_misfit(struct generation *gen, struct misfit misfit);

/* edits.c */
void sf_spvgen_exceed_members(struct generation *gen, uint32_t limit);
void sf_spvgen_exceed_struct_depth(struct generation *gen, uint32_t limit);
void sf_spvgen_exceed_parameters(struct generation *gen, uint32_t limit);
void sf_spvgen_exceed_cases(struct generation *gen, uint32_t limit);
void sf_spvgen_exceed_indexes(struct generation *gen, uint32_t limit);
void sf_spvgen_exceed_bound(struct generation *gen, uint32_t limit);
void sf_spvgen_drop_entry_point(struct generation *gen);
void sf_spvgen_drop_memory_model(struct generation *gen);
void sf_spvgen_drop_binding(struct generation *gen);
void sf_spvgen_drop_local_size(struct generation *gen);
void sf_spvgen_drop_interface(struct generation *gen);
void sf_spvgen_drop_function_end(struct generation *gen);
void sf_spvgen_misplace_declaration(struct generation *gen);
void sf_spvgen_misplace_code(struct generation *gen);
void sf_spvgen_zero_local_size(struct generation *gen);
void sf_spvgen_lower_bound(struct generation *gen);
void sf_spvgen_spoil_version(struct generation *gen);
void sf_spvgen_cut_header(struct generation *gen, sf_u32_vec *words);
void sf_spvgen_spoil_length(struct generation *gen, sf_u32_vec *words);
void sf_spvgen_add_unknown_opcode(struct generation *gen, sf_u32_vec *words);

#endif
