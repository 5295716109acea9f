// DEFINE: %{opt} = plait-opt --allow-unregistered-dialect --dialect=%project/examples/dialects/fir.json %s
// RUN: %{opt} --print-activity-analysis -o /dev/null 2>&1 | FileCheck %s
// RUN: %{opt} --print-activity-analysis=annotate | FileCheck %s --check-prefix=MARKS

// Derivatives that travel where no float is seen to go.

// A pointer that is restricted does not lend its promise to another that it is mixed with.
// CHECK-LABEL: @mixed_with_restricted:
// CHECK-NEXT: "read": Active
func.func @mixed_with_restricted(%x: f64, %c: i1, %a: memref<f64> {llvm.noalias, enzyme.const},
                                 %b: memref<f64> {enzyme.const}, %d: memref<f64> {enzyme.const}) -> f64 {
  %m = arith.select %c, %a, %b : memref<f64>
  memref.store %x, %m[] : memref<f64>
  %r = memref.load %d[] {tag = "read"} : memref<f64>
  return %r : f64
}

// CHECK-LABEL: @restricted:
// CHECK-NEXT: "read": Constant
func.func @restricted(%x: f64, %a: memref<f64> {llvm.noalias, enzyme.const}, %d: memref<f64> {enzyme.const}) -> f64 {
  memref.store %x, %a[] : memref<f64>
  %r = memref.load %d[] {tag = "read"} : memref<f64>
  return %r : f64
}

memref.global @one : memref<f64>
memref.global @other : memref<f64>

// Nor does a global.
// CHECK-LABEL: @mixed_with_global:
// CHECK-NEXT: "read": Active
func.func @mixed_with_global(%x: f64, %c: i1, %p: memref<memref<f64>> {llvm.noalias, enzyme.const}) -> f64 {
  %one = memref.get_global @one : memref<f64>
  %other = memref.get_global @other : memref<f64>
  %any = memref.load %p[] : memref<memref<f64>>
  %m = arith.select %c, %one, %any : memref<f64>
  memref.store %x, %m[] : memref<f64>
  %r = memref.load %other[] {tag = "read"} : memref<f64>
  return %r : f64
}

// Clang passes and copies a union of a pointer and a double as a pointer.
// CHECK-LABEL: @union_copied_as_pointer:
// CHECK-NEXT: "bits": Active
// CHECK-NEXT: "read": Active
func.func @union_copied_as_pointer(%x: f64, %n: i64) -> f64 {
  %a = "llvm.alloca"(%n) <{elem_type = f64}> : (i64) -> !llvm.ptr
  %b = "llvm.alloca"(%n) <{elem_type = f64}> : (i64) -> !llvm.ptr
  "llvm.store"(%x, %a) : (f64, !llvm.ptr) -> ()
  %bits = "llvm.load"(%a) {tag = "bits"} : (!llvm.ptr) -> !llvm.ptr
  "llvm.store"(%bits, %b) : (!llvm.ptr, !llvm.ptr) -> ()
  %r = "llvm.load"(%b) {tag = "read"} : (!llvm.ptr) -> f64
  return %r : f64
}

// CHECK-LABEL: @pointer_copied_as_bytes:
// CHECK-NEXT: "read": Active
func.func @pointer_copied_as_bytes(%x: f64, %n: i64, %zero: i64, %one: i64) -> f64 {
  %cell = "llvm.alloca"(%n) <{elem_type = f64}> : (i64) -> !llvm.ptr
  %a = "llvm.alloca"(%n) <{elem_type = !llvm.ptr}> : (i64) -> !llvm.ptr
  %b = "llvm.alloca"(%n) <{elem_type = !llvm.ptr}> : (i64) -> !llvm.ptr
  "llvm.store"(%x, %cell) : (f64, !llvm.ptr) -> ()
  "llvm.store"(%cell, %a) : (!llvm.ptr, !llvm.ptr) -> ()
  scf.for %i = %zero to %n step %one : i64 {
    %from = "llvm.getelementptr"(%a, %i) <{elem_type = i8, rawConstantIndices = array<i32: -2147483648>}> : (!llvm.ptr, i64) -> !llvm.ptr
    %to = "llvm.getelementptr"(%b, %i) <{elem_type = i8, rawConstantIndices = array<i32: -2147483648>}> : (!llvm.ptr, i64) -> !llvm.ptr
    %byte = "llvm.load"(%from) : (!llvm.ptr) -> i8
    "llvm.store"(%byte, %to) : (i8, !llvm.ptr) -> ()
  }
  %copy = "llvm.load"(%b) : (!llvm.ptr) -> !llvm.ptr
  %r = "llvm.load"(%copy) {tag = "read"} : (!llvm.ptr) -> f64
  return %r : f64
}

