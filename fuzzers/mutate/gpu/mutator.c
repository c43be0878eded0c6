/* Mutates one program of a file of ACO dumps. Whether an edit keeps a program valid depends on live ranges and on the
 * GFX level, so edits that are meant to are tried on a copy, and the checker picks among them. */
#include "fuzzers/mutate/mutator.h"

#include "core/gpu/text.h"
#include "fuzzers/generate/gpu/faults.h"

static const struct sf_gpu_subject any_instr = {0}, hardware_instr = {SF_GPU_HARDWARE};

static bool same_definitions(const struct sf_gpu_instr *a, const struct sf_gpu_instr *b)
{
    for (uint32_t i = 0; i < a->definitions.count && i < b->definitions.count; i++)
        if (a->definitions.data[i].temp != b->definitions.data[i].temp)
            return false;
    return a->definitions.count == b->definitions.count;
}

static bool edit_within_rules(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_instr *instr = sf_gpu_choose_instr(maker->choices, program, hardware_instr);

    for (unsigned attempt = 0; instr && attempt < 20; attempt++) {
        struct sf_gpu_instr edited = sf_gpu_instr_copy(maker->arena, instr);

        sf_gpu_edit_instr(maker, &edited);
        if (same_definitions(instr, &edited) && sf_gpu_try_instr(maker, &edited)) {
            *instr = edited;
            sf_gpu_name_new_values(maker, program, instr);
            return true;
        }
    }
    return false;
}

/* A recent value of the block is likely to be in its register still. */
static bool read_earlier_value(struct sf_gpu_maker *maker, const struct sf_gpu_block *block, uint32_t index,
                               struct sf_gpu_value *operand)
{
    enum { REACH = 12 };

    if (operand->kind != SF_GPU_REGISTER || sf_gpu_is_named(operand))
        return false;
    for (uint32_t i = index; i-- > (index > REACH ? index - REACH : 0);) {
        sf_vec_for (earlier, &block->instrs.data[i].definitions) {
            if (!sf_gpu_same_class(earlier->rc, operand->rc) || sf_gpu_is_named(earlier) ||
                sf_chance(maker->choices, 40))
                continue;
            operand->temp = earlier->temp;
            operand->reg = maker->program->allocated || !earlier->temp ? earlier->reg : (struct sf_gpu_register){0};
            operand->flags &= SF_GPU_SOURCE_FLAGS;
            return true;
        }
    }
    return false;
}

struct place {
    struct sf_gpu_block *block;
    uint32_t index;
};

/* Of a hardware instruction; `block` is NULL when there is none. */
static struct place choose_place(struct sf_choices *choices, const struct sf_gpu_program *program)
{
    const struct sf_gpu_instr *chosen = sf_gpu_choose_instr(choices, program, hardware_instr);

    sf_vec_for (block, &program->blocks)
        for (uint32_t i = 0; i < block->instrs.count; i++)
            if (&block->instrs.data[i] == chosen)
                return (struct place){block, i};
    return (struct place){0};
}

static bool rewire_operand(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct place place = choose_place(maker->choices, program);
    sf_gpu_value_vec *operands = place.block ? &place.block->instrs.data[place.index].operands : NULL;

    return operands && operands->count &&
           read_earlier_value(maker, place.block, place.index,
                              &operands->data[sf_choose(maker->choices, operands->count)]);
}

static void insert_at(struct sf_gpu_maker *maker, struct sf_gpu_program *program, struct place place,
                      struct sf_gpu_instr instr)
{
    for (uint32_t i = 0; i < instr.operands.count; i++)
        if (i != sf_gpu_tied_operand(&instr, 0) && i != sf_gpu_tied_operand(&instr, 1))
            read_earlier_value(maker, place.block, place.index, &instr.operands.data[i]);
    sf_gpu_insert_instr(maker->arena, place.block, place.index, instr);
    sf_gpu_name_new_values(maker, program, &place.block->instrs.data[place.index]);
}

static bool insert_new_instr(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct sf_gpu_maker full = sf_gpu_maker_for(maker->arena, maker->choices, program);
    struct place place = choose_place(maker->choices, program);

    if (!place.block)
        return false;
    sf_gpu_use_spare_registers(&full);
    full.whole_registers = true;

    struct sf_gpu_instr instr =
        sf_gpu_make_instr(&full, sf_gpu_choose_opcode(&full, SF_GPU_HARDWARE & ~SF_GPU_IN(SOPP), 0));

    sf_gpu_drop_encoding(&full, &instr);
    insert_at(maker, program, place, instr);
    return true;
}

static bool remove_instr(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct place place = choose_place(maker->choices, program);

    if (!place.block || place.block->instrs.count < 2)
        return false;
    sf_gpu_remove_instr(place.block, place.index);
    return true;
}

static bool move_instr_up(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    struct place place = choose_place(maker->choices, program);

    if (!place.block || place.index < 2)
        return false;

    struct sf_gpu_instr moved = place.block->instrs.data[place.index];

    sf_gpu_remove_instr(place.block, place.index);
    sf_gpu_insert_instr(maker->arena, place.block,
                        place.index - sf_choose_between(maker->choices, 1, SF_MIN(place.index - 1, 4)), moved);
    return true;
}

static bool change_form(struct sf_gpu_maker *maker, struct sf_gpu_program *program)
{
    if (!program->allocated || !program->temps.count || sf_chance(maker->choices, 70))
        return false;
    if (sf_chance(maker->choices, 50))
        sf_gpu_drop_temporaries(program);
    else
        sf_gpu_drop_registers(program);
    return true;
}

