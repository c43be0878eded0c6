#include "tests/support/test.h"

#include "core/spirv/text.h"
#include "tests/support/spirv.h"

struct sf_bytes test_assemble(const char *text, const char *option_words)
{
    struct sf_spv_assembly assembly =
        sf_spv_assemble(test_arena(), sf_bytes_of(text), test_options(option_words).env->spirv_version);

    if (assembly.error) {
        print_error("%s\n", text);
        fail_msg("line %u: %s", assembly.error_line, assembly.error);
    }
    return assembly.binary;
}
