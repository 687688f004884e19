local seed = 21
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end

local function normalised(row)
  local sum, result = 0, {}
  for _, it in ipairs(row) do sum = sum + it end
  for i, it in ipairs(row) do result[i] = it / sum end
  return result
end

local function dot(a, b)
  local sum = 0
  for i, x in ipairs(a) do sum = sum + x * b[i] end
  return sum
end

local function times(left, right)
  local columns, result = {}, {}
  for column = 1, #right[1] do
    columns[column] = {}
    for i, it in ipairs(right) do columns[column][i] = it[column] end
  end
  for y, row in ipairs(left) do
    result[y] = {}
    for x, it in ipairs(columns) do result[y][x] = dot(row, it) end
  end
  return result
end

local function smooth(cells)
  for y = 2, #cells - 1 do
    for x = 2, #cells - 1 do
      local around = cells[y - 1][x] + cells[y + 1][x] + cells[y][x - 1] + cells[y][x + 1]
      cells[y][x] = cells[y][x] + (around / 4 - cells[y][x]) * 0.5
    end
  end
end

local step = {}
for y = 1, 60 do
  local row = {}
  for x = 1, 60 do row[x] = below(100) + 1.0 end
  step[y] = normalised(row)
end
local power = step
for _ = 1, 10 do power = times(power, step) end
for _ = 1, 200 do smooth(step) end
print(math.floor(power[4][6] * 1000000) .. " " .. math.floor(step[31][31] * 1000000))
