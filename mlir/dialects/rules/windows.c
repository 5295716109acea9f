/* Rules for the memref ops that speak of an offset, sizes and strides. */
#include "mlir/dialects/rules/rules.h"
#include "mlir/dialects/strides.h"

enum {
    OFFSETS,
    SIZES,
    STRIDES,
    LISTS
};

static const char *const list_names[LISTS] = {"static_offsets", "static_sizes", "static_strides"};

/* The lists of a subview or a reinterpret_cast. */
typedef struct {
    integer_list numbers[LISTS]; /* with the operands that are constant filled in */
    plait_ref *values[LISTS];    /* where a number is MLIR_DYNAMIC */
    bool has_constant_operands;
} window;

static window read_window(const rule_site *site, plait_ref op)
{
    window read = {0};
    for (uint32_t list = 0, next = 1; list < LISTS; list++) {
        integer_list *numbers = &read.numbers[list];
        *numbers =
            array_integers(site->module, op_attribute(site->body, op, list_names[list]), site->scratch);
        read.values[list] = ARENA_ZEROED(site->scratch, plait_ref, numbers->count);
        for (uint32_t i = 0; i < numbers->count; i++) {
            if (numbers->items[i] != MLIR_DYNAMIC)
                continue;
            plait_ref value = read.values[list][i] = operand_of(site, op, next++);
            int64_t number;
            if (value_integer(site->body, value, &number) &&
                (number > 0 || (number == 0 && list != STRIDES))) {
                numbers->items[i] = number;
                read.has_constant_operands = true;
            }
        }
    }
    return read;
}

static bool has_constant_operand(const rule_site *site)
{
    for (uint32_t i = 1; i < op_operand_count(site->body, site->op); i++)
        if (constant_of(site->body, operand_of(site, site->op, i)))
            return true;
    return false;
}

static plait_ref rebuild_window(const rule_site *site, const window *given, plait_ref type)
{
    entry_list properties = entries_from(site->module, 0, site->scratch);
    u32_vector operands = {0};
    VECTOR_PUSH(site->scratch, &operands, site->a);
    int64_t segments[1 + LISTS] = {1};
    for (uint32_t list = 0; list < LISTS; list++) {
        const integer_list *numbers = &given->numbers[list];
        for (uint32_t i = 0; i < numbers->count; i++) {
            if (numbers->items[i] == MLIR_DYNAMIC) {
                VECTOR_PUSH(site->scratch, &operands, given->values[list][i]);
                segments[1 + list]++;
            }
        }
        entries_set(&properties, text_of(list_names[list]),
                    integer_array(site->module, 64, numbers->items, numbers->count));
    }
    entries_set(&properties, text_of(SEGMENT_SIZES),
                integer_array(site->module, 32, segments, COUNT_OF(segments)));
    return rebuild_op(site, type, &operands, &properties);
}

plait_ref window_size(const rule_site *site, plait_ref view, uint32_t dimension)
{
    window given = read_window(site, view);
    if (given.numbers[SIZES].count != mlir_rank(site->module, type_of(site, view)))
        return 0;
    int64_t size = given.numbers[SIZES].items[dimension];
    return size == MLIR_DYNAMIC ? given.values[SIZES][dimension] : index_constant(site, size);
}

/* What a memref's type says, in the order of the results of extract_strided_metadata after the base. Empty if
 * it is not strided. */
static integer_list metadata_of_type(const rule_site *site, plait_ref type)
{
    integer_list numbers = {0};
    strided_layout layout;
    if (mlir_kind_of(site->module, type) != MLIR_MEMREF_TYPE ||
        !strides_of(site->module, type, site->scratch, &layout))
        return numbers;
    VECTOR_PUSH(site->scratch, &numbers, layout.offset);
    for (uint32_t i = 0; i < 2 * layout.rank; i++)
        VECTOR_PUSH(site->scratch, &numbers,
                    i < layout.rank ? mlir_dimension(site->module, type, i)
                                    : layout.strides[i - layout.rank]);
    return numbers;
}

