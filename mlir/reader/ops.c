/* Finds or makes the recipe for an op, and builds the op from it. */
#include "mlir/reader/parser.h"

/* All of an op but its regions, its location and the names in it. The words that follow are the operand
 * types, the result types, the pattern and, if it is remembered, which name each operand and successor is. */
typedef struct {
    const char *default_dialect; /* that its name relies on, or NULL */
    uint16_t code;
    uint16_t flags;
    plait_ref attributes;
    uint32_t operand_count;
    uint32_t result_count;
    uint32_t successor_count;
    uint32_t pattern_count;
    uint32_t words[];
} op_recipe;

static size_t recipe_order_start(const op_recipe *recipe)
{
    return (size_t)recipe->operand_count + recipe->result_count + recipe->pattern_count;
}

static size_t recipe_size(const op_recipe *recipe)
{
    return sizeof *recipe +
           sizeof(uint32_t) * (recipe_order_start(recipe) + recipe->operand_count + recipe->successor_count);
}

typedef struct {
    text_span name;
    uint32_t count;
} result_group;

/* What is particular to one op. */
typedef struct {
    VECTOR(result_group) results;
    const char *position;
    const op_recipe *recipe;
    const text_span *names; /* of operands and successors, as the recipe's order indexes them */
    const plait_region *regions;
    uint32_t region_count;
    plait_body *own_body;
    u32_vector implicit_ops;
} parsed_op;

static bool parse_results(mlir_parser *parser, parsed_op *op)
{
    do {
        if (*parser->at != '%')
            return expected(parser, "valid ssa identifier");
        result_group group = {sigil_name_at(parser->at), 1};
        if (group.name.length == 1)
            return syntax_error(parser, parser->at, "invalid SSA name");
        advance_to(parser, span_end(group.name));
        if (UNLIKELY(accept_char(parser, ':'))) {
            uint64_t count;
            if (!accept_unsigned(parser, &count))
                return expected(parser, "integer number of results");
            if (!count || count >= REF_INDEX_LIMIT)
                return syntax_error(parser, group.name.bytes,
                                    "expected named operation to have at least 1 result");
            group.count = (uint32_t)count;
        }
        VECTOR_PUSH(parser->scratch, &op->results, group);
    } while (accept_char(parser, ','));
    return expect_char(parser, '=', "'=' after SSA name");
}

/* Recipes. */

static op_recipe *make_recipe(mlir_parser *parser, const mlir_op *form, const char *position)
{
    mlir_lowered_op lowered = {0};
    const char *problem = mlir_lower_op(parser->module, form, parser->scratch, &lowered);
    if (problem) {
        text_span name = form->name ? mlir_text(parser->module, form->name)
                                    : text_of(parser->module->descriptions[form->code].name);
        syntax_error(parser, position, "'%.*s' op %s", TEXT_ARGUMENTS(name), problem);
        return NULL;
    }
    op_recipe header = {
        .default_dialect = relies_on_default_dialect(position) ? parser->default_dialect : NULL,
        .code = lowered.code,
        .flags = lowered.flags,
        .attributes = lowered.attributes,
        .operand_count = form->operand_count,
        .result_count = form->result_count,
        .successor_count = form->successor_count,
        .pattern_count =
            lowered.pattern ? lowered.pattern_count : form->operand_count + form->successor_count,
    };
    op_recipe *recipe = arena_allocate(parser->scratch, recipe_size(&header));
    *recipe = header;
    uint32_t *word = recipe->words;
    for (uint32_t i = 0; i < form->operand_count; i++)
        *word++ = form->operand_types[i];
    for (uint32_t i = 0; i < form->result_count; i++)
        *word++ = form->result_types[i];
    for (uint32_t i = 0; i < header.pattern_count; i++)
        *word++ = lowered.pattern           ? lowered.pattern[i]
                  : i < form->operand_count ? MLIR_NEXT_OPERAND
                                            : mlir_next_successor(0);
    for (uint32_t i = 0; i < form->operand_count + form->successor_count; i++)
        *word++ = i;
    return recipe;
}

