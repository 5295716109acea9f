/* The output sink: what reaches memory, files and pipes, and what a failure leaves behind. */
#include "support/output.h"
#include "support/hash.h"
#include "tests/support/files.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(output, .init = enter_temporary_folder, .fini = leave_temporary_folder);

enum {
    LARGE = 1 << 20
};

static void expect_file(const char *path, const void *bytes, size_t size)
{
    buffer contents = read_whole_file(path);
    cr_assert_eq(contents.size, size);
    cr_assert(memcmp(contents.bytes, bytes, size) == 0);
    buffer_free(&contents);
}

static int write_text(const char *path, const char *text)
{
    output_sink sink = output_to_path(path);
    output_append(&sink, text, strlen(text));
    return output_commit(&sink);
}

/* Appends and extensions of many sizes, each extension filled back to front. Returns what was written. */
static buffer write_random_pieces(output_sink *sink, uint64_t seed)
{
    buffer expected = {0};
    for (uint64_t piece = 0; piece < 6; piece++) {
        uint64_t random = hash_mix(seed, piece);
        size_t size = (random >> 8) % (random & 2 ? 400000 : 100);
        char *bytes = buffer_reserve(&expected, size);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (char)(i % 251 + piece);
        if (random & 1) {
            output_append(sink, bytes, size);
        } else {
            cr_assert_eq(output_extend(sink, size), expected.size);
            output_write_at(sink, expected.size + size / 2, bytes + size / 2, size - size / 2);
            output_write_at(sink, expected.size, bytes, size / 2);
        }
        expected.size += size;
    }
    return expected;
}

Test(output, every_backing_gets_the_same_bytes)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        FILE *stream = fopen("stream", "w");
        char descriptor_path[32];
        (void)snprintf(descriptor_path, sizeof descriptor_path, "/dev/fd/%d", fileno(stream));
        output_sink sinks[] = {{0}, output_to_path("file"), output_to_path(descriptor_path)};
        buffer expected = {0};
        for (size_t i = 0; i < COUNT_OF(sinks); i++) {
            buffer_free(&expected);
            expected = write_random_pieces(&sinks[i], seed);
        }
        cr_assert_eq(output_commit(&sinks[1]), 0);
        cr_assert_eq(output_commit(&sinks[2]), 0);
        cr_assert_eq(fclose(stream), 0);
        expect_file("file", expected.bytes, expected.size);
        expect_file("stream", expected.bytes, expected.size);
        expect_file("file", sinks[0].pending.bytes, sinks[0].pending.size);
        buffer_free(&sinks[0].pending);
        buffer_free(&expected);
    }
    cr_assert_eq(count_folder_entries("."), 2);
}

Test(output, a_file_changes_only_on_commit)
{
    write_test_file("old", "before", 6);
    output_sink sink = output_to_path("old");
    output_write_at(&sink, output_extend(&sink, LARGE), "after", 5);
    expect_file("old", "before", 6);
    output_abandon(&sink);
    expect_file("old", "before", 6);
    cr_assert_eq(count_folder_entries("."), 1);
}

Test(output, a_failed_write_keeps_the_old_file)
{
    write_test_file("old", "before", 6);
    cr_assert_neq(signal(SIGXFSZ, SIG_IGN), SIG_ERR);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
    int error = write_text("old", "too long for the limit");
    setrlimit(RLIMIT_FSIZE, &limit);
    cr_assert_eq(error, EFBIG);
    expect_file("old", "before", 6);
    cr_assert_eq(count_folder_entries("."), 1);
}

Test(output, links_are_followed_and_the_mode_is_kept)
{
    cr_assert(mkdir("folder", 0777) == 0 && symlink("real", "folder/near") == 0 &&
              symlink("folder/near", "far") == 0);
    cr_assert_eq(write_text("far", "through a dangling link"), 0);
    cr_assert_eq(chmod("folder/real", 0640), 0);
    cr_assert_eq(write_text("far", "again"), 0);
    expect_file("folder/real", "again", 5);

    struct stat status;
    cr_assert(lstat("far", &status) == 0 && S_ISLNK(status.st_mode));
    cr_assert(stat("far", &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_assert_eq(count_folder_entries("folder"), 2);
}

Test(output, errors_are_reported)
{
    cr_assert_eq(symlink("loop", "loop"), 0);
    cr_assert_eq(write_text("loop", "x"), ELOOP);
    cr_assert_eq(write_text("missing/file", "x"), ENOENT);
    cr_assert_eq(write_text(".", "x"), EISDIR);
    cr_assert_eq(write_text("/dev/full", "x"), ENOSPC);
    cr_assert_eq(write_text("/dev/null", "x"), 0);
}
