/* Scalar replacement's plan for one local: the slices of it that ops touch, and the pieces that it falls
 * into. */
#pragma once

#include "passes/memory/memory.h"

/* In order of preference for giving a piece its type. */
typedef enum {
    SLICE_KEPT,    /* a pointer to it is passed on, so it stays in one piece */
    SLICE_INDEXED, /* likewise: a chain indexes it with a variable, which is operand `operand` */
    SLICE_READ,
    SLICE_WRITTEN /* by the local itself, if that has an initializer */
} slice_kind;

typedef struct {
    int32_t offset;
    uint32_t size;
    plait_ref type;
    slice_kind kind;
    plait_ref op;
    uint32_t operand;
} slice;

typedef struct {
    int32_t offset;
    uint32_t size;
    plait_ref type;
    plait_ref local;
} piece;

typedef VECTOR(slice) slice_vector;

/* The vectors are reused from one local to the next. */
typedef struct {
    plait_pass_state *state;
    alias_analysis aliases;
    plait_ref local;
    plait_ref type; /* what it was declared to hold; may be none */
    u32_vector pointers;
    u32_vector markers; /* of lifetime and for debuggers */
    slice_vector slices;
    slice_vector leaves; /* the slices, with aggregates taken apart where they are cut */
    u32_vector cuts;
    VECTOR(piece) pieces;
    bool has_detours; /* casts, copies or markers that keep mem2reg from seeing the accesses */
} split_plan;

/* False if the local cannot be split, or nothing would be gained. */
bool plan_split(split_plan *plan, plait_ref local);

/* Whether an access to this aggregate must be made element by element. */
bool plan_cuts(split_plan *plan, int32_t offset, plait_ref type);

piece *plan_piece_at(split_plan *plan, int32_t offset);

/* The end of a copy that is not in the local. */
typedef struct {
    plait_ref constant; /* what it holds, if that is known; else a part of `root` */
    plait_ref root;
    part_path path;
} copy_end;

bool plan_other_end(split_plan *plan, const slice *copy, copy_end *end);
