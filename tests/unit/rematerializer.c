/* The rematerializer's public API, on one small function. */
#include "plait/rematerializer.h"
#include "ir/rewriter.h"
#include "plait/plait.h"
#include "support/buffer.h"

#include <criterion/criterion.h>

static const char source[] = "OpCapability Shader\n"
                             "OpCapability Linkage\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "%int = OpTypeInt 32 0\n"
                             "%pointer = OpTypePointer Function %int\n"
                             "%type = OpTypeFunction %int %int %pointer\n"
                             "%f = OpFunction %int None %type\n"
                             "%x = OpFunctionParameter %int\n"
                             "%p = OpFunctionParameter %pointer\n"
                             "%entry = OpLabel\n"
                             "%a = OpIAdd %int %x %x\n"
                             "%b = OpIMul %int %a %a\n"
                             "%c = OpISub %int %a %b\n"
                             "%l = OpLoad %int %p\n"
                             "OpStore %p %x\n"
                             "OpBranch %next\n"
                             "%next = OpLabel\n"
                             "%r = OpBitwiseXor %int %c %l\n"
                             "OpReturnValue %r\n"
                             "OpFunctionEnd\n";

enum {
    A = 1,
    B,
    C,
    LOAD,
    RESULT,
    FIRST_COPY
};

typedef struct recorder {
    plait_rematerializer_listener listener;
    buffer heard;
    struct recorder *successor; /* takes its place at the first event */
    plait_rollbacker *rollbacker;
} recorder;

static plait_context *context;
static plait_module *module;
static plait_rewriter rewriter;
static plait_rematerializer *subject;

static void created(plait_rematerializer_listener *listener, plait_rematerializer *from, plait_register reg)
{
    recorder *self = (recorder *)listener;
    buffer_printf(&self->heard, "+%u ", reg);
    cr_assert_eq(plait_rematerialize_to_position(from, A, plait_register_op(from, RESULT), NULL), 0);
    cr_assert(!self->rollbacker || !plait_rollback(self->rollbacker));
    if (self->successor) {
        plait_rematerializer_remove_listener(from, listener);
        plait_rematerializer_add_listener(from, &self->successor->listener);
    }
}

static void deleted(plait_rematerializer_listener *listener, plait_rematerializer *from, plait_register reg)
{
    cr_assert(plait_register_op(from, reg) && !plait_op_is_used(rewriter.body, plait_register_op(from, reg)));
    buffer_printf(&((recorder *)listener)->heard, "-%u ", reg);
}

static recorder new_recorder(void)
{
    return (recorder){.listener = {.register_created = created, .register_will_be_deleted = deleted}};
}

static void expect_heard(recorder *self, const char *events)
{
    cr_expect_str_eq(buffer_string(&self->heard), events);
    buffer_free(&self->heard);
}

static void set_up(void)
{
    context = plait_context_create(1);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    module = plait_module_read(context, source, sizeof source - 1, NULL, diagnostics);
    plait_diagnostics_destroy(diagnostics);
    cr_assert(module);
    plait_body *root = plait_module_root(module);
    rewriter = rewriter_for(plait_op_body(root, plait_next_op(root, 0)));
    subject = plait_rematerializer_create(&rewriter);
}

static void tear_down(void)
{
    plait_rematerializer_destroy(subject);
    plait_module_destroy(module);
    plait_context_destroy(context);
}

static plait_block last_block(void)
{
    return plait_op_block(rewriter.body, plait_register_op(subject, RESULT));
}

TestSuite(rematerializer, .init = set_up, .fini = tear_down);

Test(rematerializer, knows_the_dependency_graph)
{
    cr_expect_eq(plait_register_limit(subject), FIRST_COPY);
    cr_expect_eq(plait_register_dependency(subject, C, 0), A);
    cr_expect_eq(plait_register_dependency(subject, C, 1), B);
    cr_expect_eq(plait_register_dependency(subject, A, 0), 0);
    cr_expect_eq(plait_register_dependency(subject, C, 2), 0);
}

