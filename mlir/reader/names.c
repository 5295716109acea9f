/* The names of values and blocks. Bindings form a stack, threaded into hash chains that lead from later ones
 * to earlier ones, so leaving a region or hiding an enclosing body's names costs nothing more than entering.
 */
#include "mlir/reader/parser.h"

enum {
    FIRST_BUCKET_COUNT = 256
};

#define LONG_NAME (UINT64_C(1) << 63)

/* A name of up to eight bytes is its own key. */
static inline uint64_t key_of(text_span name)
{
    uint64_t key;
    if (UNLIKELY(name.length > sizeof key))
        return hash_bytes(name.bytes, name.length, 0) | LONG_NAME;
    memcpy(&key, name.bytes, sizeof key);
    return key & UINT64_MAX >> 8 * (sizeof key - name.length);
}

static inline uint32_t *bucket_of(const mlir_parser *parser, uint64_t key)
{
    return &parser->buckets.items[hash_mix(0, key) & (parser->buckets.count - 1)];
}

static text_span name_at(const mlir_parser *parser, uint32_t offset)
{
    return sigil_name_at(parser->text + offset);
}

static inline name_binding *find_binding(const mlir_parser *parser, text_span name, uint64_t key,
                                         uint32_t first)
{
    for (uint32_t index = *bucket_of(parser, key); index >= first;) {
        name_binding *binding = &parser->bindings.items[index];
        if (binding->key == key &&
            (LIKELY(!(key & LONG_NAME)) || text_equal(name_at(parser, binding->offset), name)))
            return binding;
        index = binding->next;
    }
    return NULL;
}

static void link_binding(mlir_parser *parser, uint32_t index)
{
    uint32_t *bucket = bucket_of(parser, parser->bindings.items[index].key);
    parser->bindings.items[index].next = *bucket;
    *bucket = index;
}

static void grow_buckets(mlir_parser *parser)
{
    uint32_t count = MAX(parser->buckets.count * 4, FIRST_BUCKET_COUNT);
    parser->buckets.count = 0;
    u32_vector_extend(NULL, &parser->buckets, count);
    VECTOR_RESERVE(NULL, &parser->bindings, count / 2);
    parser->bindings.count = MAX(parser->bindings.count, 1);
    for (uint32_t i = 1; i < parser->bindings.count; i++)
        link_binding(parser, i);
}

static inline void bind(mlir_parser *parser, text_span name, uint64_t key, uint32_t value, uint32_t count)
{
    if (UNLIKELY(parser->bindings.count >= parser->buckets.count / 2))
        grow_buckets(parser);
    uint32_t index = parser->bindings.count++;
    parser->bindings.items[index] = (name_binding){key, offset_of(parser, name.bytes), 0, value, count};
    link_binding(parser, index);
}

/* Values. */

/* Stands for a forward use among the operands until the body is complete. It is past any real node. */
static plait_ref placeholder(uint32_t forward)
{
    return REF_INDEX_LIMIT - 1 - forward;
}

static const char *quoted_type(mlir_parser *parser, plait_ref type)
{
    return mlir_quote_entity(parser->module, type, parser->scratch);
}

static uint32_t result_number(text_span name)
{
    const char *at = span_end(name);
    uint32_t number = 0;
    if (*at++ == '#')
        for (; is_digit(*at); at++)
            number = MIN(number, UINT32_MAX / 16) * 10 + (uint32_t)(*at - '0');
    return number;
}

static plait_ref use_undefined(mlir_parser *parser, text_span name, uint64_t key, plait_ref type)
{
    uint32_t *latest = hash_map_at(NULL, &parser->scope.forward_by_key, key);
    VECTOR_PUSH(NULL, &parser->forwards,
                (forward_use){offset_of(parser, name.bytes), result_number(name), *latest, type, 0});
    *latest = parser->forwards.count;
    parser->scope.unresolved++;
    return placeholder(parser->forwards.count - 1);
}

plait_ref use_value(mlir_parser *parser, text_span name, plait_ref type)
{
    uint64_t key = key_of(name);
    const name_binding *binding = find_binding(parser, name, key, parser->scope.first_binding);
    if (UNLIKELY(!binding))
        return use_undefined(parser, name, key, type);
    uint32_t number = result_number(name);
    if (UNLIKELY(number >= binding->count))
        return syntax_error(parser, name.bytes, "reference to invalid result number");
    plait_ref value = binding->value + number, defined = node_at(parser->scope.body, value)->type;
    if (LIKELY(defined == type))
        return value;
    syntax_error(parser, name.bytes, "use of value '%.*s' expects different type than prior uses: %s vs %s",
                 TEXT_ARGUMENTS(name), quoted_type(parser, type), quoted_type(parser, defined));
    return syntax_note(parser, parser->text + binding->offset, "prior use here");
}

