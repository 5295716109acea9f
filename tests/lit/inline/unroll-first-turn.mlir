// A loop's own blocks become its first turn, and what follows the loop must see the last.
// RUN: plait-opt --unroll --canonicalize %s | FileCheck %s

// After one turn each argument holds a value that the header computed in the first, and the exit passes it on.
// CHECK-LABEL: @one_turn
// CHECK-NEXT: [[FIRST:%.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT: [[SECOND:%.*]] = arith.muli [[FIRST]], [[FIRST]]
// CHECK-NEXT: return [[FIRST]], [[SECOND]]
func.func @one_turn(%x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^header(%c0, %x : i32, i32)
^header(%i: i32, %value: i32):
  %square = arith.muli %value, %value : i32
  %more = arith.cmpi slt, %i, %c1 : i32
  cf.cond_br %more, ^body, ^exit(%value : i32)
^body:
  %next = arith.addi %i, %c1 : i32
  cf.br ^header(%next, %square : i32, i32)
^exit(%last: i32):
  return %last, %square : i32, i32
}

// CHECK-LABEL: @no_turn
// CHECK-NEXT: return %arg0
func.func @no_turn(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  cf.br ^header(%c0, %x : i32, i32)
^header(%i: i32, %value: i32):
  %more = arith.cmpi slt, %i, %c0 : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %square = arith.muli %value, %value : i32
  %next = arith.addi %i, %c1 : i32
  cf.br ^header(%next, %square : i32, i32)
^exit:
  return %value : i32
}

// The counter never reaches its bound from above, but the loop ends when it wraps.
// CHECK-LABEL: @ends_by_wrapping
// CHECK-NEXT: [[ALL:%.*]] = arith.constant -1
// CHECK-NEXT: return [[ALL]]
func.func @ends_by_wrapping() -> i32 {
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  cf.br ^header(%c1 : i32)
^header(%i: i32):
  %more = arith.cmpi ult, %i, %c8 : i32
  cf.cond_br %more, ^body, ^exit
^body:
  %next = arith.subi %i, %c1 : i32
  cf.br ^header(%next : i32)
^exit:
  return %i : i32
}
