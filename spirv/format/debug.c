/* Reads places from locations, and keeps variables and scopes described while passes move code. */
#include "spirv/decorations.h"
#include "spirv/format/hooks.h"
#include "spirv/locations.h"
#include "spirv/text/text.h"

/* Children of records, after the import and the number. */
enum {
    SCOPE_SCOPE = 2,
    SCOPE_INLINED_AT,
    INLINED_AT_LINE = 2,
    INLINED_AT_SCOPE,
    INLINED_AT_OUTER,
    DEBUG_LINE_SOURCE = 2,
    DEBUG_LINE_START,
    DEBUG_LINE_COLUMN = 5,
    SOURCE_FILE = 2
};

enum {
    /* Calls nested deeper than this lose the outer part of their inlined-at chains. */
    LONGEST_CHAIN = 256,
    MOST_DECLARE_OPERANDS = 64
};

static plait_ref child_or_none(const plait_module *module, plait_ref parent, uint32_t index)
{
    const entity *known = ref_is_entity(parent) ? entity_at(module, parent) : NULL;
    return known && index < known->child_count ? known->children[index] : 0;
}

/* A literal or a constant; 0 for anything else. */
static uint32_t number_of(const plait_module *module, plait_ref ref)
{
    if (ref_is_literal(module, ref))
        return spirv_word_of(module, ref);
    return entity_kind_of(module, ref) == CONSTANT_SCALAR ? (uint32_t)entity_bits(entity_at(module, ref)) : 0;
}

static source_place place_in_source(const plait_module *module, spirv_location split)
{
    plait_ref line = split.parts[LOCATION_LINE], record = split.parts[LOCATION_DEBUG_LINE];
    if (record)
        return (source_place){
            .file = spirv_text_of(
                module, child_or_none(module, child_or_none(module, record, DEBUG_LINE_SOURCE), SOURCE_FILE)),
            .line = number_of(module, child_or_none(module, record, DEBUG_LINE_START)),
            .column = number_of(module, child_or_none(module, record, DEBUG_LINE_COLUMN))};
    return (source_place){.file = spirv_text_of(module, child_or_none(module, line, 0)),
                          .line = number_of(module, child_or_none(module, line, 1)),
                          .column = number_of(module, child_or_none(module, line, 2))};
}

static text_span function_name(const plait_body *body, plait_ref node)
{
    if (body->parent && body->parent->parent) {
        node = body->anchor;
        body = body->parent;
    }
    return node_at(body, node)->code == SPIRV_CODE_FUNCTION ? spirv_describe_symbol(body, node).name
                                                            : text_of("");
}

source_place spirv_locate(const plait_body *body, plait_ref node)
{
    const plait_module *module = body->module;
    plait_ref location = node_at(body, node)->location;
    source_place place = place_in_source(module, spirv_location_parts(module, location));
    if (place.file.length && place.line)
        return place;
    uint32_t word = ref_is_immediate(location) ? ref_index(location) : 0;
    if (word && spirv_module_of(module)->assembly)
        return spirv_assembly_place(spirv_module_of(module)->assembly, word);
    return (source_place){
        .file = text_of(module->file_name), .word = word, .function = function_name(body, node)};
}

/* The operands of a DebugDeclare with another subject, and with `path` after its indexes. Returns how many
 * there are, or 0 for too many. */
static uint32_t redeclare(const plait_body *body, plait_ref declare, plait_ref subject, word_span path,
                          plait_ref *operands)
{
    uint32_t count = op_operand_count(body, declare);
    if (count + path.count > MOST_DECLARE_OPERANDS)
        return 0;
    memcpy(operands, op_operands(body, declare), count * sizeof *operands);
    operands[op_description(body, declare)->address] = subject;
    for (uint32_t i = 0; i < path.count; i++)
        operands[count++] =
            spirv_scalar(body->module, spirv_integer_type(body->module, 32, false), path.words[i]);
    return count;
}

/* Only NonSemantic.Shader.DebugInfo.100 gives a DebugDeclare indexes. */
void spirv_declare_part(plait_rewriter *rewriter, plait_ref declare, plait_ref local, const uint32_t *path,
                        uint32_t depth)
{
    const plait_body *body = rewriter->body;
    if (depth && spirv_instruction_of(node_at(body, declare)->code)->set != SPIRV_SET_SHADER_DEBUG_INFO)
        return;
    plait_ref operands[MOST_DECLARE_OPERANDS];
    uint32_t count = redeclare(body, declare, local, (word_span){path, depth}, operands);
    if (count)
        rewriter_set_operands(rewriter, rewriter_clone(rewriter, declare), operands, count);
}

