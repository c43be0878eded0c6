/* --against spirv-cross: a round trip through its GLSL or HLSL and glslang. What glslang cannot read, such as MSL, owes
 * a valid module nothing but to end cleanly. */
#include "core/base/text.h"
#include "core/spirv/module.h"
#include "fuzzers/subjects/chain.h"
#include "fuzzers/subjects/glslang.h"
#include "fuzzers/system/files.h"

enum role {
    GLSL,    /* a language that glslang is the reference for */
    HLSL,    /* one that it reads in part, so text that it rejects proves nothing */
    UNREAD,  /* a back end that is run beside the round trip, or alone */
    MODIFIER /* of the round trip; it keeps the meaning */
};

#define ONLY_32_BITS "int8 int16 int64 float16 float64 storage16"

/* A language is drawn by its share among the languages, and each other knob with its own chance. */
static const struct knob {
    const char *name, *flags;
    enum role role;
    unsigned percent;
    const char *lacks; /* generator features */
} knobs[] = {
    {"--vulkan-semantics", "--vulkan-semantics", GLSL, 59},
    {"--version=460", "--vulkan-semantics --no-es --version 460", GLSL, 15},
    {"--version=310es", "--vulkan-semantics --es --version 310", GLSL, 7, ONLY_32_BITS},
    {"--version=320es", "--vulkan-semantics --es --version 320", GLSL, 11, ONLY_32_BITS},
    /* From 6.2 on, it loads from buffers with templates, which glslang does not know. */
    {"--shader-model=60", "--hlsl --shader-model 60", HLSL, 8, ONLY_32_BITS " push-constants"},
    {"--msl", "--msl --msl-version 20300", UNREAD, 20},
    {"--hlsl", "--hlsl --shader-model 62 --hlsl-enable-16bit-types", UNREAD, 12},
    {"--force-temporary", "--force-temporary", MODIFIER, 12},
    {"--force-zero-initialized-variables", "--force-zero-initialized-variables", MODIFIER, 8},
    {"--remove-unused-variables", "--remove-unused-variables", MODIFIER, 8},
};

/* Debian's build prints "(Debian package)" for its revision, whichever it is. */
static const char *packaged_version(struct sf_subject *subject)
{
    struct sf_arena *arena = subject->arena;
    struct sf_command query = {.timeout = SF_DEFAULT_TIMEOUT};
    const char *path = sf_find_program(arena, sf_tool_path(subject, arena, "spirv-cross"));

    if (!strstr(subject->version, "Debian package") || strcmp(path, "/usr/bin/spirv-cross") != 0)
        return subject->version;
    sf_split_words(arena, "dpkg-query --show '--showformat=SPIRV-Cross ${Version}' spirv-cross", &query.words);

    struct sf_process_result answer = sf_process_run(arena, &query);

    return answer.ending == SF_EXITED && answer.status == 0 ? (const char *)answer.out.data : subject->version;
}

static const char *open_cross(struct sf_subject *subject)
{
    const char *error = sf_tool_open_preset(subject, "--revision", "spirv-cross");
    const char *glslang = error ? NULL : sf_glslang_find(subject);

    subject->state = (void *)glslang;
    subject->writes_source = true;
    subject->translators = "spirv-cross or glslang";
    if (!error)
        subject->version = packaged_version(subject);
    if (glslang)
        subject->version =
            sf_printf(subject->arena, "%s; %s", subject->version, sf_tool_version(subject, glslang, "--version"));
    return error;
}

static bool survey(struct sf_subject *subject, struct sf_arena *arena, uint32_t index, struct sf_trial *trial)
{
    (void)subject;
    if (trial->knobs.count || index >= SF_COUNT(knobs))
        return false;
    sf_vec_push(arena, &trial->knobs, knobs[index].name);
    return true;
}

