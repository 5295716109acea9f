// RUN: plait-opt --eliminate-dead-stores %s | FileCheck %s

func.func private @unknown()

// CHECK-LABEL: @covered
// CHECK-NEXT: memref.store %arg2
// CHECK-NEXT: return
func.func @covered(%m: memref<i32>, %a: i32, %b: i32) {
  memref.store %a, %m[] : memref<i32>
  memref.store %b, %m[] : memref<i32>
  return
}

// CHECK-LABEL: @may_be_read
// CHECK-COUNT-4: memref.store
func.func @may_be_read(%m: memref<i32>, %n: memref<i32>, %a: i32, %c: i1) -> i32 {
  memref.store %a, %m[] : memref<i32>
  %r = memref.load %n[] : memref<i32>
  memref.store %a, %m[] : memref<i32>
  call @unknown() : () -> ()
  memref.store %a, %m[] : memref<i32>
  cf.assert %c, "stop"
  memref.store %a, %m[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: @write_only
// CHECK-NEXT: return
func.func @write_only(%a: i32, %i: index) {
  %m = memref.alloc() : memref<8xi32>
  memref.store %a, %m[%i] : memref<8xi32>
  memref.dealloc %m : memref<8xi32>
  return
}

// CHECK-LABEL: @next_turn
// CHECK: memref.load
// CHECK-NEXT: memref.store
// CHECK: ^bb2:
// CHECK-NEXT: return
func.func @next_turn(%a: i32, %i: index, %c: i1) -> i32 {
  %m = memref.alloca() : memref<8xi32>
  cf.br ^loop
^loop:
  %r = memref.load %m[%i] : memref<8xi32>
  memref.store %a, %m[%i] : memref<8xi32>
  cf.cond_br %c, ^loop, ^done
^done:
  memref.store %r, %m[%i] : memref<8xi32>
  return %r : i32
}
