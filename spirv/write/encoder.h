/* Turns entities and functions into words, one stream for each section of the binary.
 *
 * The same code measures and writes. Without ids it only counts words and notes which entities are used. */
#pragma once

#include "spirv/locations.h"
#include "spirv/module.h"

typedef enum {
    USE_BY_CODE,
    USE_BY_DEBUG, /* keeps no function or variable alive */
    USE_KIND_COUNT
} use_kind;

/* The entities that something uses, each once for each kind of use, in first-use order. */
typedef struct {
    u32_vector lists[USE_KIND_COUNT];
    uint32_t *seen; /* an open-addressing set of use keys; the encoder's loops make the first probe */
    uint32_t shift; /* takes a hash to a slot */
} use_recorder;

/* An empty one in scratch memory. */
use_recorder use_recorder_create(arena *scratch, uint32_t expected);

static inline uint32_t use_key(plait_ref used, use_kind kind)
{
    return used | kind << REF_INDEX_BITS;
}

static inline uint32_t use_slot(const use_recorder *uses, uint32_t key)
{
    return key * UINT32_C(0x9E3779B1) >> uses->shift;
}

/* True for most of those that have been noted, and for no other. */
static inline bool use_is_surely_noted(const use_recorder *uses, plait_ref used, use_kind kind)
{
    return uses->seen[use_slot(uses, use_key(used, kind))] == use_key(used, kind);
}

typedef struct {
    plait_module *module;
    arena *scratch; /* the streams grow here */
    u32_vector streams[SECTION_COUNT];

    const uint32_t *ids; /* by entity index */
    uint32_t id_count;   /* 0 to measure */
    uint32_t next_id;
    u32_vector definitions; /* as in spirv_contents; may be empty */

    use_recorder *uses; /* may be NULL */
    use_kind use;

    uint32_t oversized_opcode; /* of the first instruction with too many words; OpNop for none */
    spirv_location location;   /* in force in the stream at hand */
} encoder;

/* Room for this many more words, which the caller adds to the count. */
static inline uint32_t *stream_reserve(encoder *self, u32_vector *stream, uint32_t words)
{
    VECTOR_RESERVE(self->scratch, stream, (size_t)stream->count + words);
    return stream->items + stream->count;
}

static inline void put_word(encoder *self, u32_vector *stream, uint32_t word)
{
    *stream_reserve(self, stream, 1) = word;
    stream->count++;
}

uint32_t note_use(encoder *self, plait_ref used);

/* For an entity that is neither a literal nor text. */
static inline uint32_t entity_id(encoder *self, plait_ref used)
{
    uint32_t index = ref_index(used);
    if (index < self->id_count)
        return self->ids[index];
    return self->uses && !use_is_surely_noted(self->uses, used, self->use) ? note_use(self, used) : 0;
}

void put_unnumbered_entity(encoder *self, u32_vector *stream, plait_ref operand);

/* An immediate or any entity. The stream must have room for one word, and is left with room for `spare`. */
static inline void put_global_operand(encoder *self, u32_vector *stream, plait_ref operand, uint32_t spare)
{
    uint32_t index = ref_index(operand);
    if (ref_is_immediate(operand)) {
        stream->items[stream->count++] = spirv_word_of(self->module, operand);
    } else if (index < self->id_count ? self->ids[index] != 0
                                      : self->uses && use_is_surely_noted(self->uses, operand, self->use)) {
        stream->items[stream->count++] = index < self->id_count ? self->ids[index] : 0;
    } else {
        put_unnumbered_entity(self, stream, operand);
        stream_reserve(self, stream, spare);
    }
}

/* Gives the words from `start` on their first word. */
static inline void close_instruction(encoder *self, u32_vector *stream, uint32_t start, uint32_t opcode)
{
    uint32_t length = stream->count - start;
    if (UNLIKELY(length > SPIRV_MAX_INSTRUCTION_WORDS) && !self->oversized_opcode)
        self->oversized_opcode = opcode;
    stream->items[start] = instruction_head(opcode, length);
}

/* `id` is ignored if the instruction has no result. */
void put_form(encoder *self, u32_vector *stream, const spirv_form *form, uint32_t id);

void put_names(encoder *self, uint32_t key, uint32_t id);

/* An AuxData record among them takes the next id. */
void put_decorations(encoder *self, plait_ref decorations, uint32_t id);

/* Brings the parts whose bits are set up to date. A record takes the next id. */
void put_location(encoder *self, u32_vector *stream, spirv_location wanted, uint32_t parts);

/* Functions (encode_function.c). */

typedef struct {
    const uint32_t *values; /* by node; 0 for one that has no result or is not written */
    const uint32_t *blocks;
    uint32_t measured_words; /* of the function's stream; when measuring they do not stay in it */
} function_ids;

/* OpLoopControlINTEL is a hint on the branch right after it, and is dropped anywhere else. */
static inline bool loop_control_is_in_place(const plait_body *body, plait_ref op)
{
    return node_at(body, op)->next == block_terminator(body, node_block(body, op));
}

/* The function takes the next id, and its values and blocks those that follow. The arrays are in scratch. */
function_ids encode_function(encoder *self, const plait_body *body);
