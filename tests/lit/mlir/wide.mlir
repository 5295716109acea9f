// RUN: plait-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics --canonicalize %s | FileCheck %s

// CHECK: a = -1 : i65536
"t.op"() {a = -1 : i65536} : () -> i16777215

// -----
// expected-error@+1 {{a constant may be at most 65536 bits wide}}
"t.op"() {a = 1 : i65537} : () -> ()

// -----
// expected-error@+1 {{a constant may be at most 65536 bits wide}}
"t.op"() {a = dense<[1, 2]> : tensor<2xi16777215>} : () -> ()

// -----
// expected-error@+1 {{a constant may be at most 65536 bits wide}}
"t.op"() {a = array<i16777208: 1>} : () -> ()

// -----
func.func @huge_case(%x: ui16777215) {
  // expected-error@+1 {{a constant may be at most 65536 bits wide}}
  cf.switch %x : ui16777215, [default: ^end, -1: ^end]
^end:
  return
}

// -----
// Custom syntax has room for only 64 bits of a case.
// CHECK-LABEL: @wide_cases
// CHECK: "cf.switch"{{.*}}dense<18446744073709551617> : vector<1xi128>
// CHECK: cf.switch %arg0 : i128
// CHECK: -2: ^bb
func.func @wide_cases(%x: i128) {
  "cf.switch"(%x)[^next, ^end] <{case_operand_segments = array<i32: 0>, case_values = dense<0x10000000000000001> : vector<1xi128>,
      operandSegmentSizes = array<i32: 1, 0, 0>}> : (i128) -> ()
^next:
  cf.switch %x : i128, [default: ^other, -2: ^end]
^other:
  "t.op"() : () -> ()
  return
^end:
  return
}
