/* The state of encoding one function, and the steps that all its instructions take. */
#pragma once

#include "spirv/write/encoder.h"

/* A word whose id is not known yet. */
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
static inline void put_relaxed_precision(encoder *out, uint32_t id)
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

/* Ops (encode_ops.c). */

/* Any op but a variable, after its location, and a terminator after its block's merge instruction. */
void put_op(function_encoder *self, plait_ref op, const ir_block *block);

/* Just the instruction, with the op's operands as they are. */
void put_core_op(function_encoder *self, plait_ref op, const spirv_instruction *instruction);
