/* Writes to registers, now or at the wait for a load, and the poison that they hold until then. */
#include "core/gpu/execute/machine.h"

void sf_machine_stop(struct sf_machine *machine, enum sf_exec_outcome outcome, const char *reason)
{
    if (machine->execution.outcome != SF_EXEC_FINISHED)
        return;
    machine->execution.outcome = outcome;
    machine->execution.reason = reason;
    machine->execution.is_certain = outcome == SF_EXEC_UNDEFINED;
}

uint32_t sf_poison(struct sf_machine *machine)
{
    if (machine->filling == SF_FILLING_ZEROS)
        return 0;
    return machine->filling == SF_FILLING_ONES ? UINT32_MAX : (uint32_t)sf_mix(++machine->noise);
}

void sf_fill_with_poison(struct sf_machine *machine, void *data, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word = sf_poison(machine);

        memcpy((uint8_t *)data + at, &word, SF_MIN(size - at, sizeof word));
    }
}

static void write_word(struct sf_machine *machine, const struct sf_place *place, unsigned offset, unsigned lane,
                       uint32_t bits)
{
    unsigned index = place->index + offset;
    bool is_vector = place->kind == SF_PLACE_VGPR;
    uint32_t *word = is_vector ? &machine->wave->vgprs[index][lane] : &machine->wave->sgprs[index];

    if (place->width && place->width < 32) {
        uint32_t mask = (uint32_t)sf_bit_mask(place->width) << place->shift;

        if (place->unused == SF_UNUSED_SEXT)
            bits = (uint32_t)sf_sign_extend(bits, place->width) << place->shift;
        else
            bits = (bits << place->shift & mask) | (place->unused == SF_UNUSED_PRESERVE ? *word & ~mask : 0);
    }
    *word = bits;
    if (is_vector && index >= machine->kernel->first_shared_vgpr)
        machine->wave->vgprs[index][lane ^ 32] = bits;
}

void sf_place_write(struct sf_machine *machine, const struct sf_place *place, unsigned lane, uint64_t value)
{
    for (unsigned i = 0; i < place->count; i++, value >>= 32)
        write_word(machine, place, i, lane, (uint32_t)value);
}

static uint32_t pending_word(const struct sf_pending *pending, enum sf_counter counter, unsigned offset, unsigned lane)
{
    return pending->words[counter == SF_COUNTER_SCALAR ? offset : offset * SF_MOST_LANES + lane];
}

void sf_wait(struct sf_machine *machine, enum sf_counter counter, unsigned most_pending)
{
    struct sf_queue *queue = &machine->wave->queues[counter];

    for (; queue->count > most_pending; queue->count--, queue->first = (queue->first + 1) % SF_MOST_PENDING) {
        const struct sf_pending *pending = queue->items[queue->first];

        for (unsigned i = 0; i < pending->result.count; i++)
            sf_for_lanes (lane, pending->lanes)
                write_word(machine, &pending->result, i, lane, pending_word(pending, counter, i, lane));
    }
}

struct sf_pending *sf_issue(struct sf_machine *machine, enum sf_counter counter, struct sf_place result, uint64_t lanes)
{
    struct sf_queue *queue = &machine->wave->queues[counter];

    sf_wait(machine, counter, SF_MOST_PENDING - 1);
    /* Keeps to the items that are already made. */
    if (!queue->count)
        queue->first = 0;

    struct sf_pending **item = &queue->items[(queue->first + queue->count++) % SF_MOST_PENDING];

    if (!*item)
        *item = sf_alloc_uninitialised(machine->arena, 1, sizeof **item);
    (*item)->result = result;
    (*item)->lanes = lanes;
    return *item;
}

void sf_poison_result(struct sf_machine *machine, const struct sf_pending *pending)
{
    for (unsigned i = 0; i < pending->result.count; i++)
        sf_for_lanes (lane, pending->lanes)
            write_word(machine, &pending->result, i, lane, sf_poison(machine));
}

uint64_t sf_hash_pending(const struct sf_queue *queue, enum sf_counter counter)
{
    uint64_t hash = queue->count;

    for (unsigned item = 0; item < queue->count; item++) {
        const struct sf_pending *pending = queue->items[(queue->first + item) % SF_MOST_PENDING];

        for (unsigned i = 0; i < pending->result.count; i++)
            sf_for_lanes (lane, pending->lanes)
                hash = sf_mix(hash + sf_pair(pending->result.index + i, pending_word(pending, counter, i, lane)));
    }
    return hash;
}
