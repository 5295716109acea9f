/* Finds the entities that a change reaches by walking from parts to wholes, then rebuilds them parts first. A
 * cycle always holds a nominal entity, whose image is made blank when the walk meets it again. */
#include "ir/remap.h"

#include "ir/format.h"
#include "ir/storage.h"

typedef enum {
    SETTLED,
    REPLACED,
    MERGED, /* its image holds the twin for now */
    STALE,
    OPEN,      /* nominal, and on the walk's stack */
    OPEN_BLANK /* the same, and its image has been made */
} remap_state;

typedef struct {
    uint32_t index;
    uint32_t next_part;
} walk_frame;

typedef struct {
    entity_remap *remap;
    arena memory;
    VECTOR(walk_frame) stack;
    u32_vector children;
} rebuilder;

entity_remap remap_begin(const plait_module *source, plait_module *target, arena *memory)
{
    uint32_t limit = entity_index_limit(source);
    entity_remap remap = {source,
                          target,
                          memory,
                          limit,
                          .images = ARENA_ARRAY(memory, plait_ref, limit),
                          .states = ARENA_ZEROED(memory, uint8_t, limit)};
    for (uint32_t i = 0; i < limit; i++)
        remap.images[i] = ref_make(REF_ENTITY, i);
    return remap;
}

static void record(entity_remap *remap, plait_ref old, plait_ref image, remap_state state)
{
    assert(ref_is_entity(old) && ref_index(old) < remap->limit && (!image || ref_is_entity(image)));
    remap->images[ref_index(old)] = image;
    remap->states[ref_index(old)] = (uint8_t)state;
    remap->change_count++;
}

void remap_replace(entity_remap *remap, plait_ref old, plait_ref replacement)
{
    record(remap, old, replacement, REPLACED);
}

void remap_merge(entity_remap *remap, plait_ref old, plait_ref twin)
{
    if (old != twin)
        record(remap, old, twin, MERGED);
}

/* NULL if no entity has the index. */
static const entity *source_at(const entity_remap *remap, uint32_t index)
{
    return entity_at(remap->source, ref_make(REF_ENTITY, index));
}

static bool is_known(const entity_remap *remap, plait_ref ref)
{
    return ref_is_entity(ref) && ref_index(ref) < remap->limit;
}

/* Which entities have each entity as a part, as linked lists. */
typedef struct {
    uint32_t *first;
    VECTOR(struct whole_link {
        uint32_t whole;
        uint32_t next;
    })
    links;
} whole_lists;

static whole_lists list_wholes(const entity_remap *remap, arena *memory)
{
    whole_lists lists = {.first = ARENA_ZEROED(memory, uint32_t, remap->limit)};
    VECTOR_PUSH(memory, &lists.links, (struct whole_link){0});
    for (uint32_t index = 0; index < remap->limit; index++) {
        const entity *whole = source_at(remap, index);
        for (uint32_t i = 0; whole && i < entity_part_count(whole); i++) {
            plait_ref part = entity_part(whole, i);
            if (!is_known(remap, part))
                continue;
            VECTOR_PUSH(memory, &lists.links, (struct whole_link){index, lists.first[ref_index(part)]});
            lists.first[ref_index(part)] = lists.links.count - 1;
        }
    }
    return lists;
}

static void mark_what_changes(entity_remap *remap, arena *memory)
{
    whole_lists lists = list_wholes(remap, memory);
    u32_vector work = {0};
    for (uint32_t index = 0; index < remap->limit; index++)
        if (remap->states[index] != SETTLED)
            VECTOR_PUSH(memory, &work, index);
    while (work.count) {
        for (uint32_t link = lists.first[VECTOR_POP(&work)]; link; link = lists.links.items[link].next) {
            uint32_t whole = lists.links.items[link].whole;
            if (remap->states[whole] == SETTLED) {
                remap->states[whole] = STALE;
                VECTOR_PUSH(memory, &work, whole);
            }
        }
    }
}

static void mark_everything(entity_remap *remap)
{
    for (uint32_t index = 0; index < remap->limit; index++)
        if (remap->states[index] == SETTLED && source_at(remap, index))
            remap->states[index] = STALE;
}

static void make_blank_image(entity_remap *remap, uint32_t index)
{
    entity_key key = entity_key_of(source_at(remap, index));
    key.type = key.decorations = 0;
    key.children = NULL;
    remap->images[index] = entity_ref(entity_create_nominal(remap->target, &key));
    remap->states[index] = OPEN_BLANK;
}

/* An entity that is not nominal may be on the stack twice: the inner visit stops at the cycle's nominal one.
 */
