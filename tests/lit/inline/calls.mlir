// RUN: plait-opt --allow-unregistered-dialect --inline %s | FileCheck %s
// RUN: plait-opt --allow-unregistered-dialect --inline="default-pipeline= op-pipelines=func.func(cse)" %s \
// RUN:   | FileCheck %s --check-prefix=OWN
// RUN: plait-opt --allow-unregistered-dialect --inline=inlining-threshold=1 %s | FileCheck %s --check-prefix=KEPT
// RUN: plait-opt --allow-unregistered-dialect --inline=policy=size %s | FileCheck %s --check-prefix=SIZE
// RUN: plait-opt --allow-unregistered-dialect --inline --mlir-print-debuginfo %s | FileCheck %s --check-prefix=PLACES
// RUN: not plait-opt --inline=policy=some %s 2>&1 | FileCheck %s --check-prefix=POLICY
// RUN: not plait-opt --inline=op-pipelines=cse %s 2>&1 | FileCheck %s --check-prefix=PIPELINES
// POLICY: policy must be all, cost, size or auto, not 'some'
// PIPELINES: op-pipelines takes 'dialect.op(passes)', not 'cse'

// CHECK-NOT: @pair
// KEPT: func.func private @pair
func.func private @pair(%a: i32) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32 loc("callee")
  %1 = arith.muli %a, %a : i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @results
// CHECK: arith.muli
// CHECK-NOT: call
// CHECK: arith.shli
// OWN-LABEL: @results
// OWN-NEXT: %[[P:.*]] = arith.muli
// OWN-NEXT: arith.shli %[[P]], %[[P]]
// PLACES-DAG: #[[CALLEE:.*]] = loc("callee")
// PLACES-DAG: #[[CALLER:.*]] = loc("caller")
// PLACES-DAG: loc(callsite(#[[CALLEE]] at #[[CALLER]]))
func.func @results(%a: i32) -> i32 {
  %0:2 = call @pair(%a) : (i32) -> (i32, i32) loc("caller")
  %1 = arith.shli %0#0, %0#1 : i32
  return %1 : i32
}

func.func @branches(%c: i1, %m: memref<i32>, %a: i32) -> i32 {
  cf.cond_br %c, ^store, ^load
^store:
  memref.store %a, %m[] : memref<i32>
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %0, %a : i32
  return %1 : i32
^load:
  %2 = memref.load %m[] : memref<i32>
  return %2 : i32
}

// The region of an scf.if takes only one block.
// CHECK-LABEL: @nested
// CHECK-NEXT: cf.cond_br
// CHECK: scf.if
// CHECK-NEXT: call @branches
// SIZE-LABEL: @nested
// SIZE-NEXT: call @branches
func.func @nested(%c: i1, %d: i1, %m: memref<i32>, %a: i32) {
  %0 = call @branches(%c, %m, %a) : (i1, memref<i32>, i32) -> i32
  scf.if %d {
    %1 = func.call @branches(%c, %m, %0) : (i1, memref<i32>, i32) -> i32
  }
  return
}

// CHECK-LABEL: @even
// CHECK-NEXT: call @odd
func.func @even() {
  call @odd() : () -> ()
  return
}
func.func private @odd() {
  call @even() : () -> ()
  return
}

func.func private @escape(memref<?xi32>)
func.func private @fixed() {
  %0 = memref.alloca() : memref<4xi32>
  %1 = memref.cast %0 : memref<4xi32> to memref<?xi32>
  call @escape(%1) : (memref<?xi32>) -> ()
  return
}
func.func private @sized(%n: index) {
  %0 = memref.alloca(%n) : memref<?xi32>
  call @escape(%0) : (memref<?xi32>) -> ()
  return
}

// Stack storage must not pile up in a loop.
// CHECK-LABEL: @storage
// CHECK-NEXT: memref.alloca()
// CHECK-NEXT: scf.for
// CHECK: call @escape
// CHECK-NEXT: call @sized
func.func @storage(%l: index, %n: index) {
  scf.for %i = %l to %n step %n {
    func.call @fixed() : () -> ()
    func.call @sized(%n) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func.func private @named
// CHECK-LABEL: func.func private @unknown
// CHECK-LABEL: @others
// CHECK-NEXT: "unknown.op"() {callback = @named}
// CHECK-NEXT: call @unknown
func.func private @named() {
  return
}
func.func private @unknown() {
  "unknown.op"() : () -> ()
  return
}
func.func @others() {
  call @named() : () -> ()
  "unknown.op"() {callback = @named} : () -> ()
  call @unknown() : () -> ()
  return
}

// CHECK-LABEL: @indirect
// CHECK-NEXT: return %arg0
module @inner {
  func.func private @same(%a: i32) -> i32 {
    return %a : i32
  }
  func.func private @apply(%f: (i32) -> i32, %a: i32) -> i32 {
    %0 = call_indirect %f(%a) : (i32) -> i32
    return %0 : i32
  }
  func.func @indirect(%a: i32) -> i32 {
    %f = constant @same : (i32) -> i32
    %0 = call @apply(%f, %a) : ((i32) -> i32, i32) -> i32
    return %0 : i32
  }
}
