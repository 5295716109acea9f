/* Turns offsets in the source into lines and columns, for diagnostics and for printing as locations. */
#include "mlir/module_data.h"

enum {
    /* A longer line is cut short in a diagnostic. */
    LONGEST_EXCERPT = 4096,
    BYTES_PER_LOCATION = 16
};

typedef struct source_places {
    u32_vector line_starts;
    /* For each BYTES_PER_LOCATION of the source, the location of some offset there. A release publishes one.
     */
    _Atomic plait_ref *locations;
} source_places;

void source_places_free(source_places *places)
{
    if (places) {
        free(places->line_starts.items);
        free(places->locations);
    }
    free(places);
}

static const source_places *places_of(mlir_module_data *data)
{
    source_places *known = atomic_load_explicit(&data->places, memory_order_acquire);
    if (known)
        return known;
    source_places *places = memory_zeroed(1, sizeof *places);
    size_t size = (data->source.length / BYTES_PER_LOCATION + 1) * sizeof *places->locations;
    places->locations = memset(memory_bulk(size), 0, size);
    const char *text = data->source.bytes, *end = text + data->source.length;
    VECTOR_PUSH(NULL, &places->line_starts, 0);
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        VECTOR_PUSH(NULL, &places->line_starts, (uint32_t)(at + 1 - text));
    if (atomic_compare_exchange_strong_explicit(&data->places, &known, places, memory_order_acq_rel,
                                                memory_order_acquire))
        return places;
    source_places_free(places);
    return known;
}

static const u32_vector *line_starts(mlir_module_data *data)
{
    return &places_of(data)->line_starts;
}

/* Counted from 0 in this source. */
static uint32_t line_at(const u32_vector *starts, uint32_t offset)
{
    uint32_t line = 0;
    for (uint32_t count = starts->count; count > 1; count -= count / 2)
        line += starts->items[line + count / 2] <= offset ? count / 2 : 0;
    return line;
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
    uint32_t line = line_at(starts, offset);
    return (source_place){.file = text_of(module->file_name),
                          .line = data->lines_before + line + 1,
                          .column = offset - starts->items[line] + 1,
                          .excerpt = line_text(data, line)};
}

/* Each offset has one entity, whose extent is the offset plus 1. Only those that find their slot taken are
 * interned, since the module's table is not sized for one entity for each op. */
static plait_ref location_of_offset(plait_module *module, uint32_t offset)
{
    mlir_module_data *data = module_data(module);
    const source_places *places = places_of(data);
    _Atomic plait_ref *slot = &places->locations[offset / BYTES_PER_LOCATION];
    plait_ref held = atomic_load_explicit(slot, memory_order_acquire);
    if (held && entity_at(module, held)->extent == offset + 1)
        return held;
    uint32_t index = line_at(&places->line_starts, offset);
    uint32_t line = data->lines_before + index + 1, column = offset - places->line_starts.items[index] + 1;
    mlir_file_range range = {line, column, line, column};
    entity_key key = mlir_location_key(MLIR_FILE_LOCATION, &data->file_name, 1, &range);
    key.extent = offset + 1;
    if (held)
        return entity_intern(module, &key);
    plait_ref made = entity_ref(entity_create_nominal(module, &key));
    return atomic_compare_exchange_strong_explicit(slot, &held, made, memory_order_release,
                                                   memory_order_relaxed)
               ? made
               : location_of_offset(module, offset);
}

plait_ref location_entity(const plait_module *module, plait_ref location)
{
    if (ref_is_entity(location))
        return location;
    /* Making entities changes nothing that a reader of the module can see. */
    plait_module *entities = (plait_module *)module;
    return location ? location_of_offset(entities, ref_index(location))
                    : mlir_compound(entities, MLIR_UNKNOWN_LOCATION, NULL, 0);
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

plait_ref mlir_inlined_location(plait_module *module, plait_ref location, plait_ref call)
{
    plait_ref places[] = {location ? location : location_entity(module, 0),
                          call ? call : location_entity(module, 0)};
    return mlir_compound(module, MLIR_CALL_LOCATION, places, COUNT_OF(places));
}
