// Each error has mlir-opt's place and wording.
// RUN: plait-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics %s
// RUN: %if mlir-opt %{ mlir-opt --allow-unregistered-dialect --split-input-file --verify-diagnostics %s %}

// expected-error @below {{use of undeclared SSA value name}}
"t.op"(%nowhere) : (i32) -> ()
// -----
// expected-note @below {{prior use here}}
%0 = "t.op"() : () -> i32
// expected-error @below {{use of value '%0' expects different type than prior uses: 'i64' vs 'i32'}}
"t.op"(%0) : (i64) -> ()
// -----
// expected-note @below {{previously defined here}}
%0 = "t.op"() : () -> i32
// expected-error @below {{redefinition of SSA value '%0'}}
%0 = "t.op"() : () -> i32
// -----
// expected-note @below {{previously used here with type 'i64'}}
"t.op"(%0) : (i64) -> ()
// expected-error @below {{definition of SSA value '%0#0' has type 'i32'}}
%0 = "t.op"() : () -> i32
// -----
%0 = "t.op"() : () -> i32
// expected-error @below {{reference to invalid result number}}
"t.op"(%0#1) : (i32) -> ()
// -----
// expected-error @below {{operation defines 1 results but was provided 2 to bind}}
%0:2 = "t.op"() : () -> i32
// -----
// expected-error @below {{cannot name an operation with no results}}
%0 = "t.op"() : () -> ()
// -----
// expected-error @below {{expected 0 operand types but had 1}}
"t.op"() : (i32) -> ()
// -----
// expected-error @below {{reference to an undefined block}}
"t.op"() ({ "t.jump"()[^nowhere] : () -> () }) : () -> ()
// -----
// expected-error @below {{redefinition of block '^a'}}
"t.op"() ({ ^a: "t.op"() : () -> () ^a: "t.op"() : () -> () }) : () -> ()
// -----
// expected-error @below {{branch has 0 operands for successor #0, but target block has 1}}
func.func @f() { cf.br ^next ^next(%0: i32): return }
// -----
// expected-error @below {{type mismatch for bb argument #0 of successor #0}}
func.func @f(%x: i1) { cf.br ^next(%x : i1) ^next(%0: i32): return }
// -----
// expected-error @below {{duplicate key 'a' in dictionary attribute}}
"t.op"() {a = 1, a = 2} : () -> ()
// -----
// expected-error @below {{integer constant out of range for attribute}}
"t.op"() {a = 256 : i8} : () -> ()
// -----
// expected-error @below {{negative integer literal not valid for unsigned integer type}}
"t.op"() {a = -1 : ui8} : () -> ()
// -----
// expected-error @below {{floating point value not valid for specified type}}
"t.op"() {a = 1.0 : i8} : () -> ()
// -----
// expected-error @below {{hexadecimal float constant out of range for type}}
"t.op"() {a = 0x10000 : f16} : () -> ()
// -----
// expected-error @below {{unknown escape in string literal}}
"t.op"() {a = "\q"} : () -> ()
// -----
// expected-error @below {{inferred shape of elements literal ([2]) does not match type ([3])}}
"t.op"() {a = dense<[1, 2]> : tensor<3xi8>} : () -> ()
// -----
// expected-error @below {{ranks are not consistent between elements}}
"t.op"() {a = dense<[[1], 2]> : tensor<2x1xi8>} : () -> ()
// -----
// expected-error @below {{elements literal type must have static shape}}
"t.op"() {a = dense<1> : tensor<?xi8>} : () -> ()
// -----
// expected-error @below {{elements hex data size is invalid for provided type}}
"t.op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()
// -----
// expected-error @below {{non-affine expression}}
"t.op"() {a = affine_map<(i) -> (i * i)>} : () -> ()
// -----
// expected-error @below {{use of undeclared identifier}}
"t.op"() {a = affine_map<(i) -> (j)>} : () -> ()
// -----
"t.op"() {a = distinct[0]<1>} : () -> ()
// expected-error @below {{referenced attribute does not match previous definition}}
"t.op"() {a = distinct[0]<2>} : () -> ()
// -----
// expected-error @below {{unbalanced}}
"t.op"() {a = #t.text<(]>} : () -> ()
// -----
// expected-error @below {{undefined symbol alias id 'late'}}
"t.op"() {a = #late} : () -> ()
#late = 1
// -----
// expected-error @below {{undefined symbol alias id 'self'}}
#self = [#self]
// -----
#twice = 1
// expected-error @below {{redefinition of attribute alias id 'twice'}}
#twice = 2
// -----
// expected-error @below {{operation location alias was never defined}}
"t.op"() : () -> () loc(#nowhere)
// -----
// expected-error @below {{expected location, but found '1 : i64'}}
"t.op"() : () -> () loc(#number)
#number = 1
// -----
// expected-error @below {{vector types must have positive constant sizes}}
"t.op"() : () -> vector<0xi8>
// -----
// expected-error @below {{memref layout mismatch between rank and affine map: 1 != 2}}
"t.op"() : () -> memref<2xi8, affine_map<(i, j) -> (i)>>
// -----
// expected-error @below {{invalid memref element type}}
"t.op"() : () -> memref<2x!t.unknown>
// -----
// expected-error @below {{invalid tensor element type}}
"t.op"() : () -> tensor<2xnone>
// -----
// expected-error @below {{integer bitwidth is limited to 16777215 bits}}
"t.op"() : () -> i16777216
// -----
// expected-error @below {{to encode alignment in first 4 bytes}}
{-# dialect_resources: {builtin: {blob: "0x01"}} #-}
// -----
// expected-error @below {{unknown key 'unknown' in file metadata dictionary}}
{-# unknown: {} #-}
