/* Reads labels, merges and branches, and turns phis into block arguments. */
#include "spirv/read/function_reader.h"

#include "ir/query.h"
#include "ir/storage.h"

enum {
    LEAST_PHI_VALUE_LIMIT = 1 << 16,
    PHI_VALUES_FOR_EACH_OPERAND = 128
};

bool read_label(function_reader *self, const uint32_t *instruction)
{
    if (self->is_in_block)
        return reader_fail(self->shared, instruction, "comes before the last block has a terminator");
    if (instruction_length(instruction) != 2)
        return reader_fail(self->shared, instruction, "has too many operands");
    self->block += self->has_label;
    self->has_label = self->is_in_block = true;
    plait_ref decorations = 0;
    if (is_annotated(self->shared, instruction[1]) &&
        !read_annotations(self, instruction, instruction[1], &block_at(self->body, self->block)->name,
                          &decorations))
        return false;
    return !decorations || reader_give_up(self->shared, instruction, "has a decoration");
}

static uint32_t block_flags(bool is_loop, uint32_t mask)
{
    if (!is_loop)
        return mask & SpvSelectionControlDontFlattenMask ? BLOCK_KEEP_SHAPE : 0;
    if (mask & SpvLoopControlDontUnrollMask)
        return BLOCK_KEEP_SHAPE;
    return mask & SpvLoopControlUnrollMask ? BLOCK_UNROLL : 0;
}

static bool read_control(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar,
                         plait_ref *control)
{
    uint32_t labels = grammar->opcode == SpvOpLoopMerge ? 2 : 1;
    if (instruction_length(instruction) == labels + 2 &&
        instruction[labels + 1] <= SpvLoopControlDontUnrollMask) {
        *control = instruction[labels + 1] ? ref_make(REF_IMMEDIATE, instruction[labels + 1]) : 0;
        return true;
    }
    plait_ref *operands = ARENA_ARRAY(self->scratch, plait_ref, instruction_length(instruction));
    uint32_t count = classify_operands(self->shared, instruction, grammar, 1, operands);
    if (count == UINT32_MAX)
        return false;
    for (uint32_t i = labels; i < count; i++)
        if (ref_is_local(operands[i]))
            return reader_give_up(self->shared, instruction, "has a hint that uses an id");
    entity_key key = {
        .code = SPIRV_ENTITY_LOOP_CONTROL, .children = operands + labels, .child_count = count - labels};
    *control = entity_intern(self->module, &key);
    return true;
}

bool read_merge(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar)
{
    ir_block *header = block_at(self->body, self->block);
    if (!self->is_in_block)
        return reader_fail(self->shared, instruction, "is outside any block");
    if (header->merge)
        return reader_fail(self->shared, instruction, "is the second merge instruction of its block");
    if (!read_control(self, instruction, grammar, &header->control))
        return false;
    bool is_loop = grammar->opcode == SpvOpLoopMerge;
    plait_block merge = block_of_id(self, instruction, instruction[1]);
    plait_block continue_target = merge && is_loop ? block_of_id(self, instruction, instruction[2]) : 0;
    if (!merge || (is_loop && !continue_target))
        return false;
    if (merge == self->block || merge == 1 || block_at(self->body, merge)->merge_of) {
        header->control = 0; /* in a kernel it is only a hint, which can go */
        return !spirv_environment_of(self->module)->is_shader ||
               reader_fail(self->shared, instruction, "names %%%u, which cannot be its merge block",
                           instruction[1]);
    }
    header->flags = block_flags(is_loop, instruction[2 + is_loop]);
    body_set_structure(self->body, self->block, merge, continue_target);
    return true;
}

/* Branches. */

static bool push_operand(function_reader *self, plait_ref operand)
{
    self->body->operands[self->body->operand_size.count++] = operand;
    return operand != 0;
}

/* The edge belongs to the node that is added next. */
static bool push_edge(function_reader *self, const uint32_t *instruction, uint32_t label)
{
    plait_body *body = self->body;
    plait_block target = block_of_id(self, instruction, label);
    if (!target)
        return false;
    uint32_t edge = body->edge_size.count++;
    body->edges[edge] = (ir_edge){body_node_limit(body), target, body->blocks[target].incoming_count++};
    return push_operand(self, ref_make(REF_EDGE, edge));
}

