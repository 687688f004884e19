local Sets = {}
Sets.__index = Sets

function Sets:find(x)
  while self.parent[x] ~= x do
    self.parent[x] = self.parent[self.parent[x]]
    x = self.parent[x]
  end
  return x
end

function Sets:unite(a, b)
  local left, right = self:find(a), self:find(b)
  self.parent[left] = right
  return left ~= right
end

local function merge_sort(edges)
  if #edges < 2 then return edges end
  local half = math.floor(#edges / 2)
  local left = merge_sort(table.move(edges, 1, half, 1, {}))
  local right = merge_sort(table.move(edges, half + 1, #edges, 1, {}))
  local merged, i, j = {}, 1, 1
  while i <= #left and j <= #right do
    if left[i].weight <= right[j].weight then
      merged[#merged + 1], i = left[i], i + 1
    else
      merged[#merged + 1], j = right[j], j + 1
    end
  end
  table.move(left, i, #left, #merged + 1, merged)
  return table.move(right, j, #right, #merged + 1, merged)
end

local seed, total = 17, 0
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end
for _ = 1, 10 do
  local edges, parent = {}, {}
  for i = 1, 12000 do edges[i] = { from = below(3001), to = below(2999), weight = below(1000) } end
  for i = 0, 3000 do parent[i] = i end
  local sets = setmetatable({ parent = parent }, Sets)
  for _, it in ipairs(merge_sort(edges)) do
    if sets:unite(it.from, it.to) then total = total + it.weight end
  end
end
print(total)
