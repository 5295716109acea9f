/* Alias definitions. All are indexed and decoded, in parallel, before the first op is parsed.
 *
 * The scan may take a use for a definition (`: !name = ...`). That does no harm: the first of a name counts,
 * and a real definition comes before its uses. */
#include "mlir/reader/parser.h"

enum {
    /* How many undecoded aliases a thread follows, one within another, before it leaves them for later. */
    LONGEST_DESCENT = 200,
    /* Depth counts as size, so that what is printed in place stays within the nesting limit. */
    EXPANSION_PER_LEVEL = 2 * LARGEST_ALIAS_EXPANSION / MLIR_NESTING_LIMIT,
    BYTES_PER_WEIGHT = 16
};

static uint32_t hash_name(text_span name)
{
    return (uint32_t)hash_bytes(name.bytes, name.length, 0);
}

static void index_alias(const alias_index *index, const mlir_alias *aliases, uint32_t alias)
{
    for (uint32_t probe = hash_name(aliases[alias].name);; probe++) {
        _Atomic uint32_t *slot = &index->slots[probe & index->mask];
        uint32_t held = atomic_load_explicit(slot, memory_order_relaxed);
        while (!held || text_equal(aliases[held - 1].name, aliases[alias].name))
            if ((held && held <= alias) ||
                atomic_compare_exchange_weak_explicit(slot, &held, alias + 1, memory_order_relaxed,
                                                      memory_order_relaxed))
                return;
    }
}

static void index_aliases(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const source_reader *reader = context;
    for (size_t i = begin; i < end; i++)
        index_alias(&reader->aliases, module_data(reader->module)->aliases.items, (uint32_t)i);
}

mlir_alias *find_alias(const mlir_parser *parser, text_span name)
{
    const alias_index *index = &parser->reader->aliases;
    if (!index->slots)
        return NULL;
    mlir_alias *aliases = module_data(parser->module)->aliases.items;
    for (uint32_t probe = hash_name(name);; probe++) {
        uint32_t held = atomic_load_explicit(&index->slots[probe & index->mask], memory_order_relaxed);
        if (!held || text_equal(aliases[held - 1].name, name))
            return held ? &aliases[held - 1] : NULL;
    }
}

static plait_ref value_of(const mlir_alias *alias)
{
    return atomic_load_explicit(&alias->value, memory_order_acquire);
}

/* Leaves the parser where it was. */
static plait_ref decode(mlir_parser *parser, mlir_alias *alias)
{
    const char *at = parser->at;
    uint32_t depth = parser->entity_depth, defining = parser->defining;
    text_needs outer = memo_begin(parser);
    arena_mark mark = arena_save(parser->scratch);
    parser->at = parser->text + alias->start;
    parser->entity_depth = 0;
    parser->defining = alias->start;
    plait_ref value = alias->name.bytes[0] == '!' ? mlir_parse_type(parser) : mlir_parse_attribute(parser, 0);
    if (value) {
        atomic_store_explicit(&alias->end, offset_of(parser, parser->at), memory_order_relaxed);
        atomic_store_explicit(&alias->expansion, parser->needs.expansion, memory_order_relaxed);
        atomic_store_explicit(&alias->value, value, memory_order_release);
    }
    arena_restore(parser->scratch, mark);
    parser->at = at;
    parser->entity_depth = depth;
    parser->defining = defining;
    parser->needs = outer;
    return value;
}

/* The depth of the use counts too, since both take stack. */
static plait_ref decode_for_use(mlir_parser *parser, mlir_alias *alias)
{
    uint32_t cost = 1 + parser->entity_depth / 4;
    if (parser->alias_descent < cost)
        return 0;
    parser->alias_descent -= cost;
    plait_ref value = decode(parser, alias);
    parser->alias_descent += cost;
    return value;
}

bool stays_alias(const plait_module *module, const mlir_alias *alias)
{
    const entity *value = entity_at(module, value_of(alias));
    return (value->code == MLIR_DIALECT_ATTRIBUTE && value->flags & MLIR_HAS_ALIASES) ||
           atomic_load_explicit(&alias->expansion, memory_order_relaxed) > LARGEST_ALIAS_EXPANSION;
}

