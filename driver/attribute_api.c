/* The part of plait/ir.h that must tell the formats apart: MLIR's attributes by name. */
#include "mlir/op.h"
#include "plait/ir.h"

static bool is_mlir(const plait_module *module)
{
    return module->format == &mlir_format;
}

static plait_ref find_in(const plait_module *module, plait_ref dictionary, const char *name)
{
    return mlir_kind_of(module, dictionary) == MLIR_DICTIONARY ? mlir_lookup(module, dictionary, name) : 0;
}

plait_ref plait_find_attribute(const plait_module *module, plait_ref attributes, const char *name)
{
    if (!is_mlir(module))
        return 0;
    mlir_attribute_parts parts = mlir_parts_of(module, attributes);
    plait_ref property = find_in(module, parts.properties, name);
    return property ? property : find_in(module, parts.discardable, name);
}

plait_ref plait_with_attribute(plait_module *module, plait_ref attributes, const char *name, plait_ref value)
{
    if (!is_mlir(module))
        return attributes;
    mlir_attribute_parts parts = mlir_parts_of(module, attributes);
    plait_ref *dictionary = find_in(module, parts.properties, name) ? &parts.properties : &parts.discardable;
    *dictionary = mlir_with_entry(module, *dictionary, name, value);
    return mlir_op_attributes(module, parts);
}

plait_ref plait_make_string(plait_module *module, const char *text)
{
    return is_mlir(module) ? mlir_string(module, text_of(text)) : 0;
}

plait_text plait_string_value(const plait_module *module, plait_ref string)
{
    if (!is_mlir(module) || mlir_kind_of(module, string) != MLIR_STRING)
        return (plait_text){"", 0};
    text_span text = mlir_text(module, string);
    return (plait_text){text.bytes, text.length};
}
