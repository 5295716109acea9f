/* Counts a loop's turns by running the ops that decide when it ends. */
#pragma once

#include "ir/format.h"

typedef struct {
    plait_block header;
    plait_ref entry_edge;
    plait_ref back_edge;
    plait_ref exit_edge; /* held by a conditional branch that every turn reaches */
} loop_edges;

enum {
    LARGEST_LOOP_CONTROL = 32
};

/* The ops and header arguments that the exit condition depends on, each op after its operands. */
typedef struct {
    const plait_body *body;
    const loop_edges *loop;
    plait_ref nodes[LARGEST_LOOP_CONTROL];
    plait_ref constants[LARGEST_LOOP_CONTROL]; /* what they hold in the turn at hand */
    uint32_t count;
} loop_control;

/* False if the condition depends on more than constants and the number of the turn. */
bool find_loop_control(const plait_body *body, const loop_edges *loop, loop_control *control);

/* How often the back edge is taken. False if that is not known, or is more than `most`. */
bool count_repeats(loop_control *control, uint32_t most, uint32_t *repeats);
