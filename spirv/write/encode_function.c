/* Encodes one function in a single walk. Ids are given in the order of their definitions; a use that comes
 * first leaves a gap, which is filled at the end. Block arguments become parameters and phis again. */
#include "spirv/write/encoder.h"

#include "analysis/block_order.h"
#include "ir/query.h"
#include "spirv/descriptions.h"

enum {
    ALL_PARTS = (1 << LOCATION_PART_COUNT) - 1,
    MOST_PLAIN_OPERANDS = SPIRV_MAX_INSTRUCTION_WORDS - 3
};

typedef struct {
    uint32_t position;
    const uint32_t *id;
} gap;

typedef struct {
    encoder *out;
    u32_vector *words;
    const plait_body *body;
    plait_ref symbol;
    uint32_t *value_ids;
    uint32_t *block_ids;
    plait_ref *last_phi; /* by block: the phi that last listed it as a predecessor */
    VECTOR(gap) gaps;
    plait_ref location;      /* one whose parts are all in force, or none */
    uint32_t measured_words; /* that are not in the stream */
    bool has_definition_record;
} function_encoder;

/* For a block argument that a pass has made, which has the flag but no decorations. */
static void put_relaxed_precision(encoder *out, uint32_t id)
{
    u32_vector *stream = &out->streams[SECTION_ANNOTATIONS];
    put_word(out, stream, instruction_head(SpvOpDecorate, 3));
    put_word(out, stream, id);
    put_word(out, stream, SpvDecorationRelaxedPrecision);
}

/* Gives a value the next id, and that its names and decorations. */
static inline uint32_t define(function_encoder *self, plait_ref value, const ir_node *node)
{
    encoder *out = self->out;
    uint32_t id = self->value_ids[value] = out->next_id++;
    if (UNLIKELY(node->name))
        put_names(out, node->name, id);
    if (UNLIKELY(node->attributes))
        put_decorations(out, node->attributes, id);
    else if (UNLIKELY(node->flags & NODE_RELAXED))
        put_relaxed_precision(out, id);
    return id;
}

/* These need room in the stream. */

static inline void put_local(function_encoder *self, const uint32_t *id)
{
    if (UNLIKELY(!*id) && self->out->id_count)
        VECTOR_PUSH(self->out->scratch, &self->gaps, (gap){self->words->count, id});
    self->words->items[self->words->count++] = *id;
}

static inline void put_operand(function_encoder *self, plait_ref operand, uint32_t spare)
{
    if (operand < REF_INDEX_LIMIT)
        put_local(self, &self->value_ids[operand]);
    else if (UNLIKELY(ref_is_edge(operand)))
        put_local(self, &self->block_ids[edge_target(self->body, operand)]);
    else
        put_global_operand(self->out, self->words, operand, spare);
}

/* Starts an instruction, with room for this many words after the node's type and result. */
static inline uint32_t open_instruction(function_encoder *self, plait_ref node, uint32_t flags, uint32_t room)
{
    encoder *out = self->out;
    const ir_node *defined = node_at(self->body, node);
    uint32_t start = self->words->count;
    uint32_t *words = stream_reserve(out, self->words, 3 + room) + 1;
    if (flags & SPIRV_HAS_TYPE)
        *words++ = entity_id(out, defined->type);
    if (flags & SPIRV_HAS_RESULT)
        *words++ = define(self, node, defined);
    self->words->count = (uint32_t)(words - self->words->items);
    return start;
}

/* Locations. */

static inline void move_to_location(function_encoder *self, plait_ref location)
{
    location = ref_is_entity(location) ? location : 0;
    if (LIKELY(location == self->location))
        return;
    put_location(self->out, self->words, spirv_location_parts(self->out->module, location), ALL_PARTS);
    self->location = location;
}

