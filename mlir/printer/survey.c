/* Goes over all bodies in parallel for what needs aliases, in the order in which mlir-opt comes upon it. */
#include "mlir/printer/printer.h"

typedef struct {
    module_writer *writer;
    writer_thread *thread;
    const plait_body *body;
    body_survey *survey;
    u32_vector uses;
} surveyor;

static void add_use(surveyor *self, plait_ref use)
{
    VECTOR_PUSH(&self->thread->memory, &self->uses, use);
}

static bool look_into(surveyor *self, plait_ref ref);

/* Returns whether it leads to any use. What has no alias is no deeper than the reader allows. */
static bool list_uses(surveyor *self, const entity *value)
{
    alias_family family = family_of(value);
    if (family || value->code == MLIR_RESOURCE || kept_alias(self->body->module, value)) {
        self->survey->makes_up_aliases |= family != FAMILY_NONE && family != FAMILY_SOURCE;
        add_use(self, entity_ref(value));
        return true;
    }
    bool found = false;
    for (uint32_t i = 0; i < value->child_count; i++)
        found |= ref_is_entity(value->children[i]) && look_into(self, value->children[i]);
    return (value->type && look_into(self, value->type)) || found;
}

/* The same, unless that was done lately. */
static bool look_into(surveyor *self, plait_ref ref)
{
    recent_entity *recent = &self->thread->entities[ref % RECENT_ENTITIES];
    if (recent->entity == ref && (!recent->listed_in || recent->listed_in == self->survey))
        return recent->listed_in;
    const entity *value = entity_at(self->body->module, ref);
    if (UNLIKELY(value->flags & MLIR_IS_BULKY)) {
        self->survey->has_bulk = true;
        self->survey->weight += BULK_WEIGHT;
    }
    bool found = may_need_aliases(self->body->module, value) && list_uses(self, value);
    *recent = (recent_entity){ref, found ? self->survey : NULL};
    return found;
}

static inline void visit(surveyor *self, plait_ref ref)
{
    const recent_entity *recent = &self->thread->entities[ref % RECENT_ENTITIES];
    if (ref_is_entity(ref) && (recent->entity != ref || recent->listed_in))
        look_into(self, ref);
}

static void visit_parts(surveyor *self, const plait_body *body, plait_ref op)
{
    const ir_node *node = node_at(body, op);
    visit(self, node->type);
    for (plait_ref result = op; node_at(body, result)->flags & NODE_MORE_RESULTS; result++)
        visit(self, node_at(body, result + 1)->type);
    for (uint32_t i = 0; i < node->operand_count; i++)
        visit(self, body->operands[node->operands + i]);
    visit(self, node->attributes);
}

static void visit_op(surveyor *self, const plait_body *body, plait_ref op, plait_region regions);

static void visit_block(surveyor *self, plait_block block)
{
    const plait_body *body = self->body;
    body_survey *survey = self->survey;
    FOR_EACH_ARGUMENT(argument, body, block) {
        ++*(block_is_entry(body, block) ? &survey->argument_names : &survey->value_names);
        visit(self, node_at(body, argument)->type);
        if (self->writer->options.debug_info)
            visit(self, location_entity(body->module, node_at(body, argument)->location));
    }
    FOR_EACH_OP(op, body, block) {
        const ir_node *node = node_at(body, op);
        survey->value_names += node->type != 0;
        if (!node->regions || !op_has(body, op, PLAIT_TRAIT_ISOLATED)) {
            visit_op(self, body, op, node->regions);
            continue;
        }
        const body_survey *child = &survey->children[node->regions];
        survey->weight += child->weight;
        survey->makes_up_aliases |= child->makes_up_aliases;
        survey->value_names += child->value_names;
        survey->argument_names += child->argument_names;
        if (child->use_count)
            add_use(self, node->regions);
    }
}

/* The regions are in the surveyor's body; the op may be its anchor. */
static void visit_op(surveyor *self, const plait_body *body, plait_ref op, plait_region regions)
{
    const ir_node *node = node_at(body, op);
    if (self->writer->options.debug_info)
        add_use(self, ref_make(REF_EDGE, ref_index(location_entity(body->module, node->location))));
    bool regions_first = regions && (self->writer->options.generic || !mlir_has_custom_syntax(node->code));
    if (!regions_first)
        visit_parts(self, body, op);
    FOR_EACH_REGION(region, self->body, regions)
        FOR_EACH_BLOCK(block, self->body, region)
            visit_block(self, block);
    if (regions_first)
        visit_parts(self, body, op);
}

static uint64_t child_weight(void *context, size_t index)
{
    return guess_weight(((const surveyor *)context)->body->children[index + 1]);
}

static void survey_children(worker *self, void *context, size_t begin, size_t end)
{
    const surveyor *parent = context;
    for (size_t i = begin + 1; i <= end; i++)
        if (parent->body->children[i])
            survey_body(self, parent->writer, parent->body->children[i], &parent->survey->children[i]);
}

void survey_body(worker *self, module_writer *writer, const plait_body *body, body_survey *survey)
{
    surveyor walk = {writer, writer_thread_of(writer), body, survey, {0}};
    *survey = (body_survey){.weight = body_weight(body)};
    if (body->child_size.count > 1) {
        survey->children = ARENA_ARRAY(&walk.thread->memory, body_survey, body->child_size.count);
        parallel_for(self,
                     &(parallel_range){body->child_size.count - 1, child_weight, survey_children, &walk});
    }
    visit_op(&walk, body->parent, body->anchor, body->first_region);
    survey->uses = walk.uses.items;
    survey->use_count = walk.uses.count;
}
