module @m {
  func.func @a() {
    return
  }
  module @inner {
    func.func @b() {
      return
    }
  }
  memref.global @g : memref<i32>
}
