/* --optimizer, --validator and --consumer: any command that the user gives, or a chain of them joined by &&. */
#include "core/base/text.h"
#include "core/spirv/module.h"
#include "fuzzers/subjects/chain.h"
#include "fuzzers/subjects/spirv_val.h"
#include "fuzzers/system/files.h"

typedef SF_VEC(sf_string_vec) stage_vec;

static const char *open_command(struct sf_subject *subject, bool needs_output)
{
    struct sf_arena *arena = subject->arena;
    stage_vec *stages = subject->state = SF_NEW(arena, stage_vec);
    sf_string_vec words = {0}, tools = {0};
    const char *error = sf_split_words(arena, subject->argument, &words);

    if (error)
        return error;
    if (!strstr(subject->argument, "{in}") || (needs_output && !strstr(subject->argument, "{out}")))
        return sf_printf(arena, "%s takes a command with %s, as in '%s'", subject->option,
                         needs_output ? "{in} and {out} for its files" : "{in} for the file",
                         needs_output ? "my-opt {in} -o {out}" : "my-tool {in}");
    sf_vec_push(arena, stages, (sf_string_vec){0});
    sf_vec_for (word, &words) {
        const char *between = strstr(*word, "{mid}");

        if (between && strpbrk(between, "/ "))
            return sf_printf(arena, "{mid} takes only an extension and ends its word, as in {mid}.wgsl, not '%s'",
                             *word);
        if (strcmp(*word, "&&") == 0)
            sf_vec_push(arena, stages, (sf_string_vec){0});
        else
            sf_vec_push(arena, &sf_vec_last(stages), *word);
        subject->writes_source |= between && strcmp(between, "{mid}.spv") != 0;
    }
    sf_vec_for (stage, stages) {
        if (stage->count == 0)
            return sf_printf(arena, "&& needs a command on each side in: %s", subject->argument);
        if (!sf_find_program(arena, stage->data[0]))
            return sf_printf(arena, "cannot run %s: there is no such program", stage->data[0]);
        if (!sf_has_string(&tools, sf_base_name(stage->data[0])))
            sf_vec_push(arena, &tools, sf_base_name(stage->data[0]));
    }
    subject->translators = stages->count > 1 ? sf_join(arena, &tools, " or ") : NULL;
    return NULL;
}

static const char *open_reader(struct sf_subject *subject)
{
    return open_command(subject, false);
}

static const char *open_writer(struct sf_subject *subject)
{
    return open_command(subject, true);
}

/* A stage may decline valid SPIR-V, as the first may. Only of source text is its word all that we have. */
static bool is_sound_module(struct sf_arena *arena, struct sf_bytes bytes, const struct sf_options *options)
{
    return sf_spv_module_read(arena, bytes) &&
           sf_program_verdict(arena->heap, (struct sf_program){&sf_spirv_format, bytes}, options) != SF_INVALID;
}

static struct sf_bytes run_stages(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                                  struct sf_compilation *compilation)
{
    const stage_vec *stages = subject->state;
    struct sf_bytes output = sf_tool_run(subject, arena, stages->data, trial->program, compilation);

    for (uint32_t i = 1; i < stages->count; i++) {
        const char *writer = compilation->tool;

        if (compilation->attempt.status != SF_ATTEMPT_DONE || compilation->confession.cause)
            break;

        struct sf_bytes handed_on = compilation->texts.count ? sf_vec_last(&compilation->texts).bytes : output;

        output = sf_tool_continue(subject, arena, &stages->data[i], NULL, compilation);
        if (compilation->attempt.status == SF_ATTEMPT_REFUSED && !is_sound_module(arena, handed_on, &trial->options))
            sf_chain_blame_rejection(arena, writer, compilation);
    }
    return output;
}

static void consume(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    run_stages(subject, arena, trial, compilation);
}

static void optimize(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                     struct sf_compilation *compilation)
{
    compilation->module.format = &sf_spirv_format;
    compilation->module.bytes = run_stages(subject, arena, trial, compilation);
    if (subject->writes_source)
        sf_chain_excuse(arena, trial->program.bytes, compilation);
}

/* The command is often a build of spirv-val, or a wrapper around one. */
static void validate(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                     struct sf_compilation *compilation)
{
    consume(subject, arena, trial, compilation);
    sf_spirv_val_read_verdict(arena, trial, compilation);
}

const struct sf_subject_kind sf_consumer_subject = {
    .name = "--consumer", .format = "spirv", .open = open_reader, .compile = consume};

const struct sf_subject_kind sf_optimizer_subject = {
    .name = "--optimizer", .format = "spirv", .open = open_writer, .compile = optimize};

const struct sf_subject_kind sf_validator_subject = {
    .name = "--validator", .format = "spirv", .takes_invalid = true, .open = open_reader, .compile = validate};
