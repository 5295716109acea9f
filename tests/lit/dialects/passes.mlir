// RUN: plait-opt --symbol-privatize=exclude=main --reconcile-unrealized-casts --remove-dead-values --strip-debuginfo \
// RUN:   --mlir-print-debuginfo %s | FileCheck %s --implicit-check-not=passes.mlir

// CHECK-LABEL: func.func private @leaf(%arg0: i32 {a.kept} loc(unknown)) -> i32
// CHECK-NEXT:  return %arg0 :
func.func @leaf(%unused: f32 {a.dropped}, %x: i32 {a.kept}, %y: i32) -> (i32, i32) {
  %dead = arith.muli %y, %y : i32
  return %dead, %x : i32, i32
}

// Its parameter dies only after the leaf's result, and then the leaf's parameter, have gone.
// CHECK-LABEL: func.func private @middle(%arg0: i32 loc(unknown)) -> i32
// CHECK-NEXT:  call @leaf(%arg0) : (i32) -> i32
func.func @middle(%x: i32, %y: i32) -> i32 {
  %f = arith.sitofp %y : i32 to f32
  %0:2 = call @leaf(%f, %x, %y) : (f32, i32, i32) -> (i32, i32)
  return %0#1 : i32
}

// CHECK-LABEL: func.func private @address_taken(%arg0: i32
func.func @address_taken(%x: i32) {
  return
}

// CHECK-LABEL: func.func @main(%arg0: i32 loc(unknown), %arg1: i32
// CHECK-NEXT:  call @middle(%arg0)
func.func @main(%x: i32, %y: i32) -> (i32, (i32) -> ()) {
  %a = builtin.unrealized_conversion_cast %x : i32 to i8
  %b = builtin.unrealized_conversion_cast %a : i8 to f32
  %c = builtin.unrealized_conversion_cast %b : f32 to i32
  %0 = call @middle(%c, %y) : (i32, i32) -> i32
  %f = constant @address_taken : (i32) -> ()
  return %0, %f : i32, (i32) -> ()
}
