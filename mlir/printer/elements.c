/* Prints numbers, and the attributes that hold many. */
#include "mlir/big_number.h"
#include "mlir/characters.h"
#include "mlir/floats.h"
#include "mlir/printer/printer.h"
#include "support/bits.h"

enum {
    /* mlir-opt prints more elements than this as one hexadecimal string. */
    MOST_LISTED_ELEMENTS = 100
};

static void print_wide_integer(mlir_printer *printer, const entity *type, const char *bytes)
{
    arena_mark mark = arena_save(printer->scratch);
    uint32_t top = type->extent - 1, count = top / 64 + 1;
    uint64_t *words = memcpy(ARENA_ZEROED(printer->scratch, uint64_t, count), bytes, top / 8 + 1);
    if (type->code != MLIR_UNSIGNED_TYPE && words[top / 64] >> top % 64) {
        put(printer, "-");
        negate_words(words, count);
        words[top / 64] &= UINT64_MAX >> (63 - top % 64);
    }
    big_number magnitude = big_from_bytes(printer->scratch, words, count * sizeof *words);
    buffer_append_text(printer->out, big_to_decimal(printer->scratch, &magnitude));
    arena_restore(printer->scratch, mark);
}

bool print_scalar(mlir_printer *printer, const entity *type, const char *bytes)
{
    uint32_t width = type->extent;
    if (type->code != MLIR_FLOAT_TYPE && width > 64) {
        print_wide_integer(printer, type, bytes);
        return true;
    }
    float_bits bits = 0;
    memcpy(&bits, bytes, (width + 7) / 8);
    if (type->code == MLIR_FLOAT_TYPE)
        return float_append(*float_format_named(entity_text(type)), bits, printer->scratch, printer->out);
    if (type->code == MLIR_SIGNLESS_TYPE && width == 1)
        put(printer, bits ? "true" : "false");
    else if (type->code == MLIR_UNSIGNED_TYPE || !width)
        buffer_append_unsigned(printer->out, (uint64_t)bits);
    else
        buffer_append_signed(printer->out, sign_extend((uint64_t)bits, width));
    return true;
}

static void print_element(mlir_printer *printer, const entity *dense, const entity *type, size_t index)
{
    if (dense->code == MLIR_DENSE_STRINGS) {
        print_quoted(printer->out, mlir_text(printer->module, dense->children[index]));
        return;
    }
    size_t size = mlir_element_size(printer->module, entity_ref(type));
    const char *bytes = (const char *)entity_data(dense) + index * size;
    if (type->code != MLIR_COMPLEX_TYPE) {
        print_scalar(printer, type, bytes);
        return;
    }
    const entity *part = entity_at(printer->module, type->children[0]);
    put(printer, "(");
    print_scalar(printer, part, bytes);
    put(printer, ",");
    print_scalar(printer, part, bytes + size / 2);
    put(printer, ")");
}

static void print_hexadecimal(mlir_printer *printer, const entity *dense, bool packs_bits)
{
    const unsigned char *restrict bytes = entity_data(dense);
    size_t size = dense->data_size;
    put(printer, "\"0x");
    char *restrict to = buffer_reserve(printer->out, 2 * size);
    for (size_t i = 0; i < size && !packs_bits; i++)
        append_hex_byte(to + 2 * i, bytes[i]);
    for (size_t i = 0; i < size && packs_bits; i += 8) {
        unsigned packed = 0;
        for (size_t bit = 0; bit < MIN(size - i, 8); bit++)
            packed |= (unsigned)bytes[i + bit] << bit;
        append_hex_byte(to + i / 4, (unsigned char)packed);
    }
    printer->out->size += 2 * (packs_bits ? (size + 7) / 8 : size);
    put(printer, "\"");
}

/* How many lists start at this element, which is also how many end before it. */
static uint32_t lists_starting_at(const plait_module *module, plait_ref type, size_t index)
{
    uint32_t rank = mlir_rank(module, type), count = 0;
    for (; count < rank; count++) {
        size_t size = (size_t)llabs(mlir_dimension(module, type, rank - 1 - count));
        if (index % size)
            break;
        index /= size;
    }
    return count;
}

static void print_elements(mlir_printer *printer, const entity *dense, bool may_be_hexadecimal)
{
    const plait_module *module = printer->module;
    const entity *type = entity_at(module, mlir_element_type(module, dense->type));
    bool is_strings = dense->code == MLIR_DENSE_STRINGS;
    size_t count =
        is_strings ? dense->child_count : dense->data_size / mlir_element_size(module, entity_ref(type));
    if (count == 1) {
        print_element(printer, dense, type, 0);
    } else if (count > MOST_LISTED_ELEMENTS && may_be_hexadecimal && !is_strings) {
        print_hexadecimal(printer, dense, type->code != MLIR_COMPLEX_TYPE && type->extent == 1);
    } else {
        uint32_t lists = mlir_rank(module, dense->type);
        for (size_t i = 0; i < count; i++) {
            put(printer, i ? ", " : "");
            buffer_append_repeated(printer->out, '[', lists);
            print_element(printer, dense, type, i);
            lists = lists_starting_at(module, dense->type, i + 1);
            buffer_append_repeated(printer->out, ']', lists);
        }
    }
}

void print_dense(mlir_printer *printer, const entity *dense)
{
    print_elements(printer, dense, true);
}

/* Indices are read back by the shape that they show, so equal ones may be run together only if there is one.
 */
static void print_indices(mlir_printer *printer, const entity *indices)
{
    const plait_module *module = printer->module;
    int64_t count = mlir_dimension(module, indices->type, 0),
            rank = mlir_element_count(module, indices->type) / count;
    bool has_rows = mlir_rank(module, indices->type) == 2;
    if (rank && (count == 1 || indices->data_size > sizeof(int64_t))) {
        print_elements(printer, indices, false);
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        put(printer, i ? ", " : "[");
        put(printer, has_rows ? "[" : "");
        for (int64_t j = 0; j < rank; j++)
            buffer_printf(printer->out, "%s%lld", j ? ", " : "",
                          (long long)mlir_dense_integer(module, entity_ref(indices), 0));
        put(printer, has_rows ? "]" : "");
    }
    put(printer, "]");
}

void print_sparse(mlir_printer *printer, const entity *sparse)
{
    const entity *indices = entity_at(printer->module, sparse->children[0]);
    if (!mlir_dimension(printer->module, indices->type, 0))
        return;
    print_indices(printer, indices);
    put(printer, ", ");
    print_dense(printer, entity_at(printer->module, sparse->children[1]));
}

void print_dense_array(mlir_printer *printer, const entity *array)
{
    const entity *type = entity_at(printer->module, array->children[0]);
    print_in_full(printer, type);
    for (uint32_t i = 0; i < array->extent; i++) {
        put(printer, i ? ", " : ": ");
        print_element(printer, array, type, i);
    }
}
