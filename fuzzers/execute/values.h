/* The values that launches are filled with. Each kind reaches code that the others miss. */
#ifndef SF_EXECUTE_VALUES_H
#define SF_EXECUTE_VALUES_H

#include "core/base/choices.h"
#include "core/ir/interpret/interpret.h"

enum sf_input_kind {
    SF_INPUTS_MIXED,    /* boundary integers, and floats that sum and multiply exactly */
    SF_INPUTS_TAME,     /* small integers too, so that they work as indices and counts */
    SF_INPUTS_BOUNDARY, /* boundary floats too, but finite and normal */
    SF_INPUTS_WILD,     /* also random bits, infinities, NaNs and denormals */
    SF_INPUT_KINDS,

    /* What applications pass: matrices near the identity, and floats with many digits, which rarely tie. */
    SF_INPUTS_COLORS = SF_INPUT_KINDS, /* floats from 0 to 1, and integers up to 3 */
    SF_INPUTS_DIRECTIONS,              /* floats from -2 to 2, and integers up to 8 */
    SF_INPUTS_SWITCHES,                /* floats from 0 to 1, and integers that are 0 or 1 */
    SF_ALL_INPUT_KINDS
};

/* A launch that is being filled. */
struct sf_draw {
    struct sf_arena *arena;
    struct sf_launch *launch;
    uint64_t seed;
    enum sf_input_kind kind;
};

/* A sequence for each place, so that a buffer keeps its values when a reducer removes another. */
static inline struct sf_choices sf_draw_choices(const struct sf_draw *draw, const struct sf_buffer *place)
{
    return sf_choices_from_seed(draw->seed, sf_mix(sf_pair(place->set, place->binding)) + place->kind);
}

/* `type` is as in an sf_buffer_layout. */
uint64_t sf_draw_scalar(struct sf_choices *choices, enum sf_input_kind kind, unsigned type);

/* Each adds what the launch lacks. */
void sf_draw_resource(const struct sf_draw *draw, const struct sf_ir_shader *shader,
                      const struct sf_ir_variable *variable);
void sf_draw_stage_input(const struct sf_draw *draw, const struct sf_ir_shader *shader,
                         const struct sf_ir_interface *interface);

#endif
