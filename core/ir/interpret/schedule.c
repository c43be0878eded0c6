/* Runs a workgroup. Each invocation runs until it must wait. Then those that wait at the earliest position go on
 * together, which is the order of maximal reconvergence; what is promised of it depends on the shader's modes. */
#include "core/ir/interpret/machine.h"

enum { MOST_LANES = 128 };

/* A position tells one execution of a command from all others: the command, and from the inside out the round and the
 * start of each loop and the place of each call. Read from the end, positions sort in the order of execution. */
static void find_position(struct sf_ir_machine *machine, struct sf_ir_invocation *invocation)
{
    const struct sf_ir_executable *executable = machine->executable;
    uint32_t command = invocation->next - 1, number = executable->code.data[command].scope;

    invocation->position.count = 0;
    sf_vec_push(machine->scratch, &invocation->position, command);
    while (number) {
        const struct sf_ir_scope *scope = &executable->scopes.data[number];
        uint32_t held = (uint32_t)invocation->cells[scope->cell].bits;

        if (scope->start)
            sf_vec_push(machine->scratch, &invocation->position, held);
        /* A loop sorts at the command before it, which is its own, and a call at the one before its return address. */
        command = (scope->start ? scope->start : held) - 1;
        sf_vec_push(machine->scratch, &invocation->position, command);
        number = scope->start ? scope->parent : executable->code.data[command].scope;
    }
    sf_ir_spend(machine, invocation->position.count / 4);
}

