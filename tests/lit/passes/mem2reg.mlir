// RUN: plait-opt --allow-unregistered-dialect --mem2reg %s | FileCheck %s

// CHECK-LABEL: @diamond
// CHECK-NOT: memref
// CHECK: cf.br ^[[JOIN:.*]](%arg2 : i32)
// CHECK: ^[[JOIN]](%[[V:.*]]: i32):
// CHECK-NEXT: return %[[V]]
func.func @diamond(%c: i1, %a: i32, %b: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  cf.cond_br %c, ^left, ^join
^left:
  memref.store %b, %m[] : memref<i32>
  cf.br ^join
^join:
  %v = memref.load %m[] : memref<i32>
  return %v : i32
}

// A variable that is not read after the join gets no argument there.
// CHECK-LABEL: @pruned
// CHECK-NOT: memref
// CHECK: ^bb2: 
func.func @pruned(%c: i1, %a: i32) {
  %m = memref.alloca() : memref<i32>
  cf.cond_br %c, ^left, ^join
^left:
  memref.store %a, %m[] : memref<i32>
  cf.br ^join
^join:
  return
}

// CHECK-LABEL: @copy_of_copy
// CHECK-NEXT: return %arg0
func.func @copy_of_copy(%a: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  %n = memref.alloca() : memref<i32>
  memref.store %a, %n[] : memref<i32>
  %x = memref.load %n[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %y = memref.load %m[] : memref<i32>
  memref.store %y, %m[] : memref<i32>
  %z = memref.load %m[] : memref<i32>
  return %z : i32
}

// CHECK-LABEL: @read_in_region
// CHECK-NOT: memref
// CHECK: scf.yield %arg1
func.func @read_in_region(%c: i1, %a: i32, %b: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  %r = scf.if %c -> i32 {
    %v = memref.load %m[] : memref<i32>
    scf.yield %v : i32
  } else {
    scf.yield %b : i32
  }
  memref.store %b, %m[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: @escapes
// CHECK: memref.alloca
// CHECK: memref.load
func.func @escapes(%a: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  "other.use"(%m) : (memref<i32>) -> ()
  %v = memref.load %m[] : memref<i32>
  return %v : i32
}

// An unknown op may run its region later.
// CHECK-LABEL: @read_in_unknown_region
// CHECK: memref.load
func.func @read_in_unknown_region(%a: i32) {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  "other.later"() ({
    %v = memref.load %m[] : memref<i32>
    "other.use"(%v) : (i32) -> ()
  }) : () -> ()
  return
}

// Nothing can be passed along an unknown terminator's edge.
// CHECK-LABEL: @unknown_edge
// CHECK: memref.load
func.func @unknown_edge(%a: i32, %b: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  "other.branch"()[^left, ^join] : () -> ()
^left:
  memref.store %b, %m[] : memref<i32>
  cf.br ^join
^join:
  %v = memref.load %m[] : memref<i32>
  return %v : i32
}
