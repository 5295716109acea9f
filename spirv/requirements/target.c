/* The table of target environments, and the check against one. The check looks at the module's requirements
 * as a whole, and goes through its instructions one by one only to say where a fault comes from. */
#include "spirv/requirements/target.h"

#include "ir/query.h"
#include "spirv/descriptions.h"
#include "spirv/entities.h"
#include "spirv/requirements/gather.h"

/* Groups of capabilities that an environment lacks, unless the module declares an extension that brings one.
 */
enum {
    OUTSIDE_VULKAN = 1 << 0,
    OUTSIDE_OPENGL = 1 << 1,
    OUTSIDE_OPENCL = 1 << 2,
    OUTSIDE_OPENCL_1 = 1 << 3,
    OUTSIDE_EMBEDDED = 1 << 4
};

static const struct {
    uint16_t capability;
    uint8_t groups;
} restricted[] = {
    {SpvCapabilityKernel, OUTSIDE_VULKAN | OUTSIDE_OPENGL},
    {SpvCapabilityAddresses, OUTSIDE_VULKAN | OUTSIDE_OPENGL},
    {SpvCapabilityAtomicStorage, OUTSIDE_VULKAN},
    {SpvCapabilitySampledRect, OUTSIDE_VULKAN},
    {SpvCapabilityGroups, OUTSIDE_VULKAN | OUTSIDE_OPENCL_1},
    {SpvCapabilityShader, OUTSIDE_OPENCL},
    {SpvCapabilityPipes, OUTSIDE_OPENCL_1},
    {SpvCapabilityDeviceEnqueue, OUTSIDE_OPENCL_1},
    {SpvCapabilityGenericPointer, OUTSIDE_OPENCL_1},
    {SpvCapabilityImageReadWrite, OUTSIDE_OPENCL_1},
    {SpvCapabilityInt64, OUTSIDE_EMBEDDED},
};

static const spirv_target targets[] = {
    {"spv1.0", 0, .lacks = 0},
    {"spv1.1", 1, .lacks = 0},
    {"spv1.2", 2, .lacks = 0},
    {"spv1.3", 3, .lacks = 0},
    {"spv1.4", 4, .lacks = 0},
    {"spv1.5", 5, .lacks = 0},
    {"spv1.6", 6, .lacks = 0},
    {"vulkan1.0", 0, .lacks = OUTSIDE_VULKAN},
    {"vulkan1.1", 3, .lacks = OUTSIDE_VULKAN},
    {"vulkan1.1spv1.4", 4, .lacks = OUTSIDE_VULKAN},
    {"vulkan1.2", 5, .lacks = OUTSIDE_VULKAN},
    {"vulkan1.3", 6, .lacks = OUTSIDE_VULKAN},
    {"vulkan1.4", 6, .lacks = OUTSIDE_VULKAN},
    {"opencl1.2", 0, .lacks = OUTSIDE_OPENCL | OUTSIDE_OPENCL_1},
    {"opencl1.2embedded", 0, .lacks = OUTSIDE_OPENCL | OUTSIDE_OPENCL_1 | OUTSIDE_EMBEDDED},
    {"opencl2.0", 0, .lacks = OUTSIDE_OPENCL},
    {"opencl2.0embedded", 0, .lacks = OUTSIDE_OPENCL | OUTSIDE_EMBEDDED},
    {"opencl2.1", 0, .lacks = OUTSIDE_OPENCL},
    {"opencl2.1embedded", 0, .lacks = OUTSIDE_OPENCL | OUTSIDE_EMBEDDED},
    {"opencl2.2", 2, .lacks = OUTSIDE_OPENCL},
    {"opencl2.2embedded", 2, .lacks = OUTSIDE_OPENCL | OUTSIDE_EMBEDDED},
    {"opengl4.0", 0, .lacks = OUTSIDE_OPENGL},
    {"opengl4.1", 0, .lacks = OUTSIDE_OPENGL},
    {"opengl4.2", 0, .lacks = OUTSIDE_OPENGL},
    {"opengl4.3", 0, .lacks = OUTSIDE_OPENGL},
    {"opengl4.5", 0, .lacks = OUTSIDE_OPENGL},
};

