/* Finds where a command's pointer, descriptor or address leads, and loads, stores or updates there. */
#include "core/ir/interpret/machine.h"

static struct sf_ir_location wild(struct sf_ir_machine *machine, bool writes, bool surely, bool maybe)
{
    if (!writes && machine->options.contain_wild_reads) {
        machine->beyond = SF_IR_UNDEFINED_SCALAR;
        return (struct sf_ir_location){surely ? &machine->beyond : NULL};
    }
    if (surely)
        sf_ir_misbehave(machine, writes ? "it writes out of range" : "it reads out of range");
    else if (maybe)
        sf_ir_stop(machine, SF_EXEC_UNDEFINED,
                   writes ? "it writes at an undefined address" : "it reads at an undefined address");
    else
        sf_ir_stop(machine, SF_EXEC_UNDECIDED,
                   writes ? "it writes at an address that is not promised"
                          : "it reads at an address that is not promised");
    return (struct sf_ir_location){0};
}

static struct sf_ir_location at_address(struct sf_ir_machine *machine, uint64_t address)
{
    if (address < SF_IR_SHARED_ADDRESS)
        return (struct sf_ir_location){&machine->invocation->cells[address]};
    if (address >= SF_IR_OPAQUE_ADDRESS)
        return (struct sf_ir_location){0};
    address -= SF_IR_SHARED_ADDRESS;
    return (struct sf_ir_location){&machine->shared[address], &machine->shared_traffic[address],
                                   .offset = (uint32_t)address};
}

static struct sf_ir_location in_variable(struct sf_ir_machine *machine, struct sf_ir_pointer pointer, bool writes)
{
    const struct sf_ir_scalar *base = &machine->invocation->cells[pointer.cell];

    if (base->open)
        return wild(machine, writes, base->is_wild, base->undefined);
    return at_address(machine, base->bits + pointer.offset);
}

/* An image or a sampler is held as the address of its variable's element. */
struct sf_ir_scalar sf_ir_load_handle(struct sf_ir_machine *machine, struct sf_ir_pointer pointer)
{
    const struct sf_ir_scalar *base = &machine->invocation->cells[pointer.cell];
    struct sf_ir_location location = in_variable(machine, pointer, false);

    if (!base->open && base->bits + pointer.offset >= SF_IR_OPAQUE_ADDRESS + SF_IR_RESOURCE_SPAN)
        return (struct sf_ir_scalar){base->bits + pointer.offset};
    return sf_ir_load(machine, &location);
}

/* NULL when the element is not promised or does not exist. */
static struct sf_ir_bound_buffer *find_buffer(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                                              const struct sf_ir_scalar *element)
{
    bool is_bound = false;

    for (uint32_t i = 0; i < machine->buffer_count; i++) {
        const struct sf_buffer *buffer = machine->buffers[i].buffer;

        if (buffer->kind != command->memory.buffer_kind || buffer->set != command->memory.set ||
            buffer->binding != command->memory.binding)
            continue;
        if (buffer->element == element->bits && !element->open)
            return &machine->buffers[i];
        is_bound = true;
    }
    if (!is_bound)
        sf_ir_stop(machine, SF_EXEC_CANNOT_RUN, "it uses a buffer that the launch does not have");
    return NULL;
}

static struct sf_ir_bound_buffer *find_addressed(const struct sf_ir_machine *machine, uint64_t address)
{
    for (uint32_t i = 0; i < machine->buffer_count; i++) {
        const struct sf_buffer *buffer = machine->buffers[i].buffer;

        if (buffer->kind == SF_BUFFER_ADDRESSED && address - buffer->address < buffer->size)
            return &machine->buffers[i];
    }
    return NULL;
}

static struct sf_ir_location in_buffer(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                                       uint32_t component, bool writes)
{
    const struct sf_ir_scalar *cells = machine->invocation->cells;
    bool is_addressed = command->memory.buffer_kind == SF_BUFFER_ADDRESSED;
    struct sf_ir_scalar element = sf_ir_consume(machine, cells[command->sources[0]], 32, false);
    struct sf_ir_scalar start = sf_ir_consume(machine, cells[command->sources[1]], is_addressed ? 64 : 32, false);
    struct sf_ir_bound_buffer *bound =
        is_addressed ? find_addressed(machine, start.bits) : find_buffer(machine, command, &element);
    uint32_t size = command->bit_size / 8;

    if (element.open || start.open)
        return wild(machine, writes, element.is_wild || start.is_wild, element.undefined || start.undefined);

    uint64_t offset = start.bits - (bound ? bound->buffer->address : 0) + (uint64_t)component * size;

    if (!bound || offset + size > bound->buffer->size)
        return wild(machine, writes, true, true);
    if (offset % size) {
        sf_ir_misbehave(machine, "it accesses a buffer at a misaligned offset");
        return (struct sf_ir_location){0};
    }
    return (struct sf_ir_location){.bound = bound, .offset = (uint32_t)offset, size, command->memory.access};
}

static struct sf_ir_pointer pointer_of(const struct sf_ir_command *command, unsigned operand, uint32_t component)
{
    return (struct sf_ir_pointer){command->sources[operand], command->memory.offsets[operand] + component};
}

static struct sf_ir_location locate(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                                    uint32_t component, bool writes)
{
    return command->kind >= SF_IR_DO_BUFFER_LOAD ? in_buffer(machine, command, component, writes)
                                                 : in_variable(machine, pointer_of(command, 0, component), writes);
}

