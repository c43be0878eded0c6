/* Turns text as editors and shells save it into the one form that the readers take. */
#ifndef SF_BASE_ENCODING_H
#define SF_BASE_ENCODING_H

#include "core/base/arena.h"

/* A copy with no byte-order mark. UTF-16 is known by its mark, which PowerShell writes; the rest is taken as UTF-8. */
struct sf_bytes sf_to_utf8(struct sf_arena *arena, struct sf_bytes file);

/* CRLF and a lone CR become LF, and a terminal's colour codes go. */
struct sf_bytes sf_to_plain_lines(struct sf_arena *arena, struct sf_bytes text);

#endif