/* Before a parameter, a variable or a phi, where no non-semantic instruction may stand. */
static void move_to_early_location(function_encoder *self, plait_ref location, bool is_in_block)
{
    if (LIKELY((ref_is_entity(location) ? location : 0) == self->location))
        return;
    const plait_module *module = self->out->module;
    spirv_location wanted = spirv_location_parts(module, location);
    plait_ref scope = wanted.parts[LOCATION_SCOPE];
    bool has_scope =
        is_in_block && (!scope || !spirv_set_is_non_semantic(spirv_record_set(entity_at(module, scope))));
    put_location(self->out, self->words, wanted, 1U << LOCATION_LINE | (uint32_t)has_scope << LOCATION_SCOPE);
    self->location = ref_make(REF_IMMEDIATE, 0); /* equals no location */
}

/* Ops. */

static void put_operands(function_encoder *self, const ir_node *node)
{
    const plait_ref *operands = self->body->operands + node->operands;
    for (uint32_t i = 0, count = node->operand_count; i < count; i++)
        put_operand(self, operands[i], count - i);
}

static bool uses_later_value(const function_encoder *self, plait_ref op)
{
    for (uint32_t i = 0; i < op_operand_count(self->body, op); i++) {
        plait_ref operand = op_operand(self->body, op, i);
        if (operand < REF_INDEX_LIMIT && !self->value_ids[operand])
            return true;
    }
    return false;
}

/* A DebugFunctionDefinition that was copied with its function's code describes nothing. */
static bool is_stray_definition(function_encoder *self, plait_ref op, const spirv_instruction *instruction)
{
    if (instruction->set != SPIRV_SET_SHADER_DEBUG_INFO ||
        instruction->opcode != SpvShaderDebugFunctionDefinition)
        return false;
    if (self->has_definition_record || op_operand(self->body, op, 1) != self->symbol)
        return true;
    self->has_definition_record = true;
    return false;
}

/* Such a DebugDeclare gets DebugInfoNone for its variable, which only a DebugValue may have. */
static bool declares_erased_variable(const function_encoder *self, plait_ref op)
{
    if (meaning_of(self->body, op) != PLAIT_MEANING_DEBUG_DECLARE)
        return false;
    plait_ref variable = op_address(self->body, op);
    const u32_vector *definitions = &self->out->definitions;
    return entity_kind_of(self->out->module, variable) == ENTITY_SYMBOL &&
           ref_index(variable) < definitions->count && !definitions->items[ref_index(variable)];
}

static void put_extended_op(function_encoder *self, plait_ref op, const spirv_instruction *instruction)
{
    encoder *out = self->out;
    const ir_node *node = node_at(self->body, op);
    bool is_debug = op_has(self->body, op, PLAIT_TRAIT_DEBUG), is_known = instruction->set != SPIRV_SET_CORE;
    bool is_non_semantic = !is_known || spirv_set_is_non_semantic(instruction->set);
    bool looks_ahead = (is_debug || is_non_semantic) && uses_later_value(self, op);
    bool may_look_ahead = is_non_semantic && spirv_environment_of(out->module)->has_forward_references;
    if (is_debug && ((looks_ahead && !may_look_ahead) || is_stray_definition(self, op, instruction)))
        return;
    move_to_location(self, node->location);
    out->use = is_debug ? USE_BY_DEBUG : USE_BY_CODE;
    uint32_t start = open_instruction(self, op, SPIRV_HAS_TYPE | SPIRV_HAS_RESULT, 2 + node->operand_count);
    if (is_known) {
        self->words->items[self->words->count++] =
            entity_id(out, spirv_import_of(out->module, instruction->set));
        self->words->items[self->words->count++] =
            declares_erased_variable(self, op) ? SpvShaderDebugValue : instruction->opcode;
    }
    put_operands(self, node);
    close_instruction(out, self->words, start,
                      looks_ahead && may_look_ahead ? SpvOpExtInstWithForwardRefsKHR : SpvOpExtInst);
    out->use = USE_BY_CODE;
}

static inline void put_core_op(function_encoder *self, plait_ref op, const spirv_instruction *instruction)
{
    const ir_node *node = node_at(self->body, op);
    uint32_t start = open_instruction(self, op, instruction->flags, node->operand_count);
    put_operands(self, node);
    close_instruction(self->out, self->words, start, instruction->opcode);
}

