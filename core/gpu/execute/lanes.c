/* Runs the instructions that move values between lanes. */
#include "core/gpu/execute/machine.h"

int sf_route(const struct sf_routing *routing, int from, unsigned lane, uint64_t active)
{
    if (!(routing->enabled >> lane & 1))
        return SF_NOT_WRITTEN;
    if (from >= 0 && (routing->fetches_inactive || active >> from & 1))
        return from;
    return routing->gives_zero ? SF_READS_ZERO : SF_NOT_WRITTEN;
}

static int source_lane(const struct sf_machine *machine, unsigned lane, uint64_t active)
{
    const struct sf_step *step = machine->step;
    unsigned from;

    if (step->kind == SF_STEP_PERMUTE_HALVES)
        return machine->kernel->wave == 64 ? (int)(lane ^ 32) : SF_NOT_WRITTEN;
    if (step->kind == SF_STEP_SWIZZLE) {
        from = (unsigned)step->lanes->from[lane];
    } else if (step->kind == SF_STEP_GATHER) {
        /* Before GFX12, each half of a wave64 reaches only itself. */
        unsigned reach = machine->kernel->gfx >= SF_GFX12 ? machine->kernel->wave : 32;

        from = lane / reach * reach + (sf_place_read(machine->wave, &step->places[1], lane) + step->offset) / 4 % reach;
    } else {
        bool is_per_lane = step->places[2].kind == SF_PLACE_VGPR;
        uint64_t selectors = sf_place_read(machine->wave, &step->places[is_per_lane || !(lane & 8) ? 2 : 3], lane);

        from = (lane & ~15u) | (selectors >> (is_per_lane ? 0 : (lane & 7) * 4) & 15);
        from ^= step->kind == SF_STEP_PERMUTE_ROWS ? 16 : 0;
    }
    return sf_route(step->lanes, (int)from, lane, active);
}

static void permute(struct sf_machine *machine, uint64_t active)
{
    const struct sf_step *step = machine->step;
    const struct sf_place *data = &step->places[step->kind == SF_STEP_GATHER ? 2 : 1];
    uint32_t values[SF_MOST_LANES] = {0};
    uint64_t written = 0;

    sf_for_lanes (lane, active) {
        int from = source_lane(machine, lane, active);

        values[lane] = from < 0 ? 0 : (uint32_t)sf_place_read(machine->wave, data, (unsigned)from);
        written |= (uint64_t)(from != SF_NOT_WRITTEN) << lane;
    }
    if (step->kind == SF_STEP_SWIZZLE || step->kind == SF_STEP_GATHER) {
        struct sf_pending *pending = sf_issue(machine, SF_COUNTER_LDS, step->places[0], written);

        memcpy(pending->words, values, sizeof values);
        sf_poison_result(machine, pending);
        return;
    }
    sf_for_lanes (lane, written)
        sf_place_write(machine, &step->places[0], lane, values[lane]);
}

/* Changes a counter in the LDS by the number of active lanes, each of which gets its old value. */
static void count_lanes(struct sf_machine *machine, uint64_t active)
{
    const struct sf_step *step = machine->step;
    struct sf_buffer lds = {.size = machine->kernel->lds, .data = machine->lds};
    struct sf_pending *pending = sf_issue(machine, SF_COUNTER_LDS, step->places[0], active);
    uint32_t old = 0, count = (uint32_t)__builtin_popcountll(active);

    if (step->offset + 4 <= lds.size) {
        old = (uint32_t)sf_buffer_get(&lds, step->offset, 4);
        sf_buffer_put(&lds, step->offset, 4, step->kind == SF_STEP_APPEND ? old + count : old - count);
        machine->changes += count != 0;
    }
    sf_for_lanes (lane, active)
        pending->words[lane] = old;
    sf_poison_result(machine, pending);
}

void sf_run_lanes(struct sf_machine *machine)
{
    const struct sf_place *places = machine->step->places;
    enum sf_step_kind kind = machine->step->kind;
    uint64_t active = sf_active_lanes(machine);
    unsigned lane = sf_place_read(machine->wave, &places[2], 0) % machine->kernel->wave;

    if (kind == SF_STEP_READ_FIRST_LANE)
        lane = active ? (unsigned)__builtin_ctzll(active) : 0;
    if (kind == SF_STEP_READ_FIRST_LANE || kind == SF_STEP_READ_LANE || kind == SF_STEP_WRITE_LANE)
        sf_place_write(machine, &places[0], lane, sf_place_read(machine->wave, &places[1], lane));
    else if (kind == SF_STEP_APPEND || kind == SF_STEP_CONSUME)
        count_lanes(machine, active);
    else
        permute(machine, active);
}
