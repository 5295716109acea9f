/* The module analysis: where everything goes in the binary, and under which id.
 *
 * Functions are summarized in parallel. One merge, in module order, then places each entity after those that
 * it needs and numbers it, and prefix sums give every function its ids and every piece its offsets. Nothing
 * here depends on entity indices, so the layout is the same at every thread count. */
#pragma once

#include "spirv/write/contents.h"
#include "support/output.h"

typedef struct {
    spirv_declaration declaration;
    uint32_t id; /* 0 if it has no result */
} placed_entity;

/* A range of placed entities or of functions, which one task writes. */
typedef struct {
    uint32_t begin, end;
    uint32_t oversized_opcode;
    uint32_t words[SECTION_COUNT];
    uint64_t offsets[SECTION_COUNT]; /* in words, from the start of the binary */
    const uint32_t *encoded;         /* a piece of entities, section after section; NULL for functions */
} layout_piece;

typedef struct {
    spirv_contents contents; /* its arena holds all of this */

    VECTOR(placed_entity) placed; /* the sections are interleaved */
    u32_vector ids;               /* by entity index; 0 for what is not written */
    uint32_t *function_ids;       /* by place among the contents' functions; its values and blocks follow */
    uint64_t bound;

    VECTOR(layout_piece) pieces;
    uint64_t section_offsets[SECTION_COUNT + 1];

    /* A function whose code uses something that has been erased, or NULL. */
    const plait_body *dangling_user;
} spirv_layout;

/* With no worker it runs on this thread alone. */
void spirv_layout_compute(worker *self, spirv_layout *layout, plait_module *module, summary_policy policy);

/* The layout of a module made of one function and what it uses. Other symbols only get an id and a name. */
void spirv_layout_of_function(spirv_layout *layout, const plait_body *function);

void spirv_layout_release(spirv_layout *layout);

/* Writing it (writer.c). The first reports a limit of the format that it passes. */
bool spirv_layout_fits_format(const spirv_layout *layout, plait_diagnostics *out);
void spirv_layout_write(worker *self, const spirv_layout *layout, output_sink *sink);

/* An encoder that writes with the layout's ids. */
encoder layout_encoder(const spirv_layout *layout, arena *scratch);

/* The merge (placement.c): fills `placed`, `ids`, `function_ids` and `bound`. `entry_points` replaces the
 * module's own, in order; it is NULL for the layout of one function. */
void place_entities(worker *thread, spirv_layout *layout, const plait_ref *entry_points);

/* The module's entry points (interfaces.c), in order, listing no erased variable and all that they must. */
const plait_ref *complete_entry_points(worker *self, spirv_contents *contents);

/* Adds the pieces of the placed entities, encoded (encode_entities.c). */
void encode_entity_pieces(worker *self, spirv_layout *layout);
