-- The digits of pi, by the spigot of Rabinowitz and Wagon.
local floor = math.floor
local function pi_digits(count)
  local size = floor(count * 10 / 3) + 1
  local remainders, digits = {}, {}
  for i = 1, size do remainders[i] = 2 end
  for _ = 1, count do
    local carry = 0
    for i = size - 1, 1, -1 do
      local value = remainders[i + 1] * 10 + carry
      remainders[i + 1] = value % (2 * i + 1)
      carry = floor(value / (2 * i + 1)) * i
    end
    local value = remainders[1] * 10 + carry
    remainders[1] = value % 10
    digits[#digits + 1] = floor(value / 10)
    local at = #digits
    while digits[at] == 10 do
      digits[at] = 0
      digits[at - 1] = digits[at - 1] + 1
      at = at - 1
    end
  end
  return digits
end
local digits, sum = pi_digits(1500), 0
for _, digit in ipairs(digits) do sum = sum + digit end
print(table.concat(digits, "", 1, 20) .. " " .. sum)
