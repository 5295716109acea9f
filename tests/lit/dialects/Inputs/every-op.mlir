module @all attributes {test.unit} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
  memref.global @blank : memref<2xf32> = uninitialized
  memref.global "private" @outside : memref<f32>
  func.func private @declared(i32 {a.b}, f32) -> (i32 {a.c = 1 : i8}) attributes {no_inline}
  func.func nested @higher() -> ((i32) -> i32)
  func.func @calls(%a: i32, %b: f32 {a.b}) -> (i32, i64) {
    %0 = call @declared(%a, %b) {no_inline} : (i32, f32) -> i32
    %f = constant @declared : (i32, f32) -> i32
    %1 = call_indirect %f(%0, %b) : (i32, f32) -> i32
    %2 = builtin.unrealized_conversion_cast %1, %b : i32, f32 to i64 {note}
    %3:2 = builtin.unrealized_conversion_cast to i1, i2
    return {last} %1, %2 : i32, i64
  }
  func.func @integers(%a: i32, %v: vector<[4]x2xi8>, %t: tensor<?xindex>, %m: memref<2xi32>) {
    %c = arith.constant -3 : i32
    %yes = arith.constant true
    %i = arith.constant {tag} 7 : index
    %wide = arith.constant 5 : i128
    %d = arith.constant dense<[1.5, 2.0]> : vector<2xf32>
    %0 = arith.addi %a, %c overflow<nuw, nsw> : i32
    %1 = arith.subi %v, %v overflow<none> : vector<[4]x2xi8>
    %2 = arith.muli %t, %t {x = 1} : tensor<?xindex>
    %3 = arith.shli %a, %a overflow<nuw> : i32
    %4 = arith.divsi %a, %a exact : i32
    %5 = arith.shrui %a, %a : i32
    %6 = arith.floordivsi %a, %a : i32
    %7:2 = arith.addui_extended %v, %v : vector<[4]x2xi8>, vector<[4]x2xi1>
    %8:2 = arith.mulsi_extended %a, %a : i32
    %9 = arith.cmpi uge, %v, %v : vector<[4]x2xi8>
    %10 = arith.select %9, %v, %1 : vector<[4]x2xi1>, vector<[4]x2xi8>
    %11 = arith.select %yes, %m, %m : memref<2xi32>
    %12 = arith.trunci %a overflow<nsw> : i32 to i8
    %13 = arith.extui %12 : i8 to i64
    %14 = arith.index_castui %m : memref<2xi32> to memref<2xindex>
    %15 = arith.bitcast %a : i32 to f32
    %16 = arith.sitofp %a : i32 to bf16
    %17 = math.ctlz %a : i32
    %18 = math.ipowi %a, %a : i32
    return
  }
  func.func @floats(%a: f32, %s: f8E8M0FNU, %i: i32) {
    %0 = arith.addf %a, %a fastmath<ninf, nnan> : f32
    %1 = arith.negf %a fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
    %2 = arith.cmpf uno, %a, %a fastmath<afn> : f32
    %3 = arith.extf %a fastmath<none> : f32 to f64
    %4 = arith.truncf %a toward_zero fastmath<contract> : f32 to f16
    %5 = arith.scaling_extf %4, %s : f16, f8E8M0FNU to f32
    %6 = arith.scaling_truncf %a, %s upward : f32, f8E8M0FNU to f4E2M1FN
    %7 = arith.fptoui %a : f32 to i1
    %8 = math.fma %a, %a, %a fastmath<fast> : f32
    %9 = math.clampf %a to [%0, %1] : f32
    %10 = math.fpowi %a, %i : f32, i32
    %11:2 = math.sincos %a : f32
    %12 = math.isnan %a {fastmath = #arith.fastmath<nsz>} : f32
    %13 = math.atan2 %a, %a : f32
    return
  }
  func.func @branches(%c: i1, %a: i32, %w: i128) {
    cf.assert %c, "a \22message\22"
    cf.cond_br %c weights([3, 1]), ^bb1(%a : i32), ^bb2 {hint}
  ^bb1(%b: i32):
    cf.switch %b : i32, [
      default: ^bb2,
      7: ^bb1(%a : i32),
      2000000000: ^bb3
    ]
  ^bb2:
    cf.switch %w : i128, [
      default: ^bb3,
      1: ^bb1(%a : i32)
    ]
  ^bb3:
    cf.switch %a : i32, [default: ^bb4]
  ^bb4:
    cf.br ^bb1(%a : i32)
  }
  func.func @regions(%c: i1, %n: index, %a: i32, %f: f32, %t: tensor<?xf32>) {
    scf.if %c {
    }
    scf.if %c {
      scf.yield {kept}
    } else {
    } {after}
    %0 = scf.if %c -> i32 {
      scf.yield %a : i32
    } else {
      scf.yield %a : i32
    }
    scf.for %i = %n to %n step %n {
    }
    %1:2 = scf.for unsigned %i = %a to %a step %a iter_args(%x = %a, %y = %f) -> (i32, f32) : i32 {
      scf.yield %i, %y : i32, f32
    }
    %2 = scf.while (%x = %a) : (i32) -> f32 {
      scf.condition(%c) %f : f32
    } do {
    ^bb0(%y: f32):
      scf.yield %a : i32
    } attributes {after}
    scf.while : () -> () {
      scf.condition(%c)
    } do {
      scf.yield
    }
    %3 = scf.execute_region -> i32 no_inline {
      cf.br ^bb1
    ^bb1:
      scf.yield %a : i32
    }
    %4 = scf.index_switch %n {before} -> i32
    case -2 {
      scf.yield %a : i32
    }
    default {
      scf.yield %0 : i32
    }
    scf.index_switch %n
    case 1 {
      scf.yield
    }
    default {
    }
    scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
    }
    %5:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f, %a) -> (f32, i32) {
      scf.reduce(%f, %a : f32, i32) {
      ^bb0(%x: f32, %y: f32):
        scf.reduce.return %x : f32
      }, {
      ^bb0(%x: i32, %y: i32):
        scf.reduce.return %y : i32
      }
    }
    scf.forall (%i, %j) in (%n, 4) {
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    %6 = scf.forall (%i) = (1) to (%n) step (%n) shared_outs(%o = %t) -> (tensor<?xf32>) {
      scf.forall.in_parallel {
      }
    }
    return
  }
  func.func @memory(%n: index, %f: f32, %u: memref<*xf32>, %bytes: memref<64xi8>, %shape: memref<1xi32>) {
    %a = memref.alloc(%n) {alignment = 64} : memref<?x8xf32>
    %b = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
    %g = memref.get_global @blank : memref<2xf32>
    %0 = memref.realloc %g(%n) : memref<2xf32> to memref<?xf32>
    %1 = memref.load %a[%n, %n] {nontemporal = true} : memref<?x8xf32>
    memref.store %f, %g[%n] {alignment = 4 : i64} : memref<2xf32>
    memref.copy %g, %u : memref<2xf32> to memref<*xf32>
    %2 = memref.alloca_scope -> f32 {
      memref.alloca_scope.return %f : f32
    }
    memref.alloca_scope {
    }
    %3 = memref.cast %u : memref<*xf32> to memref<2xf32>
    %4 = memref.memory_space_cast %g : memref<2xf32> to memref<2xf32, 3>
    %5 = memref.assume_alignment %g, 8 : memref<2xf32>
    %6:2 = memref.distinct_objects %a, %g : memref<?x8xf32>, memref<2xf32>
    %7 = memref.subview %a[%n, 2] [1, 3] [1, 2] : memref<?x8xf32> to memref<3xf32, strided<[2], offset: ?>>
    %8 = memref.reinterpret_cast %u to offset: [%n], sizes: [2, %n], strides: [%n, 1]
      : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
    %9 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?x2xf32>
    %10 = memref.transpose %a (i, j) -> (j, i) : memref<?x8xf32> to memref<8x?xf32, strided<[1, 8]>>
    %11 = memref.expand_shape %a [[0], [1, 2]] output_shape [%n, 2, 4] : memref<?x8xf32> into memref<?x2x4xf32>
    %12 = memref.collapse_shape %11 [[0, 1, 2]] : memref<?x2x4xf32> into memref<?xf32>
    %13 = memref.reshape %a(%shape) : (memref<?x8xf32>, memref<1xi32>) -> memref<?xf32>
    %14:6 = memref.extract_strided_metadata %a : memref<?x8xf32> -> memref<f32>, index, index, index, index, index
    %15 = memref.extract_aligned_pointer_as_index %u : memref<*xf32> -> index
    %16 = memref.dim {before} %u, %n : memref<*xf32>
    %17 = memref.rank %u : memref<*xf32>
    %18 = memref.atomic_rmw maximumf %f, %g[%n] : (f32, memref<2xf32>) -> f32
    %19 = memref.generic_atomic_rmw %g[%n] : memref<2xf32> {
    ^bb0(%x: f32):
      memref.atomic_yield %x : f32
    }
    memref.prefetch %g[%n], write, locality<3>, instr : memref<2xf32>
    memref.dma_start %a[%n, %n], %4[%n], %n, %shape[%n], %n, %n : memref<?x8xf32>, memref<2xf32, 3>, memref<1xi32>
    memref.dma_wait %shape[%n], %n : memref<1xi32>
    memref.dealloc %a : memref<?x8xf32>
    return
  }
  module {
  }
}
