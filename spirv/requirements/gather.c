/* Gathers a module's requirements: each function's from a cached analysis, then those of every entity that is
 * declared or that code leads to, once each. */
#include "spirv/requirements/gather.h"

#include "spirv/decorations.h"

enum {
    RECENT_ENTITIES = 256
};

typedef struct {
    spirv_requirements requirements;
    u32_vector entities; /* those that its ops name, most of them only once */
} body_requirements;

typedef struct {
    arena *memory;
    u32_vector entities;
    plait_ref recent[RECENT_ENTITIES];
} entity_lister;

static void list_entity(entity_lister *lister, plait_ref ref)
{
    if (!ref_is_entity(ref) || lister->recent[ref % RECENT_ENTITIES] == ref)
        return;
    lister->recent[ref % RECENT_ENTITIES] = ref;
    VECTOR_PUSH(lister->memory, &lister->entities, ref);
}

static body_requirements scan_body(const plait_body *body, arena *memory)
{
    requirement_scanner scanner = {.module = body->module, .memory = memory};
    entity_lister lister = {.memory = memory};
    FOR_EACH_NODE(node, body) {
        scan_node(&scanner, body, node);
        list_entity(&lister, node_at(body, node)->type);
        list_entity(&lister, node_at(body, node)->attributes);
        for (uint32_t i = 0; i < op_operand_count(body, node); i++)
            list_entity(&lister, op_operand(body, node, i));
    }
    return (body_requirements){scanner.found, lister.entities};
}

static const void *compute(plait_analysis_state *state)
{
    body_requirements found = scan_body(plait_analysis_anchor(state), analysis_scratch(state));
    arena *memory = analysis_memory(state);
    found.entities.items = arena_copy(memory, found.entities.items, found.entities.count * sizeof(plait_ref));
    return arena_copy(memory, &found, sizeof found);
}

const plait_analysis_info spirv_function_requirements = {.name = "spirv-requirements", .compute = compute};

static uint64_t weigh(void *context, size_t index)
{
    const plait_body *function = ((const plait_body *)context)->children[index];
    return function ? body_weight(function) : 0;
}

static void analyze_functions(worker *self, void *context, size_t begin, size_t end)
{
    const plait_body *root = context;
    for (size_t i = begin; i < end; i++)
        if (root->children[i])
            analysis_get(self, root->children[i], &spirv_function_requirements);
}

typedef struct {
    arena *memory;
    bitset seen;
    u32_vector found;
} entity_walk;

static void reach(entity_walk *walk, plait_ref ref)
{
    if (ref_is_entity(ref) && bitset_add(&walk->seen, ref_index(ref)))
        VECTOR_PUSH(walk->memory, &walk->found, ref);
}

static void take_body(entity_walk *walk, spirv_requirements *all, const body_requirements *own)
{
    requirements_unite(all, &own->requirements);
    for (uint32_t i = 0; i < own->entities.count; i++)
        reach(walk, own->entities.items[i]);
}

u32_vector gather_from_code(worker *self, plait_module *module, spirv_requirements *requirements,
                            arena *memory)
{
    plait_body *root = module_root(module);
    parallel_for(self, &(parallel_range){root->child_size.count, weigh, analyze_functions, root});

    entity_walk walk = {.memory = memory, .seen = bitset_create(memory, entity_index_limit(module))};
    const spirv_module *spirv = spirv_module_of(module);
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        reach(&walk, spirv->declared.items[i].entity);
    body_requirements own = scan_body(root, memory);
    take_body(&walk, requirements, &own);
    FOR_EACH_OP(op, root, spirv_root_block(root))
        if (op_body(root, op))
            take_body(&walk, requirements,
                      analysis_get(self, op_body(root, op), &spirv_function_requirements));
    for (uint32_t next = 0; next < walk.found.count; next++) {
        const entity *whole = entity_at(module, walk.found.items[next]);
        for (uint32_t i = 0; i < entity_part_count(whole); i++)
            reach(&walk, entity_part(whole, i));
    }
    return walk.found;
}

/* Which execution models the entry points have, as bits for the first 31 and one for all the rest. */
static uint32_t execution_models(const plait_module *module)
{
    const spirv_module *spirv = spirv_module_of(module);
    uint32_t models = 0;
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        if (spirv->declared.items[i].section != SECTION_ENTRY_POINTS)
            continue;
        const entity *entry = entity_at(module, spirv->declared.items[i].entity);
        models |=
            1u << (entry->code == SpvOpEntryPoint ? MIN(spirv_word_of(module, entry->children[0]), 31) : 31);
    }
    return models;
}

/* Where only stages before the geometry shader can be writing them, these take capabilities of their own. */
static void apply_layer_rule(requirement_scanner *scanner, const entity *variable)
{
    uint32_t built_in;
    if (variable->code != SpvOpVariable ||
        entity_at(scanner->module, variable->type)->extent != SpvStorageClassOutput ||
        !spirv_decoration_value(scanner->module, variable->decorations, SpvDecorationBuiltIn, &built_in) ||
        (built_in != SpvBuiltInLayer && built_in != SpvBuiltInViewportIndex))
        return;
    const spirv_environment *environment = spirv_environment_of(scanner->module);
    if (environment->version < 5 ||
        spirv_has_capability(environment, SpvCapabilityShaderViewportIndexLayerEXT))
        require(scanner, SpvCapabilityShaderViewportIndexLayerEXT);
    else
        require(scanner,
                built_in == SpvBuiltInLayer ? SpvCapabilityShaderLayer : SpvCapabilityShaderViewportIndex);
}

static void apply_module_rules(requirement_scanner *scanner, const u32_vector *entities)
{
    uint32_t models = execution_models(scanner->module);
    if (!models)
        require(scanner, SpvCapabilityLinkage);
    uint32_t early_stages = 1u << SpvExecutionModelVertex | 1u << SpvExecutionModelTessellationEvaluation;
    if (models & early_stages && !(models & (1u << SpvExecutionModelGeometry | 1u << 31)))
        for (uint32_t i = 0; i < entities->count; i++)
            apply_layer_rule(scanner, entity_at(scanner->module, entities->items[i]));

    uint32_t device_scope = SpvCapabilityVulkanMemoryModelDeviceScope;
    if (capability_in(&scanner->found.possible, device_scope) &&
        spirv_environment_of(scanner->module)->memory_model == SpvMemoryModelVulkan)
        require(scanner, device_scope);
    feature_remove(&scanner->found.possible, spirv_capability_index(device_scope));
}

spirv_requirements spirv_module_requirements(worker *self, plait_module *module)
{
    arena memory = {0};
    requirement_scanner scanner = {.module = module, .memory = &memory};
    u32_vector entities = gather_from_code(self, module, &scanner.found, &memory);
    for (uint32_t i = 0; i < entities.count; i++)
        scan_entity(&scanner, entity_at(module, entities.items[i]));
    apply_module_rules(&scanner, &entities);
    arena_free(&memory);
    return scanner.found;
}
