/* Register pressure, and computing values again near their uses instead of keeping them in registers.
 *
 * The rematerializer is a mechanism: it copies ops, moves uses and deletes what dies, and refuses whatever
 * could change the program's results. What is worth doing is for its caller to say. It belongs to one run of
 * one pass, and while it exists nothing else may change the body. */
#ifndef PLAIT_REMATERIALIZER_H
#define PLAIT_REMATERIALIZER_H

#include "plait/ir.h"

/* Liveness and pressure, in 32-bit registers. These are cached analyses of the pass's anchor as the pass
 * found it, so ask before changing it. */

/* Whether the value is still needed just before the op runs. */
PLAIT_API bool plait_is_live_before(plait_pass_state *state, plait_ref value, plait_ref op);

/* The most that is live at once in a block or, for none, in the whole body. */
PLAIT_API uint64_t plait_peak_pressure(plait_pass_state *state, plait_block block);

typedef struct plait_rematerializer plait_rematerializer;

/* A value that can be computed again: the one result of an op that is used, and is pure or a plain load, but
 * not convergent or tied to its block. Originals are numbered from 1, each after its dependencies, and copies
 * follow as they are made. A number is never reused, and comes back with its op. 0 is none. */
typedef uint32_t plait_register;

/* Finds the registers of the rewriter's body, in linear time. Destroy it before the pass returns. For a
 * rewriter that was refused there are no registers. */
PLAIT_API plait_rematerializer *plait_rematerializer_create(plait_rewriter *rewriter);
PLAIT_API void plait_rematerializer_destroy(plait_rematerializer *self);

/* Every register is below this. */
PLAIT_API uint32_t plait_register_limit(const plait_rematerializer *self);

/* None if the value is not a register's. */
PLAIT_API plait_register plait_register_of(const plait_rematerializer *self, plait_ref value);

/* None while the register is deleted. Its users are those of this op: see plait_next_use. */
PLAIT_API plait_ref plait_register_op(const plait_rematerializer *self, plait_register reg);

/* The original that it is a copy of, at any remove, or itself. */
PLAIT_API plait_register plait_register_origin(const plait_rematerializer *self, plait_register reg);

/* The dependency graph, which has no cycle: the register that is this operand of its op, if any is. */
PLAIT_API plait_register plait_register_dependency(const plait_rematerializer *self, plait_register reg,
                                                   uint32_t operand);

/* Says which dependencies are not to be copied, and what to use for each: itself, or a register of the same
 * origin. Copies enter it as they are made, so a dependency is copied once until the map is cleared. */
typedef struct plait_reuse_map plait_reuse_map;

PLAIT_API plait_reuse_map *plait_reuse_map_create(void);
PLAIT_API void plait_reuse_map_set(plait_reuse_map *map, plait_register dependency, plait_register stand_in);
PLAIT_API plait_register plait_reuse_map_get(const plait_reuse_map *map, plait_register dependency);
PLAIT_API void plait_reuse_map_clear(plait_reuse_map *map);
PLAIT_API void plait_reuse_map_destroy(plait_reuse_map *map);

/* Copies the root's dependencies that `reuse` does not name, recursively, and then the root, before an op.
 * Copies keep their originals' names. `reuse` may be NULL. Returns the root's copy, which has no user yet.
 *
 * Returns none, having changed nothing, unless the original of each copy dominates the position, every value
 * that is reused does too, no write may come between a load and its copy, and no region of an unknown op is
 * entered. */
PLAIT_API plait_register plait_rematerialize_to_position(plait_rematerializer *self, plait_register root,
                                                         plait_ref before, plait_reuse_map *reuse);

/* The same before the root's first user in the block, or else before the block's last op. The block's users
 * then move to the copy. A terminator counts as the user of what it passes to block arguments. */
PLAIT_API plait_register plait_rematerialize_to_block(plait_rematerializer *self, plait_register root,
                                                      plait_block block, plait_reuse_map *reuse);

/* These move uses between registers of one origin, as far as `to` dominates them, and return how many moved.
 * A user is an op or a block argument. A register that loses its last use is deleted at once, and so is all
 * that dies with it. Debug markers are not users; they say that a deleted value is unknown. */
PLAIT_API uint32_t plait_transfer_user(plait_rematerializer *self, plait_register from, plait_register to,
                                       plait_ref user);
PLAIT_API uint32_t plait_transfer_block_users(plait_rematerializer *self, plait_register from,
                                              plait_register to, plait_block block);
PLAIT_API uint32_t plait_transfer_all_users(plait_rematerializer *self, plait_register from,
                                            plait_register to);

typedef struct plait_rematerializer_listener plait_rematerializer_listener;

/* Embed one in your own state. Any hook may be NULL. A hook may read the body and add or remove listeners;
 * a call that would change the body is refused. */
struct plait_rematerializer_listener {
    /* The copy is in place with its operands, and has no user yet. Dependencies come before their root. */
    void (*register_created)(plait_rematerializer_listener *self, plait_rematerializer *source,
                             plait_register reg);

    /* The register, an original or a copy, is still there and has no user. Users come before their
     * dependencies. */
    void (*register_will_be_deleted)(plait_rematerializer_listener *self, plait_rematerializer *source,
                                     plait_register reg);

    /* The same for an op that is no register: one that has died with its users, or a debug marker. */
    void (*op_will_be_deleted)(plait_rematerializer_listener *self, plait_rematerializer *source,
                               plait_ref op);

    /* An operand of an op or block argument, which was `old`, has changed. */
    void (*use_moved)(plait_rematerializer_listener *self, plait_rematerializer *source, plait_ref user,
                      uint32_t index, plait_ref old);

    /* A rollback has put a deleted op back, with its old reference and operands. */
    void (*op_restored)(plait_rematerializer_listener *self, plait_rematerializer *source, plait_ref op);
};

/* Listeners hear of an event in the order in which they were added. One that is added from a hook starts with
 * the next event; one that is removed hears nothing more, and may be freed at once. Adding twice adds once.
 */
PLAIT_API void plait_rematerializer_add_listener(plait_rematerializer *self,
                                                 plait_rematerializer_listener *listener);
PLAIT_API void plait_rematerializer_remove_listener(plait_rematerializer *self,
                                                    plait_rematerializer_listener *listener);

/* A listener that can undo all that it has heard of. Destroy it before its rematerializer. */
typedef struct plait_rollbacker plait_rollbacker;

PLAIT_API plait_rollbacker *plait_rollbacker_create(plait_rematerializer *source);

/* Restores the body exactly as it was at the rollbacker's creation or last commit: the same ops under the
 * same references and registers, with their names and debug markers. Other listeners hear of each step.
 * False, with nothing done, from inside a hook. */
PLAIT_API bool plait_rollback(plait_rollbacker *self);

/* Keeps the changes made so far. */
PLAIT_API void plait_rollbacker_commit(plait_rollbacker *self);

PLAIT_API void plait_rollbacker_destroy(plait_rollbacker *self);

#endif