static void vary(struct sf_subject *subject, struct sf_arena *arena, struct sf_choices *choices, struct sf_trial *trial)
{
    const struct knob *language = knobs;

    (void)subject;
    for (unsigned draw = sf_choose(choices, 100); draw >= language->percent; language++)
        draw -= language->percent;
    /* A later language overrides the first, so blame can find out that a failure needs none in particular. */
    sf_vec_push(arena, &trial->knobs, knobs->name);
    if (language != knobs)
        sf_vec_push(arena, &trial->knobs, language->name);
    sf_split_words(arena, language->lacks ? language->lacks : "", &trial->without);
    for (size_t i = 0; i < SF_COUNT(knobs); i++)
        if (knobs[i].role > HLSL && sf_chance(choices, knobs[i].percent))
            sf_vec_push(arena, &trial->knobs, knobs[i].name);
}

static bool knows_knob(const char *name)
{
    for (size_t i = 0; i < SF_COUNT(knobs); i++)
        if (strcmp(knobs[i].name, name) == 0)
            return true;
    return false;
}

/* It throws alike for what it does not support and for a broken invariant. A valid module can give these only by the
 * second. */
static bool is_internal_error(const char *message)
{
    static const char *const starts[] = {"nullptr",
                                         "Bad cast",
                                         "Cannot resolve expression type",
                                         "Cannot subdivide a scalar",
                                         "Member index is out of bounds",
                                         "Overwriting a variant",
                                         "Popping empty indent stack",
                                         "Invalid continue block",
                                         "Invalid constant expression basetype",
                                         "Access chains have no default expression",
                                         "Use of undeclared variable",
                                         "Cannot add typed ID",
                                         "Cannot override IDs",
                                         "Maximum compilation loops",
                                         "Over 3 compilation loops",
                                         "Struct member does not have",
                                         "Not enough",
                                         "Unexpected",
                                         "For loop continue block",
                                         "basic_string",
                                         "vector::",
                                         "unordered_map::",
                                         "_Map_base::",
                                         "std::"};

    for (size_t i = 0; i < SF_COUNT(starts); i++)
        if (sf_starts_with(message, starts[i]))
            return true;
    return false;
}

/* Built without exceptions, it prints the second line and aborts. */
static void read_exception(struct sf_arena *arena, struct sf_attempt *attempt)
{
    static const char *const openings[] = {"SPIRV-Cross threw an exception: ", "There was a compiler error: "};

    for (size_t i = 0; i < SF_COUNT(openings) && attempt->status != SF_ATTEMPT_DONE; i++) {
        const char *text = (const char *)sf_bytes_find(attempt->log, openings[i]);

        if (!text)
            continue;
        text += strlen(openings[i]);
        text = sf_copy(arena, text, strcspn(text, "\n"));
        *attempt = (struct sf_attempt){SF_ATTEMPT_REFUSED, text, .log = attempt->log};
        if (is_internal_error(text)) {
            attempt->status = SF_ATTEMPT_DIED;
            attempt->message =
                sf_printf(arena, "spirv-cross stops with an internal error: %s", sf_message_shape(arena, text));
        }
    }
}

static void translate(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      const char *flags, struct sf_compilation *compilation)
{
    sf_string_vec words = {0};

    *compilation = (struct sf_compilation){0};
    sf_split_words(arena, sf_printf(arena, "spirv-cross {in} %s", flags), &words);
    sf_tool_run(subject, arena, &words, trial->program, compilation);
    read_exception(arena, &compilation->attempt);
}

/* It translates the first entry point. */
static const char *stage_of(struct sf_arena *arena, struct sf_bytes binary)
{
    const struct sf_spv_module *module = sf_spv_module_read(arena, binary);
    const struct sf_spv_inst *entry = module ? module->sections[SF_SPV_ENTRY_POINTS].first : NULL;

    return entry ? sf_glslang_stage(sf_spv_operand(entry, 0)) : NULL;
}

/* HLSL has no locations, push constants or combined samplers, and other conventions for positions, so the rest of a
 * module's interface comes back in another shape. */
