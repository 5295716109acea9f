// RUN: plait-opt --inline %s | FileCheck %s

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "_setjmp"}> ({}) : () -> ()
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "use"}> ({}) : () -> ()
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "jumps"}> ({
^bb0(%p: !llvm.ptr):
  "llvm.call"(%p) <{callee = @_setjmp, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (!llvm.ptr) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "promises"}> ({
^bb0(%p: !llvm.ptr):
  "llvm.store"(%p, %p) <{alias_scopes = [#scope], noalias_scopes = [#scope]}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.call"(%p) <{TailCallKind = #llvm.tailcallkind<tail>, callee = @use, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (!llvm.ptr) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()

// CHECK-LABEL: sym_name = "caller"
// CHECK:       "llvm.call"{{.*}}@jumps
// CHECK-NEXT:  "llvm.store"({{.*}}) <{ordering = 0 : i64}>
// CHECK-NEXT:  "llvm.call"({{.*}}) <{callee = @use
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, sym_name = "caller"}> ({
^bb0(%p: !llvm.ptr):
  "llvm.call"(%p) <{callee = @jumps, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (!llvm.ptr) -> ()
  "llvm.call"(%p) <{callee = @promises, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (!llvm.ptr) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
