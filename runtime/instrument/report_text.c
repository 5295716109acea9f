#include "runtime/instrument/report_text.h"

#include "support/output.h"

#include <errno.h>

enum {
    BANNER_WIDTH = 79
};

static void append_rule(buffer *out)
{
    buffer_append_string(out, "===");
    buffer_append_repeated(out, '-', BANNER_WIDTH - 6);
    buffer_append_string(out, "===\n");
}

void report_begin(buffer *out, const char *title)
{
    append_rule(out);
    buffer_append_repeated(out, ' ', (BANNER_WIDTH - 7 - strlen(title)) / 2);
    buffer_printf(out, "... %s ...\n", title);
    append_rule(out);
}

bool report_written(const char *path, int error, plait_diagnostics *out)
{
    if (error)
        diagnose(out, PLAIT_ERROR, path ? &(source_place){.file = text_of(path)} : NULL, "cannot write%s: %s",
                 path ? "" : " a report", strerror(error));
    return !error;
}

bool report_to_stream(buffer *text, FILE *stream, plait_diagnostics *out)
{
    bool written = fwrite(buffer_string(text), 1, text->size, stream) == text->size && fflush(stream) == 0;
    int error = written ? 0 : errno;
    buffer_free(text);
    return report_written(NULL, error, out);
}

int write_whole_file(const char *path, const buffer *text)
{
    output_sink sink = output_to_path(path);
    output_append(&sink, text->bytes, text->size);
    return output_commit(&sink);
}

bool report_to_file(buffer *text, const char *path, plait_diagnostics *out)
{
    int error = write_whole_file(path, text);
    buffer_free(text);
    return report_written(path, error, out);
}