static bool parse_recipe(mlir_parser *parser, parsed_op *op)
{
    op_frame frame = {.position = op->position}, *outer = parser->op;
    mlir_op form = {0};
    parser->op = &frame;
    bool parsed = parse_op_form(parser, &form);
    if (parsed && frame.traits & PLAIT_TRAIT_ISOLATED)
        region_body(parser);
    parser->op = outer;
    op->own_body = frame.own_body;
    op->implicit_ops = frame.implicit_ops;
    op->recipe = parsed ? make_recipe(parser, &form, op->position) : NULL;
    if (!op->recipe)
        return false;
    text_span *names = ARENA_ARRAY(parser->scratch, text_span, form.operand_count + form.successor_count);
    for (uint32_t i = 0; i < form.operand_count; i++)
        names[i] = sigil_name_at(parser->text + form.operands[i] - 1);
    for (uint32_t i = 0; i < form.successor_count; i++)
        names[form.operand_count + i] = sigil_name_at(parser->text + form.successors[i] - 1);
    op->names = names;
    op->regions = form.regions;
    op->region_count = form.region_count;
    return true;
}

/* Makes the recipe's order index the shape's names. False, with nothing changed, unless the op is all of the
 * shape and nothing else, and every name that was cut out is an operand or a successor. */
static bool fit_to_shape(const mlir_parser *parser, parsed_op *op, const op_shape *shape)
{
    op_recipe *recipe = (op_recipe *)op->recipe;
    if (parser->at != shape->end || op->region_count || op->own_body ||
        recipe->operand_count + recipe->successor_count != shape->name_count)
        return false;
    uint32_t order[MOST_SHAPE_NAMES];
    for (uint32_t i = 0; i < shape->name_count; i++) {
        for (order[i] = 0; shape->names[order[i]].bytes != op->names[i].bytes;)
            if (++order[i] == shape->name_count)
                return false;
    }
    copy_bytes(recipe->words + recipe_order_start(recipe), order, shape->name_count * sizeof *order);
    op->names = shape->names;
    return true;
}

static bool find_or_parse_recipe(mlir_parser *parser, parsed_op *op)
{
    op_shape *shape = arena_allocate(parser->scratch, sizeof *shape);
    if (!read_op_shape(parser->at, shape))
        return parse_recipe(parser, op);
    text_span key = {shape->key, shape->length};
    const op_recipe *known = memo_find(parser, key, shape->hash);
    if (LIKELY(known &&
               (!known->default_dialect || strcmp(known->default_dialect, parser->default_dialect) == 0))) {
        op->recipe = known;
        op->names = shape->names;
        parser->at = shape->end;
        return true;
    }
    text_needs outer = memo_begin(parser);
    if (!parse_recipe(parser, op))
        return false;
    if (!known && fit_to_shape(parser, op, shape))
        memo_add(parser, outer, key, shape->hash,
                 (text_span){(const char *)op->recipe, recipe_size(op->recipe)});
    else
        memo_drop(parser, outer);
    return true;
}

/* Building. */

typedef struct {
    uint32_t operand;
    uint32_t successor;
} pattern_cursor;

static inline plait_ref next_operand(mlir_parser *parser, const parsed_op *op, pattern_cursor *cursor)
{
    const op_recipe *recipe = op->recipe;
    uint32_t index = cursor->operand++;
    return use_value(parser, op->names[recipe->words[recipe_order_start(recipe) + index]],
                     recipe->words[index]);
}

static plait_ref next_edge(mlir_parser *parser, const parsed_op *op, pattern_cursor *cursor,
                           uint32_t value_count)
{
    const op_recipe *recipe = op->recipe;
    uint32_t successor = cursor->successor++;
    text_span name = op->names[recipe->words[recipe_order_start(recipe) + recipe->operand_count + successor]];
    plait_block target = use_block(parser, name);
    if (!count_passed_values(parser, op->position, block_argument_count(parser->scope.body, target)))
        return 0;
    plait_ref edge = body_create_edge(parser->scope.body, target);
    if (!parser->module->descriptions[recipe->code].meaning)
        return edge;
    VECTOR_PUSH(NULL, &parser->edges,
                (pending_edge){edge, offset_of(parser, op->position), successor, parser->edge_values.count,
                               value_count});
    for (uint32_t i = 0; i < value_count; i++) {
        plait_ref type = recipe->words[cursor->operand], value = next_operand(parser, op, cursor);
        if (!value)
            return 0;
        VECTOR_PUSH(NULL, &parser->edge_values, value);
        VECTOR_PUSH(NULL, &parser->edge_values, type);
    }
    return edge;
}