plait_ref simplify_strided_metadata(const rule_site *site)
{
    integer_list numbers = metadata_of_type(site, type_of(site, site->a));
    bool changed = false;
    for (uint32_t i = 0; i < numbers.count; i++)
        if (numbers.items[i] != MLIR_DYNAMIC)
            changed |= forward_result(site, 1 + i, index_constant(site, numbers.items[i]));
    if (changed)
        return site->op;
    bool is_strided_cast = made_by_code(site, site->a) == MEMREF_CAST &&
                           metadata_of_type(site, type_of(site, operand_of(site, site->a, 0))).count;
    return is_strided_cast ? change_operand(site, 0, operand_of(site, site->a, 0)) : 0;
}

/* Whether a reinterpret_cast's lists are those of a memref. `metadata` is the op that extracts them, or none.
 */
static bool describes(const rule_site *site, const window *given, plait_ref memref, plait_ref metadata)
{
    integer_list numbers = metadata_of_type(site, type_of(site, memref));
    if (numbers.count != 1 + 2 * given->numbers[SIZES].count)
        return false;
    for (uint32_t list = 0, at = 0; list < LISTS; list++) {
        for (uint32_t i = 0; i < given->numbers[list].count; i++, at++) {
            int64_t number = given->numbers[list].items[i];
            if (number == MLIR_DYNAMIC ? !metadata || given->values[list][i] != metadata + 1 + at
                                       : number != numbers.items[at])
                return false;
        }
    }
    return true;
}

plait_ref simplify_reinterpret_cast(const rule_site *site)
{
    /* Only the base of the source counts, and these keep it. */
    uint16_t code = made_by_code(site, site->a);
    if (code == MEMREF_CAST || code == MEMREF_REINTERPRET_CAST)
        return change_operand(site, 0, operand_of(site, site->a, 0));
    window given = read_window(site, site->op);
    plait_ref metadata = code == MEMREF_EXTRACT_STRIDED_METADATA ? site->a : 0;
    plait_ref memref = metadata ? operand_of(site, metadata, 0) : site->a;
    if (describes(site, &given, memref, metadata) &&
        memrefs_can_be_cast(site->module, type_of(site, memref), site->type, site->scratch))
        return cast_to_own_type(site, memref);
    if (metadata)
        return change_operand(site, 0, memref);
    if (!given.has_constant_operands || !metadata_of_type(site, site->type).count)
        return 0;
    /* The type says as much as the op, or mlir-opt would take a cast to the source's own type for no change.
     */
    strided_layout layout = {given.numbers[SIZES].count, given.numbers[OFFSETS].items[0],
                             given.numbers[STRIDES].items};
    plait_ref type =
        layout_of(site->module, site->type)
            ? memref_with_layout(site->module, site->type, given.numbers[SIZES].items, &layout, site->scratch)
            : site->type;
    return cast_to_own_type(site, rebuild_window(site, &given, type));
}

static bool takes_everything(const rule_site *site, const window *given)
{
    for (uint32_t i = 0; i < given->numbers[SIZES].count; i++) {
        int64_t size = given->numbers[SIZES].items[i];
        if (given->numbers[OFFSETS].items[i] != 0 || given->numbers[STRIDES].items[i] != 1 ||
            size == MLIR_DYNAMIC || size != mlir_dimension(site->module, type_of(site, site->a), i))
            return false;
    }
    return true;
}

/* A subview that drops dimensions is left alone. */
plait_ref simplify_subview(const rule_site *site)
{
    plait_module *module = site->module;
    plait_ref source = type_of(site, site->a);
    strided_layout layout;
    if (mlir_rank(module, source) != mlir_rank(module, site->type) ||
        (op_operand_count(site->body, site->op) > 1 && !has_constant_operand(site)) ||
        !strides_of(module, source, site->scratch, &layout))
        return 0;
    window given = read_window(site, site->op);
    if (takes_everything(site, &given) && memrefs_can_be_cast(module, source, site->type, site->scratch))
        return cast_to_own_type(site, site->a);
    const int64_t *offsets = given.numbers[OFFSETS].items, *sizes = given.numbers[SIZES].items,
                  *strides = given.numbers[STRIDES].items;
    if (!given.has_constant_operands || dimension_out_of_bounds(module, source, offsets, sizes, strides) >= 0)
        return 0;
    narrow_layout(&layout, offsets, strides);
    plait_ref type = memref_with_layout(module, source, sizes, &layout, site->scratch);
    return memrefs_can_be_cast(module, type, site->type, site->scratch)
               ? cast_to_own_type(site, rebuild_window(site, &given, type))
               : 0;
}
