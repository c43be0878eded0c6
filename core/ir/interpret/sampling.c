/* Sampling, by Vulkan's chapter on image operations. Coordinates and levels of detail are ranges, so a result is the
 * hull of what every texel and level within them gives. A coordinate that is not known at all still gives a texel. */
#include <math.h>

#include "core/base/floats.h"
#include "core/exec/image.h"
#include "core/ir/interpret/machine.h"

/* The steps in which a device may hold a position between texels, and one between levels. */
#define SUBTEXEL_STEP (1.0 / (1 << SF_SUBTEXEL_BITS))
#define LEVEL_STEP 0x1p-4

struct range {
    double low, high;
};

#define ANYTHING ((struct range){-0x1p30, 0x1p30})

struct sampling {
    struct sf_ir_machine *machine;
    const struct sf_ir_image_use *use;
    const struct sf_buffer *image;
    struct sf_sampler sampler;
    unsigned axes;
    bool is_cube, is_float, is_poisoned;

    struct range place[3]; /* normalized; on a cube, within the face */
    struct range reference;
    uint32_t first_layer, last_layer;
    bool face_is_known;

    struct sf_ir_vector result;
    unsigned merged[SF_IR_MAX_COMPONENTS];
};

static struct range range_in(struct sampling *sampling, const struct sf_ir_scalar *cells, enum sf_ir_tex_role role,
                             unsigned component)
{
    struct sf_ir_scalar value =
        sf_ir_consume(sampling->machine, cells[sampling->use->roles[role] + component], 32, true);
    struct sf_ir_interval x;

    sampling->is_poisoned |= value.undefined;
    if (!sf_ir_interval_of(&value, 32, &x) || fmax(-x.low, x.high) > ANYTHING.high)
        return ANYTHING;
    return (struct range){x.low, x.high};
}

static struct range operand(struct sampling *sampling, enum sf_ir_tex_role role, unsigned component)
{
    return range_in(sampling, sampling->machine->invocation->cells, role, component);
}

static double farthest(struct range x)
{
    return fmax(fabs(x.low), fabs(x.high));
}

static double nearest(struct range x)
{
    return x.low > 0 ? x.low : fmax(-x.high, 0);
}

static struct range quotient(struct range x, struct range y)
{
    if (nearest(y) < 0x1p-30)
        return ANYTHING;

    double low = fmin(fmin(x.low / y.low, x.low / y.high), fmin(x.high / y.low, x.high / y.high));
    double high = fmax(fmax(x.low / y.low, x.low / y.high), fmax(x.high / y.low, x.high / y.high));
    double error = 0x1p-21 * fmax(fabs(low), fabs(high));

    return error > ANYTHING.high * 0x1p-21 ? ANYTHING : (struct range){low - error, high + error};
}

static struct range projected(struct sampling *sampling, const struct sf_ir_scalar *cells, enum sf_ir_tex_role role,
                              unsigned component)
{
    struct range x = range_in(sampling, cells, role, component);

    return sampling->use->roles[SF_IR_ROLE_PROJECTOR] ? quotient(x, range_in(sampling, cells, SF_IR_ROLE_PROJECTOR, 0))
                                                      : x;
}

static uint32_t clamped(double value, uint32_t count)
{
    return (uint32_t)fmin(fmax(value, 0), count - 1);
}

static void find_face(struct sampling *sampling)
{
    /* Per face, the axis and the sign of each of its two coordinates. */
    static const int across[SF_CUBE_FACES][2] = {{-3, -2}, {3, -2}, {1, 3}, {1, -3}, {1, -2}, {-1, -2}};
    struct range direction[3];
    unsigned major = 0;

    memcpy(direction, sampling->place, sizeof direction);
    for (unsigned axis = 1; axis < 3; axis++)
        major = farthest(direction[axis]) > farthest(direction[major]) ? axis : major;

    unsigned face = 2 * major + (direction[major].high < 0);

    sampling->face_is_known =
        nearest(direction[major]) > fmax(farthest(direction[(major + 1) % 3]), farthest(direction[(major + 2) % 3]));
    for (unsigned i = 0; i < 2; i++) {
        int axis = across[face][i];
        struct range x = quotient(direction[(axis < 0 ? -axis : axis) - 1],
                                  (struct range){nearest(direction[major]), farthest(direction[major])});

        sampling->place[i] = axis < 0 ? (struct range){0.5 - x.high / 2, 0.5 - x.low / 2}
                                      : (struct range){0.5 + x.low / 2, 0.5 + x.high / 2};
    }
    sampling->face_is_known &= sampling->first_layer == sampling->last_layer;
    sampling->first_layer = sampling->first_layer * SF_CUBE_FACES + face;
    sampling->last_layer = sampling->last_layer * SF_CUBE_FACES + face;
}