static void attach_regions(mlir_parser *parser, const parsed_op *op, plait_ref node)
{
    plait_body *holder = op->own_body ? op->own_body : parser->scope.body;
    for (uint32_t i = 1; i < op->region_count; i++)
        region_at(holder, op->regions[i - 1])->next = op->regions[i];
    for (uint32_t i = 0; i < op->implicit_ops.count; i++)
        node_at(holder, op->implicit_ops.items[i])->location = node_at(parser->scope.body, node)->location;
    if (op->region_count)
        body_attach_regions(holder, op->own_body ? 0 : node, op->regions[0]);
    if (op->own_body) {
        body_trim(op->own_body);
        body_adopt(parser->scope.body, node, op->own_body);
    }
}

static bool name_results(mlir_parser *parser, const parsed_op *op, plait_ref node)
{
    uint64_t named = 0;
    for (uint32_t i = 0; i < op->results.count; i++)
        named += op->results.items[i].count;
    if (UNLIKELY(named && named != op->recipe->result_count)) {
        const char *position = op->results.items[0].name.bytes;
        if (!op->recipe->result_count)
            return syntax_error(parser, position, "cannot name an operation with no results");
        return syntax_error(parser, position, "operation defines %u results but was provided %llu to bind",
                            op->recipe->result_count, (unsigned long long)named);
    }
    for (uint32_t i = 0; i < op->results.count; node += op->results.items[i++].count)
        if (!define_values(parser, op->results.items[i].name, node, op->results.items[i].count))
            return false;
    return true;
}

static bool build_op(mlir_parser *parser, const parsed_op *op)
{
    const op_recipe *recipe = op->recipe;
    if (UNLIKELY(recipe->result_count > (size_t)(parser->at - op->position) + MLIR_UNWRITTEN_VALUE_LIMIT))
        return syntax_error(parser, op->position, "an op whose type is an alias may have at most %d results",
                            MLIR_UNWRITTEN_VALUE_LIMIT);
    const plait_ref *result_types = recipe->words + recipe->operand_count;
    const plait_ref *pattern = result_types + recipe->result_count;
    plait_ref *operands = ARENA_ARRAY(parser->scratch, plait_ref, recipe->pattern_count);
    pattern_cursor cursor = {0};
    for (uint32_t i = 0; i < recipe->pattern_count; i++) {
        operands[i] = pattern[i] == MLIR_NEXT_OPERAND ? next_operand(parser, op, &cursor)
                      : ref_is_edge(pattern[i])       ? next_edge(parser, op, &cursor, ref_index(pattern[i]))
                                                      : pattern[i];
        if (UNLIKELY(!operands[i] && pattern[i]))
            return false;
    }
    op_state state = {.code = recipe->code,
                      .flags = recipe->flags,
                      .type = recipe->result_count ? result_types[0] : 0,
                      .attributes = recipe->attributes,
                      .location = location_at(parser, op->position),
                      .operand_count = recipe->pattern_count,
                      .operands = operands,
                      .extra_result_count = MAX(recipe->result_count, 1) - 1,
                      .extra_result_types = result_types + 1};
    if (*parser->at == 'l' && !mlir_parse_optional_location(parser, &state.location))
        return false;
    plait_ref node = body_append_op(parser->scope.body, parser->region.block, &state);
    if (op->region_count || op->own_body)
        attach_regions(parser, op, node);
    return name_results(parser, op, node);
}

bool parse_op(mlir_parser *parser)
{
    arena_mark mark = arena_save(parser->scratch);
    result_group first_group;
    parsed_op op = {.results = {&first_group, 0, 1}};
    bool parsed = *parser->at != '%' || parse_results(parser, &op);
    op.position = parser->at;
    parsed = parsed && find_or_parse_recipe(parser, &op) && build_op(parser, &op);
    arena_restore(parser->scratch, mark);
    return parsed;
}
