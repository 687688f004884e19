-- LZW compression and its inverse, with dictionaries of strings.
local LETTERS = { "e", "t", "a", "o", "i", "n", " " }
local seed = 7
local function below(n) seed = (seed * 75 + 74) % 65537; return seed % n end

local function compress(text)
  local codes, count, result, phrase = {}, #LETTERS, {}, ""
  for i, letter in ipairs(LETTERS) do codes[letter] = i - 1 end
  for i = 1, #text do
    local letter = text:sub(i, i)
    local longer = phrase .. letter
    if codes[longer] then
      phrase = longer
    else
      result[#result + 1] = codes[phrase]
      codes[longer], count = count, count + 1
      phrase = letter
    end
  end
  result[#result + 1] = codes[phrase]
  return result
end

local function expand(codes)
  local phrases = {}
  for i, letter in ipairs(LETTERS) do phrases[i] = letter end
  local previous = phrases[codes[1] + 1]
  local parts = { previous }
  for i = 2, #codes do
    local phrase = phrases[codes[i] + 1] or previous .. previous:sub(1, 1)
    parts[#parts + 1] = phrase
    phrases[#phrases + 1] = previous .. phrase:sub(1, 1)
    previous = phrase
  end
  return table.concat(parts)
end

local total, intact = 0, 0
for _ = 1, 40 do
  local letters = {}
  for i = 1, 30000 do letters[i] = LETTERS[below(3) * below(4) + 1] end
  local text = table.concat(letters)
  local codes = compress(text)
  total = total + #codes
  if expand(codes) == text then intact = intact + 1 end
end
print(total .. " " .. intact)