static void find_place(struct sampling *sampling)
{
    const struct sf_ir_scalar *cells = sampling->machine->invocation->cells;
    unsigned coordinates = sampling->is_cube ? 3 : sampling->axes;
    uint32_t layers = sampling->image->shape.layers / (sampling->is_cube ? SF_CUBE_FACES : 1);

    for (unsigned axis = 0; axis < coordinates; axis++)
        sampling->place[axis] = projected(sampling, cells, SF_IR_ROLE_COORD, axis);
    if (sampling->use->roles[SF_IR_ROLE_COMPARATOR])
        sampling->reference = projected(sampling, cells, SF_IR_ROLE_COMPARATOR, 0);
    if (sampling->use->type->image_flags & SF_IR_IMAGE_ARRAYED) {
        struct range layer = operand(sampling, SF_IR_ROLE_COORD, coordinates);

        sampling->first_layer = clamped(ceil(layer.low - 0.5), layers);
        sampling->last_layer = clamped(floor(layer.high + 0.5), layers);
    }
    if (sampling->is_cube)
        find_face(sampling);
}

/* A coordinate's change from one pixel to the next. Without a quad, the shader gives it. */
static struct range gradient(struct sampling *sampling, struct sf_ir_scalar *const *quad, unsigned direction,
                             unsigned axis)
{
    struct range all = {INFINITY, -INFINITY};

    if (!quad)
        return operand(sampling, direction ? SF_IR_ROLE_DDY : SF_IR_ROLE_DDX, axis);
    for (unsigned row = 0; row < 2; row++) {
        unsigned start = row << !direction;
        struct range from = projected(sampling, quad[start], SF_IR_ROLE_COORD, axis);
        struct range to = projected(sampling, quad[start + (1u << direction)], SF_IR_ROLE_COORD, axis);

        all = (struct range){fmin(all.low, to.low - from.high), fmax(all.high, to.high - from.low)};
    }
    return all;
}

/* The scale may be anything from the largest derivative to their sum times the root of 2. */
static struct range implicit_level(struct sampling *sampling, struct sf_ir_scalar *const *quad)
{
    const struct sf_image_shape *shape = &sampling->image->shape;
    struct range scale = {0, 0};
    double major = 0;

    for (unsigned axis = 0; sampling->is_cube && axis < 3; axis++)
        major = fmax(major, nearest(operand(sampling, SF_IR_ROLE_COORD, axis)));
    for (unsigned direction = 0; direction < 2; direction++) {
        double sum = 0;

        for (unsigned axis = 0; axis < (sampling->is_cube ? 3 : sampling->axes); axis++) {
            struct range change = gradient(sampling, quad, direction, axis);

            /* It may be a NaN, or have an infinite square, and then the other axes set no floor. */
            if (farthest(change) >= ANYTHING.high)
                return ANYTHING;
            /* On a cube's face, the changes along the axes may cancel, or add up. */
            sum += farthest(change) * (sampling->is_cube ? shape->size[0] / fmax(major, 0x1p-60) : shape->size[axis]);
            scale.low = sampling->is_cube ? 0 : fmax(scale.low, nearest(change) * shape->size[axis]);
        }
        scale.high = fmax(scale.high, sqrt(2) * sum);
    }
    return (struct range){log2(fmax(scale.low, 0x1p-60)) - LEVEL_STEP, log2(fmax(scale.high, 0x1p-60)) + LEVEL_STEP};
}

