// Ops of one shape are printed from one text, whichever of their operands are the same.
// RUN: plait-opt --allow-unregistered-dialect %s | FileCheck %s

// CHECK: "t.op"(%arg0, %arg0, %arg1)
// CHECK: "t.op"(%arg1, %arg1, %arg0)
// CHECK: "t.op"(%arg0, %arg1, %arg1)
// CHECK: "t.op"(%arg0, %arg0, %arg0)
// CHECK: "t.op"(%arg2, %arg1, %arg0)
// CHECK: "t.op"(%arg1, %arg2, %arg1)
func.func @f(%a: i32, %b: i32, %c: i32) {
  "t.op"(%a, %a, %b) : (i32, i32, i32) -> ()
  "t.op"(%b, %b, %a) : (i32, i32, i32) -> ()
  "t.op"(%a, %b, %b) : (i32, i32, i32) -> ()
  "t.op"(%a, %a, %a) : (i32, i32, i32) -> ()
  "t.op"(%c, %b, %a) : (i32, i32, i32) -> ()
  "t.op"(%b, %c, %b) : (i32, i32, i32) -> ()
  return
}
