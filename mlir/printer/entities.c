/* Prints types and attributes. */
#include "mlir/characters.h"
#include "mlir/printer/printer.h"
#include "support/arena_printf.h"

typedef enum {
    TYPE_SHOWN,
    TYPE_UNLESS_DEFAULT, /* i64 and f64 go without saying */
    TYPE_HIDDEN
} type_display;

enum {
    LONGEST_QUOTATION = 2048
};

static void print_part(mlir_printer *printer, plait_ref ref, type_display display);

void print_quoted(buffer *out, text_span text)
{
    char *to = buffer_reserve(out, 3 * text.length + 2);
    *to++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"') {
            *to++ = (char)byte;
            if (byte == '\\')
                *to++ = '\\';
        } else {
            *to++ = '\\';
            to = append_hex_byte(to, byte);
        }
    }
    *to++ = '"';
    out->size = (size_t)(to - out->bytes);
}

void print_name(buffer *out, text_span name)
{
    bool is_bare = name.length && starts_identifier(name.bytes[0]);
    for (size_t i = 1; i < name.length && is_bare; i++)
        is_bare = continues_identifier(name.bytes[i]);
    (is_bare ? buffer_append_text : print_quoted)(out, name);
}

void mlir_print_symbol_name(mlir_printer *printer, text_span name)
{
    put(printer, "@");
    print_name(printer->out, name);
}

static void print_list(mlir_printer *printer, const plait_ref *refs, uint32_t count, type_display display)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            put(printer, ", ");
        print_part(printer, refs[i], display);
    }
}

/* Types. */

void mlir_print_types(mlir_printer *printer, const plait_ref *types, uint32_t count)
{
    print_list(printer, types, count, TYPE_SHOWN);
}

void mlir_print_result_types(mlir_printer *printer, const plait_ref *types, uint32_t count)
{
    bool is_bare = count == 1 && mlir_kind_of(printer->module, types[0]) != MLIR_FUNCTION_TYPE;
    if (!is_bare)
        put(printer, "(");
    mlir_print_types(printer, types, count);
    if (!is_bare)
        put(printer, ")");
}

void mlir_print_function_type(mlir_printer *printer, const plait_ref *inputs, uint32_t input_count,
                              const plait_ref *results, uint32_t result_count)
{
    put(printer, "(");
    mlir_print_types(printer, inputs, input_count);
    put(printer, ") -> ");
    mlir_print_result_types(printer, results, result_count);
}

static void print_function(mlir_printer *printer, const entity *type)
{
    mlir_print_function_type(printer, type->children, type->extent, type->children + type->extent,
                             type->child_count - type->extent);
}

static void print_width(mlir_printer *printer, const entity *type)
{
    buffer_append_unsigned(printer->out, type->extent);
}

static void print_text(mlir_printer *printer, const entity *value)
{
    buffer_append_text(printer->out, entity_text(value));
}

static void print_children(mlir_printer *printer, const entity *value)
{
    print_list(printer, value->children, value->child_count, TYPE_UNLESS_DEFAULT);
}

static void print_size(mlir_printer *printer, int64_t size)
{
    if (size == MLIR_DYNAMIC)
        put(printer, "?");
    else
        buffer_append_signed(printer->out, size);
}

static void print_shape(mlir_printer *printer, const entity *type)
{
    if (type->code == MLIR_UNRANKED_TENSOR_TYPE || type->code == MLIR_UNRANKED_MEMREF_TYPE)
        put(printer, "*x");
    for (uint32_t i = 0; i < mlir_rank(printer->module, entity_ref(type)); i++) {
        int64_t size = mlir_dimension(printer->module, entity_ref(type), i);
        if (size < 0 && size != MLIR_DYNAMIC)
            buffer_printf(printer->out, "[%lld]", -(long long)size);
        else
            print_size(printer, size);
        put(printer, "x");
    }
    for (uint32_t i = 0; i < type->child_count; i++) {
        if (i && type->children[i])
            put(printer, ", ");
        if (type->children[i])
            print_part(printer, type->children[i],
                       type->code == MLIR_TENSOR_TYPE ? TYPE_SHOWN : TYPE_UNLESS_DEFAULT);
    }
}

/* Attributes. */

static void print_string(mlir_printer *printer, const entity *string)
{
    print_quoted(printer->out, entity_text(string));
}

static void print_entry(mlir_printer *printer, mlir_entry entry)
{
    print_name(printer->out, mlir_text(printer->module, entry.name));
    if (mlir_kind_of(printer->module, entry.value) == MLIR_UNIT)
        return;
    put(printer, " = ");
    print_part(printer, entry.value, TYPE_SHOWN);
}

