#include "runtime/pipeline/plan.h"

#include "support/arena_printf.h"

typedef struct {
    pass_plan *plan;
    plan_key key;
    plan_adaptor *open; /* the last step, while further items may join it */
    /* `each_body` passes in the open adaptor, which have yet to run on the anchor's own body. */
    VECTOR(plan_step) waiting;
} plan_builder;

static bool is_named_earlier(const plan_adaptor *adaptor, uint32_t index)
{
    const char *name = adaptor->items.items[index].element->list->anchor;
    for (uint32_t i = 0; i < index; i++) {
        const pass_list *list = adaptor->items.items[i].element->list;
        if (list && list->anchor && strcmp(list->anchor, name) == 0)
            return true;
    }
    return false;
}

/* As MLIR's timing report names it. */
static void name_adaptor(arena *memory, plan_adaptor *adaptor)
{
    buffer names = {0};
    unsigned count = 0;
    bool has_any = false;
    for (uint32_t i = 0; i < adaptor->items.count; i++) {
        const pass_list *list = adaptor->items.items[i].element->list;
        if (!list || !list->anchor)
            has_any = true;
        else if (!is_named_earlier(adaptor, i))
            buffer_printf(&names, "%s'%s'", count++ ? ", " : "", list->anchor);
    }
    if (has_any)
        buffer_printf(&names, "%s'any'", count++ ? ", " : "");
    adaptor->name = count == 1 ? arena_printf(memory, "%s Pipeline", buffer_string(&names))
                               : arena_printf(memory, "Pipeline Collection : [%s]", buffer_string(&names));
    buffer_free(&names);
}

static void close_adaptor(plan_builder *self)
{
    if (self->open)
        name_adaptor(&self->plan->memory, self->open);
    self->open = NULL;
    for (uint32_t i = 0; i < self->waiting.count; i++)
        VECTOR_PUSH(&self->plan->memory, &self->plan->steps, self->waiting.items[i]);
    self->waiting.count = 0;
}

static plan_adaptor *create_adaptor(arena *memory)
{
    plan_adaptor *adaptor = ARENA_ARRAY(memory, plan_adaptor, 1);
    *adaptor = (plan_adaptor){.only_inherited = true, .plans = ARENA_ZEROED(memory, plan_cache, 1)};
    return adaptor;
}

/* The elements that a child would run for this one. */
static const pipeline_element *inner_elements(const pipeline_element *element, uint32_t *count)
{
    *count = element->list ? element->list->elements.count : 1;
    return element->list ? element->list->elements.items : element;
}

static void extend_adaptor(arena *memory, plan_adaptor *adaptor, plan_item item)
{
    VECTOR_PUSH(memory, &adaptor->items, item);
    adaptor->only_inherited &= item.inherited;
    adaptor->names_anchors |= item.element->list && item.element->list->anchor;
    uint32_t count;
    const pipeline_element *inner = inner_elements(item.element, &count);
    for (uint32_t i = 0; i < count; i++) {
        const pass_instance *pass = inner[i].pass;
        for (uint32_t j = 0; pass && j < pass->parent_analyses.count; j++)
            VECTOR_PUSH(memory, &adaptor->parent_analyses, pass->parent_analyses.items[j]);
        adaptor->adds_siblings |= pass && pass->adds_siblings;
    }
}

static bool needs_parent_analyses(const pipeline_element *element)
{
    uint32_t count;
    const pipeline_element *inner = inner_elements(element, &count);
    for (uint32_t i = 0; i < count; i++)
        if (inner[i].pass && inner[i].pass->parent_analyses.count)
            return true;
    return false;
}

/* What comes later must see new siblings and fresh analyses. As in MLIR, any(...) joins no other list. */
static bool can_join(const plan_builder *self, const pipeline_element *element)
{
    if (!self->open || self->open->adds_siblings || needs_parent_analyses(element))
        return false;
    if (!element->list)
        return true;
    const pass_list *last = VECTOR_LAST(&self->open->items).element->list;
    return !self->waiting.count && (!last || (last->anchor && element->list->anchor));
}

static void give_to_children(plan_builder *self, plan_item item)
{
    arena *memory = &self->plan->memory;
    if (!can_join(self, item.element)) {
        close_adaptor(self);
        self->open = create_adaptor(memory);
        VECTOR_PUSH(memory, &self->plan->steps, (plan_step){.adaptor = self->open});
    }
    extend_adaptor(memory, self->open, item);
}

