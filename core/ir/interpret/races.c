/* Loads and stores by an invocation. Two invocations race when they touch one byte, one of them writes, and no barrier
 * orders them. A barrier orders buffers and images only within a workgroup, and only between coherent accesses.
 *
 * With a filling nothing races: the invocations run in one order, which is one of the permitted executions. */
#include "core/ir/interpret/machine.h"

#define SEVERAL_INVOCATIONS UINT32_MAX

enum { SEVERAL_VIEWS = UINT8_MAX };

static bool is_another(const struct sf_ir_machine *machine, uint32_t invocation)
{
    return invocation && invocation != machine->invocation->id;
}

static void add_invocation(const struct sf_ir_machine *machine, uint32_t *invocation)
{
    *invocation = is_another(machine, *invocation) ? SEVERAL_INVOCATIONS : machine->invocation->id;
}

static void pass_barriers(const struct sf_ir_machine *machine, struct sf_ir_traffic *traffic, uint32_t epoch,
                          bool is_coherent)
{
    traffic->is_unordered |= !is_coherent || (traffic->epoch && traffic->epoch < machine->group_start);
    if (traffic->is_unordered) {
        traffic->reader = traffic->was_read ? SEVERAL_INVOCATIONS : traffic->reader;
        traffic->writer = traffic->was_written ? SEVERAL_INVOCATIONS : traffic->writer;
        traffic->update = traffic->was_written ? 0 : traffic->update;
    } else if (traffic->epoch != epoch) {
        traffic->was_read |= traffic->reader != 0;
        traffic->was_written |= traffic->writer != 0;
        traffic->reader = traffic->writer = 0;
    }
    traffic->epoch = epoch;
}

/* The record for one byte of a location, and a key for it that is the same in every pass. */
static struct sf_ir_traffic *traffic_at(struct sf_ir_machine *machine, const struct sf_ir_location *location,
                                        uint32_t byte, uint64_t *key)
{
    enum sf_ir_memory_class memory = SF_IR_SHARED_MEMORY;
    struct sf_ir_traffic *traffic = location->traffic;

    if (location->bound) {
        memory = location->bound->buffer->kind == SF_BUFFER_IMAGE ? SF_IR_IMAGE_MEMORY : SF_IR_BUFFER_MEMORY;
        traffic = &sf_ir_byte_state(machine, location->bound, location->offset + byte)->traffic;
        *key = sf_pair(~(uint32_t)(location->bound - machine->buffers), location->offset + byte);
        pass_barriers(machine, traffic, machine->epochs[memory], location->access & SF_IR_COHERENT);
    } else {
        *key = sf_pair(machine->epochs[memory], location->offset);
        if (traffic->epoch != machine->epochs[memory])
            *traffic = (struct sf_ir_traffic){.epoch = machine->epochs[memory]};
    }
    machine->invocation->fenced &= ~(1u << memory);
    return traffic;
}

static uint32_t tracked_bytes(const struct sf_ir_machine *machine, const struct sf_ir_location *location)
{
    if (!machine->may_race)
        return 0;
    return location->bound && location->bound->pages ? location->size : location->traffic != NULL;
}

/* Variables on one descriptor must not overlap in what is written, unless they say that they may. */
static void check_view(struct sf_ir_machine *machine, const struct sf_ir_location *location, bool writes)
{
    uint8_t view = (uint8_t)(location->access / SF_IR_FIRST_VIEW);

    for (uint32_t i = 0; view && location->bound && location->bound->pages && i < location->size; i++) {
        struct sf_ir_byte_state *state = sf_ir_byte_state(machine, location->bound, location->offset + i);

        state->view = state->view && state->view != view ? SEVERAL_VIEWS : view;
        if (state->view == SEVERAL_VIEWS && (writes || state->store_size))
            sf_ir_stop(machine, SF_EXEC_UNDEFINED, "variables that are not Aliased overlap in a buffer");
    }
}

static struct sf_ir_scalar raced(struct sf_ir_machine *machine, struct sf_ir_scalar value)
{
    machine->run.has_choices = true;
    if (machine->options.filling)
        return value;
    return (struct sf_ir_scalar){value.bits, UINT64_MAX, value.history, value.undefined};
}

struct sf_ir_scalar sf_ir_load(struct sf_ir_machine *machine, const struct sf_ir_location *location)
{
    struct sf_ir_scalar value = sf_ir_peek(machine, location);
    bool races = false, is_foreign = true;
    uint64_t key;

    check_view(machine, location, false);
    for (uint32_t i = 0; i < tracked_bytes(machine, location); i++) {
        struct sf_ir_traffic *traffic = traffic_at(machine, location, i, &key);

        is_foreign &= is_another(machine, traffic->writer) && traffic->writer != SEVERAL_INVOCATIONS;
        if (is_another(machine, traffic->writer) || sf_map_get(machine->racy_reads, key))
            races = true;
        else
            add_invocation(machine, &traffic->reader);
    }
    if (races && is_foreign && location->bound && !(location->access & SF_IR_COHERENT) &&
        machine->options.filling == SF_FILLING_STALE && !machine->executable->shader->modes.has_vulkan_memory_model)
        value = (struct sf_ir_scalar){sf_buffer_get(location->bound->initial, location->offset, location->size)};
    return races ? raced(machine, value) : value;
}

void sf_ir_store(struct sf_ir_machine *machine, const struct sf_ir_location *location, struct sf_ir_scalar value,
                 uint16_t update)
{
    enum sf_ir_stage stage = machine->executable->shader->stage;
    bool races = false;
    uint64_t key;

    if (location->bound && machine->invocation->is_helper)
        return;
    check_view(machine, location, true);
    for (uint32_t i = 0; i < tracked_bytes(machine, location); i++) {
        struct sf_ir_traffic *traffic = traffic_at(machine, location, i, &key);

        if (is_another(machine, traffic->reader) && !machine->options.filling)
            sf_map_add(machine->racy_arena, machine->racy_reads, key);
        traffic->update = !traffic->writer || traffic->update == update ? update : 0;
        races |= is_another(machine, traffic->writer) && !traffic->update;
        add_invocation(machine, &traffic->writer);
    }
    /* It is usual for all invocations to write the same value to a shared output. */
    if (races && location->cell && (stage == SF_IR_TESS_CONTROL || stage == SF_IR_MESH) && !machine->options.filling)
        value = sf_ir_either(location->cell, &value, 0);
    else if (races)
        value = raced(machine, value);
    machine->run.has_choices |= races;
    if (machine->forks.count)
        sf_ir_log_write(machine, location);
    sf_ir_poke(machine, location, value);
}
