/* Reads each function into a body of its own and verifies it. */
#include "spirv/read/function_reader.h"

#include "ir/storage.h"
#include "spirv/format/hooks.h"

/* Numbering. */

static uint32_t most_edges(const uint32_t *instruction)
{
    switch (instruction_opcode(instruction)) {
    case SpvOpBranch:
        return 1;
    case SpvOpBranchConditional:
        return 2;
    case SpvOpSwitch:
        return instruction_length(instruction) / 2;
    default:
        return 0;
    }
}

static bool makes_node(const reader *self, const uint32_t *instruction)
{
    switch (instruction_opcode(instruction)) {
    case SpvOpLabel:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return false;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        return !is_location_marker(self, instruction);
    default:
        return true;
    }
}

static bool number_function(function_reader *self, word_span instructions)
{
    body_room room = {0};
    FOR_EACH_INSTRUCTION(instruction, instructions) {
        const spirv_instruction *grammar = reader_grammar(self->shared, instruction);
        if (!grammar)
            return false;
        uint32_t result = spirv_result_words(grammar);
        plait_ref value = UNUSABLE_ID;
        if (LIKELY(makes_node(self->shared, instruction))) {
            value = self->base + ++room.nodes;
            room.operands += instruction_length(instruction) - 1 - result;
            room.edges += result ? 0 : most_edges(instruction);
        } else if (grammar->opcode == SpvOpLabel) {
            value = ref_make(REF_EDGE, self->base + ++room.blocks);
        }
        if (result && !reader_define(self->shared, instruction, instruction[result], value))
            return false;
    }
    self->node_count = room.nodes;
    self->block_count = room.blocks;
    room.operands += room.edges + 1;
    room.blocks = MAX(room.blocks, 1);
    body_reserve(self->body, room);
    plait_region region = body_append_region(self->body, 0);
    for (uint32_t i = 0; i < room.blocks; i++)
        body_append_block(self->body, region);
    return true;
}

/* Nodes. */

bool read_annotations(function_reader *self, const uint32_t *instruction, uint32_t id, uint32_t *name,
                      plait_ref *decorations)
{
    arena_mark mark = arena_save(self->scratch);
    annotation_list list = gather_annotations(self->shared, id, self->scratch);
    for (uint32_t i = 1; i < list.id_pairs.count; i += 2) {
        uint32_t operand = list.id_pairs.items[i];
        list.id_pairs.items[i] = id_value(self->shared, operand);
        if (ref_is_entity(list.id_pairs.items[i]))
            continue;
        if (!value_of_id(self, instruction, operand))
            return false;
        return reader_give_up(self->shared, instruction, "has a decoration that uses the local %%%u",
                              operand);
    }
    *name = list.name;
    *decorations = finish_decorations(self->module, &list);
    arena_restore(self->scratch, mark);
    return true;
}

static bool read_node_annotations(function_reader *self, const uint32_t *instruction, uint32_t id,
                                  ir_node *node)
{
    const uint32_t *only = only_annotation(self->shared, id);
    if (only && instruction_opcode(only) == SpvOpName) {
        node->name = offset_of(self->shared, only);
        return true;
    }
    if (!only || instruction_opcode(only) != SpvOpDecorate || instruction_length(only) > 4)
        return read_annotations(self, instruction, id, &node->name, &node->attributes);
    remembered_decoration wanted = {only[0], only[2], only[instruction_length(only) - 1], 0};
    remembered_decoration *known =
        &self->remembered[(wanted.kind + 3 * wanted.parameter) % REMEMBERED_DECORATIONS];
    if (known->head != wanted.head || known->kind != wanted.kind || known->parameter != wanted.parameter) {
        if (!read_annotations(self, instruction, id, &node->name, &wanted.decorations))
            return false;
        *known = wanted;
    }
    node->attributes = known->decorations;
    return true;
}

bool annotate_node(function_reader *self, const uint32_t *instruction, uint32_t id, ir_node *node)
{
    if (!read_node_annotations(self, instruction, id, node))
        return false;
    node->flags = spirv_decoration_flags(self->module, node->attributes);
    return true;
}

bool result_type_fault(function_reader *self, const uint32_t *instruction)
{
    return value_of_id(self, instruction, instruction[1]) &&
           reader_fail(self->shared, instruction, "has the result type %%%u, which is not a type",
                       instruction[1]);
}

static bool read_argument(function_reader *self, const uint32_t *instruction,
                          const spirv_instruction *grammar)
{
    bool is_phi = grammar->opcode == SpvOpPhi;
    uint32_t operand_count = instruction_length(instruction) - 3;
    if (is_phi ? !self->is_in_block || self->block == 1 : self->has_label)
        return reader_fail(self->shared, instruction,
                           is_phi ? "must be in a block other than the first" : "comes after a label");
    if (is_phi ? operand_count % 2 : operand_count)
        return reader_fail(self->shared, instruction, "has too %s operands", is_phi ? "few" : "many");
    if (is_phi)
        VECTOR_PUSH(self->scratch, &self->phis,
                    (pending_phi){body_node_limit(self->body), offset_of(self->shared, instruction)});
    return append_node(self, instruction, grammar, CODE_ARGUMENT, self->body->operand_size.count);
}

