#include "runtime/pipeline/options.h"

#include "ir/diagnostics.h"
#include "support/arena_printf.h"

#include <errno.h>
#include <math.h>

#define SPACES " \t\r\n"

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

text_span text_without_spaces(text_span text)
{
    while (text.length && is_one_of(text.bytes[0], SPACES))
        text = (text_span){text.bytes + 1, text.length - 1};
    while (text.length && is_one_of(text.bytes[text.length - 1], SPACES))
        text.length--;
    return text;
}

size_t find_unprotected(text_span text, const char *stops)
{
    size_t open_braces = 0;
    for (size_t at = 0; at < text.length; at++) {
        char character = text.bytes[at];
        if (!open_braces && is_one_of(character, stops))
            return at;
        if (character == '{') {
            open_braces++;
        } else if (character == '}' && open_braces) {
            open_braces--;
        } else if (is_one_of(character, "\"'")) {
            const char *closing = memchr(text.bytes + at + 1, character, text.length - at - 1);
            if (!closing)
                return SIZE_MAX;
            at = (size_t)(closing - text.bytes);
        }
    }
    return open_braces ? SIZE_MAX : text.length;
}

/* Takes the text up to the next unprotected stop off `rest`, and the stop too. */
static text_span take_until(text_span *rest, const char *stops)
{
    size_t length = MIN(find_unprotected(*rest, stops), rest->length);
    text_span taken = {rest->bytes, length};
    length += length < rest->length;
    *rest = (text_span){rest->bytes + length, rest->length - length};
    return taken;
}

/* Strips one pair of quotes or braces that encloses the whole value. */
static text_span unwrap(text_span value)
{
    value = text_without_spaces(value);
    if (value.length < 2)
        return value;
    text_span after = {value.bytes + 1, value.length - 1};
    text_span inside = {after.bytes, after.length - 1};
    char opening = value.bytes[0];
    bool quoted = is_one_of(opening, "\"'") &&
                  memchr(after.bytes, opening, after.length) == &inside.bytes[inside.length];
    return quoted || (opening == '{' && find_unprotected(after, "}") == inside.length) ? inside : value;
}

typedef struct {
    plait_pipeline *owner;
    unsigned depth;
    plait_diagnostics *out;
} option_reader;

static bool read_boolean(const option_reader *reader, option_value *value)
{
    (void)reader;
    static const char *const spellings[] = {"false", "true", "0", "1", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcmp(value->text, spellings[i]) == 0) {
            value->boolean = i % 2;
            value->text = spellings[i % 2];
            return true;
        }
    }
    return false;
}

static bool read_integer(const option_reader *reader, option_value *value)
{
    (void)reader;
    char *end;
    errno = 0;
    value->integer = strtoll(value->text, &end, strpbrk(value->text, "xX") ? 16 : 10);
    return end != value->text && !*end && !errno;
}

static bool read_number(const option_reader *reader, option_value *value)
{
    (void)reader;
    char *end;
    value->number = strtod(value->text, &end);
    return end != value->text && !*end && isfinite(value->number);
}

static bool read_string(const option_reader *reader, option_value *value)
{
    (void)reader;
    return value->text;
}

static bool read_list(const option_reader *reader, option_value *value)
{
    arena *memory = &reader->owner->memory;
    VECTOR(const char *) items = {0};
    for (text_span rest = text_of(value->text); rest.length;) {
        text_span item = unwrap(take_until(&rest, ","));
        VECTOR_PUSH(memory, &items, arena_printf(memory, "%.*s", TEXT_ARGUMENTS(item)));
    }
    value->list.items = items.items;
    value->list.count = items.count;
    return true;
}

static bool read_pipeline(const option_reader *reader, option_value *value)
{
    value->pipeline = plait_pipeline_create(reader->owner->context);
    return pipeline_add_list(value->pipeline, text_of(value->text), reader->depth + 1, reader->out);
}

