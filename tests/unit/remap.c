/* Replacing entities, in types that are cyclic or very deep. */
#include "ir/remap.h"
#include "spirv/entities.h"
#include "spirv/module.h"

#include <criterion/criterion.h>

static plait_module *module;
static arena memory;
static plait_ref word, wide;

static void set_up(void)
{
    module = spirv_module_create("test", 0);
    word = spirv_integer_type(module, 32, false);
    wide = spirv_integer_type(module, 64, false);
}

static void tear_down(void)
{
    arena_free(&memory);
    module_destroy(module);
}

TestSuite(remap, .init = set_up, .fini = tear_down);

static plait_ref pointer_to(plait_ref type)
{
    return spirv_pointer_type(module, SpvStorageClassCrossWorkgroup, type);
}

/* struct node { payload; struct node *next; } */
static plait_ref list_of(plait_ref payload)
{
    entity *node = entity_create_nominal(
        module, &(entity_key){.kind = TYPE_STRUCT, .code = SpvOpTypeStruct, .extent = 2, .child_count = 2});
    node->children[0] = payload;
    node->children[1] = pointer_to(entity_ref(node));
    return entity_ref(node);
}

Test(remap, rebuilds_only_what_leads_to_a_replacement)
{
    plait_ref changing = list_of(word), staying = list_of(spirv_plain_type(module, SpvOpTypeBool));
    entity_remap remap = remap_begin(module, module, &memory);
    remap_replace(&remap, word, wide);
    remap_settle(&remap);

    cr_expect_eq(remap_image(&remap, staying), staying);
    cr_expect_eq(entity_at(module, changing)->children[0], word);
    const entity *image = entity_at(module, remap_image(&remap, changing));
    cr_expect_eq(image->children[0], wide);
    cr_expect_eq(image->children[1], pointer_to(entity_ref(image)));
    cr_expect_eq(remap_image(&remap, pointer_to(changing)), image->children[1]);
}

Test(remap, a_merged_entity_follows_its_twin_around_a_cycle)
{
    plait_ref first = list_of(word), second = list_of(word);
    ((entity *)entity_at(module, second))->children[1] = pointer_to(first);
    entity_remap remap = remap_begin(module, module, &memory);
    remap_merge(&remap, first, second);
    remap_settle(&remap);

    plait_ref image = remap_image(&remap, first);
    cr_expect_eq(remap_image(&remap, second), image);
    cr_expect_eq(entity_at(module, image)->children[1], pointer_to(image));
}

Test(remap, carries_deep_types_into_another_module)
{
    enum {
        DEPTH = 200000
    };
    entity *outermost = (entity *)entity_at(module, list_of(word));
    for (uint32_t i = 0; i < DEPTH; i++)
        outermost->children[1] = pointer_to(outermost->children[1]);
    plait_module *other = spirv_module_create("other", DEPTH);
    entity_remap remap = remap_begin(module, other, &memory);
    remap_settle(&remap);

    const entity *image = entity_at(other, remap_image(&remap, entity_ref(outermost)));
    cr_expect_eq(image->children[0], spirv_integer_type(other, 32, false));
    plait_ref inner = image->children[1];
    for (uint32_t i = 0; i <= DEPTH; i++)
        inner = entity_at(other, inner)->children[0];
    cr_expect_eq(inner, entity_ref(image));
    module_destroy(other);
}
