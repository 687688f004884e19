local unpack = table.unpack or unpack

local function is_safe(columns, column)
  local row = #columns + 1
  for i, other in ipairs(columns) do
    if other == column or math.abs(other - column) == row - i then return false end
  end
  return true
end

local function solutions(size, columns)
  if #columns == size then return { columns } end
  local all = {}
  for it = 0, size - 1 do
    if is_safe(columns, it) then
      local longer = { unpack(columns) }
      longer[#longer + 1] = it
      for _, found in ipairs(solutions(size, longer)) do all[#all + 1] = found end
    end
  end
  return all
end

local found = solutions(10, {})
print(#found .. " " .. table.concat(found[#found]))