static struct range find_level(struct sampling *sampling, enum sf_ir_tex_op op, struct sf_ir_scalar *const *quad)
{
    const uint32_t *roles = sampling->use->roles;
    struct range level = {0, 0};

    if (roles[SF_IR_ROLE_LOD])
        level = operand(sampling, SF_IR_ROLE_LOD, 0);
    else if (op != SF_IR_TEX_GATHER)
        level = implicit_level(sampling, quad);
    if (roles[SF_IR_ROLE_BIAS]) {
        struct range bias = operand(sampling, SF_IR_ROLE_BIAS, 0);

        /* A device may clamp a bias to as little as 2. */
        level = (struct range){level.low + fmin(bias.low, 2), level.high + fmax(bias.high, -2)};
    }
    if (roles[SF_IR_ROLE_MIN_LOD]) {
        struct range least = operand(sampling, SF_IR_ROLE_MIN_LOD, 0);

        level = (struct range){fmax(level.low, least.low), fmax(level.high, least.high)};
    }
    return level;
}

static uint32_t wrapped(const struct sampling *sampling, int64_t index, uint32_t size)
{
    int64_t period = sampling->sampler.address_mode == SF_MIRRORED_REPEAT ? 2 * (int64_t)size : size;
    int64_t within = (index % period + period) % period;

    if (sampling->is_cube || sampling->sampler.address_mode == SF_CLAMP_TO_EDGE)
        return clamped((double)index, size);
    return (uint32_t)(within < size ? within : period - 1 - within);
}

/* With a depth comparison, the answer to that. */
static struct sf_ir_scalar texel_at(const struct sampling *sampling, uint32_t level, uint32_t layer,
                                    const int64_t index[3], unsigned component)
{
    const struct sf_image_shape *shape = &sampling->image->shape;
    uint32_t place[3];

    for (unsigned axis = 0; axis < 3; axis++)
        place[axis] = wrapped(sampling, index[axis], sf_image_extent(shape, level, axis));

    uint64_t bits = sf_buffer_get(sampling->image, sf_texel_offset(shape, level, layer, place, 0) + 4 * component, 4);
    double depth = sf_float_value(bits, 32);

    if (!sampling->use->roles[SF_IR_ROLE_COMPARATOR])
        return (struct sf_ir_scalar){bits};
    if (sampling->reference.high < depth || sampling->reference.low > depth)
        return (struct sf_ir_scalar){
            sf_float_bits((sampling->reference.high < depth) == (sampling->sampler.compare == SF_COMPARE_LESS), 32)};
    return sf_ir_between(0, 1, 32);
}

static void merge(struct sampling *sampling, unsigned component, struct sf_ir_scalar value)
{
    struct sf_ir_scalar *result = &sampling->result.at[component];

    *result = sampling->merged[component]++ ? sf_ir_either(result, &value, 32) : value;
}

/* The texels of one level that may be read, before wrapping. */
struct footprint {
    uint32_t level, first_layer, last_layer;
    struct range position[3]; /* in texels, with whole numbers at their corners, or for a filter at their centres */
    int64_t first[3], last[3];
};

static struct footprint find_footprint(struct sampling *sampling, uint32_t level, enum sf_ir_tex_role offsets,
                                       bool is_wide)
{
    struct footprint footprint = {level, sampling->first_layer, sampling->last_layer};
    bool leaves_face = sampling->is_cube && !sampling->face_is_known;

    for (unsigned axis = 0; axis < sampling->axes; axis++) {
        uint32_t size = sf_image_extent(&sampling->image->shape, level, axis), cell = sampling->use->roles[offsets];
        struct sf_ir_scalar offset =
            cell ? sampling->machine->invocation->cells[cell + axis] : (struct sf_ir_scalar){0};
        struct range x = offset.open ? ANYTHING : sampling->place[axis];
        double shift = (double)sf_sign_extend(offset.bits, 32) - (is_wide ? 0.5 : 0);
        double slack = SUBTEXEL_STEP + farthest(x) * size * 0x1p-22;

        /* Offsets beyond the limits that every device has are undefined. */
        sampling->is_poisoned |=
            offset.undefined || sf_sign_extend(offset.bits, 32) < -8 || sf_sign_extend(offset.bits, 32) > 7;
        footprint.position[axis] = (struct range){x.low * size + shift - slack, x.high * size + shift + slack};
        footprint.first[axis] = (int64_t)floor(footprint.position[axis].low);
        footprint.last[axis] = (int64_t)floor(footprint.position[axis].high) + is_wide;
        leaves_face |= sampling->is_cube && is_wide && (footprint.first[axis] < 0 || footprint.last[axis] >= size);
    }
    for (unsigned axis = 0; axis < sampling->axes; axis++) {
        uint32_t size = sf_image_extent(&sampling->image->shape, level, axis);

        if (leaves_face || footprint.last[axis] - footprint.first[axis] > (int64_t)size + 2) {
            footprint.position[axis] = ANYTHING;
            footprint.first[axis] = 0;
            footprint.last[axis] = size - 1;
        }
    }
    if (leaves_face) {
        footprint.first_layer -= footprint.first_layer % SF_CUBE_FACES;
        footprint.last_layer += SF_CUBE_FACES - 1 - footprint.last_layer % SF_CUBE_FACES;
    }
    return footprint;
}

