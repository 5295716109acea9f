/* Decides which aliases a module is printed with, and prints their definitions and the resources.
 *
 * Affine maps, locations and the like get numbered names, in mlir-opt's order: by how deep their own aliases
 * go, then by family, then by first use. The source's aliases stay where a dialect's text names them. */
#include "mlir/printer/printer.h"

static const char *const family_names[FAMILY_COUNT] = {
    [FAMILY_TUPLE] = "!tuple", [FAMILY_DISTINCT] = "#distinct", [FAMILY_LOCATION] = "#loc",
    [FAMILY_MAP] = "#map",     [FAMILY_SET] = "#set",
};

alias_family family_of(const entity *value)
{
    static const uint8_t families[MLIR_KIND_COUNT] = {
        [MLIR_TUPLE_TYPE] = FAMILY_TUPLE,       [MLIR_ALIAS] = FAMILY_SOURCE,
        [MLIR_DISTINCT] = FAMILY_DISTINCT,      [MLIR_AFFINE_MAP] = FAMILY_MAP,
        [MLIR_INTEGER_SET] = FAMILY_SET,        [MLIR_UNKNOWN_LOCATION] = FAMILY_LOCATION,
        [MLIR_FILE_LOCATION] = FAMILY_LOCATION, [MLIR_NAME_LOCATION] = FAMILY_LOCATION,
        [MLIR_CALL_LOCATION] = FAMILY_LOCATION, [MLIR_FUSED_LOCATION] = FAMILY_LOCATION,
    };
    if (!(value->flags & MLIR_HAS_ALIASES) ||
        (value->code == MLIR_TUPLE_TYPE && value->child_count <= LONGEST_PLAIN_TUPLE))
        return FAMILY_NONE;
    return (alias_family)families[value->code];
}

/* In a table by entity index, which may end early. */
static uint32_t entry_for(const u32_vector *table, plait_ref ref)
{
    return ref_index(ref) < table->count ? table->items[ref_index(ref)] : 0;
}

mlir_alias *kept_alias(const plait_module *module, const entity *value)
{
    const mlir_module_data *data = module_data(module);
    uint32_t index = entry_for(&data->kept_aliases, entity_ref(value));
    return index ? &data->aliases.items[index - 1] : NULL;
}

/* Planning. Aliases may form chains of any length, so the search keeps its own stack. */

typedef struct {
    uint32_t node;
    uint32_t next_part;
    const entity *value; /* whose parts are being visited */
} search_frame;

typedef struct {
    uint32_t user;
    uint32_t used;
} alias_edge;

typedef struct {
    const plait_module *module;
    arena *memory;
    alias_plan plan;
    VECTOR(search_frame) stack;
    VECTOR(alias_edge) edges; /* each after all edges from the node that it leads to */
} alias_planner;

/* What stands for the entity in the plan; none if nothing needs to. */
static plait_ref plan_key(const plait_module *module, plait_ref ref)
{
    const entity *value = ref_is_entity(ref) ? entity_at(module, ref) : NULL;
    if (!value || !may_need_aliases(module, value))
        return 0;
    mlir_alias *kept = family_of(value) ? NULL : kept_alias(module, value);
    return kept ? alias_entity(module, kept) : ref;
}

/* The children, then the type. */
static plait_ref part_of(const plait_module *module, const entity *value, uint32_t index)
{
    if (index == value->child_count)
        return value->type;
    bool is_location = value->code == MLIR_CALL_LOCATION ||
                       (index && (value->code == MLIR_NAME_LOCATION || value->code == MLIR_FUSED_LOCATION));
    plait_ref part = is_location ? location_entity(module, value->children[index]) : value->children[index];
    return value->code == MLIR_NAME_LOCATION && mlir_kind_of(module, part) == MLIR_UNKNOWN_LOCATION ? 0
                                                                                                    : part;
}

/* Returns the node, which is left on the stack if it is new. */
static uint32_t reach(alias_planner *self, plait_ref key)
{
    alias_plan *plan = &self->plan;
    if (ref_index(key) >= plan->node_of.count)
        u32_vector_extend(self->memory, &plan->node_of, entity_index_limit(self->module));
    uint32_t *known = &plan->node_of.items[ref_index(key)];
    if (*known)
        return *known - 1;
    *known = plan->nodes.count + 1;
    const entity *value = entity_at(self->module, key);
    alias_family family = family_of(value);
    VECTOR_PUSH(self->memory, &plan->nodes,
                (alias_node){.entity = key, .depth = family != 0, .family = (uint8_t)family});
    if (family == FAMILY_SOURCE)
        value = entity_at(self->module, value->children[0]);
    if (value->code == MLIR_RESOURCE)
        *hash_map_at(self->memory, &plan->used_resources,
                     mlir_string((plait_module *)self->module, entity_text(value))) = 1;
    VECTOR_PUSH(self->memory, &self->stack, (search_frame){plan->nodes.count - 1, 0, value});
    return plan->nodes.count - 1;
}

