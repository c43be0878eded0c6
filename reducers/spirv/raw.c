/* Passes for invalid modules, which assume nothing about their structure. */
#include "reducers/spirv/shrink.h"

void sf_shrink_remove_globals(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module)
        if (inst->id && (inst->section != SF_SPV_FUNCTIONS || inst->opcode == SPV_OP_FUNCTION) &&
            sf_shrink_take(shrink, inst, 0))
            sf_shrink_remove(inst);
}

/* Nothing is mended. */
void sf_shrink_cut_instructions(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module)
        if (sf_shrink_take(shrink, inst, 0))
            sf_spv_remove(shrink->module, inst);
}

/* Strings are left whole, since cutting words out of one only garbles it. */
void sf_shrink_cut_operands(struct sf_shrink *shrink)
{
    sf_spv_for_module (inst, shrink->module) {
        uint32_t kept = 0;

        for (uint32_t i = 0; i < inst->count; i++)
            if (inst->kinds[i] == SPV_KIND_LITERAL_STRING || !sf_take_site(shrink->edit, 0))
                inst->operands[kept++] = inst->operands[i];
        sf_spv_erase_operands(shrink->module, inst, kept, UINT32_MAX);
    }
}

/* Cuts words from where the bytes stop being instructions. */
struct sf_bytes sf_shrink_cut_words(struct sf_edit *edit)
{
    struct sf_bytes program = edit->program;
    uint8_t *kept = sf_copy(edit->arena, program.data, program.size);
    size_t start = 4;

    if (program.size / 4 >= SF_SPV_HEADER_WORDS) {
        struct sf_spv_reader reader = sf_spv_reader_start(program);

        for (struct sf_spv_words inst; sf_spv_read(&reader, &inst);)
            continue;
        start = (size_t)((const uint8_t *)reader.next - program.data);
    }

    size_t size = SF_MIN(start, program.size);

    for (; start < program.size; start += 4) {
        size_t length = SF_MIN(program.size - start, 4);

        if (!sf_take_site(edit, 0)) {
            memcpy(kept + size, program.data + start, length);
            size += length;
        }
    }
    return (struct sf_bytes){kept, size};
}