static bool take_line(function_reader *self, const uint32_t *instruction)
{
    if (!read_line(self->shared, instruction, &self->split.parts[LOCATION_LINE]))
        return false;
    self->location = spirv_location_make(self->module, self->split);
    return true;
}

static bool read_instruction(function_reader *self, const uint32_t *instruction)
{
    const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
    switch (grammar->opcode) {
    case SpvOpLabel:
        return read_label(self, instruction);
    case SpvOpLine:
    case SpvOpNoLine:
        return take_line(self, instruction);
    case SpvOpPhi:
    case SpvOpFunctionParameter:
        return read_argument(self, instruction, grammar);
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return read_merge(self, instruction, grammar);
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return read_branch(self, instruction, grammar);
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        return read_extended_op(self, instruction);
    default:
        return read_plain_op(self, instruction, grammar);
    }
}

/* The function's own op. */

static bool read_header(function_reader *self, uint32_t index)
{
    reader *shared = self->shared;
    const function_range *range = &shared->functions.items[index];
    const uint32_t *instruction = shared->words + range->begin;
    plait_ref symbol = id_value(shared, instruction[2]), type = entity_at(self->module, symbol)->type;
    const entity *signature = entity_at(self->module, type);
    if (signature->kind != TYPE_FUNCTION)
        return reader_fail(shared, instruction, "has the type %%%u, which is not a function type",
                           instruction[4]);
    if (signature->children[signature->extent] != id_value(shared, instruction[1]))
        return reader_fail(shared, instruction, "has a result type that is not that of its function type");
    if (range->line_before && !take_line(self, shared->words + range->line_before))
        return false;

    plait_ref operands[FUNCTION_OPERANDS] = {symbol, spirv_word(self->module, instruction[3]), type};
    op_state state = {.code = SPIRV_CODE_FUNCTION,
                      .location = location_of(self, instruction),
                      .operands = operands,
                      .operand_count = FUNCTION_OPERANDS};
    if (is_annotated(shared, instruction[2]) &&
        !read_annotations(self, instruction, instruction[2], &state.name, &state.attributes))
        return false;

    plait_body *body = self->body = body_create(self->module);
    body->parent = module_root(self->module);
    body->anchor = 1 + shared->variable_count + index;
    body->child_index = 1 + index;
    body->parent->children[body->child_index] = body;
    place_root_op(shared, body->anchor, shared->function_operands + FUNCTION_OPERANDS * index, &state);
    node_at(body->parent, body->anchor)->regions = body->child_index;
    return true;
}

static bool verify_function(function_reader *self)
{
    reader *shared = self->shared;
    plait_diagnostics unreported = {0};
    bool is_valid = is_plainly_valid(self->body, self->scratch, &unreported);
    assert(!is_valid || spirv_verify(self->body, self->scratch, &unreported));
    if (LIKELY(is_valid))
        return true;
    is_valid = spirv_verify(self->body, self->scratch, shared->is_serial ? shared->out : &unreported);
    diagnostics_clear(&unreported);
    if (!is_valid)
        atomic_store_explicit(&shared->status, SPIRV_READ_INVALID, memory_order_relaxed);
    return is_valid;
}

static bool read_function(function_reader *self, uint32_t index)
{
    const function_range *range = &self->shared->functions.items[index];
    const uint32_t *end = self->shared->words + range->end - 1;
    self->base = range->begin;
    word_span instructions = {self->shared->words + range->begin + 5, range->end - range->begin - 6};
    if (!read_header(self, index) || !number_function(self, instructions))
        return false;
    FOR_EACH_INSTRUCTION(instruction, instructions)
        if (UNLIKELY(!read_instruction(self, instruction)))
            return false;
    if (self->is_in_block)
        return reader_fail(self->shared, end, "comes before the last block has a terminator");
    if (!connect_blocks(self) || !verify_function(self))
        return false;
    if (!spirv_environment_of(self->module)->is_shader)
        drop_false_hints(self->body, self->scratch);
    return true;
}

static uint64_t function_weight(void *context, size_t index)
{
    const function_range *range = &((const reader *)context)->functions.items[index];
    return 8 + (range->end - range->begin) / 4;
}

static void read_function_range(worker *thread, void *context, size_t begin, size_t end)
{
    reader *shared = context;
    arena *scratch = worker_scratch(thread);
    arena_mark mark = arena_save(scratch);
    remembered_decoration remembered[REMEMBERED_DECORATIONS] = {{0}};
    for (size_t i = begin; i < end && reader_is_well(shared); i++) {
        function_reader self = {.shared = shared,
                                .remembered = remembered,
                                .module = shared->module,
                                .scratch = scratch,
                                .has_volatile =
                                    atomic_load_explicit(&shared->has_volatile, memory_order_relaxed),
                                .block = 1};
        read_function(&self, (uint32_t)i);
        arena_restore(scratch, mark);
    }
}

bool read_functions(worker *thread, reader *self)
{
    return reader_run(thread, self,
                      (parallel_range){self->functions.count, function_weight, .run = read_function_range});
}
