// RUN: plait-opt --allow-unregistered-dialect --symbol-dce %s | FileCheck %s --implicit-check-not=dead

// CHECK: func.func private @called
func.func private @called() {
  return
}

func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  call @called() : () -> ()
  return
}

// CHECK: func.func private @in_attribute
func.func private @in_attribute()

// CHECK: module @inner
// CHECK: func.func private @by_path
module @inner attributes {sym_visibility = "private"} {
  func.func private @by_path()
  func.func private @dead_inside()
}

module @dead_module attributes {sym_visibility = "private"} {
  func.func private @dead_too()
}

// CHECK: func.func @root
func.func @root() {
  call @called() : () -> ()
  "other.op"() {uses = [{key = @in_attribute}, @inner::@by_path]} : () -> ()
  return
}
