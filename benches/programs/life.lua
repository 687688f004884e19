local offsets = {}
for dx = -1, 1 do
  for dy = -1, 1 do
    if dx ~= 0 or dy ~= 0 then offsets[#offsets + 1] = { dx, dy } end
  end
end

local function step(alive)
  local counts, places, born = {}, {}, {}
  for _, cell in pairs(alive) do
    for _, offset in ipairs(offsets) do
      local x, y = cell[1] + offset[1], cell[2] + offset[2]
      local near = x .. "," .. y
      counts[near] = (counts[near] or 0) + 1
      places[near] = { x, y }
    end
  end
  for key, n in pairs(counts) do
    if n == 3 or n == 2 and alive[key] then born[key] = places[key] end
  end
  return born
end

local alive = {}
for _, cell in ipairs({ { 1, 0 }, { 2, 0 }, { 0, 1 }, { 1, 1 }, { 1, 2 } }) do
  alive[cell[1] .. "," .. cell[2]] = cell
end
for _ = 1, 1200 do alive = step(alive) end
local count, sum = 0, 0
for _, cell in pairs(alive) do count, sum = count + 1, sum + cell[1] end
print(count .. " " .. sum)
