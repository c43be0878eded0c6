/* Starts each workgroup's waves as the hardware would, and runs them in turns until all have ended. */
#include "core/gpu/execute/machine.h"

/* A wave gives way after this many instructions, so that one which polls for another ends. */
enum { TURN = 4096, WORDS_FILLED_PER_STEP = 256, WORDS_HASHED_PER_STEP = 32 };

struct group {
    uint32_t id[3];
    struct sf_wave *waves;
    uint32_t wave_count, invocations;
};

static bool is_running(const struct sf_machine *machine)
{
    return machine->execution.outcome == SF_EXEC_FINISHED;
}

static void spend(struct sf_machine *machine, uint64_t steps)
{
    machine->execution.steps += steps;
    if (machine->execution.steps > machine->fuel)
        sf_machine_stop(machine, SF_EXEC_OUT_OF_FUEL, "the kernel ran out of fuel");
}

static uint32_t preset_value(struct sf_machine *machine, const struct sf_preset *preset, const struct group *group,
                             uint32_t index)
{
    const struct sf_buffer *push = sf_launch_find(machine->launch, SF_BUFFER_PUSH_CONSTANT, 0, 0, 0);

    switch (preset->kind) {
    case SF_PRESET_SET:
        return SF_SETS_POINTER + preset->argument * SF_SET_SPACING;
    case SF_PRESET_PUSH_ADDRESS:
        return SF_PUSH_POINTER;
    case SF_PRESET_PUSH_WORD:
        return push && preset->argument < push->size / 4 ? sf_buffer_word(push, preset->argument) : 0;
    case SF_PRESET_GROUP_COUNT:
        return machine->launch->groups[preset->argument];
    case SF_PRESET_GROUP_COUNTS_ADDRESS:
        return SF_COUNTS_POINTER;
    case SF_PRESET_ADDRESS_HIGH:
        return machine->kernel->address_high;
    case SF_PRESET_GROUP_ID:
        return group->id[preset->argument];
    default:
        /* The term for ordered appends numbers the waves too while those are off, as RADV has long relied on. */
        return (uint32_t)(index == 0) << 31 | index << 20 | (machine->kernel->gfx < SF_GFX12 ? index << 6 : 0) |
               group->wave_count;
    }
}

static void set_local_ids(const struct sf_kernel *kernel, struct sf_wave *wave, unsigned lane, uint32_t invocation)
{
    bool is_packed = kernel->gfx >= SF_GFX11;

    wave->vgprs[0][lane] = 0;
    for (unsigned axis = 0; axis < kernel->local_ids; invocation /= kernel->workgroup[axis++]) {
        uint32_t id = invocation % kernel->workgroup[axis];

        if (is_packed)
            wave->vgprs[0][lane] |= id << axis * 10;
        else
            wave->vgprs[axis][lane] = id;
    }
}

static void start_wave(struct sf_machine *machine, const struct group *group, uint32_t index)
{
    const struct sf_kernel *kernel = machine->kernel;
    struct sf_wave *wave = &group->waves[index];
    uint32_t lanes = SF_MIN(group->invocations - index * kernel->wave, kernel->wave);
    size_t scratch = (size_t)kernel->scratch * kernel->wave;

    if (!wave->vgprs) {
        wave->vgprs = sf_alloc_uninitialised(machine->arena, kernel->vgprs, sizeof *wave->vgprs);
        wave->scratch = sf_alloc_uninitialised(machine->arena, scratch, 1);
    }
    sf_fill_with_poison(machine, wave->sgprs, sizeof wave->sgprs);
    sf_fill_with_poison(machine, wave->vgprs, kernel->vgprs * sizeof *wave->vgprs);
    sf_fill_with_poison(machine, wave->scratch, scratch);
    spend(machine, 1 + ((size_t)kernel->vgprs * SF_MOST_LANES + scratch / 4) / WORDS_FILLED_PER_STEP);
    wave->scc = sf_poison(machine) & 1;
    wave->has_ended = wave->is_waiting = false;
    wave->next = wave->barriers_signalled = 0;
    wave->mode = (uint8_t)kernel->float_mode;
    for (unsigned i = 0; i < SF_COUNTER_COUNT; i++)
        wave->queues[i].count = 0;
    wave->sgprs[SF_EXEC] = (uint32_t)sf_bit_mask(lanes);
    wave->sgprs[SF_EXEC + 1] = (uint32_t)(sf_bit_mask(lanes) >> 32);
    sf_vec_for (preset, &kernel->presets)
        wave->sgprs[preset->sgpr] = preset_value(machine, preset, group, index);
    if (kernel->gfx >= SF_GFX12) {
        wave->sgprs[SF_TTMP0 + 7] = group->id[1] | group->id[2] << 16;
        wave->sgprs[SF_TTMP0 + 8] = index << 25;
        wave->sgprs[SF_TTMP0 + 9] = group->id[0];
    }
    for (unsigned lane = 0; lane < lanes; lane++)
        set_local_ids(kernel, wave, lane, index * kernel->wave + lane);
}

