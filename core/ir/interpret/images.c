/* Image instructions that name a texel by integers, and queries. As with robustImageAccess, which Vulkan 1.3 requires,
 * a write outside the image has no effect, and a read there gives an undefined value. A texel buffer
 * has only the robustness of buffers, under which such a write may land anywhere in it. */
#include <math.h>

#include "core/base/floats.h"
#include "core/exec/image.h"
#include "core/ir/interpret/machine.h"

const struct sf_ir_variable *sf_ir_resource_of(struct sf_ir_machine *machine, struct sf_ir_pointer pointer,
                                               enum sf_buffer_kind kind, struct sf_ir_bound_buffer **bound)
{
    struct sf_ir_scalar handle = sf_ir_load_handle(machine, pointer);
    uint64_t number = (handle.bits - SF_IR_OPAQUE_ADDRESS) / SF_IR_RESOURCE_SPAN - 1;

    *bound = NULL;
    if (handle.open || number >= machine->executable->needs.resources.count) {
        sf_ir_stop(machine, handle.undefined ? SF_EXEC_UNDEFINED : SF_EXEC_UNDECIDED,
                   "it is not known which image it uses");
        return NULL;
    }

    const struct sf_ir_variable *variable = machine->executable->needs.resources.data[number];
    const struct sf_buffer *buffer =
        sf_launch_find(machine->launch, kind, (uint32_t)SF_MAX(variable->set, 0),
                       (uint32_t)SF_MAX(variable->binding, 0), handle.bits % SF_IR_RESOURCE_SPAN);

    if (buffer)
        *bound = &machine->buffers[buffer - machine->launch->buffers.data];
    else if (handle.bits % SF_IR_RESOURCE_SPAN)
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "it uses an image or a sampler that the launch does not have");
    return variable;
}

bool sf_ir_image_fits(const struct sf_ir_bound_buffer *image, const struct sf_ir_type *type)
{
    const struct sf_image_shape *shape = image ? &image->buffer->shape : NULL;

    return shape && shape->dim == type->dim &&
           (shape->samples > 1) == ((type->image_flags & SF_IR_IMAGE_MULTISAMPLED) != 0) &&
           (type->dim != SF_IR_DIM_CUBE || shape->layers % SF_CUBE_FACES == 0);
}

struct access {
    struct sf_ir_machine *machine;
    const struct sf_ir_command *command;
    struct sf_ir_bound_buffer *image;
    struct sf_ir_scalar doubt; /* all the operands' open bits and poison together */
};

static uint32_t integer(struct access *access, enum sf_ir_tex_role role, unsigned component)
{
    uint32_t cell = access->command->image->roles[role];
    struct sf_ir_scalar value = cell ? access->machine->invocation->cells[cell + component] : (struct sf_ir_scalar){0};

    value = sf_ir_consume(access->machine, value, 32, false);
    access->doubt.open |= value.open ? UINT32_MAX : 0;
    access->doubt.undefined |= value.undefined;
    return (uint32_t)value.bits;
}

/* False when it lies outside the image. */
static bool find_texel(struct access *access, uint32_t *offset)
{
    const struct sf_ir_type *type = access->command->image->type;
    const struct sf_image_shape *shape = &access->image->buffer->shape;
    unsigned axes = sf_image_axes(type->dim);
    bool has_layer = type->image_flags & SF_IR_IMAGE_ARRAYED || type->dim == SF_IR_DIM_CUBE;
    uint32_t level = integer(access, SF_IR_ROLE_LOD, 0), sample = integer(access, SF_IR_ROLE_SAMPLE, 0), place[3] = {0};
    uint32_t layer = has_layer ? integer(access, SF_IR_ROLE_COORD, axes) : 0;
    bool is_inside = level < shape->levels && sample < shape->samples && layer < shape->layers;

    for (unsigned axis = 0; axis < axes; axis++) {
        place[axis] = integer(access, SF_IR_ROLE_COORD, axis) + integer(access, SF_IR_ROLE_OFFSET, axis);
        if (type->dim == SF_IR_DIM_SUBPASS)
            place[axis] += sf_fragment_pixel(access->machine->invocation->local, axis);
        is_inside = is_inside && place[axis] < sf_image_extent(shape, level, axis);
    }
    *offset = is_inside ? sf_texel_offset(shape, level, layer, place, sample) : 0;
    return is_inside;
}