static bool has_only_buffers(struct sf_arena *arena, struct sf_bytes binary, const char *stage)
{
    sf_spv_for_insts (inst, sf_spv_module_read(arena, binary), SF_SPV_GLOBALS)
        if (inst->opcode == SPV_OP_VARIABLE && (sf_spv_operand(inst, 0) == SPV_STORAGE_CLASS_PUSH_CONSTANT ||
                                                sf_spv_operand(inst, 0) == SPV_STORAGE_CLASS_UNIFORM_CONSTANT))
            return false;
    return strcmp(stage, "comp") == 0;
}

static void read_back(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      const struct knob *language, const char *stage, struct sf_compilation *compilation)
{
    /* It leaves this comment for an instruction that it does not know, and still reports success. */
    const char *gap = (const char *)sf_bytes_find(compilation->texts.data[0].bytes, "// unimplemented ");

    if (gap) {
        compilation->attempt = (struct sf_attempt){SF_ATTEMPT_REFUSED, sf_copy(arena, gap + 3, strcspn(gap + 3, "\n"))};
        return;
    }
    compilation->module.format = &sf_spirv_format;
    compilation->module.bytes =
        sf_glslang_compile(subject, arena, subject->state, stage, trial->options.env, compilation);
    sf_chain_excuse(arena, trial->program.bytes, compilation);
    if (language->role == GLSL)
        sf_chain_blame_rejection(arena, "spirv-cross", compilation);
    else if (!has_only_buffers(arena, trial->program.bytes, stage))
        compilation->not_run = "HLSL keeps the interface only of a compute shader on buffers";
    /* For a built-in that HLSL lacks, such as NumWorkgroups. */
    else if (sf_bytes_find(compilation->texts.data[0].bytes, "cbuffer SPIRV_Cross_"))
        compilation->not_run = "HLSL takes a built-in from a buffer that the application must fill";
}

static void round_trip(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                       const struct knob *language, struct sf_compilation *compilation)
{
    const char *stage = stage_of(arena, trial->program.bytes);
    struct sf_text flags = {.arena = arena};

    sf_text_add(&flags, language->flags);
    for (size_t i = 0; i < SF_COUNT(knobs); i++)
        if (knobs[i].role == MODIFIER && sf_has_string(&trial->knobs, knobs[i].name))
            sf_text_printf(&flags, " %s", knobs[i].flags);
    sf_text_printf(&flags, " --output {mid}.%s", language->role == HLSL ? "hlsl" : (stage ? stage : "glsl"));
    translate(subject, arena, trial, flags.data, compilation);
    if (compilation->attempt.status != SF_ATTEMPT_DONE)
        return;
    if (!compilation->texts.count)
        compilation->module.format = &sf_spirv_format;
    else if (!subject->state)
        compilation->not_run = "glslang is not on PATH to read the text back";
    else if (!stage || trial->options.env->api != SF_API_VULKAN)
        compilation->not_run = "only Vulkan's compute and classic graphics stages are read back";
    else
        read_back(subject, arena, trial, language, stage, compilation);
}

static void compile(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    const struct knob *language = NULL;

    for (size_t i = 0; i < SF_COUNT(knobs); i++) {
        if (!sf_has_string(&trial->knobs, knobs[i].name) || knobs[i].role == MODIFIER)
            continue;
        if (knobs[i].role != UNREAD) {
            language = &knobs[i];
            continue;
        }
        translate(subject, arena, trial, knobs[i].flags, compilation);
        if (compilation->attempt.status != SF_ATTEMPT_DONE && compilation->attempt.status != SF_ATTEMPT_REFUSED)
            return;
    }
    if (language || !compilation->tool)
        round_trip(subject, arena, trial, language ? language : knobs, compilation);
}

const struct sf_subject_kind sf_spirv_cross_subject = {.name = "spirv-cross",
                                                       .format = "spirv",
                                                       .is_driver = true,
                                                       .open = open_cross,
                                                       .vary = vary,
                                                       .survey = survey,
                                                       .knows_knob = knows_knob,
                                                       .compile = compile};