const spirv_target *spirv_target_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}

void spirv_list_targets(buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", targets[i].name);
}

typedef struct {
    plait_module *module;
    const spirv_target *target; /* NULL to look only for what the module's own version has removed */
    spirv_features declared;
    spirv_feature_set lacking; /* and not yet reported */
    uint32_t version_limit;    /* rises as versions are reported */
    uint32_t version_floor;    /* falls likewise */
    spirv_requirements seen;
    plait_diagnostics *out;
} target_check;

/* Appends the next thing in `requirements` that is beyond the target and has not been reported, if any. */
static bool describe_fault(target_check *self, const spirv_requirements *requirements, buffer *text)
{
    uint32_t version = spirv_environment_of(self->module)->version;
    spirv_solution solution = spirv_solve(requirements, &self->declared, version);
    spirv_feature_set needed = capability_closure(solution.features.capabilities);
    FOR_EACH_FEATURE(index, &needed) {
        if (!feature_has(&self->lacking, index))
            continue;
        feature_remove(&self->lacking, index);
        buffer_printf(text, "needs the capability %s, which %s does not have",
                      spirv_enumerant_name(spirv_capability_at(index)), self->target->name);
        return true;
    }
    if (solution.lowest_version > self->version_limit) {
        self->version_limit = solution.lowest_version;
        buffer_printf(text, "needs SPIR-V 1.%u, but %s has only 1.%u", solution.lowest_version,
                      self->target->name, self->target->minor_version);
        return true;
    }
    if (solution.highest_version < self->version_floor) {
        self->version_floor = 0;
        buffer_printf(text, "uses what SPIR-V has only up to 1.%u, but the module is 1.%u",
                      solution.highest_version, version);
        return true;
    }
    return false;
}

/* Only what is new can hold a new fault, which spares most instructions the solver. */
static bool adds_to_seen(target_check *self, const spirv_requirements *requirements)
{
    spirv_requirements before = self->seen;
    requirements_unite(&self->seen, requirements);
    return memcmp(before.rows, self->seen.rows, sizeof before.rows) != 0 ||
           memcmp(&before.certain, &self->seen.certain, sizeof before.certain) != 0 ||
           before.first_version != self->seen.first_version;
}

/* The function's own name, that of its entry point, or else its place among the functions. */
static text_span function_name(const plait_body *function, buffer *storage)
{
    const plait_module *module = function->module;
    symbol_definition definition = module->format->symbol(function->parent, function->anchor);
    if (definition.name.length)
        return definition.name;
    const spirv_module *spirv = spirv_module_of(module);
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        const entity *declared = entity_at(module, spirv->declared.items[i].entity);
        if (declared->code == SpvOpEntryPoint && declared->children[1] == definition.symbol)
            return spirv_text_of(module, declared->children[2]);
    }
    uint32_t number = 0;
    for (plait_ref op = function->anchor; op; op = node_at(function->parent, op)->previous)
        number += op_body(function->parent, op) != NULL;
    buffer_printf(storage, "number %u", number);
    return (text_span){storage->bytes, storage->size};
}

/* `body` is NULL for an instruction outside the root's ops. */
static void report_faults(target_check *self, const spirv_requirements *requirements,
                          const spirv_instruction *instruction, const plait_body *body, plait_ref node)
{
    if (!adds_to_seen(self, requirements))
        return;
    buffer text = {0}, name = {0};
    for (; describe_fault(self, requirements, &text); text.size = name.size = 0) {
        source_place place = {.file = text_of(self->module->file_name)};
        if (body)
            place = self->module->format->locate(body, node);
        if (body && body != module_root(self->module))
            place.function = function_name(body, &name);
        diagnose(self->out, PLAIT_ERROR, &place, "%s %s", spirv_instruction_name(instruction),
                 buffer_string(&text));
    }
    buffer_free(&text);
    buffer_free(&name);
}

