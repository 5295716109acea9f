// RUN: plait-opt --load-pass-plugin=%bin/example-dataflow-plugin.so --find-data-branches %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=remark:

// CHECK: example.mlir:[[@LINE+1]]:1: remark: a branch in this function depends on memory
func.func private @decide(%c: i1) {
  scf.if %c {
  }
  return
}

func.func @main(%m: memref<i1>, %c: i1) {
  %loaded = memref.load %m[] : memref<i1>
  scf.if %c {
    func.call @decide(%loaded) : (i1) -> ()
  }
  return
}
