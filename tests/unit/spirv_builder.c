/* The builder, and linking what it builds, through the public API. */
#include "plait/spirv_builder.h"
#include "plait/plait.h"
#include "spirv/grammar/grammar.h"

#include <criterion/criterion.h>

static plait_context *context;
static plait_diagnostics *diagnostics;
static plait_spirv_builder *builder;
static char *text;

static void set_up(void)
{
    context = plait_context_create(2);
    diagnostics = plait_diagnostics_create();
}

static void tear_down(void)
{
    free(text);
    plait_diagnostics_destroy(diagnostics);
    plait_context_destroy(context);
}

TestSuite(spirv_builder, .init = set_up, .fini = tear_down);

static plait_ref word_type(uint32_t width)
{
    return plait_spirv_type(builder, SpvOpTypeInt, PLAIT_WORDS(width, 0));
}

static plait_ref word(uint32_t value)
{
    return plait_spirv_constant(builder, word_type(32), PLAIT_WORDS(value));
}

static plait_ref void_type(void)
{
    return plait_spirv_type(builder, SpvOpTypeVoid, PLAIT_NO_WORDS);
}

static plait_ref action(const char *name)
{
    return plait_spirv_function(builder, name,
                                plait_spirv_type(builder, SpvOpTypeFunction, PLAIT_WORDS(void_type())));
}

static plait_spirv_body *begin_main(const char *target, plait_spirv_flavor flavor)
{
    builder = plait_spirv_builder_create(target, flavor);
    plait_spirv_body *body = plait_spirv_define(builder, action("main"));
    plait_spirv_entry_point(body, flavor == PLAIT_SPIRV_SHADER ? SpvExecutionModelGLCompute
                                                               : SpvExecutionModelKernel);
    return body;
}

static plait_module *end_with(plait_spirv_body *body)
{
    plait_spirv_add(body, SpvOpReturn, 0, PLAIT_NO_WORDS);
    plait_module *module = plait_spirv_builder_finish(builder, context, diagnostics);
    plait_spirv_builder_destroy(builder);
    return module;
}

/* Sets `text` to the module's assembly or, for NULL, to the errors. */
static void show(plait_module *module)
{
    free(text);
    size_t size = 0;
    char *bytes = module ? plait_module_write(context, module, &(plait_write_options){.assembly = true},
                                              &size, diagnostics)
                         : NULL;
    text = bytes ? memory_copy_text(bytes, size) : plait_diagnostics_render(diagnostics);
    free(bytes);
    plait_module_destroy(module);
}

#define EXPECT_SHOWN(part) cr_expect(strstr(text, part), "no '%s' in:\n%s", part, text)
#define EXPECT_ABSENT(part) cr_expect(!strstr(text, part), "'%s' in:\n%s", part, text)

static plait_ref load_stored_short(plait_spirv_body *body)
{
    plait_ref block = plait_spirv_type(builder, SpvOpTypeStruct, PLAIT_WORDS(word_type(16)));
    plait_ref whole =
        plait_spirv_type(builder, SpvOpTypePointer, PLAIT_WORDS(SpvStorageClassStorageBuffer, block));
    plait_ref part =
        plait_spirv_type(builder, SpvOpTypePointer, PLAIT_WORDS(SpvStorageClassStorageBuffer, word_type(16)));
    plait_ref buffer = plait_spirv_declare(
        builder, &(plait_spirv_declaration){SpvOpVariable, whole, PLAIT_WORDS(SpvStorageClassStorageBuffer),
                                            .name = "data"});
    plait_ref place = plait_spirv_add(body, SpvOpAccessChain, part, PLAIT_WORDS(buffer, word(0)));
    return plait_spirv_add(body, SpvOpLoad, word_type(16), PLAIT_WORDS(place));
}

Test(spirv_builder, storage_alone_needs_no_arithmetic)
{
    plait_spirv_body *body = begin_main("vulkan1.0", PLAIT_SPIRV_SHADER);
    plait_spirv_add(body, SpvOpUConvert, word_type(32), PLAIT_WORDS(load_stored_short(body)));
    show(end_with(body));
    EXPECT_SHOWN("OpCapability StorageBuffer16BitAccess");
    EXPECT_SHOWN("SPV_KHR_16bit_storage");
    EXPECT_SHOWN("SPV_KHR_storage_buffer_storage_class");
    EXPECT_ABSENT("Int16");
    EXPECT_SHOWN("\"main\"\n");
}

Test(spirv_builder, a_later_version_needs_no_extensions_and_lists_every_variable)
{
    plait_spirv_body *body = begin_main("vulkan1.2", PLAIT_SPIRV_SHADER);
    plait_ref value = load_stored_short(body);
    plait_spirv_add(body, SpvOpIAdd, word_type(16), PLAIT_WORDS(value, value));
    show(end_with(body));
    EXPECT_SHOWN("OpCapability Int16");
    EXPECT_ABSENT("OpExtension");
    EXPECT_SHOWN("\"main\" %data\n");
}

