// Every builtin attribute comes out as mlir-opt prints it, and reads back the same.
// RUN: plait-opt --allow-unregistered-dialect %s -o %t && FileCheck %s < %t
// RUN: plait-opt --allow-unregistered-dialect %t | diff - %t
// RUN: %if mlir-opt %{ mlir-opt --allow-unregistered-dialect %s | diff - %t %}

// CHECK: #distinct = distinct[0]<42 : i32>
// CHECK: #map = affine_map<(d0, d1)[s0] -> (d0 + s0, d1 floordiv 2, (d0 + d1) mod 4, -d0)>
// CHECK: #set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 - 4 == 0)>
#answer = 42 : i32
#pair = [#answer, #answer]

// CHECK: {a = 1 : i64, b = -1 : i8, c = 255 : ui8, d = -128 : si8, e = true, f = 16 : index, g = 0 : i0, h = -1 : si1}
"t.integers"() {a = 1, b = 255 : i8, c = 0xff : ui8, d = -128 : si8, e = 1 : i1, f = 0x10 : index, g = 0 : i0, h = -1 : si1} : () -> ()
// CHECK: {a = -1 : i128, b = 340282366920938463463374607431768211455 : ui128, c = -18446744073709551616 : i65, d = -9223372036854775808 : i64}
"t.big"() {a = 0xffffffffffffffffffffffffffffffff : i128, b = 340282366920938463463374607431768211455 : ui128,
           c = -18446744073709551616 : i65, d = 9223372036854775808} : () -> ()
// CHECK: {a = 1.000000e+00 : f64, b = 1.000000e-01 : f32, c = 0x7FC00000 : f32, d = -0.000000e+00 : f16, e = 3.1415926535897931 : f64, f = 4.940660e-324 : f64, g = 1.500000e+00 : f80, h = 4.480000e+02 : f8E4M3FN, i = 0x4B800001 : f32}
"t.floats"() {a = 1., b = 0.1 : f32, c = 0x7FC00000 : f32, d = -0.0 : f16, e = 3.141592653589793, f = 0x1 : f64,
              g = 1.5 : f80, h = 448.0 : f8E4M3FN, i = 16777218.0 : f32} : () -> ()
// CHECK: {a = "tab\09quote\22slash\\\0A\FF", "a key", b = "typed" : i32, c = @f, d = @"a b"::@c, e = "%x // ^y loc(z) {"}
"t.strings"() {a = "tab\tquote\"slash\\\n\ff", b = "typed" : i32, "a key" = unit, c = @"f", d = @"a b"::@c, e = "%x // ^y loc(z) {"} : () -> ()
// CHECK: {a = [1, 2.000000e+00, 3 : i32, unit, i32, [], {}, 0x7FF0000000000000 : f64], b = [42 : i32, 42 : i32], c = {x = 1 : i64, y}}
"t.nested"() {a = [1, 2.0, 3 : i32, unit, i32, [], {}, 0x7FF0000000000000 : f64], b = #pair, c = {y, x = 1}} : () -> ()
// CHECK: {a = array<i32: 1, -2>, b = array<i1: true, false>, c = array<f32: 1.500000e+00>, d = array<i64>}
"t.arrays"() {a = array<i32: 1, -2>, b = array<i1: true, false>, c = array<f32: 1.5>, d = array<i64>} : () -> ()
// CHECK: {a = dense<{{\[}}[1, 2], [3, 4]]> : tensor<2x2xi32>, b = dense<7> : vector<2xi8>, c = dense<> : tensor<0xf32>, d = dense<[1, 2]> : tensor<2xi16>, e = dense<[(1,2), (3,-4)]> : tensor<2xcomplex<i8>>}
"t.dense"() {a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, b = dense<[7, 7]> : vector<2xi8>, c = dense<[]> : tensor<0xf32>,
             d = dense<"0x01000200"> : tensor<2xi16>, e = dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i8>>} : () -> ()
// CHECK: {a = dense<["x", "y>"]> : tensor<2x!t.string>, b = dense<[true, false, true]> : tensor<3xi1>, c = dense<"0x0102030405060708090A0B0C1D"> : tensor<101xi1>, d = dense<[1, -1]> : tensor<2xi100>}
"t.more"() {a = dense<["x", "y>"]> : tensor<2x!t.string>, b = dense<"0x05"> : tensor<3xi1>,
            c = dense<"0x0102030405060708090a0b0c1d"> : tensor<101xi1>, d = dense<[1, -1]> : tensor<2xi100>} : () -> ()
// CHECK: {a = sparse<{{\[}}[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, b = sparse<> : tensor<4xf32>, c = sparse<1, 9> : tensor<2x2xi8>}
"t.sparse"() {a = sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, b = sparse<> : tensor<4xf32>, c = sparse<[[1, 1]], [9]> : tensor<2x2xi8>} : () -> ()
// CHECK: {a = #map, b = #set, c = strided<[?, 1], offset: ?>, d = strided<[]>}
"t.affine"() {a = affine_map<(i,j)[n]->(i+n, j floordiv 2, (i+j) mod 4, -i)>, b = affine_set<(i)[n] : (i - n >= 0, i - 4 == 0)>,
              c = strided<[?, 1], offset: ?>, d = strided<[], offset: 0>} : () -> ()
// CHECK: {a = distinct[1]<>, b = #distinct, c = #distinct}
"t.distinct"() {a = distinct[1]<>, b = distinct[0]<#answer>, c = distinct[0]<42 : i32>} : () -> ()
// CHECK: <{p = 1 : i64}> {a = #t.plain, b = #t.body<"}" -> (a, [b])>, c = #t<"quoted">, d = #t.typed : i32, e = #t.pretty<1>}
"t.dialect"() <{p = 1}> {a = #t.plain, b = #t.body<"}" -> (a, [b])>, c = #t<"quoted">, d = #t.typed : i32, e = #t<pretty<1>>} : () -> ()

// CHECK: () -> (i1, si7, ui64, index, bf16, tf32, f8E5M2, f4E2M1FN, none, complex<f32>, tuple<>, tuple<i1, tuple<f32>>)
%scalars:12 = "t.types"() : () -> (i1, si7, ui64, index, bf16, tf32, f8E5M2, f4E2M1FN, none, complex<f32>, tuple<>, tuple<i1, tuple<f32>>)
// CHECK: () -> (vector<f32>, vector<2x[4]xi8>, tensor<*xf32>, tensor<0x?xindex, "encoded">, memref<*xf32, 1>, memref<4xf32>, memref<2xf32, strided<[2]>, 3 : i32>)
%shaped:7 = "t.types"() : () -> (vector<f32>, vector<2 x [4] x i8>, tensor<*xf32>, tensor<0x?xindex, "encoded">, memref<*xf32, 1>,
                                 memref<4xf32, affine_map<(i) -> (i)>, 0>, memref<2xf32, strided<[2]>, 3 : i32>)
// CHECK: () -> (() -> ((i1) -> (i1, i1)))
%function = "t.types"() : () -> (() -> ((i1) -> (i1, i1)))

// Entries that start alike are told apart.
// CHECK: "t.first"() {a_name_that_fills_the_whole_prefix = 1 : i64}
// CHECK: "t.longer"() {a_name_that_fills_the_whole_prefix = 12 : i64}
// CHECK: "t.typed"() {a_name_that_fills_the_whole_prefix = 12 : i8}
"t.first"() {a_name_that_fills_the_whole_prefix = 1} : () -> ()
"t.longer"() {a_name_that_fills_the_whole_prefix = 12} : () -> ()
"t.typed"() {a_name_that_fills_the_whole_prefix = 12 : i8} : () -> ()
