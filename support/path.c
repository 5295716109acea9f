#include "support/path.h"

#include <errno.h>
#include <sys/stat.h>

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(path + length - suffix_length, suffix) == 0;
}

int make_folders(const char *path)
{
    size_t length = strlen(path);
    char *prefix = memory_copy_text(path, length);
    int error = 0;
    for (size_t end = 1; end <= length; end++) {
        if (path[end] == '/' || end == length) {
            prefix[end] = '\0';
            if (mkdir(prefix, 0777) != 0 && errno != EEXIST && !error)
                error = errno;
            prefix[end] = path[end];
        }
    }
    free(prefix);
    struct stat status;
    if (stat(path, &status) != 0)
        return error ? error : errno;
    return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
}