/* Ops that have no template in common, such as functions and calls, still share most of their entries. */
static void print_recent_entry(mlir_printer *printer, mlir_entry entry)
{
    recent_entry *recent =
        &printer->thread->entries[hash_mix(entry.name, (uint64_t)entry.value << 32) % RECENT_ENTRIES];
    buffer *out = printer->out;
    if (recent->entry.name == entry.name && recent->entry.value == entry.value) {
        buffer_append(out, recent->text, recent->length);
        return;
    }
    size_t start = out->size;
    print_entry(printer, entry);
    if (out->size - start > sizeof recent->text)
        return;
    recent->entry = entry;
    recent->length = (uint32_t)(out->size - start);
    memcpy(recent->text, out->bytes + start, recent->length);
}

static void print_entries(mlir_printer *printer, const entity *dictionary)
{
    for (uint32_t i = 0; i < dictionary->child_count; i += 2) {
        if (i)
            put(printer, ", ");
        mlir_entry entry = {dictionary->children[i], dictionary->children[i + 1]};
        (printer->thread ? print_recent_entry : print_entry)(printer, entry);
    }
}

static void print_symbol(mlir_printer *printer, const entity *symbol)
{
    if (!symbol->child_count)
        mlir_print_symbol_name(printer, entity_text(symbol));
    for (uint32_t i = 0; i < symbol->child_count; i++) {
        put(printer, i ? "::" : "");
        mlir_print_symbol_name(printer, mlir_text(printer->module, symbol->children[i]));
    }
}

static void print_key(mlir_printer *printer, const entity *resource)
{
    print_name(printer->out, entity_text(resource));
}

static void print_strides(mlir_printer *printer, const entity *layout)
{
    for (uint32_t i = 1; i <= layout->extent; i++) {
        put(printer, i > 1 ? ", " : "");
        print_size(printer, mlir_dimension(printer->module, entity_ref(layout), i));
    }
    int64_t offset = mlir_dimension(printer->module, entity_ref(layout), 0);
    put(printer, offset ? "], offset: " : "]");
    if (offset)
        print_size(printer, offset);
}

static void print_distinct(mlir_printer *printer, const entity *distinct)
{
    buffer_append_unsigned(printer->out, entity_bits(distinct));
    put(printer, "]<");
    if (mlir_kind_of(printer->module, distinct->children[0]) != MLIR_UNIT)
        print_part(printer, distinct->children[0], TYPE_SHOWN);
}

/* All kinds. */

/* clang-format off */
#define TEXT(string) {string, sizeof(string) - 1}
/* clang-format on */

static const struct {
    text_span opening;
    void (*print)(mlir_printer *printer, const entity *value);
    char closing;
} spellings[MLIR_KIND_COUNT] = {
    [MLIR_SIGNLESS_TYPE] = {TEXT("i"), print_width, 0},
    [MLIR_SIGNED_TYPE] = {TEXT("si"), print_width, 0},
    [MLIR_UNSIGNED_TYPE] = {TEXT("ui"), print_width, 0},
    [MLIR_INDEX_TYPE] = {TEXT("index"), NULL, 0},
    [MLIR_FLOAT_TYPE] = {.print = print_text},
    [MLIR_NONE_TYPE] = {TEXT("none"), NULL, 0},
    [MLIR_COMPLEX_TYPE] = {TEXT("complex<"), print_children, '>'},
    [MLIR_TUPLE_TYPE] = {TEXT("tuple<"), print_children, '>'},
    [MLIR_FUNCTION_TYPE] = {.print = print_function},
    [MLIR_VECTOR_TYPE] = {TEXT("vector<"), print_shape, '>'},
    [MLIR_TENSOR_TYPE] = {TEXT("tensor<"), print_shape, '>'},
    [MLIR_UNRANKED_TENSOR_TYPE] = {TEXT("tensor<"), print_shape, '>'},
    [MLIR_MEMREF_TYPE] = {TEXT("memref<"), print_shape, '>'},
    [MLIR_UNRANKED_MEMREF_TYPE] = {TEXT("memref<"), print_shape, '>'},
    [MLIR_DIALECT_TYPE] = {.print = print_text},
    [MLIR_UNIT] = {TEXT("unit"), NULL, 0},
    [MLIR_STRING] = {.print = print_string},
    [MLIR_ARRAY] = {TEXT("["), print_children, ']'},
    [MLIR_DICTIONARY] = {TEXT("{"), print_entries, '}'},
    [MLIR_SYMBOL] = {.print = print_symbol},
    [MLIR_DENSE_ARRAY] = {TEXT("array<"), print_dense_array, '>'},
    [MLIR_DENSE] = {TEXT("dense<"), print_dense, '>'},
    [MLIR_DENSE_STRINGS] = {TEXT("dense<"), print_dense, '>'},
    [MLIR_SPARSE] = {TEXT("sparse<"), print_sparse, '>'},
    [MLIR_RESOURCE] = {TEXT("dense_resource<"), print_key, '>'},
    [MLIR_AFFINE_MAP] = {TEXT("affine_map<"), print_text, '>'},
    [MLIR_INTEGER_SET] = {TEXT("affine_set<"), print_text, '>'},
    [MLIR_STRIDED] = {TEXT("strided<["), print_strides, '>'},
    [MLIR_DISTINCT] = {TEXT("distinct["), print_distinct, '>'},
    [MLIR_DIALECT_ATTRIBUTE] = {.print = print_text},
    [MLIR_UNKNOWN_LOCATION] = {TEXT("loc("), print_location_body, ')'},
    [MLIR_FILE_LOCATION] = {TEXT("loc("), print_location_body, ')'},
    [MLIR_NAME_LOCATION] = {TEXT("loc("), print_location_body, ')'},
    [MLIR_CALL_LOCATION] = {TEXT("loc("), print_location_body, ')'},
    [MLIR_FUSED_LOCATION] = {TEXT("loc("), print_location_body, ')'},
    [MLIR_ALIAS] = {.print = print_text},
};