static int compare_positions(const sf_u32_vec *first, const sf_u32_vec *second)
{
    for (uint32_t i = 1; i <= SF_MIN(first->count, second->count); i++) {
        uint32_t left = first->data[first->count - i], right = second->data[second->count - i];

        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

bool sf_ir_varies(struct sf_ir_machine *machine, uint32_t cell)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    const struct sf_ir_scalar *value = &invocation->cells[cell];

    /* An access with an index that is not promised ends the run anyway. */
    if (!machine->may_race || value->open)
        return false;
    find_position(machine, invocation);

    struct sf_bytes position = {(const uint8_t *)invocation->position.data,
                                invocation->position.count * sizeof(uint32_t)};
    uint64_t *seen = sf_map_slot(machine->scratch, &machine->uniform_values, sf_hash(position) + machine->group);
    bool varies = *seen && *seen != value->bits + 1;

    /* One that may not have come by must not convict the next. */
    if (!machine->forks.count || !machine->options.contain_undefined_arithmetic)
        *seen = value->bits + 1;
    return varies;
}

static void resume(struct sf_ir_machine *machine, struct sf_ir_invocation *invocation)
{
    machine->invocation = invocation;
    sf_ir_run_invocation(machine);
    if (!invocation->finished && machine->run.outcome == SF_EXEC_FINISHED)
        find_position(machine, invocation);
}

static void start(struct sf_ir_machine *machine, struct sf_ir_invocation *invocation, uint32_t local)
{
    const struct sf_ir_executable *executable = machine->executable;

    *invocation = (struct sf_ir_invocation){invocation->cells,
                                            .id = (uint32_t)(machine->group * executable->group_size + local + 1),
                                            .local = local, .position = invocation->position, .fenced = UINT8_MAX};
    if (!invocation->cells) {
        invocation->cells = SF_NEW_ARRAY(machine->scratch, struct sf_ir_scalar, executable->cell_count);
        sf_vec_for (preset, &executable->presets)
            invocation->cells[preset->cell] = preset->value;
    }
    machine->invocation = invocation;
    sf_ir_begin_invocation(machine);
    resume(machine, invocation);
}

static void pass_barrier(struct sf_ir_machine *machine, const struct sf_ir_invocation *invocations, bool all_wait)
{
    unsigned fenced = UINT8_MAX;

    if (!all_wait)
        sf_ir_misbehave(machine, "only some invocations of a workgroup reach a barrier");
    for (uint32_t i = 0; i < machine->executable->group_size; i++)
        fenced &= invocations[i].fenced;
    for (unsigned memory = 0; memory < SF_IR_MEMORY_CLASSES; memory++)
        if (fenced >> memory & 1)
            machine->epochs[memory] = ++machine->clock;
}

/* Whether Vulkan fixes which lanes of a subgroup take part. */
static bool is_reconverged(const struct sf_ir_machine *machine, struct sf_ir_invocation *const *lanes, uint32_t count,
                           bool all_wait)
{
    const struct sf_ir_modes *modes = &machine->executable->shader->modes;
    bool is_whole = true, has_one_path = true, has_helper = false;
    uint32_t present = 0;

    for (uint32_t i = 0; i < count; i++) {
        present += lanes[i] != NULL;
        is_whole &= lanes[i] != NULL;
        has_one_path &= is_whole && lanes[i]->path == lanes[0]->path;
        has_helper |= lanes[i] && lanes[i]->is_helper;
    }
    return !has_helper && (all_wait || present == 1 || modes->reconverges_maximally || has_one_path ||
                           (is_whole && modes->subgroups_reconverge));
}

static void meet(struct sf_ir_machine *machine, const struct sf_ir_command *command, struct sf_ir_invocation **waiting,
                 bool all_wait)
{
    uint32_t size = command->kind == SF_IR_DO_QUAD ? SF_QUAD : machine->launch->subgroup_size;

    for (uint32_t first = 0; first < machine->executable->group_size; first += size) {
        uint32_t count = SF_MIN(size, machine->executable->group_size - first), present = 0;
        struct sf_ir_invocation *lanes[MOST_LANES] = {0};

        for (uint32_t i = 0; i < count; i++) {
            lanes[i] = waiting[first + i];
            present += lanes[i] != NULL;
        }

        bool is_unsure = machine->lanes_are_unsure && present < count;
        bool is_fixed = command->kind == SF_IR_DO_QUAD || is_reconverged(machine, lanes, count, all_wait);

        machine->run.has_choices |= present && !is_fixed;
        if (present && !is_unsure && (is_fixed || machine->options.filling)) {
            (command->kind == SF_IR_DO_QUAD ? sf_ir_run_across_quad : sf_ir_run_across_subgroup)(machine, command,
                                                                                                 lanes);
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            machine->invocation = lanes[i];
            if (lanes[i])
                sf_ir_set_result(machine, command, (struct sf_ir_scalar){.open = UINT64_MAX, .undefined = is_unsure});
        }
    }
}

static uint32_t in_turn(const struct sf_ir_machine *machine, uint32_t turn)
{
    return machine->options.filling == SF_FILLING_ONES ? machine->executable->group_size - 1 - turn : turn;
}

/* False when all have finished. */
static bool advance(struct sf_ir_machine *machine, struct sf_ir_invocation *invocations,
                    struct sf_ir_invocation **waiting)
{
    uint32_t size = machine->executable->group_size, count = 0;
    const struct sf_ir_invocation *earliest = NULL;

    for (uint32_t i = 0; i < size; i++)
        if (!invocations[i].finished &&
            (!earliest || compare_positions(&invocations[i].position, &earliest->position) < 0))
            earliest = &invocations[i];
    if (!earliest)
        return false;
    for (uint32_t i = 0; i < size; i++) {
        bool waits = !invocations[i].finished && compare_positions(&invocations[i].position, &earliest->position) == 0;

        waiting[i] = waits ? &invocations[i] : NULL;
        count += waits;
    }

    const struct sf_ir_command *command = &machine->executable->code.data[earliest->next - 1];

    sf_ir_spend(machine, size / 8);
    if (command->kind == SF_IR_DO_BARRIER)
        pass_barrier(machine, invocations, count == size);
    else
        meet(machine, command, waiting, count == size);
    for (uint32_t turn = 0; turn < size; turn++) {
        struct sf_ir_invocation *invocation = waiting[in_turn(machine, turn)];

        if (invocation) {
            invocation->path = count == size ? 0 : invocation->path;
            resume(machine, invocation);
        }
    }
    return true;
}

/* Where none waits, one invocation's cells serve them all in turn. */
void sf_ir_run_group(struct sf_ir_machine *machine, struct sf_ir_invocation *invocations)
{
    const struct sf_ir_executable *executable = machine->executable;
    struct sf_arena scratch = {.heap = machine->scratch->heap};

    machine->group_start = ++machine->clock;
    for (unsigned memory = 0; memory < SF_IR_MEMORY_CLASSES; memory++)
        machine->epochs[memory] = machine->clock;
    sf_ir_begin_group(machine);
    for (uint32_t turn = 0; turn < executable->group_size && machine->run.outcome == SF_EXEC_FINISHED; turn++)
        start(machine, &invocations[executable->waits ? in_turn(machine, turn) : 0], in_turn(machine, turn));
    if (executable->waits) {
        struct sf_ir_invocation **waiting = SF_NEW_ARRAY(&scratch, struct sf_ir_invocation *, executable->group_size);

        while (machine->run.outcome == SF_EXEC_FINISHED && advance(machine, invocations, waiting))
            ;
    }
    if (machine->run.outcome == SF_EXEC_FINISHED)
        sf_ir_end_group(machine);
    sf_arena_reset(&scratch);
}
