/* Names and decorations: chained to their ids by the index, and gathered where each id is defined. */
#pragma once

#include "spirv/read/reader.h"

/* Checks an OpName, a decoration or an OpTypeForwardPointer, and chains it to its target. */
bool link_annotation(reader *self, const uint32_t *instruction);

/* Chains an instruction of the input to an id. */
void link_to(reader *self, uint32_t id, const uint32_t *instruction);

/* Makes the annotation at `offset` the head of an id's chain, and returns the link to store for it. */
uint32_t push_annotation(reader *self, uint32_t id, uint32_t offset);

/* The offsets of an id's annotations, the last in the input first. */
u32_vector chain_of(const reader *self, uint32_t id, arena *scratch);

/* After the index: expands groups and chains AuxData records. */
bool link_deferred_annotations(reader *self);

/* Whether a global instruction is an AuxData record about an instruction in a function. */
bool is_local_record(const reader *self, const uint32_t *instruction);

typedef struct {
    uint32_t name;
    bool is_forward_pointer;
    u32_vector words;    /* of its decorations */
    u32_vector id_pairs; /* as in spirv/decorations.h, but still with ids */
} annotation_list;

static inline bool is_annotated(const reader *self, uint32_t id)
{
    return atomic_load_explicit(&self->ids[id].annotations, memory_order_relaxed) != 0;
}

/* The vectors go in `scratch`. */
annotation_list gather_annotations(reader *self, uint32_t id, arena *scratch);

/* The one instruction that annotates the id; NULL if there are more, or it comes from a group. */
static inline const uint32_t *only_annotation(const reader *self, uint32_t id)
{
    uint32_t offset = atomic_load_explicit(&self->ids[id].annotations, memory_order_relaxed);
    return offset < self->word_count ? self->words + offset : NULL;
}

/* The decorations, once every id in the pairs has been replaced by its entity. */
static inline plait_ref finish_decorations(plait_module *module, const annotation_list *list)
{
    if (!list->words.count)
        return 0;
    return spirv_decorations(module, (word_span){list->words.items, list->words.count}, list->id_pairs.items,
                             list->id_pairs.count / 2);
}
