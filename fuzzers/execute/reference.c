#include "fuzzers/execute/reference.h"

#include "core/ir/from_spirv/from_spirv.h"

/* The IR does not say how large a buffer is, so it gets this much beyond its last constant offset. */
enum { SPARE_BYTES = 256, LARGEST_GUESSED_SIZE = 1 << 16, MOST_GUESSED_DESCRIPTORS = 16 };

static void finish_preparing(struct sf_arena *arena, struct sf_reference *reference,
                             const struct sf_buffer_layouts *layouts)
{
    reference->layouts = sf_copy(arena, layouts, sizeof *layouts);
    if (!reference->refusal)
        reference->executable = sf_ir_prepare(arena, reference->shader);
}

const struct sf_reference *sf_reference_prepare(struct sf_arena *arena, struct sf_bytes binary,
                                                const struct sf_launch *settings)
{
    struct sf_reference *reference = SF_NEW(arena, struct sf_reference);
    struct sf_translation translation =
        sf_ir_from_spirv(arena, binary, (struct sf_translate_options){.settings = settings, .wants_layouts = true});

    reference->program = (struct sf_program){&sf_spirv_format, binary};
    reference->shader = translation.shader;
    reference->refusal = translation.error;
    reference->malformed = translation.error && !translation.unsupported;
    if (settings) {
        struct sf_launch bare = *settings;

        bare.buffers.count = 0;
        reference->settings = sf_launch_copy(arena, &bare);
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

static bool same_settings(const struct sf_launch *first, const struct sf_launch *second)
{
    if (first->specializations.count != second->specializations.count || first->stage != second->stage ||
        strcmp(first->entry_point ? first->entry_point : "", second->entry_point ? second->entry_point : "") != 0)
        return false;
    for (uint32_t i = 0; i < first->specializations.count; i++) {
        if (first->specializations.data[i].id != second->specializations.data[i].id ||
            first->specializations.data[i].bits != second->specializations.data[i].bits)
            return false;
    }
    return true;
}

struct sf_execution sf_reference_run(struct sf_arena *arena, const struct sf_reference *reference,
                                     struct sf_launch *launch, const struct sf_exec_options *options)
{
    if (reference->program.format && !same_settings(&reference->settings, launch))
        reference = sf_reference_prepare(arena, reference->program.bytes, launch);
    if (!reference->refusal)
        return sf_ir_execute(arena, reference->executable, launch, options);
    sf_vec_for (buffer, &launch->buffers) {
        if (sf_buffer_is_result(buffer))
            buffer->unpromised = memset(sf_alloc_uninitialised(arena, buffer->size, 1), 0xff, buffer->size);
    }
    return (struct sf_execution){SF_EXEC_CANNOT_RUN, reference->refusal};
}

static struct sf_attempt interpret(const struct sf_executor *executor, struct sf_arena *arena,
                                   struct sf_result *results, uint32_t count, const struct sf_exec_options *options)
{
    for (uint32_t i = 0; i < count; i++)
        results[i].execution = sf_reference_run(arena, executor->program, &results[i].launch, options);
    return (struct sf_attempt){SF_ATTEMPT_DONE};
}

struct sf_executor sf_reference_executor(const struct sf_reference *reference)
{
    return (struct sf_executor){.run = interpret, .program = reference, .batch = 1, .reference = reference};
}
