// RUN: plait-opt --allow-unregistered-dialect --split-input-file --sroa %s | FileCheck %s

// CHECK-LABEL: @elements
// CHECK-COUNT-2: memref.alloca() : memref<f32>
// CHECK-NOT: 2x3
func.func @elements(%a: f32, %b: f32) -> f32 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %m = memref.alloca() : memref<2x3xf32>
  memref.store %a, %m[%0, %1] : memref<2x3xf32>
  memref.store %b, %m[%1, %0] : memref<2x3xf32>
  %r = memref.load %m[%0, %1] : memref<2x3xf32>
  return %r : f32
}

// CHECK-LABEL: @stays_whole
// CHECK-NEXT: arith.constant
// CHECK-COUNT-3: memref.alloca() : memref<2xf32
func.func @stays_whole(%a: f32, %i: index) {
  %1 = arith.constant 1 : index
  %indexed = memref.alloca() : memref<2xf32>
  %escapes = memref.alloca() : memref<2xf32>
  %captured = memref.alloca() : memref<2xf32>
  memref.store %a, %indexed[%1] : memref<2xf32>
  memref.store %a, %indexed[%i] : memref<2xf32>
  memref.store %a, %escapes[%1] : memref<2xf32>
  "other.use"(%escapes) : (memref<2xf32>) -> ()
  "other.later"() ({
    memref.store %a, %captured[%1] : memref<2xf32>
  }) : () -> ()
  return
}

// -----

// RUN: plait-opt --allow-unregistered-dialect --split-input-file --sroa --mem2reg --canonicalize %s | FileCheck %s --check-prefix=VALUES

// A member is the same place by path and by byte offset, and a union's members share their bits.
// VALUES-LABEL: "by_offset"
// VALUES-NEXT: ^bb0(%[[A:.*]]: i32, %[[B:.*]]: f64):
// VALUES-NEXT: %[[BITS:.*]] = "llvm.bitcast"(%[[B]])
// VALUES-NEXT: "llvm.return"(%[[BITS]])
"llvm.func"() <{sym_name = "by_offset", function_type = !llvm.func<i64 (i32, f64)>}> ({
^bb0(%a: i32, %b: f64):
  %one = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
  %s = "llvm.alloca"(%one) <{elem_type = !llvm.struct<(i32, f64)>}> : (i32) -> !llvm.ptr
  %member = "llvm.getelementptr"(%s) <{elem_type = !llvm.struct<(i32, f64)>, rawConstantIndices = array<i32: 0, 1>}> : (!llvm.ptr) -> !llvm.ptr
  %byte = "llvm.getelementptr"(%s) <{elem_type = i8, rawConstantIndices = array<i32: 8>}> : (!llvm.ptr) -> !llvm.ptr
  "llvm.store"(%b, %member) : (f64, !llvm.ptr) -> ()
  "llvm.store"(%a, %s) : (i32, !llvm.ptr) -> ()
  %r = "llvm.load"(%byte) : (!llvm.ptr) -> i64
  "llvm.return"(%r) : (i64) -> ()
}) : () -> ()

// VALUES-LABEL: "packed"
// VALUES-NEXT: ^bb0(%[[A:.*]]: i32):
// VALUES-NEXT: "llvm.return"(%[[A]])
"llvm.func"() <{sym_name = "packed", function_type = !llvm.func<i32 (i32)>}> ({
^bb0(%a: i32):
  %one = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
  %s = "llvm.alloca"(%one) <{elem_type = !llvm.struct<"p", packed (i8, i32)>}> : (i32) -> !llvm.ptr
  %member = "llvm.getelementptr"(%s) <{elem_type = !llvm.struct<"p", packed (i8, i32)>, rawConstantIndices = array<i32: 0, 1>}> : (!llvm.ptr) -> !llvm.ptr
  %byte = "llvm.getelementptr"(%s) <{elem_type = i8, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr) -> !llvm.ptr
  "llvm.store"(%a, %member) : (i32, !llvm.ptr) -> ()
  %r = "llvm.load"(%byte) : (!llvm.ptr) -> i32
  "llvm.return"(%r) : (i32) -> ()
}) : () -> ()

// VALUES-LABEL: "overlapping"
// VALUES: llvm.alloca
// VALUES: llvm.load
"llvm.func"() <{sym_name = "overlapping", function_type = !llvm.func<i32 (i32)>}> ({
^bb0(%a: i32):
  %one = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
  %s = "llvm.alloca"(%one) <{elem_type = !llvm.array<8 x i8>}> : (i32) -> !llvm.ptr
  %byte = "llvm.getelementptr"(%s) <{elem_type = i8, rawConstantIndices = array<i32: 2>}> : (!llvm.ptr) -> !llvm.ptr
  "llvm.store"(%a, %s) : (i32, !llvm.ptr) -> ()
  %r = "llvm.load"(%byte) : (!llvm.ptr) -> i32
  "llvm.return"(%r) : (i32) -> ()
}) : () -> ()

// -----

// On this target the double lies at byte 4, so no offset is assumed.
// VALUES-LABEL: "other_target"
// VALUES: llvm.alloca
// VALUES: llvm.load
module attributes {llvm.data_layout = "e-p:32:32-f64:32:64"} {
  "llvm.func"() <{sym_name = "other_target", function_type = !llvm.func<f64 (f64)>}> ({
  ^bb0(%b: f64):
    %one = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
    %s = "llvm.alloca"(%one) <{elem_type = !llvm.struct<(i32, f64)>}> : (i32) -> !llvm.ptr
    %member = "llvm.getelementptr"(%s) <{elem_type = !llvm.struct<(i32, f64)>, rawConstantIndices = array<i32: 0, 1>}> : (!llvm.ptr) -> !llvm.ptr
    %byte = "llvm.getelementptr"(%s) <{elem_type = i8, rawConstantIndices = array<i32: 4>}> : (!llvm.ptr) -> !llvm.ptr
    "llvm.store"(%b, %member) : (f64, !llvm.ptr) -> ()
    %r = "llvm.load"(%byte) : (!llvm.ptr) -> f64
    "llvm.return"(%r) : (f64) -> ()
  }) : () -> ()
}
