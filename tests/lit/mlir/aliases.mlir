// RUN: plait-opt --allow-unregistered-dialect --split-input-file %s -o %t && FileCheck %s < %t
// RUN: plait-opt --allow-unregistered-dialect --split-input-file --symbol-dce %s | FileCheck %s --check-prefix=PRUNED

// An alias that a dialect's text names is kept, and made-up names keep clear of it. Others are replaced.
// CHECK-NOT: #unused
// CHECK-DAG: !word = i32
// CHECK-DAG: #map = affine_map<(d0) -> (d0 * 2)>
// CHECK-DAG: #map1 = affine_map<(d0) -> (d0 + 1)>
// CHECK: "t.op"() {a = #map1, b = #t.layout<#map, "#unused", #no_alias>, c = #map} : () -> (i32, !t.box<!word>)
#unused = 1
!word = i32 #map = affine_map<(i) -> (i * 2)>
#other
  = affine_map<(i) -> (i + 1)>
%0:2 = "t.op"() {a = #other, b = #t.layout<#map, "#unused", #no_alias>, c = #map} : () -> (!word, !t.box<!word>)

// -----

// Symbols in a dialect's text count as uses.
// PRUNED: func.func private @named()
// PRUNED-NOT: @unnamed
// CHECK: "t.table"() {entry = #t.entry<@named, "@unnamed">}
"t.table"() {entry = #t.entry<@named, "@unnamed">} : () -> ()
func.func private @named()
func.func private @unnamed()

// -----

// Unused blobs go. Those that only a dialect's text names, and other owners' entries, stay.
// CHECK: "t.op"() {a = dense_resource<blob> : tensor<1xi32>, b = #t.weights<dense_resource<inner> : tensor<1xi8>>}
// CHECK:      {-#
// CHECK-NEXT:   dialect_resources: {
// CHECK-NEXT:     builtin: {
// CHECK-NEXT:       blob: "0x0400000001000000",
// CHECK-NEXT:       inner: "0x0100000007"
// CHECK-NEXT:     }
// CHECK-NEXT:   },
// CHECK-NEXT:   external_resources: {
// CHECK-NEXT:     tool: {
// CHECK-NEXT:       flag: true,
// CHECK-NEXT:       "a key": "text"
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT: #-}
"t.op"() {a = dense_resource<blob> : tensor<1xi32>, b = #t.weights<dense_resource<inner> : tensor<1xi8>>} : () -> ()
{-#
  external_resources: {tool: {flag: true, "a key": "text"}},
  dialect_resources: {builtin: {blob: "0x0400000001000000", unused: "0x04000000", inner: "0x0100000007"}}
#-}

// -----

// In a dialect's text, two slashes start no comment, though the scan takes them for one.
// CHECK: "t.op"() {a = #t.link<http://example>} : () -> ()
// CHECK: "t.op"() {a = 2 : i64} : () -> ()
"t.op"() {a = #t.link<http://example>} : () -> ()
#late = 2
"t.op"() {a = #late} : () -> ()

// -----

// The types of dialects that mlir-opt knows are the same however they are spelled.
// CHECK: "t.use"(%0, %0, %0) : (!llvm.struct<(i32, array<2 x f32>)>, !llvm.struct<(i32, array<2 x f32>)>, !llvm.struct<(i32, array<2 x f32>)>)
!word = i32
%0 = "t.make"() : () -> !llvm.struct<(i32, array<2 x f32>)>
"t.use"(%0, %0, %0) : (!llvm.struct<(i32,array<2xf32>)>, !llvm.struct<( !word, !llvm.array<2 x f32> )>, !llvm<struct<(i32, array<2 x f32>)>>) -> ()
