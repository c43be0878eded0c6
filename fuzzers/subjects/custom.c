/* --optimizer, --validator and --consumer: any command that the user gives. */
#include "fuzzers/subjects/spirv_val.h"
#include "fuzzers/subjects/tool.h"

static const char *open_command(struct sf_subject *subject, bool needs_output)
{
    sf_string_vec *words = subject->state = SF_NEW(subject->arena, sf_string_vec);
    const char *error = sf_split_words(subject->arena, subject->argument, words);

    if (error)
        return error;
    if (!strstr(subject->argument, "{in}") || (needs_output && !strstr(subject->argument, "{out}")))
        return sf_printf(subject->arena, "%s takes a command with %s, as in '%s'", subject->option,
                         needs_output ? "{in} and {out} for its files" : "{in} for the file",
                         needs_output ? "my-opt {in} -o {out}" : "my-tool {in}");
    if (!sf_find_program(subject->arena, words->data[0]))
        return sf_printf(subject->arena, "cannot run %s: there is no such program", words->data[0]);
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

static void consume(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                    struct sf_compilation *compilation)
{
    sf_tool_run(subject, arena, subject->state, trial->program, compilation);
}

static void optimize(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                     struct sf_compilation *compilation)
{
    compilation->module.format = &sf_spirv_format;
    compilation->module.bytes = sf_tool_run(subject, arena, subject->state, trial->program, compilation);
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
