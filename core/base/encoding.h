/* Turns text as editors and shells save it into the one form that the readers take. */
#ifndef SF_BASE_ENCODING_H
#define SF_BASE_ENCODING_H

#include "core/base/arena.h"

bool sf_has_utf16_mark(struct sf_bytes file);

/* A copy with no byte-order mark. UTF-16 is known by its mark, which PowerShell writes; the rest is taken as UTF-8.
 * Damaged UTF-16 stays as it is, mark and all. */
struct sf_bytes sf_to_utf8(struct sf_arena *arena, struct sf_bytes file);

/* CRLF and a lone CR become LF, a no-break space becomes a space, and a terminal's colour codes go. */
struct sf_bytes sf_to_plain_lines(struct sf_arena *arena, struct sf_bytes text);

struct sf_bytes sf_skip_blanks(struct sf_bytes text);

/* Plain lines without a log's timestamps, and without the code fences and shell prompts before and after the rest.
 * Lines keep their numbers. */
struct sf_bytes sf_unwrap_paste(struct sf_arena *arena, struct sf_bytes text);

#endif
