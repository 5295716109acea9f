/* Compares diagnostics with the comments that expect them, as mlir-opt's --verify-diagnostics does. Such a
 * comment is `expected-KIND[-re] [@+N | @-N | @above | @below | @unknown] {{text}}`. */
#include "mlir/characters.h"
#include "mlir/mlir.h"

#include <regex.h>

static const char *const severity_names[] = {
    [PLAIT_ERROR] = "error", [PLAIT_WARNING] = "warning", [PLAIT_REMARK] = "remark", [PLAIT_NOTE] = "note"};

typedef struct {
    plait_severity severity;
    bool is_pattern;
    bool is_met;
    uint32_t line; /* 0 for a diagnostic with no place in the file */
    text_span text;
    source_place place; /* of the comment */
} expectation;

typedef struct {
    VECTOR(expectation) list;
    u32_vector waiting_below;
    uint32_t last_plain_line;
} expectation_reader;

static bool take(text_span *rest, const char *prefix)
{
    if (!text_starts_with(*rest, prefix))
        return false;
    *rest = (text_span){rest->bytes + strlen(prefix), rest->length - strlen(prefix)};
    return true;
}

static void skip_spaces(text_span *rest)
{
    while (take(rest, " ")) {
    }
}

/* Leaves UINT32_MAX for `@below`. */
static bool take_line(const expectation_reader *reader, text_span *rest, uint32_t *line)
{
    if (!take(rest, "@"))
        return true;
    const char *word = rest->bytes;
    if (take(rest, "above") || take(rest, "below") || take(rest, "unknown")) {
        *line = *word == 'a' ? reader->last_plain_line : *word == 'b' ? UINT32_MAX : 0;
        return true;
    }
    if (!take(rest, "+") && !take(rest, "-"))
        return false;
    uint32_t distance = 0;
    for (; rest->length && is_digit(*rest->bytes); rest->bytes++, rest->length--)
        distance = distance * 10 + (uint32_t)(*rest->bytes - '0');
    *line = *word == '+' ? *line + distance : *line - distance;
    return rest->bytes > word + 1;
}

static bool parse_expectation(const expectation_reader *reader, text_span rest, expectation *found)
{
    size_t severity = 0;
    while (!take(&rest, severity_names[severity]))
        if (++severity == COUNT_OF(severity_names))
            return false;
    found->severity = (plait_severity)severity;
    found->is_pattern = take(&rest, "-re");
    skip_spaces(&rest);
    if (!take_line(reader, &rest, &found->line))
        return false;
    skip_spaces(&rest);
    while (rest.length && is_blank(rest.bytes[rest.length - 1]))
        rest.length--;
    if (!take(&rest, "{{") || rest.length < 2 || memcmp(rest.bytes + rest.length - 2, "}}", 2) != 0)
        return false;
    found->text = (text_span){rest.bytes, rest.length - 2};
    return true;
}

static void read_line(expectation_reader *reader, source_place place)
{
    static const char opening[] = "expected-";
    const char *at = place.excerpt.bytes, *end = at + place.excerpt.length;
    while ((at = memmem(at, (size_t)(end - at), opening, strlen(opening)))) {
        place.column = (uint32_t)(at - place.excerpt.bytes) + 1;
        at += strlen(opening);
        expectation found = {.line = place.line, .place = place};
        if (!parse_expectation(reader, (text_span){at, (size_t)(end - at)}, &found))
            continue;
        if (found.line == UINT32_MAX)
            VECTOR_PUSH(NULL, &reader->waiting_below, reader->list.count);
        VECTOR_PUSH(NULL, &reader->list, found);
        return;
    }
    reader->last_plain_line = place.line;
    while (reader->waiting_below.count)
        reader->list.items[VECTOR_POP(&reader->waiting_below)].line = place.line;
}

/* In a pattern, what is between `{{` and `}}` is a regular expression and the rest is plain text. */
static bool matches_pattern(text_span pattern, const char *message)
{
    buffer expression = {0};
    for (bool is_plain = true; pattern.length;) {
        if (take(&pattern, is_plain ? "{{" : "}}")) {
            buffer_append_char(&expression, is_plain ? '(' : ')');
            is_plain = !is_plain;
            continue;
        }
        if (is_plain && strchr("()^$|*+?.[]\\{}", *pattern.bytes))
            buffer_append_char(&expression, '\\');
        buffer_append_char(&expression, *pattern.bytes++);
        pattern.length--;
    }
    regex_t compiled;
    bool is_valid = regcomp(&compiled, buffer_string(&expression), REG_EXTENDED | REG_NOSUB) == 0;
    bool matches = is_valid && regexec(&compiled, message, 0, NULL, 0) == 0;
    if (is_valid)
        regfree(&compiled);
    buffer_free(&expression);
    return matches;
}

static bool says(const expectation *expected, const char *message)
{
    return expected->is_pattern
               ? matches_pattern(expected->text, message)
               : memmem(message, strlen(message), expected->text.bytes, expected->text.length) != NULL;
}

static void match(expectation_reader *reader, const char *file_name, const plait_diagnostic *produced,
                  plait_diagnostics *out)
{
    uint32_t line = produced->file && strcmp(produced->file, file_name) == 0 ? produced->line : 0;
    const expectation *near_miss = NULL;
    for (uint32_t i = 0; i < reader->list.count; i++) {
        expectation *expected = &reader->list.items[i];
        if (expected->line != line || !says(expected, produced->message))
            continue;
        near_miss = expected;
        if (expected->severity == produced->severity) {
            expected->is_met = true;
            return;
        }
    }
    source_place place = {.file = text_of(produced->file ? produced->file : ""),
                          .line = produced->line,
                          .column = produced->column,
                          .excerpt = text_of(produced->excerpt ? produced->excerpt : "")};
    if (near_miss)
        diagnose(out, PLAIT_ERROR, &near_miss->place, "'%s' diagnostic emitted when expecting a '%s'",
                 severity_names[produced->severity], severity_names[near_miss->severity]);
    else
        diagnose(out, PLAIT_ERROR, &place, "unexpected %s: %s", severity_names[produced->severity],
                 produced->message);
}

bool mlir_check_expectations(const mlir_source *source, const plait_diagnostics *produced,
                             plait_diagnostics *out)
{
    expectation_reader reader = {0};
    source_place place = {.file = text_of(source->file_name), .line = source->lines_before};
    for (const char *at = source->text.bytes, *end = at + source->text.length; at < end;) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        place.excerpt = (text_span){at, (size_t)((line_end ? line_end : end) - at)};
        place.line++;
        read_line(&reader, place);
        at = line_end ? line_end + 1 : end;
    }
    uint32_t errors_before = out->error_count;
    for (uint32_t i = 0; i < produced->list.count; i++)
        match(&reader, source->file_name, &produced->list.items[i], out);
    for (uint32_t i = 0; i < reader.list.count; i++) {
        const expectation *expected = &reader.list.items[i];
        if (!expected->is_met)
            diagnose(out, PLAIT_ERROR, &expected->place, "expected %s \"%.*s\" was not produced",
                     severity_names[expected->severity], TEXT_ARGUMENTS(expected->text));
    }
    free(reader.list.items);
    free(reader.waiting_below.items);
    return out->error_count == errors_before;
}
