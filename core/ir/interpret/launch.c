/* Runs the workgroups of a launch, and repeats it until no more races come to light. */
#include "core/ir/interpret/machine.h"

enum { MAX_PASSES = 4, MAX_OUTPUT_BYTES = 1 << 24, MAX_SUBGROUP_SIZE = 128 };

/* Saturates, far above anything that there is fuel for. */
static uint64_t group_count(const struct sf_ir_executable *executable, const struct sf_launch *launch)
{
    uint64_t area = SF_MIN((uint64_t)launch->groups[0] * launch->groups[1], UINT32_MAX);

    return sf_ir_has_workgroups(executable->shader->stage) ? area * launch->groups[2] : 1;
}

static void bind_buffers(struct sf_ir_machine *machine, struct sf_launch *launch, const struct sf_launch *inputs)
{
    const struct sf_ir_needs *needs = &machine->executable->needs;

    machine->buffers = SF_NEW_ARRAY(machine->scratch, struct sf_ir_bound_buffer, launch->buffers.count);
    sf_vec_for (buffer, &launch->buffers) {
        struct sf_ir_bound_buffer *bound = &machine->buffers[machine->buffer_count];

        *bound = (struct sf_ir_bound_buffer){buffer, &inputs->buffers.data[machine->buffer_count++]};
        if (sf_buffer_is_result(buffer))
            bound->pages = SF_NEW_ARRAY(machine->scratch, struct sf_ir_page *, buffer->size / SF_IR_PAGE_SIZE + 1);
        if (buffer->unpromised)
            memset(buffer->unpromised, 0, buffer->size);
    }
    machine->interfaces = SF_NEW_ARRAY(machine->scratch, struct sf_ir_bound_buffer *, needs->interfaces.count);
    for (uint32_t i = 0; i < needs->interfaces.count; i++) {
        const struct sf_ir_interface *interface = &needs->interfaces.data[i];
        const struct sf_buffer *buffer =
            sf_launch_find(launch, interface->kind, interface->slot_class, interface->binding, 0);

        machine->interfaces[i] = buffer ? &machine->buffers[buffer - launch->buffers.data] : NULL;
    }
    /* An output means nothing until it is written, but an effect that did not happen is a result too. */
    sf_vec_for (buffer, &launch->buffers) {
        if (buffer->kind == SF_BUFFER_OUTPUT && (buffer->set != SF_SLOT_EFFECT || buffer->binding == SF_EFFECT_PAYLOAD))
            memset(buffer->unpromised, UINT8_MAX, buffer->size);
    }
}

static void run_pass(struct sf_ir_machine *machine)
{
    const struct sf_ir_executable *executable = machine->executable;
    uint64_t count = group_count(executable, machine->launch);
    struct sf_ir_invocation *invocations =
        SF_NEW_ARRAY(machine->scratch, struct sf_ir_invocation, executable->waits ? executable->group_size : 1);

    machine->several_workgroups = count > 1;
    machine->shared = sf_alloc_uninitialised(machine->scratch, executable->shared_count, sizeof *machine->shared);
    machine->shared_traffic = SF_NEW_ARRAY(machine->scratch, struct sf_ir_traffic, executable->shared_count);
    for (uint64_t i = 0; i < count && machine->run.outcome == SF_EXEC_FINISHED; i++) {
        machine->group = machine->options.filling == SF_FILLING_ONES ? count - 1 - i : i;
        sf_ir_run_group(machine, invocations);
    }
}

static struct sf_execution run_passes(struct sf_arena *arena, const struct sf_ir_executable *executable,
                                      struct sf_launch *launch, struct sf_exec_options options)
{
    struct sf_arena lasting = {.heap = arena->heap}, scratch = {.heap = arena->heap};
    struct sf_map racy_reads = {0};
    bool may_race = executable->group_size > 1 || group_count(executable, launch) > 1;
    struct sf_launch inputs = sf_launch_copy(&lasting, launch);
    struct sf_ir_machine machine;

