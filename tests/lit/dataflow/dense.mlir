// Letters: o the boundary, e an external call. Each `show` becomes the state before its op.
// DEFINE: %{opt} = plait-opt --allow-unregistered-dialect --load-pass-plugin=%plugin-flows.so %s
// RUN: %{opt} --show-flow=dense | FileCheck %s --check-prefix=FORWARD
// RUN: %{opt} --show-flow='dense backward' | FileCheck %s --check-prefix=BACKWARD
// RUN: %{opt} --show-flow='dense cached' | FileCheck %s --check-prefix=FORWARD
// RUN: %{opt} --show-flow='dense after' | FileCheck %s --check-prefix=AFTER

func.func private @external()

func.func private @helper() {
  // FORWARD: show = "ao"
  // BACKWARD: show = "ceilox"
  // AFTER: mark = "c", show = "co"
  "t.op"() {mark = "c", clear = "a", show} : () -> ()
  return
}

func.func @main(%c: i1, %n: index) {
  "t.op"() {mark = "a"} : () -> ()
  call @helper() : () -> ()
  // FORWARD: show = "co"
  // BACKWARD: show = "eilox"
  "t.op"() {show} : () -> ()
  scf.if %c {
    "t.op"() {mark = "i"} : () -> ()
  } else {
    // FORWARD: show = "co"
    // BACKWARD: show = "elox"
    "t.op"() {show} : () -> ()
  }
  scf.for %i = %n to %n step %n {
    // FORWARD: show = "cilo"
    "t.op"() {show} : () -> ()
    "t.op"() {mark = "l"} : () -> ()
  }
  cf.cond_br %c, ^left, ^right
^left:
  call @external() : () -> ()
  // FORWARD: return {show = "ceilo"}
  // BACKWARD: return {show = "o"}
  return {show}
^right:
  // FORWARD: show = "cilo"
  // BACKWARD: show = "ox"
  // AFTER: mark = "x", show = "cilox"
  "t.op"() {mark = "x", show} : () -> ()
  return
}
