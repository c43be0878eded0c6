#include "core/base/encoding.h"
#include "core/formats.h"
#include "core/gpu/execute/kernel.h"
#include "core/spirv/decode.h"
#include "core/spirv/hex_dump.h"
#include "core/spirv/text.h"

static bool begins_with(struct sf_bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static bool mentions_any(struct sf_bytes text, const char *const *words)
{
    while (*words && !sf_bytes_find(text, *words))
        words++;
    return *words != NULL;
}

static const char *explain_foreign_file(struct sf_bytes file, struct sf_bytes text)
{
    static const char *const hlsl[] = {"SV_", "[numthreads", "cbuffer ", "float4", "RWStructuredBuffer", NULL};
    static const char *const glsl[] = {"gl_", "layout(", "layout (", "void main", "vec4", NULL};

    if (sf_skip_blanks(text).size == 0)
        return "the file is empty; check the step that should have written it";
    if (begins_with(file, "DXBC") || sf_bytes_find(text, "dxil-ms-dx"))
        return "this is DXIL or DXBC, which shadefray does not read; compile the HLSL source with 'dxc -spirv'";
    if (begins_with(file, "BC\xc0\xde"))
        return "this is LLVM bitcode (perhaps DXIL), which shadefray does not read; compile the source to SPIR-V";
    if (sf_is_kernel(text))
        return "this is a compiled kernel, which only 'shadefray run' takes";
    if (memchr(text.data, '\0', text.size))
        return "this binary file does not start with SPIR-V's magic number, 0x07230203";
    if (!sf_bytes_find(text, "#version") && mentions_any(text, hlsl))
        return "this looks like HLSL source; compile it first, as with 'dxc -spirv -T cs_6_0 FILE -Fo FILE.spv'";
    if (sf_bytes_find(text, "#version") || mentions_any(text, glsl))
        return "this looks like GLSL source; compile it first, as with 'glslangValidator -V FILE -o FILE.spv'";
    return "this text is not SPIR-V assembly, a hex dump of SPIR-V, SSA IR, Mesa's NIR or an ACO dump";
}

static void place_on_line(struct sf_report *report, struct sf_diagnostic *diagnostic, struct sf_bytes text,
                          uint32_t number)
{
    struct sf_bytes line = {0};

    for (uint32_t i = 0; i < number; i++)
        sf_next_line(&text, &line);
    sf_report_at_line(report, diagnostic, number, line);
}

static struct sf_bytes tidy(struct sf_arena *arena, struct sf_bytes text)
{
    return sf_unwrap_paste(arena, sf_to_plain_lines(arena, text));
}

static bool assemble(const struct sf_options *options, struct sf_input *input, struct sf_report *report)
{
    struct sf_spv_assembly assembly = sf_spv_assemble(report->arena, input->text, options->env->spirv_version);
    struct sf_diagnostic *diagnostic;

    if (assembly.error) {
        input->text = tidy(report->arena, input->text);
        assembly = sf_spv_assemble(report->arena, input->text, options->env->spirv_version);
    }
    input->program.bytes = assembly.binary;
    input->lines = assembly.lines;
    if (!assembly.error)
        return true;
    if (assembly.is_newer)
        diagnostic = sf_report_unsupported(report, sf_rule_named("spirv.unsupported"),
                                           "%s; it is newer than our grammar, or misspelt", assembly.error);
    else
        diagnostic = sf_report_error(report, sf_rule_named("spirv.text.syntax"), "%s", assembly.error);
    place_on_line(report, diagnostic, input->text, assembly.error_line);
    return false;
}

/* Names what keeps assembly further down, or behind a prefix, from being read. NULL when there is no assembly. */
static const char *explain_obstacle(struct sf_arena *arena, struct sf_bytes text)
{
    enum { SHOWN = 60 };
    struct sf_bytes line = {0};
    uint32_t number = 0;

    if (memchr(text.data, '\0', text.size) || !sf_bytes_find(text, "OpCapability") ||
        !sf_bytes_find(text, "OpMemoryModel"))
        return NULL;
    for (bool blank = true; blank && sf_next_line(&text, &line); number++) {
        line = sf_skip_blanks(line);
        blank = line.size == 0 || line.data[0] == ';';
    }
    return sf_printf(arena, "this holds SPIR-V assembly, but line %u is not assembly: '%.*s'; keep only the assembly",
                     number, (int)SF_MIN(line.size, SHOWN), (const char *)line.data);
}

bool sf_input_read(struct sf_bytes file, const struct sf_options *options, struct sf_input *input,
                   struct sf_report *report)
{
    struct sf_arena *arena = report->arena;

    *input = (struct sf_input){.program.format = sf_format_named("spirv")};
    if (file.size > SF_INPUT_LIMIT) {
        report->error = sf_printf(arena, "the file is larger than the limit of %zu MiB", SF_INPUT_LIMIT >> 20);
        return false;
    }
    if (sf_spv_is_binary(file)) {
        input->program.bytes = sf_spv_to_host_order(arena, file);
        return true;
    }

    struct sf_bytes text = sf_to_utf8(arena, file);

    if (sf_has_utf16_mark(text)) {
        report->error = "this file starts with UTF-16's byte-order mark, but is not whole UTF-16; save it as UTF-8";
        report->is_foreign = true;
        return false;
    }
    /* Assembly that reads as it is stays so, since anything can be part of a string. */
    if (!memchr(text.data, '\n', text.size) || !sf_spv_recognise_text(text))
        text = tidy(arena, text);
    if (sf_spv_recognise_text(text)) {
        input->is_text = true;
        input->text = text;
        return assemble(options, input, report);
    }
    if (sf_spv_is_hex_dump(text)) {
        report->error = sf_spv_read_hex_dump(arena, text, &input->program.bytes);
        return !report->error;
    }
    for (const struct sf_format *const *format = sf_formats; *format; format++) {
        if (!(*format)->to_text && (*format)->recognise_text(text)) {
            *input = (struct sf_input){.program = {*format, text}, .is_text = true, .text = text};
            /* RADV logs a shader's NIR and then the ACO made from it. A fault in the NIR comes first. */
            if (*format == &sf_gpu_format &&
                sf_program_verdict(arena->heap, (struct sf_program){&sf_nir_format, text}, options) == SF_INVALID)
                input->program.format = &sf_nir_format;
            return true;
        }
    }
    report->error = explain_obstacle(arena, text);
    if (!report->error)
        report->error = explain_foreign_file(file, text);
    report->is_foreign = true;
    return false;
}

void sf_input_check(const struct sf_input *input, const struct sf_options *options, struct sf_report *report)
{
    input->program.format->check(input->program.bytes, options, report);
    /* Messages name ids by number, so the disassembled excerpt stays in place of the source line. */
    sf_vec_for (diagnostic, &report->diagnostics)
        if (diagnostic->position >= 1 && diagnostic->position <= input->lines.count)
            sf_report_at_line(report, diagnostic, input->lines.data[diagnostic->position - 1], (struct sf_bytes){0});
}

struct file_check {
    struct sf_bytes file;
    const struct sf_options *options;
    struct sf_report *report;
};

static void read_and_check(void *context)
{
    struct file_check *check = context;
    struct sf_input input;

    if (sf_input_read(check->file, check->options, &input, check->report))
        sf_input_check(&input, check->options, check->report);
}

void sf_check_file(struct sf_arena *arena, struct sf_bytes file, const struct sf_options *options,
                   struct sf_report *report)
{
    sf_arena_reset(arena);
    *report = (struct sf_report){.arena = arena};
    if (sf_heap_guard(arena->heap, read_and_check, &(struct file_check){file, options, report}))
        return;
    sf_heap_release(arena->heap);
    *arena = (struct sf_arena){.heap = arena->heap};
    *report = (struct sf_report){.arena = arena, .error = "out of memory"};
}
