// Letters: o the boundary, e an external call, n an argument that nothing is passed to, b a branch operand, c a call operand.
// DEFINE: %{opt} = plait-opt --load-pass-plugin=%plugin-flows.so %s
// RUN: %{opt} --show-flow | FileCheck %s --check-prefixes=FORWARD,ALL
// RUN: %{opt} --show-flow=prune | FileCheck %s --check-prefixes=FORWARD,PRUNED
// RUN: %{opt} --show-flow=backward | FileCheck %s --check-prefix=BACKWARD
// RUN: %{opt} --pass-pipeline='builtin.module(func.func(show-flow))' | FileCheck %s --check-prefix=ALONE

func.func private @external(index) -> index

func.func private @twice(%x: index) -> index {
  // FORWARD: show = "xy"
  // BACKWARD: show = "owz"
  // ALONE: show = "o"
  %r = arith.addi %x, %x {show} : index
  return %r : index
}

func.func @main(%a: index, %f: () -> ()) -> (index, index) {
  // FORWARD: show = "x"
  // BACKWARD: show = "eowz"
  %x = arith.constant {mark = "x", show} 1 : index
  %y = arith.constant {mark = "y"} 2 : index
  // FORWARD: call @twice{{.*}}show = "xy"
  // BACKWARD: call @twice{{.*}}show = "z"
  // ALONE: call @twice{{.*}}show = "e"
  %first = call @twice(%x) {show} : (index) -> index
  %second = call @twice(%y) : (index) -> index
  %unused = arith.muli %first, %first {mark = "z"} : index
  // FORWARD: call @external{{.*}}show = "e"
  %outside = call @external(%x) {show} : (index) -> index

  // FORWARD: arith.subi{{.*}}show = "o"
  // BACKWARD: arith.subi{{.*}}show = "bnow"
  %low = arith.subi %a, %a {show} : index
  %sum = scf.for %i = %low to %a step %a iter_args(%partial = %second) -> index {
    // FORWARD: arith.xori{{.*}}show = "nwxy"
    // BACKWARD: arith.xori{{.*}}show = "ow"
    %mixed = arith.xori %partial, %i {show} : index
    %next = arith.ori %mixed, %mixed {mark = "w"} : index
    scf.yield %next : index
  }

  // BACKWARD: show = "bc"} false
  %false = arith.constant {show} false
  // ALL: } {show = "xy"}
  // PRUNED: } {show = "y"}
  %chosen = scf.if %false -> index {
    scf.yield %x : index
  } else {
    scf.yield %y : index
  } {show}

  // BACKWARD: arith.select{{.*}}show = "c"
  %callee = arith.select %false, %f, %f {show} : () -> ()
  func.call_indirect %callee() : () -> ()
  return %sum, %second : index, index
}