/* What a component holds once the format has taken it. A conversion may go to either neighbour. */
static struct sf_ir_scalar encode(struct sf_texel_format format, unsigned component, struct sf_ir_scalar value)
{
    unsigned bits = format.bits[component];
    struct sf_ir_interval x;

    if (bits == 32 && format.encoding != SF_TEXEL_FLOAT)
        return value;
    if (format.encoding == SF_TEXEL_UINT || format.encoding == SF_TEXEL_SINT) {
        bool fits = format.encoding == SF_TEXEL_UINT
                        ? value.bits <= sf_bit_mask(bits)
                        : sf_sign_extend(value.bits, bits) == sf_sign_extend(value.bits, 32);

        return fits && !value.open ? value : (struct sf_ir_scalar){value.bits, UINT32_MAX, .undefined = true};
    }
    if (!sf_ir_interval_of(&value, 32, &x))
        return (struct sf_ir_scalar){value.bits, UINT32_MAX, .undefined = value.undefined};
    if (bits == 32)
        return sf_ir_apply(SF_IR_OP_FNEG, 32, sf_ir_apply(SF_IR_OP_FNEG, 32, value, value), value);
    if (format.encoding == SF_TEXEL_FLOAT) {
        double farthest = fmax(fabs(x.low), fabs(x.high));
        /* Five bits are the exponent's. Only a half has a sign. */
        double step = ldexp(farthest, bits == 16 ? -10 : 5 - (int)bits) + 0x1p-14, least = bits == 16 ? -INFINITY : 0;

        return farthest < 0x1p15 ? sf_ir_between(fmax(x.low - step, least), fmax(x.high + step, least), 32)
                                 : SF_IR_OPEN_SCALAR;
    }

    double least = format.encoding == SF_TEXEL_SNORM ? -1 : 0, unit = (double)sf_bit_mask(bits - (least < 0));

    return sf_ir_between(floor(fmin(fmax(x.low, least), 1) * unit) / unit - 0x1p-21,
                         ceil(fmin(fmax(x.high, least), 1) * unit) / unit + 0x1p-21, 32);
}

static struct sf_ir_scalar decode(struct sf_texel_format format, struct sf_ir_scalar held)
{
    double value = sf_float_value(held.bits, 32);

    /* A normalized value is read by a division. */
    if (!held.open && (format.encoding == SF_TEXEL_UNORM || format.encoding == SF_TEXEL_SNORM) && value != trunc(value))
        return sf_ir_between(value - 0x1p-21, value + 0x1p-21, 32);
    return held;
}

