/* Runs a row of semantics: fetches and converts the sources, and rounds, clamps and writes the result. */
#include <math.h>

#include "core/base/floats.h"
#include "core/gpu/execute/machine.h"

enum { ROUND_TO_EVEN = 0, ROUND_TO_ZERO = 3, KEEPS_DENORMAL_SOURCES = 1, KEEPS_DENORMAL_RESULTS = 2 };

/* Singles have their own two bits of each mode; halves and doubles share theirs. */
static unsigned rounding(const struct sf_wave *wave, enum sf_value_type type)
{
    return wave->mode >> (type == F32 ? 0 : 2) & 3;
}

static unsigned denormals(const struct sf_wave *wave, const struct sf_alu *alu, enum sf_value_type type)
{
    if (alu->flags & KEEPS_DENORMALS)
        return KEEPS_DENORMAL_SOURCES;
    return alu->flags & (APPROXIMATE | FLUSHES_DENORMALS) && type == F32 ? 0 : wave->mode >> (type == F32 ? 4 : 6) & 3;
}

static uint64_t flushed(uint64_t bits, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);

    return (bits & (sign - 1)) >> sf_float_mantissa_bits(width) ? bits : bits & sign;
}

static void take_source(const struct sf_wave *wave, const struct sf_alu *alu, unsigned index, uint64_t registers,
                        struct sf_lane *lane)
{
    const struct sf_place *place = &alu->sources[index];
    unsigned width = sf_value_bits(place->type), slot = alu->flags & SWAPPED && index < 2 ? 1 - index : index;
    uint64_t bits = registers >> place->shift & sf_bit_mask(place->width), sign = (uint64_t)1 << (width - 1);

    if (place->extends_sign)
        bits = (uint64_t)sf_sign_extend(bits, place->width);
    bits &= sf_bit_mask(width) & ~(place->is_absolute ? sign : 0);
    bits ^= place->is_negated ? sign : 0;
    if (sf_value_is_float(place->type)) {
        if (!(denormals(wave, alu, place->type) & KEEPS_DENORMAL_SOURCES))
            bits = flushed(bits, width);
        lane->reals[slot] = sf_float_value(bits, width);
    }
    lane->bits[slot] = sf_value_is_signed(place->type) ? (uint64_t)sf_sign_extend(bits, width) : bits;
    if (slot == 0)
        lane->type = alu->flags & MIXED ? F32 : place->type;
}

static uint64_t approximated(struct sf_lane *lane, uint64_t bits, unsigned width)
{
    uint64_t error = width == 64 ? 1 << 29 : 1;
    double value = sf_float_value(bits, width);

    if (!isfinite(value) || (bits & sf_bit_mask(width - 1)) < error || (width < 64 && value == lane->real))
        return bits;
    lane->has_leeway = true;
    /* A step away from the true value would pass the bound of one unit. */
    if (lane->leaning == SF_LEANS_NOWHERE ||
        (width < 64 && (lane->leaning == SF_LEANS_LOW) == (fabs(value) < fabs(lane->real))))
        return bits;
    return lane->leaning == SF_LEANS_LOW ? bits - error : bits + error;
}

static uint64_t rounded(double value, unsigned width, unsigned mode)
{
    uint64_t bits = sf_float_bits(value, width);

    return bits - (mode == ROUND_TO_ZERO && fabs(sf_float_value(bits, width)) > fabs(value));
}

static uint64_t float_result(const struct sf_wave *wave, const struct sf_alu *alu, struct sf_lane *lane)
{
    enum sf_value_type type = alu->result.type;
    unsigned width = sf_value_bits(type), mode = rounding(wave, type);
    uint64_t bits = rounded(lane->real, width, mode), sign = (uint64_t)1 << (width - 1);

    if (alu->flags & APPROXIMATE)
        bits = approximated(lane, bits, width);
    if (alu->factor != 0)
        bits = rounded(sf_float_value(flushed(bits, width), width) * alu->factor + 0.0, width, mode);
    if (!(denormals(wave, alu, type) & KEEPS_DENORMAL_RESULTS))
        bits = flushed(bits, width);
    /* The guide does not settle the sign and payload of a NaN, or whether a clamp keeps -0. */
    if (alu->clamps ? bits == sign : isnan(lane->real)) {
        lane->has_leeway = true;
        if (lane->leaning == SF_LEANS_HIGH)
            return alu->clamps ? bits : bits ^ sign ^ 1;
    }
    if (!alu->clamps)
        return bits;

    double value = sf_float_value(bits, width);

    return value > 0 ? sf_float_bits(fmin(value, 1), width) : 0;
}