static void add_edge(alias_planner *self, uint32_t used)
{
    alias_node *nodes = self->plan.nodes.items;
    uint32_t user = VECTOR_LAST(&self->stack).node;
    if (!nodes[used].depth)
        return;
    nodes[user].depth = MAX(nodes[user].depth, nodes[used].depth + 1);
    VECTOR_PUSH(self->memory, &self->edges, (alias_edge){user, used});
}

static void search_from(alias_planner *self, plait_ref ref, bool is_early)
{
    plait_ref key = plan_key(self->module, ref);
    if (!key)
        return;
    uint32_t root = reach(self, key);
    self->plan.nodes.items[root].is_early |= is_early;
    while (self->stack.count) {
        search_frame *frame = &VECTOR_LAST(&self->stack);
        if (frame->next_part > frame->value->child_count) {
            if (--self->stack.count)
                add_edge(self, frame->node);
            continue;
        }
        plait_ref part = plan_key(self->module, part_of(self->module, frame->value, frame->next_part++));
        uint32_t height = self->stack.count, node = part ? reach(self, part) : 0;
        if (part && self->stack.count == height)
            add_edge(self, node);
    }
}

static void search_survey(alias_planner *self, const body_survey *survey)
{
    for (uint32_t i = 0; i < survey->use_count; i++) {
        plait_ref use = survey->uses[i];
        if (ref_is_local(use))
            search_survey(self, &survey->children[use]);
        else
            search_from(self, ref_make(REF_ENTITY, ref_index(use)), ref_is_entity(use));
    }
}

static uint64_t name_key(uint32_t family, uint32_t number)
{
    return (uint64_t)family << 32 | number;
}

/* Keeps a made-up name from being one of the source's. */
static void reserve_name(alias_planner *self, hash_map *taken, text_span name)
{
    for (uint32_t family = 0; family < FAMILY_COUNT; family++)
        if (family_names[family] && name.bytes[1] == family_names[family][1] &&
            text_starts_with(name, family_names[family])) {
            uint32_t number = (uint32_t)strtoul(name.bytes + strlen(family_names[family]), NULL, 10);
            *hash_map_at(self->memory, taken, name_key(family, number)) = 1;
        }
}

static void lend_names(alias_planner *self, hash_map *taken)
{
    alias_plan *plan = &self->plan;
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        alias_node *node = &plan->nodes.items[i];
        if (node->family != FAMILY_SOURCE)
            continue;
        const entity *alias = entity_at(self->module, node->entity);
        reserve_name(self, taken, entity_text(alias));
        uint32_t value = entry_for(&plan->node_of, alias->children[0]);
        if (value && plan->nodes.items[value - 1].family && !plan->nodes.items[value - 1].namesake) {
            plan->nodes.items[value - 1].namesake = node->entity;
            node->is_early = true;
        }
    }
}

static size_t sort_key(const alias_node *node)
{
    return (size_t)node->depth * FAMILY_COUNT + node->family;
}

/* A counting sort of the nodes that need definitions. */
static u32_vector sort_definitions(alias_planner *self)
{
    const alias_plan *plan = &self->plan;
    size_t key_limit = 0;
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        key_limit = MAX(key_limit, sort_key(&plan->nodes.items[i]) + 1);
    uint32_t *starts = ARENA_ZEROED(self->memory, uint32_t, key_limit + 1);
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        starts[sort_key(&plan->nodes.items[i]) + 1] +=
            plan->nodes.items[i].family && !plan->nodes.items[i].namesake;
    for (size_t key = 0; key < key_limit; key++)
        starts[key + 1] += starts[key];
    u32_vector sorted = {ARENA_ARRAY(self->memory, uint32_t, starts[key_limit]), starts[key_limit], 0};
    for (uint32_t i = 0; i < plan->nodes.count; i++)
        if (plan->nodes.items[i].family && !plan->nodes.items[i].namesake)
            sorted.items[starts[sort_key(&plan->nodes.items[i])]++] = i;
    return sorted;
}

