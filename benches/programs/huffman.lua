-- Builds a Huffman code for a text, encodes the text and decodes it again.
local function build(text)
  local counts, trees = {}, {}
  for i = 1, #text do
    local letter = text:sub(i, i)
    counts[letter] = (counts[letter] or 0) + 1
  end
  for letter, count in pairs(counts) do trees[#trees + 1] = { weight = count, letter = letter } end
  while #trees > 1 do
    table.sort(trees, function(a, b) return a.weight > b.weight end)
    local left, right = table.remove(trees), table.remove(trees)
    trees[#trees + 1] = { weight = left.weight + right.weight, left = left, right = right }
  end
  return trees[1]
end

local function add_codes(tree, prefix, codes)
  if not tree.left then codes[tree.letter] = prefix return end
  add_codes(tree.left, prefix .. "0", codes)
  add_codes(tree.right, prefix .. "1", codes)
end

local function decode(root, bits)
  local tree, letters = root, {}
  for i = 1, #bits do
    tree = bits:sub(i, i) == "0" and tree.left or tree.right
    if not tree.left then letters[#letters + 1] = tree.letter; tree = root end
  end
  return table.concat(letters)
end

local seed, total, intact = 1, 0, 0
local function next_below(bound) seed = (seed * 75 + 74) % 65537; return seed % bound end
for _ = 1, 40 do
  local letters, codes, parts = {}, {}, {}
  for i = 1, 10000 do
    local at = next_below(next_below(26) + 1) + 1
    letters[i] = ("etaoinshrdlucmfwypvbgkqjxz"):sub(at, at)
  end
  local text = table.concat(letters)
  local root = build(text)
  add_codes(root, "", codes)
  for i = 1, #text do parts[i] = codes[text:sub(i, i)] end
  local bits = table.concat(parts)
  total = total + #bits
  if decode(root, bits) == text then intact = intact + 1 end
end
print(total .. " " .. intact)