Test(spirv_builder, the_memory_model_follows_from_the_code)
{
    plait_spirv_body *body = begin_main("vulkan1.1", PLAIT_SPIRV_SHADER);
    uint32_t semantics = SpvMemorySemanticsMakeVisibleMask | SpvMemorySemanticsAcquireMask |
                         SpvMemorySemanticsUniformMemoryMask;
    plait_spirv_add(body, SpvOpMemoryBarrier, 0, PLAIT_WORDS(word(SpvScopeDevice), word(semantics)));
    plait_ref far = plait_spirv_type(builder, SpvOpTypePointer,
                                     PLAIT_WORDS(SpvStorageClassPhysicalStorageBuffer, word_type(32)));
    plait_spirv_add(body, SpvOpConvertUToPtr, far,
                    PLAIT_WORDS(plait_spirv_constant(builder, word_type(64), PLAIT_WORDS(8, 0))));
    show(end_with(body));
    EXPECT_SHOWN("OpMemoryModel PhysicalStorageBuffer64 Vulkan");
    EXPECT_SHOWN("OpCapability VulkanMemoryModelDeviceScope");
    EXPECT_SHOWN("SPV_KHR_physical_storage_buffer");
    EXPECT_SHOWN("SPV_KHR_vulkan_memory_model");
}

Test(spirv_builder, the_target_limits_what_may_be_built)
{
    plait_spirv_body *body = begin_main("vulkan1.0", PLAIT_SPIRV_SHADER);
    plait_spirv_add(body, SpvOpGroupNonUniformIAdd, word_type(32),
                    PLAIT_WORDS(word(SpvScopeSubgroup), SpvGroupOperationReduce, word(1)));
    show(end_with(body));
    EXPECT_SHOWN("in function 'main': OpGroupNonUniformIAdd needs SPIR-V 1.3");
}

Test(spirv_builder, mistakes_are_reported_at_the_end)
{
    plait_spirv_body *body = begin_main("spv1.0", PLAIT_SPIRV_SHADER);
    cr_expect_eq(plait_spirv_add(body, SpvOpIAdd, word_type(32), PLAIT_WORDS(word(1), 12345)), 0);
    plait_spirv_define(builder, action("twice"));
    plait_spirv_define(builder, action("twice"));
    plait_spirv_add(plait_spirv_define(builder, action("short")), SpvOpStore, 0, PLAIT_WORDS(word(1)));
    show(end_with(body));
    EXPECT_SHOWN("in function 'main': OpIAdd has an operand that is not a reference");
    EXPECT_SHOWN("in function 'short': OpStore has too few operands");
    EXPECT_SHOWN("function 'twice' is defined 2 times");

    body = begin_main("spv1.0", PLAIT_SPIRV_SHADER);
    plait_spirv_add(body, SpvOpCopyObject, word_type(32), PLAIT_WORDS(plait_spirv_reserve(body)));
    show(end_with(body));
    EXPECT_SHOWN("which is not defined");

    body = begin_main("spv1.0", PLAIT_SPIRV_SHADER);
    cr_expect_eq(plait_spirv_type(builder, SpvOpLoad, PLAIT_NO_WORDS), 0);
    plait_spirv_add(plait_spirv_define(builder, 0), SpvOpReturn, 0, PLAIT_NO_WORDS);
    show(end_with(body));
    EXPECT_SHOWN("OpFunction was defined without having been declared");

    show(end_with(begin_main("metal", PLAIT_SPIRV_SHADER)));
    EXPECT_SHOWN("unknown target environment");
}

Test(spirv_builder, imports_link_to_exports)
{
    plait_spirv_body *body = begin_main("opencl1.2", PLAIT_SPIRV_KERNEL_64);
    plait_spirv_add(body, SpvOpFunctionCall, void_type(), PLAIT_WORDS(action("helper")));
    plait_module *parts[2] = {end_with(body)};

    builder = plait_spirv_builder_create("opencl1.2", PLAIT_SPIRV_KERNEL_64);
    body = plait_spirv_define(builder, action("helper"));
    plait_spirv_export(body);
    plait_ref count =
        plait_spirv_add(body, SpvOpExtInst, word_type(32),
                        PLAIT_WORDS(plait_spirv_import(builder, "OpenCL.std"), SpvOpenclPopcount, word(6)));
    plait_spirv_name(body, count, "count");
    parts[1] = end_with(body);
    cr_assert(parts[0] && parts[1]);

    show(plait_link(context, parts, 1, NULL, diagnostics));
    EXPECT_SHOWN("unresolved symbol 'helper'");
    plait_module *linked = plait_link(context, parts, 2, NULL, diagnostics);
    plait_module_destroy(parts[1]);
    show(parts[0]);
    EXPECT_SHOWN("LinkageAttributes \"helper\" Import");
    show(linked);
    EXPECT_SHOWN("OpCapability Addresses");
    EXPECT_SHOWN("%count = OpExtInst");
    EXPECT_ABSENT("Linkage");
}
