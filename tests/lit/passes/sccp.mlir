// RUN: plait-opt --allow-unregistered-dialect --sccp %s | FileCheck %s

// Only by assuming that the other arm never runs can it be shown never to run.
// CHECK-LABEL: @optimistic
// CHECK: return %c1_i32
func.func @optimistic(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^next(%x : i32), ^grow
^grow:
  %y = arith.addi %x, %one : i32
  cf.br ^next(%y : i32)
^next(%z: i32):
  cf.cond_br %c, ^loop(%z : i32), ^done
^done:
  return %z : i32
}

// CHECK-LABEL: @regions
// CHECK: %[[FOR:.*]]:2 = scf.for
// CHECK: return %c1_i32, %[[FOR]]#1, %c2_i32, %c2_i32, %c1_i32
func.func @regions(%n: index, %a: i32) -> (i32, i32, i32, i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %false = arith.constant false
  %seven = arith.constant 7 : index
  %for:2 = scf.for %i = %n to %n step %n iter_args(%kept = %one, %grows = %one) -> (i32, i32) {
    %square = arith.muli %kept, %kept : i32
    %sum = arith.addi %grows, %one : i32
    scf.yield %square, %sum : i32, i32
  }
  %if = scf.if %false -> i32 {
    scf.yield %a : i32
  } else {
    scf.yield %two : i32
  }
  %switch = scf.index_switch %seven -> i32
  case 7 {
    scf.yield %two : i32
  }
  default {
    scf.yield %a : i32
  }
  %while = scf.while (%x = %one) : (i32) -> i32 {
    scf.condition(%false) %x : i32
  } do {
  ^bb0(%y: i32):
    scf.yield %a : i32
  }
  return %for#0, %for#1, %if, %switch, %while : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @unknown_branch
// CHECK: ^bb1(%[[X:.*]]: i32):
// CHECK-NEXT: return %[[X]]
func.func @unknown_branch(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.cond_br %c, ^done(%one : i32), ^other
^done(%x: i32):
  return %x : i32
^other:
  "other.branch"(%one)[^done] : (i32) -> ()
}

// CHECK-LABEL: @undefined
// CHECK: arith.divsi
func.func @undefined() -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.divsi %zero, %zero : i32
  return %r : i32
}

// RUN: plait-opt --allow-unregistered-dialect --sccp=across-calls=false %s | FileCheck %s --check-prefix=ALONE
// CHECK-LABEL: @scale
// CHECK: arith.muli %arg1, %c3_i32
// CHECK: return %c9_i32
// ALONE-LABEL: @scale
// ALONE: arith.muli %arg0, %arg0
func.func private @scale(%same: i32, %differs: i32) -> (i32, i32) {
  %square = arith.muli %same, %same : i32
  %product = arith.muli %differs, %same : i32
  return %square, %product : i32, i32
}

// CHECK-LABEL: @public
// CHECK-NEXT: return %arg0
func.func @public(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @caller
// CHECK: return %c9_i32, %{{.*}}#1
func.func @caller() -> (i32, i32) {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a:2 = call @scale(%three, %two) : (i32, i32) -> (i32, i32)
  %b:2 = call @scale(%three, %three) : (i32, i32) -> (i32, i32)
  %c = call @public(%two) : (i32) -> i32
  return %a#0, %b#1 : i32, i32
}
