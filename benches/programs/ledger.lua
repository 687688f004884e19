-- Applies a stream of events to bank accounts, and keeps the latest movements of each.
local Account = {}
Account.__index = Account
function Account:move(amount)
  if self.balance + amount < 0 then return false end
  self.balance = self.balance + amount
  self.recent[#self.recent + 1] = amount
  if #self.recent > 5 then table.remove(self.recent, 1) end
  return true
end

local accounts, refused, seed = {}, 0, 1
local kinds = { "deposit", "withdrawal", "transfer" }
local function next_below(bound) seed = (seed * 75 + 74) % 65537; return seed % bound end
local function account(name)
  if not accounts[name] then accounts[name] = setmetatable({ balance = 0, recent = {} }, Account) end
  return accounts[name]
end
local function event()
  local kind = kinds[next_below(3) + 1]
  return { kind = kind, from = "a" .. next_below(500), to = "a" .. next_below(500), amount = next_below(100) }
end

for _ = 1, 400000 do
  local e, is_done = event(), nil
  if e.kind == "deposit" then is_done = account(e.to):move(e.amount)
  elseif e.kind == "withdrawal" then is_done = account(e.from):move(-e.amount)
  else is_done = account(e.from):move(-e.amount) and account(e.to):move(e.amount) end
  if not is_done then refused = refused + 1 end
end
local total = 0
for _, it in pairs(accounts) do
  total = total + it.balance
  for _, amount in ipairs(it.recent) do total = total + amount end
end
print(refused .. " " .. total)