static void visit(rebuilder *self, plait_ref ref)
{
    entity_remap *remap = self->remap;
    if (!is_known(remap, ref))
        return;
    uint32_t index = ref_index(ref);
    remap_state state = remap->states[index];
    if (state == OPEN)
        make_blank_image(remap, index);
    if (state != STALE && state != MERGED)
        return;
    if (state == STALE && source_at(remap, index)->flags & ENTITY_NOMINAL)
        remap->states[index] = OPEN;
    VECTOR_PUSH(&self->memory, &self->stack, (walk_frame){.index = index});
}

static entity_key key_with_images(rebuilder *self, const entity *old)
{
    entity_key key = entity_key_of(old);
    key.type = remap_image(self->remap, key.type);
    key.decorations = remap_image(self->remap, key.decorations);
    VECTOR_RESERVE(&self->memory, &self->children, key.child_count);
    for (uint32_t i = 0; i < key.child_count; i++)
        self->children.items[i] = remap_image(self->remap, old->children[i]);
    key.children = self->children.items;
    return key;
}

static plait_ref rebuild(rebuilder *self, uint32_t index)
{
    entity_remap *remap = self->remap;
    const entity *old = source_at(remap, index);
    entity_key key = key_with_images(self, old);
    const format_interface *format = remap->target->format;
    plait_ref special = 0;
    if (remap->source == remap->target && format->rebuild_entity)
        special = format->rebuild_entity(remap->target, old, &key);
    if (remap->states[index] == OPEN_BLANK) {
        entity *blank = (entity *)entity_at(remap->target, remap->images[index]);
        blank->type = key.type;
        blank->decorations = key.decorations;
        blank->extent = key.extent;
        copy_bytes(blank->children, key.children, key.child_count * sizeof(plait_ref));
        return entity_ref(blank);
    }
    if (special)
        return special;
    return old->flags & ENTITY_NOMINAL ? entity_ref(entity_create_nominal(remap->target, &key))
                                       : entity_intern(remap->target, &key);
}

/* Visits the next part of the entity on top of the stack, or gives it its image. */
static void step(rebuilder *self)
{
    entity_remap *remap = self->remap;
    walk_frame *top = &VECTOR_LAST(&self->stack);
    uint32_t index = top->index;
    bool is_merged = remap->states[index] == MERGED;
    const entity *old = source_at(remap, index);
    if (top->next_part < (is_merged ? 1 : entity_part_count(old))) {
        uint32_t part = top->next_part++;
        visit(self, is_merged ? remap->images[index] : entity_part(old, part));
        return;
    }
    self->stack.count--;
    if (remap->states[index] != SETTLED)
        remap->images[index] = is_merged ? remap_image(remap, remap->images[index]) : rebuild(self, index);
    remap->states[index] = SETTLED;
}

void remap_settle(entity_remap *remap)
{
    rebuilder self = {.remap = remap};
    if (remap->source != remap->target)
        mark_everything(remap);
    else if (remap->change_count)
        mark_what_changes(remap, &self.memory);
    for (uint32_t index = 0; index < remap->limit; index++)
        for (visit(&self, ref_make(REF_ENTITY, index)); self.stack.count;)
            step(&self);
    arena_free(&self.memory);
}

/* Returns the bits that changed. It has no branch, since which references are entities cannot be predicted.
 */
static uint32_t rewrite(const plait_ref *images, uint32_t limit, plait_ref *place)
{
    plait_ref old = *place;
    uint32_t index = old - ref_make(REF_ENTITY, 0), applies = -(uint32_t)(index < limit);
    uint32_t difference = (images[index & applies] ^ old) & applies;
    *place = old ^ difference;
    return difference;
}

bool remap_body(const entity_remap *remap, plait_body *body)
{
    const plait_ref *images = remap->images;
    uint32_t limit = remap->limit;
    if (limit == 0)
        return false;
    uint32_t changed = body->has_pending_attributes ? rewrite(images, limit, &body->pending_attributes) : 0;
    FOR_EACH_NODE(each, body) {
        ir_node *node = node_at(body, each);
        changed |= rewrite(images, limit, &node->type) | rewrite(images, limit, &node->attributes) |
                   rewrite(images, limit, &node->location);
        for (plait_ref *operand = body->operands + node->operands, *end = operand + node->operand_count;
             operand < end; operand++)
            changed |= rewrite(images, limit, operand);
    }
    for (plait_block block = 1; block < body_block_limit(body); block++)
        changed |= rewrite(images, limit, &block_at(body, block)->control);
    for (plait_ref node = 1; changed && node < body_node_limit(body); node++)
        node_forget_rules(body, node);
    return changed;
}
