/* SPIR-V written as hexadecimal words or bytes: a C array (glslang --vn, dxc -Fh, xxd -i), a bare list (glslang -x),
 * or the output of xxd or hexdump -C. */
#ifndef SF_SPIRV_HEX_DUMP_H
#define SF_SPIRV_HEX_DUMP_H

#include "core/base/arena.h"

/* Whether the first numbers are the magic number. */
bool sf_spv_is_hex_dump(struct sf_bytes text);

/* Gives the binary in host order. Returns an error message, or NULL. */
const char *sf_spv_read_hex_dump(struct sf_arena *arena, struct sf_bytes text, struct sf_bytes *binary);

#endif
