/* Shows the module analysis as JSON, or as the same tree in indented text. */
#include "plait/spirv_analysis.h"
#include "runtime/instrument/json_text.h"
#include "spirv/grammar/grammar.h"

typedef enum {
    GROUP_FIELDS, /* a field to a line */
    GROUP_ITEMS,  /* an item to a line */
    GROUP_ROW,    /* fields on one line */
    GROUP_LIST    /* items on one line */
} group_kind;

enum {
    DEEPEST = 6
};

typedef struct {
    buffer out;
    bool as_json;
    uint32_t depth;
    group_kind groups[DEEPEST];
    bool is_empty; /* the innermost group */
} tree_printer;

static bool is_one_line(group_kind kind)
{
    return kind == GROUP_ROW || kind == GROUP_LIST;
}

static void new_line(tree_printer *self, uint32_t depth)
{
    if (self->out.size)
        buffer_append_char(&self->out, '\n');
    buffer_append_repeated(&self->out, ' ', 2 * (size_t)(depth + self->as_json));
}

/* What comes before a value. An item has no key. */
static void begin(tree_printer *self, const char *key)
{
    bool one_line = is_one_line(self->groups[self->depth]);
    if (!self->is_empty && (self->as_json || one_line))
        buffer_append_char(&self->out, ',');
    if (!one_line)
        new_line(self, self->depth);
    else if (!self->is_empty || !self->as_json)
        buffer_append_char(&self->out, ' ');
    if (key)
        buffer_printf(&self->out, self->as_json ? "\"%s\": " : "%s:", key);
    else if (!one_line && !self->as_json)
        buffer_append_char(&self->out, '-');
    self->is_empty = false;
}

static void begin_scalar(tree_printer *self, const char *key)
{
    begin(self, key);
    if (key && !self->as_json)
        buffer_append_char(&self->out, ' ');
}

static bool has_fields(group_kind kind)
{
    return kind == GROUP_FIELDS || kind == GROUP_ROW;
}

static void open_group(tree_printer *self, const char *key, group_kind kind)
{
    begin(self, key);
    if (self->as_json)
        buffer_append_char(&self->out, has_fields(kind) ? '{' : '[');
    self->groups[++self->depth] = kind;
    self->is_empty = true;
}

static void close_group(tree_printer *self)
{
    group_kind kind = self->groups[self->depth--];
    if (self->as_json && !self->is_empty && !is_one_line(kind))
        new_line(self, self->depth);
    if (self->as_json)
        buffer_append_char(&self->out, has_fields(kind) ? '}' : ']');
    else if (self->is_empty)
        buffer_append_string(&self->out, " none");
    self->is_empty = false;
}

static void put_number(tree_printer *self, const char *key, uint64_t number)
{
    begin_scalar(self, key);
    buffer_append_unsigned(&self->out, number);
}

static void put_flag(tree_printer *self, const char *key, bool flag)
{
    begin_scalar(self, key);
    buffer_append_string(&self->out, flag ? "true" : "false");
}

/* The module's own text, which is quoted in either form. */
static void put_string(tree_printer *self, const char *key, const char *text)
{
    begin_scalar(self, key);
    json_append_string(&self->out, text_of(text));
}

/* A word of ours or the grammar's. */
static void put_word(tree_printer *self, const char *key, const char *word)
{
    begin_scalar(self, key);
    buffer_printf(&self->out, self->as_json ? "\"%s\"" : "%s", word);
}

static void put_enumerant(tree_printer *self, const char *key, spirv_kind kind, uint32_t value)
{
    const spirv_enumerant *enumerant = spirv_enumerant_of(kind, value);
    if (enumerant)
        put_word(self, key, spirv_enumerant_name(enumerant));
    else
        put_number(self, key, value);
}

static void put_version(tree_printer *self, const char *key, uint32_t minor)
{
    put_word(self, key, (const char[]){'1', '.', (char)('0' + MIN(minor, SPIRV_LATEST_MINOR_VERSION)), '\0'});
}

static void put_names(tree_printer *self, const char *key, plait_spirv_names names,
                      void (*put)(tree_printer *, const char *, const char *))
{
    open_group(self, key, GROUP_LIST);
    for (size_t i = 0; i < names.count; i++)
        put(self, NULL, names.items[i]);
    close_group(self);
}

static void put_numbers(tree_printer *self, const char *key, const uint32_t *numbers, size_t count)
{
    open_group(self, key, GROUP_LIST);
    for (size_t i = 0; i < count; i++)
        put_number(self, NULL, numbers[i]);
    close_group(self);
}

/* The analysis. */

