/* Turns arguments into settings. getopt is of no use here, since many threads may parse at once. */
#include "driver/flags.h"

#include "driver/flag_file.h"
#include "ir/diagnostics.h"
#include "mlir/mlir.h"
#include "runtime/scheduler/scheduler.h"
#include "support/arena_printf.h"

#include <ctype.h>

/* One flag as it was written. */
typedef struct {
    const char *argument;
    text_span name;
    const char *value; /* NULL if there is none */
    void *field;       /* what it sets */
    const flag_info *info;
    job_settings *settings;
    arena *memory;
    plait_diagnostics *out;
} flag_use;

static bool refuse(const flag_use *use, const char *problem)
{
    int length = (int)(use->name.bytes + use->name.length - use->argument);
    diagnose(use->out, PLAIT_ERROR, NULL, "'%.*s' %s", length, use->argument, problem);
    return false;
}

static bool refuse_value(const flag_use *use, const char *expected)
{
    buffer problem = {0};
    buffer_printf(&problem, "takes %s, not '%s'", expected, use->value);
    refuse(use, buffer_string(&problem));
    buffer_free(&problem);
    return false;
}

static bool read_switch(const flag_use *use, bool *on)
{
    *on = !use->value || strcmp(use->value, "1") == 0 || strcasecmp(use->value, "true") == 0;
    return *on || strcmp(use->value, "0") == 0 || strcasecmp(use->value, "false") == 0 ||
           refuse_value(use, "0, 1, false or true");
}

static bool set_switch(const flag_use *use)
{
    return read_switch(use, use->field);
}

static bool set_choice(const flag_use *use)
{
    const char *words = use->info->value;
    text_span first = {words, strcspn(words, "|")};
    bool is_second = strcmp(words + first.length + 1, use->value) == 0;
    *(bool *)use->field = is_second;
    return is_second || text_is(first, use->value) || refuse_value(use, words);
}

static bool set_text(const flag_use *use)
{
    const char **text = use->field;
    if (*text)
        return refuse(use, "is given twice");
    *text = use->value;
    return true;
}

static bool add_names(const flag_use *use)
{
    const char **names = use->field;
    *names = *names ? arena_printf(use->memory, "%s,%s", *names, use->value) : use->value;
    return true;
}

static bool add_repeated(const flag_use *use)
{
    VECTOR_PUSH(use->memory, (string_list *)use->field, use->value);
    return true;
}

static bool read_number(const flag_use *use, uint32_t least, uint32_t most, uint32_t *number)
{
    char *end;
    unsigned long long read = strtoull(use->value, &end, strncasecmp(use->value, "0x", 2) ? 10 : 16);
    *number = (uint32_t)read;
    return (isdigit((unsigned char)use->value[0]) && !*end && read >= least && read <= most) ||
           refuse_value(use, arena_printf(use->memory, "a number from %u to %u", least, most));
}

static bool set_threads(const flag_use *use)
{
    return read_number(use, 1, THREAD_LIMIT, use->field);
}

static bool set_number(const flag_use *use)
{
    return read_number(use, 1, UINT32_MAX, use->field);
}

static bool take_config(const flag_use *use)
{
    string_list words = {0};
    if (!read_flag_file(use->value, use->memory, &words, use->out))
        return false;
    if (parse_flags(use->settings, words.items, words.count, false, use->out))
        return true;
    diagnose(use->out, PLAIT_NOTE, &(source_place){.file = text_of(use->value)}, "in this file of flags");
    return false;
}

static bool set_form(const flag_use *use)
{
    const char *form = *(const char **)use->field = use->value ? use->value : "text";
    return strcmp(form, "text") == 0 || strcmp(form, "json") == 0 || refuse_value(use, "text|json");
}

static bool set_marker(const flag_use *use)
{
    *(const char **)use->field = use->value && *use->value ? use->value : MLIR_SPLIT_MARKER;
    return true;
}

static bool set_optional(const flag_use *use)
{
    *(const char **)use->field = use->value ? use->value : "";
    return true;
}

static bool set_verification(const flag_use *use)
{
    bool on;
    bool valid = read_switch(use, &on);
    *(plait_verification *)use->field = on ? PLAIT_VERIFY_EACH : PLAIT_VERIFY_NEVER;
    return valid;
}

static bool set_serial(const flag_use *use)
{
    bool on;
    bool valid = read_switch(use, &on);
    if (on)
        *(unsigned *)use->field = 1;
    return valid;
}

static bool refuse_any_value(const flag_use *use)
{
    return !use->value || refuse(use, "takes no value");
}

