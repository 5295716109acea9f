// RUN: plait-opt --rematerialize=target=1 %s | FileCheck %s

// Two freezes of one poison may disagree, so both uses must get the same one.
// CHECK: "llvm.freeze"
// CHECK-NOT: "llvm.freeze"
func.func @f(%x: i64, %y: i64, %m: memref<i64>) -> (i64, i64) {
  %frozen = "llvm.freeze"(%x) : (i64) -> i64
  memref.store %frozen, %m[] : memref<i64>
  %a = memref.load %m[] : memref<i64>
  memref.store %y, %m[] : memref<i64>
  %b = memref.load %m[] : memref<i64>
  memref.store %a, %m[] : memref<i64>
  memref.store %b, %m[] : memref<i64>
  memref.store %y, %m[] : memref<i64>
  return %frozen, %x : i64, i64
}
