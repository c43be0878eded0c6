/* The table of subjects, and opening one by its name. */
#include "fuzzers/subjects/subject.h"

#include "core/base/text.h"
#include "fuzzers/execute/device_drivers.h"
#include "fuzzers/system/files.h"

extern const struct sf_subject_kind sf_validator_subject, sf_optimizer_subject, sf_consumer_subject,
    sf_spirv_val_subject, sf_spirv_opt_subject, sf_spirv_cross_subject, sf_vulkan_subject, sf_mesa_subject,
    sf_llvm_mc_subject;

static const struct sf_subject_kind *const kinds[] = {
    &sf_validator_subject, &sf_optimizer_subject, &sf_consumer_subject,
    &sf_spirv_opt_subject, &sf_spirv_val_subject, &sf_spirv_cross_subject,
    &sf_vulkan_subject,    &sf_llvm_mc_subject,   NULL,
};

static const char *choose_kind(struct sf_subject *subject)
{
    bool is_preset = strcmp(subject->option, "--against") == 0;
    const char *colon = is_preset ? strchr(subject->value, ':') : NULL;
    const char *name =
        is_preset ? sf_copy(subject->arena, subject->value, strcspn(subject->value, ":")) : subject->option;
    sf_string_vec presets = {0};

    subject->argument = is_preset ? (colon ? colon + 1 : NULL) : subject->value;
    for (const struct sf_subject_kind *const *kind = kinds; *kind; kind++) {
        bool kind_is_preset = (*kind)->name[0] != '-';

        if (kind_is_preset == is_preset && strcmp((*kind)->name, name) == 0)
            subject->kind = *kind;
        if (kind_is_preset)
            sf_vec_push(subject->arena, &presets, (*kind)->name);
    }
    for (const struct sf_driver *driver = sf_drivers; driver->name; driver++) {
        if (is_preset && strcmp(driver->name, name) == 0) {
            struct sf_subject_kind *kind = sf_copy(subject->arena, &sf_mesa_subject, sizeof *kind);

            kind->name = driver->name;
            subject->kind = kind;
        }
        sf_vec_push(subject->arena, &presets, driver->name);
    }
    if (subject->kind)
        return NULL;
    return sf_printf(subject->arena, "there is no subject '%s'; --against takes %s", name,
                     sf_join(subject->arena, &presets, ", "));
}

/* A custom command goes by its words without their folders, so that it may move. */
static const char *name_compiler(const struct sf_subject *subject)
{
    sf_string_vec words = {0};

    if (subject->kind->name[0] != '-')
        return subject->kind->name;
    sf_split_words(subject->arena, subject->value, &words);
    sf_vec_for (word, &words)
        *word = sf_base_name(*word);
    return sf_join(subject->arena, &words, " ");
}

/* Leaves a path with a slash in it, so that nothing looks it up again. */
static const char *find_build(struct sf_subject *subject, const char *tool)
{
    if (subject->kind->name[0] == '-')
        return sf_printf(subject->arena, "another build goes with --against; %s names its own program",
                         subject->option);
    if (sf_is_folder(tool))
        return sf_printf(subject->arena, "%s is a folder; name the program, or a driver's ICD file", tool);
    if (!sf_exists(tool))
        subject->tool = sf_find_program(subject->arena, tool);
    else
        subject->tool = strchr(tool, '/') ? tool : sf_path(subject->arena, ".", tool);
    return subject->tool ? NULL : sf_printf(subject->arena, "cannot test %s: there is no such file", tool);
}

const char *sf_subject_open(struct sf_subject *subject, struct sf_arena *arena, const char *option, const char *value,
                            double timeout)
{
    return sf_subject_open_build(subject, arena, option, value, NULL, timeout);
}

const char *sf_subject_open_build(struct sf_subject *subject, struct sf_arena *arena, const char *option,
                                  const char *value, const char *tool, double timeout)
{
    *subject = (struct sf_subject){.arena = arena,
                                   .option = option,
                                   .value = value,
                                   .timeout = timeout > 0 ? timeout : SF_DEFAULT_TIMEOUT,
                                   .version = "unknown"};

    const char *error = choose_kind(subject);

    subject->compiler = error ? NULL : name_compiler(subject);
    error = error || !tool ? error : find_build(subject, tool);
    error = error ? error : sf_make_scratch_folder(arena, &subject->folder);
    error = error ? error : subject->kind->open(subject);
    if (error)
        subject->kind = NULL;
    return error;
}

void sf_subject_close(struct sf_subject *subject)
{
    if (subject->kind && subject->kind->close)
        subject->kind->close(subject);
    sf_fork_servers_stop(&subject->fork_servers);
    if (subject->folder)
        sf_remove_tree(subject->folder);
    *subject = (struct sf_subject){0};
}

const struct sf_subject_kind *sf_embedded_subject(void)
{
    return &sf_spirv_opt_subject;
}

void sf_subject_adjust_options(const struct sf_subject *subject, struct sf_options *options)
{
    if (subject->kind->is_driver && !options->env_given)
        options->env = sf_target_env_find(SF_DRIVER_ENVIRONMENT);
}
