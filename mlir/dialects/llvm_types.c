/* Parses the text of the llvm dialect's types. Inside one, the others are written without `!llvm.`. */
#include "mlir/dialects/llvm_types.h"

#include "mlir/characters.h"
#include "support/buffer.h"
#include "support/vector.h"

enum {
    /* Each level keeps its own text, so memory grows with the square of the depth. */
    DEEPEST_TYPE = 64
};

#define PREFIX "!llvm."

typedef struct {
    plait_module *module;
    arena *scratch;
    const char *at;
    const char *end;
    buffer text; /* canonical, so far */
    uint32_t depth;
} type_reader;

static void skip_space(type_reader *self)
{
    while (self->at < self->end && is_blank(*self->at))
        self->at++;
}

/* Passes over the token if it is next, and then writes `spelling`. */
static bool take(type_reader *self, const char *token, const char *spelling)
{
    skip_space(self);
    if (!text_starts_with((text_span){self->at, (size_t)(self->end - self->at)}, token))
        return false;
    self->at += strlen(token);
    buffer_append_string(&self->text, spelling);
    return true;
}

static bool copy(type_reader *self, const char *token)
{
    return take(self, token, token);
}

static bool copy_number(type_reader *self, uint32_t *number)
{
    skip_space(self);
    const char *start = self->at;
    uint64_t value = 0;
    while (self->at < self->end && is_digit(*self->at) && value <= UINT32_MAX)
        value = value * 10 + (uint64_t)(*self->at++ - '0');
    buffer_append_unsigned(&self->text, value);
    *number = (uint32_t)value;
    return self->at > start && value <= UINT32_MAX;
}

/* From after the opening quote. */
static bool copy_string(type_reader *self)
{
    const char *start = self->at;
    while (self->at < self->end && *self->at != '"')
        self->at += *self->at == '\\' && self->at + 1 < self->end ? 2 : 1;
    buffer_append(&self->text, start, (size_t)(self->at - start));
    return copy(self, "\"");
}

static plait_ref read_type(type_reader *self);

static bool read_member(type_reader *self, u32_vector *members)
{
    plait_ref member = read_type(self);
    VECTOR_PUSH(self->scratch, members, member);
    return member;
}

static bool read_members(type_reader *self, u32_vector *members, bool may_be_variadic)
{
    if (!copy(self, "("))
        return false;
    if (copy(self, ")"))
        return true;
    do {
        if (may_be_variadic && copy(self, "..."))
            break;
        if (!read_member(self, members))
            return false;
    } while (take(self, ",", ", "));
    return copy(self, ")");
}

static bool read_struct(type_reader *self, entity_key *key, u32_vector *members)
{
    if (copy(self, "\"") && !(copy_string(self) && take(self, ",", ", ")))
        return false;
    take(self, "packed", "packed ");
    bool is_read = read_members(self, members, false);
    key->kind = TYPE_STRUCT;
    key->extent = members->count;
    return is_read;
}

static bool read_function(type_reader *self, entity_key *key, u32_vector *members)
{
    bool is_void = take(self, "void", "void") || take(self, PREFIX "void", "void");
    plait_ref result = is_void ? 0 : read_type(self);
    buffer_append_char(&self->text, ' ');
    if ((!is_void && !result) || !read_members(self, members, true))
        return false;
    key->kind = TYPE_FUNCTION;
    key->extent = members->count;
    if (result)
        VECTOR_PUSH(self->scratch, members, result);
    return true;
}

/* One of the dialect's own types, from after the prefix. */
static bool read_key(type_reader *self, entity_key *key)
{
    size_t start = self->text.size;
    u32_vector members = {0};
    bool is_read;
    if (copy(self, "ptr")) {
        key->kind = TYPE_POINTER;
        is_read =
            take(self, "<0>", "") || !copy(self, "<") || (copy_number(self, &key->extent) && copy(self, ">"));
    } else if (copy(self, "array<")) {
        key->kind = TYPE_ARRAY;
        is_read = copy_number(self, &key->extent) && take(self, "x", " x ") && read_member(self, &members) &&
                  copy(self, ">");
    } else if (copy(self, "struct<")) {
        is_read = read_struct(self, key, &members) && copy(self, ">");
    } else {
        is_read = copy(self, "func<") && read_function(self, key, &members) && copy(self, ">");
    }
    if (!is_read)
        return false;
    size_t length = self->text.size - start;
    char *text = arena_allocate(self->scratch, sizeof PREFIX + length);
    memcpy(stpcpy(text, PREFIX), self->text.bytes + start, length);
    key->data = text;
    key->data_size = (uint32_t)(strlen(PREFIX) + length);
    key->children = members.items;
    key->child_count = members.count;
    return true;
}

static plait_ref read_vector(type_reader *self)
{
    uint32_t lanes;
    if (!copy_number(self, &lanes) || !lanes || !copy(self, "x"))
        return 0;
    skip_space(self);
    bool is_pointer = take(self, PREFIX, PREFIX);
    plait_ref element = read_type(self);
    mlir_kind kind = mlir_kind_of(self->module, element);
    if (!element || kind == MLIR_VECTOR_TYPE || is_pointer != (kind == MLIR_DIALECT_TYPE) || !copy(self, ">"))
        return 0;
    return mlir_shaped_type(self->module,
                            &(mlir_shape){MLIR_VECTOR_TYPE, element, 1, .dimensions = &(int64_t){lanes}});
}

static plait_ref read_scalar(type_reader *self)
{
    uint32_t width;
    if (copy(self, "i"))
        return copy_number(self, &width) && width <= MLIR_WIDEST_INTEGER
                   ? mlir_integer_type(self->module, MLIR_SIGNLESS_TYPE, width)
                   : 0;
    text_span word = {self->at, 0};
    for (; self->at < self->end && (is_letter(*self->at) || is_digit(*self->at)); self->at++)
        word.length++;
    buffer_append_text(&self->text, word);
    return mlir_float_type(self->module, word);
}

/* None if it is not understood. */
static plait_ref read_type(type_reader *self)
{
    if (self->depth == DEEPEST_TYPE)
        return 0;
    self->depth++;
    plait_ref type = 0;
    entity_key key = {.code = MLIR_DIALECT_TYPE};
    bool has_prefix = take(self, PREFIX, "");
    const char *start = self->at;
    if (read_key(self, &key))
        type = entity_intern(self->module, &key);
    else if (!has_prefix && self->at == start)
        type = copy(self, "vector<") ? read_vector(self) : read_scalar(self);
    self->depth--;
    return type;
}

void refine_llvm_type(plait_module *module, arena *scratch, entity_key *key)
{
    type_reader self = {module, scratch, key->data, .end = (const char *)key->data + key->data_size};
    entity_key refined = *key;
    if (!key->child_count && take(&self, PREFIX, "") && read_key(&self, &refined) && self.at == self.end)
        *key = refined;
    buffer_free(&self.text);
}
