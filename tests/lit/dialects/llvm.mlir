// RUN: plait-opt -O %s | FileCheck %s

// CHECK-NOT: "unused"
"llvm.func"() <{function_type = !llvm.func<void ()>, linkage = #llvm.linkage<internal>, sym_name = "unused"}> ({
  "llvm.return"() : () -> ()
}) : () -> ()
"llvm.func"() <{function_type = !llvm.func<void (i32)>, linkage = #llvm.linkage<weak>, sym_name = "replaceable"}> ({
^bb0(%x: i32):
  "llvm.return"() : () -> ()
}) : () -> ()
"llvm.func"() <{arg_attrs = [{llvm.byval = i32}], function_type = !llvm.func<void (ptr)>, sym_name = "by_value"}> ({
^bb0(%p: !llvm.ptr):
  %one = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
  "llvm.store"(%one, %p) : (i32, !llvm.ptr) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()

// CHECK-LABEL: sym_name = "f"
// CHECK-NEXT:  ^bb0(%[[P:.*]]: !llvm.ptr, %[[X:.*]]: i32)
// CHECK-NEXT:  "llvm.load"(%[[P]]) <{ordering = 0 : i64, volatile_}>
// CHECK-NEXT:  "llvm.load"(%[[P]]) <{alignment = 4 : i64, ordering = 4 : i64}>
// CHECK-NEXT:  "llvm.call"(%[[X]]) {{.*}}@replaceable
// CHECK-NEXT:  "llvm.call"(%[[P]]) {{.*}}@by_value
// CHECK-NEXT:  "llvm.getelementptr"(%[[P]]) <{elem_type = !llvm.struct<(i8, i32)>, noWrapFlags = 0 : i32, rawConstantIndices = array<i32: 1, 1>}>
// CHECK-NEXT:  "llvm.return"
"llvm.func"() <{function_type = !llvm.func<ptr (ptr, i32)>, sym_name = "f"}> ({
^bb0(%p: !llvm.ptr, %x: i32):
  %one = "llvm.mlir.constant"() <{value = 1 : index}> : () -> i64
  %zero = "llvm.mlir.zero"() : () -> i64
  %slot = "llvm.alloca"(%one) <{elem_type = i32}> : (i64) -> !llvm.ptr
  "llvm.store"(%x, %slot) : (i32, !llvm.ptr) -> ()
  %volatile = "llvm.load"(%p) {volatile_} : (!llvm.ptr) -> i32
  %atomic = "llvm.load"(%p) <{alignment = 4, ordering = 4}> : (!llvm.ptr) -> i32
  %plain = "llvm.load"(%p) : (!llvm.ptr) -> i32
  %y = "llvm.load"(%slot) : (!llvm.ptr) -> i32
  "llvm.call"(%y) <{callee = @replaceable, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (i32) -> ()
  "llvm.call"(%p) <{callee = @by_value, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0>}> : (!llvm.ptr) -> ()
  %same = "llvm.getelementptr"(%p, %zero) <{elem_type = i8, rawConstantIndices = array<i32: -2147483648>}> : (!llvm.ptr, i64) -> !llvm.ptr
  %field = "llvm.getelementptr"(%same, %one) <{elem_type = !llvm.struct<(i8,i32)>, rawConstantIndices = array<i32: -2147483648, 1>}> : (!llvm.ptr, i64) -> !llvm.ptr
  "llvm.return"(%field) : (!llvm.ptr) -> ()
}) : () -> ()
