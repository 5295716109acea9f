/* The format hooks that need only the source and the entities: places, names, locations, the end of a module.
 */
#include "mlir/module_data.h"

enum {
    /* A longer line is cut short in a diagnostic. */
    LONGEST_EXCERPT = 4096
};

const mlir_dialects *mlir_dialects_of(const plait_module *module)
{
    return module_data(module)->dialects;
}

_Atomic(struct mlir_dialect_cache *) *mlir_dialect_cache_slot(const plait_module *module)
{
    return &module_data(module)->dialect_cache;
}

static void free_line_starts(u32_vector *starts)
{
    if (starts)
        free(starts->items);
    free(starts);
}

void mlir_destroy(plait_module *module)
{
    mlir_module_data *data = module_data(module);
    free_line_starts(atomic_load_explicit(&data->line_starts, memory_order_acquire));
    free(data->kept_aliases.items);
    free(data->resources.items);
    free(data->owned_source);
    free(data);
}

static const u32_vector *line_starts(mlir_module_data *data)
{
    u32_vector *known = atomic_load_explicit(&data->line_starts, memory_order_acquire);
    if (known)
        return known;
    u32_vector *starts = memory_zeroed(1, sizeof *starts);
    const char *text = data->source.bytes, *end = text + data->source.length;
    VECTOR_PUSH(NULL, starts, 0);
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        VECTOR_PUSH(NULL, starts, (uint32_t)(at + 1 - text));
    if (atomic_compare_exchange_strong_explicit(&data->line_starts, &known, starts, memory_order_acq_rel,
                                                memory_order_acquire))
        return starts;
    free_line_starts(starts);
    return known;
}

/* `line` counts from 0 in this source, and must be one of its lines. */
static text_span line_text(mlir_module_data *data, uint32_t line)
{
    const u32_vector *starts = line_starts(data);
    size_t end = line + 1 < starts->count ? starts->items[line + 1] - 1 : data->source.length;
    text_span text = {data->source.bytes + starts->items[line], end - starts->items[line]};
    if (text.length && text.bytes[text.length - 1] == '\r')
        text.length--;
    text.length = MIN(text.length, LONGEST_EXCERPT);
    return text;
}

source_place place_of_offset(const plait_module *module, uint32_t offset)
{
    mlir_module_data *data = module_data(module);
    const u32_vector *starts = line_starts(data);
    uint32_t line = 0;
    for (uint32_t past = starts->count; past - line > 1;) {
        uint32_t middle = line + (past - line) / 2;
        *(starts->items[middle] <= offset ? &line : &past) = middle;
    }
    return (source_place){.file = text_of(module->file_name),
                          .line = data->lines_before + line + 1,
                          .column = offset - starts->items[line] + 1,
                          .excerpt = line_text(data, line)};
}

plait_ref location_entity(const plait_module *module, plait_ref location)
{
    if (ref_is_entity(location))
        return location;
    /* Interning changes nothing that a reader of the module can see. */
    plait_module *entities = (plait_module *)module;
    if (!location)
        return mlir_compound(entities, MLIR_UNKNOWN_LOCATION, NULL, 0);
    source_place place = place_of_offset(module, ref_index(location));
    return mlir_file_location(entities, mlir_string(entities, place.file),
                              (mlir_file_range){place.line, place.column, place.line, place.column});
}

plait_ref alias_entity(const plait_module *module, mlir_alias *alias)
{
    plait_ref known = atomic_load_explicit(&alias->entity, memory_order_acquire);
    if (known)
        return known;
    plait_ref value = atomic_load_explicit(&alias->value, memory_order_acquire);
    entity_key key = {.code = MLIR_ALIAS,
                      .flags = MLIR_HAS_ALIASES,
                      .child_count = 1,
                      .children = &value,
                      .data = alias->name.bytes,
                      .data_size = (uint32_t)alias->name.length};
    plait_ref made = entity_ref(entity_create_nominal((plait_module *)module, &key));
    return atomic_compare_exchange_strong_explicit(&alias->entity, &known, made, memory_order_acq_rel,
                                                   memory_order_acquire)
               ? made
               : known;
}

/* The innermost callee, or the first of several fused places: an offset, a file location or none. */
static plait_ref leading_location(const plait_module *module, plait_ref location)
{
    while (ref_is_entity(location)) {
        const entity *outer = entity_at(module, location);
        if (outer->code == MLIR_FILE_LOCATION)
            break;
        uint32_t child = outer->code == MLIR_CALL_LOCATION ? 0 : 1;
        location = child < outer->child_count ? outer->children[child] : 0;
    }
    return location;
}

static source_place place_of_file_location(const plait_module *module, const entity *location)
{
    mlir_module_data *data = module_data(module);
    mlir_file_range range;
    memcpy(&range, entity_data(location), sizeof range);
    source_place place = {
        .file = mlir_text(module, location->children[0]), .line = range.line, .column = range.column};
    if (text_is(place.file, module->file_name) && range.line > data->lines_before &&
        range.line - data->lines_before <= line_starts(data)->count)
        place.excerpt = line_text(data, range.line - data->lines_before - 1);
    return place;
}

source_place mlir_locate(const plait_body *body, plait_ref node)
{
    const plait_module *module = body->module;
    plait_ref location = leading_location(module, node_at(body, value_definition(body, node))->location);
    if (ref_is_immediate(location))
        return place_of_offset(module, ref_index(location));
    if (location)
        return place_of_file_location(module, entity_at(module, location));
    source_place place = {.file = text_of(module->file_name)};
    if (body->parent && body_description(body)->traits & PLAIT_TRAIT_FUNCTION)
        place.function = module->format->symbol(body->parent, body->anchor).name;
    return place;
}

text_span mlir_op_name(const plait_body *body, plait_ref op)
{
    plait_ref name =
        node_is_op(body, op) ? mlir_parts_of(body->module, node_at(body, op)->attributes).name : 0;
    return name ? mlir_text(body->module, name) : text_of(op_description(body, op)->name);
}

plait_ref mlir_inlined_location(plait_module *module, plait_ref location, plait_ref call)
{
    plait_ref places[] = {location ? location : location_entity(module, 0),
                          call ? call : location_entity(module, 0)};
    return mlir_compound(module, MLIR_CALL_LOCATION, places, COUNT_OF(places));
}
