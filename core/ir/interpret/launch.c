/* Runs the workgroups of a launch, and repeats it until no more races come to light. */
#include "core/ir/interpret/machine.h"

enum { MAX_PASSES = 4, MAX_WORKGROUP_SIZE = 1 << 16 };

/* Saturates, far above anything that there is fuel for. */
static uint64_t volume(const uint32_t size[3])
{
    uint64_t area = SF_MIN((uint64_t)size[0] * size[1], UINT32_MAX);

    return area * size[2];
}

static uint32_t coordinate(uint64_t index, const uint32_t size[3], unsigned axis)
{
    for (unsigned i = 0; i < axis; i++)
        index /= size[i];
    return (uint32_t)(index % size[axis]);
}

/* Which invocation of the launch to start. */
struct position {
    const uint32_t *groups, *size;
    uint64_t group;
    uint32_t local;
};

static uint32_t builtin_value(enum sf_ir_builtin builtin, const struct position *position, unsigned axis)
{
    uint32_t group = coordinate(position->group, position->groups, axis);
    uint32_t local = coordinate(position->local, position->size, axis);

    /* clang-format off */
    switch (builtin) {
    case SF_IR_NUM_WORKGROUPS:       return position->groups[axis];
    case SF_IR_WORKGROUP_SIZE:       return position->size[axis];
    case SF_IR_WORKGROUP_ID:         return group;
    case SF_IR_LOCAL_INVOCATION_ID:  return local;
    case SF_IR_GLOBAL_INVOCATION_ID: return group * position->size[axis] + local;
    default:                         return position->local;
    }
    /* clang-format on */
}

static void start_invocation(struct sf_ir_machine *machine, struct sf_ir_invocation *invocation,
                             const struct position *position)
{
    const struct sf_ir_executable *executable = machine->executable;
    uint32_t id = (uint32_t)(position->group * volume(position->size) + position->local + 1);

    *invocation = (struct sf_ir_invocation){invocation->cells, .id = id, .fenced = true};
    if (!invocation->cells) {
        invocation->cells = SF_NEW_ARRAY(machine->scratch, struct sf_ir_scalar, executable->cell_count);
        sf_vec_for (preset, &executable->presets)
            invocation->cells[preset->cell] = preset->value;
    }
    sf_ir_spend(machine, executable->builtins.count);
    sf_vec_for (builtin, &executable->builtins) {
        for (unsigned axis = 0; axis < builtin->count; axis++) {
            invocation->cells[builtin->cell + axis] =
                (struct sf_ir_scalar){builtin_value(builtin->builtin, position, axis) & sf_bit_mask(builtin->bit_size)};
        }
    }
}

static void run_barriers(struct sf_ir_machine *machine, struct sf_ir_invocation *invocations, uint32_t count)
{
    while (machine->run.outcome == SF_EXEC_FINISHED) {
        bool all_fenced = true;

        for (uint32_t i = 0; i < count; i++) {
            all_fenced &= invocations[i].fenced;
            if (invocations[i].next != invocations[0].next)
                sf_ir_stop(machine, SF_EXEC_UNDEFINED, "only some invocations of a workgroup reach a barrier");
        }
        if (invocations[0].finished)
            return;
        machine->epoch += all_fenced;
        for (uint32_t i = 0; i < count; i++) {
            machine->invocation = &invocations[i];
            sf_ir_run_invocation(machine);
        }
    }
}

/* With no barrier, one invocation's cells serve them all in turn. */
static void run_workgroup(struct sf_ir_machine *machine, struct sf_ir_invocation *invocations, struct position position)
{
    const struct sf_ir_executable *executable = machine->executable;
    uint32_t count = (uint32_t)volume(position.size);

    machine->epoch++;
    for (uint32_t i = 0; i < executable->shared_count; i++)
        machine->shared[i] = SF_IR_UNDEFINED_SCALAR;
    sf_ir_spend(machine, executable->shared_count / 32);
    for (; position.local < count && machine->run.outcome == SF_EXEC_FINISHED; position.local++) {
        machine->invocation = &invocations[executable->has_barriers ? position.local : 0];
        start_invocation(machine, machine->invocation, &position);
        sf_ir_run_invocation(machine);
    }
    if (executable->has_barriers)
        run_barriers(machine, invocations, count);
}

