// RUN: plait-opt --print-activity-analysis=funcs=other %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=CHOSEN
// CHOSEN-NOT: @root
// CHOSEN: @other:

// RUN: plait-opt --print-activity-analysis=inactive-args %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=INACTIVE --implicit-check-not=Active
// INACTIVE: "x": Constant

// RUN: plait-opt --print-activity-analysis %s -o /dev/null 2>&1 | FileCheck %s --check-prefixes=PLAIN
// RUN: plait-opt --print-activity-analysis=duplicated-ret %s -o /dev/null 2>&1 | FileCheck %s --check-prefixes=DUPLICATED
// PLAIN: "a \u0022word\u0022": Constant
// DUPLICATED: "a \u0022word\u0022": Active

// RUN: plait-opt --print-activity-analysis=format=json %s -o /dev/null 2>&1 | python3 -m json.tool --compact | FileCheck %s --check-prefix=JSON
// JSON: {"functions":[{"name":"root","values":[{"name":"x","active":true,"varied":true,"useful":true,"sources":["arg0"],"sinks":["result0","result1"]},

// RUN: plait-opt --print-activity-analysis='annotate verbose' %s 2> %t | FileCheck %s --check-prefix=MARKS
// RUN: FileCheck %s --check-prefix=MEMORY < %t
// MARKS: @scale(%arg0: f64 {enzyme.bva = "ActiveVal"}, %arg1: f64 {enzyme.bva = "ActiveVal"}) -> f64 attributes {enzyme.icv = [false, true]}
// MARKS-NEXT: arith.addf %arg1, %arg1 {bva = "ActiveVal", enzyme.ici = true, enzyme.icv = true, fva = "Constant"}
// MARKS-NEXT: arith.mulf {{.*}} {bva = "ActiveVal", enzyme.ici = false, enzyme.icv = false, fva = "ActiveVal"}
// MARKS: call @scale({{.*}}enzyme.ici = false
// MARKS: @other() {
// MEMORY: memory of argument 1 at depth 0: in 1 out 1

// RUN: plait-opt --print-activity-analysis=funcs=missing %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: warning: no function 'missing' with a body
// RUN: not plait-opt --print-activity-analysis=format=xml %s 2>&1 | FileCheck %s --check-prefix=FORMAT
// FORMAT: error: {{.*}}'format' must be text or json, not 'xml'
// RUN: not plait-opt --print-activity-analysis=inputs=x %s 2>&1 | FileCheck %s --check-prefix=INPUTS
// INPUTS: error: 'inputs' and 'outputs' are for SPIR-V

func.func private @scale(%a: f64, %by: f64) -> f64 {
  %twice = arith.addf %by, %by : f64
  %r = arith.mulf %a, %twice : f64
  return %r : f64
}

func.func @root(%x: f64 {enzyme.tag = "x"}, %m: memref<f64>) -> (f64, i64) {
  %two = arith.constant 2.0 : f64
  %r = call @scale(%x, %two) : (f64, f64) -> f64
  %bits = arith.bitcast %x {tag = "a \"word\""} : f64 to i64
  return %r, %bits : f64, i64
}

func.func private @other() {
  return
}
