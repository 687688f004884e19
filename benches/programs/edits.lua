local seed = 9
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end

local function strand(size)
  local letters = {}
  for i = 1, size do
    local at = below(4) + 1
    letters[i] = ("acgt"):sub(at, at)
  end
  return table.concat(letters)
end

local function distance(a, b)
  local above = {}
  for j = 0, #b do above[j + 1] = j end
  for i = 1, #a do
    local row = { i }
    for j = 1, #b do
      row[j + 1] = math.min(above[j + 1] + 1, row[j] + 1, above[j] + (a:byte(i) == b:byte(j) and 0 or 1))
    end
    above = row
  end
  return above[#above]
end

local function common(a, b)
  local memo = {}
  local function from(i, j)
    if i == #a or j == #b then return 0 end
    local key = i * 1000 + j
    local known = memo[key]
    if not known then
      known = a:byte(i + 1) == b:byte(j + 1) and 1 + from(i + 1, j + 1) or math.max(from(i + 1, j), from(i, j + 1))
      memo[key] = known
    end
    return known
  end
  return from(0, 0)
end

local distances, commons = 0, 0
for _ = 1, 40 do
  local a = strand(150)
  local b = strand(150)
  distances, commons = distances + distance(a, b), commons + common(a, b)
end
print(distances .. " " .. commons)
