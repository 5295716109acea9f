/* Opens an output path and publishes what was written to it. */
#include "support/output_file.h"

#include "support/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LINK_LIMIT = 40
};

/* The path of `name` in the folder that holds `path`. */
static char *path_beside(const char *path, text_span name)
{
    const char *slash = strrchr(path, '/');
    buffer joined = {0};
    if (slash && name.bytes[0] != '/')
        buffer_append(&joined, path, (size_t)(slash + 1 - path));
    buffer_append_text(&joined, name);
    buffer_string(&joined);
    return joined.bytes;
}

/* Such a link stands for an open descriptor, whose file is not ours to replace. */
static bool names_descriptor(const char *path)
{
    return text_starts_with(text_of(path), "/proc/") || text_starts_with(text_of(path), "/dev/fd/");
}

/* Moves `*path` to the end of its chain of symbolic links. Returns 0 or an errno: ENOENT if nothing is there
 * yet, which is why realpath will not do. */
static int follow_links(char **path, struct stat *status)
{
    for (int links = 0; links < LINK_LIMIT; links++) {
        if (lstat(*path, status) != 0)
            return errno;
        if (!S_ISLNK(status->st_mode) || names_descriptor(*path))
            return 0;
        char destination[PATH_MAX];
        ssize_t length = readlink(*path, destination, sizeof destination);
        if (length <= 0)
            return errno;
        char *next = path_beside(*path, (text_span){destination, (size_t)length});
        free(*path);
        *path = next;
    }
    return ELOOP;
}

static char *unused_name_beside(const char *path)
{
    uint64_t random = 0;
    while (getrandom(&random, sizeof random, 0) < 0 && errno == EINTR)
        continue;
    char name[32];
    (void)snprintf(name, sizeof name, ".plait-%016" PRIx64, random);
    return path_beside(path, text_of(name));
}

static int adopt(output_file *file, int descriptor)
{
    file->descriptor = descriptor;
    file->is_open = descriptor >= 0;
    return file->is_open ? 0 : errno;
}

static int open_draft(output_file *file)
{
    char *folder = path_beside(file->target, text_of("."));
    int error = adopt(file, open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    free(folder);
    if (error == EOPNOTSUPP) { /* network file systems have no unnamed files */
        file->draft = unused_name_beside(file->target);
        error = adopt(file, open(file->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
    }
    file->is_seekable = true;
    return error;
}

static int open_directly(output_file *file, const char *path, const struct stat *status)
{
    int append = S_ISLNK(status->st_mode) ? O_APPEND : 0;
    int error = adopt(file, open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | append));
    file->is_seekable = !error && !append && lseek(file->descriptor, 0, SEEK_CUR) == 0;
    return error;
}

int output_file_open(output_file *file, const char *path)
{
    if (strcmp(path, "-") == 0)
        return adopt(file, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));

    struct stat status;
    file->target = memory_copy_text(path, strlen(path));
    int error = follow_links(&file->target, &status);
    if (error)
        return error == ENOENT ? open_draft(file) : error;
    if (!S_ISREG(status.st_mode)) {
        free(file->target);
        file->target = NULL;
        return open_directly(file, path, &status);
    }
    file->replaces = true;
    error = open_draft(file);
    if (!error) /* some file systems have no modes to keep */
        (void)fchmod(file->descriptor, status.st_mode & ACCESSPERMS);
    return error;
}

void output_file_reserve(const output_file *file, uint64_t offset, uint64_t size)
{
    if (file->target)
        (void)fallocate(file->descriptor, 0, (off_t)offset, (off_t)size);
}

/* Before Linux 6.10 only root may link a descriptor itself; others go by way of /proc. */
static int link_draft(const output_file *file, const char *path)
{
    if (linkat(file->descriptor, "", AT_FDCWD, path, AT_EMPTY_PATH) == 0)
        return 0;
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

/* ext4 writes a file out before renaming it over another, which can take longer than the whole run. It does
 * not for an exchange, which is just as atomic. */
static bool move_into_place(const output_file *file)
{
    if (!file->replaces || renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->target, RENAME_EXCHANGE) != 0)
        return rename(file->draft, file->target) == 0;
    (void)unlink(file->draft);
    return true;
}

int output_file_publish(output_file *file)
{
    if (!file->target)
        return 0;
    if (!file->draft) {
        int error = file->replaces ? EEXIST : link_draft(file, file->target);
        if (error != EEXIST)
            return error;
        file->draft = unused_name_beside(file->target);
        error = link_draft(file, file->draft);
        if (error)
            return error;
    }
    file->is_open = false;
    if (close(file->descriptor) != 0 || !move_into_place(file))
        return errno;
    free(file->draft);
    file->draft = NULL;
    return 0;
}

void output_file_close(output_file *file)
{
    if (file->is_open)
        (void)close(file->descriptor);
    if (file->draft)
        (void)unlink(file->draft);
    free(file->draft);
    free(file->target);
    *file = (output_file){0};
}
