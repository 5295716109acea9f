// RUN: plait-opt --allow-unregistered-dialect --print-activity-analysis %s -o /dev/null 2>&1 | FileCheck %s

func.func private @unknown(memref<f64>, f64)
func.func private @sin(f64) -> f64

func.func private @first(%a: f64, %b: f64) -> f64 {
  return %a : f64
}

// CHECK-LABEL: @each_call:
// CHECK-NEXT: "x": Active
// CHECK-NEXT: "passed": Active
// CHECK-NEXT: "dropped": Constant
// CHECK-NEXT: "library": Constant
// CHECK-NEXT: "unused": Constant
func.func @each_call(%x: f64 {enzyme.tag = "x"}, %k: f64 {enzyme.const}) -> (f64, f64) {
  %a = call @first(%x, %k) {tag = "passed"} : (f64, f64) -> f64
  %s = call @sin(%a) : (f64) -> f64
  %b = call @first(%k, %x) {tag = "dropped"} : (f64, f64) -> f64
  %t = call @sin(%b) {tag = "library"} : (f64) -> f64
  %u = arith.mulf %x, %x {tag = "unused"} : f64
  return %s, %t : f64, f64
}

// CHECK-LABEL: @types:
// CHECK-NEXT: "vector": Active
// CHECK-NEXT: "bits": Active
// CHECK-NEXT: "back": Active
// CHECK-NEXT: "test": Constant
// CHECK-NEXT: "rounded": Constant
func.func @types(%v: vector<4xf32>, %x: f32) -> (vector<4xf32>, f32) {
  %w = arith.mulf %v, %v {tag = "vector"} : vector<4xf32>
  %bits = arith.bitcast %x {tag = "bits"} : f32 to i32
  %back = arith.bitcast %bits {tag = "back"} : i32 to f32
  %test = arith.cmpf olt, %x, %x {tag = "test"} : f32
  %whole = arith.fptosi %x : f32 to i32
  %rounded = arith.sitofp %whole {tag = "rounded"} : i32 to f32
  %r = arith.select %test, %back, %rounded : f32
  return %w, %r : vector<4xf32>, f32
}

// CHECK-LABEL: @order:
// CHECK-NEXT: "before": Constant
// CHECK-NEXT: "other arm": Constant
// CHECK-NEXT: "after": Active
// CHECK-NEXT: "next turn": Active
func.func @order(%x: f64, %c: i1, %n: index) -> (f64, f64, f64, f64) {
  %m = memref.alloca() : memref<f64>
  %before = memref.load %m[] {tag = "before"} : memref<f64>
  %arm = scf.if %c -> f64 {
    memref.store %x, %m[] : memref<f64>
    scf.yield %before : f64
  } else {
    %other = memref.load %m[] {tag = "other arm"} : memref<f64>
    scf.yield %other : f64
  }
  %after = memref.load %m[] {tag = "after"} : memref<f64>
  %l = memref.alloca() : memref<f64>
  %loop = scf.for %i = %n to %n step %n iter_args(%last = %before) -> f64 {
    %seen = memref.load %l[] {tag = "next turn"} : memref<f64>
    memref.store %x, %l[] : memref<f64>
    scf.yield %seen : f64
  }
  return %before, %arm, %after, %loop : f64, f64, f64, f64
}

func.func private @write_then_read(%x: f64, %p: memref<f64>, %q: memref<f64>) -> f64 {
  memref.store %x, %p[] : memref<f64>
  %r = memref.load %q[] : memref<f64>
  return %r : f64
}

// CHECK-LABEL: @aliased_arguments:
// CHECK-NEXT: "apart": Constant
// CHECK-NEXT: "same": Active
func.func @aliased_arguments(%x: f64) -> (f64, f64) {
  %p = memref.alloca() : memref<f64>
  %q = memref.alloca() : memref<f64>
  %a = call @write_then_read(%x, %p, %q) {tag = "apart"} : (f64, memref<f64>, memref<f64>) -> f64
  %b = call @write_then_read(%x, %q, %q) {tag = "same"} : (f64, memref<f64>, memref<f64>) -> f64
  return %a, %b : f64, f64
}

// CHECK-LABEL: @roots_may_alias:
// CHECK-NEXT: "may": Active
// CHECK-NEXT: "may not": Constant
func.func @roots_may_alias(%x: f64, %p: memref<f64> {enzyme.const}, %q: memref<f64> {enzyme.const},
                           %r: memref<f64> {enzyme.const, llvm.noalias}) -> (f64, f64) {
  memref.store %x, %p[] : memref<f64>
  %a = memref.load %q[] {tag = "may"} : memref<f64>
  %b = memref.load %r[] {tag = "may not"} : memref<f64>
  return %a, %b : f64, f64
}

// CHECK-LABEL: @unknown_code:
// CHECK-NEXT: "by call": Active
// CHECK-NEXT: "by op": Active
// CHECK-NEXT: "untouched": Constant
// CHECK-NEXT: "in region": Active
// CHECK-NEXT: "region": Active
func.func @unknown_code(%x: f64) -> (f64, f64, f64, f64) {
  %m = memref.alloca() : memref<f64>
  %n = memref.alloca() : memref<f64>
  %o = memref.alloca() : memref<f64>
  call @unknown(%m, %x) : (memref<f64>, f64) -> ()
  "other.fill"(%x, %n) : (f64, memref<f64>) -> ()
  %a = memref.load %m[] {tag = "by call"} : memref<f64>
  %b = memref.load %n[] {tag = "by op"} : memref<f64>
  %c = memref.load %o[] {tag = "untouched"} : memref<f64>
  %d = "other.map"(%x) ({
  ^bb0(%element: f64):
    %e = math.exp %element {tag = "in region"} : f64
    "other.yield"(%e) : (f64) -> ()
  }) {tag = "region"} : (f64) -> f64
  return %a, %b, %c, %d : f64, f64, f64, f64
}

// Each level of recursion shifts the arguments along, and the last never reaches the result.
func.func private @shift(%a: f64, %b: f64, %c: f64, %d: f64, %more: i1) -> f64 {
  cf.cond_br %more, ^again, ^done
^again:
  %r = call @shift(%b, %c, %c, %d, %more) : (f64, f64, f64, f64, i1) -> f64
  return %r : f64
^done:
  return %a : f64
}

// CHECK-LABEL: @recursion:
// CHECK-NEXT: "third": Active
// CHECK-NEXT: "fourth": Constant
func.func @recursion(%x: f64, %k: f64 {enzyme.const}, %c: i1) -> (f64, f64) {
  %a = call @shift(%k, %k, %x, %k, %c) {tag = "third"} : (f64, f64, f64, f64, i1) -> f64
  %b = call @shift(%k, %k, %k, %x, %c) {tag = "fourth"} : (f64, f64, f64, f64, i1) -> f64
  return %a, %b : f64, f64
}

// CHECK-LABEL: @dead_branch:
// CHECK-NEXT: "chosen": Constant
func.func @dead_branch(%x: f64, %k: f64 {enzyme.const}) -> f64 {
  %one = arith.constant 1 : i32
  %never = arith.cmpi ne, %one, %one : i32
  %r = scf.if %never -> f64 {
    scf.yield %x : f64
  } else {
    scf.yield %k : f64
  } {tag = "chosen"}
  return %r : f64
}
