#include "fuzzers/subjects/spirv_val.h"

#include "fuzzers/subjects/tool.h"

sf_string_vec sf_spirv_val_words(struct sf_arena *arena, const struct sf_options *options)
{
    sf_string_vec words = {0};

    sf_vec_push(arena, &words, "spirv-val");
    sf_options_to_words(arena, options, true, &words);
    sf_vec_push(arena, &words, "{in}");
    return words;
}

bool sf_spirv_val_is_outdated(const char *version)
{
    static const char reference[] = "2026.2";
    /* Some builds put a "v" before it, and some do not. */
    const char *number = strstr(version, "20");

    return !number || strverscmp(number, reference) < 0;
}

bool sf_spirv_val_names_unknown_word(const char *message)
{
    const char *invalid = strstr(message, "Invalid ");

    return invalid && (strstr(invalid, " operand: ") || strstr(invalid, "opcode: ") ||
                       strstr(invalid, "extended instruction ") || strstr(invalid, "SPIR-V binary version"));
}

void sf_spirv_val_read_verdict(struct sf_arena *arena, const struct sf_trial *trial, struct sf_compilation *compilation)
{
    struct sf_attempt *attempt = &compilation->attempt;
    const char *objection = attempt->status == SF_ATTEMPT_REFUSED ? attempt->message : "";

    compilation->is_verdict = !sf_spirv_val_names_unknown_word(objection) ||
                              sf_program_verdict(arena->heap, trial->program, &trial->options) == SF_INVALID;
    if (strstr(objection, "Unrecognized target env"))
        *attempt = (struct sf_attempt){SF_ATTEMPT_UNAVAILABLE, sf_printf(arena, "this %s does not know %s",
                                                                         compilation->tool, trial->options.env->name)};
}

void sf_spirv_val_run(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      struct sf_compilation *compilation)
{
    sf_string_vec words = sf_spirv_val_words(arena, &trial->options);

    sf_tool_run(subject, arena, &words, trial->program, compilation);
    sf_spirv_val_read_verdict(arena, trial, compilation);
}

static const char *open_spirv_val(struct sf_subject *subject)
{
    return sf_tool_open_preset(subject, "--version", "spirv-tools");
}

const struct sf_subject_kind sf_spirv_val_subject = {
    .name = "spirv-val", .format = "spirv", .takes_invalid = true, .open = open_spirv_val, .compile = sf_spirv_val_run};
