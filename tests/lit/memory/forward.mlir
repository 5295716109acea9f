// RUN: plait-opt --allow-unregistered-dialect --forward-memory %s | FileCheck %s

func.func private @unknown()

// CHECK-LABEL: @neighbours
// CHECK-NOT: memref.load
// CHECK: return %arg1
func.func @neighbours(%m: memref<4xi32>, %a: i32, %b: i32) -> i32 {
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  memref.store %a, %m[%0] : memref<4xi32>
  memref.store %b, %m[%1] : memref<4xi32>
  %r = memref.load %m[%0] : memref<4xi32>
  return %r : i32
}

// CHECK-LABEL: @may_overlap
// CHECK-COUNT-3: memref.load
func.func @may_overlap(%m: memref<4xi32>, %n: memref<4xi32>, %a: i32, %b: i32, %i: index) -> (i32, i32, i32) {
  %0 = arith.constant 0 : index
  memref.store %a, %m[%0] : memref<4xi32>
  memref.store %b, %n[%0] : memref<4xi32>
  %other_argument = memref.load %m[%0] : memref<4xi32>
  memref.store %b, %m[%i] : memref<4xi32>
  %other_index = memref.load %m[%0] : memref<4xi32>
  call @unknown() : () -> ()
  %after_call = memref.load %m[%0] : memref<4xi32>
  return %other_argument, %other_index, %after_call : i32, i32, i32
}

// CHECK-LABEL: @escapes
// CHECK: %[[R:.*]] = memref.load
// CHECK-NEXT: return %arg0, %[[R]]
func.func @escapes(%a: i32) -> (i32, i32) {
  %hidden = memref.alloc() : memref<i32>
  %seen = memref.alloc() : memref<i32>
  "other.keep"(%seen) : (memref<i32>) -> ()
  memref.store %a, %hidden[] : memref<i32>
  memref.store %a, %seen[] : memref<i32>
  call @unknown() : () -> ()
  %x = memref.load %hidden[] : memref<i32>
  %y = memref.load %seen[] : memref<i32>
  return %x, %y : i32, i32
}

// CHECK-LABEL: @join
// CHECK: ^bb2:
// CHECK-NEXT: %[[R:.*]] = memref.load %arg0
// CHECK-NEXT: return %[[R]], %arg1
func.func @join(%m: memref<i32>, %a: i32, %b: i32, %c: i1) -> (i32, i32) {
  %local = memref.alloca() : memref<i32>
  memref.store %a, %local[] : memref<i32>
  memref.store %a, %m[] : memref<i32>
  cf.cond_br %c, ^write, ^join
^write:
  memref.store %b, %m[] : memref<i32>
  cf.br ^join
^join:
  %x = memref.load %m[] : memref<i32>
  %y = memref.load %local[] : memref<i32>
  return %x, %y : i32, i32
}

// A write late in a loop reaches the top of its next turn. One in an `if` does not reach the code before it.
// CHECK-LABEL: @regions
// CHECK: scf.if
// CHECK-NEXT: arith.addi %arg1, %arg1
// CHECK: scf.for
// CHECK-NEXT: memref.load
// CHECK: other.later
// CHECK-NEXT: memref.load
func.func @regions(%m: memref<i32>, %a: i32, %c: i1, %n: index) {
  memref.store %a, %m[] : memref<i32>
  scf.if %c {
    %x = memref.load %m[] : memref<i32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %m[] : memref<i32>
  }
  memref.store %a, %m[] : memref<i32>
  scf.for %i = %n to %n step %n {
    %x = memref.load %m[] : memref<i32>
    %y = arith.addi %x, %x : i32
    memref.store %y, %m[] : memref<i32>
  }
  memref.store %a, %m[] : memref<i32>
  "other.later"() ({
    %x = memref.load %m[] : memref<i32>
  }) : () -> ()
  return
}

// CHECK-LABEL: @stored_back
// CHECK-NEXT: memref.load
// CHECK-NEXT: return
func.func @stored_back(%m: memref<i32>) {
  %x = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}