static bool (*const setters[])(const flag_use *use) = {
    [FLAG_SWITCH] = set_switch,
    [FLAG_CHOICE] = set_choice,
    [FLAG_TEXT] = set_text,
    [FLAG_NAMES] = add_names,
    [FLAG_REPEATED] = add_repeated,
    [FLAG_THREADS] = set_threads,
    [FLAG_MARKER] = set_marker,
    [FLAG_FORM] = set_form,
    [FLAG_VERIFY] = set_verification,
    [FLAG_SERIAL] = set_serial,
    [FLAG_IMPLIED] = refuse_any_value,
    [FLAG_NUMBER] = set_number,
    [FLAG_CONFIG] = take_config,
    [FLAG_OPTIONAL] = set_optional,
};

static const flag_info *find_flag(text_span name, bool is_link)
{
    for (const flag_info *flag = NULL; (flag = next_flag(flag, is_link));)
        if (flag->name && (text_is(name, flag->name) || (flag->alias && text_is(name, flag->alias))))
            return flag;
    return NULL;
}

static const recipe *find_recipe(text_span name)
{
    for (size_t i = 0; i < recipe_count; i++)
        if (text_is(name, recipes[i].flag))
            return &recipes[i];
    return NULL;
}

/* Splits "--name=value", or "-j8" as make has it. */
static flag_use split_flag(const char *argument)
{
    const char *name = argument + (argument[1] == '-' ? 2 : 1);
    if (name[0] == 'j' && isdigit((unsigned char)name[1]))
        return (flag_use){argument, {name, 1}, .value = name + 1};
    size_t length = strcspn(name, "=");
    return (flag_use){argument, {name, length}, .value = name[length] ? name + length + 1 : NULL};
}

static bool check_spelling_value(const flag_use *use, const spelling *row)
{
    uint32_t number;
    char *end;
    if (!use->value || row->value == SPELLING_PAIRS)
        return true;
    if (row->value == SPELLING_LIMIT)
        return read_number(use, 0, UINT32_MAX, &number);
    if (row->value == SPELLING_RATIO)
        return (*use->value && strtod(use->value, &end) >= 0 && !*end) || refuse_value(use, "a ratio");
    return refuse_any_value(use);
}

static bool add_step(job_settings *settings, const flag_use *use, const spelling *row)
{
    pipeline_step step = {.recipe = find_recipe(use->name),
                          .spelling = row,
                          .name = arena_printf(use->memory, "%.*s", TEXT_ARGUMENTS(use->name)),
                          .options = use->value,
                          .argument = use->argument};
    VECTOR_PUSH(use->memory, &settings->steps, step);
    return row ? check_spelling_value(use, row) : !step.recipe || refuse_any_value(use);
}

/* Takes the flag at `*next`, and its value if that is the argument after. */
static bool take_flag(job_settings *settings, const char *const **next, const char *const *end,
                      bool is_command, plait_diagnostics *out)
{
    flag_use use = split_flag(*(*next)++);
    use.info = find_flag(use.name, settings->is_link);
    use.settings = settings;
    use.memory = &settings->memory;
    use.out = out;
    if (use.info && use.info->command_only && !is_command)
        return refuse(&use, "is only for the command line");
    const spelling *row = use.info ? NULL : find_spelling(use.name);
    bool needs_value = use.info ? use.info->value != NULL : row && row->value == SPELLING_PAIRS;
    if (needs_value && !use.value && *next < end)
        use.value = *(*next)++;
    if (needs_value && (!use.value || !*use.value))
        return refuse(&use, "needs a value");
    if (!use.info)
        return add_step(settings, &use, row);
    use.field = (char *)settings + use.info->offset;
    return setters[use.info->kind](&use);
}

bool parse_flags(job_settings *settings, const char *const *arguments, size_t count, bool is_command,
                 plait_diagnostics *out)
{
    bool flags_ended = false;
    for (const char *const *next = arguments; (size_t)(next - arguments) < count;) {
        const char *argument = *next;
        if (!flags_ended && strcmp(argument, "--") == 0) {
            flags_ended = true;
            next++;
        } else if (!flags_ended && argument[0] == '-' && argument[1]) {
            if (!take_flag(settings, &next, arguments + count, is_command, out))
                return false;
        } else if (is_command) {
            VECTOR_PUSH(&settings->memory, &settings->inputs, *next++);
        } else {
            diagnose(out, PLAIT_ERROR, NULL, "'%s' is not a flag", argument);
            return false;
        }
    }
    return true;
}