static void wait(struct sf_machine *machine, const uint8_t *most_pending)
{
    sf_wait(machine, SF_COUNTER_VECTOR, most_pending[SF_COUNTER_VECTOR]);
    sf_wait(machine, SF_COUNTER_LDS, most_pending[SF_COUNTER_LDS]);
    /* Scalar loads return in any order, so only a wait for all of them is sure of one. */
    if (most_pending[SF_COUNTER_SCALAR] == 0)
        sf_wait(machine, SF_COUNTER_SCALAR, 0);
}

/* GFX12 gives only the 48 bits that an address has. */
static uint64_t next_address(const struct sf_machine *machine)
{
    uint64_t address = sf_pair(machine->kernel->address_high, SF_CODE_POINTER + machine->step->offset + 4);

    return address & sf_bit_mask(machine->kernel->gfx >= SF_GFX12 ? 48 : 64);
}

static void run_step(struct sf_machine *machine)
{
    struct sf_wave *wave = machine->wave;
    const struct sf_step *step = machine->step = &machine->kernel->steps.data[wave->next++];
    bool is_per_lane =
        step->kind == SF_STEP_VECTOR || (step->kind == SF_STEP_ACCESS && step->access->space > SF_SPACE_SCALAR_BUFFER);

    spend(machine, is_per_lane ? (uint64_t)__builtin_popcountll(sf_active_lanes(machine) | 1) : 1);
    switch (step->kind) {
    case SF_STEP_UNSUPPORTED:
        sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, sf_printf(machine->arena, "the emulator lacks %s", step->lacking));
        break;
    case SF_STEP_NOTHING:
        break;
    case SF_STEP_SCALAR:
        sf_run_scalar(machine);
        break;
    case SF_STEP_VECTOR:
        sf_run_vector(machine);
        break;
    case SF_STEP_ACCESS:
        sf_run_access(machine);
        break;
    case SF_STEP_INVALIDATE:
        sf_issue(machine, SF_COUNTER_VECTOR, (struct sf_place){0}, 0);
        break;
    case SF_STEP_WAIT:
        wait(machine, step->most_pending);
        break;
    case SF_STEP_BRANCH:
        if ((sf_place_read(wave, &step->branch.condition, 0) == 0) == step->branch.if_zero)
            wave->next = step->branch.target;
        break;
    case SF_STEP_BARRIER:
    case SF_STEP_SIGNAL:
    case SF_STEP_AWAIT:
        wave->barriers_signalled += step->kind != SF_STEP_AWAIT;
        wave->is_waiting = step->kind != SF_STEP_SIGNAL;
        break;
    case SF_STEP_SET_MODE:
        wave->mode = (wave->mode & ~step->mode.mask) | step->mode.bits;
        break;
    case SF_STEP_GET_PC:
        sf_place_write(machine, step->places, 0, next_address(machine));
        break;
    case SF_STEP_END:
        wave->has_ended = true;
        break;
    default:
        sf_run_lanes(machine);
    }
}

/* A wave that has ended no longer counts, so the wave that has signalled least can always go on. */
static bool may_pass_barrier(const struct group *group, const struct sf_wave *wave)
{
    for (uint32_t i = 0; i < group->wave_count; i++)
        if (!group->waves[i].has_ended && group->waves[i].barriers_signalled < wave->barriers_signalled)
            return false;
    return true;
}

