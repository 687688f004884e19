-- Sudoku by backtracking, which fills the cell with the fewest candidates first.
local PUZZLE = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
local floor = math.floor
local guesses = 0

local function candidates(board, cell)
  local row, column = floor(cell / 9) * 9, cell % 9
  local box = floor(cell / 27) * 27 + floor(column / 3) * 3
  local used = { false, false, false, false, false, false, false, false, false, false }
  for i = 0, 8 do
    used[board[row + i + 1] + 1] = true
    used[board[column + i * 9 + 1] + 1] = true
    used[board[box + floor(i / 3) * 9 + i % 3 + 1] + 1] = true
  end
  local found = {}
  for digit = 1, 9 do
    if not used[digit + 1] then found[#found + 1] = digit end
  end
  return found
end

local function solve(board)
  local best, options
  for cell = 0, 80 do
    if board[cell + 1] == 0 then
      local found = candidates(board, cell)
      if not best or #found < #options then
        best, options = cell, found
        if #found < 2 then break end
      end
    end
  end
  if not best then return true end
  for _, digit in ipairs(options) do
    guesses = guesses + 1
    board[best + 1] = digit
    if solve(board) then return true end
  end
  board[best + 1] = 0
  return false
end

local board = {}
for i = 1, 81 do board[i] = tonumber(PUZZLE:sub(i, i)) end
solve(board)
print(table.concat(board, "", 1, 9) .. " " .. guesses)
