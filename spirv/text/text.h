/* SPIR-V assembly, as spirv-as reads it and spirv-dis writes it, to and from the words of a binary. */
#pragma once

#include "ir/diagnostics.h"
#include "runtime/scheduler/scheduler.h"
#include "support/output.h"

/* Whether the first thing in the text, white space and a byte order mark aside, is a `;` comment or the start
 * of an instruction. */
bool spirv_is_assembly(text_span text);

typedef struct spirv_assembly {
    text_span text;
    const char *file_name;
    /* The header's version word if the text has no `; Version:` comment; 0 for the latest. */
    uint32_t default_version;
} spirv_assembly;

/* Makes a whole binary in the host's byte order, functions in parallel. The caller frees `words->items`.
 * Reports the first error and leaves `words` empty if there is one. */
bool spirv_assemble(worker *self, const spirv_assembly *source, u32_vector *words, plait_diagnostics *out);

/* The instruction in the text that holds this word of the binary. Costs as much as assembling up to there. */
source_place spirv_assembly_place(const spirv_assembly *source, size_t word_offset);

/* Rewrites each "%NUMBER" in a message about the binary as the text spells that id. Costs as much as
 * assembling. */
void spirv_assembly_respell(const spirv_assembly *source, buffer *message);

typedef struct {
    const uint32_t *words; /* a whole binary, in the host's byte order */
    size_t count;
    /* Ids are numbers, not names. Set it for a module that may hold what the grammar does not have: that is
     * written as bare words, and any of them may be an id. */
    bool raw_ids;
    bool no_header;
} spirv_disassembly;

/* Appends the text, which is the same at any thread count. Nothing is refused: what cannot be decoded is
 * written as bare words. With no worker it runs on the calling thread alone. */
void spirv_disassemble(worker *self, const spirv_disassembly *binary, output_sink *sink);