    for (unsigned pass = 1;; pass++) {
        uint32_t known_races = racy_reads.count;

        machine = (struct sf_ir_machine){executable,
                                         launch,
                                         options,
                                         .arena = arena,
                                         .scratch = &scratch,
                                         .may_race = may_race,
                                         .racy_reads = &racy_reads,
                                         .racy_arena = &lasting};
        bind_buffers(&machine, launch, &inputs);
        run_pass(&machine);
        if (racy_reads.count != known_races && pass == MAX_PASSES)
            sf_ir_stop(&machine, SF_EXEC_UNDECIDED, "its races lead to ever more races");
        if (racy_reads.count == known_races || machine.run.outcome != SF_EXEC_FINISHED)
            break;
        sf_arena_reset(&scratch);
        for (uint32_t i = 0; i < inputs.buffers.count; i++) {
            if (inputs.buffers.data[i].size)
                memcpy(launch->buffers.data[i].data, inputs.buffers.data[i].data, inputs.buffers.data[i].size);
        }
    }
    for (uint32_t i = 0; i < machine.buffer_count && machine.run.outcome == SF_EXEC_FINISHED; i++)
        sf_ir_collect_bounds(&machine, &machine.buffers[i]);
    sf_arena_reset(&scratch);
    sf_arena_reset(&lasting);
    return machine.run;
}

static const char *add_outputs(struct sf_arena *arena, const struct sf_ir_executable *executable,
                               struct sf_launch *launch)
{
    uint64_t total = 0;

    sf_vec_for (output, &executable->needs.interfaces) {
        uint64_t size = SF_MIN(group_count(executable, launch), MAX_OUTPUT_BYTES) * output->rows *
                        sf_slot_row_size(output->slot_class);

        if (output->kind != SF_BUFFER_OUTPUT ||
            sf_launch_find(launch, output->kind, output->slot_class, output->binding, 0))
            continue;
        total += size;
        if (total > MAX_OUTPUT_BYTES)
            return "its outputs are too large";
        sf_vec_push(arena, &launch->buffers,
                    (struct sf_buffer){output->kind, output->slot_class, output->binding, 0, (uint32_t)size,
                                       sf_alloc(arena, size, 1)});
    }
    return NULL;
}

static const char *find_refusal(const struct sf_ir_executable *executable, const struct sf_launch *launch)
{
    if (executable->refusal)
        return executable->refusal;
    if (executable->waits && (uint64_t)executable->group_size * executable->cell_count > SF_IR_MAX_CELLS)
        return "its workgroup is too large";
    if (launch->subgroup_size > MAX_SUBGROUP_SIZE || launch->subgroup_size & (launch->subgroup_size - 1))
        return "its subgroup size is no power of 2 up to 128";
    return NULL;
}

struct sf_execution sf_ir_execute(struct sf_arena *arena, const struct sf_ir_executable *executable,
                                  struct sf_launch *launch, const struct sf_exec_options *options)
{
    struct sf_exec_options settled = options ? *options : (struct sf_exec_options){0};
    struct sf_execution run = {SF_EXEC_CANNOT_RUN, find_refusal(executable, launch)};

    settled.fuel = settled.fuel ? settled.fuel : SF_EXEC_DEFAULT_FUEL;
    run.reason = run.reason ? run.reason : add_outputs(arena, executable, launch);
    sf_vec_for (buffer, &launch->buffers) {
        memset(&buffer->bounds, 0, sizeof buffer->bounds);
        /* An image gets its mask when it is first written. */
        buffer->unpromised =
            sf_buffer_is_result(buffer) && buffer->kind != SF_BUFFER_IMAGE ? sf_alloc(arena, buffer->size, 1) : NULL;
    }
    if (!run.reason)
        run = run_passes(arena, executable, launch, settled);
    sf_vec_for (buffer, &launch->buffers) {
        if (buffer->unpromised && run.outcome != SF_EXEC_FINISHED)
            memset(buffer->unpromised, UINT8_MAX, buffer->size);
    }
    return run;
}
