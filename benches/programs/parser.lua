local Parser = {}
Parser.__index = Parser

function Parser:peek() return self.text:sub(self.at, self.at) end

function Parser:accept(wanted)
  if self:peek() ~= wanted then return false end
  self.at = self.at + 1
  return true
end

function Parser:sum()
  local value = self:product()
  while true do
    if self:accept("+") then value = (value + self:product()) % 9973
    elseif self:accept("-") then value = (value - self:product()) % 9973
    else return value end
  end
end

function Parser:product()
  local value = self:atom()
  while self:accept("*") do value = value * self:atom() % 9973 end
  return value
end

function Parser:atom()
  if self:accept("(") then
    local value = self:sum()
    self:accept(")")
    return value
  end
  local start = self.at
  while self:peek() >= "0" and self:peek() <= "9" do self.at = self.at + 1 end
  return tonumber(self.text:sub(start, self.at - 1))
end

local function formula(seed, depth)
  if depth == 0 then return tostring(seed % 1000) end
  local operands = {}
  for i, it in ipairs({ 3, 5 }) do operands[i] = formula((seed * it + 7) % 10007, depth - 1) end
  return "(" .. table.concat(operands, ("+-*"):sub(seed % 3 + 1, seed % 3 + 1)) .. ")"
end

local formulas, total = {}, 0
for seed = 0, 39 do formulas[seed + 1] = formula(seed, 8) end
for _ = 1, 40 do
  for _, text in ipairs(formulas) do
    total = total + setmetatable({ text = text, at = 1 }, Parser):sum()
  end
end
print(total)
