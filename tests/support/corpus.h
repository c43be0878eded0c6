#ifndef SF_TESTS_CORPUS_H
#define SF_TESTS_CORPUS_H

#include "fuzzers/campaign/corpus.h"

/* The programs in a folder of the source tree, such as "corpus/spirv". Fails the test when there are none. */
sf_corpus test_corpus(const char *folder);

#endif
