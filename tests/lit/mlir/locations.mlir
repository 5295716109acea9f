// RUN: plait-opt --allow-unregistered-dialect --mlir-print-debuginfo %s -o %t && FileCheck %s < %t
// RUN: plait-opt --allow-unregistered-dialect --mlir-print-debuginfo %t | diff - %t
// RUN: plait-opt --allow-unregistered-dialect %s | FileCheck %s --check-prefix=PLAIN
// RUN: %if mlir-opt %{ mlir-opt --allow-unregistered-dialect --mlir-print-debuginfo %s | diff - %t %}

// CHECK: #[[ARGUMENT:.*]] = loc("argument")
// CHECK: func.func @f(%arg0: i32 loc("argument")) {
// CHECK-NEXT: "t.source"() : () -> () loc(#[[SOURCE:.*]])
// CHECK-NEXT: "t.range"() : () -> () loc(#[[RANGE:.*]])
// CHECK-NEXT: "t.forward"() : () -> () loc(#[[CALL:.*]])
// CHECK-NEXT: "t.fused"() : () -> () loc(#[[FUSED:.*]])
// CHECK-DAG: #[[SOURCE]] = loc("{{.*}}locations.mlir":[[#@LINE+9]]:3)
// CHECK-DAG: #[[RANGE]] = loc("a.c":1:2 to 3:4)
// CHECK-DAG: #[[LINE:.*]] = loc("a.c":5:6 to :9)
// CHECK-DAG: #[[NAME:.*]] = loc("callee"(#[[LINE]]))
// CHECK-DAG: #[[CALL]] = loc(callsite(#[[NAME]] at #[[RANGE]]))
// CHECK-DAG: #[[FUSED]] = loc(fused<"why">[#[[RANGE]], #[[LINE]]])
// PLAIN-NOT: loc
#range = loc("a.c":1:2 to 3:4)
func.func @f(%x: i32 loc("argument")) {
  "t.source"() : () -> ()
  "t.range"() : () -> () loc(#range)
  "t.forward"() : () -> () loc(#later)
  "t.fused"() : () -> ()
      loc(fused<"why">[#range, "a.c":5:6 to :9])
  return loc(unknown)
}
#later = loc(callsite("callee"("a.c":5:6 to :9) at #range))
