/* Encodes one function in a single walk. Ids are given in the order of their definitions; a use that comes
 * first leaves a gap, which is filled at the end. Block arguments become parameters and phis again. */
#include "spirv/write/function_encoder.h"

#include "analysis/block_order.h"
#include "spirv/descriptions.h"

enum {
    MOST_PLAIN_OPERANDS = SPIRV_MAX_INSTRUCTION_WORDS - 3
};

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
