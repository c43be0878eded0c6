/* Runs one invocation's commands. */
#include "core/base/floats.h"
#include "core/ir/interpret/machine.h"

struct sf_ir_scalar sf_ir_consume(struct sf_ir_machine *machine, struct sf_ir_scalar value, unsigned bit_size,
                                  bool is_float)
{
    /* All ones would be a NaN, which proves nothing. Other integers would not do for Booleans. */
    static const double floats[SF_FILLING_COUNT] = {[SF_FILLING_ONES] = 3.25, [SF_FILLING_STALE] = -1000};
    enum sf_filling filling = machine->options.filling;

    if (!value.is_free)
        return value;
    machine->run.has_choices = true;
    if (!filling)
        return value;
    if (is_float && bit_size > 8)
        return (struct sf_ir_scalar){sf_float_bits(floats[filling], bit_size)};
    return (struct sf_ir_scalar){filling == SF_FILLING_ZEROS ? 0 : sf_bit_mask(bit_size)};
}

struct sf_ir_scalar sf_ir_apply(enum sf_ir_op op, unsigned bit_size, struct sf_ir_scalar first,
                                struct sf_ir_scalar second)
{
    struct sf_ir_operation operation = {op, bit_size, 1};
    struct sf_ir_vector sources[2], result;

    sources[0].at[0] = first;
    sources[1].at[0] = second;
    sf_ir_evaluate(&operation, sources, &result);
    return result.at[0];
}

void sf_ir_set_result(struct sf_ir_machine *machine, const struct sf_ir_command *command, struct sf_ir_scalar value)
{
    for (uint32_t i = 0; i < command->count; i++)
        sf_ir_set_cell(machine, &machine->invocation->cells[command->dest + i], value);
}

static unsigned size_of(const struct sf_ir_operation *operation, unsigned type)
{
    return type & SF_IR_SIZE_MASK ? type & SF_IR_SIZE_MASK : operation->bit_size;
}

/* A float as hardware of 16 bits would hold it. */
static struct sf_ir_scalar to_half(const struct sf_ir_scalar *value, unsigned from_size, unsigned to_size)
{
    struct sf_ir_interval x;

    if (!sf_ir_interval_of(value, from_size, &x))
        return (struct sf_ir_scalar){.open = sf_bit_mask(to_size), .undefined = value->undefined};
    return sf_ir_between(sf_float_value(sf_float_bits(x.low, 16), 16), sf_float_value(sf_float_bits(x.high, 16), 16),
                         to_size);
}

/* Really cuts a 32-bit value to 16. An integer has no sign here, so one that fits either way stays. */
static void cut(const struct sf_ir_operation *operation, unsigned type, struct sf_ir_scalar *value)
{
    unsigned base = type & SF_IR_BASE_MASK;
    int64_t integer = sf_sign_extend(value->bits, 32);

    if (size_of(operation, type) != 32 || base == SF_IR_BOOL)
        return;
    if (base == SF_IR_FLOAT)
        *value = to_half(value, 32, 32);
    else if (integer < INT16_MIN || integer > UINT16_MAX)
        value->bits &= UINT16_MAX;
}

static void gather_sources(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                           struct sf_ir_vector *sources)
{
    const struct sf_ir_operation *operation = &command->alu.operation;
    const struct sf_ir_op_info *info = &sf_ir_ops[operation->op];
    bool cuts = operation->flags & SF_IR_RELAXED && machine->options.filling;

    for (unsigned source = 0; source < info->source_count; source++) {
        unsigned type = info->source_types[source];
        /* A move passes a free value on, to whatever knows its type. */
        bool consumes = operation->op > SF_IR_OP_BCSEL || (type & SF_IR_BASE_MASK) == SF_IR_BOOL;

        for (unsigned i = 0; i < command->count; i++) {
            struct sf_ir_scalar *value = &sources[source].at[i];

            *value = machine->invocation->cells[command->sources[source] + command->alu.swizzles[source][i]];
            if (consumes && value->is_free)
                *value =
                    sf_ir_consume(machine, *value, size_of(operation, type), (type & SF_IR_BASE_MASK) == SF_IR_FLOAT);
            if (cuts)
                cut(operation, type, value);
        }
    }
}

static void run_alu(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_operation operation = command->alu.operation;
    const struct sf_ir_op_info *info = &sf_ir_ops[operation.op];
    struct sf_ir_vector sources[SF_IR_MAX_SOURCES], result;
    bool is_relaxed = operation.flags & SF_IR_RELAXED, narrows = operation.op == SF_IR_OP_F2F16;
    bool is_filled = machine->options.filling != SF_FILLING_NONE;

    gather_sources(machine, command, sources);
    machine->run.has_choices |= is_relaxed || narrows;
    operation.defines_remainders = machine->launch->maintenance8;
    operation.flags &= is_filled ? ~SF_IR_RELAXED : ~0;
    if (!sf_ir_evaluate(&operation, sources, &result) && !machine->options.contain_undefined_arithmetic)
        sf_ir_stop(machine, SF_EXEC_UNDEFINED,
                   operation.op == SF_IR_OP_INDEX_BELOW ? "an index may be out of range"
                                                        : "it may divide by zero, or overflow where it must not");
    if (machine->options.leads)
        sf_ir_note_leads(machine, command, sources, &result);
    for (unsigned i = 0, next = 0; command->mask >> i; i++) {
        if (!(command->mask >> i & 1))
            continue;

        unsigned from = info->result_components ? i : next++;

        if (is_filled && is_relaxed)
            cut(&operation, info->result_type, &result.at[from]);
        if (is_filled && narrows && result.at[from].open && !(operation.controls.round_to_zero & 16))
            result.at[from] = to_half(&sources[0].at[from], operation.bit_size, 16);
        sf_ir_set_cell(machine, &machine->invocation->cells[command->dest + i], result.at[from]);
    }
}

