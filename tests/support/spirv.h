#ifndef SF_TESTS_SPIRV_H
#define SF_TESTS_SPIRV_H

#include "core/base/format.h"

/* Fails the test on a syntax error. The version is the one of the options' target environment. */
struct sf_bytes test_assemble(const char *text, const char *option_words);

#endif
