/* spirv-val, as a subject and as a second opinion for others. */
#ifndef SF_SUBJECTS_SPIRV_VAL_H
#define SF_SUBJECTS_SPIRV_VAL_H

#include "fuzzers/subjects/subject.h"

/* "spirv-val", its flags for the options, then {in}. */
sf_string_vec sf_spirv_val_words(struct sf_arena *arena, const struct sf_options *options);

/* Takes what --version prints. */
bool sf_spirv_val_is_outdated(const char *version);

/* Older versions say this of valid modules. */
bool sf_spirv_val_names_unknown_word(const char *message);

/* Sets `is_verdict`, unless the attempt only says that this version is too old for the module. */
void sf_spirv_val_read_verdict(struct sf_arena *arena, const struct sf_trial *trial,
                               struct sf_compilation *compilation);

void sf_spirv_val_run(struct sf_subject *subject, struct sf_arena *arena, const struct sf_trial *trial,
                      struct sf_compilation *compilation);

#endif