static void access_texel(struct access *access, uint32_t coherence)
{
    const struct sf_ir_command *command = access->command;
    struct sf_ir_machine *machine = access->machine;
    struct sf_ir_scalar *cells = machine->invocation->cells;
    struct sf_texel_format format = sf_texel_format_of(access->image->buffer->shape.format);
    struct sf_ir_location location = {.bound = access->image, .size = 4, .access = coherence};
    bool is_intrinsic = command->instr->kind == SF_IR_INTRINSIC, is_inside = find_texel(access, &location.offset);
    bool is_float = command->image->type->element->base == SF_IR_FLOAT;
    bool writes = is_intrinsic && command->instr->op != SF_IR_IMAGE_LOAD;

    if (access->doubt.open && writes) {
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "it writes a texel that is not promised");
    } else if (!is_inside && writes && access->image->buffer->shape.dim == SF_IR_DIM_BUFFER) {
        sf_ir_misbehave(machine, "it writes outside a texel buffer");
    } else if (access->doubt.open || !is_inside) {
        sf_ir_set_result(machine, command,
                         access->doubt.open ? (struct sf_ir_scalar){.open = UINT32_MAX, .undefined = true}
                                            : SF_IR_UNDEFINED_SCALAR);
    } else if (is_intrinsic && command->instr->op == SF_IR_IMAGE_ATOMIC) {
        sf_ir_update_atomically(machine, command, &location);
    } else if (is_intrinsic && command->instr->op == SF_IR_IMAGE_STORE) {
        /* A shader that names no format may have integers. */
        format.encoding = is_float || format.encoding != SF_TEXEL_FLOAT ? format.encoding : SF_TEXEL_UINT;
        for (unsigned i = 0; i < SF_IR_MAX_COMPONENTS && format.bits[i]; i++, location.offset += 4) {
            struct sf_ir_scalar value =
                i < command->instr->components ? cells[command->sources[2] + i] : SF_IR_UNDEFINED_SCALAR;

            sf_ir_store(machine, &location, encode(format, i, sf_ir_consume(machine, value, 32, is_float)), 0);
        }
    } else {
        for (unsigned i = 0; i < command->count; i++, location.offset += 4)
            sf_ir_set_cell(machine, &cells[command->dest + i], decode(format, sf_ir_load(machine, &location)));
    }
}

static void query_size(struct access *access)
{
    const struct sf_ir_command *command = access->command;
    const struct sf_image_shape *shape = &access->image->buffer->shape;
    uint32_t level = integer(access, SF_IR_ROLE_LOD, 0);
    uint32_t layers = shape->dim == SF_IR_DIM_CUBE ? shape->layers / SF_CUBE_FACES : shape->layers;

    if (access->doubt.open || level >= shape->levels) {
        sf_ir_set_result(access->machine, command, (struct sf_ir_scalar){.open = UINT32_MAX, .undefined = true});
        return;
    }
    for (unsigned i = 0; i < command->count; i++)
        sf_ir_set_cell(
            access->machine, &access->machine->invocation->cells[command->dest + i],
            (struct sf_ir_scalar){i < sf_image_axes(shape->dim) ? sf_image_extent(shape, level, i) : layers});
}

void sf_ir_access_image(struct sf_ir_machine *machine, const struct sf_ir_command *command)
{
    const struct sf_ir_instr *instr = command->instr;
    bool is_tex = instr->kind == SF_IR_TEX;

    if (is_tex &&
        (instr->op == SF_IR_TEX_SAMPLE_LOD || instr->op == SF_IR_TEX_SAMPLE_GRAD || instr->op == SF_IR_TEX_GATHER)) {
        sf_ir_sample(machine, command, NULL);
        return;
    }

    struct access access = {machine, command};
    const struct sf_ir_variable *variable =
        sf_ir_resource_of(machine, command->image->image, SF_BUFFER_IMAGE, &access.image);
    bool fits = sf_ir_image_fits(access.image, command->image->type) &&
                sf_texel_format_of(access.image->buffer->shape.format).bits[0];

    if (access.image && !fits)
        sf_ir_stop(machine, SF_EXEC_UNDECIDED, "an image is not of the kind that the shader declares");
    if (!fits)
        sf_ir_set_result(machine, command, SF_IR_OPEN_SCALAR);
    else if (instr->op == (is_tex ? SF_IR_TEX_SIZE : SF_IR_IMAGE_SIZE))
        query_size(&access);
    else if (instr->op == (is_tex ? SF_IR_TEX_SAMPLES : SF_IR_IMAGE_SAMPLES))
        sf_ir_set_result(machine, command, (struct sf_ir_scalar){access.image->buffer->shape.samples});
    else if (is_tex && instr->op == SF_IR_TEX_LEVELS)
        sf_ir_set_result(machine, command, (struct sf_ir_scalar){access.image->buffer->shape.levels});
    else
        access_texel(&access, variable->traits & SF_IR_COHERENT_IMAGE ? SF_IR_COHERENT : 0);
}
