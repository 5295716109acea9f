module @m {
  func.func @a(%x: i32) -> i32 {
    %dead = arith.muli %x, %x : i32
    %r = func.call @b(%x) : (i32) -> i32
    return %r : i32
  }
  func.func @b(%x: i32) -> i32 {
    %r = arith.addi %x, %x : i32
    return %r : i32
  }
  func.func @c(%x: i32) -> i32 {
    %r = func.call @c(%x) : (i32) -> i32
    return %r : i32
  }
}
