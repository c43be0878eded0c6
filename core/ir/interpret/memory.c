/* Variables and buffers: bounds, races and atomics.
 *
 * Barriers order shared memory only. Between invocations a buffer would also need to be coherent, which the IR does
 * not record, so any two invocations that touch one byte of it are taken to race unless both only read. */
#include "core/ir/interpret/machine.h"

#define SEVERAL_INVOCATIONS UINT32_MAX

/* One scalar in memory. With neither a cell nor a buffer, it reads as unpromised and ignores writes. */
struct location {
    struct sf_ir_scalar *cell;
    struct sf_ir_traffic *traffic; /* of a shared cell */
    struct sf_ir_bound_buffer *bound;
    uint32_t offset, size; /* in bytes; for a shared cell, its number */
};

struct sf_ir_byte_state *sf_ir_byte_state(struct sf_ir_machine *machine, struct sf_ir_bound_buffer *bound,
                                          uint32_t offset)
{
    struct sf_ir_byte_state **page = &bound->pages[offset / SF_IR_PAGE_SIZE];

    if (!*page) {
        *page = SF_NEW_ARRAY(machine->scratch, struct sf_ir_byte_state, SF_IR_PAGE_SIZE);
        sf_ir_spend(machine, SF_IR_PAGE_SIZE / 4);
    }
    return &(*page)[offset % SF_IR_PAGE_SIZE];
}

static bool is_another(const struct sf_ir_machine *machine, uint32_t invocation)
{
    return invocation && invocation != machine->invocation->id;
}

static void add_invocation(const struct sf_ir_machine *machine, uint32_t *invocation)
{
    *invocation = is_another(machine, *invocation) ? SEVERAL_INVOCATIONS : machine->invocation->id;
}

/* The record for one byte of a location, and a key for it that is the same in every pass. */
static struct sf_ir_traffic *traffic_at(struct sf_ir_machine *machine, const struct location *location, uint32_t byte,
                                        uint64_t *key)
{
    if (location->bound) {
        *key = sf_pair(~(uint32_t)(location->bound - machine->buffers), location->offset + byte);
        return &sf_ir_byte_state(machine, location->bound, location->offset + byte)->traffic;
    }
    *key = sf_pair(machine->epoch, location->offset);
    if (location->traffic->epoch != machine->epoch)
        *location->traffic = (struct sf_ir_traffic){.epoch = machine->epoch};
    machine->invocation->fenced = false;
    return location->traffic;
}

static uint32_t tracked_bytes(const struct sf_ir_machine *machine, const struct location *location)
{
    if (!machine->may_race)
        return 0;
    return location->bound && location->bound->pages ? location->size : location->traffic != NULL;
}

static bool read_races(struct sf_ir_machine *machine, const struct location *location)
{
    bool races = false;
    uint64_t key;

    for (uint32_t i = 0; i < tracked_bytes(machine, location); i++) {
        struct sf_ir_traffic *traffic = traffic_at(machine, location, i, &key);

        if (is_another(machine, traffic->writer) || sf_map_get(machine->racy_reads, key))
            races = true;
        else
            add_invocation(machine, &traffic->reader);
    }
    return races;
}

/* Whether the order of the writes decides what the location ends up with. */
static bool write_races(struct sf_ir_machine *machine, const struct location *location, uint16_t update)
{
    bool races = false;
    uint64_t key;

    for (uint32_t i = 0; i < tracked_bytes(machine, location); i++) {
        struct sf_ir_traffic *traffic = traffic_at(machine, location, i, &key);

        if (is_another(machine, traffic->reader))
            sf_map_add(machine->racy_arena, machine->racy_reads, key);
        traffic->update = !traffic->writer || traffic->update == update ? update : 0;
        races |= is_another(machine, traffic->writer) && !traffic->update;
        add_invocation(machine, &traffic->writer);
    }
    return races;
}

static bool same_history(struct sf_ir_history a, struct sf_ir_history b)
{
    return a.span == b.span && a.quantum == b.quantum && a.above == b.above && a.below == b.below;
}

static struct sf_ir_scalar peek(const struct location *location)
{
    struct sf_ir_scalar value = {0};

    if (!location->bound)
        return location->cell ? *location->cell : SF_IR_OPEN_SCALAR;

    const struct sf_buffer *buffer = location->bound->buffer;
    uint32_t offset = location->offset;
    /* A scalar is aligned, so it lies in one page. */
    const struct sf_ir_byte_state *page =
        location->bound->pages ? location->bound->pages[offset / SF_IR_PAGE_SIZE] : NULL;

