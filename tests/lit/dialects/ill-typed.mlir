// An ill-typed op is refused, or left as it is.
// RUN: plait-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics -O %s | FileCheck %s

// CHECK-LABEL: @other_shape
// CHECK: llvm.zext
// CHECK: llvm.select
func.func @other_shape() -> (tensor<0xi32>, tensor<2xi8>) {
  %c = arith.constant dense<[1, 2]> : tensor<2xi8>
  %d = arith.constant dense<[3, 4]> : tensor<2xi8>
  %mask = arith.constant dense<[true, false, true, true]> : tensor<4xi1>
  %wide = "llvm.zext"(%c) : (tensor<2xi8>) -> tensor<0xi32>
  %chosen = "llvm.select"(%mask, %c, %d) : (tensor<4xi1>, tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  return %wide, %chosen : tensor<0xi32>, tensor<2xi8>
}

// -----
// CHECK-LABEL: @no_bitcast
// CHECK: llvm.load{{.*}} -> ui32
func.func @no_bitcast() -> (f32, ui32) {
  %one = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
  %slot = "llvm.alloca"(%one) <{elem_type = i32}> : (i32) -> !llvm.ptr
  %a = "llvm.load"(%slot) : (!llvm.ptr) -> f32
  %b = "llvm.load"(%slot) : (!llvm.ptr) -> ui32
  return %a, %b : f32, ui32
}

// -----
func.func @no_vector(%x: !llvm.array<2 x i32>, %i: i32) {
  // expected-error@+1 {{operand #0 must be LLVM dialect-compatible vector type}}
  %r = "llvm.extractelement"(%x, %i) : (!llvm.array<2 x i32>, i32) -> !llvm.array<2 x i32>
  return
}