/* An op answers for its result type too. */
static void search_body(target_check *self, requirement_scanner *scanner, const plait_body *body)
{
    for (plait_ref op = 0; (op = body_next_op(body, op));) {
        scanner->found = (spirv_requirements){0};
        scanner->last_decorations = 0;
        scan_node(scanner, body, op);
        plait_ref type = node_at(body, op)->type;
        if (type) {
            scan_entity(scanner, entity_at(self->module, type));
            scan_entity(scanner, entity_at(self->module, type_scalar(self->module, type)));
        }
        report_faults(self, &scanner->found, spirv_instruction_of(node_at(body, op)->code), body, op);
    }
}

static void search_module(worker *self, target_check *check)
{
    arena memory = {0};
    requirement_scanner scanner = {.module = check->module, .memory = &memory};
    const plait_body *root = module_root(check->module);
    FOR_EACH_OP(op, root, spirv_root_block(root))
        if (op_body(root, op))
            search_body(check, &scanner, op_body(root, op));
    search_body(check, &scanner, root);

    u32_vector entities = gather_from_code(self, check->module, &scanner.found, &memory);
    for (uint32_t i = 0; i < entities.count; i++) {
        const entity *declared = entity_at(check->module, entities.items[i]);
        scanner.found = (spirv_requirements){0};
        scanner.last_decorations = 0;
        scan_entity(&scanner, declared);
        report_faults(check, &scanner.found, spirv_core_instruction(declared->code), NULL, 0);
    }
    arena_free(&memory);
}

static bool run_check(worker *self, target_check *check)
{
    spirv_requirements requirements = spirv_module_requirements(self, check->module);
    if (check->target)
        feature_unite(&requirements.certain.capabilities, &check->declared.capabilities);
    target_check trial = *check;
    buffer text = {0};
    bool is_faulty = describe_fault(&trial, &requirements, &text);
    if (is_faulty)
        search_module(self, check);
    source_place place = {.file = text_of(check->module->file_name)};
    for (text.size = 0; is_faulty && describe_fault(check, &requirements, &text); text.size = 0)
        diagnose(check->out, PLAIT_ERROR, &place, "the module as a whole %s", buffer_string(&text));
    buffer_free(&text);
    return !is_faulty;
}

bool spirv_check_target(worker *self, plait_module *module, const spirv_target *target,
                        plait_diagnostics *out)
{
    target_check check = {module, target, spirv_declared_features(module),
                          .version_limit = target->minor_version, .out = out};
    for (size_t i = 0; i < COUNT_OF(restricted); i++) {
        uint32_t index = spirv_capability_index(restricted[i].capability);
        if (restricted[i].groups & target->lacks &&
            !feature_has_any(&check.declared.extensions, capability_needs(index)->extensions))
            feature_add(&check.lacking, index);
    }
    if (target->lacks & OUTSIDE_VULKAN && !target->is_for_library)
        feature_add(&check.lacking, spirv_capability_index(SpvCapabilityLinkage));
    uint32_t version = spirv_environment_of(module)->version;
    check.version_floor = version;
    bool fits = run_check(self, &check);
    if (version <= check.version_limit)
        return fits;
    diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(module->file_name)},
             "the module is SPIR-V 1.%u, but %s has only 1.%u", version, target->name, target->minor_version);
    return false;
}

bool spirv_check_removed_features(worker *self, plait_module *module, plait_diagnostics *out)
{
    return run_check(self,
                     &(target_check){module, .declared = spirv_declared_features(module),
                                     .version_limit = UINT32_MAX,
                                     .version_floor = spirv_environment_of(module)->version, .out = out});
}