/* An index out of range is undefined behaviour even if nothing is accessed through it. */
static void run_index(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_scalar *cells = machine->invocation->cells, pointer = cells[command->sources[0]];
    struct sf_ir_scalar index = sf_ir_consume(machine, cells[command->sources[1]], command->bit_size, false);
    uint64_t element = (uint64_t)sf_sign_extend(index.bits, command->bit_size) + command->memory.first;

    if (pointer.open || index.open)
        pointer = (struct sf_ir_scalar){
            .open = UINT64_MAX, .undefined = pointer.undefined || index.undefined, .is_wild = pointer.is_wild};
    else if (element >= command->memory.length)
        pointer = cells[SF_IR_WILD_CELL];
    else
        pointer.bits += command->memory.offsets[0] + element * command->memory.stride;
    if (pointer.is_wild && !machine->options.contain_undefined_arithmetic)
        sf_ir_stop(machine, SF_EXEC_UNDEFINED, "an index is out of range");
    sf_ir_set_cell(machine, &cells[command->dest], pointer);
}

static void run_jump(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    struct sf_ir_invocation *invocation = machine->invocation;

    invocation->next = command->flow.target;
    if (command->flow.repeats) {
        invocation->loop_iterations++;
        sf_ir_set_cell(machine, &invocation->cells[command->dest],
                       (struct sf_ir_scalar){invocation->cells[command->dest].bits + 1});
    }
}

static void run_stop(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->stop.is_certain)
        sf_ir_misbehave(machine, command->stop.reason);
    else if (command->stop.outcome == SF_EXEC_FINISHED)
        sf_ir_end_invocation(machine);
    /* What only may be undefined is no witness, and would hide the results that could be. */
    else if (command->stop.outcome != SF_EXEC_UNDEFINED || !machine->options.contain_undefined_arithmetic)
        sf_ir_stop(machine, command->stop.outcome, command->stop.reason);
}

/* An invocation cannot wait for others on one way of an undecided branch. True when it goes on instead. */
static bool goes_on_alone(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->kind == SF_IR_DO_BARRIER) {
        if (machine->forks.count)
            sf_ir_stop(machine, SF_EXEC_UNDECIDED, "reaching a barrier depends on a value that is not promised");
        return false;
    }

    bool has_neighbours = command->kind == SF_IR_DO_QUAD ? machine->executable->shader->stage == SF_IR_FRAGMENT
                                                         : machine->launch->subgroup_size != 0;

    if (has_neighbours && !machine->forks.count)
        return false;
    machine->lanes_are_unsure |= has_neighbours;
    sf_ir_set_result(machine, command, (struct sf_ir_scalar){.open = UINT64_MAX, .undefined = has_neighbours});
    return true;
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
    case SF_IR_DO_CLEAR:
        if (sf_ir_spend(machine, command->count / (machine->forks.count ? 1 : 32)))
            sf_ir_set_result(machine, command,
                             command->kind == SF_IR_DO_OPEN ? SF_IR_OPEN_SCALAR : SF_IR_UNDEFINED_SCALAR);
        break;
    case SF_IR_DO_INDEX:
        run_index(machine, command);
        break;
    case SF_IR_DO_JUMP:
        run_jump(machine, command);
        break;
    case SF_IR_DO_BRANCH:
        sf_ir_run_branch(machine, command);
        break;
    case SF_IR_DO_CALL:
        sf_ir_set_cell(machine, &cells[command->dest], (struct sf_ir_scalar){invocation->next});
        invocation->next = command->flow.target;
        break;
    case SF_IR_DO_RETURN:
        invocation->next = (uint32_t)cells[command->sources[0]].bits;
        break;
    case SF_IR_DO_FENCE:
        invocation->fenced |= machine->forks.count ? 0 : command->mask;
        break;
    case SF_IR_DO_IMAGE:
        sf_ir_access_image(machine, command);
        break;
    case SF_IR_DO_EFFECT:
        sf_ir_run_effect(machine, command);
        break;
    case SF_IR_DO_UNIFORM:
        if (sf_ir_varies(machine, command->sources[0]))
            sf_ir_misbehave(machine, "a descriptor's index varies without NonUniform");
        break;
    case SF_IR_DO_STOP:
        run_stop(machine, command);
        break;
    case SF_IR_DO_BARRIER:
    case SF_IR_DO_SUBGROUP:
    case SF_IR_DO_QUAD:
        return goes_on_alone(machine, command);
    default:
        sf_ir_access_memory(machine, command);
        break;
    }
    return !invocation->finished;
}

void sf_ir_run_invocation(struct sf_ir_machine *machine)
{
    struct sf_ir_invocation *invocation = machine->invocation;

    while (sf_ir_spend(machine, 1)) {
        if (machine->forks.count && invocation->next == sf_vec_last(&machine->forks).join)
            sf_ir_reach_join(machine);
        else if (!run_command(machine, &machine->executable->code.data[invocation->next++]))
            break;
    }
    machine->run.loop_iterations = SF_MAX(machine->run.loop_iterations, invocation->loop_iterations);
}
