#include "cli/translate.h"

#include <math.h>
#include <stdlib.h>

#include "cli/convert.h"
#include "core/base/floats.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/ir/text.h"
#include "core/spirv/declare.h"

bool cli_accepts(const struct cli *cli, const char *path, const struct sf_input *input)
{
    struct sf_report report = {.arena = cli->arena};

    sf_input_check(input, &cli->options, &report);
    if (report.error_count || report.error)
        cli_print_report(stderr, path, &report);
    return !report.error_count && !report.error;
}

/* A specialization constant of the module. */
struct specializable {
    uint32_t id;
    uint8_t base, bit_size;
};

/* Hexadecimal gives the bits of any type. */
static bool parse_value(const char *text, struct specializable type, uint64_t *bits)
{
    bool negative = text[0] == '-';

    if (type.base == SF_IR_BOOL) {
        *bits = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
        return *bits || strcmp(text, "false") == 0 || strcmp(text, "0") == 0;
    }
    if (sf_starts_with(text, "0x") && sf_parse_unsigned(text, bits))
        return *bits <= sf_bit_mask(type.bit_size);
    if (type.base == SF_IR_FLOAT) {
        char *end;
        double number = strtod(text, &end);

        *bits = sf_float_bits(number, type.bit_size);
        return end != text && !*end && isinf(number) == isinf(sf_float_value(*bits, type.bit_size));
    }
    /* Either reading of the sign is allowed, since front ends differ on it. */
    if (!sf_parse_unsigned(text + negative, bits) ||
        *bits > (negative ? (uint64_t)1 << (type.bit_size - 1) : sf_bit_mask(type.bit_size)))
        return false;
    *bits = (negative ? -*bits : *bits) & sf_bit_mask(type.bit_size);
    return true;
}

/* Read from the module itself, since a driver takes shaders that do not translate. False when it has none. */
static bool find_constant(struct sf_arena *arena, struct sf_bytes binary, uint64_t id, struct specializable *constant)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);

    if (!module)
        return false;
    sf_spv_for_module (inst, module) {
        if (inst->opcode != SPV_OP_DECORATE || sf_spv_operand(inst, 1) != SPV_DECORATION_SPEC_ID ||
            sf_spv_operand(inst, 2) != id)
            continue;

        const struct sf_spv_inst *target = sf_spv_def(module, sf_spv_operand(inst, 0));
        struct sf_spv_shape shape = sf_spv_shape_of(module, target ? target->type : 0);

        *constant = (struct specializable){(uint32_t)id, SF_IR_BOOL, SF_MIN(shape.width, 64)};
        if (shape.opcode != SPV_OP_TYPE_BOOL)
            constant->base = shape.opcode == SPV_OP_TYPE_FLOAT ? SF_IR_FLOAT : SF_IR_UINT;
        return shape.opcode == SPV_OP_TYPE_BOOL || shape.width;
    }
    return false;
}

static void add_specialization(const struct cli *cli, struct sf_bytes module, struct sf_bytes partner, const char *word,
                               struct sf_launch *settings)
{
    const char *equals = strchr(word, '=');
    struct specializable constant;
    uint64_t id, bits;

    if (!equals || !sf_parse_unsigned(sf_copy(cli->arena, word, (size_t)(equals - word)), &id))
        cli_usage_error(cli, "--spec takes ID=VALUE, not '%s'", word);
    if (!find_constant(cli->arena, module, id, &constant) && !find_constant(cli->arena, partner, id, &constant))
        cli_usage_error(cli, "the module has no specialization constant with SpecId %ju", (uintmax_t)id);
    if (!parse_value(equals + 1, constant, &bits))
        cli_usage_error(cli, "specialization constant %u takes %s, not '%s'", constant.id,
                        constant.base == SF_IR_BOOL
                            ? "true or false"
                            : sf_printf(cli->arena, "a%s %u-bit %s", constant.bit_size == 8 ? "n" : "",
                                        constant.bit_size, constant.base == SF_IR_FLOAT ? "float" : "integer"),
                        equals + 1);
    sf_vec_for (earlier, &settings->specializations) {
        if (earlier->id == id) {
            earlier->bits = bits;
            return;
        }
    }
    sf_vec_push(cli->arena, &settings->specializations, (struct sf_specialization){constant.id, bits});
}

void cli_check_specializations(const struct cli *cli, struct sf_bytes module, const struct sf_launch *settings)
{
    struct specializable constant;

    sf_vec_for (given, &settings->specializations) {
        if (!find_constant(cli->arena, module, given->id, &constant))
            cli_fail("the inputs give a value for SpecId %u, which the module does not have", given->id);
    }
}

void cli_add_specializations(const struct cli *cli, struct sf_bytes module, struct sf_launch *settings)
{
    sf_string_vec words = cli_values(cli, "--spec");

    sf_vec_for (word, &words)
        add_specialization(cli, module, (struct sf_bytes){0}, *word, settings);
}

void cli_complete_trial(const struct cli *cli, struct sf_trial *trial)
{
    sf_string_vec words = cli_values(cli, "--spec");
    struct sf_launch *settings = SF_NEW(cli->arena, struct sf_launch);

    if (cli->arguments.count == 2 && !cli_value(cli, "--match")) {
        struct sf_program partner = cli_read_shader(cli, cli->arguments.data[1]);

        if (partner.format != &sf_spirv_format)
            cli_usage_error(cli, "%s is not SPIR-V, so it cannot be one of a pair", cli->arguments.data[1]);
        trial->partner = partner.bytes;
    }
    sf_vec_for (word, &words)
        add_specialization(cli, trial->program.bytes, trial->partner, *word, settings);
    if (words.count)
        trial->settings = settings;
}

const char *cli_file_or_pair(const struct cli *cli, const char *what)
{
    if (cli_value(cli, "--spec") && !cli->subject_option)
        cli_usage_error(cli, "--spec goes with a SUBJECT");
    return cli->arguments.count == 2 && cli->subject_option ? cli->arguments.data[0] : cli_only_argument(cli, what);
}

int cli_refuse(const char *path, const char *reason, bool malformed)
{
    fprintf(stderr, "%s: %s: %s\n", path, malformed ? "error" : "unsupported", reason);
    return malformed ? STATUS_FAILURE : STATUS_UNSUPPORTED;
}

int cli_spirv_to_ir(struct cli *cli, const char *path, const struct sf_input *input, struct sf_bytes *output)
{
    struct sf_launch settings = {0};

    if (!cli_accepts(cli, path, input))
        return STATUS_FAILURE;
    cli_add_specializations(cli, input->program.bytes, &settings);

    struct sf_translation translation = sf_ir_from_spirv(
        cli->arena, input->program.bytes, (struct sf_translate_options){cli_value(cli, "--entry"), &settings});

    if (!translation.shader)
        return cli_refuse(path, translation.error, !translation.unsupported);
    *output = sf_ir_print(cli->arena, translation.shader);
    return STATUS_OK;
}
