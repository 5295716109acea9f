// RUN: plait-opt --allow-unregistered-dialect --canonicalize="test-convergence=true" %s | FileCheck %s
// RUN: not plait-opt --allow-unregistered-dialect --canonicalize="top-down=false" %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: only top-down=true

// CHECK-LABEL: @offsets
// CHECK-NEXT: %[[C:.*]] = arith.constant 7
// CHECK-NEXT: arith.subi %[[C]], %arg0 : i32
// CHECK-NEXT: return
func.func @offsets(%a: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %0 = arith.addi %c3, %a overflow<nsw> : i32
  %1 = arith.subi %c10, %0 overflow<nsw> : i32
  return %1 : i32
}

// CHECK-LABEL: @undefined_cases
// CHECK: arith.divsi
// CHECK: arith.remui
// CHECK: arith.shli
func.func @undefined_cases() -> (i32, i32, i32) {
  %least = arith.constant -2147483648 : i32
  %m1 = arith.constant -1 : i32
  %c0 = arith.constant 0 : i32
  %0 = arith.divsi %least, %m1 : i32
  %1 = arith.remui %m1, %c0 : i32
  %2 = arith.shli %m1, %m1 : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @strict_floats
// CHECK: %[[S:.*]] = arith.addf
// CHECK: %[[P:.*]] = arith.mulf
// CHECK: %[[D:.*]] = arith.subf
// CHECK: return %[[S]], %[[P]], %[[D]], %arg0
func.func @strict_floats(%a: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.addf %a, %zero : f32
  %1 = arith.mulf %a, %zero : f32
  %2 = arith.subf %a, %a : f32
  %3 = arith.subf %a, %zero : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: @opposite_comparison
// CHECK-NEXT: arith.cmpf uge, %arg0, %arg1
// CHECK-NEXT: return
func.func @opposite_comparison(%a: f32, %b: f32) -> i1 {
  %true = arith.constant true
  %0 = arith.cmpf olt, %a, %b : f32
  %1 = arith.xori %0, %true : i1
  return %1 : i1
}

// A select stops poison, and an `and` would not.
// CHECK-LABEL: @select_stays
// CHECK: arith.select
func.func @select_stays(%c: i1, %x: i1) -> i1 {
  %false = arith.constant false
  %0 = arith.select %c, %x, %false : i1
  return %0 : i1
}

// CHECK-LABEL: @widths
// CHECK-NEXT: %[[Z:.*]] = arith.extui %arg0 : i8 to i64
// CHECK-NEXT: %[[S:.*]] = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT: %[[M:.*]] = arith.extui %[[S]] : i16 to i64
// CHECK-NEXT: return %[[Z]], %[[M]], %arg0
func.func @widths(%a: i8) -> (i64, i64, i8) {
  %0 = arith.extui %a : i8 to i16
  %1 = arith.extsi %0 : i16 to i64
  %2 = arith.extsi %a : i8 to i16
  %3 = arith.extui %2 : i16 to i64
  %4 = arith.trunci %2 : i16 to i8
  return %1, %3, %4 : i64, i64, i8
}

// CHECK-LABEL: @chain_of_branches
// CHECK-NEXT: return %arg0
func.func @chain_of_branches(%a: i32) -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  cf.cond_br %true, ^first(%false : i1), ^first(%true : i1)
^first(%c: i1):
  cf.cond_br %c, ^loop(%a : i32), ^exit(%a : i32)
^loop(%x: i32):
  %y = arith.addi %x, %a : i32
  cf.cond_br %c, ^exit(%y : i32), ^loop(%y : i32)
^exit(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @known_condition
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "other.then"
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @known_condition(%c: i1) {
  scf.if %c {
    scf.if %c {
      "other.then"() : () -> ()
    } else {
      "other.else"() : () -> ()
    }
  }
  return
}

// CHECK-LABEL: @trip_counts
// CHECK-NEXT: %[[P:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT: return %[[P]], %arg0
func.func @trip_counts(%a: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %i = %c0 to %c4 step %c4 iter_args(%x = %a) -> i32 {
    %y = arith.muli %x, %x : i32
    scf.yield %y : i32
  }
  %1 = scf.for %i = %c4 to %c0 step %c4 iter_args(%x = %a) -> i32 {
    %y = "other.op"() : () -> i32
    scf.yield %y : i32
  }
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @graph_region
// CHECK-COUNT-2: arith.addi
func.func @graph_region() {
  "other.graph"() ({
    %one = arith.constant 1 : i32
    %0 = arith.addi %1, %one : i32
    %1 = arith.addi %0, %one : i32
    "other.use"(%1) : (i32) -> ()
  }) : () -> ()
  return
}
