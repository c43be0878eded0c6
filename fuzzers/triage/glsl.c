#include "fuzzers/triage/glsl.h"

#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/process.h"

enum { GLSLANG_SECONDS = 120 };

bool sf_is_glsl_name(const char *path)
{
    static const char *const extensions[] = {"comp", "vert", "frag",  "geom",  "tesc",  "tese",  "mesh", "task",
                                             "rgen", "rint", "rahit", "rchit", "rmiss", "rcall", "glsl"};
    const char *dot = strrchr(sf_base_name(path), '.');

    for (size_t i = 0; dot && i < SF_COUNT(extensions); i++)
        if (strcmp(dot + 1, extensions[i]) == 0)
            return true;
    return false;
}

static sf_string_vec words_for(struct sf_arena *arena, const char *path, const struct sf_options *options,
                               const char *out)
{
    const struct sf_target_env *env = options->env;
    /* The oldest version that has every stage. */
    const char *target = "vulkan1.2";
    sf_string_vec words = {0};

    if (options->env_given && env->api == SF_API_VULKAN)
        target = sf_printf(arena, "vulkan1.%u", env->api_version >> 8 & 0xff);
    else if (options->env_given)
        target = sf_printf(arena, "spirv1.%u", env->spirv_version >> 8 & 0xff);

    /* Older releases have only the longer name. */
    const char *const line[] = {sf_find_program(arena, "glslang") ? "glslang" : "glslangValidator",
                                "-V",
                                "--target-env",
                                target,
                                *path == '-' ? sf_path(arena, ".", path) : path,
                                "-o",
                                out};

    sf_vec_append(arena, &words, line, SF_COUNT(line));
    return words;
}

const char *sf_glsl_command(struct sf_arena *arena, const char *path, const struct sf_options *options, const char *out)
{
    sf_string_vec words = words_for(arena, path, options, out);

    return sf_shell_line(arena, &words);
}

const char *sf_compile_glsl(struct sf_arena *arena, const char *path, const struct sf_options *options,
                            struct sf_bytes *binary)
{
    const char *folder = NULL, *error = sf_read_file(arena, path, binary);

    error = error ? error : sf_make_scratch_folder(arena, &folder);
    if (error)
        return error;

    const char *out = sf_path(arena, folder, "shader.spv");
    struct sf_command command = {words_for(arena, path, options, out), .timeout = GLSLANG_SECONDS};

    if (!sf_find_program(arena, command.words.data[0]))
        return sf_printf(arena, "%s is GLSL, which needs glslang on PATH; Debian has it in glslang-tools", path);

    struct sf_process_result result = sf_process_run(arena, &command);

    if (result.ending == SF_EXITED && result.status == 0)
        error = sf_read_file(arena, out, binary);
    else
        error = sf_printf(arena, "glslang does not compile %s:\n%s", path,
                          result.error ? result.error : sf_printf(arena, "%s%s", result.out.data, result.err.data));
    sf_remove_tree(folder);
    return error;
}
