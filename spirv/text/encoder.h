/* Encodes one stretch of assembly, an instruction at a time.
 *
 * A numeric id keeps its number. A named id's word holds NAMED_ID and the name's number until the assembler,
 * having seen all stretches, gives each name an id. */
#pragma once

#include "spirv/text/lexer.h"
#include "spirv/text/name_table.h"
#include "spirv/text/numbers.h"

#define NAMED_ID 0x80000000u

typedef struct stretch_encoder stretch_encoder;

/* Set the first four fields and zero the rest. */
struct stretch_encoder {
    assembly_lexer lexer;
    /* The finished stretch that holds the declarations, or NULL. This one's names are numbered after its. */
    const stretch_encoder *declarations;
    uint32_t numeric_limit; /* an id from here up is a name like any other */
    bool has_crlf;          /* so a CRLF inside a string is a plain newline */

    u32_vector words;
    u32_vector named_words; /* where in `words` the named ids are */
    name_table names;
    uint32_t largest_numeric;
    bool has_bare_words; /* any of which may be an id */

    /* By id: the format of a scalar type or an integer value, or the set of an import. */
    hash_map formats;
    hash_map sets;

    text_span error_token;
    buffer error;
};

/* Encodes the instruction at the lexer. On failure the error is set and the encoder is spent. */
bool encode_instruction(stretch_encoder *encoder);

void stretch_encoder_free(stretch_encoder *encoder);
