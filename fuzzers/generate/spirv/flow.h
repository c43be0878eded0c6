/* Blocks, joins and selections. */
#ifndef SF_GENERATE_SPIRV_FLOW_H
#define SF_GENERATE_SPIRV_FLOW_H

#include "fuzzers/generate/spirv/generation.h"

struct edge {
    uint32_t block;
    uint32_t registers[MAX_REGISTERS];
};

/* A block that is yet to come, with the edges into it and what was in scope where it was planned. */
struct join {
    uint32_t label;
    SF_VEC(struct edge) edges;
    struct edge origin;
    uint32_t register_count, value_count, place_count;
};

void sf_spvgen_start_block(struct generation *gen, uint32_t label);
struct join sf_spvgen_plan_join(struct generation *gen);
void sf_spvgen_add_edge(struct generation *gen, struct join *join);
void sf_spvgen_jump(struct generation *gen, struct join *join);
void sf_spvgen_fork(struct generation *gen, uint32_t condition, struct join *if_true, struct join *if_false);
void sf_spvgen_enter(struct generation *gen, struct join *join);

/* Like sf_spvgen_enter(), but a merge block with no way in may be closed at once. */
void sf_spvgen_enter_merge(struct generation *gen, struct join *merge);
void sf_spvgen_return(struct generation *gen);

/* Ends the block with a break, continue or return, if there is one to take. */
bool sf_spvgen_leave(struct generation *gen);

uint32_t sf_spvgen_diamond(struct generation *gen, struct type *type);
bool sf_spvgen_if(struct generation *gen);
bool sf_spvgen_switch(struct generation *gen);
bool sf_spvgen_conditional_exit(struct generation *gen);
bool sf_spvgen_split_block(struct generation *gen);
bool sf_spvgen_dead_code(struct generation *gen);

/* Around code that only runs if the condition holds, and does not leave. */
struct join sf_spvgen_begin_if(struct generation *gen, uint32_t condition);
void sf_spvgen_end_if(struct generation *gen, struct join *merge);

#endif
