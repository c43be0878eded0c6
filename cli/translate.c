#include "cli/translate.h"

#include <math.h>
#include <stdlib.h>

#include "cli/convert.h"
#include "core/base/floats.h"
#include "core/ir/from_spirv/from_spirv.h"
#include "core/ir/text.h"

bool cli_accepts(const struct cli *cli, const char *path, const struct sf_input *input)
{
    struct sf_report report = {.arena = cli->arena};

    sf_input_check(input, &cli->options, &report);
    if (report.error_count || report.error)
        cli_print_report(stderr, path, &report);
    return !report.error_count && !report.error;
}

/* Hexadecimal gives the bits of any type. */
static bool parse_value(const char *text, struct sf_specializable type, uint64_t *bits)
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

static void add_specialization(const struct cli *cli, const struct sf_translation *so_far, const char *word,
                               struct sf_launch *settings)
{
    const char *equals = strchr(word, '=');
    const struct sf_specializable *constant = NULL;
    uint64_t id, bits;

    if (!equals || !sf_parse_unsigned(sf_copy(cli->arena, word, (size_t)(equals - word)), &id))
        cli_usage_error(cli, "--spec takes ID=VALUE, not '%s'", word);
    sf_vec_for (each, &so_far->constants)
        constant = each->id == id ? each : constant;
    /* A translation that stopped early has not seen every constant, and will say why it stopped. */
    if (!constant && !so_far->shader)
        return;
    if (!constant)
        cli_usage_error(cli, "the module has no specialization constant with SpecId %ju", (uintmax_t)id);
    if (!parse_value(equals + 1, *constant, &bits))
        cli_usage_error(cli, "specialization constant %u takes %s, not '%s'", constant->id,
                        constant->base == SF_IR_BOOL
                            ? "true or false"
                            : sf_printf(cli->arena, "a%s %u-bit %s", constant->bit_size == 8 ? "n" : "",
                                        constant->bit_size, constant->base == SF_IR_FLOAT ? "float" : "integer"),
                        equals + 1);
    sf_vec_for (earlier, &settings->specializations) {
        if (earlier->id == id) {
            earlier->bits = bits;
            return;
        }
    }
    sf_vec_push(cli->arena, &settings->specializations, (struct sf_specialization){constant->id, bits});
}

void cli_add_specializations(const struct cli *cli, struct sf_bytes module, struct sf_launch *settings)
{
    sf_string_vec words = cli_values(cli, "--spec");

    /* Each is looked up with the earlier ones in force, since a default may keep the module from translating. */
    sf_vec_for (word, &words) {
        struct sf_arena scratch = {.heap = cli->arena->heap};
        struct sf_translation so_far =
            sf_ir_from_spirv(&scratch, module, (struct sf_translate_options){cli_value(cli, "--entry"), settings});

        add_specialization(cli, &so_far, *word, settings);
        sf_arena_reset(&scratch);
    }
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
