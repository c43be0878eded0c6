#include "tests/support/test.h"

#include "tests/support/corpus.h"

sf_corpus test_corpus(const char *folder)
{
    struct sf_options options = sf_options_default();
    sf_corpus corpus = {0};
    const char *error = sf_corpus_add(test_arena(), &corpus, folder, &options);

    if (error || corpus.count == 0)
        fail_msg("no programs in %s: %s", folder, error ? error : "it is empty");
    return corpus;
}
