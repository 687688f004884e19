-- Flood fill on a grid of letters: the area and the perimeter of each region.
local SIZE, WAYS = 140, { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local LETTERS = { "A", "A", "A", "B", "C" }
local seed = 17
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end

local function price(rows)
  local seen, total = {}, 0
  for y = 1, SIZE do
    seen[y] = {}
    for x = 1, SIZE do seen[y][x] = false end
  end
  local function letter_at(x, y)
    return x >= 1 and y >= 1 and x <= SIZE and y <= SIZE and rows[y]:byte(x)
  end
  for top = 1, SIZE do
    for left = 1, SIZE do
      if not seen[top][left] then
        seen[top][left] = true
        local stack, letter, area, fence = { { left, top } }, rows[top]:byte(left), 0, 0
        while #stack > 0 do
          local place = table.remove(stack)
          area = area + 1
          for _, way in ipairs(WAYS) do
            local x, y = place[1] + way[1], place[2] + way[2]
            if letter_at(x, y) ~= letter then
              fence = fence + 1
            elseif not seen[y][x] then
              seen[y][x] = true
              stack[#stack + 1] = { x, y }
            end
          end
        end
        total = total + area * fence
      end
    end
  end
  return total
end

local total = 0
for _ = 1, 25 do
  local rows = {}
  for y = 1, SIZE do
    local letters = {}
    for x = 1, SIZE do letters[x] = LETTERS[below(5) + 1] end
    rows[y] = table.concat(letters)
  end
  total = total + price(rows) % 1000003
end
print(total)
