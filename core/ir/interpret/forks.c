/* Branches. On a condition that is not promised, both ways are run from the same state, with a log of their writes. */
#include "core/ir/interpret/machine.h"

/* Undecided branches inside one another, as when a loop may end early on each turn. */
enum { MAX_FORKS = 256, MAX_LOGGED_WRITES = 1 << 17 };

/* The likelier way goes second, so that its values are the ones that stay. */
void sf_ir_run_branch(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_invocation *invocation = machine->invocation;
    struct sf_ir_scalar condition = sf_ir_consume(machine, invocation->cells[command->sources[0]], 32, false);
    uint32_t likely = condition.bits ? invocation->next : command->flow.target;
    uint32_t unlikely = condition.bits ? command->flow.target : invocation->next;

    invocation->next = condition.open ? unlikely : likely;
    invocation->path = sf_mix(invocation->path + (condition.open ? invocation->id : 0) + likely);
    if (!condition.open)
        return;
    if (condition.undefined && !machine->options.contain_undefined_arithmetic)
        sf_ir_stop(machine, SF_EXEC_UNDEFINED, "it branches on an undefined value");
    else if (command->flow.join == SF_IR_NO_JOIN || machine->forks.count == MAX_FORKS)
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "a loop's end depends on a value that is not promised");
    sf_vec_push(machine->scratch, &machine->forks,
                (struct sf_ir_fork){command->flow.join, likely, machine->undo.count});
}

void sf_ir_log_write(struct sf_ir_machine *machine, const struct sf_ir_location *location)
{
    if (machine->undo.count == MAX_LOGGED_WRITES)
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "too much depends on a value that is not promised");
    else
        sf_vec_push(machine->scratch, &machine->undo, (struct sf_ir_undo){*location, sf_ir_peek(machine, location)});
}

/* Notes what a way left at each place from `first_noted` on, and takes back its writes. */
static void leave_way(struct sf_ir_machine *machine, unsigned way, uint32_t first_noted, uint32_t first_write)
{
    struct sf_ir_undo *log = machine->undo.data;

    for (uint32_t i = first_noted; i < machine->undo.count; i++)
        log[i].after_way[way] = sf_ir_peek(machine, &log[i].location);
    for (uint32_t i = machine->undo.count; i-- > first_write;)
        sf_ir_poke(machine, &log[i].location, log[i].old);
}

/* Starts the second way of the innermost undecided branch, or ends the branch. */
void sf_ir_reach_join(struct sf_ir_machine *machine)
{
    struct sf_ir_fork *fork = &sf_vec_last(&machine->forks);
    struct sf_ir_undo *log = machine->undo.data;

    sf_ir_spend(machine, (machine->undo.count - fork->first_undo) / 4);
    if (!fork->on_second_way) {
        leave_way(machine, 0, fork->first_undo, fork->first_undo);
        fork->on_second_way = true;
        fork->second_undo = machine->undo.count;
        machine->invocation->next = fork->other_way;
        return;
    }
    leave_way(machine, 1, fork->first_undo, fork->second_undo);
    for (uint32_t i = fork->first_undo; i < fork->second_undo; i++)
        sf_ir_poke(machine, &log[i].location, log[i].after_way[0]);
    for (uint32_t i = fork->first_undo; i < machine->undo.count; i++) {
        struct sf_ir_scalar first = sf_ir_peek(machine, &log[i].location);

        sf_ir_poke(machine, &log[i].location,
                   sf_ir_either(&first, &log[i].after_way[1], log[i].location.bound ? log[i].location.size * 8 : 0));
    }
    if (--machine->forks.count == 0)
        machine->undo.count = 0;
}
