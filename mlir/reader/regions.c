/* Regions and blocks. */
#include "mlir/reader/parser.h"

plait_body *region_body(mlir_parser *parser)
{
    op_frame *op = parser->op;
    if (!(op->traits & PLAIT_TRAIT_ISOLATED))
        return parser->scope.body;
    if (!op->own_body) {
        op->own_body = body_create(parser->module);
        body_reserve(op->own_body, (body_room){.nodes = 7, .operands = 11});
    }
    return op->own_body;
}

bool parse_block_item(mlir_parser *parser)
{
    if (UNLIKELY(!parser->region_depth) && (*parser->at == '#' || *parser->at == '!'))
        return parse_alias_definition(parser);
    return parse_op(parser);
}

bool parse_block_items(mlir_parser *parser)
{
    while (!at_block_end(parser))
        if (!parse_block_item(parser))
            return false;
    return true;
}

static bool add_argument(mlir_parser *parser, const mlir_argument *argument)
{
    plait_body *body = parser->scope.body;
    if (!count_passed_values(parser, parser->at, block_incoming_count(body, parser->region.block)))
        return false;
    plait_ref value = body_append_argument(body, parser->region.block, argument->type);
    node_at(body, value)->location = argument->location;
    return !argument->name.length || define_values(parser, argument->name, value, 1);
}

static bool parse_block_argument(mlir_parser *parser)
{
    mlir_argument argument;
    if (!mlir_parse_argument_name(parser, &argument) ||
        !expect_char(parser, ':', "':' and type for SSA operand"))
        return false;
    argument.type = mlir_parse_type(parser);
    return argument.type && mlir_parse_optional_location(parser, &argument.location) &&
           add_argument(parser, &argument);
}

static bool parse_label(mlir_parser *parser)
{
    const char *position = parser->at;
    if (!mlir_parse_successor(parser))
        return false;
    parser->region.block = define_block(parser, sigil_name_at(position));
    if (!parser->region.block)
        return false;
    if (accept_char(parser, '(')) {
        for (bool more = *parser->at != ')'; more; more = accept_char(parser, ','))
            if (!parse_block_argument(parser))
                return false;
        if (!expect_char(parser, ')', "')'"))
            return false;
    }
    return expect_char(parser, ':', "':' after block name");
}

static bool parse_blocks(mlir_parser *parser, const mlir_argument *arguments, uint32_t count)
{
    if (*parser->at == '^' && count)
        return syntax_error(parser, parser->at, "invalid block name in region with named arguments");
    if (*parser->at == '^') {
        if (!parse_label(parser))
            return false;
    } else if (count || *parser->at != '}') {
        parser->region.block = body_append_block(parser->scope.body, parser->region.region);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!add_argument(parser, &arguments[i]))
            return false;
    /* Where values are in scope, the ops most likely use them. */
    bool holds_symbols = parser->op->traits & (PLAIT_TRAIT_SYMBOL_TABLE | PLAIT_TRAIT_OPAQUE) &&
                         parser->bindings.count <= parser->scope.first_binding + 1 &&
                         !block_at(parser->scope.body, parser->region.block)->first_argument;
    if (!(holds_symbols ? parse_block_items_in_runs : parse_block_items)(parser))
        return false;
    while (*parser->at == '^')
        if (!parse_label(parser) || !parse_block_items(parser))
            return false;
    return expect_char(parser, '}', "operation name in quotes");
}

plait_region mlir_parse_region(mlir_parser *parser, const mlir_argument *arguments, uint32_t count)
{
    /* The module that is printed around a file's ops does not count. */
    if (parser->region_depth > MLIR_NESTING_LIMIT)
        return syntax_error(parser, parser->at, "regions may nest at most %d deep", MLIR_NESTING_LIMIT);
    if (!expect_char(parser, '{', "'{' to begin a region"))
        return 0;
    plait_region region = mlir_empty_region(parser);
    plait_body *own_body = parser->op->own_body;
    body_scope outer_body = own_body ? enter_body(parser, own_body) : parser->scope;
    region_scope outer_region = enter_region(parser, region);
    parser->region_depth++;
    bool parsed = leave_region(parser, outer_region, parse_blocks(parser, arguments, count));
    parser->region_depth--;
    return (own_body ? leave_body(parser, outer_body, parsed) : parsed) ? region : 0;
}

plait_region mlir_empty_region(mlir_parser *parser)
{
    return body_create_region(region_body(parser), 0);
}

bool mlir_region_is_empty(const mlir_parser *parser, plait_region region)
{
    return !region_at(parser->op->own_body ? parser->op->own_body : parser->scope.body, region)->first_block;
}

void mlir_ensure_block(mlir_parser *parser, plait_region region)
{
    if (mlir_region_is_empty(parser, region))
        body_append_block(region_body(parser), region);
}

bool mlir_ensure_terminator(mlir_parser *parser, plait_region region, uint16_t code, uint32_t region_count)
{
    mlir_ensure_block(parser, region);
    plait_body *body = region_body(parser);
    plait_block block = region_at(body, region)->last_block;
    if (op_has(body, block_terminator(body, block), PLAIT_TRAIT_TERMINATOR))
        return true;
    mlir_lowered_op lowered = {0};
    const char *problem = mlir_lower_op(
        parser->module, &(mlir_op){.code = code, .region_count = region_count}, parser->scratch, &lowered);
    if (problem)
        return syntax_error(parser, parser->op->position, "'%s' op %s", body->descriptions[code].name,
                            problem);
    op_state state = {.code = lowered.code,
                      .flags = lowered.flags,
                      .attributes = lowered.attributes,
                      .location = location_at(parser, parser->op->position),
                      .operand_count = lowered.pattern ? lowered.pattern_count : 0,
                      .operands = lowered.pattern};
    plait_ref terminator = body_append_op(body, block, &state);
    for (uint32_t i = 0; i < region_count; i++)
        body_append_block(body, body_append_region(body, terminator));
    VECTOR_PUSH(parser->scratch, &parser->op->implicit_ops, terminator);
    return true;
}
