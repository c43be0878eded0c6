#include "fuzzers/subjects/aco_log.h"

#include <ctype.h>

#include "core/gpu/text.h"
#include "fuzzers/system/words.h"

static bool line_starts(struct sf_bytes line, const char *prefix)
{
    return line.size >= strlen(prefix) && memcmp(line.data, prefix, strlen(prefix)) == 0;
}

/* RADV keeps wave64 for some shaders whatever it is asked. Mesa has spelled its stages in two ways. */
static unsigned wave_of(const struct sf_device *device, struct sf_device_waves waves, struct sf_bytes stage)
{
    unsigned reported = waves.other;

    if (sf_bytes_find(stage, "fragment") || sf_bytes_find(stage, "(FS)"))
        reported = waves.fragment;
    else if (sf_bytes_find(stage, "tess_control") || sf_bytes_find(stage, "TCS"))
        reported = waves.tessellation_control;
    else if (sf_bytes_find(stage, "task") || sf_bytes_find(stage, "(TS)"))
        reported = waves.task;
    return reported ? reported : device->wave;
}

/* Empty at the end of the log. */
static const char *next_text(struct sf_arena *arena, struct sf_bytes *rest)
{
    for (struct sf_bytes line; sf_next_line(rest, &line);) {
        const char *text = sf_copy(arena, line.data, line.size);

        text += strspn(text, " \t");
        if (*text && !sf_starts_with(text, "In file "))
            return text;
    }
    return "";
}

/* Gives every error the form that most have: what is wrong, a colon, and the instruction. */
static const char *whole_complaint(struct sf_arena *arena, const char *first, struct sf_bytes rest)
{
    const char *colon = strchr(first, ':'), *place = strstr(first, " in BB");

    if (!*first)
        return "an error with no message";
    if (!place || !colon || colon < place)
        return first;
    /* So far it has only said where. */
    if (colon[1])
        return colon + 1 + strspn(colon + 1, " ");

    /* The register allocator's validator names the instruction first, if there is one. */
    const char *second = next_text(arena, &rest);

    if (!*second || isupper((unsigned char)*second))
        return *second ? second : first;

    const char *statement = next_text(arena, &rest);

    return sf_printf(arena, "%.*s: %s", (int)strcspn(statement, ":"), statement, second);
}

/* Without the ids and registers, which move as the case shrinks. */
static const char *cause_of(struct sf_arena *arena, const char *complaint, bool as_released)
{
    /* One word before a colon only names the validator. */
    size_t tag = strcspn(complaint, " :");

    if (!as_released && sf_starts_with(complaint + tag, ": "))
        complaint += tag + strlen(": ");

    const char *colon = strstr(complaint, ": "), *equals = strstr(complaint, " = ");
    const char *statement = colon ? sf_copy(arena, complaint, (size_t)(colon - complaint)) : complaint;
    /* NIR prints an intrinsic that has no result as "@name". */
    const char *intrinsic = as_released ? NULL : strchr(complaint, '@');
    const char *name = equals ? equals + strlen(" = ") : intrinsic;
    const char *opcode = name ? sf_printf(arena, ", at %.*s", (int)strcspn(name, " "), name) : "";

    return sf_printf(arena, "ACO: %s%s", sf_message_shape(arena, statement), opcode);
}

static const char *without_block_number(struct sf_arena *arena, const char *cause)
{
    const char *block = strstr(cause, " BB");

    if (!block)
        return cause;
    block += strlen(" BB");
    return sf_printf(arena, "%.*s%s", (int)(block - cause), cause, block + strspn(block, "0123456789:"));
}

static void read_error(struct sf_arena *arena, struct sf_bytes rest, struct sf_aco_log *log)
{
    const char *first = next_text(arena, &rest);

    log->complaint = whole_complaint(arena, first, rest);
    log->cause = without_block_number(arena, cause_of(arena, log->complaint, false));
    log->released_cause = *first ? cause_of(arena, first, true) : NULL;
}

struct sf_aco_log sf_aco_log_read(struct sf_arena *arena, const struct sf_device *device, struct sf_device_waves waves,
                                  struct sf_bytes log)
{
    struct sf_text programs = {.arena = arena};
    struct sf_bytes rest = log;
    struct sf_aco_log read = {0};
    unsigned wave = 0;
    bool copying = false;

    for (struct sf_bytes line; sf_next_line(&rest, &line);) {
        if (!read.complaint && line_starts(line, "ACO ERROR"))
            read_error(arena, rest, &read);
        if (line_starts(line, "After ")) {
            struct sf_bytes ahead = rest, stage = sf_bytes_of("");

            sf_next_line(&ahead, &stage);
            if (wave != wave_of(device, waves, stage)) {
                wave = wave_of(device, waves, stage);
                sf_gpu_write_header(&programs, device->chip->gfx, wave);
            }
            copying = true;
        }
        copying |= wave && line_starts(line, "/* constant data");
        if (copying) {
            sf_text_append(&programs, line.data, line.size);
            sf_text_char(&programs, '\n');
        }
        copying &= line.size != 0;
    }
    read.programs = sf_text_bytes(&programs);
    return read;
}