alias_plan plan_aliases(const plait_module *module, const body_survey *survey, arena *memory)
{
    alias_planner self = {.module = module, .memory = memory};
    alias_plan *plan = &self.plan;
    hash_map taken = {0};
    search_survey(&self, survey);
    lend_names(&self, &taken);
    alias_node *nodes = plan->nodes.items;
    for (uint32_t i = self.edges.count; i-- > 0;)
        nodes[self.edges.items[i].used].is_early |= nodes[self.edges.items[i].user].is_early;

    u32_vector sorted = sort_definitions(&self);
    uint32_t counts[FAMILY_COUNT] = {0};
    for (uint32_t i = 0; i < sorted.count; i++) {
        alias_node *node = &nodes[sorted.items[i]];
        do
            node->number = counts[node->family]++;
        while (node->family != FAMILY_SOURCE && hash_map_get(&taken, name_key(node->family, node->number)));
        plan->early_count += node->is_early;
    }
    plan->definitions = (u32_vector){ARENA_ARRAY(memory, uint32_t, sorted.count), sorted.count, 0};
    uint32_t early = 0, late = plan->early_count;
    for (uint32_t i = 0; i < sorted.count; i++)
        plan->definitions.items[nodes[sorted.items[i]].is_early ? early++ : late++] = sorted.items[i];
    return *plan;
}

/* Printing. */

static void print_node_name(mlir_printer *printer, const alias_node *node)
{
    if (node->namesake || node->family == FAMILY_SOURCE) {
        buffer_append_text(printer->out,
                           mlir_text(printer->module, node->namesake ? node->namesake : node->entity));
        return;
    }
    put(printer, family_names[node->family]);
    if (node->number)
        buffer_append_unsigned(printer->out, node->number);
}

bool print_alias(mlir_printer *printer, const entity *value)
{
    if (!may_need_aliases(printer->module, value) || printer->size_limit)
        return false;
    const alias_plan *plan = printer->writer && family_of(value) ? &printer->writer->aliases : NULL;
    uint32_t node = plan ? entry_for(&plan->node_of, entity_ref(value)) : 0;
    const mlir_alias *kept = plan ? NULL : kept_alias(printer->module, value);
    if (node)
        print_node_name(printer, &plan->nodes.items[node - 1]);
    else if (kept)
        buffer_append_text(printer->out, kept->name);
    return node || kept;
}

void print_alias_definitions(mlir_printer *printer, uint32_t begin, uint32_t end)
{
    const alias_plan *plan = &printer->writer->aliases;
    for (uint32_t i = begin; i < end; i++) {
        const alias_node *node = &plan->nodes.items[plan->definitions.items[i]];
        const entity *value = entity_at(printer->module, node->entity);
        print_node_name(printer, node);
        put(printer, " = ");
        print_in_full(printer,
                      node->family == FAMILY_SOURCE ? entity_at(printer->module, value->children[0]) : value);
        put(printer, "\n");
    }
}

/* Only the builtin dialect's resources are known to be unused. */
static bool is_wanted(const mlir_printer *printer, const mlir_resource *resource)
{
    return resource->is_external || !text_is(resource->group, "builtin") ||
           hash_map_get(&printer->writer->aliases.used_resources, resource->key);
}

static void print_resource(mlir_printer *printer, const mlir_resource *resource,
                           const mlir_resource *previous)
{
    bool same_kind = previous && previous->is_external == resource->is_external;
    if (!same_kind) {
        put(printer, previous ? "\n    }\n  },\n  " : "\n{-#\n  ");
        put(printer, resource->is_external ? "external_resources: {" : "dialect_resources: {");
    }
    if (same_kind && text_equal(previous->group, resource->group))
        put(printer, ",");
    else
        buffer_printf(printer->out, "%s\n    %.*s: {", same_kind ? "\n    }," : "",
                      TEXT_ARGUMENTS(resource->group));
    put(printer, "\n      ");
    print_name(printer->out, mlir_text(printer->module, resource->key));
    put(printer, ": ");
    print_source_text(printer, resource->value);
}

void print_resources(mlir_printer *printer)
{
    const mlir_module_data *data = module_data(printer->module);
    const mlir_resource *previous = NULL;
    for (int is_external = 0; is_external <= 1; is_external++) {
        for (uint32_t i = 0; i < data->resources.count; i++) {
            const mlir_resource *resource = &data->resources.items[i];
            if (resource->is_external != is_external || !is_wanted(printer, resource))
                continue;
            print_resource(printer, resource, previous);
            previous = resource;
        }
    }
    put(printer, previous ? "\n    }\n  }\n#-}\n" : "");
}
