/* Files and folders. A function that can fail returns NULL on success, or a message that names the path. */
#ifndef SF_SYSTEM_FILES_H
#define SF_SYSTEM_FILES_H

#include "core/base/vec.h"

/* "-" is standard input. The bytes are aligned and NUL-terminated. Files past SF_INPUT_LIMIT are refused. */
const char *sf_read_file(struct sf_arena *arena, const char *path, struct sf_bytes *bytes);

/* Replaces the file whole or not at all, keeping its mode and following a link to it. "-" is standard output. */
const char *sf_write_file(struct sf_arena *arena, const char *path, struct sf_bytes bytes);

/* A plain write, for files that nobody keeps. */
const char *sf_write_scratch_file(struct sf_arena *arena, const char *path, struct sf_bytes bytes);

const char *sf_make_folders(struct sf_arena *arena, const char *path);

/* Appends the paths of a folder's entries, sorted, without hidden ones. */
const char *sf_list_folder(struct sf_arena *arena, const char *folder, sf_string_vec *paths);

/* Appends the path itself or, for a folder, every file below it. */
const char *sf_list_files(struct sf_arena *arena, const char *path, sf_string_vec *paths);

bool sf_is_folder(const char *path);
bool sf_exists(const char *path);
void sf_remove_tree(const char *path);

const char *sf_path(struct sf_arena *arena, const char *folder, const char *name);
const char *sf_base_name(const char *path);

/* Makes a private temporary folder. It is removed when this program ends, however that happens. */
const char *sf_make_scratch_folder(struct sf_arena *arena, const char **folder);

/* Finds something that ships with the program, such as "libexec/shadefray/vulkan-worker" or "share/shadefray/corpus",
 * in build/ or under the install prefix. NULL when it is not there. */
const char *sf_find_shipped(struct sf_arena *arena, const char *relative_path);

#endif
