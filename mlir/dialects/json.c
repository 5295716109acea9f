/* Extends the table of ops from a JSON description. docs/dialects.md defines the format. */
#include "mlir/dialect_text.h"
#include "mlir/dialects/table.h"

#include <jansson.h>

enum {
    FORMAT_VERSION = 1
};

typedef struct {
    const char *word;
    uint32_t bits;
} named_bits;

static const named_bits traits[] = {
    {"pure", PLAIT_TRAIT_PURE},
    {"speculatable", PLAIT_TRAIT_SPECULATABLE},
    {"commutative", PLAIT_TRAIT_COMMUTATIVE},
    {"terminator", PLAIT_TRAIT_TERMINATOR},
    {"isolated", PLAIT_TRAIT_ISOLATED},
    {"function",
     PLAIT_TRAIT_FUNCTION | PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_SYMBOL | PLAIT_TRAIT_ALLOCATION_SCOPE},
    {"symbol", PLAIT_TRAIT_SYMBOL},
    {"symbol-table", PLAIT_TRAIT_SYMBOL_TABLE | PLAIT_TRAIT_ISOLATED},
    {"recursive-effects", PLAIT_TRAIT_RECURSIVE_EFFECTS},
    {"graph-regions", PLAIT_TRAIT_GRAPH_REGIONS},
    {"no-terminator", PLAIT_TRAIT_NO_TERMINATOR},
    {"allocation-scope", PLAIT_TRAIT_ALLOCATION_SCOPE},
    {"convergent", PLAIT_TRAIT_CONVERGENT},
    {"unique", PLAIT_TRAIT_UNIQUE},
    {NULL, 0},
};

static const named_bits effects[] = {
    {"read", PLAIT_EFFECT_READ}, {"write", PLAIT_EFFECT_WRITE}, {"allocate", PLAIT_EFFECT_ALLOCATE},
    {"free", PLAIT_EFFECT_FREE}, {"other", PLAIT_EFFECT_OTHER}, {NULL, 0},
};

typedef struct {
    mlir_dialects *dialects;
    source_place place;
    plait_diagnostics *out;
    const char *volatile_keyword;
} json_reader;

PRINTF_LIKE(2, 3) static bool refuse(const json_reader *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_with(self->out, PLAIT_ERROR, &self->place, format, arguments);
    va_end(arguments);
    return false;
}

static const char *keep_string(const json_reader *self, const char *string)
{
    return string ? arena_copy(&self->dialects->memory, string, strlen(string) + 1) : NULL;
}

/* `list` may be NULL. */
static bool read_bits(const json_reader *self, const char *op, const char *noun, const json_t *list,
                      const named_bits *table, uint32_t *bits)
{
    if (list && !json_is_array(list))
        return refuse(self, "op '%s': \"%ss\" must be an array of strings", op, noun);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *word = json_string_value(json_array_get(list, i));
        if (!word)
            return refuse(self, "op '%s': \"%ss\" must be an array of strings", op, noun);
        const named_bits *entry = table;
        while (entry->word && strcmp(entry->word, word) != 0)
            entry++;
        if (!entry->word)
            return refuse(self, "op '%s': unknown %s \"%s\"", op, noun, word);
        *bits |= entry->bits;
    }
    return true;
}

static bool check_name(const json_reader *self, const char *name)
{
    text_span dialect = dialect_of_name(text_of(name));
    if (!dialect.length || name[dialect.length] != '.' || !name[dialect.length + 1])
        return refuse(self, "op '%s': the name must be of the form 'dialect.op'", name);
    if (dialect_is_complete(dialect))
        return refuse(self, "op '%s': dialect '%.*s' is built in", name, TEXT_ARGUMENTS(dialect));
    if (mlir_find_op(self->dialects, text_of(name)) != MLIR_CODE_OPAQUE)
        return refuse(self, "op '%s' is described already", name);
    if (self->dialects->descriptions.count > UINT16_MAX)
        return refuse(self, "more than %d ops in all", UINT16_MAX);
    return true;
}

static void add_op(mlir_dialects *dialects, plait_op_description description, const char *volatile_keyword)
{
    arena *memory = &dialects->memory;
    text_span name = text_of(description.name);
    if (dialects->descriptions.count >= BUILT_IN_CODE_COUNT) {
        if (!mlir_knows_dialect(dialects, dialect_of_name(name)))
            VECTOR_PUSH(memory, &dialects->names, dialect_of_name(name));
        hash_index_add(memory, &dialects->described, hash_of_op_name(name), dialects->descriptions.count);
    }
    VECTOR_PUSH(memory, &dialects->descriptions, description);
    VECTOR_PUSH(memory, &dialects->volatile_keywords, volatile_keyword);
}

