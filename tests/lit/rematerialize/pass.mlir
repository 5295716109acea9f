// RUN: plait-opt --rematerialize %s | FileCheck %s --check-prefixes=CHECK,PAYS
// RUN: plait-opt --rematerialize=target=1 %s | FileCheck %s --check-prefixes=CHECK,FORCED
// RUN: plait-opt %s > %t
// RUN: plait-opt --rematerialize=target=64 %s | diff - %t
// RUN: not plait-opt --rematerialize=target=-1 %s 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: target must not be negative

func.func private @use(i32)
func.func private @get() -> vector<8xi32>
func.func private @put(vector<8xi32>)

// CHECK-LABEL: @moves
// CHECK: call @put
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @moves(%a: i32) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32
  %1 = arith.addi %0, %a : i32
  %big = call @get() : () -> vector<8xi32>
  call @put(%big) : (vector<8xi32>) -> ()
  return %a, %1 : i32, i32
}

// One more op is too much for so small a function, unless there is a target.
// CHECK-LABEL: @copies
// CHECK-NEXT: arith.muli
// CHECK: call @put
// FORCED-NEXT: arith.muli
// CHECK-NEXT: return
func.func @copies(%a: i32) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32
  call @use(%0) : (i32) -> ()
  %big = call @get() : () -> vector<8xi32>
  call @put(%big) : (vector<8xi32>) -> ()
  return %a, %0 : i32, i32
}

// CHECK-LABEL: @into_a_loop
// PAYS-NEXT: arith.muli
// CHECK-NEXT: scf.for
// CHECK: call @put
// FORCED-NEXT: arith.muli
// CHECK-NEXT: call @use
func.func @into_a_loop(%a: i32, %n: index) -> i32 {
  %0 = arith.muli %a, %a : i32
  scf.for %i = %n to %n step %n {
    %big = func.call @get() : () -> vector<8xi32>
    func.call @put(%big) : (vector<8xi32>) -> ()
    func.call @use(%0) : (i32) -> ()
  }
  return %a : i32
}

// CHECK-LABEL: @load_stays_before_a_write
// CHECK-NEXT: memref.load
func.func @load_stays_before_a_write(%m: memref<i32>) -> (memref<i32>, i32) {
  %0 = memref.load %m[] : memref<i32>
  %big = call @get() : () -> vector<8xi32>
  call @put(%big) : (vector<8xi32>) -> ()
  return %m, %0 : memref<i32>, i32
}

// Moving the product would lower the first peak but not the second, so it is rolled back.
// CHECK-LABEL: @rolls_back
// CHECK-NEXT: arith.muli
func.func @rolls_back(%a: i32, %m: memref<i32>) -> (i32, i32, memref<i32>) {
  %0 = arith.muli %a, %a : i32
  %big = call @get() : () -> vector<8xi32>
  call @put(%big) : (vector<8xi32>) -> ()
  call @use(%0) : (i32) -> ()
  %1 = memref.load %m[] : memref<i32>
  %again = call @get() : () -> vector<8xi32>
  call @put(%again) : (vector<8xi32>) -> ()
  return %a, %1, %m : i32, i32, memref<i32>
}