    for (uint32_t i = 0; i < location->size; i++) {
        value.bits |= (uint64_t)buffer->data[offset + i] << (8 * i);
        if (page) {
            struct sf_ir_history history = page[(offset + i) % SF_IR_PAGE_SIZE].history;

            value.open |= (uint64_t)buffer->unpromised[offset + i] << (8 * i);
            value.history = i == 0 || same_history(value.history, history) ? history : SF_IR_LOST_HISTORY;
        }
    }
    return value;
}

static struct sf_ir_scalar load(struct sf_ir_machine *machine, const struct location *location)
{
    struct sf_ir_scalar value = peek(location);

    if (read_races(machine, location))
        value.open = UINT64_MAX;
    return value;
}

static void store(struct sf_ir_machine *machine, const struct location *location, struct sf_ir_scalar value,
                  uint16_t update)
{
    if (write_races(machine, location, update))
        value.open = UINT64_MAX;
    if (location->cell)
        sf_ir_set_cell(machine, location->cell, value);
    for (uint32_t i = 0; location->bound && i < location->size; i++) {
        struct sf_buffer *buffer = location->bound->buffer;
        uint32_t offset = location->offset + i;
        struct sf_ir_byte_state *state = sf_ir_byte_state(machine, location->bound, offset);

        if (machine->forks.count) {
            sf_vec_push(
                machine->scratch, &machine->undo,
                (struct sf_ir_undo){
                    NULL, location->bound, offset, {buffer->data[offset], buffer->unpromised[offset], state->history}});
        }
        buffer->data[offset] = (uint8_t)(value.bits >> (8 * i));
        buffer->unpromised[offset] = (uint8_t)(value.open >> (8 * i));
        /* A compiler may forward a store to a load, and go on rearranging from there. */
        state->history = value.history;
    }
}

static struct location wild(struct sf_ir_machine *machine, bool writes, bool surely)
{
    if (surely && (writes || !machine->options.contain_wild_reads))
        sf_ir_stop(machine, SF_EXEC_UNDEFINED, writes ? "it writes out of range" : "it reads out of range");
    else if (writes || !machine->options.contain_wild_reads)
        sf_ir_stop(machine, SF_EXEC_UNDECIDED,
                   writes ? "it writes at an address that is not promised"
                          : "it reads at an address that is not promised");
    return (struct location){0};
}

static struct location in_variable(struct sf_ir_machine *machine, const struct sf_ir_command *command, unsigned operand,
                                   uint32_t component, bool writes)
{
    const struct sf_ir_scalar *pointer = &machine->invocation->cells[command->sources[operand]];
    uint64_t address = pointer->bits + command->memory.offsets[operand] + component;

    if (pointer->open)
        return wild(machine, writes, pointer->undefined);
    if (address < SF_IR_SHARED_ADDRESS)
        return (struct location){&machine->invocation->cells[address]};
    if (address >= SF_IR_OPAQUE_ADDRESS)
        return (struct location){0};
    address -= SF_IR_SHARED_ADDRESS;
    return (struct location){&machine->shared[address], &machine->shared_traffic[address], .offset = (uint32_t)address};
}

/* NULL when the element is not promised or does not exist. */
static struct sf_ir_bound_buffer *find_buffer(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    const struct sf_ir_scalar *element = &machine->invocation->cells[command->sources[0]];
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

static struct location in_buffer(struct sf_ir_machine *machine, const struct sf_ir_command *command, uint32_t component,
                                 bool writes)
{
    const struct sf_ir_scalar *cells = machine->invocation->cells;
    const struct sf_ir_scalar *element = &cells[command->sources[0]], *start = &cells[command->sources[1]];
    struct sf_ir_bound_buffer *bound = find_buffer(machine, command);
    uint32_t size = command->bit_size / 8;
    uint64_t offset = start->bits + (uint64_t)component * size;

    if (element->open || start->open)
        return wild(machine, writes, element->undefined || start->undefined);
    if (!bound || offset + size > bound->buffer->size)
        return wild(machine, writes, true);
    if (offset % size) {
        sf_ir_stop(machine, SF_EXEC_UNDEFINED, "it accesses a buffer at a misaligned offset");
        return (struct location){0};
    }
    return (struct location){.bound = bound, .offset = (uint32_t)offset, size};
}

static struct location locate(struct sf_ir_machine *machine, const struct sf_ir_command *command, uint32_t component,
                              bool writes)
{
    return command->kind >= SF_IR_DO_BUFFER_LOAD ? in_buffer(machine, command, component, writes)
                                                 : in_variable(machine, command, 0, component, writes);
}

static struct sf_ir_scalar apply(enum sf_ir_op op, unsigned bit_size, struct sf_ir_scalar first,
                                 struct sf_ir_scalar second, struct sf_ir_scalar third)
{
    struct sf_ir_operation operation = {op, bit_size, 1};
    struct sf_ir_vector sources[3] = {{{first}}, {{second}}, {{third}}}, result;

    sf_ir_evaluate(&operation, sources, &result);
    return result.at[0];
}

/* Whether the update is atomic for every invocation that can reach its location. */
static bool scope_suffices(const struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->memory.scope == SF_IR_SCOPE_WORKGROUP)
        return command->kind == SF_IR_DO_ATOMIC || !machine->several_workgroups;
    return sf_ir_scope_holds_workgroup(command->memory.scope);
}