static bool read_op(const json_reader *self, const char *name, json_t *op)
{
    json_t *trait_list = NULL, *effect_list = NULL;
    const char *comment;
    json_error_t error;
    if (json_unpack_ex(op, &error, JSON_STRICT, "{s?o s?o s?s}", "traits", &trait_list, "effects",
                       &effect_list, "comment", &comment) != 0)
        return refuse(self, "op '%s': %s", name, error.text);
    uint32_t trait_bits = 0, effect_bits = 0;
    if (!check_name(self, name) || !read_bits(self, name, "trait", trait_list, traits, &trait_bits) ||
        !read_bits(self, name, "effect", effect_list, effects, &effect_bits))
        return false;
    bool is_pure = trait_bits & PLAIT_TRAIT_PURE;
    if (effect_bits && trait_bits & (PLAIT_TRAIT_PURE | PLAIT_TRAIT_RECURSIVE_EFFECTS))
        return refuse(self, "op '%s': a pure op, or one with recursive effects, lists no effects", name);
    if (trait_bits & PLAIT_TRAIT_SPECULATABLE && !is_pure)
        return refuse(self, "op '%s': only a pure op can be speculatable", name);
    if (!effect_bits && !(trait_bits & (PLAIT_TRAIT_PURE | PLAIT_TRAIT_RECURSIVE_EFFECTS)))
        trait_bits |= PLAIT_TRAIT_CALLS;
    add_op(self->dialects,
           (plait_op_description){keep_string(self, name), trait_bits, .effects = (uint8_t)effect_bits},
           effect_bits ? self->volatile_keyword : NULL);
    return true;
}

static bool read_root(json_reader *self, json_t *root)
{
    if (json_integer_value(json_object_get(root, "version")) != FORMAT_VERSION)
        return refuse(self, "expected an object with \"version\": %d, the only version that this plait reads",
                      FORMAT_VERSION);
    json_t *version, *ops, *op;
    const char *comment, *keyword = NULL, *name;
    json_error_t error;
    if (json_unpack_ex(root, &error, JSON_STRICT, "{s:o s:o s?s s?s}", "version", &version, "ops", &ops,
                       "comment", &comment, "volatile-keyword", &keyword) != 0)
        return refuse(self, "%s", error.text);
    if (!json_is_object(ops))
        return refuse(self, "\"ops\" must be an object");
    self->volatile_keyword = keep_string(self, keyword);
    json_object_foreach(ops, name, op)
    {
        if (!read_op(self, name, op))
            return false;
    }
    return true;
}

/* The strings stay the base's. */
static mlir_dialects *copy_table(const mlir_dialects *base)
{
    mlir_dialects *dialects = memory_zeroed(1, sizeof *dialects);
    uint32_t count;
    const plait_op_description *descriptions = mlir_descriptions(base, &count);
    for (uint32_t code = 0; code < count; code++)
        add_op(dialects, descriptions[code], base ? base->volatile_keywords.items[code] : NULL);
    return dialects;
}

mlir_dialects *mlir_dialects_create(void)
{
    return copy_table(NULL);
}

mlir_dialects *mlir_dialects_extend(mlir_dialects *base, const char *file_name, text_span json,
                                    plait_diagnostics *out)
{
    json_reader self = {.place = {.file = text_of(file_name)}, .out = out};
    size_t mark = text_starts_with(json, "\xEF\xBB\xBF") ? 3 : 0;
    json_error_t error;
    json_t *root =
        json_loadb(json.length ? json.bytes + mark : "", json.length - mark, JSON_REJECT_DUPLICATES, &error);
    if (!root) {
        self.place.line = (uint32_t)MAX(error.line, 1);
        self.place.column = (uint32_t)MAX(error.column, 1);
        refuse(&self, "%s", error.text);
        return NULL;
    }
    self.dialects = copy_table(base);
    bool is_read = read_root(&self, root);
    json_decref(root);
    if (!is_read) {
        mlir_dialects_destroy(self.dialects);
        return NULL;
    }
    self.dialects->base = base;
    return self.dialects;
}

void mlir_dialects_destroy(mlir_dialects *dialects)
{
    while (dialects) {
        mlir_dialects *base = dialects->base;
        arena_free(&dialects->memory);
        free(dialects);
        dialects = base;
    }
}
