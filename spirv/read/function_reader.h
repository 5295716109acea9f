/* The state of reading one function. A first walk numbers its values and blocks, so that the second can
 * write every op in its final form, whatever it refers to. */
#pragma once

#include "spirv/locations.h"
#include "spirv/read/annotations.h"

typedef struct {
    plait_ref argument;
    uint32_t offset;
} pending_phi;

enum {
    REMEMBERED_DECORATIONS = 16
};

/* Spares the intern table the short decorations that a front end puts on op after op. */
typedef struct {
    uint32_t head, kind, parameter;
    plait_ref decorations;
} remembered_decoration;

typedef struct {
    reader *shared;
    remembered_decoration *remembered;
    plait_module *module;
    plait_body *body;
    arena *scratch;
    bool has_volatile; /* some decoration in the module is Volatile or Coherent */

    uint32_t base; /* the function's offset, which is added to its nodes and blocks in the table of ids */
    uint32_t node_count;
    uint32_t block_count;

    plait_block block;
    bool has_label;
    bool is_in_block; /* after a label and before its terminator */
    spirv_location split;
    plait_ref location;
    VECTOR(pending_phi) phis;
} function_reader;

/* None after a fault. */
static inline plait_ref value_of_id(function_reader *self, const uint32_t *user, uint32_t id)
{
    plait_ref value = id_value(self->shared, id);
    if (ref_is_entity(value))
        return value;
    if (LIKELY(value - self->base - 1 < self->node_count))
        return value - self->base;
    reader_use_fault(self->shared, user, id);
    return 0;
}

static inline plait_block block_of_id(function_reader *self, const uint32_t *user, uint32_t id)
{
    plait_block block = id_value(self->shared, id) - ref_make(REF_EDGE, self->base);
    if (LIKELY(block - 1 < self->block_count))
        return block;
    reader_use_fault(self->shared, user, id);
    return 0;
}

/* Nodes. */

static inline plait_ref location_of(const function_reader *self, const uint32_t *instruction)
{
    return self->location ? self->location : ref_make(REF_IMMEDIATE, offset_of(self->shared, instruction));
}

/* Gives a node the name and the decorations of its id, which has some. */
bool annotate_node(function_reader *self, const uint32_t *instruction, uint32_t id, ir_node *node);

bool result_type_fault(function_reader *self, const uint32_t *instruction);

static inline bool read_result(function_reader *self, const uint32_t *instruction,
                               const spirv_instruction *grammar, ir_node *node)
{
    if (LIKELY(grammar->flags & SPIRV_HAS_TYPE)) {
        node->type = id_value(self->shared, instruction[1]);
        if (UNLIKELY(!entity_kind_is_type(entity_kind_of(self->module, node->type))))
            return result_type_fault(self, instruction);
    }
    uint32_t id = instruction[spirv_result_words(grammar)];
    return !is_annotated(self->shared, id) || annotate_node(self, instruction, id, node);
}

/* Adds the next node, with the instruction's type, names, decorations and location, and links it last among
 * the block's ops or arguments. Its operands are those from `operands` on. NULL after a fault. */
static inline __attribute__((always_inline)) ir_node *append_node(function_reader *self,
                                                                  const uint32_t *instruction,
                                                                  const spirv_instruction *grammar,
                                                                  uint16_t code, ir_use operands)
{
    plait_body *body = self->body;
    ir_block *block = &body->blocks[self->block];
    plait_ref *ends = code == CODE_ARGUMENT ? &block->first_argument : &block->first_op;
    plait_ref *last = code == CODE_ARGUMENT ? &block->last_argument : &block->last_op;
    plait_ref added = body->node_size.count++;
    ir_node *node = &body->nodes[added];
    *node = (ir_node){.code = code,
                      .parent = self->block,
                      .previous = *last,
                      .operands = operands,
                      .operand_count = body->operand_size.count - operands,
                      .location = location_of(self, instruction)};
    *(*last ? &body->nodes[*last].next : ends) = added;
    *last = added;
    return !(grammar->flags & SPIRV_HAS_RESULT) || read_result(self, instruction, grammar, node) ? node
                                                                                                 : NULL;
}

/* An id's name and decorations, which use only global ids. */
bool read_annotations(function_reader *self, const uint32_t *instruction, uint32_t id, uint32_t *name,
                      plait_ref *decorations);

/* Ops (instructions.c). */

bool read_plain_op(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar);
bool read_extended_op(function_reader *self, const uint32_t *instruction);

/* A terminator ends the lines and the scope. */
void end_block(function_reader *self);

/* Whether an OpExtInst sets or ends a line or a scope, and so makes no op. */
bool is_location_marker(const reader *self, const uint32_t *instruction);

/* Control flow (control_flow.c). */

bool read_label(function_reader *self, const uint32_t *instruction);
bool read_merge(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar);
bool read_branch(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar);

/* After the last block: lists each block's incoming edges, and gives its arguments the values of the phis. */
bool connect_blocks(function_reader *self);

/* For a kernel's function that has been verified (hints.c). */
void drop_false_hints(plait_body *body, arena *scratch);

/* False if the function may be invalid (plain_validity.c). What goes to `out` need not be the first fault. */
bool is_plainly_valid(const plait_body *body, arena *scratch, plait_diagnostics *out);