/* Whether the update is atomic for every invocation that can reach its location. */
static bool scope_suffices(const struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->memory.scope == SF_IR_SCOPE_WORKGROUP)
        return command->kind == SF_IR_DO_ATOMIC || !machine->several_workgroups;
    return sf_ir_scope_holds_workgroup(command->memory.scope);
}

void sf_ir_update_atomically(struct sf_ir_machine *machine, const struct sf_ir_command *command,
                             const struct sf_ir_location *place)
{
    static const enum sf_ir_op ops[] = {SF_IR_OP_IADD, SF_IR_OP_IMIN, SF_IR_OP_UMIN, SF_IR_OP_IMAX,
                                        SF_IR_OP_UMAX, SF_IR_OP_IAND, SF_IR_OP_IOR,  SF_IR_OP_IXOR,
                                        SF_IR_OP_FADD, SF_IR_OP_FMIN, SF_IR_OP_FMAX};
    enum sf_ir_atomic atomic = command->memory.atomic;
    struct sf_ir_scalar *cells = machine->invocation->cells;
    struct sf_ir_location location = *place;
    unsigned size = command->bit_size;

    location.access |= SF_IR_COHERENT;

    struct sf_ir_scalar old = command->mask ? sf_ir_load(machine, &location) : sf_ir_peek(machine, &location);
    struct sf_ir_scalar held = sf_ir_consume(machine, sf_ir_peek(machine, &location), size, false);
    struct sf_ir_scalar data = sf_ir_consume(machine, cells[command->sources[2]], size, false);
    /* Integer updates of one kind give the same total in any order. */
    uint16_t update =
        atomic < SF_IR_ATOMIC_FADD && scope_suffices(machine, command) ? (uint16_t)(size << 8 | atomic) : 0;

    if (atomic < SF_COUNT(ops)) {
        data = sf_ir_apply(ops[atomic], size, held, data);
    } else if (atomic == SF_IR_ATOMIC_COMPARE_EXCHANGE) {
        struct sf_ir_scalar equal = sf_ir_apply(SF_IR_OP_IEQ, size, held, cells[command->sources[3]]);

        if (equal.open)
            data = sf_ir_either(&held, &data, size);
        else if (!equal.bits)
            data = held;
    }
    if (atomic != SF_IR_ATOMIC_LOAD)
        sf_ir_store(machine, &location, data, update);
    sf_ir_set_cell(machine, &cells[command->dest],
                   machine->invocation->is_helper && location.bound ? SF_IR_UNDEFINED_SCALAR : old);
}

static void run_component(struct sf_ir_machine *machine, const struct sf_ir_command *command, uint32_t component)
{
    struct sf_ir_scalar *cells = machine->invocation->cells;
    bool loads = command->kind == SF_IR_DO_LOAD || command->kind == SF_IR_DO_BUFFER_LOAD;

    if (!loads && command->kind != SF_IR_DO_COPY && !(command->mask >> component & 1))
        return;

    struct sf_ir_location location = locate(machine, command, component, !loads);

    if (loads)
        sf_ir_set_cell(machine, &cells[command->dest + component], sf_ir_load(machine, &location));
    else if (command->kind == SF_IR_DO_COPY)
        sf_ir_store(machine, &location, sf_ir_load_handle(machine, pointer_of(command, 1, component)), 0);
    else if (command->kind == SF_IR_DO_STORE)
        sf_ir_store(machine, &location, cells[command->sources[1] + component], 0);
    else
        sf_ir_store(machine, &location,
                    sf_ir_consume(machine, cells[command->sources[2] + component], command->bit_size, false), 0);
}

/* VUID-RuntimeSpirv-None-04745 forbids it for arrays, and RADV takes that to hold for vectors too. While that is
 * disputed, such a run neither promises nor proves anything. */
static bool has_varying_push_offset(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->kind != SF_IR_DO_BUFFER_LOAD || command->memory.buffer_kind != SF_BUFFER_PUSH_CONSTANT)
        return false;

    const struct sf_ir_value *offset = command->instr->srcs[0].ssa;

    return !(offset && offset->parent->kind == SF_IR_CONST) && sf_ir_varies(machine, command->sources[1]);
}

void sf_ir_access_memory(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->kind == SF_IR_DO_ATOMIC || command->kind == SF_IR_DO_BUFFER_ATOMIC) {
        struct sf_ir_location location = locate(machine, command, 0, command->memory.atomic != SF_IR_ATOMIC_LOAD);

        sf_ir_update_atomically(machine, command, &location);
    } else if (command->kind == SF_IR_DO_BUFFER_SIZE) {
        const struct sf_ir_bound_buffer *bound =
            find_buffer(machine, command, &machine->invocation->cells[command->sources[0]]);

        sf_ir_set_result(machine, command,
                         bound ? (struct sf_ir_scalar){bound->buffer->size}
                               : (struct sf_ir_scalar){.open = UINT32_MAX, .undefined = true});
    } else if (sf_ir_spend(machine, command->count / (machine->forks.count ? 1 : 8))) {
        if (has_varying_push_offset(machine, command))
            sf_ir_stop(machine, SF_EXEC_UNDECIDED, "an index into push constants varies");
        for (uint32_t i = 0; i < command->count; i++)
            run_component(machine, command, i);
    }
}
