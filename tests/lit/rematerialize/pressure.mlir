// RUN: plait-opt --print-register-pressure %s -o /dev/null 2>&1 | FileCheck %s --match-full-lines
// RUN: plait-opt --print-register-pressure=format=json %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=JSON
// RUN: not plait-opt --print-register-pressure=format=xml %s 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: 'format' must be text or json, not 'xml'

// A value that a loop uses is live in all of it; one that an arm uses dies there.
// CHECK: loop: peak 14 before arith.muli in block 1 at {{.*}}pressure.mlir:[[# @LINE + 7]]:{{[0-9]+}}
// JSON: {"name": "loop", "index": 0, "peak": 14, "op": "arith.muli", "block": 1, {{.*}} "block_peaks": [10, 14]},
func.func @loop(%n: index, %wide: vector<4xi32>, %m: memref<i32>, %s: i64) {
  scf.for %i = %n to %n step %n {
    %a = arith.addi %wide, %wide : vector<4xi32>
    %b = arith.trunci %s : i64 to i32
    %c = arith.addi %b, %b : i32
    %d = arith.muli %b, %c : i32
    %e = arith.addi %a, %a : vector<4xi32>
    memref.store %d, %m[] : memref<i32>
  }
  return
}

// CHECK-NEXT: arm: peak 10 before arith.addi in block 1 {{.*}}
func.func @arm(%c: i1, %wide: vector<4xi32>, %m: memref<i32>, %s: i64) {
  scf.if %c {
    %a = arith.addi %wide, %wide : vector<4xi32>
    %b = arith.addi %s, %s : i64
    %d = arith.addi %s, %b : i64
    %e = arith.addi %d, %s : i64
    %f = arith.trunci %e : i64 to i32
    %g = arith.addi %a, %a : vector<4xi32>
    memref.store %f, %m[] : memref<i32>
  }
  return
}

// CHECK-NEXT: a"b: peak 7 before func.return in block 0 {{.*}}
// JSON: {"name": "a\u0022b", "index": 2, "peak": 7,
module {
  func.func @"a\"b"(%h: vector<3xf16>, %b: vector<2xi1>, %d: f64, %c: i8) -> (vector<3xf16>, vector<2xi1>, f64, i8) {
    return %h, %b, %d, %c : vector<3xf16>, vector<2xi1>, f64, i8
  }
}
// CHECK-NOT: declared
func.func private @declared(i32)
