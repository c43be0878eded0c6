/* Whole IR shaders: valid by construction, terminating, and each with its own subset of features. */
#include "fuzzers/generate/generator.h"

#include "core/ir/text.h"
#include "fuzzers/generate/ir/writer.h"

enum { BUILTIN_GLOBAL_INVOCATION_ID = 28, BUILTIN_CLIP_DISTANCE = 3 };

static const char *const features[] = {"8-bit", "16-bit",  "64-bit", "floats", "registers", "variables",
                                       "ifs",   "loops",   "calls",  "images", "atomics",   "special-intrinsics",
                                       "undef", "graphics"};

static uint32_t choose_features(struct sf_choices *choices)
{
    /* These make results unpromised, so fewer programs get them. */
    const uint32_t rare = SF_IR_WITH_IMAGES | SF_IR_WITH_SPECIAL_INTRINSICS | SF_IR_WITH_UNDEF | SF_IR_WITH_GRAPHICS;
    uint32_t chosen = 0;

    for (unsigned i = 0; i < SF_COUNT(features); i++)
        chosen |= (uint32_t)sf_chance(choices, rare >> i & 1 ? 30 : 75) << i;
    return chosen;
}

static void declare_registers(struct sf_ir_writer *writer, struct sf_ir_body *body)
{
    for (uint32_t count = writer->features & SF_IR_WITH_REGISTERS ? sf_choose(writer->choices, 4) : 0; count > 0;
         count--) {
        unsigned size = sf_ir_choose_size(writer, false);
        struct sf_ir_register *reg = sf_ir_register_create(writer->shader, body, sf_ir_choose_components(writer), size);

        reg->array_length = sf_chance(writer->choices, 35) ? sf_choose_between(writer->choices, 1, 4) : 0;
        reg->packed = reg->array_length && sf_chance(writer->choices, 30);
    }
}

static void declare_variables(struct sf_ir_writer *writer, struct sf_ir_body *body, enum sf_ir_mode mode)
{
    for (uint32_t count = writer->features & SF_IR_WITH_VARIABLES ? sf_choose(writer->choices, 3) : 0; count > 0;
         count--) {
        struct sf_ir_variable *variable =
            sf_ir_variable_create(writer->shader, body, mode, sf_ir_choose_type(writer, 2));

        if (mode & (SF_IR_MODE_INPUT | SF_IR_MODE_OUTPUT))
            variable->location = (int32_t)count;
    }
}

static void declare_interface(struct sf_ir_writer *writer)
{
    struct sf_ir_shader *shader = writer->shader;
    struct sf_ir_types *types = &shader->types;

    if (shader->stage == SF_IR_COMPUTE) {
        declare_variables(writer, NULL, SF_IR_MODE_SHARED);
        sf_ir_variable_create(shader, NULL, SF_IR_MODE_SYSTEM, sf_ir_vector_type(types, SF_IR_UINT, 32, 3))->builtin =
            BUILTIN_GLOBAL_INVOCATION_ID;
        shader->workgroup_size[0] = sf_chance(writer->choices, 15) ? sf_choose_between(writer->choices, 2, 4) : 1;
        return;
    }
    declare_variables(writer, NULL, SF_IR_MODE_INPUT);
    declare_variables(writer, NULL, SF_IR_MODE_OUTPUT);

    const struct sf_ir_type *distances = sf_ir_array_type(types, sf_ir_vector_type(types, SF_IR_FLOAT, 32, 1), 2);
    struct sf_ir_variable *clip =
        sf_ir_variable_create(shader, NULL, shader->stage == SF_IR_FRAGMENT ? SF_IR_MODE_INPUT : SF_IR_MODE_OUTPUT,
                              shader->stage == SF_IR_TESS_CONTROL ? sf_ir_array_type(types, distances, 3) : distances);

    clip->builtin = BUILTIN_CLIP_DISTANCE;
    clip->compact = true;
}

static void initialise_scope(struct sf_ir_writer *writer, const sf_ir_variable_vec *variables,
                             const sf_ir_register_vec *registers)
{
    sf_vec_for (variable, variables) {
        if ((*variable)->mode & (SF_IR_MODE_SHARED | SF_IR_MODE_PRIVATE | SF_IR_MODE_LOCAL))
            sf_ir_initialise(writer, sf_ir_deref_variable(*variable));
    }
    sf_vec_for (reg, registers) {
        for (uint32_t i = 0; i < SF_MAX((*reg)->array_length, 1); i++, writer->statements++) {
            struct sf_ir_value *value = sf_ir_some_value(writer, (*reg)->components, (*reg)->bit_size);

            sf_ir_build_write_register(&writer->builder, *reg, value)->dest_reg->offset = i;
        }
    }
}

