local seed = 7
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end

local function word()
  local letters = {}
  for i = 1, below(6) + 3 do
    local at = below(12) + 1
    letters[i] = ("etaoinshrdlu"):sub(at, at)
  end
  return table.concat(letters)
end

local function insert(root, text)
  local node = root
  for i = 1, #text do
    local letter = text:sub(i, i)
    if not node.next[letter] then node.next[letter] = { count = 0, ends = 0, next = {} } end
    node = node.next[letter]
    node.count = node.count + 1
  end
  node.ends = node.ends + 1
end

local function count_prefix(root, prefix)
  local node = root
  for i = 1, #prefix do
    node = node.next[prefix:sub(i, i)]
    if not node then return 0 end
  end
  return node.count
end

local function collect(node, prefix, found)
  if node.ends > 0 then found[#found + 1] = prefix end
  for letter, child in pairs(node.next) do collect(child, prefix .. letter, found) end
  return found
end

local total = 0
for _ = 1, 12 do
  local root, words = { count = 0, ends = 0, next = {} }, {}
  for i = 1, 6000 do words[i] = word() end
  for i = 1, #words do insert(root, words[i]) end
  for _, it in ipairs(words) do total = total + count_prefix(root, it:sub(1, 3)) end
  local found = collect(root, "", {})
  table.sort(found)
  total = total + #found[101]
end
print(total)