static bool push_cases(function_reader *self, const uint32_t *instruction, plait_ref selector)
{
    bool is_known = !ref_is_local(selector) || selector < body_node_limit(self->body);
    plait_ref type = is_known ? value_type(self->body, selector) : 0;
    uint32_t width =
        entity_kind_of(self->module, type) == TYPE_INTEGER ? entity_at(self->module, type)->extent : 0;
    if (width <= 1 && spirv_entity_code(self->module, type) == SpvOpTypeInt)
        return reader_give_up(self->shared, instruction, "has a selector of an unusual width");
    if (width <= 1)
        return reader_fail(self->shared, instruction, "needs an integer selector that is defined before it");
    uint32_t step = width > 32 ? 3 : 2, length = instruction_length(instruction);
    if ((length - 3) % step)
        return reader_fail(self->shared, instruction, "has too few operands");
    for (const uint32_t *label = instruction + 3; label != instruction + length; label += step) {
        uint64_t bits = width > 32 ? label[0] | (uint64_t)label[1] << 32 : label[0];
        push_operand(self, literal_make(self->module, sign_extend(bits, width)));
        if (!push_edge(self, instruction, label[step - 1]))
            return false;
    }
    return true;
}

static bool push_branch_operands(function_reader *self, const uint32_t *instruction)
{
    uint32_t opcode = instruction_opcode(instruction), length = instruction_length(instruction);
    uint32_t least = opcode == SpvOpBranch ? 2 : 3 + (opcode == SpvOpBranchConditional);
    if (length < least || (opcode == SpvOpBranch && length > least))
        return reader_fail(self->shared, instruction, "has too %s operands", length < least ? "few" : "many");
    if (opcode == SpvOpBranch)
        return push_edge(self, instruction, instruction[1]);
    plait_ref selector = value_of_id(self, instruction, instruction[1]);
    if (!push_operand(self, selector) || !push_edge(self, instruction, instruction[2]))
        return false;
    if (opcode == SpvOpSwitch)
        return push_cases(self, instruction, selector);
    if (!push_edge(self, instruction, instruction[3]))
        return false;
    for (uint32_t i = least; i < length; i++)
        push_operand(self, spirv_word(self->module, instruction[i]));
    return true;
}

bool read_branch(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar)
{
    if (!self->is_in_block)
        return reader_fail(self->shared, instruction, "is outside any block");
    ir_use operands = self->body->operand_size.count;
    if (!push_branch_operands(self, instruction))
        return false;
    append_node(self, instruction, grammar, spirv_code_of(grammar), operands);
    end_block(self);
    return true;
}

/* Phis. */

typedef struct {
    plait_ref argument; /* the phi that last named this block */
    plait_ref value;
} incoming_value;

static bool fill_phi(function_reader *self, pending_phi phi, incoming_value *by_block)
{
    plait_body *body = self->body;
    const uint32_t *instruction = self->shared->words + phi.offset;
    for (uint32_t i = 3; i < instruction_length(instruction); i += 2) {
        plait_ref value = value_of_id(self, instruction, instruction[i]);
        plait_block source = value ? block_of_id(self, instruction, instruction[i + 1]) : 0;
        if (!source)
            return false;
        by_block[source] = (incoming_value){phi.argument, value};
    }
    plait_block block = node_at(body, phi.argument)->parent;
    uint32_t count = block_incoming_count(body, block);
    ir_use operands = body_take_operands(body, count);
    node_at(body, phi.argument)->operands = operands;
    node_at(body, phi.argument)->operand_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const incoming_value *incoming = &by_block[block_predecessor(body, block, i)];
        if (incoming->argument != phi.argument)
            return reader_fail(self->shared, instruction, "has no value for one of its block's predecessors");
        body->operands[operands + i] = incoming->value;
    }
    return true;
}

/* A phi names each predecessor once, but an argument has a value for each edge, and a switch has many. */
static bool can_afford_phis(function_reader *self)
{
    uint64_t values = 0, limit = LEAST_PHI_VALUE_LIMIT +
                                 (uint64_t)PHI_VALUES_FOR_EACH_OPERAND * self->body->operand_size.count;
    for (uint32_t i = 0; i < self->phis.count; i++) {
        values += block_incoming_count(self->body, node_at(self->body, self->phis.items[i].argument)->parent);
        limit += instruction_length(self->shared->words + self->phis.items[i].offset);
        if (values > limit)
            return reader_give_up(self->shared, self->shared->words + self->phis.items[i].offset,
                                  "is one of too many behind the cases of a switch");
    }
    return true;
}

bool connect_blocks(function_reader *self)
{
    plait_body *body = self->body;
    for (plait_block number = 1; number <= self->block_count; number++) {
        ir_block *block = block_at(body, number);
        block->incoming = body_take_operands(body, block->incoming_count);
        block->incoming_capacity = block->incoming_count;
    }
    for (uint32_t i = 1; i < body->edge_size.count; i++) {
        const ir_edge *edge = &body->edges[i];
        body->operands[block_at(body, edge->target)->incoming + edge->position] = ref_make(REF_EDGE, i);
    }
    if (!self->phis.count)
        return true;
    if (!can_afford_phis(self))
        return false;
    incoming_value *by_block = ARENA_ZEROED(self->scratch, incoming_value, body_block_limit(body));
    for (uint32_t i = 0; i < self->phis.count; i++)
        if (!fill_phi(self, self->phis.items[i], by_block))
            return false;
    return true;
}
