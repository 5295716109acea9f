/* Removes debug information, or whatever is non-semantic. Strings and imports need no tracing: they leave the
 * list of declarations, and the writer declares again those that something still uses. */
#include "passes/remap_module.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"
#include "spirv/locations.h"
#include "spirv/passes/passes.h"

typedef struct {
    bool (*strips_set)(spirv_set set);
    bool strips_names; /* and sources and lines */
} strip_policy;

static bool is_stripped_record(const plait_module *module, const strip_policy *policy, plait_ref ref)
{
    return spirv_entity_code(module, ref) == SpvOpExtInst &&
           policy->strips_set(spirv_record_set(entity_at(module, ref)));
}

static plait_ref stripped_location(plait_module *module, const strip_policy *policy, plait_ref location)
{
    if (!ref_is_entity(location))
        return location;
    spirv_location split = spirv_location_parts(module, location);
    for (int i = 0; i < LOCATION_PART_COUNT; i++)
        if (policy->strips_names || is_stripped_record(module, policy, split.parts[i]))
            split.parts[i] = 0;
    return spirv_location_make(module, split);
}

static bool is_stripped_op(const plait_body *body, const strip_policy *policy, plait_ref op)
{
    uint32_t code = node_at(body, op)->code;
    if (code == SPIRV_CODE_NON_SEMANTIC)
        return policy->strips_set((spirv_set)entity_at(body->module, op_operand(body, op, 0))->extent);
    return code >= SPIRV_CODE_FIRST_INSTRUCTION &&
           policy->strips_set((spirv_set)spirv_instruction_of(code)->set);
}

static void strip_body(plait_rewriter *rewriter, const strip_policy *policy)
{
    plait_body *body = rewriter->body;
    FOR_EACH_NODE(node, body) {
        if (is_stripped_op(body, policy, node)) {
            rewriter_erase(rewriter, node);
            continue;
        }
        plait_ref location = stripped_location(body->module, policy, node_at(body, node)->location);
        if (location != node_at(body, node)->location)
            rewriter_set_location(rewriter, node, location);
        if (policy->strips_names && node_at(body, node)->name)
            rewriter_set_name(rewriter, node, 0);
    }
    for (plait_block block = 1; policy->strips_names && block < body_block_limit(body); block++) {
        rewriter->changed |= block_at(body, block)->name != 0;
        block_at(body, block)->name = 0;
    }
}

static bool is_stripped_declaration(const plait_module *module, const strip_policy *policy,
                                    const spirv_declaration *declaration)
{
    const entity *declared = entity_at(module, declaration->entity);
    if (declaration->section == SECTION_SOURCES || declaration->section == SECTION_PROCESSES)
        return policy->strips_names;
    if (declaration->section == SECTION_IMPORTS)
        return policy->strips_set((spirv_set)declared->extent);
    return is_stripped_record(module, policy, declaration->entity);
}

static bool strip_declarations(plait_module *module, const strip_policy *policy)
{
    spirv_module *spirv = spirv_module_of(module);
    bool changed = false;
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        spirv_declaration *declaration = &spirv->declared.items[i], old = *declaration;
        declaration->location = stripped_location(module, policy, old.location);
        if (policy->strips_names)
            declaration->name = 0;
        if (is_stripped_declaration(module, policy, &old))
            declaration->entity = 0;
        changed |= memcmp(declaration, &old, sizeof old) != 0;
    }
    spirv_remove_blank_declarations(module);
    spirv_refresh(module);
    return changed;
}

static bool is_on_root(plait_pass_state *state)
{
    const plait_body *body = plait_pass_anchor(state);
    return body == module_root(body->module);
}

/* These passes see every body, so no anchor keeps them from other formats. */
static bool strip(plait_pass_state *state, strip_policy policy)
{
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    if (rewriter->body->module->format != &spirv_format) {
        if (is_on_root(state))
            plait_report(state, PLAIT_ERROR, 0, "only SPIR-V can be stripped");
        return !is_on_root(state);
    }
    strip_body(rewriter, &policy);
    if (is_on_root(state))
        rewriter->changed |= strip_declarations(rewriter->body->module, &policy);
    return true;
}

