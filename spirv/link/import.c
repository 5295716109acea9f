/* Brings one input into the linker's target: its entities, bodies, names and declarations. */
#include "spirv/link/linker.h"

#include "ir/storage.h"

typedef struct {
    entity_remap remap;
    link_unit *unit;
} importer;

static void list_symbols(link_unit *unit, const plait_module *input)
{
    const plait_body *root = module_root(input);
    VECTOR_RESERVE(NULL, &unit->symbols, body_weight(root));
    FOR_EACH_OP(op, root, spirv_root_block(root)) {
        const ir_node *node = node_at(root, op);
        assert(node->operand_count <= MOST_SYMBOL_OPERANDS);
        link_symbol symbol = {.state = {.code = node->code,
                                        .flags = node->flags,
                                        .attributes = node->attributes,
                                        .location = node->location,
                                        .name = node->name,
                                        .operand_count = node->operand_count},
                              .body = op_body(root, op),
                              .unit = unit};
        copy_bytes(symbol.operands, op_operands(root, op), node->operand_count * sizeof(plait_ref));
        VECTOR_PUSH(NULL, &unit->symbols, symbol);
    }
}

/* Names hold their old target's id, so hardly two are equal and interning them would gain nothing. */
static uint32_t import_name(const entity_remap *remap, uint32_t key)
{
    if (!key)
        return 0;
    word_span names = spirv_names(remap->source, key);
    entity_key copy = {.code = SPIRV_ENTITY_NAMES,
                       .data = names.words,
                       .data_size = names.count * (uint32_t)sizeof(uint32_t)};
    return entity_ref(entity_create_nominal(remap->target, &copy));
}

/* An offset into the input means nothing in the target. */
static plait_ref import_location(const entity_remap *remap, plait_ref location)
{
    return ref_is_entity(location) ? remap_image(remap, location) : 0;
}

static plait_body *import_body(const entity_remap *remap, const plait_body *source)
{
    plait_body *body = body_clone_into(remap->target, source);
    remap_body(remap, body);
    FOR_EACH_NODE(each, body) {
        ir_node *node = node_at(body, each);
        node->name = import_name(remap, node->name);
        node->location = ref_is_entity(node->location) ? node->location : 0;
    }
    for (plait_block block = 1; block < body_block_limit(body); block++)
        block_at(body, block)->name = import_name(remap, block_at(body, block)->name);
    return body;
}

static uint64_t weigh_symbol(void *context, size_t index)
{
    const plait_body *body = ((const importer *)context)->unit->symbols.items[index].body;
    return 1 + (body ? body_weight(body) : 0);
}

static void import_symbols(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const importer *state = context;
    const entity_remap *remap = &state->remap;
    for (size_t i = begin; i < end; i++) {
        link_symbol *symbol = &state->unit->symbols.items[i];
        for (uint32_t j = 0; j < symbol->state.operand_count; j++)
            symbol->operands[j] = remap_image(remap, symbol->operands[j]);
        symbol->state.attributes = remap_image(remap, symbol->state.attributes);
        symbol->state.location = import_location(remap, symbol->state.location);
        symbol->state.name = import_name(remap, symbol->state.name);
        if (symbol->body)
            symbol->body = import_body(remap, symbol->body);
    }
}

/* No other thread can see the new symbols yet. */
static void import_names_of_symbols(const entity_remap *remap)
{
    for (uint32_t index = 0; index < remap->limit; index++) {
        const entity *old = entity_at(remap->source, ref_make(REF_ENTITY, index));
        if (old && old->kind == ENTITY_SYMBOL)
            ((entity *)entity_at(remap->target, remap->images[index]))->extent =
                import_name(remap, old->extent);
    }
}

static void import_unit(worker *self, link_unit *unit, const plait_module *input, plait_module *target)
{
    arena_mark mark = arena_save(worker_scratch(self));
    importer state = {remap_begin(input, target, worker_scratch(self)), unit};
    remap_settle(&state.remap);
    import_names_of_symbols(&state.remap);
    FOR_EACH_ITEM(declaration, &unit->declared) {
        declaration->entity = remap_image(&state.remap, declaration->entity);
        declaration->location = import_location(&state.remap, declaration->location);
        declaration->name = import_name(&state.remap, declaration->name);
    }
    parallel_for(self, &(parallel_range){unit->symbols.count, weigh_symbol, import_symbols, &state});
    arena_restore(worker_scratch(self), mark);
}

/* The bodies live on in the unit. */
static void empty_root(plait_module *module)
{
    plait_body *root = module_root(module);
    body_release_arrays(root);
    root->first_region = 0;
    body_append_block(root, body_append_region(root, 0));
    spirv_module_of(module)->declared.count = 0;
}

void spirv_linker_add(worker *self, spirv_linker *linker, uint32_t index, const plait_module *input)
{
    const spirv_module *spirv = spirv_module_of(input);
    link_unit *unit = &linker->units[index];
    unit->file_name = memory_copy_text(input->file_name, strlen(input->file_name));
    unit->version = spirv->environment.version;
    VECTOR_RESERVE(NULL, &unit->declared, spirv->declared.count);
    unit->declared.count = spirv->declared.count;
    copy_bytes(unit->declared.items, spirv->declared.items,
               spirv->declared.count * sizeof(spirv_declaration));
    list_symbols(unit, input);
    if (input == linker->module)
        empty_root(linker->module);
    else
        import_unit(self, unit, input, linker->module);
}
