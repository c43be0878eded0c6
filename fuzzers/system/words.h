/* The text that passes between us and other programs. Nothing here ever reaches a shell. */
#ifndef SF_SYSTEM_WORDS_H
#define SF_SYSTEM_WORDS_H

#include "core/base/vec.h"

/* Splits at blanks, honouring quotes and backslashes and nothing else. Returns an error message, or NULL. */
const char *sf_split_words(struct sf_arena *arena, const char *line, sf_string_vec *words);

/* For showing a command that a user can paste into a shell. */
const char *sf_shell_quote(struct sf_arena *arena, const char *word);
const char *sf_shell_line(struct sf_arena *arena, const sf_string_vec *words);

/* Replaces, in place, each control character but the tab and the newline, so that text cannot drive a terminal. */
char *sf_blank_controls(char *text);

/* `text` with each {in} and {out} replaced. */
const char *sf_fill_in_files(struct sf_arena *arena, const char *text, const char *in, const char *out);

/* The first line of a message, without the numbers, ids and quoted names that differ from input to input. */
const char *sf_message_shape(struct sf_arena *arena, const char *message);

#endif
