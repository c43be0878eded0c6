#include "fuzzers/system/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/formats.h"
#include "fuzzers/system/janitor.h"

static const char *failure(struct sf_arena *arena, const char *verb, const char *path)
{
    return sf_printf(arena, "cannot %s %s: %s", verb, path, strerror(errno));
}

/* `size` is that of a regular file, or 0. Reading just that much into more room shows the end without a second call. */
static bool read_all(int descriptor, size_t size, struct sf_text *text)
{
    sf_vec_reserve(text->arena, text, size + 2);
    for (ssize_t count = 1; count != 0 && text->count <= SF_INPUT_LIMIT;) {
        sf_vec_reserve(text->arena, text, 2);
        count = read(descriptor, text->data + text->count, text->capacity - text->count - 1);
        if (count < 0 && errno != EINTR)
            return false;
        text->count += (uint32_t)SF_MAX(count, 0);
        text->data[text->count] = '\0';
        if (size && text->count == size)
            break;
    }
    return true;
}

const char *sf_read_file(struct sf_arena *arena, const char *path, struct sf_bytes *bytes)
{
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct sf_text text = {.arena = arena};
    struct stat status;

    if (descriptor < 0)
        return failure(arena, "read", path);

    size_t size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    bool too_large = size > SF_INPUT_LIMIT;
    const char *error = too_large || read_all(descriptor, size, &text) ? NULL : failure(arena, "read", path);

    if (!standard)
        close(descriptor);
    if (too_large || text.count > SF_INPUT_LIMIT)
        return sf_printf(arena, "cannot read %s: it is larger than the limit of %zu MiB", path, SF_INPUT_LIMIT >> 20);
    *bytes = sf_text_bytes(&text);
    return error;
}

static bool write_all(int descriptor, struct sf_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = write(descriptor, bytes.data + done, bytes.size - done);

        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)SF_MAX(count, 0);
    }
    return true;
}

/* Leaves errno at the first failure. */
static bool write_and_close(int descriptor, struct sf_bytes bytes)
{
    if (descriptor < 0)
        return false;
    if (write_all(descriptor, bytes))
        return close(descriptor) == 0;

    int cause = errno;

    close(descriptor);
    errno = cause;
    return false;
}

const char *sf_write_scratch_file(struct sf_arena *arena, const char *path, struct sf_bytes bytes)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

    /* Not emptied first, which makes some file systems write it to disk. A device has no length. */
    if (descriptor >= 0 && ftruncate(descriptor, (off_t)bytes.size) != 0 && errno != EINVAL) {
        const char *error = failure(arena, "write", path);

        close(descriptor);
        return error;
    }
    return write_and_close(descriptor, bytes) ? NULL : failure(arena, "write", path);
}

const char *sf_write_file(struct sf_arena *arena, const char *path, struct sf_bytes bytes)
{
    struct stat status;
    char resolved[PATH_MAX];

    if (strcmp(path, "-") == 0)
        return fflush(stdout) == 0 && write_all(STDOUT_FILENO, bytes) ? NULL
                                                                      : failure(arena, "write", "standard output");

    bool exists = stat(path, &status) == 0;

    /* A device or a pipe cannot be replaced. */
    if (exists && !S_ISREG(status.st_mode))
        return sf_write_scratch_file(arena, path, bytes);

    const char *target = exists && realpath(path, resolved) ? resolved : path;
    const char *name = sf_base_name(target);
    const char *temporary = sf_printf(arena, "%.*s.%.100s.%ld.tmp", (int)(name - target), target, name, (long)getpid());
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);

    if (exists && descriptor >= 0)
        fchmod(descriptor, status.st_mode & 0777);
    if (write_and_close(descriptor, bytes) && rename(temporary, target) == 0)
        return NULL;

    const char *error = failure(arena, "write", path);

    unlink(temporary);
    return error;
}

const char *sf_make_folders(struct sf_arena *arena, const char *path)
{
    char *partial = sf_printf(arena, "%s/", path);

    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial, 0777) != 0 && !sf_is_folder(partial))
            return failure(arena, "make the folder", partial);
        *slash = '/';
    }
    return *path ? NULL : "a folder's name cannot be empty";
}

struct entry {
    const char *path;
    bool is_plain_file; /* as the folder itself says, which saves asking about each */
};

typedef SF_VEC(struct entry) entry_vec;

static int compare_entries(const void *left, const void *right)
{
    return strcmp(((const struct entry *)left)->path, ((const struct entry *)right)->path);
}

static const char *read_folder(struct sf_arena *arena, const char *folder, entry_vec *entries)
{
    DIR *stream = opendir(folder);

    if (!stream)
        return failure(arena, "read", folder);
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (entry->d_name[0] != '.')
            sf_vec_push(arena, entries, (struct entry){sf_path(arena, folder, entry->d_name), entry->d_type == DT_REG});
    closedir(stream);
    if (entries->count)
        qsort(entries->data, entries->count, sizeof *entries->data, compare_entries);
    return NULL;
}

const char *sf_list_folder(struct sf_arena *arena, const char *folder, sf_string_vec *paths)
{
    entry_vec entries = {0};
    const char *error = read_folder(arena, folder, &entries);

    sf_vec_for (entry, &entries)
        sf_vec_push(arena, paths, entry->path);
    return error;
}

const char *sf_list_files(struct sf_arena *arena, const char *path, sf_string_vec *paths)
{
    entry_vec entries = {0};

    if (!sf_is_folder(path)) {
        sf_vec_push(arena, paths, path);
        return NULL;
    }

    const char *error = read_folder(arena, path, &entries);

    for (uint32_t i = 0; i < entries.count && !error; i++) {
        struct entry entry = entries.data[i];
        struct stat status;

        /* Links to folders could loop, and a pipe would block. */
        if (!entry.is_plain_file && lstat(entry.path, &status) == 0 && S_ISDIR(status.st_mode))
            error = sf_list_files(arena, entry.path, paths);
        else if (entry.is_plain_file || (stat(entry.path, &status) == 0 && S_ISREG(status.st_mode)))
            sf_vec_push(arena, paths, entry.path);
    }
    return error;
}

bool sf_is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool sf_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    remove(path);
    return 0;
}

void sf_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

const char *sf_path(struct sf_arena *arena, const char *folder, const char *name)
{
    size_t length = strlen(folder);

    return sf_printf(arena, "%s%s%s", folder, length && folder[length - 1] == '/' ? "" : "/", name);
}

const char *sf_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *sf_make_scratch_folder(struct sf_arena *arena, const char **folder)
{
    const char *parent = getenv("TMPDIR");
    char resolved[PATH_MAX];

    parent = parent && *parent ? parent : "/tmp";

    char *path = sf_printf(arena, "%s/shadefray-XXXXXX", realpath(parent, resolved) ? resolved : parent);

    if (!mkdtemp(path))
        return failure(arena, "make a temporary folder in", parent);
    sf_janitor_watch_folder(path);
    *folder = path;
    return NULL;
}

const char *sf_find_shipped(struct sf_arena *arena, const char *relative_path)
{
    char folder[PATH_MAX];

    if (!realpath("/proc/self/exe", folder))
        return NULL;
    /* The program is in bin/. Tests and helpers lie a level or two deeper. */
    for (int level = 0; level < 4 && strrchr(folder, '/'); level++) {
        *strrchr(folder, '/') = '\0';

        const char *path = sf_path(arena, folder, relative_path);

        if (level > 0 && sf_exists(path))
            return path;
    }
    return NULL;
}
