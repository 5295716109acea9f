// Names, blocks and regions, in both forms.
// RUN: plait-opt --allow-unregistered-dialect %s -o %t && FileCheck %s < %t
// RUN: plait-opt --allow-unregistered-dialect --mlir-print-op-generic %s -o %t.generic
// RUN: plait-opt --allow-unregistered-dialect %t.generic | diff - %t
// RUN: %if mlir-opt %{ mlir-opt --allow-unregistered-dialect %s | diff - %t %}
// RUN: %if mlir-opt %{ mlir-opt --allow-unregistered-dialect --mlir-print-op-generic %s | diff - %t.generic %}
// RUN: plait-opt --allow-unregistered-dialect %s -o /dev/null --pass-pipeline='builtin.module(func.func(cse))' \
// RUN:   --mlir-print-ir-after-all 2>&1 | FileCheck %s --check-prefix=DUMP

// CHECK:      "t.graph"() ({
// CHECK-NEXT:   %2 = "t.first"(%3#1) : (f32) -> i32
// CHECK-NEXT:   %3:2 = "t.second"(%2, %1#2) : (i32, i8) -> (i1, f32)
// CHECK-NEXT: }, {
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0:
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: %0 = "t.unnamed"() : () -> i1
// CHECK-NEXT: %1:3 = "t.groups"() : () -> (i1, i1, i8)
"t.graph"() ({
  %a-long.name$ = "t.first"(%b#1) : (f32) -> i32
  %b:2 = "t.second"(%a-long.name$, %y#1) : (i32, i8) -> (i1, f32)
}, {}, {
^empty:
}) : () -> ()
"t.unnamed"() : () -> i1
%w, %y:2 = "t.groups"() : () -> (i1, i1, i8)

// CHECK-LABEL: func.func @blocks(%arg0: i1) -> i32 {
// CHECK-NEXT:   cf.br ^bb2
// CHECK-NEXT: ^bb1(%2: i32):  // 3 preds: ^bb2, ^bb2, ^bb3
// CHECK-NEXT:   return %3 : i32
// CHECK-NEXT: ^bb2:  // pred: ^bb0
// CHECK:        cf.cond_br %arg0, ^bb1(%3 : i32), ^bb1(%3 : i32)
// CHECK-NEXT: ^bb3:  // no predecessors
// CHECK-NEXT:   "t.jump"(%3)[^bb1] : (i32) -> ()
// DUMP:      {{^}}func.func @blocks(%arg0: i1) -> i32 {
// DUMP-NEXT: {{^}}  cf.br ^bb2
func.func @blocks(%x: i1) -> i32 {
  cf.br ^define
^exit(%unused: i32):
  return %later : i32
^define:
  %later = "t.make"() : () -> i32
  cf.cond_br %x, ^exit(%later : i32), ^exit(%later : i32)
^dead:
  "t.jump"(%later)[^exit] : (i32) -> ()
}

// Lines that look alike are remembered, but one that goes on in the next line is another op.
// CHECK-LABEL: func.func @alike
// CHECK-NEXT: %2 = arith.subi %arg0, %arg0 : i32
// CHECK-NEXT: %3 = arith.subi %2, %arg0 : i32
// CHECK-NEXT: %4 = arith.subi %arg0, %3 : i32
// CHECK-NEXT: "t.say"(%3) {text = "%a"}
// CHECK-NEXT: "t.say"(%4) {text = "%b"}
// CHECK-NEXT: return %4 : i32
func.func @nothing() {
  return
}
func.func @alike(%a: i32) -> i32 {
  %b = arith.subi %a, %a : i32
  %c = arith.subi %b, %a : i32
  %d = arith.subi %a, %c : i32
  "t.say"(%c) {text = "%a"} : (i32) -> ()
  "t.say"(%d) {text = "%b"} : (i32) -> ()
  return
    %d : i32
}

// CHECK-LABEL: func.func @names
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: scf.if
// CHECK-NEXT:   %c1_1 = arith.constant 1 : index
// CHECK-NEXT:   %c2 = arith.constant 2 : index
// CHECK-NEXT: } else {
// CHECK-NEXT:   %c2 = arith.constant 2 : index
// CHECK-NEXT: }
// CHECK-NEXT: %c1_0 = arith.constant 1 : index
// CHECK-NEXT: %c-1234567890123456_i64 = arith.constant
func.func @names(%condition: i1) {
  %0 = arith.constant 1 : index
  scf.if %condition {
    %1 = arith.constant 1 : index
    %2 = arith.constant 2 : index
  } else {
    %1 = arith.constant 2 : index
  }
  %3 = arith.constant 1 : index
  %4 = arith.constant -1234567890123456 : i64
  return
}
