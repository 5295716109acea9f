// Ops at which no rule fitted are tried again when a later pass changes what the rules can see.
// RUN: plait-opt --pass-pipeline='builtin.module(any(canonicalize),inline{default-pipeline=},any(mem2reg,canonicalize))' %s \
// RUN:   | FileCheck %s

func.func private @top_bit(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %c256 = arith.constant 256 : i32
  %half = arith.shrui %x, %c1 : i32
  %set = arith.ori %half, %c1 : i32
  %bit = arith.andi %set, %c256 : i32
  return %bit : i32
}

// The operand that changes is two definitions back from the op that folds.
// CHECK-LABEL: @through_a_call
// CHECK-NEXT: [[ZERO:%.*]] = arith.constant 0
// CHECK-NEXT: return [[ZERO]]
func.func @through_a_call(%byte: i8) -> i32 {
  %wide = arith.extui %byte : i8 to i32
  %bit = call @top_bit(%wide) : (i32) -> i32
  return %bit : i32
}

// No operand changes, but a product loses its other use.
// CHECK-LABEL: @after_a_use_goes
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.muli
// CHECK-NEXT: return
func.func @after_a_use_goes(%x: i32, %y: i32, %z: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  %xy = arith.muli %x, %y : i32
  %xz = arith.muli %x, %z : i32
  %sum = arith.addi %xy, %xz : i32
  memref.store %xy, %slot[] : memref<i32>
  memref.store %sum, %slot[] : memref<i32>
  %result = memref.load %slot[] : memref<i32>
  return %result : i32
}
