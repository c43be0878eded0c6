#include "core/exec/launch.h"

#include "core/spirv/grammar.h"

struct sf_launch sf_launch_copy(struct sf_arena *arena, const struct sf_launch *launch)
{
    struct sf_launch copy = *launch;

    memset(&copy.specializations, 0, sizeof copy.specializations);
    memset(&copy.buffers, 0, sizeof copy.buffers);
    sf_vec_append(arena, &copy.specializations, launch->specializations.data, launch->specializations.count);
    sf_vec_append(arena, &copy.buffers, launch->buffers.data, launch->buffers.count);
    sf_vec_for (buffer, &copy.buffers) {
        buffer->data = sf_copy(arena, buffer->data, buffer->size);
        if (buffer->unpromised)
            buffer->unpromised = sf_copy(arena, buffer->unpromised, buffer->size);
    }
    return copy;
}

struct sf_buffer *sf_launch_find(const struct sf_launch *launch, enum sf_buffer_kind kind, uint32_t set,
                                 uint32_t binding, uint32_t element)
{
    sf_vec_for (buffer, &launch->buffers)
        if (buffer->kind == kind && buffer->set == set && buffer->binding == binding && buffer->element == element)
            return buffer;
    return NULL;
}

struct sf_buffer *sf_launch_twin(const struct sf_launch *launch, const struct sf_buffer *model)
{
    return sf_launch_find(launch, model->kind, model->set, model->binding, model->element);
}

bool sf_launch_is_plain(const struct sf_launch *launch)
{
    sf_vec_for (buffer, &launch->buffers)
        if (buffer->kind > SF_BUFFER_PUSH_CONSTANT)
            return false;
    return true;
}

static void move_pointers(const struct sf_launch *launch, const uint64_t *addresses, struct sf_buffer *holder)
{
    for (uint32_t offset = 0; offset + 8 <= holder->size; offset += 4) {
        uint64_t pointer = sf_buffer_get(holder, offset, 8);

        sf_vec_for (target, &launch->buffers) {
            if (target->kind == SF_BUFFER_ADDRESSED && pointer - target->address <= target->size) {
                sf_buffer_put(holder, offset, 8, pointer - target->address + addresses[target - launch->buffers.data]);
                offset += 4;
                break;
            }
        }
    }
}

void sf_launch_move(struct sf_launch *launch, const uint64_t *addresses)
{
    sf_vec_for (buffer, &launch->buffers)
        if (buffer->kind <= SF_BUFFER_ADDRESSED)
            move_pointers(launch, addresses, buffer);
    sf_vec_for (buffer, &launch->buffers)
        if (buffer->kind == SF_BUFFER_ADDRESSED)
            buffer->address = addresses[buffer - launch->buffers.data];
}

static const char *slot_name(struct sf_arena *arena, const struct sf_buffer *buffer)
{
    static const char *const effects[SF_EFFECT_COUNT] = {"discards", "emitted vertices", "mesh counts", "task payload"};
    const char *direction = buffer->kind == SF_BUFFER_INPUT ? "input" : "output";

    switch (buffer->set) {
    case SF_SLOT_BUILT_IN:
        return sf_printf(arena, "%s %s", direction, sf_spv_enumerant_name(SPV_KIND_BUILT_IN, buffer->binding));
    case SF_SLOT_PATCH:
        return sf_printf(arena, "patch %s location %u", direction, buffer->binding);
    case SF_SLOT_SECOND_COLOR:
        return sf_printf(arena, "%s location %u index 1", direction, buffer->binding);
    case SF_SLOT_EFFECT:
        return buffer->binding < SF_EFFECT_COUNT ? effects[buffer->binding] : "an unknown effect";
    default:
        return sf_printf(arena, "%s location %u", direction, buffer->binding);
    }
}

const char *sf_buffer_name(struct sf_arena *arena, const struct sf_buffer *buffer)
{
    static const char *const prefixes[SF_BUFFER_KIND_COUNT] = {[SF_BUFFER_STORAGE] = "",
                                                               [SF_BUFFER_UNIFORM] = "uniform ",
                                                               [SF_BUFFER_IMAGE] = "image ",
                                                               [SF_BUFFER_SAMPLER] = "sampler "};

    if (buffer->kind == SF_BUFFER_PUSH_CONSTANT)
        return "push constants";
    if (buffer->kind == SF_BUFFER_ADDRESSED)
        return sf_printf(arena, "memory at 0x%jx", (uintmax_t)buffer->address);
    if (!prefixes[buffer->kind])
        return slot_name(arena, buffer);
    return sf_printf(arena, "%sset %u binding %u%s", prefixes[buffer->kind], buffer->set, buffer->binding,
                     buffer->element ? sf_printf(arena, " element %u", buffer->element) : "");
}

uint64_t sf_buffer_get(const struct sf_buffer *buffer, uint32_t offset, uint32_t size)
{
    uint64_t bits = 0;

    for (uint32_t i = 0; i < size; i++)
        bits |= (uint64_t)buffer->data[offset + i] << (8 * i);
    return bits;
}

void sf_buffer_put(struct sf_buffer *buffer, uint32_t offset, uint32_t size, uint64_t bits)
{
    for (uint32_t i = 0; i < size; i++)
        buffer->data[offset + i] = (uint8_t)(bits >> (8 * i));
}

uint32_t sf_buffer_word(const struct sf_buffer *buffer, uint32_t index)
{
    return (uint32_t)sf_buffer_get(buffer, index * 4, 4);
}

uint32_t sf_buffer_promised_bits(const struct sf_buffer *buffer, uint32_t index)
{
    uint32_t bits = UINT32_MAX;

    for (unsigned byte = 0; buffer->unpromised && byte < 4; byte++)
        if (buffer->unpromised[index * 4 + byte])
            bits &= ~(0xffu << (8 * byte));
    return bits;
}