plait_ref use_alias(mlir_parser *parser, text_span name)
{
    mlir_alias *alias = find_alias(parser, name);
    uint32_t offset = offset_of(parser, name.bytes);
    plait_ref value = 0;
    if (alias && alias->start < offset && alias->start != parser->defining)
        value = value_of(alias) ? value_of(alias) : decode_for_use(parser, alias);
    if (!value)
        return syntax_error(parser, name.bytes, "undefined symbol alias id '%.*s'", (int)name.length - 1,
                            name.bytes + 1);
    parser->needs.latest_alias = MAX(parser->needs.latest_alias, alias->start);
    if (!stays_alias(parser->module, alias)) {
        uint32_t size = atomic_load_explicit(&alias->end, memory_order_relaxed) - alias->start +
                        atomic_load_explicit(&alias->expansion, memory_order_relaxed);
        parser->needs.expansion =
            MIN(parser->needs.expansion + size + parser->entity_depth * EXPANSION_PER_LEVEL, REF_INDEX_LIMIT);
    }
    return value;
}

static uint64_t alias_weight(void *context, size_t index)
{
    const mlir_module_data *data = module_data(((const source_reader *)context)->module);
    const mlir_alias *alias = &data->aliases.items[index];
    return index + 1 < data->aliases.count
               ? MIN(alias[1].start - alias->start, LONGEST_SHAPE) / BYTES_PER_WEIGHT
               : 1;
}

static void decode_aliases(worker *self, void *context, size_t begin, size_t end)
{
    mlir_parser parser = parser_create(self, context, NULL);
    parser.alias_descent = LONGEST_DESCENT;
    mlir_alias *aliases = module_data(parser.module)->aliases.items;
    /* After one failure, those that follow would most likely go down the same long chain. */
    for (size_t i = begin; i < end; i++)
        if (!value_of(&aliases[i]) && !decode(&parser, &aliases[i]))
            parser.alias_descent = 0;
    parser_destroy(&parser);
}

/* In source order an alias finds all that it needs decoded. One that fails here is reported when the parser
 * comes to its definition. */
static void finish_aliases(worker *self, source_reader *reader)
{
    mlir_module_data *data = module_data(reader->module);
    mlir_parser parser = parser_create(self, reader, NULL);
    for (uint32_t i = 0; i < data->aliases.count; i++) {
        mlir_alias *alias = &data->aliases.items[i];
        if ((!value_of(alias) && !decode(&parser, alias)) || !stays_alias(reader->module, alias))
            continue;
        uint32_t *kept = hash_map_at(NULL, &data->kept_aliases, value_of(alias));
        if (!*kept && find_alias(&parser, alias->name) == alias)
            *kept = i + 1;
        data->has_large_aliases |=
            atomic_load_explicit(&alias->expansion, memory_order_relaxed) > LARGEST_ALIAS_EXPANSION;
    }
    parser_destroy(&parser);
}

void read_aliases(worker *self, source_reader *reader)
{
    uint32_t count = module_data(reader->module)->aliases.count;
    if (!count)
        return;
    uint32_t slot_count = 4u << (31 - __builtin_clz(count));
    reader->aliases = (alias_index){memory_zeroed(slot_count, sizeof(uint32_t)), slot_count - 1};
    parallel_for(self, &(parallel_range){.count = count, .run = index_aliases, .context = reader});
    parallel_for(self, &(parallel_range){count, alias_weight, decode_aliases, reader});
    finish_aliases(self, reader);
}

bool parse_alias_definition(mlir_parser *parser)
{
    text_span name = sigil_name_at(parser->at);
    const char *kind = name.bytes[0] == '!' ? "type" : "attribute";
    if (name.length == 1)
        return syntax_error(parser, name.bytes, "invalid %s name", kind);
    if (memchr(name.bytes, '.', name.length))
        return syntax_error(parser, name.bytes, "%s names with a '.' are reserved for dialect-defined names",
                            kind);
    advance_to(parser, span_end(name));
    if (!accept_char(parser, '='))
        return expected(parser, arena_printf(parser->scratch, "'=' in %s alias definition", kind));

    mlir_alias *alias = find_alias(parser, name);
    if (!alias || alias->name.bytes > name.bytes) {
        atomic_store_explicit(&parser->reader->misses_aliases, true, memory_order_relaxed);
        return syntax_error(parser, name.bytes, "this alias definition needs a line of its own");
    }
    if (alias->name.bytes < name.bytes)
        return syntax_error(parser, name.bytes, "redefinition of %s alias id '%.*s'", kind,
                            (int)name.length - 1, name.bytes + 1);
    if (!value_of(alias) && !decode(parser, alias))
        return false;
    parser->at = parser->text + atomic_load_explicit(&alias->end, memory_order_relaxed);
    return true;
}