static void run_atomic(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    static const enum sf_ir_op ops[] = {SF_IR_OP_IADD, SF_IR_OP_IMIN, SF_IR_OP_UMIN, SF_IR_OP_IMAX,
                                        SF_IR_OP_UMAX, SF_IR_OP_IAND, SF_IR_OP_IOR,  SF_IR_OP_IXOR,
                                        SF_IR_OP_FADD, SF_IR_OP_FMIN, SF_IR_OP_FMAX};
    enum sf_ir_atomic atomic = command->memory.atomic;
    struct sf_ir_scalar *cells = machine->invocation->cells;
    struct location location = locate(machine, command, 0, atomic != SF_IR_ATOMIC_LOAD);
    struct sf_ir_scalar old = command->mask ? load(machine, &location) : peek(&location),
                        data = cells[command->sources[2]];
    struct sf_ir_scalar held = peek(&location);
    /* Integer updates of one kind give the same total in any order. */
    uint16_t update = atomic < SF_IR_ATOMIC_FADD && scope_suffices(machine, command)
                          ? (uint16_t)(command->bit_size << 8 | atomic)
                          : 0;

    if (atomic < SF_COUNT(ops)) {
        data = apply(ops[atomic], command->bit_size, held, data, data);
    } else if (atomic == SF_IR_ATOMIC_COMPARE_EXCHANGE) {
        struct sf_ir_scalar equal = apply(SF_IR_OP_IEQ, command->bit_size, held, cells[command->sources[3]], data);

        data = apply(SF_IR_OP_BCSEL, command->bit_size, equal, data, held);
    }
    if (atomic != SF_IR_ATOMIC_LOAD)
        store(machine, &location, data, update);
    sf_ir_set_cell(machine, &cells[command->dest], old);
}

static void run_component(struct sf_ir_machine *machine, const struct sf_ir_command *command, uint32_t component)
{
    struct sf_ir_scalar *cells = machine->invocation->cells;
    bool loads = command->kind == SF_IR_DO_LOAD || command->kind == SF_IR_DO_BUFFER_LOAD;

    if (!loads && command->kind != SF_IR_DO_COPY && !(command->mask >> component & 1))
        return;

    struct location location = locate(machine, command, component, !loads);

    if (loads) {
        sf_ir_set_cell(machine, &cells[command->dest + component], load(machine, &location));
    } else if (command->kind == SF_IR_DO_COPY) {
        struct location from = in_variable(machine, command, 1, component, false);

        store(machine, &location, load(machine, &from), 0);
    } else {
        store(machine, &location, cells[command->sources[command->kind == SF_IR_DO_STORE ? 1 : 2] + component], 0);
    }
}

void sf_ir_access_memory(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    if (command->kind == SF_IR_DO_ATOMIC || command->kind == SF_IR_DO_BUFFER_ATOMIC) {
        run_atomic(machine, command);
    } else if (command->kind == SF_IR_DO_BUFFER_SIZE) {
        const struct sf_ir_bound_buffer *bound = find_buffer(machine, command);

        sf_ir_set_cell(machine, &machine->invocation->cells[command->dest],
                       bound ? (struct sf_ir_scalar){bound->buffer->size} : SF_IR_UNDEFINED_SCALAR);
    } else if (sf_ir_spend(machine, command->count / (machine->forks.count ? 1 : 8))) {
        for (uint32_t i = 0; i < command->count; i++)
            run_component(machine, command, i);
    }
}
