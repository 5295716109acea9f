// RUN: plait-opt --allow-unregistered-dialect --dce %s | FileCheck %s --check-prefixes=CHECK,DCE
// RUN: plait-opt --allow-unregistered-dialect --adce %s | FileCheck %s --check-prefixes=CHECK,ADCE

// The loop stays, since it may never end.
// CHECK-LABEL: @dead_cycle
// CHECK-NOT: arith
// CHECK: cf.cond_br %arg0
func.func @dead_cycle(%c: i1, %a: i32) {
  cf.br ^loop(%a : i32)
^loop(%x: i32):
  %y = arith.addi %x, %a : i32
  cf.cond_br %c, ^loop(%y : i32), ^exit
^exit:
  return
}

// CHECK-LABEL: @dead_branch
// DCE: cf.cond_br
// ADCE-NOT: arith
// ADCE-NOT: cf.cond_br
// CHECK: return
func.func @dead_branch(%a: i32, %b: i32) {
  %c = arith.cmpi slt, %a, %b : i32
  cf.cond_br %c, ^left, ^join
^left:
  %x = arith.muli %a, %b : i32
  cf.br ^join
^join:
  return
}

// CHECK-LABEL: @branch_chooses_value
// CHECK: cf.cond_br
func.func @branch_chooses_value(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left, ^join(%a : i32)
^left:
  cf.br ^join(%b : i32)
^join(%x: i32):
  return %x : i32
}

// CHECK-LABEL: @carried_values
// CHECK: scf.for {{.*}} iter_args(%{{[a-z0-9]*}} = %arg1) -> (i32)
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.yield
func.func @carried_values(%n: index, %a: i32) -> i32 {
  %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %a) -> (i32, i32) {
    %0 = arith.addi %x, %y : i32
    %1 = arith.muli %y, %y : i32
    scf.yield %0, %1 : i32, i32
  }
  return %r#1 : i32
}

// CHECK-LABEL: @only_written
// CHECK-NEXT: memref.store %arg0, %arg1
// CHECK-NEXT: return
func.func @only_written(%a: i32, %out: memref<i32>) {
  %m = memref.alloc() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  memref.store %a, %out[] : memref<i32>
  memref.dealloc %m : memref<i32>
  return
}

// CHECK-LABEL: @effect_in_region
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "other.op"
func.func @effect_in_region(%c: i1, %a: i32) {
  %r = scf.if %c -> i32 {
    %x = "other.op"() : () -> i32
    scf.yield %x : i32
  } else {
    scf.yield %a : i32
  }
  return
}
