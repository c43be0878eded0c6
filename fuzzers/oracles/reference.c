#include "fuzzers/oracles/reference.h"

#include "core/base/choices.h"
#include "core/base/floats.h"
#include "core/ir/from_spirv/from_spirv.h"

/* The IR does not say how large a buffer is, so it gets this much beyond its last constant offset. */
enum { SPARE_BYTES = 256, LARGEST_GUESSED_SIZE = 1 << 16, MOST_GUESSED_DESCRIPTORS = 16 };

static void finish_preparing(struct sf_arena *arena, struct sf_reference *reference,
                             const struct sf_buffer_layouts *layouts)
{
    reference->layouts = sf_copy(arena, layouts, sizeof *layouts);
    if (reference->refusal)
        return;
    if (reference->shader->stage != SF_IR_COMPUTE)
        reference->refusal = "it is not a compute shader";
    else
        reference->executable = sf_ir_prepare(arena, reference->shader);
}

const struct sf_reference *sf_reference_prepare(struct sf_arena *arena, struct sf_bytes binary,
                                                const struct sf_dispatch *settings)
{
    struct sf_reference *reference = SF_NEW(arena, struct sf_reference);
    struct sf_translation translation =
        sf_ir_from_spirv(arena, binary, (struct sf_translate_options){.settings = settings, .wants_layouts = true});

    reference->program = (struct sf_program){&sf_spirv_format, binary};
    reference->shader = translation.shader;
    reference->refusal = translation.error;
    reference->malformed = translation.error && !translation.unsupported;
    if (settings) {
        memcpy(reference->settings.groups, settings->groups, sizeof settings->groups);
        sf_vec_append(arena, &reference->settings.specializations, settings->specializations.data,
                      settings->specializations.count);
    }
    finish_preparing(arena, reference, translation.shader ? &translation.layouts : &(struct sf_buffer_layouts){0});
    return reference;
}

static uint32_t constant_or_zero(const struct sf_ir_src *src, uint32_t limit)
{
    bool is_constant = src->ssa && src->ssa->parent->kind == SF_IR_CONST;

    return is_constant ? (uint32_t)SF_MIN(src->ssa->parent->constant[0], limit) : 0;
}

static void note_access(struct sf_arena *arena, struct sf_buffer_layouts *layouts, const struct sf_ir_instr *instr)
{
    bool is_pushed = instr->op == SF_IR_LOAD_PUSH_CONSTANT;
    struct sf_buffer_layout wanted = {SF_BUFFER_PUSH_CONSTANT, .count = 1}, *found = NULL;

    if (!is_pushed && !(sf_ir_intrinsics[instr->op].indices & 1 << SF_IR_INDEX_BINDING))
        return;
    if (!is_pushed)
        wanted = (struct sf_buffer_layout){instr->op == SF_IR_LOAD_UBO ? SF_BUFFER_UNIFORM : SF_BUFFER_STORAGE,
                                           instr->indices[SF_IR_INDEX_SET], instr->indices[SF_IR_INDEX_BINDING],
                                           1 + constant_or_zero(&instr->srcs[0], MOST_GUESSED_DESCRIPTORS - 1)};
    wanted.size = SPARE_BYTES;
    if (instr->op != SF_IR_BUFFER_SIZE)
        wanted.size += constant_or_zero(&instr->srcs[is_pushed ? 0 : 1], LARGEST_GUESSED_SIZE) / 4 * 4;
    sf_vec_for (layout, &layouts->buffers) {
        if (layout->kind == wanted.kind && layout->set == wanted.set && layout->binding == wanted.binding)
            found = layout;
    }
    if (found) {
        found->count = SF_MAX(found->count, wanted.count);
        found->size = SF_MAX(found->size, wanted.size);
    } else {
        sf_vec_push(arena, &layouts->buffers, wanted);
    }
}

const struct sf_reference *sf_reference_of_shader(struct sf_arena *arena, const struct sf_ir_shader *shader)
{
    struct sf_reference *reference = SF_NEW(arena, struct sf_reference);
    struct sf_buffer_layouts layouts = {0};

    reference->shader = shader;
    sf_vec_for (function, &shader->functions) {
        if (!(*function)->body)
            continue;
        sf_ir_for_nodes (node, (*function)->body) {
            sf_ir_for_instrs (instr, node) {
                if (instr->kind == SF_IR_INTRINSIC)
                    note_access(arena, &layouts, instr);
            }
        }
    }
    finish_preparing(arena, reference, &layouts);
    return reference;
}

static uint64_t choose_integer(struct sf_choices *choices, enum sf_input_kind kind, unsigned width, bool is_signed)
{
    uint32_t roll = sf_choose(choices, 100);

    if (kind == SF_INPUTS_TAME)
        return is_signed && roll < 10 ? -(uint64_t)sf_choose_between(choices, 1, 4) : sf_choose(choices, 9);
    if (roll < (kind == SF_INPUTS_WILD ? 50 : 15))
        return sf_choose_bits(choices, width);
    return roll < 40 ? sf_choose(choices, 33) : sf_choose_boundary_int(choices, width);
}

