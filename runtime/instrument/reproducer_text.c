/* The stored form of a reproducer's settings: mlir-opt's resource section, which in SPIR-V assembly stands in
 * comments. mlir-opt refuses keys that it does not know, so the version is in the first line. */
#include "plait/reports.h"
#include "runtime/instrument/reproducer.h"

#include <ctype.h>

#define VERSION_PREFIX "plait reproducer, version "

enum {
    REPRODUCER_VERSION = 1
};

void reproducer_append_header(buffer *out, const format_interface *format)
{
    buffer_printf(out, "%s " VERSION_PREFIX "%d\n", format->comment_marker, REPRODUCER_VERSION);
}

static void append_quoted(buffer *out, const char *text)
{
    buffer_append_char(out, '"');
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            buffer_printf(out, "\\%02X", byte);
        else
            buffer_append_char(out, *text);
    }
    buffer_append_char(out, '"');
}

void reproducer_append_settings(buffer *out, const format_interface *format, const char *pipeline)
{
    static const char *const lines[] = {"{-#",
                                        "  external_resources: {",
                                        "    mlir_reproducer: {",
                                        "      pipeline: ",
                                        "      disable_threading: false,",
                                        "      verify_each: true",
                                        "    }",
                                        "  }",
                                        "#-}"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (!format->has_resource_section)
            buffer_printf(out, "%s ", format->comment_marker);
        buffer_append_string(out, lines[i]);
        if (strstr(lines[i], "pipeline")) {
            append_quoted(out, pipeline);
            buffer_append_char(out, ',');
        }
        buffer_append_char(out, '\n');
    }
}

typedef struct {
    const char *at;
    const char *end;
} settings_reader;

/* A semicolon counts as space, being SPIR-V's comment marker. */
static bool take(settings_reader *self, const char *expected)
{
    while (self->at < self->end && (isspace((unsigned char)*self->at) || *self->at == ';'))
        self->at++;
    bool matches = text_starts_with((text_span){self->at, (size_t)(self->end - self->at)}, expected);
    self->at += matches ? strlen(expected) : 0;
    return matches;
}

static bool take_boolean(settings_reader *self, bool *value)
{
    *value = take(self, "true");
    return *value || take(self, "false");
}

/* What follows a backslash. */
static char take_escape(settings_reader *self)
{
    if (self->end - self->at >= 2 && isxdigit((unsigned char)self->at[0]) &&
        isxdigit((unsigned char)self->at[1])) {
        char digits[] = {self->at[0], self->at[1], '\0'};
        self->at += 2;
        return (char)strtol(digits, NULL, 16);
    }
    char letter = *self->at++;
    if (letter == 'n' || letter == 't')
        return letter == 'n' ? '\n' : '\t';
    return letter;
}

static bool take_string(settings_reader *self, char **string)
{
    if (*string || !take(self, "\""))
        return false;
    buffer text = {0};
    while (self->at < self->end && *self->at != '"') {
        char character = *self->at++;
        if (character == '\\' && self->at < self->end)
            character = take_escape(self);
        buffer_append_char(&text, character);
    }
    buffer_string(&text);
    *string = text.bytes;
    return take(self, "\"");
}

static bool take_setting(settings_reader *self, plait_reproducer *saved)
{
    if (take(self, "pipeline"))
        return take(self, ":") && take_string(self, &saved->pipeline);
    if (take(self, "verify_each"))
        return take(self, ":") && take_boolean(self, &saved->verify_each);
    return take(self, "disable_threading") && take(self, ":") &&
           take_boolean(self, &saved->disable_threading);
}

/* The last, since a reproducer of a reproducer still holds the earlier settings. */
static bool find_settings(settings_reader *self)
{
    static const char key[] = "mlir_reproducer";
    const char *last = NULL;
    while ((self->at = memmem(self->at, (size_t)(self->end - self->at), key, strlen(key)))) {
        self->at += strlen(key);
        if (take(self, ":") && take(self, "{"))
            last = self->at;
    }
    self->at = last;
    return last;
}

static bool has_known_version(settings_reader self)
{
    take(&self, "\xEF\xBB\xBF");
    take(&self, "//");
    if (!take(&self, VERSION_PREFIX))
        return true;
    unsigned version = 0;
    while (self.at < self.end && isdigit((unsigned char)*self.at) && version <= REPRODUCER_VERSION)
        version = version * 10 + (unsigned)(*self.at++ - '0');
    return version <= REPRODUCER_VERSION;
}

static const char *read_settings(settings_reader *self, plait_reproducer *saved)
{
    if (!has_known_version(*self))
        return "the reproducer was written by a later version of plait";
    if (!find_settings(self))
        return "the input is not a reproducer: it has no 'mlir_reproducer' settings";
    bool valid;
    do
        valid = take_setting(self, saved);
    while (valid && take(self, ","));
    if (!valid || !take(self, "}"))
        return "the reproducer's settings are malformed";
    return saved->pipeline ? NULL : "the reproducer names no pipeline";
}

bool plait_reproducer_read(const char *text, size_t size, plait_reproducer *reproducer,
                           plait_diagnostics *diagnostics)
{
    *reproducer = (plait_reproducer){0};
    if (!size)
        text = "";
    const char *problem = read_settings(&(settings_reader){text, text + size}, reproducer);
    if (problem) {
        diagnose(diagnostics, PLAIT_ERROR, NULL, "%s", problem);
        free(reproducer->pipeline);
        reproducer->pipeline = NULL;
    }
    return !problem;
}
