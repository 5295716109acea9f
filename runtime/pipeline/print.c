/* Writes pipelines as text that parses back. */
#include "ir/body.h"
#include "runtime/pipeline/options.h"

static const char *anchor_name(const char *anchor)
{
    return anchor ? anchor : "any";
}

static bool is_shown_nested(const pipeline_element *element, const plait_op_description *anchor)
{
    const plait_pass_info *pass = element->pass->info;
    if (!element->nests || pass->each_body)
        return false;
    return anchor && !pass_accepts(pass, anchor);
}

static void print_elements(buffer *out, const pass_list *list, const plait_op_description *anchor);

void pipeline_print_element(buffer *out, const pipeline_element *element, const plait_op_description *anchor)
{
    if (element->list) {
        /* Of an op that is only named, no trait can be ruled out. */
        plait_op_description named = {.name = element->list->anchor, .traits = UINT32_MAX};
        buffer_printf(out, "%s(", anchor_name(named.name));
        print_elements(out, element->list, named.name ? &named : NULL);
        buffer_append_char(out, ')');
        return;
    }
    bool nested = is_shown_nested(element, anchor);
    if (nested)
        buffer_printf(out, "%s(", anchor_name(element->pass->info->anchor));
    buffer_append_string(out, element->pass->info->name);
    options_print(out, element->pass);
    if (nested)
        buffer_append_char(out, ')');
}

static void print_elements(buffer *out, const pass_list *list, const plait_op_description *anchor)
{
    for (uint32_t i = 0; i < list->elements.count; i++) {
        if (i)
            buffer_append_char(out, ',');
        pipeline_print_element(out, &list->elements.items[i], anchor);
    }
}

char *plait_pipeline_print(const plait_pipeline *pipeline, const plait_module *module)
{
    const plait_op_description *root = module ? body_description(module_root(module)) : NULL;
    const char *anchor = pipeline->root.anchor;
    buffer out = {0};
    buffer_printf(&out, "%s(", !anchor && root ? root->name : anchor_name(anchor));
    print_elements(&out, &pipeline->root, root);
    buffer_append_char(&out, ')');
    buffer_string(&out);
    return out.bytes;
}