/* Returns whether its type is to follow. */
static bool print_number(mlir_printer *printer, const entity *number, type_display display)
{
    const entity *type = entity_at(printer->module, number->type);
    bool is_signless = type->code == MLIR_SIGNLESS_TYPE;
    bool is_decimal = print_scalar(printer, type, entity_data(number));
    bool is_default = type->extent == 64 && (is_signless || type->code == MLIR_FLOAT_TYPE) && is_decimal;
    return !(is_signless && type->extent == 1) && !(display == TYPE_UNLESS_DEFAULT && is_default);
}

static void print_value(mlir_printer *printer, const entity *value, type_display display)
{
    bool has_type = value->type != 0;
    if (value->code == MLIR_INTEGER || value->code == MLIR_FLOAT) {
        has_type = print_number(printer, value, display);
    } else {
        buffer_append_text(printer->out, spellings[value->code].opening);
        if (spellings[value->code].print)
            spellings[value->code].print(printer, value);
        if (spellings[value->code].closing)
            buffer_append_char(printer->out, spellings[value->code].closing);
    }
    if (has_type && display != TYPE_HIDDEN) {
        put(printer, " : ");
        print_part(printer, value->type, TYPE_SHOWN);
    }
}

static void print_part(mlir_printer *printer, plait_ref ref, type_display display)
{
    const entity *value = entity_at(printer->module, ref);
    if (UNLIKELY(printer->size_limit)) {
        if (enter_entity(printer))
            print_value(printer, value, display);
        printer->entity_depth--;
    } else if (!may_need_aliases(printer->module, value) || !print_alias(printer, value)) {
        print_value(printer, value, display);
    }
}

void print_in_full(mlir_printer *printer, const entity *value)
{
    print_value(printer, value, TYPE_SHOWN);
}

void mlir_print_entity(mlir_printer *printer, plait_ref ref)
{
    print_part(printer, ref, TYPE_SHOWN);
}

void mlir_print_without_type(mlir_printer *printer, plait_ref attribute)
{
    print_part(printer, attribute, TYPE_HIDDEN);
}

bool mlir_spell_entity(const plait_module *module, plait_ref ref, size_t limit, buffer *out)
{
    arena scratch = {0};
    mlir_printer printer = {
        .out = out, .scratch = &scratch, .module = module, .size_limit = out->size + limit};
    print_in_full(&printer, entity_at(module, ref));
    arena_free(&scratch);
    return !printer.is_cut_short;
}

const char *mlir_quote_entity(const plait_module *module, plait_ref ref, arena *memory)
{
    if (!ref_is_entity(ref))
        return "'<<NULL>>'";
    buffer text = {0};
    bool is_whole =
        mlir_spell_entity(module, ref, LONGEST_QUOTATION, &text) && text.size <= LONGEST_QUOTATION;
    const char *quotation = arena_printf(memory, "'%.*s%s'", (int)MIN(text.size, LONGEST_QUOTATION),
                                         text.bytes, is_whole ? "" : "...");
    buffer_free(&text);
    return quotation;
}
