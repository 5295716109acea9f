// Ops that break rules which plait does not check are left as they are.
// RUN: plait-opt --allow-unregistered-dialect --split-input-file -O %s | FileCheck %s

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
