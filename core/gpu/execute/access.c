/* Runs loads, stores and atomics, a word at a time. Memory changes at once; only a load's result is late. */
#include <math.h>

#include "core/base/floats.h"
#include "core/gpu/execute/machine.h"

/* Where one word, or less, of an access falls. */
struct target {
    uint8_t *bytes;     /* NULL when there is no memory, so that a store is dropped */
    bool reads_as_zero; /* otherwise such a load gives poison */
};

/* Takes the less likely of two readings of the guide when the run leans high. */
static uint64_t either(struct sf_machine *machine, uint64_t likely, uint64_t other)
{
    machine->has_leeway |= likely != other;
    return machine->leaning == SF_LEANS_HIGH ? other : likely;
}

/* Only raw buffers are modelled: no stride, no swizzle, no lane added, and a range in bytes. */
static struct target in_buffer(struct sf_machine *machine, const struct sf_access *access, uint64_t offset,
                               unsigned size)
{
    const uint32_t *words = &machine->wave->sgprs[access->base.index];
    /* ACO reaches constant data by the program counter, whose sign then fills the fields for stride and swizzle. Its
     * code has long relied on these being ignored where there is no index. */
    bool is_raw = (words[1] >> 16 == 0 || words[1] >> 15 == 0x1ffff) && !(words[3] >> 23 & 1) && words[3] >> 28 == 3;

    /* Of a word that lies across the end, only vector memory from GFX11 on is known to check the last byte. */
    bool is_sure = access->space == SF_SPACE_BUFFER && machine->kernel->gfx >= SF_GFX11;
    bool is_outside = offset + size > words[2];

    if (!words[2] || (is_raw && (is_sure ? is_outside : either(machine, is_outside, offset >= words[2]))))
        return (struct target){NULL, true};
    if (is_raw)
        return (struct target){sf_memory_at(machine, sf_pair(words[1], words[0]) + offset, size, access->is_load)};
    sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the emulator lacks buffers that are not raw");
    return (struct target){0};
}

static struct target locate(struct sf_machine *machine, unsigned lane, int64_t constant, unsigned size)
{
    const struct sf_access *access = machine->step->access;
    const struct sf_kernel *kernel = machine->kernel;
    uint64_t base = sf_place_read(machine->wave, &access->base, 0);
    uint64_t scalar = (uint32_t)sf_place_read(machine->wave, &access->scalar_offset, 0);
    uint64_t offset = sf_place_read(machine->wave, &access->vector_offset, lane) + (uint64_t)constant;
    uint64_t whole = ~(uint64_t)(size - 1);

    switch (access->space) {
    case SF_SPACE_SCALAR:
    case SF_SPACE_SCALAR_BUFFER:
        /* The low bits are ignored, either of the sum or of each part. */
        offset = either(machine, (scalar + offset) & whole, (scalar & whole) + (offset & whole));
        if (access->space == SF_SPACE_SCALAR)
            return (struct target){sf_memory_at(machine, (base & whole) + offset, size, true)};
        return in_buffer(machine, access, either(machine, offset, (uint32_t)offset), size);
    case SF_SPACE_BUFFER:
        return in_buffer(machine, access, either(machine, scalar + offset, (uint32_t)(scalar + offset)), size);
    case SF_SPACE_GLOBAL:
        return (struct target){sf_memory_at(machine, base + offset, size, access->is_load)};
    case SF_SPACE_SCRATCH:
        offset = (uint32_t)(base + offset);
        if (offset + size <= kernel->scratch)
            return (struct target){machine->wave->scratch + (size_t)lane * kernel->scratch + offset};
        if (!access->is_load)
            sf_stop_at_wild_access(machine, "stores outside its scratch memory");
        return (struct target){0};
    default:
        offset = (uint32_t)(offset + (access->is_by_lane ? (uint16_t)machine->wave->sgprs[SF_M0] + lane * 4 : 0));
        return (struct target){offset + size <= kernel->lds ? machine->lds + offset : NULL, true};
    }
}

static uint64_t load(struct sf_machine *machine, struct target target, unsigned size)
{
    uint64_t value = 0;

    if (!target.bytes)
        return target.reads_as_zero ? 0 : sf_poison(machine) & sf_bit_mask(size * 8);
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)target.bytes[i] << i * 8;
    return value;
}

