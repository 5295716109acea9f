/* Brings a file into memory. */
#include "driver/input.h"

#include "mlir/mlir.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Below this, copying costs less than the page faults and the unmapping, which stops every thread. */
    WORTH_MAPPING = 512 << 10,
    READ_SIZE = 64 << 10
};

static input_file pad(buffer *contents)
{
    memset(buffer_reserve(contents, MLIR_SOURCE_PADDING), 0, MLIR_SOURCE_PADDING);
    return (input_file){.contents = {contents->bytes, contents->size}};
}

/* `expected` is a regular file's size, or else 0. */
static int read_to_end(input_file *input, int descriptor, size_t expected)
{
    buffer contents = {0};
    buffer_reserve(&contents, expected + MLIR_SOURCE_PADDING);
    do {
        char *end = buffer_reserve(&contents, contents.size < expected ? 0 : READ_SIZE);
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, end, contents.capacity - contents.size));
        if (got < 0) {
            int error = errno;
            buffer_free(&contents);
            return error;
        }
        if (got == 0)
            break;
        contents.size += (size_t)got;
    } while (contents.size != expected);
    *input = pad(&contents);
    return 0;
}

/* The file goes over a longer run of zero pages, since it may end exactly where a page does. */
static int map(input_file *input, int descriptor, size_t size)
{
    size_t padded = size + MLIR_SOURCE_PADDING;
    char *bytes = mmap(NULL, padded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return errno;
    *input = (input_file){{bytes, size}, padded};
    return mmap(bytes, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED ? errno : 0;
}

static int load(input_file *input, const char *path)
{
    if (strcmp(path, "-") == 0)
        return read_to_end(input, STDIN_FILENO, 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    struct stat status;
    size_t size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    int error = size < WORTH_MAPPING ? read_to_end(input, descriptor, size) : map(input, descriptor, size);
    (void)close(descriptor);
    return error;
}

bool input_open(input_file *input, const char *path, plait_diagnostics *out)
{
    *input = (input_file){0};
    int error = load(input, path);
    if (error)
        input_close(input);
    return check_file_error(error, "read", input_name(path), out);
}

input_file input_copy(const void *bytes, size_t size)
{
    buffer contents = {0};
    buffer_reserve(&contents, size + MLIR_SOURCE_PADDING);
    buffer_append(&contents, bytes, size);
    return pad(&contents);
}

void input_drop_part(const input_file *input, size_t part, size_t count)
{
    size_t size = align_up(input->mapped_size / count, HUGE_PAGE), begin = part * size;
    if (begin < input->mapped_size)
        (void)madvise((char *)input->contents.bytes + begin, MIN(size, input->mapped_size - begin),
                      MADV_DONTNEED);
}

void input_close(input_file *input)
{
    if (input->mapped_size)
        (void)munmap((void *)input->contents.bytes, input->mapped_size);
    else
        free((void *)input->contents.bytes);
    *input = (input_file){0};
}

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

bool check_file_error(int error, const char *action, const char *path, plait_diagnostics *out)
{
    if (error) {
        char reason[128];
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(path)}, "cannot %s: %s", action,
                 strerror_r(error, reason, sizeof reason));
    }
    return !error;
}
