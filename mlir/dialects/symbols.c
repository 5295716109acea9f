/* Finds, checks, describes and names symbols. */
#include "mlir/dialects/symbols.h"

#include "mlir/dialects/llvm_types.h"
#include "mlir/dialects/symbol_table.h"
#include "support/arena_printf.h"

plait_ref named_attribute(const plait_module *module, plait_ref attributes, const char *name)
{
    mlir_attribute_parts parts = mlir_parts_of(module, attributes);
    plait_ref value = mlir_lookup(module, parts.properties, name);
    return value ? value : mlir_lookup(module, parts.discardable, name);
}

plait_ref with_named_attribute(plait_module *module, plait_ref attributes, const char *name, plait_ref value)
{
    mlir_attribute_parts parts = mlir_parts_of(module, attributes);
    bool is_discardable = mlir_lookup(module, parts.discardable, name) ||
                          (parts.properties && mlir_kind_of(module, parts.properties) != MLIR_DICTIONARY);
    plait_ref *dictionary = is_discardable ? &parts.discardable : &parts.properties;
    *dictionary = mlir_with_entry(module, *dictionary, name, value);
    return mlir_op_attributes(module, parts);
}

/* The text of a string or of a dialect's attribute; empty for anything else. */
static text_span attribute_text(const plait_body *body, plait_ref op, const char *name)
{
    plait_ref value = op_attribute(body, op, name);
    mlir_kind kind = mlir_kind_of(body->module, value);
    return kind == MLIR_STRING || kind == MLIR_DIALECT_ATTRIBUTE ? mlir_text(body->module, value)
                                                                 : text_of("");
}

op_place parent_of(op_place place)
{
    plait_ref op = block_parent_op(place.body, node_block(place.body, place.op));
    return op ? (op_place){place.body, op} : (op_place){place.body->parent, place.body->anchor};
}

symbol_search find_symbol(op_place user, plait_ref symbol, op_place *found)
{
    op_place around = parent_of(user);
    while (around.op && !op_has(around.body, around.op, PLAIT_TRAIT_SYMBOL_TABLE | PLAIT_TRAIT_OPAQUE))
        around = parent_of(around);
    const plait_body *table = around.op ? op_body(around.body, around.op) : NULL;
    if (!table)
        return SYMBOL_UNKNOWABLE;
    *found = (op_place){table, symbol_table_find(table, symbol)};
    return found->op ? SYMBOL_FOUND : SYMBOL_MISSING;
}

/* Rules. */

const char *check_symbol(const plait_body *body, plait_ref op, arena *scratch)
{
    if (!symbol_name(body, op))
        return NULL;
    bool has_visibility = op_attribute(body, op, "sym_visibility");
    text_span visibility = has_visibility ? attribute_text(body, op, "sym_visibility") : text_of("public");
    if (!text_is(visibility, "public") && !text_is(visibility, "private") && !text_is(visibility, "nested"))
        return arena_printf(
            scratch,
            "visibility expected to be one of [\"public\", \"private\", \"nested\"], but got \"%.*s\"",
            TEXT_ARGUMENTS(visibility));
    op_place parent = parent_of((op_place){body, op});
    if (parent.op && schema_of(code_of(parent.body, parent.op)) &&
        !op_has(parent.body, parent.op, PLAIT_TRAIT_SYMBOL_TABLE))
        return "symbol's parent must have the SymbolTable trait";
    return NULL;
}

/* Hooks. */

static bool has_linkage(text_span linkage, const char *word)
{
    return strstr(linkage.bytes, word) != NULL;
}

bool symbol_is_replaceable(const plait_body *body, plait_ref op)
{
    text_span linkage = attribute_text(body, op, "linkage");
    return (has_linkage(linkage, "weak") || has_linkage(linkage, "linkonce") ||
            has_linkage(linkage, "common")) &&
           !has_linkage(linkage, "_odr");
}

bool copies_an_argument(const plait_module *module, plait_ref argument_attributes)
{
    if (!argument_attributes)
        return false;
    const entity *list = entity_at(module, argument_attributes);
    for (uint32_t i = 0; i < list->child_count; i++)
        if (mlir_lookup(module, list->children[i], "llvm.byval") ||
            mlir_lookup(module, list->children[i], "llvm.inalloca") ||
            mlir_lookup(module, list->children[i], "llvm.preallocated"))
            return true;
    return false;
}

/* Whether the function's body relies on having a frame of its own, or on how it is called. */
static bool needs_own_frame(const plait_body *body, plait_ref op)
{
    static const char *const properties[] = {"optimize_none", "personality", "garbageCollector"};
    static const char *const passed_through[] = {
        "noinline", "noduplicate", "optnone", "presplitcoroutine", "returns_twice", "strictfp", "naked"};
    const plait_module *module = body->module;
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (op_attribute(body, op, properties[i]))
            return true;
    plait_ref passthrough = op_attribute(body, op, "passthrough");
    if (mlir_kind_of(module, passthrough) == MLIR_ARRAY) {
        const entity *list = entity_at(module, passthrough);
        for (uint32_t i = 0; i < list->child_count; i++)
            for (size_t k = 0; k < COUNT_OF(passed_through); k++)
                if (text_is(mlir_text(module, list->children[i]), passed_through[k]))
                    return true;
    }
    return llvm_function_is_variadic(module, op_attribute(body, op, "function_type")) ||
           copies_an_argument(module, op_attribute(body, op, "arg_attrs"));
}

symbol_definition mlir_symbol_definition(const plait_body *body, plait_ref op)
{
    plait_ref name = symbol_name(body, op);
    if (!name)
        return (symbol_definition){.name = text_of(""), .is_root = true, .never_inline = true};
    text_span text = mlir_text(body->module, name), visibility = attribute_text(body, op, "sym_visibility");
    bool is_hidden = text_is(visibility, "private") ||
                     (text_is(visibility, "nested") && body == module_root(body->module));
    symbol_definition definition = {mlir_symbol(body->module, text), text, .is_root = !is_hidden};
    uint16_t code = code_of(body, op);
    if (code_is_llvm(code)) {
        text_span linkage = attribute_text(body, op, "linkage");
        if (has_linkage(linkage, "internal") || has_linkage(linkage, "private"))
            definition.is_root = false;
        definition.never_inline =
            symbol_is_replaceable(body, op) || (code == LLVM_FUNC && needs_own_frame(body, op));
        definition.always_inline = op_attribute(body, op, "always_inline") != 0;
    }
    /* Of a function from JSON it is not known how it takes arguments and returns. */
    definition.never_inline |= op_attribute(body, op, "no_inline") || !schema_of(code);
    return definition;
}

plait_ref mlir_name_symbol(plait_module *module, op_state *state, text_span name)
{
    state->attributes =
        with_named_attribute(module, state->attributes, "sym_name", mlir_string(module, name));
    return mlir_symbol(module, name);
}