static uint64_t choose_float(struct sf_choices *choices, enum sf_input_kind kind, unsigned width)
{
    uint32_t roll = sf_choose(choices, 100);

    if (kind == SF_INPUTS_WILD && roll < 20)
        return sf_choose_bits(choices, width);
    if (kind >= SF_INPUTS_BOUNDARY && roll < 70)
        return sf_choose_boundary_float(choices, width, kind == SF_INPUTS_WILD);

    /* Few significant bits, so that several sums and products in a row stay exact. */
    double magnitude = sf_choose_between(choices, 1, kind == SF_INPUTS_TAME ? 4 : 12);

    if (kind != SF_INPUTS_TAME)
        magnitude /= 1 << sf_choose(choices, 3);
    return sf_float_bits(roll % 3 ? magnitude : -magnitude, width);
}

static void put(uint8_t *bytes, uint64_t bits, unsigned width)
{
    for (unsigned i = 0; i < width / 8; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

/* `likely_count` is 0, or what most integers should be. */
static void fill(struct sf_choices *choices, enum sf_input_kind kind, const struct sf_buffer_layout *layout,
                 uint32_t likely_count, uint8_t *data)
{
    for (uint32_t offset = 0; offset < layout->size; offset++) {
        unsigned type = 0;

        if (layout->scalars)
            type = layout->scalars[offset];
        else if (offset % 4 == 0)
            type = 32 | (kind != SF_INPUTS_TAME && sf_chance(choices, 40) ? SF_IR_FLOAT : SF_IR_INT);

        unsigned base = type & SF_IR_BASE_MASK, width = type & SF_IR_SIZE_MASK;

        if (base == SF_IR_FLOAT)
            put(data + offset, choose_float(choices, kind, width), width);
        else if (type && likely_count && sf_chance(choices, 80))
            put(data + offset, likely_count, width);
        else if (type)
            put(data + offset, choose_integer(choices, kind, width, base == SF_IR_INT), width);
    }
}

struct sf_dispatch sf_reference_inputs(struct sf_arena *arena, const struct sf_reference *reference, uint64_t seed)
{
    /* Not zero, so that a stray store of zero into padding shows. */
    enum { PADDING = 0xa5 };
    struct sf_dispatch dispatch = sf_dispatch_copy(arena, &reference->settings);

    for (unsigned i = 0; i < 3; i++)
        dispatch.groups[i] = SF_MAX(dispatch.groups[i], 1);
    sf_vec_for (layout, &reference->layouts->buffers) {
        /* A sequence per descriptor, so that a buffer keeps its values when a reducer removes another. */
        struct sf_choices choices =
            sf_choices_from_seed(seed, sf_mix(sf_pair(layout->set, layout->binding)) + layout->kind);
        /* Real shaders take the length of their arrays from a uniform. */
        bool gives_counts =
            layout->kind != SF_BUFFER_STORAGE && seed % (2 * SF_INPUT_KINDS) == SF_INPUT_KINDS + SF_INPUTS_TAME;

        for (uint32_t element = 0; element < layout->count; element++) {
            uint8_t *data = memset(sf_alloc_uninitialised(arena, layout->size, 1), PADDING, layout->size);

            fill(&choices, seed % SF_INPUT_KINDS, layout, gives_counts ? reference->layouts->runtime_elements : 0,
                 data);
            sf_vec_push(arena, &dispatch.buffers,
                        (struct sf_buffer){layout->kind, layout->set, layout->binding, element, layout->size, data});
        }
    }
    return dispatch;
}

static bool same_specializations(const struct sf_dispatch *first, const struct sf_dispatch *second)
{
    if (first->specializations.count != second->specializations.count)
        return false;
    for (uint32_t i = 0; i < first->specializations.count; i++) {
        if (first->specializations.data[i].id != second->specializations.data[i].id ||
            first->specializations.data[i].bits != second->specializations.data[i].bits)
            return false;
    }
    return true;
}

struct sf_ir_run sf_reference_run(struct sf_arena *arena, const struct sf_reference *reference,
                                  struct sf_dispatch *dispatch, const struct sf_ir_run_options *options)
{
    if (reference->program.format && !same_specializations(&reference->settings, dispatch))
        reference = sf_reference_prepare(arena, reference->program.bytes, dispatch);
    if (!reference->refusal)
        return sf_ir_execute(arena, reference->executable, dispatch, options);
    sf_vec_for (buffer, &dispatch->buffers) {
        if (buffer->kind == SF_BUFFER_STORAGE)
            buffer->unpromised = memset(sf_alloc_uninitialised(arena, buffer->size, 1), 0xff, buffer->size);
    }
    return (struct sf_ir_run){SF_IR_CANNOT_RUN, reference->refusal};
}
