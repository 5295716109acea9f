// RUN: plait-opt --rematerialize=target=1 %s | FileCheck %s

// CHECK:      ^bb2:
// CHECK-NEXT: "llvm.landingpad"
"llvm.func"() <{function_type = !llvm.func<i32 (...)>, sym_name = "personality"}> ({}) : () -> ()
"llvm.func"() <{function_type = !llvm.func<void (ptr)>, personality = @personality, sym_name = "f"}> ({
^bb0(%p: !llvm.ptr):
  %any = "llvm.mlir.zero"() : () -> !llvm.ptr
  %q = "llvm.load"(%p) : (!llvm.ptr) -> !llvm.ptr
  "llvm.store"(%q, %p) : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.invoke"(%p)[^done, ^caught] <{callee = @f, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (!llvm.ptr) -> ()
^done:
  "llvm.return"() : () -> ()
^caught:
  %e = "llvm.landingpad"(%any) : (!llvm.ptr) -> !llvm.struct<(ptr, i32)>
  "llvm.return"() : () -> ()
}) : () -> ()
