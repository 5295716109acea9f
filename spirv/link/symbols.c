/* Resolves symbols by their linkage names. An export beats a LinkOnceODR definition, and the first of those
 * beats the later ones. */
#include "spirv/link/linker.h"

#include "spirv/text/name_table.h"

typedef struct {
    link_symbol *symbol;
    text_span name;
    uint32_t linkage; /* a LinkageType */
    uint32_t number;  /* of its name */
} linked_symbol;

typedef struct {
    spirv_linker *linker;
    plait_module *module;
    name_table names;
    VECTOR(linked_symbol) all;
    const linked_symbol **chosen; /* by name: its definition, or else its first import */
} resolver;

static void list_linked_symbols(resolver *self)
{
    FOR_EACH_UNIT(unit, self->linker) {
        FOR_EACH_ITEM(symbol, &unit->symbols) {
            linked_symbol linked = {.symbol = symbol};
            if (!spirv_linkage(self->module, symbol->state.attributes, &linked.linkage, &linked.name))
                continue;
            linked.number = name_table_intern(&self->names, linked.name, name_hash(linked.name));
            VECTOR_PUSH(&self->linker->memory, &self->all, linked);
        }
    }
}

static int strength(const linked_symbol *linked)
{
    return linked->linkage == SpvLinkageTypeExport ? 2 : linked->linkage != SpvLinkageTypeImport;
}

static const entity *type_of(const resolver *self, const link_symbol *symbol)
{
    return entity_at(self->module, entity_at(self->module, symbol->operands[0])->type);
}

static bool is_function(const link_symbol *symbol)
{
    return symbol->state.code == SPIRV_CODE_FUNCTION;
}

static bool is_built_in(const resolver *self, const link_symbol *symbol)
{
    return spirv_find_decoration(self->module, symbol->state.attributes, SpvDecorationBuiltIn);
}

static bool have_same_type(const resolver *self, plait_ref a, plait_ref b)
{
    return link_type_class(self->linker, a) == link_type_class(self->linker, b);
}

/* Whether a cast makes the one of the other. A logical pointer cannot be cast. */
static bool are_like_pointers(const resolver *self, plait_ref a, plait_ref b)
{
    const entity *first = entity_at(self->module, a), *second = entity_at(self->module, b);
    uint32_t model = spirv_environment_of(self->module)->addressing_model;
    return first->kind == TYPE_POINTER && second->kind == TYPE_POINTER && first->extent == second->extent &&
           (model == SpvAddressingModelPhysical32 || model == SpvAddressingModelPhysical64 ||
            first->extent == SpvStorageClassPhysicalStorageBuffer);
}

typedef enum {
    FITS,
    FITS_WITH_CASTS,
    DIFFERS
} fit;

/* Describes the first difference of the worst kind. */
static fit compare_signatures(const resolver *self, const entity *own, const entity *other,
                              buffer *difference)
{
    if (own->extent != other->extent) {
        buffer_printf(difference, "it has %u parameters here and %u there", own->extent, other->extent);
        return DIFFERS;
    }
    fit worst = FITS;
    uint32_t place = 0;
    for (uint32_t i = 0; i < own->child_count; i++) {
        plait_ref a = own->children[i], b = other->children[i];
        fit each = have_same_type(self, a, b)      ? FITS
                   : are_like_pointers(self, a, b) ? FITS_WITH_CASTS
                                                   : DIFFERS;
        place = each > worst ? i : place;
        worst = MAX(worst, each);
    }
    if (place == own->extent)
        buffer_append_string(difference, "its result has another type");
    else
        buffer_printf(difference, "parameter %u has another type", place + 1);
    if (worst == FITS_WITH_CASTS)
        buffer_append_string(difference, " of pointer; --allow-pointer-mismatch casts it");
    return worst;
}

static bool has_decorations_of(const plait_module *module, plait_ref own, plait_ref other)
{
    word_span wanted = spirv_decoration_words(module, other), all = spirv_decoration_words(module, own);
    FOR_EACH_INSTRUCTION(each, wanted) {
        bool is_found = decoration_kind(each) == SpvDecorationLinkageAttributes;
        FOR_EACH_INSTRUCTION(candidate, all)
            is_found |=
                candidate[0] == each[0] && !memcmp(candidate, each, instruction_length(each) * sizeof *each);
        if (!is_found)
            return false;
    }
    return true;
}

static fit differs(buffer *difference, const char *how)
{
    difference->size = 0;
    buffer_append_string(difference, how);
    return DIFFERS;
}