"llvm.func"() <{sym_name = "fetch", function_type = !llvm.func<f64 ()>}> ({}) : () -> ()

// A call that may throw is a call too.
// CHECK-LABEL: @invoked:
// CHECK-NEXT: "fetched": Active
func.func @invoked(%x: f64) -> f64 {
  %one = memref.get_global @one : memref<f64>
  memref.store %x, %one[] : memref<f64>
  %r = "llvm.invoke"()[^returned, ^thrown] <{callee = @fetch, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 0, 0, 0, 0>}> {tag = "fetched"} : () -> f64
^returned:
  return %r : f64
^thrown:
  "llvm.unreachable"() : () -> ()
}

// CHECK-LABEL: @tail_called:
// CHECK-NEXT: "fetched": Active
func.func @tail_called(%x: f64) -> f64 {
  %one = memref.get_global @one : memref<f64>
  memref.store %x, %one[] : memref<f64>
  %r = "llvm.call"() <{callee = @fetch, TailCallKind = #llvm.tailcallkind<musttail>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 0, 0>}> {tag = "fetched"} : () -> f64
  return %r : f64
}

// The arguments behind a va_list.
"llvm.func"() <{sym_name = "first", function_type = !llvm.func<f64 (i64, ...)>, linkage = #llvm.linkage<internal>}> ({
^entry(%n: i64):
  %list = "llvm.alloca"(%n) <{elem_type = !llvm.ptr}> : (i64) -> !llvm.ptr
  "llvm.intr.vastart"(%list) : (!llvm.ptr) -> ()
  %area = "llvm.load"(%list) : (!llvm.ptr) -> !llvm.ptr
  %r = "llvm.load"(%area) {tag = "argument"} : (!llvm.ptr) -> f64
  "llvm.return"(%r) : (f64) -> ()
}) : () -> ()

// CHECK-LABEL: @variadic:
// CHECK-NEXT: "first": Active
// MARKS: enzyme.icv = false, tag = "argument"
func.func @variadic(%x: f64, %n: i64) -> f64 {
  %r = "llvm.call"(%n, %x) <{callee = @first, var_callee_type = !llvm.func<f64 (i64, ...)>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>}> {tag = "first"} : (i64, f64) -> f64
  return %r : f64
}

// CHECK-LABEL: @stored_by_an_op_without_meaning:
// CHECK-NEXT: "read": Active
func.func @stored_by_an_op_without_meaning(%x: f64) -> f64 {
  %cell = memref.alloca() : memref<f64>
  %slot = memref.alloca() : memref<memref<f64>>
  "affine.store"(%cell, %slot) <{map = affine_map<() -> ()>}> : (memref<f64>, memref<memref<f64>>) -> ()
  memref.store %x, %cell[] : memref<f64>
  %copy = memref.load %slot[] : memref<memref<f64>>
  %r = memref.load %copy[] {tag = "read"} : memref<f64>
  return %r : f64
}

// CHECK-LABEL: @described_global:
// CHECK-NEXT: "read": Active
func.func @described_global(%x: f64) -> f64 {
  %a = "fir.address_of"() <{symbol = @one}> : () -> !fir.ref<f64>
  "fir.store"(%x, %a) : (f64, !fir.ref<f64>) -> ()
  %b = "fir.address_of"() <{symbol = @one}> : () -> !fir.ref<f64>
  %r = "fir.load"(%b) {tag = "read"} : (!fir.ref<f64>) -> f64
  return %r : f64
}