static void put_switch(function_encoder *self, plait_ref op)
{
    const plait_body *body = self->body;
    const plait_ref *operands = op_operands(body, op);
    uint32_t count = op_operand_count(body, op);
    const entity *type = entity_at(body->module, value_type(body, operands[0]));
    uint32_t start = open_instruction(self, op, 0, 2 * count);
    put_operand(self, operands[0], 2 * count);
    put_operand(self, operands[1], 2 * count);
    for (uint32_t i = 2; i + 1 < count; i += 2) {
        uint64_t bits = (uint64_t)literal_value(body->module, operands[i]) & low_bits(type->extent);
        if (spirv_type_is_signed(type))
            bits = (uint64_t)sign_extend(bits, type->extent);
        self->words->items[self->words->count++] = (uint32_t)bits;
        if (type->extent > 32)
            self->words->items[self->words->count++] = (uint32_t)(bits >> 32);
        put_operand(self, operands[i + 1], 0);
    }
    close_instruction(self->out, self->words, start, SpvOpSwitch);
}

static void put_merge(function_encoder *self, const ir_block *header, uint32_t terminator)
{
    bool is_conditional = terminator == SpvOpBranchConditional;
    if (!is_conditional && terminator != (header->continue_target ? SpvOpBranch : SpvOpSwitch))
        return;
    const entity *hints =
        ref_is_entity(header->control) ? entity_at(self->out->module, header->control) : NULL;
    uint32_t start = open_instruction(self, 0, 0, 3 + (hints ? hints->child_count : 0));
    put_local(self, &self->block_ids[header->merge]);
    if (header->continue_target)
        put_local(self, &self->block_ids[header->continue_target]);
    for (uint32_t i = 0; hints && i < hints->child_count; i++)
        put_operand(self, hints->children[i], hints->child_count - i);
    if (!hints)
        put_word(self->out, self->words, ref_index(header->control));
    close_instruction(self->out, self->words, start,
                      header->continue_target ? SpvOpLoopMerge : SpvOpSelectionMerge);
}

/* From 1.6 on, the two targets must differ. */
static bool is_forbidden_conditional(const plait_body *body, plait_ref op,
                                     const spirv_instruction *instruction)
{
    return instruction->opcode == SpvOpBranchConditional &&
           spirv_environment_of(body->module)->version >= 6 &&
           edge_target(body, op_operand(body, op, 1)) == edge_target(body, op_operand(body, op, 2));
}

static void put_branch(function_encoder *self, plait_ref edge)
{
    uint32_t start = open_instruction(self, 0, 0, 1);
    put_operand(self, edge, 0);
    close_instruction(self->out, self->words, start, SpvOpBranch);
}

static void put_op(function_encoder *self, plait_ref op, const ir_block *block)
{
    const ir_node *node = node_at(self->body, op);
    const spirv_instruction *instruction = spirv_instruction_of(node->code);
    if (instruction->set != SPIRV_SET_CORE || instruction->opcode == SpvOpExtInst) {
        put_extended_op(self, op, instruction);
        return;
    }
    if (instruction->opcode == SpvOpLoopControlINTEL && !loop_control_is_in_place(self->body, op))
        return;
    move_to_location(self, node->location);
    uint32_t opcode =
        is_forbidden_conditional(self->body, op, instruction) ? SpvOpBranch : instruction->opcode;
    if (!node->next && block->merge)
        put_merge(self, block, opcode);
    if (opcode == SpvOpSwitch)
        put_switch(self, op);
    else if (opcode != instruction->opcode)
        put_branch(self, op_operand(self->body, op, 1));
    else
        put_core_op(self, op, instruction);
}

/* The quick way, for a run of core ops at one location whose operands all have their ids. Each of these two
 * returns the first op that needs put_op. */

static inline const spirv_instruction *plain_instruction(const function_encoder *self, const ir_node *node)
{
    uint32_t index = (uint32_t)node->code - SPIRV_CODE_FIRST_INSTRUCTION;
    if (index >= SPIRV_INSTRUCTION_COUNT || !node->next || node->operand_count > MOST_PLAIN_OPERANDS ||
        (ref_is_entity(node->location) ? node->location : 0) != self->location)
        return NULL;
    const spirv_instruction *instruction = &spirv_instructions[index];
    bool is_special = instruction->set != SPIRV_SET_CORE || instruction->opcode == SpvOpVariable ||
                      instruction->opcode == SpvOpUntypedVariableKHR ||
                      instruction->opcode == SpvOpLoopControlINTEL;
    return is_special ? NULL : instruction;
}

