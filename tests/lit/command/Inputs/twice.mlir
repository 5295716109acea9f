func.func @twice(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = arith.xori %0, %1 : i32
  return %2 : i32
}