static void run_pass(struct sf_ir_machine *machine, struct sf_launch *launch)
{
    const struct sf_ir_executable *executable = machine->executable;
    struct position position = {launch->groups, executable->shader->workgroup_size};
    struct sf_ir_invocation *invocations =
        SF_NEW_ARRAY(machine->scratch, struct sf_ir_invocation, executable->has_barriers ? volume(position.size) : 1);

    machine->several_workgroups = volume(launch->groups) > 1;
    machine->shared = sf_alloc_uninitialised(machine->scratch, executable->shared_count, sizeof *machine->shared);
    machine->shared_traffic = SF_NEW_ARRAY(machine->scratch, struct sf_ir_traffic, executable->shared_count);
    machine->buffers = SF_NEW_ARRAY(machine->scratch, struct sf_ir_bound_buffer, launch->buffers.count);
    sf_vec_for (buffer, &launch->buffers) {
        struct sf_ir_bound_buffer *bound = &machine->buffers[machine->buffer_count++];

        bound->buffer = buffer;
        if (buffer->kind == SF_BUFFER_STORAGE) {
            bound->pages =
                SF_NEW_ARRAY(machine->scratch, struct sf_ir_byte_state *, buffer->size / SF_IR_PAGE_SIZE + 1);
            memset(buffer->unpromised, 0, buffer->size);
        }
    }
    for (; position.group < volume(launch->groups) && machine->run.outcome == SF_EXEC_FINISHED; position.group++)
        run_workgroup(machine, invocations, position);
}

static struct sf_execution run_passes(struct sf_heap *heap, const struct sf_ir_executable *executable,
                                      struct sf_launch *launch, struct sf_exec_options options)
{
    struct sf_arena lasting = {.heap = heap}, scratch = {.heap = heap};
    struct sf_map racy_reads = {0};
    bool may_race = volume(executable->shader->workgroup_size) > 1 || volume(launch->groups) > 1;
    struct sf_launch inputs = may_race ? sf_launch_copy(&lasting, launch) : *launch;
    struct sf_ir_machine machine;

    for (unsigned pass = 1;; pass++) {
        uint32_t known_races = racy_reads.count;

        machine = (struct sf_ir_machine){executable,
                                         options,
                                         .scratch = &scratch,
                                         .may_race = may_race,
                                         .racy_reads = &racy_reads,
                                         .racy_arena = &lasting};
        run_pass(&machine, launch);
        sf_arena_reset(&scratch);
        if (racy_reads.count != known_races && pass == MAX_PASSES)
            sf_ir_stop(&machine, SF_EXEC_UNDECIDED, "its races lead to ever more races");
        if (racy_reads.count == known_races || machine.run.outcome != SF_EXEC_FINISHED)
            break;
        for (uint32_t i = 0; i < inputs.buffers.count; i++) {
            if (inputs.buffers.data[i].size)
                memcpy(launch->buffers.data[i].data, inputs.buffers.data[i].data, inputs.buffers.data[i].size);
        }
    }
    sf_arena_reset(&lasting);
    return machine.run;
}

static const char *find_refusal(const struct sf_ir_executable *executable)
{
    uint64_t size = volume(executable->shader->workgroup_size);

    if (executable->refusal)
        return executable->refusal;
    if (size > MAX_WORKGROUP_SIZE || (executable->has_barriers && size * executable->cell_count > SF_IR_MAX_CELLS))
        return "its workgroup is too large";
    return NULL;
}

struct sf_execution sf_ir_execute(struct sf_arena *arena, const struct sf_ir_executable *executable,
                                  struct sf_launch *launch, const struct sf_exec_options *options)
{
    struct sf_exec_options settled = options ? *options : (struct sf_exec_options){0};
    struct sf_execution run = {SF_EXEC_CANNOT_RUN, find_refusal(executable)};

    settled.fuel = settled.fuel ? settled.fuel : SF_EXEC_DEFAULT_FUEL;
    sf_vec_for (buffer, &launch->buffers) {
        if (buffer->kind == SF_BUFFER_STORAGE)
            buffer->unpromised = sf_alloc(arena, buffer->size, 1);
    }
    if (!run.reason)
        run = run_passes(arena->heap, executable, launch, settled);
    sf_vec_for (buffer, &launch->buffers) {
        if (buffer->kind == SF_BUFFER_STORAGE && run.outcome != SF_EXEC_FINISHED)
            memset(buffer->unpromised, UINT8_MAX, buffer->size);
    }
    return run;
}
