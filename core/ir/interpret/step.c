/* Runs one invocation's commands. */
#include "core/ir/interpret/machine.h"

/* Undecided branches inside one another, as when a loop may end early on each turn. */
enum { MAX_FORKS = 256 };

static void run_alu(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    const struct sf_ir_op_info *info = &sf_ir_ops[command->alu.operation.op];
    struct sf_ir_scalar *cells = machine->invocation->cells;
    struct sf_ir_vector sources[SF_IR_MAX_SOURCES], result;

    for (unsigned source = 0; source < info->source_count; source++) {
        for (unsigned i = 0; i < command->count; i++)
            sources[source].at[i] = cells[command->sources[source] + command->alu.swizzles[source][i]];
    }
    if (!sf_ir_evaluate(&command->alu.operation, sources, &result) && !machine->options.contain_undefined_arithmetic)
        sf_ir_stop(machine, SF_EXEC_UNDEFINED, "it may divide by zero, or overflow where it must not");
    for (unsigned i = 0, next = 0; command->mask >> i; i++) {
        if (command->mask >> i & 1)
            sf_ir_set_cell(machine, &cells[command->dest + i], result.at[info->result_components ? i : next++]);
    }
}

static void run_index(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_scalar *cells = machine->invocation->cells;
    struct sf_ir_scalar pointer = cells[command->sources[0]], index = cells[command->sources[1]];
    uint64_t element = (uint64_t)sf_sign_extend(index.bits, command->bit_size) + command->memory.first;

    if (pointer.open || index.open)
        pointer = (struct sf_ir_scalar){.open = UINT64_MAX, .undefined = pointer.undefined || index.undefined};
    else if (element >= command->memory.length)
        pointer = SF_IR_UNDEFINED_SCALAR;
    else
        pointer.bits += command->memory.offsets[0] + element * command->memory.stride;
    sf_ir_set_cell(machine, &cells[command->dest], pointer);
}

static void fill(struct sf_ir_machine *machine, const struct sf_ir_command *command, struct sf_ir_scalar value)
{
    if (sf_ir_spend(machine, command->count / (machine->forks.count ? 1 : 32))) {
        for (uint32_t i = 0; i < command->count; i++)
            sf_ir_set_cell(machine, &machine->invocation->cells[command->dest + i], value);
    }
}

/* The likelier way goes second, so that its values are the ones that stay. */
static void run_branch(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    const struct sf_ir_scalar *condition = &invocation->cells[command->sources[0]];
    uint32_t likely = condition->bits ? invocation->next : command->flow.target;
    uint32_t unlikely = condition->bits ? command->flow.target : invocation->next;

    invocation->next = condition->open ? unlikely : likely;
    if (!condition->open)
        return;
    if (condition->undefined && !machine->options.contain_undefined_arithmetic)
        sf_ir_stop(machine, SF_EXEC_UNDEFINED, "it branches on an undefined value");
    else if (command->flow.join == SF_IR_NO_JOIN || machine->forks.count == MAX_FORKS)
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "a loop's end depends on a value that is not promised");
    sf_vec_push(machine->scratch, &machine->forks,
                (struct sf_ir_fork){command->flow.join, likely, machine->undo.count});
}

static void take_back(struct sf_ir_machine *machine, const struct sf_ir_undo *undo)
{
    if (undo->cell) {
        *undo->cell = undo->old;
        return;
    }
    undo->bound->buffer->data[undo->offset] = (uint8_t)undo->old.bits;
    undo->bound->buffer->unpromised[undo->offset] = (uint8_t)undo->old.open;
    sf_ir_byte_state(machine, undo->bound, undo->offset)->history = undo->old.history;
}

/* Starts the second way of the innermost undecided branch, or ends the branch. */
static void reach_join(struct sf_ir_machine *machine)
{
    struct sf_ir_fork *fork = &sf_vec_last(&machine->forks);

    sf_ir_spend(machine, (machine->undo.count - fork->first_undo) / 16);
    for (uint32_t i = machine->undo.count; i-- > fork->first_undo;) {
        const struct sf_ir_undo *undo = &machine->undo.data[i];

        if (!fork->on_second_way)
            take_back(machine, undo);
        else if (undo->cell)
            undo->cell->open = UINT64_MAX;
        else
            undo->bound->buffer->unpromised[undo->offset] = UINT8_MAX;
    }
    if (!fork->on_second_way) {
        fork->on_second_way = true;
        machine->invocation->next = fork->other_way;
    } else if (--machine->forks.count == 0) {
        machine->undo.count = 0;
    }
}

/* False when the invocation has to wait, or is done. */
static bool run_command(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    struct sf_ir_scalar *cells = invocation->cells;

    switch (command->kind) {
    case SF_IR_DO_ALU:
        run_alu(machine, command);
        break;
    case SF_IR_DO_MOVE:
        for (uint32_t i = 0; i < command->count; i++)
            sf_ir_set_cell(machine, &cells[command->dest + i], cells[command->sources[0] + i]);
        break;
    case SF_IR_DO_OPEN:
        fill(machine, command, SF_IR_OPEN_SCALAR);
        break;
    case SF_IR_DO_CLEAR:
        fill(machine, command, SF_IR_UNDEFINED_SCALAR);
        break;
    case SF_IR_DO_INDEX:
        run_index(machine, command);
        break;
    case SF_IR_DO_JUMP:
        invocation->loop_iterations += command->flow.repeats;
        invocation->next = command->flow.target;
        break;
    case SF_IR_DO_BRANCH:
        run_branch(machine, command);
        break;
    case SF_IR_DO_CALL:
        sf_ir_set_cell(machine, &cells[command->dest], (struct sf_ir_scalar){invocation->next});
        invocation->next = command->flow.target;
        break;
    case SF_IR_DO_RETURN:
        invocation->next = (uint32_t)cells[command->sources[0]].bits;
        break;
    case SF_IR_DO_FENCE:
        invocation->fenced |= !machine->forks.count;
        break;
    case SF_IR_DO_BARRIER:
        if (machine->forks.count)
            sf_ir_stop(machine, SF_EXEC_UNDECIDED, "reaching a barrier depends on a value that is not promised");
        return false;
    case SF_IR_DO_STOP:
        sf_ir_stop(machine, command->stop.outcome, command->stop.reason);
        invocation->finished = true;
        return false;
    default:
        sf_ir_access_memory(machine, command);
        break;
    }
    return true;
}

void sf_ir_run_invocation(struct sf_ir_machine *machine)
{
    struct sf_ir_invocation *invocation = machine->invocation;

    while (sf_ir_spend(machine, 1)) {
        if (machine->forks.count && invocation->next == sf_vec_last(&machine->forks).join)
            reach_join(machine);
        else if (!run_command(machine, &machine->executable->code.data[invocation->next++]))
            break;
    }
    machine->run.loop_iterations = SF_MAX(machine->run.loop_iterations, invocation->loop_iterations);
}