Test(rematerializer, copies_a_shared_dependency_once_and_deletes_users_first)
{
    recorder log = new_recorder();
    plait_rematerializer_add_listener(subject, &log.listener);
    plait_register copy = plait_rematerialize_to_block(subject, C, last_block(), NULL);
    expect_heard(&log, "+6 +7 +8 -3 -2 -1 ");
    cr_expect_eq(plait_register_origin(subject, copy), C);
    cr_expect_eq(plait_register_dependency(subject, RESULT, 0), copy);
    cr_expect_eq(plait_register_op(subject, A), 0);
}

Test(rematerializer, reuses_what_the_map_names)
{
    plait_reuse_map *reuse = plait_reuse_map_create();
    plait_reuse_map_set(reuse, A, A);
    plait_register copy = plait_rematerialize_to_block(subject, C, last_block(), reuse);
    cr_expect_eq(plait_register_dependency(subject, copy, 0), A);
    cr_expect_eq(plait_register_dependency(subject, copy, 1), plait_reuse_map_get(reuse, B));
    cr_expect_eq(plait_register_op(subject, B), 0);
    plait_reuse_map_destroy(reuse);
}

Test(rematerializer, refuses_what_could_change_the_result)
{
    cr_expect_eq(plait_rematerialize_to_block(subject, LOAD, last_block(), NULL), 0);
    cr_expect_eq(plait_rematerialize_to_position(subject, C, plait_register_op(subject, B), NULL), 0);
    cr_expect_eq(plait_transfer_all_users(subject, A, B), 0);
    cr_expect_not(rewriter.changed);
    plait_register late = plait_rematerialize_to_block(subject, A, last_block(), NULL);
    cr_expect_neq(late, 0);
    cr_expect_eq(plait_transfer_all_users(subject, A, late), 0);
}

Test(rematerializer, transfers_the_users_of_one_block)
{
    plait_register copy = plait_rematerialize_to_position(subject, A, plait_register_op(subject, C), NULL);
    plait_block entry = plait_body_entry(rewriter.body);
    cr_expect_eq(plait_transfer_block_users(subject, A, copy, last_block()), 0);
    cr_expect_eq(plait_transfer_block_users(subject, A, copy, entry), 1);
    cr_expect_eq(plait_register_dependency(subject, C, 0), copy);
    cr_expect_eq(plait_register_dependency(subject, B, 0), A);
}

Test(rematerializer, lets_a_hook_change_the_listeners)
{
    recorder first = new_recorder(), second = new_recorder(), bystander = new_recorder();
    first.successor = &second;
    plait_rematerializer_add_listener(subject, &first.listener);
    plait_rematerializer_add_listener(subject, &bystander.listener);
    plait_rematerializer_add_listener(subject, &bystander.listener);
    plait_rematerialize_to_position(subject, C, plait_register_op(subject, RESULT), NULL);
    expect_heard(&first, "+6 ");
    expect_heard(&second, "+7 +8 ");
    expect_heard(&bystander, "+6 +7 +8 ");
}

Test(rematerializer, rolls_back_to_the_same_registers)
{
    plait_ref op = plait_register_op(subject, B);
    recorder log = new_recorder();
    log.rollbacker = plait_rollbacker_create(subject);
    plait_rematerializer_add_listener(subject, &log.listener);
    plait_rematerialize_to_block(subject, C, last_block(), NULL);
    cr_expect(plait_rollback(log.rollbacker));
    expect_heard(&log, "+6 +7 +8 -3 -2 -1 -8 -7 -6 ");
    cr_expect_eq(plait_register_op(subject, B), op);
    cr_expect_eq(plait_register_dependency(subject, RESULT, 0), C);
    plait_rollbacker_destroy(log.rollbacker);
}
