/* Computes the byte offsets of constant indices, for memrefs and for the llvm dialect. */
#include "analysis/layout.h"
#include "ir/query.h"
#include "mlir/dialects/memory.h"
#include "mlir/dialects/strides.h"
#include "mlir/dialects/symbols.h"
#include "mlir/dialects/table.h"

enum {
    POINTER_BYTES = 8
};

/* Where pointers are narrower this overstates an access, which is safe, and no offset is known. */
uint32_t mlir_pointer_size(const plait_module *module)
{
    (void)module;
    return POINTER_BYTES;
}

/* Whether every module around the body lays out memory as 64-bit targets do, or does not say. */
static bool has_natural_layout(const plait_body *body)
{
    const plait_module *module = body->module;
    for (body = body->parent; body->parent; body = body->parent) {
        plait_ref attributes = node_at(body->parent, body->anchor)->attributes;
        plait_ref string = named_attribute(module, attributes, "llvm.data_layout");
        plait_ref entries = named_attribute(module, attributes, "dlti.dl_spec");
        if (string && (!mlir_text_has(module, string, "-i64:64") || mlir_text_has(module, string, "-p:32")))
            return false;
        if (entries && (!mlir_text_has(module, entries, "i64 = dense<64>") ||
                        !mlir_text_has(module, entries, "!llvm.ptr = dense<64>")))
            return false;
    }
    return true;
}

static bool is_packed(const plait_module *module, plait_ref type)
{
    text_span text = mlir_text(module, type);
    const char *members = memchr(text.bytes, '(', text.length);
    const char *quote = members ? memchr(text.bytes, '"', (size_t)(members - text.bytes)) : NULL;
    /* A name may hold a parenthesis, but no quotation mark. */
    quote = quote ? memchr(quote + 1, '"', text.length - (size_t)(quote + 1 - text.bytes)) : NULL;
    return quote ? strncmp(quote, "\", packed", 9) == 0 : text_starts_with(text, "!llvm.struct<packed");
}

/* Of a struct's first `count` members, with the padding before the next; of all of any other type. False
 * where targets differ. */
static bool llvm_layout(const plait_module *module, plait_ref type, uint32_t count, uint32_t depth,
                        type_layout *layout)
{
    const entity *known = ref_is_entity(type) && depth < LAYOUT_DEPTH_LIMIT ? entity_at(module, type) : NULL;
    uint64_t size = 0;
    if (known && known->kind == TYPE_STRUCT) {
        bool packs = is_packed(module, type);
        type_layout member = {.alignment = 1};
        uint32_t alignment = 1;
        for (uint32_t i = 0; i <= count && i < known->extent; i++) {
            if (!llvm_layout(module, type_element(module, type, i), UINT32_MAX, depth + 1, &member))
                return false;
            alignment = packs ? 1 : MAX(alignment, member.alignment);
            size = align_up(size, packs ? 1 : member.alignment) + (i < count ? member.size : 0);
        }
        size = count < known->extent ? size : align_up(size, alignment);
        layout->alignment = alignment;
    } else if (known && known->kind == TYPE_ARRAY) {
        if (!known->extent ||
            !llvm_layout(module, type_element(module, type, 0), UINT32_MAX, depth + 1, layout))
            return false;
        size = (uint64_t)layout->size * known->extent;
    } else {
        layouts sizes = {.module = module, .pointer_size = POINTER_BYTES};
        uint32_t lane = known ? layout_size(&sizes, type_scalar(module, type)) : 0;
        if (!lane || lane > POINTER_BYTES || (known->kind == TYPE_POINTER && known->extent) ||
            (known->kind == TYPE_VECTOR && entity_at(module, known->children[0])->extent != 8 * lane))
            return false;
        size = layout->alignment = layout_size(&sizes, type);
    }
    layout->size = (uint32_t)size;
    return size < LAYOUT_SIZE_LIMIT && layout->alignment;
}

static bool element_pointer_offset(const plait_body *body, plait_ref op, int32_t *offset)
{
    const plait_module *module = body->module;
    plait_ref type = op_attribute(body, op, "elem_type");
    for (uint32_t i = 1; i < op_operand_count(body, op); i++) {
        int64_t index;
        if (!value_integer(body, op_operand(body, op, i), &index))
            return false;
        bool is_member = i > 1 && entity_kind_of(module, type) == TYPE_STRUCT;
        plait_ref element = i > 1 ? type_element(module, type, is_member ? index : 0) : type;
        type_layout layout = {0};
        if (!element || (i > 1 && entity_kind_of(module, type) == TYPE_VECTOR) ||
            (index && !llvm_layout(module, is_member ? type : element,
                                   is_member ? (uint32_t)index : UINT32_MAX, 0, &layout)) ||
            (layout.size && !layout_advance(offset, is_member ? 1 : index, layout.size)))
            return false;
        type = element;
    }
    return entity_kind_of(module, value_type(body, op)) == TYPE_POINTER &&
           (!*offset || has_natural_layout(body));
}

static bool memref_offset(const plait_body *body, plait_ref op, int32_t *offset)
{
    const plait_module *module = body->module;
    plait_ref type = value_type(body, op_address(body, op));
    uint32_t first = op_description(body, op)->address + 1u, rank = op_operand_count(body, op) - first;
    if (mlir_kind_of(module, type) != MLIR_MEMREF_TYPE || mlir_rank(module, type) != rank ||
        has_layout(module, type))
        return false;
    layouts sizes = {.module = module, .pointer_size = POINTER_BYTES};
    entity_kind element = entity_kind_of(module, mlir_element_type(module, type));
    uint64_t stride = element == TYPE_STRUCT || element == TYPE_ARRAY
                          ? 0
                          : layout_size(&sizes, mlir_element_type(module, type));
    for (uint32_t i = rank; i-- > 0;) {
        int64_t index, extent = mlir_dimension(module, type, i);
        if (!value_integer(body, op_operand(body, op, first + i), &index) ||
            !layout_advance(offset, index, (uint32_t)stride))
            return false;
        bool fits = extent > 0 && extent < LAYOUT_SIZE_LIMIT && stride * (uint64_t)extent < LAYOUT_SIZE_LIMIT;
        stride = fits ? stride * (uint64_t)extent : 0;
    }
    return true;
}

bool mlir_constant_offset(const plait_body *body, plait_ref op, int64_t *bytes)
{
    int32_t offset = 0;
    bool is_known = op_has(body, op, PLAIT_TRAIT_INDEXED) ? memref_offset(body, op, &offset)
                                                          : code_of(body, op) == LLVM_GETELEMENTPTR &&
                                                                element_pointer_offset(body, op, &offset);
    *bytes = offset;
    return is_known;
}
