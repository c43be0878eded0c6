/* Seed programs read from files and folders. */
#ifndef SF_CAMPAIGN_CORPUS_H
#define SF_CAMPAIGN_CORPUS_H

#include "core/base/choices.h"
#include "core/formats.h"

struct sf_seed {
    const char *path;
    struct sf_program program;
    enum sf_verdict verdict;
    bool is_text;
};

typedef SF_VEC(struct sf_seed) sf_corpus;

/* Adds the programs at a path. In a folder, files that hold none are passed over. Returns an error message, or NULL. */
const char *sf_corpus_add(struct sf_arena *arena, sf_corpus *corpus, const char *path,
                          const struct sf_options *options);

/* Keeps the seeds of one format, or of all for NULL, and with `valid_only` none that is invalid. */
void sf_corpus_filter(sf_corpus *corpus, const struct sf_format *format, bool valid_only);

/* A mutant of the seed, with a donor from the corpus; see sf_mutant_of(). */
struct sf_bytes sf_corpus_mutant(struct sf_arena *arena, struct sf_choices *choices, const sf_corpus *corpus,
                                 const struct sf_seed *seed, const struct sf_options *options, bool keep_valid);

#endif
