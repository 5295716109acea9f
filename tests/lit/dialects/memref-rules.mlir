// RUN: plait-opt --canonicalize %s | FileCheck %s

// CHECK-LABEL: @sizes
// CHECK-DAG:   %[[C4:.*]] = arith.constant 4
// CHECK-DAG:   %[[C2:.*]] = arith.constant 2
// CHECK:       return %[[C4]], %arg0, %arg1, %[[C2]]
func.func @sizes(%a: index, %b: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc(%a) : memref<4x?xf32>
  %any = memref.cast %m : memref<4x?xf32> to memref<*xf32>
  %part = memref.subview %m[0, 0] [%b, 1] [1, 1] : memref<4x?xf32> to memref<?x1xf32, strided<[?, 1]>>
  %0 = memref.dim %any, %c0 : memref<*xf32>
  %1 = memref.dim %m, %c1 : memref<4x?xf32>
  %2 = memref.dim %part, %c0 : memref<?x1xf32, strided<[?, 1]>>
  %3 = memref.rank %any : memref<*xf32>
  return %0, %1, %2, %3 : index, index, index, index
}

// A cast that is stored must keep its type, and a negative size must stay out of the type.
// CHECK-LABEL: @allocations
// CHECK:       %[[M:.*]] = memref.alloc(%c-1) : memref<3x?xf32>
// CHECK-NEXT:  %[[CAST:.*]] = memref.cast %[[M]]
// CHECK-NEXT:  memref.store %[[CAST]], %arg0[]
// CHECK-NEXT:  memref.dealloc %[[M]]
func.func @allocations(%cell: memref<memref<?x?xf32>>) {
  %c3 = arith.constant 3 : index
  %bad = arith.constant -1 : index
  %m = memref.alloc(%c3, %bad) : memref<?x?xf32>
  memref.store %m, %cell[] : memref<memref<?x?xf32>>
  memref.copy %m, %m : memref<?x?xf32> to memref<?x?xf32>
  memref.dealloc %m : memref<?x?xf32>
  return
}

// CHECK-LABEL: @windows
// CHECK:       memref.extract_strided_metadata
// CHECK-NEXT:  %[[EXACT:.*]] = memref.reinterpret_cast %arg0 to offset: [2], sizes: [%sizes], strides: [1] {{.*}}offset: 2>>
// CHECK-NEXT:  %[[MOVED:.*]] = memref.cast %[[EXACT]]
// CHECK-NEXT:  %[[PART:.*]] = memref.subview %arg0[2] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1], offset: 2>>
// CHECK-NEXT:  %[[CAST:.*]] = memref.cast %[[PART]]
// CHECK-NEXT:  return %arg0, %[[MOVED]], %[[CAST]], %arg1
func.func @windows(%m: memref<?xf32>, %s: memref<6xf32>)
    -> (memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>, memref<?xf32, strided<[1], offset: ?>>, memref<6xf32>) {
  %c2 = arith.constant 2 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<f32> to memref<?xf32>
  %moved = memref.reinterpret_cast %base to offset: [%c2], sizes: [%size], strides: [%stride]
    : memref<f32> to memref<?xf32, strided<[?], offset: ?>>
  %part = memref.subview %m[%c2] [%c2] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %rows = memref.expand_shape %s [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  %flat = memref.collapse_shape %rows [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  return %same, %moved, %part, %flat
    : memref<?xf32>, memref<?xf32, strided<[?], offset: ?>>, memref<?xf32, strided<[1], offset: ?>>, memref<6xf32>
}

// CHECK-LABEL: @scopes
// CHECK-NEXT:  memref.store
// CHECK-NEXT:  memref.alloca_scope
func.func @scopes(%m: memref<f32>, %f: f32) {
  memref.alloca_scope {
    memref.store %f, %m[] : memref<f32>
  }
  memref.alloca_scope {
    %a = memref.alloca() : memref<f32>
    func.call @scopes(%a, %f) : (memref<f32>, f32) -> ()
  }
  return
}
