/* Files for tests. */
#include "tests/support/files.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static void require(bool succeeded, const char *what)
{
    if (!succeeded) {
        perror(what);
        abort();
    }
}

void enter_temporary_folder(void)
{
    char path[] = P_tmpdir "/plait-test-XXXXXX";
    require(mkdtemp(path) && chdir(path) == 0, path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void leave_temporary_folder(void)
{
    char path[PATH_MAX];
    require(getcwd(path, sizeof path) && strstr(path, "/plait-test-"), "not in a temporary folder");
    require(chdir("/") == 0 && nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0, path);
}

buffer read_whole_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file, path);
    buffer contents = {0};
    for (size_t got; (got = fread(buffer_reserve(&contents, BUFSIZ), 1, BUFSIZ, file));)
        contents.size += got;
    require(!ferror(file) && fclose(file) == 0, path);
    return contents;
}

void write_test_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, path);
}

size_t count_folder_entries(const char *path)
{
    DIR *folder = opendir(path);
    require(folder, path);
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}