static plait_ref measure_plain_ops(function_encoder *self, plait_ref op)
{
    const ir_node *nodes = self->body->nodes;
    const plait_ref *all_operands = self->body->operands;
    encoder *out = self->out;
    for (const spirv_instruction *instruction; (instruction = plain_instruction(self, &nodes[op]));
         op = nodes[op].next) {
        const ir_node *node = &nodes[op];
        if (instruction->flags & SPIRV_HAS_TYPE && !use_is_surely_noted(out->uses, node->type, USE_BY_CODE))
            note_use(out, node->type);
        const plait_ref *operands = all_operands + node->operands;
        for (uint32_t i = 0; i < node->operand_count; i++) {
            if (!ref_is_entity(operands[i]) || use_is_surely_noted(out->uses, operands[i], USE_BY_CODE))
                continue;
            const entity *used = entity_at(out->module, operands[i]);
            if (used->code == SPIRV_ENTITY_TEXT)
                return op;
            if (used->kind != ENTITY_LITERAL)
                note_use(out, operands[i]);
        }
        self->measured_words += 1 + spirv_result_words(instruction) + node->operand_count;
        if (instruction->flags & SPIRV_HAS_RESULT)
            define(self, op, node);
    }
    return op;
}

static plait_ref put_plain_ops(function_encoder *self, plait_ref op)
{
    const ir_node *nodes = self->body->nodes;
    const plait_ref *all_operands = self->body->operands;
    const uint32_t *ids[] = {[REF_LOCAL] = self->value_ids, [REF_ENTITY] = self->out->ids};
    for (const spirv_instruction *instruction; (instruction = plain_instruction(self, &nodes[op]));
         op = nodes[op].next) {
        const ir_node *node = &nodes[op];
        const plait_ref *operands = all_operands + node->operands;
        uint32_t count = node->operand_count, first = 1 + spirv_result_words(instruction);
        uint32_t *words = stream_reserve(self->out, self->words, first + count);
        for (uint32_t i = 0; i < count; i++) {
            plait_ref operand = operands[i];
            if (ref_is_immediate(operand))
                words[first + i] = spirv_word_of(NULL, operand);
            else if (ref_is_edge(operand) ||
                     !(words[first + i] = ids[operand >> REF_INDEX_BITS][ref_index(operand)]))
                return op;
        }
        words[0] = instruction_head(instruction->opcode, first + count);
        self->words->count += first + count;
        if (instruction->flags & SPIRV_HAS_TYPE)
            words[1] = ids[REF_ENTITY][ref_index(node->type)];
        if (instruction->flags & SPIRV_HAS_RESULT)
            words[first - 1] = define(self, op, node);
    }
    return op;
}

/* Blocks. */

static void put_phi(function_encoder *self, plait_block block, plait_ref argument)
{
    const plait_body *body = self->body;
    uint32_t count = block_incoming_count(body, block);
    if (!self->last_phi)
        self->last_phi = ARENA_ZEROED(self->out->scratch, plait_ref, body_block_limit(body));
    move_to_early_location(self, node_at(body, argument)->location, true);
    uint32_t start = open_instruction(self, argument, SPIRV_HAS_TYPE | SPIRV_HAS_RESULT, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        plait_block source = block_predecessor(body, block, i);
        if (self->last_phi[source] == argument)
            continue;
        self->last_phi[source] = argument;
        put_operand(self, op_operand(body, argument, i), 2 * (count - i));
        put_local(self, &self->block_ids[source]);
    }
    close_instruction(self->out, self->words, start, SpvOpPhi);
}

static bool is_variable(const plait_body *body, plait_ref op)
{
    uint32_t code = node_at(body, op)->code;
    return code == spirv_code_of_opcode(SpvOpVariable) ||
           code == spirv_code_of_opcode(SpvOpUntypedVariableKHR);
}

