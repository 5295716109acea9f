/* The one way to change entities: name some replacements, and every entity built on them is rebuilt once.
 * The same primitive carries a module's entities into another module.
 *
 *     entity_remap remap = remap_begin(module, module, scratch);
 *     remap_replace(&remap, old, new);
 *     remap_settle(&remap);
 *     remap_body(&remap, body);   // for every body, from any threads; passes/remap_module.h does all this
 */
#pragma once

#include "ir/body.h"

typedef struct entity_remap {
    const plait_module *source;
    plait_module *target;
    arena *memory;
    uint32_t limit;    /* entities made after remap_begin stay as they are */
    plait_ref *images; /* by index: what the entity becomes */
    uint8_t *states;
    uint32_t change_count; /* how many replacements and merges were asked for */
} entity_remap;

/* No other thread may make entities in `source` until remap_settle returns. */
entity_remap remap_begin(const plait_module *source, plait_module *target, arena *memory);

/* `replacement` is an entity of the target, and is taken as it is. Decorations may be replaced by none. */
void remap_replace(entity_remap *remap, plait_ref old, plait_ref replacement);

/* `old` becomes whatever `twin` becomes. The twin was made before remap_begin, and is not itself merged. */
void remap_merge(entity_remap *remap, plait_ref old, plait_ref twin);

/* Rebuilds all that leads to a replaced entity, cycles included; into another module, everything. A rebuilt
 * nominal entity or symbol is a new one. Linear in the source's entities. */
void remap_settle(entity_remap *remap);

/* Once settled, any number of threads may ask. Takes any reference. */
static inline plait_ref remap_image(const entity_remap *remap, plait_ref ref)
{
    uint32_t index = ref - ref_make(REF_ENTITY, 0);
    return index < remap->limit ? remap->images[index] : ref;
}

/* Rewrites one body, and not those nested in it, and returns whether anything changed. No listener hears of
 * it. */
bool remap_body(const entity_remap *remap, plait_body *body);