static fit compare(const resolver *self, const link_symbol *own, const link_symbol *other, buffer *difference)
{
    if (is_function(own) != is_function(other))
        return differs(difference, is_function(own) ? "it is a function here and a variable there"
                                                    : "it is a variable here and a function there");
    const entity *own_type = type_of(self, own), *other_type = type_of(self, other);
    fit types = FITS;
    if (!have_same_type(self, entity_ref(own_type), entity_ref(other_type)))
        types = is_function(own) ? compare_signatures(self, own_type, other_type, difference)
                                 : differs(difference, "it has another type");
    if (types != DIFFERS &&
        !(has_decorations_of(self->module, own->state.attributes, other->state.attributes) &&
          has_decorations_of(self->module, other->state.attributes, own->state.attributes)))
        return differs(difference, "it has other decorations");
    return types;
}

static void replace(resolver *self, link_symbol *symbol, const link_symbol *definition)
{
    symbol->is_replaced = true;
    remap_merge(&self->linker->remap, symbol->operands[0], definition->operands[0]);
}

/* Imports that stay unresolved become one where they can. */
static void join(resolver *self, const linked_symbol *linked, const linked_symbol *chosen)
{
    spirv_linker *linker = self->linker;
    buffer difference = {0};
    fit verdict = compare(self, linked->symbol, chosen->symbol, &difference);
    if (verdict == FITS || (verdict == FITS_WITH_CASTS && linker->options->allow_pointer_mismatch)) {
        linker->has_pointer_mismatch |= verdict == FITS_WITH_CASTS;
        replace(self, linked->symbol, chosen->symbol);
    } else if (strength(chosen)) {
        link_report(linker, PLAIT_ERROR, linked->symbol->unit,
                    "symbol '%.*s' does not match its definition in %s: %s", TEXT_ARGUMENTS(linked->name),
                    chosen->symbol->unit->file_name, buffer_string(&difference));
    }
    buffer_free(&difference);
}

static void resolve(resolver *self, const linked_symbol *linked)
{
    const linked_symbol *chosen = self->chosen[linked->number];
    const link_unit *unit = linked->symbol->unit;
    if (!strength(chosen) && !self->linker->options->allow_partial_linkage &&
        !is_built_in(self, linked->symbol))
        link_report(self->linker, PLAIT_ERROR, unit, "unresolved symbol '%.*s': no input exports it",
                    TEXT_ARGUMENTS(linked->name));
    else if (linked != chosen && linked->linkage == SpvLinkageTypeExport)
        link_report(self->linker, PLAIT_ERROR, unit, "duplicate symbol '%.*s': %s exports it too",
                    TEXT_ARGUMENTS(linked->name), chosen->symbol->unit->file_name);
    else if (linked != chosen)
        join(self, linked, chosen);
}

/* An entry point may reach only one variable for each built-in, whichever inputs its functions come from. */
static void join_built_ins(resolver *self)
{
    hash_map first_by_key = {0};
    VECTOR(const link_symbol *) firsts = {0};
    FOR_EACH_UNIT(unit, self->linker) {
        FOR_EACH_ITEM(symbol, &unit->symbols) {
            uint32_t linkage;
            if (symbol->state.code != SPIRV_CODE_GLOBAL_VARIABLE || symbol->state.operand_count > 2 ||
                !is_built_in(self, symbol) ||
                spirv_linkage(self->module, symbol->state.attributes, &linkage, NULL))
                continue;
            uint64_t type = link_type_class(self->linker, entity_ref(type_of(self, symbol)));
            uint32_t *first =
                hash_map_at(&self->linker->memory, &first_by_key, type << 32 | symbol->state.attributes);
            if (!*first) {
                VECTOR_PUSH(&self->linker->memory, &firsts, symbol);
                *first = firsts.count;
            } else if (firsts.items[*first - 1]->unit != unit) {
                replace(self, symbol, firsts.items[*first - 1]);
            }
        }
    }
}

void link_symbols(spirv_linker *linker)
{
    resolver self = {.linker = linker, .module = linker->module};
    list_linked_symbols(&self);
    self.chosen = ARENA_ZEROED(&linker->memory, const linked_symbol *, self.names.names.count + 1);
    FOR_EACH_ITEM(linked, &self.all)
        if (!self.chosen[linked->number] || strength(linked) > strength(self.chosen[linked->number]))
            self.chosen[linked->number] = linked;
    FOR_EACH_ITEM(linked, &self.all)
        resolve(&self, linked);
    join_built_ins(&self);
    name_table_free(&self.names);
}

void link_drop_exports(spirv_linker *linker)
{
    plait_body *root = module_root(linker->module);
    FOR_EACH_OP(op, root, spirv_root_block(root)) {
        plait_ref *attributes = &node_at(root, op)->attributes;
        uint32_t linkage;
        if (spirv_linkage(linker->module, *attributes, &linkage, NULL) && linkage != SpvLinkageTypeImport)
            *attributes = spirv_remove_linkage(linker->module, *attributes);
    }
}