static void store(struct sf_machine *machine, struct target target, unsigned size, uint64_t value)
{
    for (unsigned i = 0; target.bytes && i < size; i++) {
        machine->changes += target.bytes[i] != (uint8_t)(value >> i * 8);
        target.bytes[i] = (uint8_t)(value >> i * 8);
        if (&target.bytes[i] == machine->watched)
            machine->last_store = machine->step;
    }
}

/* Memory has float units of its own, whose way with NaNs and denormals differs between generations. */
static bool is_ordinary(uint64_t bits, unsigned width)
{
    return !(bits & sf_bit_mask(width - 1)) ||
           ((bits & sf_bit_mask(width - 1)) >> sf_float_mantissa_bits(width) && !isnan(sf_float_value(bits, width)));
}

static uint64_t run_atomic(struct sf_machine *machine, unsigned index)
{
    const struct sf_access *access = machine->step->access;
    unsigned width = access->size * 8;
    struct target target = locate(machine, index, access->offsets[0], access->size);
    struct sf_lane lane = {{load(machine, target, access->size), sf_place_read(machine->wave, &access->data[0], index),
                            sf_place_read(machine->wave, &access->data[1], index)},
                           .type = access->type};

    for (unsigned i = 0; i < 2; i++) {
        lane.reals[i] = sf_float_value(lane.bits[i], width);
        if (sf_value_is_signed(access->type))
            lane.bits[i] = (uint64_t)sf_sign_extend(lane.bits[i], width);
    }

    uint64_t result = access->atomic(&lane);

    if (sf_value_is_float(access->type)) {
        result = sf_float_bits(lane.real, width);
        if (!is_ordinary(lane.bits[0], width) || !is_ordinary(lane.bits[1], width) || !is_ordinary(result, width))
            sf_machine_stop(machine, SF_EXEC_UNDECIDED, "a float atomic meets a NaN or a denormal");
    }
    store(machine, target, access->size, result);
    return lane.bits[0];
}

/* Puts the words of the result `stride` apart. */
static void run_lane(struct sf_machine *machine, unsigned lane, uint32_t *words, size_t stride)
{
    const struct sf_access *access = machine->step->access;
    unsigned size = SF_MIN(access->size, 4);

    if (access->atomic) {
        uint64_t old = run_atomic(machine, lane);

        words[0] = (uint32_t)old;
        words[stride] = (uint32_t)(old >> 32);
        return;
    }
    for (unsigned piece = 0; piece < access->pieces; piece++) {
        const struct sf_place *data = &access->data[piece];

        for (unsigned at = 0; at < access->size; at += 4) {
            struct target target = locate(machine, lane, access->offsets[piece] + at, size);

            if (!access->is_load) {
                store(machine, target, size, machine->wave->vgprs[data->index + at / 4][lane] >> data->shift);
                continue;
            }

            uint64_t value = load(machine, target, size);

            words[(piece * access->size + at) / 4 * stride] =
                (uint32_t)(access->is_signed ? (uint64_t)sf_sign_extend(value, size * 8) : value);
        }
    }
}

void sf_run_access(struct sf_machine *machine)
{
    const struct sf_access *access = machine->step->access;
    bool is_scalar = access->space == SF_SPACE_SCALAR || access->space == SF_SPACE_SCALAR_BUFFER;
    uint64_t lanes = is_scalar ? 1 : sf_active_lanes(machine);
    struct sf_pending unreturned, *pending = &unreturned;

    /* Stores to the LDS count with its loads. Other stores have a counter of their own. */
    if (is_scalar)
        pending = sf_issue(machine, SF_COUNTER_SCALAR, access->result, lanes);
    else if (access->space == SF_SPACE_LDS)
        pending = sf_issue(machine, SF_COUNTER_LDS, access->result, lanes);
    else if (access->result.count)
        pending = sf_issue(machine, SF_COUNTER_VECTOR, access->result, lanes);
    for (unsigned turn = 0; turn < SF_MOST_LANES; turn++) {
        unsigned lane = sf_in_turn(machine, turn, SF_MOST_LANES);

        if (lanes >> lane & 1)
            run_lane(machine, lane, pending->words + lane, is_scalar ? 1 : SF_MOST_LANES);
    }
    if (pending != &unreturned)
        sf_poison_result(machine, pending);
}
