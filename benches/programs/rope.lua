-- Advent of Code 2022 day 9: small tables and string keys. The argument counts the knots.
local abs = math.abs
local WAYS = {R = {1, 0}, L = {-1, 0}, U = {0, 1}, D = {0, -1}}
local rope, seen = {}, {}
for i = 1, tonumber(arg[#arg]) do rope[i] = {0, 0} end

local function sign(n) return n > 0 and 1 or n < 0 and -1 or 0 end

local function pulled(knot, leader)
  local dx, dy = leader[1] - knot[1], leader[2] - knot[2]
  if abs(dx) < 2 and abs(dy) < 2 then return knot end
  return {knot[1] + sign(dx), knot[2] + sign(dy)}
end

local function step(way)
  local leader = {rope[1][1] + way[1], rope[1][2] + way[2]}
  rope[1] = leader
  for i = 2, #rope do
    leader = pulled(rope[i], leader)
    rope[i] = leader
  end
  seen[leader[1] .. "," .. leader[2]] = true
end

for line in io.lines() do
  local letter, count = line:match("^(%w) (%d+)$")
  if letter then
    local way = WAYS[letter]
    for _ = 1, tonumber(count) do step(way) end
  end
end
local size = 0
for _ in pairs(seen) do size = size + 1 end
print(size)
