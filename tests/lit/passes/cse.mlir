// RUN: plait-opt --allow-unregistered-dialect --cse %s | FileCheck %s

// CHECK-LABEL: @commutes
// CHECK-NEXT: %[[S:.*]] = arith.addi
// CHECK-NEXT: %[[D:.*]] = arith.subi %arg0, %arg1
// CHECK-NEXT: %[[E:.*]] = arith.subi %arg1, %arg0
// CHECK-NEXT: return %[[S]], %[[S]], %[[D]], %[[E]]
func.func @commutes(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @flags_differ
// CHECK-COUNT-2: arith.addi
func.func @flags_differ(%a: i32) -> (i32, i32) {
  %0 = arith.addi %a, %a overflow<nsw> : i32
  %1 = arith.addi %a, %a : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @siblings
// CHECK-COUNT-2: arith.muli
func.func @siblings(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = arith.muli %a, %a : i32
  return %0 : i32
^right:
  %1 = arith.muli %a, %a : i32
  return %1 : i32
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %[[A:.*]] = memref.load
// CHECK-NEXT: memref.store
// CHECK-NEXT: %[[B:.*]] = memref.load
// CHECK-NEXT: return %[[A]], %[[A]], %[[B]]
func.func @loads(%m: memref<i32>, %n: memref<i32>, %a: i32) -> (i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  memref.store %a, %n[] : memref<i32>
  %2 = memref.load %m[] : memref<i32>
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @unknown_region
// CHECK-COUNT-2: arith.constant
func.func @unknown_region() -> i32 {
  %0 = arith.constant 1 : i32
  "other.isolated"() ({
    %1 = arith.constant 1 : i32
    "other.use"(%1) : (i32) -> ()
  }) : () -> ()
  return %0 : i32
}

// CHECK-LABEL: @unused_regions
// CHECK-NEXT: scf.if
// CHECK-NEXT: memref.store
// CHECK-NOT: scf.if
func.func @unused_regions(%c: i1, %a: i32, %m: memref<i32>) {
  scf.if %c {
    memref.store %a, %m[] : memref<i32>
  }
  scf.if %c {
    %0 = arith.muli %a, %a : i32
  }
  return
}
