-- Bookings of rooms: sorts and merges intervals, and answers queries by binary search.
local floor, max = math.floor, math.max
local seed = 21
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end

local function merged(spans)
  table.sort(spans, function(a, b) return a.from < b.from end)
  local result = {}
  for _, span in ipairs(spans) do
    local last = result[#result]
    if last and span.from <= last.to then
      last.to = max(last.to, span.to)
    else
      result[#result + 1] = { from = span.from, to = span.to }
    end
  end
  return result
end

local function is_busy(spans, time)
  local low, high = 0, #spans
  while low < high do
    local middle = floor((low + high) / 2)
    if spans[middle + 1].to <= time then low = middle + 1 else high = middle end
  end
  return low < #spans and spans[low + 1].from <= time
end

local booked, busy = 0, 0
for _ = 1, 20 do
  local rooms = { {}, {}, {}, {}, {}, {}, {}, {} }
  for _ = 1, 8000 do
    local from = below(60000)
    local room = rooms[below(8) + 1]
    room[#room + 1] = { from = from, to = from + below(90) + 1 }
  end
  for i = 1, 8 do
    rooms[i] = merged(rooms[i])
    for _, span in ipairs(rooms[i]) do booked = booked + span.to - span.from end
  end
  for i = 0, 19999 do
    if is_busy(rooms[i % 8 + 1], below(60000)) then busy = busy + 1 end
  end
end
print(booked .. " " .. busy)
