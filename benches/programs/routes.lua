-- The cheapest routes through a random graph, by Dijkstra's algorithm with a binary heap.
local floor = math.floor
local Heap = {}
Heap.__index = Heap
function Heap:push(item)
  local items = self.items
  local at = #items + 1
  items[at] = item
  while at > 1 and items[floor(at / 2)][1] > items[at][1] do
    local parent = floor(at / 2)
    items[at], items[parent] = items[parent], items[at]
    at = parent
  end
end
function Heap:pop()
  local items = self.items
  local top, last, at, child = items[1], table.remove(items), 1, 2
  if #items == 0 then return top end
  while child <= #items do
    if child < #items and items[child + 1][1] < items[child][1] then child = child + 1 end
    if items[child][1] >= last[1] then break end
    items[at] = items[child]
    at, child = child, 2 * child
  end
  items[at] = last
  return top
end

local seed, edges = 1, {}
local function next_below(bound) seed = (seed * 75 + 74) % 65537; return seed % bound end
for node = 0, 4999 do
  edges[node] = {}
  for i = 1, 6 do edges[node][i] = { to = next_below(5000), cost = next_below(100) + 1 } end
end

local function costs_from(start)
  local costs, heap = { [start] = 0 }, setmetatable({ items = {} }, Heap)
  heap:push({ 0, start })
  while #heap.items > 0 do
    local top = heap:pop()
    local cost, node = top[1], top[2]
    if cost <= costs[node] then
      for _, edge in ipairs(edges[node]) do
        local total = cost + edge.cost
        if not costs[edge.to] or total < costs[edge.to] then
          costs[edge.to] = total
          heap:push({ total, edge.to })
        end
      end
    end
  end
  return costs
end
local sum = 0
for start = 0, 29 do
  for _, cost in pairs(costs_from(start)) do sum = sum + cost end
end
print(sum)
