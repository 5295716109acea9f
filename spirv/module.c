/* Creates modules, and keeps their lists of declarations and their names. */
#include "spirv/module.h"

#include "ir/build.h"
#include "spirv/descriptions.h"
#include "spirv/entities.h"
#include "spirv/grammar/operands.h"

plait_module *spirv_module_create(const char *file_name, size_t expected_entities)
{
    plait_module *module =
        module_create(&spirv_format, spirv_descriptions, SPIRV_CODE_COUNT, file_name, expected_entities);
    spirv_module *spirv = module->format_data = memory_zeroed(1, sizeof *spirv);
    spirv->id_bound_limit = SPIRV_PORTABLE_ID_BOUND;
    spirv->environment = spirv_environment_begin(0);
    plait_body *root = module_create_root(module, SPIRV_CODE_MODULE, 0, 0);
    body_append_block(root, body_append_region(root, 0));
    return module;
}

void spirv_module_release(plait_module *module)
{
    spirv_module *spirv = spirv_module_of(module);
    free(spirv->declared.items);
    free(spirv->entry_symbols.words);
    free(spirv);
}

spirv_section spirv_section_of_opcode(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpCapability:
    case SpvOpConditionalCapabilityINTEL:
        return SECTION_CAPABILITIES;
    case SpvOpExtension:
    case SpvOpConditionalExtensionINTEL:
        return SECTION_EXTENSIONS;
    case SpvOpExtInstImport:
        return SECTION_IMPORTS;
    case SpvOpMemoryModel:
        return SECTION_MEMORY_MODEL;
    case SpvOpSamplerImageAddressingModeNV:
        return SECTION_IMAGE_ADDRESSING;
    case SpvOpEntryPoint:
    case SpvOpConditionalEntryPointINTEL:
        return SECTION_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return SECTION_EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SECTION_SOURCES;
    case SpvOpModuleProcessed:
        return SECTION_PROCESSES;
    case SpvOpGraphEntryPointARM:
    case SpvOpGraphARM:
    case SpvOpGraphInputARM:
    case SpvOpGraphSetOutputARM:
    case SpvOpGraphEndARM:
        return SECTION_TRAILER;
    default:
        return SECTION_GLOBALS;
    }
}

void spirv_declare(plait_module *module, plait_ref declared, uint32_t name)
{
    spirv_section section = spirv_section_of_opcode(entity_at(module, declared)->code);
    VECTOR_PUSH(NULL, &spirv_module_of(module)->declared,
                (spirv_declaration){.entity = declared, .name = name, .section = section});
}

void spirv_remove_blank_declarations(plait_module *module)
{
    spirv_module *spirv = spirv_module_of(module);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        if (spirv->declared.items[i].entity)
            spirv->declared.items[kept++] = spirv->declared.items[i];
    spirv->declared.count = kept;
}

static void note_entry_symbols(spirv_module *spirv, const entity *entry_point)
{
    for (uint32_t i = 0; i < entry_point->child_count; i++)
        if (ref_is_entity(entry_point->children[i]))
            bitset_add(&spirv->entry_symbols, ref_index(entry_point->children[i]));
}

void spirv_refresh(plait_module *module)
{
    spirv_module *spirv = spirv_module_of(module);
    spirv->environment = spirv_environment_begin(spirv->environment.version);
    memset(spirv->imports, 0, sizeof spirv->imports);
    free(spirv->entry_symbols.words);
    uint32_t limit = entity_index_limit(module);
    spirv->entry_symbols = (bitset){memory_zeroed(bitset_word_count(limit) + 1, sizeof(uint64_t)), limit};

    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        const spirv_declaration *declaration = &spirv->declared.items[i];
        if (declaration->section > SECTION_EXECUTION_MODES)
            continue;
        const entity *declared = entity_at(module, declaration->entity);
        if (declaration->section == SECTION_IMPORTS && !spirv->imports[declared->extent])
            spirv->imports[declared->extent] = declaration->entity;
        if (declaration->section == SECTION_ENTRY_POINTS)
            note_entry_symbols(spirv, declared);
        spirv_environment_add(&spirv->environment, module, declared);
    }
    spirv_environment_finish(&spirv->environment);
}

plait_ref spirv_import_of(plait_module *module, spirv_set set)
{
    plait_ref import = spirv_module_of(module)->imports[set];
    if (LIKELY(import))
        return import;
    plait_ref name = spirv_text(module, text_of(spirv_strings + spirv_sets[set].name));
    return spirv_entity(module, &(spirv_form){.opcode = SpvOpExtInstImport, .operands = &name, .count = 1});
}

word_span spirv_names(const plait_module *module, uint32_t key)
{
    if (!key)
        return (word_span){0};
    if (ref_is_entity(key)) {
        const entity *names = entity_at(module, key);
        return (word_span){entity_data(names), names->data_size / (uint32_t)sizeof(uint32_t)};
    }
    word_span input = spirv_module_of(module)->input;
    const uint32_t *first = input.words + key, *end = first;
    do
        end += instruction_length(end);
    while (end != input.words + input.count &&
           (instruction_opcode(end) == SpvOpName || instruction_opcode(end) == SpvOpMemberName) &&
           end[1] == first[1]);
    return (word_span){first, (uint32_t)(end - first)};
}

text_span spirv_name_text(const plait_module *module, uint32_t key)
{
    word_span names = spirv_names(module, key);
    FOR_EACH_INSTRUCTION(name, names)
        if (instruction_opcode(name) == SpvOpName)
            return spirv_string_at(name + 2, instruction_length(name) - 2);
    return text_of("");
}

uint32_t spirv_names_key(plait_module *module, word_span instructions)
{
    entity_key key = {.code = SPIRV_ENTITY_NAMES,
                      .data = instructions.words,
                      .data_size = instructions.count * (uint32_t)sizeof(uint32_t)};
    return instructions.count ? entity_intern(module, &key) : 0;
}

uint32_t spirv_name_key(plait_module *module, text_span name)
{
    size_t length = MIN(name.length, (SPIRV_MAX_INSTRUCTION_WORDS - 2) * sizeof(uint32_t) - 1);
    uint32_t count = 2 + string_word_count(length);
    uint32_t *words = memory_zeroed(count, sizeof *words);
    words[0] = instruction_head(SpvOpName, count);
    copy_bytes(words + 2, name.bytes, length);
    uint32_t key = spirv_names_key(module, (word_span){words, count});
    free(words);
    return key;
}