static void move_to_spare_register(struct sf_gpu_maker *maker, struct sf_gpu_value *value)
{
    uint32_t flags = value->flags & SF_GPU_SOURCE_FLAGS;

    if (value->kind != SF_GPU_REGISTER || !value->rc.bank || value->rc.bytes > 64)
        return;
    if (sf_gpu_is_named(value))
        *value = sf_gpu_register_at(value->rc, value->reg.byte / 4);
    else
        *value = sf_gpu_choose_register(maker, value->rc.bank, value->rc.bytes);
    value->flags |= flags;
}

/* Takes a few instructions, and gives them this program's values and this level's opcodes. */
static bool bring_in(struct sf_gpu_maker *maker, struct sf_gpu_program *program, const struct sf_gpu_program *donor)
{
    struct place source = choose_place(maker->choices, donor), place = choose_place(maker->choices, program);
    uint32_t count = sf_choose_between(maker->choices, 1, 4), brought = 0;

    for (; source.block && place.block && count-- && source.index < source.block->instrs.count; source.index++) {
        struct sf_gpu_instr instr = sf_gpu_instr_copy(maker->arena, &source.block->instrs.data[source.index]);

        if (!instr.opcode || instr.opcode->format == SF_GPU_PSEUDO)
            continue;
        instr.opcode = sf_gpu_opcode_find(sf_bytes_of(instr.opcode->name), program->gfx);
        if (instr.second)
            instr.second = sf_gpu_opcode_find(sf_bytes_of(instr.second->name), program->gfx);
        sf_vec_for (definition, &instr.definitions)
            move_to_spare_register(maker, definition);
        sf_vec_for (operand, &instr.operands)
            move_to_spare_register(maker, operand);
        if (sf_gpu_try_instr(maker, &instr)) {
            insert_at(maker, program, (struct place){place.block, place.index + brought++}, instr);
            sf_gpu_resolve(maker->arena, program);
        }
    }
    return brought;
}

static uint32_t count_errors(struct sf_arena *arena, const struct sf_gpu_program *program)
{
    struct sf_report report = {.arena = arena, .terse = true};

    sf_gpu_check_program(program, &report);
    return report.error_count;
}

static struct sf_gpu_maker editor_for(struct sf_arena *arena, struct sf_choices *choices,
                                      const struct sf_gpu_program *program)
{
    struct sf_gpu_maker maker = sf_gpu_editor_for(arena, choices, program);

    sf_gpu_use_spare_registers(&maker);
    maker.whole_registers = !program->allocated;
    return maker;
}

static bool keep_valid(struct sf_arena *arena, struct sf_choices *choices, struct sf_gpu_program *program,
                       const struct sf_gpu_program *donor)
{
    static bool (*const edits[])(struct sf_gpu_maker *, struct sf_gpu_program *) = {
        edit_within_rules, edit_within_rules, edit_within_rules, rewire_operand, rewire_operand,
        insert_new_instr,  insert_new_instr,  remove_instr,      move_instr_up,  change_form,
    };
    uint32_t errors = count_errors(arena, program);

    for (unsigned attempt = 0; attempt < 8; attempt++) {
        struct sf_gpu_program candidate = sf_gpu_program_copy(arena, program);
        struct sf_gpu_maker maker = editor_for(arena, choices, &candidate);

        if (!(donor ? bring_in(&maker, &candidate, donor) : SF_PICK(choices, edits)(&maker, &candidate)))
            continue;
        sf_gpu_resolve(arena, &candidate);
        if (count_errors(arena, &candidate) <= errors) {
            *program = candidate;
            return true;
        }
    }
    return false;
}

static bool near_miss(struct sf_arena *arena, struct sf_choices *choices, struct sf_gpu_program *program)
{
    struct sf_gpu_maker maker = editor_for(arena, choices, program);
    const struct sf_gpu_fault *fault = &SF_PICK(choices, sf_gpu_faults);

    if (fault->edit) {
        fault->edit(&maker, program);
        return true;
    }

    struct sf_gpu_instr *instr = sf_gpu_choose_instr(choices, program, fault->subject);

    instr = instr ? instr : sf_gpu_choose_instr(choices, program, any_instr);
    if (!instr)
        return false;
    sf_gpu_edit_instr(&maker, instr);
    if (sf_gpu_try_instr(&maker, instr))
        sf_gpu_edit_instr(&maker, instr);
    sf_gpu_name_new_values(&maker, program, instr);
    return true;
}

static struct sf_gpu_program *choose_program(struct sf_choices *choices, const struct sf_gpu_file *file)
{
    if (file->error || !file->programs.count)
        return NULL;

    struct sf_gpu_program *program = &file->programs.data[sf_choose(choices, file->programs.count)];
    bool has_rules = sf_gpu_generation_bit(program->gfx) && (program->wave == 64 || program->gfx >= SF_GFX10);

    return has_rules && program->blocks.count ? program : NULL;
}

static struct sf_bytes mutate(struct sf_arena *arena, struct sf_choices *choices,
                              const struct sf_mutate_request *request)
{
    struct sf_gpu_file file = sf_gpu_read(arena, request->program, request->options), donors;
    struct sf_gpu_program *program = choose_program(choices, &file), *donor = NULL;

    if (request->kind == SF_MUTATE_CROSSOVER) {
        donors = sf_gpu_read(arena, request->donor, request->options);
        donor = choose_program(choices, &donors);
    }
    if (!program || !(request->kind == SF_MUTATE_NEAR_MISS ? near_miss(arena, choices, program)
                                                           : keep_valid(arena, choices, program, donor)))
        return (struct sf_bytes){0};
    return sf_gpu_write(arena, file.programs.data, file.programs.count);
}

const struct sf_mutator sf_gpu_mutator = {&sf_gpu_format, mutate};
