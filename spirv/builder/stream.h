/* Instructions whose ids are still references: what a builder's declarations and bodies are made of. */
#pragma once

#include "ir/entity.h"
#include "plait/spirv_builder.h"
#include "spirv/grammar/words.h"
#include "support/vector.h"

/* In a declaration, the local reference that stands for the declaration itself. */
enum {
    STREAM_SELF = 1
};

/* Zero-initialized is empty. */
typedef struct {
    u32_vector words;
    u32_vector id_places; /* which of the words are references, ascending */
} word_stream;

/* One instruction to append. Its operands are `before`, then `text` unless it is NULL, then `after`. */
typedef struct {
    uint32_t opcode;
    plait_ref type;
    plait_ref result; /* not used if the opcode has none */
    plait_spirv_words before;
    const char *text;
    plait_spirv_words after;
} stream_instruction;

/* What references may stand for. */
typedef struct {
    const plait_module *declarations;
    const u32_vector *local_types; /* by local reference; NULL in a declaration */
} stream_scope;

/* NULL if all is well; otherwise the end of a sentence that starts with the instruction's name, and the
 * stream is spent. */
const char *stream_append(word_stream *stream, const stream_scope *scope, const stream_instruction *source);

void stream_free(word_stream *stream);

/* A declaration is an entity whose data is a stream's words and whose children are its places, as immediates.
 * Its own instruction comes first, then its name, then the rest. */
plait_ref stream_intern(plait_module *declarations, word_stream *stream);

/* NULL unless the reference is a declaration with this opcode, or with any for OpNop. */
const entity *declaration_at(const plait_module *declarations, plait_ref ref, uint32_t opcode);

static inline const uint32_t *declaration_words(const entity *declaration)
{
    return entity_data(declaration);
}

/* That of a declaration that has one. It ends in a NUL. */
static inline const char *declaration_name(const entity *declaration)
{
    const uint32_t *words = declaration_words(declaration);
    return (const char *)(words + instruction_length(words) + 2);
}
