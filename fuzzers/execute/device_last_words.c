#include "fuzzers/execute/device_last_words.h"

#include "core/base/text.h"
#include "fuzzers/system/files.h"
#include "fuzzers/system/words.h"

/* From `start` up to `end`, or else to the end of the line. */
static const char *up_to(struct sf_arena *arena, const char *start, const char *end)
{
    const char *line = sf_copy(arena, start, strcspn(start, "\n")), *found = strstr(line, end);

    return found ? sf_copy(arena, line, (size_t)(found - line)) : line;
}

/* "NIR validation failed after PASS in FILE:LINE", then the shader, with "error: CHECK (FILE:LINE)" at each fault. */
static const char *read_nir_failure(struct sf_arena *arena, const char *heading)
{
    const char *error = strstr(heading, "\nerror: ");
    const char *check = error ? up_to(arena, error + strlen("\nerror: "), "\n") : "";
    const char *place = strrchr(check, '(');

    if (place && place > check && strstr(place, ".c:"))
        check = sf_copy(arena, check, (size_t)(place - 1 - check));
    return sf_printf(arena, "%s%s%s", up_to(arena, heading, " in "), *check ? ": " : "", check);
}

/* "PROGRAM: FILE:LINE: FUNCTION: Assertion `CONDITION' failed." */
static const char *read_assertion(struct sf_arena *arena, struct sf_bytes log, const char *assertion)
{
    const char *line = assertion;

    while (line > (const char *)log.data && line[-1] != '\n')
        line--;
    return sf_printf(arena, "assertion `%s' failed in %s",
                     up_to(arena, assertion + strlen(": Assertion `"), "' failed"),
                     sf_base_name(up_to(arena, strstr(line, ": ") + strlen(": "), ":")));
}

/* "panicked at FILE:LINE:COLUMN:", then the message. Many checks in one file share a message, so the line stays. */
const char *sf_driver_panic(struct sf_arena *arena, struct sf_bytes log)
{
    const char *place = (const char *)sf_bytes_find(log, "panicked at ");
    const char *message = place ? strchr(place, '\n') : NULL;

    if (!message)
        return NULL;
    return sf_printf(arena, "a panic at %s %s", sf_base_name(up_to(arena, place + strlen("panicked at "), "\n")),
                     sf_message_shape(arena, message + 1));
}

/* The reason follows the heading, after a line that says where in Mesa in a debug build. */
const char *sf_driver_reading_error(struct sf_arena *arena, struct sf_bytes log)
{
    const char *line = (const char *)sf_bytes_find(log, "SPIR-V parsing FAILED:");

    while (line && (line = strchr(line, '\n'))) {
        line += strspn(line, "\n ");
        if (!sf_starts_with(line, "In file "))
            return sf_printf(arena, "it cannot read the module: %s", sf_message_shape(arena, line));
    }
    return NULL;
}

const char *sf_driver_last_words(struct sf_arena *arena, struct sf_bytes log)
{
    const char *heading = (const char *)sf_bytes_find(log, "NIR validation failed");
    const char *assertion = (const char *)sf_bytes_find(log, ": Assertion `");
    /* Back ends name the operation that they lack, and then all die at one place. */
    const char *unhandled = (const char *)sf_bytes_find(log, "Unhandled ");
    const char *unread = sf_driver_reading_error(arena, log);

    if (heading)
        return read_nir_failure(arena, heading);
    /* Some drivers go on with no shader, and then all such defects die at one place too. */
    if (unread)
        return unread;
    if (unhandled)
        return up_to(arena, unhandled, "\n");
    return assertion ? read_assertion(arena, log, assertion) : NULL;
}