static plait_pass_result strip_debug(plait_pass_state *state)
{
    strip_policy policy = {spirv_set_is_debug_info, .strips_names = true};
    return strip(state, policy) ? pass_outcome(state) : PLAIT_FAILED;
}

static bool is_semantic_decoration(const uint32_t *instruction, const void *context)
{
    (void)context;
    uint32_t kind = decoration_kind(instruction);
    return !is_auxiliary_record(instruction) &&
           (kind < SpvDecorationCounterBuffer || kind > SpvDecorationUserTypeGOOGLE);
}

static void strip_decorations(plait_pass_state *state, plait_module *module)
{
    u32_vector pairs = {0};
    for (uint32_t index = 0, limit = entity_index_limit(module); index < limit; index++) {
        plait_ref old = ref_make(REF_ENTITY, index);
        if (!entity_at(module, old) || entity_at(module, old)->code != SPIRV_ENTITY_DECORATIONS)
            continue;
        VECTOR_PUSH(pass_scratch(state), &pairs, old);
        VECTOR_PUSH(pass_scratch(state), &pairs,
                    spirv_filter_decorations(module, old, is_semantic_decoration, NULL));
    }
    entity_remap remap = remap_begin(module, module, pass_scratch(state));
    for (uint32_t i = 0; i < pairs.count; i += 2)
        (pairs.items[i + 1] ? remap_merge : remap_replace)(&remap, pairs.items[i], pairs.items[i + 1]);
    remap_module(pass_worker(state), state, &remap);
}

static bool has_string_decoration(const plait_module *module, plait_ref decorations)
{
    word_span words = spirv_decoration_words(module, decorations);
    FOR_EACH_INSTRUCTION(instruction, words) {
        uint32_t opcode = instruction_opcode(instruction);
        if ((opcode == SpvOpDecorateString || opcode == SpvOpMemberDecorateString) &&
            is_semantic_decoration(instruction, NULL))
            return true;
    }
    return false;
}

static bool keeps_string_decorations(const plait_module *module)
{
    for (uint32_t index = 0; index < entity_index_limit(module); index++) {
        const entity *each = entity_at(module, ref_make(REF_ENTITY, index));
        if (each && each->code == SPIRV_ENTITY_DECORATIONS && has_string_decoration(module, entity_ref(each)))
            return true;
    }
    return false;
}

static bool is_stripped_extension(const plait_module *module, text_span name)
{
    return text_is(name, "SPV_KHR_non_semantic_info") || text_is(name, "SPV_GOOGLE_hlsl_functionality1") ||
           text_is(name, "SPV_GOOGLE_user_type") ||
           (text_is(name, "SPV_GOOGLE_decorate_string") && !keeps_string_decorations(module));
}

static bool strip_extensions(plait_module *module)
{
    spirv_module *spirv = spirv_module_of(module);
    uint32_t count = spirv->declared.count;
    for (spirv_declaration *each = spirv->declared.items; each < spirv->declared.items + count; each++)
        if (each->section == SECTION_EXTENSIONS &&
            is_stripped_extension(module, spirv_text_of(module, each->entity)))
            each->entity = 0;
    spirv_remove_blank_declarations(module);
    spirv_refresh(module);
    return spirv->declared.count != count;
}

static plait_pass_result strip_non_semantic(plait_pass_state *state)
{
    if (!strip(state, (strip_policy){.strips_set = spirv_set_is_non_semantic}))
        return PLAIT_FAILED;
    if (is_on_root(state)) {
        plait_module *module = plait_pass_anchor(state)->module;
        strip_decorations(state, module);
        plait_pass_rewriter(state)->changed |= strip_extensions(module);
    }
    return pass_outcome(state);
}

const plait_pass_info spirv_strip_debug_pass = {
    .name = "spirv-strip-debug",
    .summary = "Remove names, lines, sources and the instructions of the debug information sets",
    .each_body = true,
    .run = strip_debug,
};

const plait_pass_info spirv_strip_non_semantic_pass = {
    .name = "spirv-strip-non-semantic",
    .summary = "Remove HLSL's reflection decorations and the instructions of every non-semantic set",
    .each_body = true,
    .run = strip_non_semantic,
};