/* A function calls only those before it, so nothing recurses. It stops once the shader has `end` instructions. */
static struct sf_ir_function *write_function(struct sf_ir_writer *writer, bool is_entry, uint32_t end)
{
    struct sf_ir_shader *shader = writer->shader;
    const struct sf_ir_type *result = !is_entry && sf_chance(writer->choices, 70) ? sf_ir_choose_type(writer, 1) : NULL;
    struct sf_ir_function *function = sf_ir_function_create(shader, is_entry ? "main" : NULL, result);
    struct sf_ir_body *body = function->body;

    writer->builder = sf_ir_builder_for(shader, function);
    writer->callable = shader->functions.count - 1;
    writer->pool.count = 0;
    for (uint32_t count = is_entry ? 0 : sf_choose(writer->choices, 4); count > 0; count--)
        sf_ir_param_create(shader, function, sf_ir_choose_type(writer, 1));
    declare_variables(writer, body, SF_IR_MODE_LOCAL);
    declare_registers(writer, body);

    sf_ir_keep(writer, &sf_ir_write_intrinsic(writer, SF_IR_LOAD_SSBO)->value);
    if (is_entry)
        initialise_scope(writer, &shader->variables, &shader->registers);
    initialise_scope(writer, &body->locals, &body->registers);
    sf_ir_write_code(writer, end > sf_ir_written(writer) ? end - sf_ir_written(writer) : 1);
    if (result)
        sf_ir_initialise(writer, sf_ir_deref_variable(body->result));
    else
        sf_ir_write_output(writer, sf_vec_last(&writer->pool));
    return function;
}

static void write_shader(struct sf_ir_writer *writer, uint32_t size)
{
    struct sf_ir_shader *shader = writer->shader;
    uint32_t helpers = writer->features & SF_IR_WITH_CALLS ? sf_choose(writer->choices, SF_MIN(size / 40 + 1, 4)) : 0;

    if (writer->features & SF_IR_WITH_GRAPHICS)
        shader->stage = sf_choose(writer->choices, SF_IR_COMPUTE);
    if (writer->features & SF_IR_WITH_FLOATS && sf_chance(writer->choices, 30)) {
        shader->float_controls.preserve_specials = sf_choose_bits(writer->choices, 3) << 4;
        shader->float_controls.preserve_denormals = sf_choose_bits(writer->choices, 3) << 4;
        shader->float_controls.round_to_even = sf_choose_bits(writer->choices, 3) << 4;
    }
    declare_interface(writer);
    declare_variables(writer, NULL, SF_IR_MODE_PRIVATE);
    declare_registers(writer, NULL);
    for (uint32_t i = 1; i <= helpers; i++)
        write_function(writer, false, size / 8 * i);
    shader->entry = write_function(writer, true, size);
}

struct sf_bytes sf_ir_print_broken(struct sf_arena *arena, struct sf_ir_writer *writer, enum sf_ir_rule rule)
{
    if (rule == SF_IR_RULE_TEXT_SYNTAX)
        sf_ir_write_alu(writer, SF_IR_OP_MOV);
    else if (!sf_ir_plant_instruction_fault(writer, rule))
        sf_ir_plant_structure_fault(writer, rule);

    struct sf_bytes text = sf_ir_print(writer->shader->arena, writer->shader);
    struct sf_text broken = {.arena = arena};

    sf_text_append(&broken, text.data, text.size);
    /* A destination loses its equals sign. Names are in quotes, but never on a line that starts like this. */
    for (char *line = broken.data; rule == SF_IR_RULE_TEXT_SYNTAX; line = strchr(line, '\n') + 1) {
        if (line[strspn(line, " ")] == '%') {
            *strchr(line, '=') = ' ';
            break;
        }
    }
    sf_text_printf(&broken, "// breaks %s\n", sf_ir_rules[rule].id);
    return sf_text_bytes(&broken);
}

static bool can_break(const struct sf_rule *rule, const struct sf_options *options)
{
    (void)options;
    return sf_format_rule(&sf_ir_format, rule->id) && sf_ir_can_plant((enum sf_ir_rule)(rule - sf_ir_rules));
}

static struct sf_bytes generate(struct sf_arena *arena, struct sf_choices *choices,
                                const struct sf_generate_request *request)
{
    struct sf_arena scratch = {.heap = arena->heap};
    struct sf_ir_shader *shader = sf_ir_shader_create(&scratch, SF_IR_COMPUTE);
    uint32_t chosen = choose_features(choices) & ~(uint32_t)request->without;
    struct sf_ir_writer writer = {.shader = shader, choices, chosen};
    struct sf_bytes text;

    write_shader(&writer, request->size ? request->size : sf_choose_between(choices, 20, 300));
    sf_ir_renumber(shader);
    if (request->fault) {
        sf_ir_writer_anywhere(&writer, shader, choices);
        writer.features = chosen;
        text = sf_ir_print_broken(arena, &writer, (enum sf_ir_rule)(request->fault - sf_ir_rules));
    } else {
        text = sf_ir_print(arena, shader);
    }
    sf_arena_reset(&scratch);
    return text;
}

const struct sf_generator sf_ir_generator = {&sf_ir_format, features, SF_COUNT(features), can_break, generate};