static void print_header(tree_printer *self, const plait_spirv_analysis *analysis)
{
    put_version(self, "version", analysis->version);
    put_number(self, "id_bound", analysis->id_bound);
    put_enumerant(self, "addressing_model", SPIRV_KIND_ADDRESSING_MODEL, analysis->addressing_model);
    put_enumerant(self, "memory_model", SPIRV_KIND_MEMORY_MODEL, analysis->memory_model);
    put_enumerant(self, "source_language", SPIRV_KIND_SOURCE_LANGUAGE, analysis->source_language);
    put_number(self, "source_version", analysis->source_version);
    put_names(self, "source_extensions", analysis->source_extensions, put_string);

    const plait_spirv_requirements *needed = &analysis->requirements;
    open_group(self, "requirements", GROUP_FIELDS);
    put_names(self, "capabilities", needed->capabilities, put_word);
    put_names(self, "implied_capabilities", needed->implied_capabilities, put_word);
    put_names(self, "extensions", needed->extensions, put_word);
    put_version(self, "lowest_version", needed->lowest_version);
    put_version(self, "highest_version", needed->highest_version);
    close_group(self);

    open_group(self, "sections", GROUP_FIELDS);
    for (size_t i = 0; i < PLAIT_SPIRV_SECTION_COUNT; i++) {
        open_group(self, analysis->sections[i].name, GROUP_ROW);
        put_number(self, "offset", analysis->sections[i].offset);
        put_number(self, "words", analysis->sections[i].word_count);
        put_number(self, "instructions", analysis->sections[i].instruction_count);
        close_group(self);
    }
    close_group(self);
}

static void open_named_row(tree_printer *self, uint32_t id, const char *name)
{
    open_group(self, NULL, GROUP_ROW);
    put_number(self, "id", id);
    put_string(self, "name", name);
}

static void print_globals(tree_printer *self, const plait_spirv_analysis *analysis)
{
    open_group(self, "extended_instruction_sets", GROUP_ITEMS);
    for (size_t i = 0; i < analysis->import_count; i++) {
        open_named_row(self, analysis->imports[i].id, analysis->imports[i].name);
        close_group(self);
    }
    close_group(self);
    open_group(self, "global_variables", GROUP_ITEMS);
    for (size_t i = 0; i < analysis->variable_count; i++) {
        open_named_row(self, analysis->variables[i].id, analysis->variables[i].name);
        put_enumerant(self, "storage_class", SPIRV_KIND_STORAGE_CLASS, analysis->variables[i].storage_class);
        close_group(self);
    }
    close_group(self);
}

static void print_function(tree_printer *self, const plait_spirv_function_info *function)
{
    open_group(self, NULL, GROUP_FIELDS);
    put_number(self, "id", function->id);
    put_string(self, "name", function->name);
    put_number(self, "id_count", function->id_count);
    put_number(self, "offset", function->offset);
    put_number(self, "words", function->word_count);
    put_numbers(self, "value_ids", function->value_ids + 1, function->value_limit - 1);
    put_numbers(self, "hoisted_ids", function->hoisted_ids, function->hoisted_count);
    put_numbers(self, "skipped_ops", function->skipped_ops, function->skipped_count);
    open_group(self, "blocks", GROUP_ITEMS);
    for (size_t i = 0; i < function->label_count; i++) {
        open_named_row(self, function->labels[i].id, function->labels[i].name);
        close_group(self);
    }
    close_group(self);
    close_group(self);
}

static void print_floats_and_atomics(tree_printer *self, const plait_spirv_analysis *analysis)
{
    open_group(self, "fast_math_defaults", GROUP_ITEMS);
    for (size_t i = 0; i < analysis->fast_math_default_count; i++) {
        const plait_spirv_fast_math_default *entry = &analysis->fast_math_defaults[i];
        open_group(self, NULL, GROUP_ROW);
        put_number(self, "function", entry->function_id);
        put_number(self, "width", entry->width);
        if (entry->has_mask)
            put_number(self, "mask", entry->mask);
        put_flag(self, "contraction_off", entry->contraction_off);
        put_flag(self, "preserves_special_values", entry->preserves_special_values);
        close_group(self);
    }
    close_group(self);
    open_group(self, "auxiliary_records", GROUP_ITEMS);
    for (size_t i = 0; i < analysis->auxiliary_record_count; i++) {
        const plait_spirv_auxiliary_record *record = &analysis->auxiliary_records[i];
        open_named_row(self, record->id, record->name);
        put_number(self, "function", analysis->functions[record->function].id);
        close_group(self);
    }
    close_group(self);
}

char *plait_spirv_analysis_print(const plait_spirv_analysis *analysis, bool as_json)
{
    tree_printer self = {.as_json = as_json, .is_empty = true};
    buffer_append_string(&self.out, as_json ? "{" : "");
    print_header(&self, analysis);
    print_globals(&self, analysis);
    open_group(&self, "functions", GROUP_ITEMS);
    for (size_t i = 0; i < analysis->function_count; i++)
        print_function(&self, &analysis->functions[i]);
    close_group(&self);
    print_floats_and_atomics(&self, analysis);
    buffer_append_string(&self.out, as_json ? "\n}\n" : "\n");
    buffer_string(&self.out);
    return self.out.bytes;
}