static uint64_t saturated(uint64_t value, enum sf_value_type type)
{
    int64_t high = (int64_t)sf_bit_mask(sf_value_bits(type) - sf_value_is_signed(type));
    int64_t low = sf_value_is_signed(type) ? -high - 1 : 0;

    return (uint64_t)SF_MIN(SF_MAX((int64_t)value, low), high);
}

/* `first` is the registers of the first source, which DPP may take from another lane. */
static uint64_t compute(struct sf_machine *machine, const struct sf_alu *alu, unsigned index, uint64_t first,
                        bool *flag)
{
    struct sf_lane lane = {.flag = *flag, .index = index, .detail = alu->detail, .leaning = machine->leaning};

    for (unsigned i = 0; i < alu->source_count; i++)
        take_source(machine->wave, alu, i, i ? sf_place_read(machine->wave, &alu->sources[i], index) : first, &lane);

    uint64_t result = alu->operation(&lane);

    if (sf_value_is_float(alu->result.type))
        result = float_result(machine->wave, alu, &lane);
    else if (alu->clamps)
        result = saturated(result, alu->result.type);
    machine->has_leeway |= lane.has_leeway;
    *flag = lane.flag;
    return result & sf_bit_mask(sf_value_bits(alu->result.type));
}

static void check_mode(struct sf_machine *machine, const struct sf_alu *alu)
{
    enum sf_value_type type = alu->result.type;
    unsigned mode = sf_value_is_float(type) ? rounding(machine->wave, type) : ROUND_TO_EVEN;

    if (mode != ROUND_TO_EVEN && (mode != ROUND_TO_ZERO || type == F64))
        sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the emulator lacks this rounding mode");
    /* Generations differ in whether they heed it then. */
    if (alu->factor != 0 && denormals(machine->wave, alu, type) & KEEPS_DENORMAL_RESULTS)
        sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the emulator lacks output modifiers where denormals are kept");
    if (alu->flags & HOLDS_HALVES && machine->wave->mode >> 6 != 3)
        sf_machine_stop(machine, SF_EXEC_CANNOT_RUN, "the emulator lacks packed conversions that flush halves");
}

void sf_run_scalar(struct sf_machine *machine)
{
    struct sf_wave *wave = machine->wave;
    const struct sf_alu *alu = machine->step->parts;
    bool flag = wave->scc;
    uint64_t result = compute(machine, alu, 0, sf_place_read(wave, &alu->sources[0], 0), &flag);

    check_mode(machine, alu);
    if (alu->flags & (SAVES_EXEC | WRITES_EXEC)) {
        uint64_t old = sf_place_read(wave, &alu->sources[1], 0);

        sf_place_write(machine, &alu->sources[1], 0, result);
        sf_place_write(machine, &alu->result, 0, alu->flags & SAVES_EXEC ? old : result);
    } else {
        sf_place_write(machine, &alu->result, 0, result);
    }
    if (alu->flags & (SCC_IF_NONZERO | SAVES_EXEC | WRITES_EXEC))
        wave->scc = result != 0;
    else if (alu->flags & FLAG_OUT)
        wave->scc = flag;
}

void sf_run_vector(struct sf_machine *machine)
{
    const struct sf_step *step = machine->step;
    uint64_t active = sf_active_lanes(machine), written = active, flags_out = 0, results[2][SF_MOST_LANES];

    for (unsigned part = 0; part < step->part_count; part++) {
        const struct sf_alu *alu = &step->parts[part];
        uint64_t flags_in = sf_place_read(machine->wave, &alu->flag_in, 0);

        check_mode(machine, alu);
        sf_for_lanes (lane, active) {
            int from = step->routing ? sf_route(step->routing, step->routing->from[lane], lane, active) : (int)lane;
            uint64_t first = from < 0 ? 0 : sf_place_read(machine->wave, &alu->sources[0], (unsigned)from);
            bool flag = flags_in >> lane & 1;

            results[part][lane] = compute(machine, alu, lane, first, &flag);
            written &= ~((uint64_t)(from == SF_NOT_WRITTEN) << lane);
            flags_out |= (uint64_t)flag << lane;
        }
    }
    for (unsigned part = 0; part < step->part_count; part++)
        sf_for_lanes (lane, written & active)
            sf_place_write(machine, &step->parts[part].result, lane, results[part][lane]);
    sf_place_write(machine, &step->parts->flag_out, 0, flags_out & written);
}