static void describe(plait_rewriter *rewriter, plait_ref declare, plait_ref value, word_span path)
{
    const plait_body *body = rewriter->body;
    ir_node declared = *node_at(body, declare);
    spirv_set set = spirv_instruction_of(declared.code)->set;
    plait_ref operands[MOST_DECLARE_OPERANDS];
    uint32_t count = set == SPIRV_SET_LEGACY_DEBUG_INFO ? 0 : redeclare(body, declare, value, path, operands);
    if (!count)
        return;

    /* The line is the assignment's. The scope is the variable's, which tells inlined copies of it apart. */
    spirv_location split = spirv_location_parts(
        body->module, ref_is_entity(rewriter->location) ? rewriter->location : declared.location);
    plait_ref scope = spirv_location_parts(body->module, declared.location).parts[LOCATION_SCOPE];
    split.parts[LOCATION_SCOPE] = scope ? scope : split.parts[LOCATION_SCOPE];
    rewriter_create(rewriter,
                    &(op_state){.code = spirv_code_of(spirv_extended_instruction(set, SpvShaderDebugValue)),
                                .type = declared.type,
                                .location = spirv_location_make(body->module, split),
                                .operands = operands,
                                .operand_count = count});
}

void spirv_describe_value(plait_rewriter *rewriter, plait_ref declare, plait_ref value)
{
    describe(rewriter, declare, value, (word_span){0});
}

void spirv_describe_insertion(plait_rewriter *rewriter, plait_ref declare, plait_ref insertion)
{
    const plait_ref *operands = op_operands(rewriter->body, insertion);
    uint32_t path[MOST_DECLARE_OPERANDS], depth = op_operand_count(rewriter->body, insertion) - 2;
    if (depth > MOST_DECLARE_OPERANDS)
        return;
    for (uint32_t i = 0; i < depth; i++)
        path[i] = spirv_word_of(rewriter->body->module, operands[2 + i]);
    describe(rewriter, declare, operands[0], (word_span){path, depth});
}

static plait_ref inlined_at(plait_module *module, plait_ref import, plait_ref line, plait_ref scope,
                            plait_ref outer)
{
    plait_ref arguments[] = {line, scope, outer};
    return spirv_record(module, import, SpvShaderDebugInlinedAt, arguments, outer ? 3 : 2);
}

static plait_ref call_site(plait_module *module, spirv_location call)
{
    plait_ref scope = call.parts[LOCATION_SCOPE], import = child_or_none(module, scope, 0);
    uint32_t number = place_in_source(module, call).line;
    plait_ref line = spirv_set_is_non_semantic(spirv_record_set(entity_at(module, scope)))
                         ? spirv_scalar(module, spirv_integer_type(module, 32, false), number)
                         : spirv_word(module, number);
    return inlined_at(module, import, line, child_or_none(module, scope, SCOPE_SCOPE),
                      child_or_none(module, scope, SCOPE_INLINED_AT));
}

static bool is_inlined_at(const plait_module *module, plait_ref ref)
{
    const entity *record = ref_is_entity(ref) ? entity_at(module, ref) : NULL;
    return record && spirv_is_debug_record(record) && spirv_record_number(record) == SpvShaderDebugInlinedAt;
}

static plait_ref inlined_scope(plait_module *module, plait_ref scope, spirv_location call)
{
    plait_ref chain[LONGEST_CHAIN], import = child_or_none(module, scope, 0);
    uint32_t length = 0;
    for (plait_ref link = child_or_none(module, scope, SCOPE_INLINED_AT);
         is_inlined_at(module, link) && length < LONGEST_CHAIN;
         link = child_or_none(module, link, INLINED_AT_OUTER))
        chain[length++] = link;
    plait_ref outer = call_site(module, call);
    while (length--)
        outer = inlined_at(module, import, child_or_none(module, chain[length], INLINED_AT_LINE),
                           child_or_none(module, chain[length], INLINED_AT_SCOPE), outer);
    plait_ref arguments[] = {child_or_none(module, scope, SCOPE_SCOPE), outer};
    return spirv_record(module, import, SpvShaderDebugScope, arguments, COUNT_OF(arguments));
}

plait_ref spirv_inlined_location(plait_module *module, plait_ref location, plait_ref call)
{
    spirv_location split = spirv_location_parts(module, location), site = spirv_location_parts(module, call);
    plait_ref *scope = &split.parts[LOCATION_SCOPE];
    if (!*scope)
        return location;
    *scope = site.parts[LOCATION_SCOPE] ? inlined_scope(module, *scope, site) : 0;
    return spirv_location_make(module, split);
}
