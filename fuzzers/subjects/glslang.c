/* glslang spends 0.2 seconds on the built-in functions of a language version, after it has read its input. The
 * shortcut gives it a stub with the #version line and an #include of the rest, and forks where it opens that. */
#include "fuzzers/subjects/glslang.h"

#include <unistd.h>

#include "core/base/text.h"
#include "core/spirv/module.h"
#include "fuzzers/subjects/tool.h"
#include "fuzzers/system/files.h"

const char *sf_glslang_find(struct sf_subject *subject)
{
    static const char *const names[] = {"glslangValidator", "glslang"};

    for (size_t i = 0; i < SF_COUNT(names); i++)
        if (sf_find_program(subject->arena, sf_tool_path(subject, subject->arena, names[i])))
            return names[i];
    return NULL;
}

const char *sf_glslang_stage(uint32_t execution_model)
{
    static const char *const stages[] = {[SPV_EXECUTION_MODEL_VERTEX] = "vert",
                                         [SPV_EXECUTION_MODEL_TESSELLATION_CONTROL] = "tesc",
                                         [SPV_EXECUTION_MODEL_TESSELLATION_EVALUATION] = "tese",
                                         [SPV_EXECUTION_MODEL_GEOMETRY] = "geom",
                                         [SPV_EXECUTION_MODEL_FRAGMENT] = "frag",
                                         [SPV_EXECUTION_MODEL_GL_COMPUTE] = "comp"};

    return execution_model < SF_COUNT(stages) ? stages[execution_model] : NULL;
}

static bool is_hlsl(const struct sf_source_text *text)
{
    return strstr(text->name, ".hlsl") != NULL;
}

static sf_string_vec command_for(struct sf_arena *arena, const char *start, const char *file)
{
    sf_string_vec words = {0};

    sf_split_words(arena, sf_printf(arena, "%s %s -o {out}", start, file), &words);
    return words;
}

/* Returns the stub's name, or NULL. The body keeps its line numbers. */
static const char *write_stub(struct sf_subject *subject, struct sf_arena *arena, const struct sf_source_text *text,
                              const char *body_path)
{
    const char *whole = (const char *)text->bytes.data;
    size_t version = sf_starts_with(whole, "#version") ? strcspn(whole, "\n") : 0;
    const char *stub =
        sf_printf(arena, "%.*s\n%s#include \"%s\"\n", (int)version, whole,
                  is_hlsl(text) ? "" : "#extension GL_GOOGLE_include_directive : require\n", sf_base_name(body_path));
    /* A server is known by its words, so each stub has a name of its own. */
    const char *suffix = sf_printf(arena, "-%jx%s", (uintmax_t)sf_hash(sf_bytes_of(stub)), strrchr(text->name, '.'));
    const char *stub_path = sf_printf(arena, "%s/" SF_BETWEEN "%s", subject->folder, suffix);

    unlink(body_path);
    if ((!sf_exists(stub_path) && sf_write_scratch_file(arena, stub_path, sf_bytes_of(stub))) ||
        sf_write_scratch_file(arena, body_path, sf_bytes_of(whole + version)))
        return NULL;
    return sf_printf(arena, "{mid}%s", suffix);
}

/* Drops "ERROR: FILE:LINE: ". The quoted word that follows is mostly a name, which a cause leaves out; a function that
 * is missing tells one defect from another. */
static const char *plain_complaint(struct sf_arena *arena, const char *message)
{
    const char *word = strstr(message, ": '"), *missing = strstr(message, "' : no matching overloaded function");

    if (word && missing > word)
        return sf_printf(arena, "no overload of %.*s matches", (int)(missing - word - 3), word + 3);
    return word ? word + 2 : message;
}

struct sf_bytes sf_glslang_compile(struct sf_subject *subject, struct sf_arena *arena, const char *program,
                                   const char *stage, const struct sf_target_env *env,
                                   struct sf_compilation *compilation)
{
    const struct sf_source_text text = sf_vec_last(&compilation->texts);
    /* Release 12 does not know Vulkan 1.4, and writes HLSL's buffers in a form that SPIR-V 1.4 removed. */
    unsigned minor = SF_MIN(env->api_version >> 8 & 0xff, is_hlsl(&text) ? 1u : 3u);
    const char *start = sf_printf(arena, "%s --quiet --target-env vulkan1.%u%s", program, minor,
                                  is_hlsl(&text) ? sf_printf(arena, " -D -Od -e main -S %s", stage) : "");
    sf_string_vec words = command_for(arena, start, sf_printf(arena, "{mid}%s", text.name + strlen(SF_BETWEEN)));
    struct sf_shortcut shortcut = {
        .span = {sf_path(arena, subject->folder, "body"), .last_text = "No code generated."}};
    const char *stub = subject->runs_plainly ? NULL : write_stub(subject, arena, &text, shortcut.span.first_file);

    if (stub)
        shortcut.words = command_for(arena, start, stub);

    struct sf_bytes module = sf_tool_continue(subject, arena, &words, stub ? &shortcut : NULL, compilation);

    compilation->tool = "glslang";
    if (compilation->attempt.status == SF_ATTEMPT_REFUSED)
        compilation->attempt.message = plain_complaint(arena, compilation->attempt.message);
    return module;
}