static bool resolve_forward(mlir_parser *parser, forward_use *use, text_span name,
                            const name_binding *binding)
{
    if (use->number >= binding->count)
        return syntax_error(parser, parser->text + use->offset, "reference to invalid result number");
    use->value = binding->value + use->number;
    parser->scope.unresolved--;
    plait_ref type = node_at(parser->scope.body, use->value)->type;
    if (type == use->type)
        return true;
    syntax_error(parser, name.bytes, "definition of SSA value '%.*s#%u' has type %s", TEXT_ARGUMENTS(name),
                 use->number, quoted_type(parser, type));
    return syntax_note(
        parser, parser->text + use->offset,
        arena_printf(parser->scratch, "previously used here with type %s", quoted_type(parser, use->type)));
}

static bool resolve_forwards(mlir_parser *parser, text_span name, const name_binding *binding)
{
    if (!hash_map_get(&parser->scope.forward_by_key, binding->key))
        return true;
    for (uint32_t *link = hash_map_at(NULL, &parser->scope.forward_by_key, binding->key); *link;) {
        forward_use *use = &parser->forwards.items[*link - 1];
        if (!text_equal(name_at(parser, use->offset), name)) {
            link = &use->next;
            continue;
        }
        if (!resolve_forward(parser, use, name, binding))
            return false;
        *link = use->next;
    }
    return true;
}

bool define_values(mlir_parser *parser, text_span name, plait_ref first, uint32_t count)
{
    uint64_t key = key_of(name);
    const name_binding *earlier = find_binding(parser, name, key, parser->scope.first_binding);
    if (UNLIKELY(earlier)) {
        syntax_error(parser, name.bytes, "redefinition of SSA value '%.*s'", TEXT_ARGUMENTS(name));
        return syntax_note(parser, parser->text + earlier->offset, "previously defined here");
    }
    bind(parser, name, key, first, count);
    return !parser->scope.unresolved || resolve_forwards(parser, name, &VECTOR_LAST(&parser->bindings));
}

body_scope enter_body(mlir_parser *parser, plait_body *body)
{
    if (!parser->buckets.count)
        grow_buckets(parser);
    body_scope outer = parser->scope;
    parser->scope = (body_scope){
        .body = body, .first_binding = parser->bindings.count, .first_forward = parser->forwards.count};
    return outer;
}

static bool report_unresolved(mlir_parser *parser)
{
    const forward_use *use = &parser->forwards.items[parser->scope.first_forward];
    while (use->value)
        use++;
    text_span name = name_at(parser, use->offset);
    if (!parser->op || !find_binding(parser, name, key_of(name), 1))
        return syntax_error(parser, name.bytes, "use of undeclared SSA value name");
    syntax_error(parser, name.bytes, "using value defined outside the region");
    return syntax_note(parser, parser->op->position, "required by region isolation constraints");
}

static void replace_placeholders(const mlir_parser *parser)
{
    plait_body *body = parser->scope.body;
    FOR_EACH_NODE(node, body) {
        plait_ref *operands = body_operands_in_place(body, node);
        for (uint32_t i = 0; i < op_operand_count(body, node); i++)
            if (ref_is_local(operands[i]) && operands[i] >= body_node_limit(body))
                operands[i] = parser->forwards.items[placeholder(operands[i])].value;
    }
}

bool leave_body(mlir_parser *parser, body_scope outer, bool is_complete)
{
    if (is_complete && parser->scope.unresolved)
        is_complete = report_unresolved(parser);
    if (is_complete && parser->forwards.count > parser->scope.first_forward)
        replace_placeholders(parser);
    parser->forwards.count = parser->scope.first_forward;
    free(parser->scope.forward_by_key.slots);
    parser->scope = outer;
    return is_complete;
}

/* Blocks. A block is defined once it is in a region. */

plait_block use_block(mlir_parser *parser, text_span name)
{
    uint64_t key = key_of(name);
    const name_binding *binding = find_binding(parser, name, key, parser->region.first_binding);
    if (binding)
        return binding->value;
    plait_block block = body_create_block(parser->scope.body);
    bind(parser, name, key, block, 0);
    parser->region.undefined_blocks++;
    return block;
}