static struct sf_ir_scalar hull_of(struct sampling *sampling, const struct footprint *footprint, unsigned component)
{
    struct sf_ir_scalar all = texel_at(sampling, footprint->level, footprint->first_layer, footprint->first, component);
    uint64_t count = 0;
    int64_t at[3];

    for (uint32_t layer = footprint->first_layer; layer <= footprint->last_layer; layer++)
        for (at[2] = footprint->first[2]; at[2] <= footprint->last[2]; at[2]++)
            for (at[1] = footprint->first[1]; at[1] <= footprint->last[1]; at[1]++)
                for (at[0] = footprint->first[0];
                     at[0] <= footprint->last[0] && sf_ir_spend(sampling->machine, count % 4 == 3); at[0]++) {
                    struct sf_ir_scalar texel =
                        count++ ? texel_at(sampling, footprint->level, layer, at, component) : all;

                    all = count > 1 ? sf_ir_either(&all, &texel, 32) : all;
                }
    return all;
}

/* The blend at the middle of the position's range. Within that range it moves by no more than the texels differ. */
static struct sf_ir_scalar blend(struct sampling *sampling, const struct footprint *footprint, unsigned component)
{
    struct sf_ir_scalar all = hull_of(sampling, footprint, component);
    struct sf_ir_interval spread;
    double sum = 0, reach = 0;

    if (!sf_ir_interval_of(&all, 32, &spread))
        return (struct sf_ir_scalar){all.bits, UINT32_MAX};
    for (unsigned axis = 0; axis < sampling->axes; axis++)
        reach += (footprint->position[axis].high - footprint->position[axis].low) / 2;

    double rounding = 0x1p-20 * fmax(fabs(spread.low), fabs(spread.high));

    /* How comparisons are weighted is up to the device. */
    if (reach >= 1 || footprint->first_layer != footprint->last_layer || sampling->use->roles[SF_IR_ROLE_COMPARATOR])
        return sf_ir_between(spread.low - rounding, spread.high + rounding, 32);
    for (unsigned corner = 0; corner < 1u << sampling->axes; corner++) {
        int64_t at[3] = {0};
        double weight = 1;

        for (unsigned axis = 0; axis < sampling->axes; axis++) {
            double middle = (footprint->position[axis].low + footprint->position[axis].high) / 2;

            at[axis] = (int64_t)floor(middle) + (corner >> axis & 1);
            weight *= 1 - fabs(middle - (double)at[axis]);
        }
        sum += weight *
               sf_float_value(texel_at(sampling, footprint->level, footprint->first_layer, at, component).bits, 32);
    }
    reach *= spread.high - spread.low;
    return sf_ir_between(fmax(sum - reach, spread.low) - rounding, fmin(sum + reach, spread.high) + rounding, 32);
}

