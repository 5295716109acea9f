// RUN: plait-opt --canonicalize %s | FileCheck %s

// CHECK-LABEL: @two_results
// CHECK-DAG:   %[[HIGH:.*]] = arith.constant -2 : i8
// CHECK-DAG:   %[[LOW:.*]] = arith.constant -44 : i8
// CHECK-DAG:   %[[CARRY:.*]] = arith.constant true
// CHECK:       %[[PRODUCT:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT:  return %[[LOW]], %[[HIGH]], %[[CARRY]], %[[PRODUCT]]
func.func @two_results(%x: i8) -> (i8, i8, i1, i8) {
  %a = arith.constant -3 : i8
  %b = arith.constant 100 : i8
  %0:2 = arith.mulsi_extended %a, %b : i8
  %1:2 = arith.addui_extended %a, %b : i8, i1
  %2:2 = arith.mului_extended %x, %x : i8
  return %0#0, %0#1, %1#1, %2#0 : i8, i8, i1, i8
}

// CHECK-LABEL: @functions
// CHECK-DAG:   arith.constant 2.000000e+00 : f32
// CHECK-DAG:   arith.constant 27 : i32
// CHECK-DAG:   arith.constant false
// CHECK-DAG:   arith.constant dense<[4, 6]> : tensor<2xi64>
// CHECK:       math.atanh
// CHECK-NEXT:  return
func.func @functions() -> (f32, i32, i1, tensor<2xi64>, f32) {
  %f = arith.constant 8.0 : f32
  %i = arith.constant 3 : i32
  %t = arith.constant dense<[1, 3]> : tensor<2xi32>
  %u = arith.constant dense<3> : tensor<2xi32>
  %0 = math.cbrt %f : f32
  %1 = math.ipowi %i, %i : i32
  %2 = math.isnan %f : f32
  %sum = arith.addi %t, %u : tensor<2xi32>
  %3 = arith.extsi %sum : tensor<2xi32> to tensor<2xi64>
  %4 = math.atanh %f : f32
  return %0, %1, %2, %3, %4 : f32, i32, i1, tensor<2xi64>, f32
}

// Reassociation drops the promise, a rounding mode stops folding, and only flags allow x + 0.0 to go.
// CHECK-LABEL: @flags
// CHECK:       %[[SUM:.*]] = arith.addi %arg0, %c-56_i8 : i8
// CHECK-NEXT:  %[[ROUNDED:.*]] = arith.truncf %{{.*}} downward
// CHECK-NEXT:  %[[STRICT:.*]] = arith.addf %arg1
// CHECK-NEXT:  return %[[SUM]], %[[ROUNDED]], %[[STRICT]], %arg1
func.func @flags(%x: i8, %f: f32) -> (i8, f32, f32, f32) {
  %c = arith.constant 100 : i8
  %tenth = arith.constant 0.1 : f64
  %zero = arith.constant 0.0 : f32
  %0 = arith.addi %x, %c overflow<nsw> : i8
  %1 = arith.addi %0, %c overflow<nsw> : i8
  %2 = arith.truncf %tenth downward : f64 to f32
  %3 = arith.addf %f, %zero : f32
  %4 = arith.addf %f, %zero fastmath<nsz> : f32
  return %1, %2, %3, %4 : i8, f32, f32, f32
}

// CHECK-LABEL: @casts_and_calls
// CHECK-NEXT:  call @casts_and_calls(%arg0, %arg1)
// CHECK-NEXT:  arith.extui %arg1
func.func @casts_and_calls(%x: i32, %c: i1) -> i32 {
  %there:2 = builtin.unrealized_conversion_cast %x : i32 to i16, i16
  %back = builtin.unrealized_conversion_cast %there#0, %there#1 : i16, i16 to i32
  %f = constant @casts_and_calls : (i32, i1) -> i32
  %0 = call_indirect %f(%back, %c) : (i32, i1) -> i32
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %1 = arith.select %c, %one, %zero : i32
  return %1 : i32
}

// CHECK-LABEL: @indices
// CHECK-NEXT:  %[[NARROW:.*]] = arith.index_cast %arg1 : index to i32
// CHECK-NEXT:  %[[BACK:.*]] = arith.index_cast %[[NARROW]]
// CHECK-NEXT:  %[[DIRECT:.*]] = arith.index_cast %[[NARROW]]
// CHECK-NEXT:  return %arg0, %[[BACK]], %[[DIRECT]]
func.func @indices(%x: i64, %i: index) -> (i64, index, index) {
  %0 = arith.index_cast %x : i64 to index
  %1 = arith.index_cast %0 : index to i64
  %2 = arith.index_cast %i : index to i32
  %3 = arith.index_cast %2 : i32 to index
  %4 = arith.extsi %2 : i32 to i64
  %5 = arith.index_cast %4 : i64 to index
  return %1, %3, %5 : i64, index, index
}