plait_block define_block(mlir_parser *parser, text_span name)
{
    plait_body *body = parser->scope.body;
    plait_block block = use_block(parser, name);
    if (block_at(body, block)->region)
        return syntax_error(parser, name.bytes, "redefinition of block '%.*s'", TEXT_ARGUMENTS(name));
    body_insert_block(body, parser->region.region, region_at(body, parser->region.region)->last_block, block);
    parser->region.undefined_blocks--;
    return block;
}

region_scope enter_region(mlir_parser *parser, plait_region region)
{
    region_scope outer = parser->region;
    parser->region = (region_scope){.region = region,
                                    .first_binding = parser->bindings.count,
                                    .first_edge = parser->edges.count,
                                    .first_edge_value = parser->edge_values.count,
                                    .start = parser->at};
    return outer;
}

/* A branch names what it passes, so only edges that leave that out can outgrow their text. */
bool count_passed_values(mlir_parser *parser, const char *position, uint32_t count)
{
    region_scope *scope = &parser->region;
    scope->passed_values += count;
    return scope->passed_values <= (size_t)(parser->at - scope->start) + MLIR_UNWRITTEN_VALUE_LIMIT ||
           syntax_error(parser, position,
                        "the branches of a region may leave at most %d of their targets' arguments unwritten",
                        MLIR_UNWRITTEN_VALUE_LIMIT);
}

static bool report_undefined_block(mlir_parser *parser)
{
    const name_binding *binding = &parser->bindings.items[parser->region.first_binding];
    while (binding->count || block_at(parser->scope.body, binding->value)->region)
        binding++;
    return syntax_error(parser, parser->text + binding->offset, "reference to an undefined block");
}

static bool pass_edge_values(mlir_parser *parser, const pending_edge *pending)
{
    plait_body *body = parser->scope.body;
    const ir_edge *edge = edge_at(body, pending->edge);
    const char *position = parser->text + pending->offset;
    uint32_t count = block_argument_count(body, edge->target), index = 0;
    if (count != pending->count)
        return syntax_error(parser, position,
                            "branch has %u operands for successor #%u, but target block has %u",
                            pending->count, pending->successor, count);
    FOR_EACH_ARGUMENT(argument, body, edge->target) {
        const plait_ref *value_and_type = &parser->edge_values.items[pending->first + 2 * index];
        if (value_and_type[1] != node_at(body, argument)->type)
            return syntax_error(parser, position, "type mismatch for bb argument #%u of successor #%u", index,
                                pending->successor);
        body_operands_in_place(body, argument)[edge->position] = value_and_type[0];
        index++;
    }
    return true;
}

bool leave_region(mlir_parser *parser, region_scope outer, bool is_complete)
{
    const region_scope *scope = &parser->region;
    if (is_complete && scope->undefined_blocks)
        is_complete = report_undefined_block(parser);
    for (uint32_t i = scope->first_edge; is_complete && i < parser->edges.count; i++)
        is_complete = pass_edge_values(parser, &parser->edges.items[i]);
    parser->edges.count = scope->first_edge;
    parser->edge_values.count = scope->first_edge_value;
    while (parser->bindings.count > scope->first_binding) {
        const name_binding *binding = &VECTOR_POP(&parser->bindings);
        *bucket_of(parser, binding->key) = binding->next;
    }
    parser->region = outer;
    return is_complete;
}

/* What custom syntax uses. Until the op is built, an operand or a successor is where its name is, plus 1. */

static uint32_t parse_sigil_name(mlir_parser *parser, char sigil, const char *what)
{
    if (*parser->at != sigil)
        return expected(parser, what);
    text_span name = sigil_name_at(parser->at);
    if (name.length == 1)
        return syntax_error(parser, name.bytes, "invalid %s name", sigil == '%' ? "SSA" : "block");
    const char *end = span_end(name);
    if (sigil == '%' && *end == '#') {
        if (!is_digit(end[1]))
            return syntax_error(parser, end, "invalid SSA value result number");
        end = span_end(sigil_name_at(end));
    }
    advance_to(parser, end);
    return offset_of(parser, name.bytes) + 1;
}

plait_ref mlir_parse_operand(mlir_parser *parser)
{
    return parse_sigil_name(parser, '%', "SSA operand");
}

plait_block mlir_parse_successor(mlir_parser *parser)
{
    return parse_sigil_name(parser, '^', "block name");
}

bool mlir_parse_argument_name(mlir_parser *parser, mlir_argument *argument)
{
    const char *position = parser->at;
    if (!mlir_parse_operand(parser))
        return false;
    argument->name = sigil_name_at(position);
    argument->location = location_at(parser, position);
    return *span_end(argument->name) != '#' ||
           syntax_error(parser, span_end(argument->name), "result number not allowed in argument list");
}