static void add_item(plan_builder *self, plan_item item)
{
    arena *memory = &self->plan->memory;
    const pass_instance *pass = item.element->pass;
    self->plan->only_inherited &= item.inherited;
    bool accepted = pass && pass_accepts(pass->info, self->key.anchor);
    plan_step step = {.pass = pass, .item = item, .unsupported = !accepted};
    bool each_body = pass && pass->info->each_body;
    /* A pass on a symbol table may look into the functions, so later passes must not reach them before it. */
    bool is_barrier = accepted && pass->info->anchor_traits & PLAIT_TRAIT_SYMBOL_TABLE;
    if (each_body && !self->key.separated && !is_barrier) {
        give_to_children(self, (plan_item){item.element, true});
        if (accepted)
            VECTOR_PUSH(memory, &self->waiting, step);
    } else if (!pass || (!each_body && !accepted && item.element->nests)) {
        give_to_children(self, item);
    } else {
        close_adaptor(self);
        if (each_body) {
            step.adaptor = self->open = create_adaptor(memory);
            extend_adaptor(memory, self->open, (plan_item){item.element, true});
            close_adaptor(self);
        }
        VECTOR_PUSH(memory, &self->plan->steps, step);
    }
}

static void add_list(plan_builder *self, const pass_list *list)
{
    for (uint32_t i = 0; i < list->elements.count; i++)
        add_item(self, (plan_item){&list->elements.items[i], false});
}

static bool list_accepts(const pass_list *list, const plait_op_description *child)
{
    if (list->anchor)
        return strcmp(list->anchor, child->name) == 0;
    for (uint32_t i = 0; i < list->elements.count; i++) {
        const pipeline_element *element = &list->elements.items[i];
        if (element->pass && !element->nests && !element->pass->info->each_body &&
            !pass_accepts(element->pass->info, child))
            return false;
    }
    return true;
}

static void add_if_accepted(plan_builder *self, plan_item item)
{
    const pipeline_element *element = item.element;
    if (!item.inherited && !self->key.is_direct)
        return;
    if (element->list && list_accepts(element->list, self->key.anchor))
        add_list(self, element->list);
    else if (element->pass && (item.inherited || pass_accepts(element->pass->info, self->key.anchor)))
        add_item(self, item);
}

/* Descriptions may come and go with their modules, so plans are told apart by content. */
static pass_plan *find_plan(pass_plan *plan, plan_key key)
{
    for (; plan; plan = plan->next)
        if (plan->anchor_traits == key.anchor->traits && plan->is_direct == key.is_direct &&
            plan->separated == key.separated && strcmp(plan->anchor_name, key.anchor->name) == 0)
            break;
    return plan;
}

static plan_builder begin_plan(plan_key key)
{
    arena memory = {0};
    pass_plan *plan = ARENA_ARRAY(&memory, pass_plan, 1);
    *plan = (pass_plan){.anchor_name = arena_printf(&memory, "%s", key.anchor->name),
                        .only_inherited = true,
                        .anchor_traits = key.anchor->traits,
                        .is_direct = key.is_direct,
                        .separated = key.separated};
    plan->memory = memory;
    return (plan_builder){.plan = plan, .key = key};
}

static const pass_plan *publish_plan(plan_builder *self, plan_cache *cache)
{
    close_adaptor(self);
    pass_plan *plan = self->plan;
    plan->next = atomic_load_explicit(cache, memory_order_acquire);
    do {
        const pass_plan *earlier = find_plan(plan->next, self->key);
        if (earlier) {
            arena_free(&plan->memory);
            return earlier;
        }
    } while (!atomic_compare_exchange_weak_explicit(cache, &plan->next, plan, memory_order_acq_rel,
                                                    memory_order_acquire));
    return plan;
}

const pass_plan *plan_for_pipeline(const plait_pipeline *pipeline, plan_key key)
{
    const pass_plan *known = find_plan(atomic_load_explicit(pipeline->plans, memory_order_acquire), key);
    if (known)
        return known;
    plan_builder self = begin_plan(key);
    add_list(&self, &pipeline->root);
    return publish_plan(&self, pipeline->plans);
}

const pass_plan *plan_for_child(const plan_adaptor *adaptor, plan_key key)
{
    const pass_plan *known = find_plan(atomic_load_explicit(adaptor->plans, memory_order_acquire), key);
    if (known)
        return known;
    plan_builder self = begin_plan(key);
    for (uint32_t i = 0; i < adaptor->items.count; i++)
        add_if_accepted(&self, adaptor->items.items[i]);
    return publish_plan(&self, adaptor->plans);
}

void plan_print_adaptor(buffer *out, const plan_adaptor *adaptor, const plait_op_description *anchor)
{
    for (uint32_t i = 0; i < adaptor->items.count; i++) {
        if (i)
            buffer_append_char(out, ',');
        pipeline_print_element(out, adaptor->items.items[i].element, anchor);
    }
}

void plan_cache_clear(plan_cache *cache)
{
    pass_plan *plan = atomic_exchange_explicit(cache, NULL, memory_order_acquire);
    while (plan) {
        pass_plan *next = plan->next;
        for (uint32_t i = 0; i < plan->steps.count; i++)
            if (plan->steps.items[i].adaptor)
                plan_cache_clear(plan->steps.items[i].adaptor->plans);
        arena_free(&plan->memory);
        plan = next;
    }
}