static const struct {
    const char *name;
    const char *blank; /* for an option that gives no default */
    bool (*read)(const option_reader *reader, option_value *value);
} option_types[] = {
    [PLAIT_OPTION_BOOLEAN] = {"boolean", "false", read_boolean},
    [PLAIT_OPTION_INTEGER] = {"integer", "0", read_integer},
    [PLAIT_OPTION_NUMBER] = {"number", "0", read_number},
    [PLAIT_OPTION_STRING] = {"string", "", read_string},
    [PLAIT_OPTION_LIST] = {"list", "", read_list},
    [PLAIT_OPTION_PIPELINE] = {"pipeline", "", read_pipeline},
};

const char *option_type_name(plait_option_type type)
{
    return option_types[type].name;
}

/* Records the text of one "key=value". A list that is given twice grows. */
static bool assign(const option_reader *reader, pass_instance *instance, text_span setting)
{
    const plait_pass_info *pass = instance->info;
    size_t length = setting.length;
    text_span key = take_until(&setting, "=");
    size_t index = 0;
    while (index < pass->option_count && !text_is(key, pass->options[index].name))
        index++;
    if (index == pass->option_count) {
        diagnose(reader->out, PLAIT_ERROR, NULL, "no such option '%.*s' for pass '%s'", TEXT_ARGUMENTS(key),
                 pass->name);
        return false;
    }
    plait_option_type type = pass->options[index].type;
    if (key.length == length && type != PLAIT_OPTION_BOOLEAN) {
        diagnose(reader->out, PLAIT_ERROR, NULL, "option '%.*s' of pass '%s' needs a value",
                 TEXT_ARGUMENTS(key), pass->name);
        return false;
    }
    text_span value = key.length == length ? text_of("true") : unwrap(setting);
    const char **text = &instance->options[index].text;
    bool extends = type == PLAIT_OPTION_LIST && *text && **text;
    *text = arena_printf(&reader->owner->memory, "%s%s%.*s", extends ? *text : "", extends ? "," : "",
                         TEXT_ARGUMENTS(value));
    return true;
}

static bool convert(const option_reader *reader, pass_instance *instance, size_t index)
{
    const plait_option_info *option = &instance->info->options[index];
    option_value *value = &instance->options[index];
    if (!value->text) {
        const char *fallback =
            option->default_value ? option->default_value : option_types[option->type].blank;
        value->text = arena_printf(&reader->owner->memory, "%.*s", TEXT_ARGUMENTS(unwrap(text_of(fallback))));
    }
    if (option_types[option->type].read(reader, value))
        return true;
    if (option->type != PLAIT_OPTION_PIPELINE)
        diagnose(reader->out, PLAIT_ERROR, NULL, "option '%s' of pass '%s' takes %s %s, not '%s'",
                 option->name, instance->info->name, option->type == PLAIT_OPTION_INTEGER ? "an" : "a",
                 option_type_name(option->type), value->text);
    return false;
}

bool options_parse(plait_pipeline *owner, pass_instance *instance, text_span text, unsigned depth,
                   plait_diagnostics *out)
{
    option_reader reader = {owner, depth, out};
    if (find_unprotected(text, "}") != text.length) {
        diagnose(out, PLAIT_ERROR, NULL, "unbalanced quotes or braces in the options of pass '%s'",
                 instance->info->name);
        return false;
    }
    while ((text = text_without_spaces(text)).length)
        if (!assign(&reader, instance, take_until(&text, SPACES)))
            return false;
    for (size_t i = 0; i < instance->info->option_count; i++)
        if (!convert(&reader, instance, i))
            return false;
    return true;
}

/* Protects the text as little as lets options_parse read it back. */
static void print_protected(buffer *out, const char *text)
{
    if (!strpbrk(text, SPACES "{}\"'"))
        buffer_append_string(out, text);
    else if (find_unprotected(text_of(text), "}") == strlen(text))
        buffer_printf(out, "{%s}", text);
    else
        buffer_printf(out, strchr(text, '"') ? "'%s'" : "\"%s\"", text);
}

void options_print(buffer *out, const pass_instance *instance)
{
    const plait_pass_info *pass = instance->info;
    for (size_t i = 0; i < pass->option_count; i++) {
        buffer_printf(out, "%c%s=", i ? ' ' : '{', pass->options[i].name);
        print_protected(out, instance->options[i].text);
    }
    if (pass->option_count)
        buffer_append_char(out, '}');
}