/* True when the wave used its whole turn. */
static bool take_turn(struct sf_machine *machine, const struct group *group, struct sf_wave *wave)
{
    machine->wave = wave;
    wave->is_waiting = wave->is_waiting && !may_pass_barrier(group, wave);
    for (unsigned i = 0; i < TURN && !wave->has_ended && !wave->is_waiting && is_running(machine); i++) {
        if (wave->next == machine->kernel->steps.count)
            sf_machine_stop(machine, SF_EXEC_UNDEFINED, "the kernel runs past its last instruction");
        else
            run_step(machine);
    }
    return !wave->has_ended && !wave->is_waiting;
}

/* Brent's way of finding a cycle. */
struct history {
    uint64_t rounds, landmark;
};

static uint64_t hash_state(const struct sf_machine *machine, const struct group *group)
{
    uint64_t hash = machine->changes;

    for (const struct sf_wave *wave = group->waves; wave < group->waves + group->wave_count; wave++) {
        hash =
            sf_mix(hash + sf_pair(wave->next, wave->barriers_signalled << 9 | (uint32_t)wave->mode << 1 | wave->scc));
        hash = sf_mix(hash + sf_hash((struct sf_bytes){(const uint8_t *)wave->sgprs, sizeof wave->sgprs}));
        hash = sf_mix(hash + sf_hash((struct sf_bytes){(const uint8_t *)wave->vgprs,
                                                       machine->kernel->vgprs * sizeof *wave->vgprs}));
        for (unsigned i = 0; i < SF_COUNTER_COUNT; i++)
            hash = sf_mix(hash + sf_hash_pending(&wave->queues[i], i));
    }
    return hash;
}

/* Workgroups run one after another, so one that waits for another proves nothing. */
static void check_progress(struct sf_machine *machine, const struct group *group, struct history *history)
{
    const uint32_t *counts = machine->launch->groups;
    uint64_t state = hash_state(machine, group);

    spend(machine, (uint64_t)group->wave_count * machine->kernel->vgprs * SF_MOST_LANES / WORDS_HASHED_PER_STEP);
    if (history->rounds && state == history->landmark && is_running(machine)) {
        sf_machine_stop(machine, SF_EXEC_OUT_OF_FUEL, "the kernel comes back to the same state, so it never ends");
        machine->execution.is_certain = counts[0] == 1 && counts[1] == 1 && counts[2] == 1;
    }
    if ((history->rounds & (history->rounds + 1)) == 0)
        history->landmark = state;
    history->rounds++;
}

static void run_group(struct sf_machine *machine, const struct group *group)
{
    struct history history = {0};

    sf_fill_with_poison(machine, machine->lds, machine->kernel->lds);
    spend(machine, machine->kernel->lds / 4 / WORDS_FILLED_PER_STEP);
    for (uint32_t i = 0; i < group->wave_count; i++)
        start_wave(machine, group, i);
    for (bool has_work = true; has_work && is_running(machine);) {
        bool is_looping = false;

        has_work = false;
        for (uint32_t turn = 0; turn < group->wave_count; turn++) {
            struct sf_wave *wave = &group->waves[sf_in_turn(machine, turn, group->wave_count)];

            is_looping |= take_turn(machine, group, wave);
            has_work |= !wave->has_ended;
        }
        if (is_looping)
            check_progress(machine, group, &history);
    }
}

void sf_dispatch(struct sf_machine *machine)
{
    const struct sf_kernel *kernel = machine->kernel;
    const uint32_t *counts = machine->launch->groups;
    struct group group = {.invocations = kernel->workgroup[0] * kernel->workgroup[1] * kernel->workgroup[2]};
    uint32_t turn[3] = {0};

    group.wave_count = (group.invocations + kernel->wave - 1) / kernel->wave;
    group.waves = SF_NEW_ARRAY(machine->arena, struct sf_wave, group.wave_count);
    machine->lds = sf_alloc_uninitialised(machine->arena, kernel->lds, 1);
    sf_map_memory(machine);
    while (counts[0] && counts[1] && turn[2] < counts[2] && is_running(machine)) {
        for (unsigned axis = 0; axis < 3; axis++)
            group.id[axis] = sf_in_turn(machine, turn[axis], counts[axis]);
        run_group(machine, &group);
        for (unsigned axis = 0; ++turn[axis] == counts[axis] && axis < 2; axis++)
            turn[axis] = 0;
    }
}
