-- Works the compiler, the virtual machine, the collector and the libraries of a Lua interpreter.

local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
assert(fib(22) == 17711)

local composite, primes = {}, 0
for i = 2, 20000 do
  if not composite[i] then
    primes = primes + 1
    for k = i * i, 20000, i do composite[k] = true end
  end
end
assert(primes == 2262)

local numbers, seed = {}, 12345
for i = 1, 3000 do
  seed = (seed * 1103515245 + 12345) & 0x7fffffff
  numbers[i] = seed % 1000 - 0.5
end
table.sort(numbers, function(a, b) return a > b end)
for i = 2, #numbers do assert(numbers[i - 1] >= numbers[i]) end

assert(7 // -2 == -4 and 7 % -2 == -1 and -7.5 // 2 == -4.0 and 2 ^ 10 == 1024.0 and 1 << 63 == math.mininteger)
assert(math.maxinteger + 1 == math.mininteger and -1 >> 1 == math.maxinteger and math.ult(1, -1))
assert(math.tointeger(3.0) == 3 and math.floor(-3.5) == -4 and math.fmod(-7, 2) == -1 and 0 / 0 ~= 0 / 0)
assert(tonumber("0x1p4") == 16.0 and tonumber("z", 36) == 35 and tostring(1e15) == "1e+15")

assert(("%5.2f|%-4d|%q|%x"):format(math.pi, 42, "a\n", 255) == ' 3.14|42  |"a\\\n"|ff')
assert(("hello world"):gsub("(%w+) (%w+)", "%2 %1") == "world hello" and ("f(a(b))c"):match("%b()") == "(a(b))")
assert(("ab"):rep(3, ","):upper():reverse() == "BA,BA,BA" and utf8.len(utf8.char(228, 8364, 0x10348)) == 3)
local short, text, real = string.unpack("<i2zd", string.pack("<i2zd", -2, "text", 1.5))
assert(short == -2 and text == "text" and real == 1.5)

local squares = coroutine.wrap(function()
  for i = 1, 5 do assert(pcall(coroutine.yield, i * i)) end
end)
assert(squares() + squares() + squares() == 14)

local ok, problem = pcall(error, {code = 7})
assert(not ok and problem.code == 7)
assert(select(2, pcall(function() return nil + 1 end)):find("arithmetic on a nil value"))
local function endless() return 1 + endless() end
assert(select(2, pcall(endless)):find("stack overflow"))
assert(select(2, load("x = = 1")):find("unexpected symbol"))

local vector = {}
vector.__index = vector
vector.__add = function(a, b) return setmetatable({x = a.x + b.x}, vector) end
vector.__concat = function(a, b) return a.x .. b end
assert((setmetatable({x = 1}, vector) + {x = 2}) .. "!" == "3!")

local closed = 0
do
  local _ <close> = setmetatable({}, {__close = function() closed = closed + 1 end})
  goto done
  ::done::
end
assert(closed == 1)

local terms = {}
for i = 1, 300 do terms[i] = i .. ".5" end
assert(load(string.dump(load("return " .. table.concat(terms, " + "))), "sum", "b")() == 45300)

for _, mode in ipairs({"incremental", "generational"}) do
  collectgarbage(mode)
  local weak, finalized = setmetatable({}, {__mode = "k"}), 0
  for i = 1, 5000 do weak[setmetatable({}, {__gc = function() finalized = finalized + 1 end})] = tostring(i) end
  collectgarbage()
  collectgarbage()
  assert(next(weak) == nil and finalized == 5000)
end

print("all right")