static void gather(struct sampling *sampling, uint32_t level)
{
    /* Which corner of the four gives each component. With four offsets, each is the lowest corner of its own. */
    static const uint8_t corners[SF_IR_MAX_COMPONENTS] = {2, 3, 1, 0};
    const uint32_t *roles = sampling->use->roles;
    struct sf_ir_scalar chosen = roles[SF_IR_ROLE_COMPONENT]
                                     ? sampling->machine->invocation->cells[roles[SF_IR_ROLE_COMPONENT]]
                                     : (struct sf_ir_scalar){0};
    bool has_four = roles[SF_IR_ROLE_OFFSET1] != 0;

    sampling->is_poisoned |= chosen.open || chosen.bits >= SF_IR_MAX_COMPONENTS;
    for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++) {
        struct footprint footprint = find_footprint(sampling, level, SF_IR_ROLE_OFFSET + (has_four ? i : 0), true);

        for (unsigned axis = 0; axis < sampling->axes; axis++) {
            bool is_upper = !has_four && corners[i] >> axis & 1;

            if (footprint.position[axis].low == ANYTHING.low)
                continue;
            footprint.first[axis] += is_upper;
            footprint.last[axis] -= !is_upper;
        }
        merge(sampling, i, hull_of(sampling, &footprint, chosen.bits % SF_IR_MAX_COMPONENTS));
    }
}

static void sample_levels(struct sampling *sampling, const struct sf_ir_command *command, struct range level)
{
    uint32_t levels = sampling->image->shape.levels, last = clamped(floor(level.high + LEVEL_STEP + 0.5), levels);
    bool is_linear = sampling->sampler.linear && sampling->is_float;

    /* Integers cannot be filtered. */
    sampling->is_poisoned |= sampling->sampler.linear && !sampling->is_float && command->instr->op != SF_IR_TEX_GATHER;
    for (uint32_t i = clamped(ceil(level.low - LEVEL_STEP - 0.5), levels); i <= last; i++) {
        if (command->instr->op == SF_IR_TEX_GATHER) {
            gather(sampling, i);
            continue;
        }

        struct footprint footprint = find_footprint(sampling, i, SF_IR_ROLE_OFFSET, is_linear);

        for (unsigned component = 0; component < command->count; component++)
            merge(sampling, component, (is_linear ? blend : hull_of)(sampling, &footprint, component));
    }
}

void sf_ir_sample(struct sf_ir_machine *machine, const struct sf_ir_command *command, struct sf_ir_scalar *const *quad)
{
    const struct sf_ir_type *type = command->image->type;
    struct sf_ir_bound_buffer *image, *sampler;

    sf_ir_resource_of(machine, command->image->image, SF_BUFFER_IMAGE, &image);
    sf_ir_resource_of(machine, command->image->sampler, SF_BUFFER_SAMPLER, &sampler);
    /* An image that has been written, or has a format of its own, is a storage image on the same descriptor. */
    if (!sampler || !sf_ir_image_fits(image, type) || image->buffer->unpromised || image->buffer->shape.format ||
        type->dim > SF_IR_DIM_CUBE || type->image_flags & SF_IR_IMAGE_MULTISAMPLED) {
        sf_ir_set_result(machine, command, SF_IR_OPEN_SCALAR);
        return;
    }

    struct sampling sampling = {machine,
                                command->image,
                                image->buffer,
                                sampler->buffer->sampler,
                                sf_image_axes(type->dim),
                                type->dim == SF_IR_DIM_CUBE,
                                type->element->base == SF_IR_FLOAT};
    struct range level = find_level(&sampling, command->instr->op, quad);
    uint32_t levels = image->buffer->shape.levels;

    if (command->instr->op == SF_IR_TEX_QUERY_LOD) {
        for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS; i++)
            sampling.result.at[i] = level.low > -16 ? sf_ir_between(level.low, level.high, 32) : SF_IR_OPEN_SCALAR;
        sampling.result.at[0] = sf_ir_between(clamped(floor(level.low), levels), clamped(ceil(level.high), levels), 32);
    } else {
        find_place(&sampling);
        sample_levels(&sampling, command, level);
    }
    for (unsigned i = 0; i < command->count; i++)
        sf_ir_set_cell(machine, &machine->invocation->cells[command->dest + i],
                       sampling.is_poisoned ? (struct sf_ir_scalar){.open = UINT32_MAX, .undefined = true}
                                            : sampling.result.at[i]);
}