static void put_variable(function_encoder *self, plait_ref op)
{
    move_to_early_location(self, node_at(self->body, op)->location, true);
    put_core_op(self, op, spirv_instruction_of(node_at(self->body, op)->code));
}

/* All of them open the entry block, wherever they are. */
static void put_variables(function_encoder *self, const u32_vector *order)
{
    const plait_body *body = self->body;
    uint32_t left = 0;
    for (plait_ref node = 1; node < body_node_limit(body); node++)
        left += is_variable(body, node);
    for (uint32_t i = 0; left && i < order->count; i++) {
        for (plait_ref op = block_at(body, order->items[i])->first_op; op && left;
             op = node_at(body, op)->next) {
            if (!is_variable(body, op))
                continue;
            put_variable(self, op);
            left--;
        }
    }
}

static void put_block(function_encoder *self, const u32_vector *order, uint32_t index)
{
    const plait_body *body = self->body;
    plait_block number = order->items[index];
    const ir_block *block = block_at(body, number);
    self->block_ids[number] = self->out->next_id++;
    put_word(self->out, self->words, instruction_head(SpvOpLabel, 2));
    put_word(self->out, self->words, self->block_ids[number]);
    if (block->name)
        put_names(self->out, block->name, self->block_ids[number]);

    if (index == 0)
        put_variables(self, order);
    else
        FOR_EACH_ARGUMENT(argument, body, number)
            put_phi(self, number, argument);
    for (plait_ref op = block->first_op; op; op = node_at(body, op)->next) {
        op = self->out->id_count ? put_plain_ops(self, op) : measure_plain_ops(self, op);
        if (!is_variable(body, op))
            put_op(self, op, block);
    }
    self->out->location = (spirv_location){{0}};
    self->location = 0;
}

static void put_header(function_encoder *self, plait_block entry)
{
    encoder *out = self->out;
    const plait_body *body = self->body;
    const ir_node *anchor = node_at(body->parent, body->anchor);
    const plait_ref *operands = op_operands(body->parent, body->anchor);
    const entity *signature = entity_at(out->module, operands[2]);
    uint32_t id = out->next_id++;
    move_to_early_location(self, anchor->location, false);
    put_form(out, self->words,
             &(spirv_form){SpvOpFunction, signature->children[signature->extent], .operands = operands + 1,
                           .count = 2},
             id);
    if (anchor->name)
        put_names(out, anchor->name, id);
    if (body_attributes(body))
        put_decorations(out, body_attributes(body), id);
    FOR_EACH_ARGUMENT(parameter, body, entry) {
        move_to_early_location(self, node_at(body, parameter)->location, false);
        uint32_t start = open_instruction(self, parameter, SPIRV_HAS_TYPE | SPIRV_HAS_RESULT, 0);
        close_instruction(out, self->words, start, SpvOpFunctionParameter);
    }
}

function_ids encode_function(encoder *self, const plait_body *body)
{
    function_encoder function = {.out = self,
                                 .words = &self->streams[SECTION_FUNCTIONS],
                                 .body = body,
                                 .symbol = op_operand(body->parent, body->anchor, 0),
                                 .value_ids = ARENA_ZEROED(self->scratch, uint32_t, body_node_limit(body)),
                                 .block_ids = ARENA_ZEROED(self->scratch, uint32_t, body_block_limit(body))};

    self->location = (spirv_location){{0}};
    put_header(&function, region_at(body, body->first_region)->first_block);
    u32_vector order =
        body_entry(body) ? layout_order(body, body->first_region, self->scratch) : (u32_vector){0};
    for (uint32_t i = 0; i < order.count; i++) {
        put_block(&function, &order, i);
        if (!self->id_count) {
            function.measured_words += function.words->count;
            function.words->count = 0;
        }
    }
    put_word(self, function.words, instruction_head(SpvOpFunctionEnd, 1));
    for (uint32_t i = 0; i < function.gaps.count; i++)
        function.words->items[function.gaps.items[i].position] = *function.gaps.items[i].id;
    return (function_ids){function.value_ids, function.block_ids, function.measured_words};
}
