local source = [[
set n 1500
set total 0
set i n
set t i
mul t n
mod t 97
add total t
sub i 1
jnz i -5
sub n 1
jnz n -8]]
local program = {}
for op, a, b in source:gmatch("(%S+) (%S+) (%S+)") do
  program[#program + 1] = { op, tonumber(a) or a, tonumber(b) or b }
end
local registers, pc, steps = {}, 1, 0
local function value_of(x)
  if type(x) == "string" then return registers[x] or 0 end
  return x
end

while pc >= 1 and pc <= #program do
  local instruction = program[pc]
  local op, a, b = instruction[1], instruction[2], instruction[3]
  if op == "set" then registers[a] = value_of(b)
  elseif op == "add" then registers[a] = registers[a] + value_of(b)
  elseif op == "sub" then registers[a] = registers[a] - value_of(b)
  elseif op == "mul" then registers[a] = registers[a] * value_of(b)
  elseif op == "mod" then registers[a] = registers[a] % value_of(b)
  elseif op == "jnz" and value_of(a) ~= 0 then pc = pc + value_of(b) - 1
  end
  pc = pc + 1
  steps = steps + 1
end
print(steps .. " " .. registers.total)
