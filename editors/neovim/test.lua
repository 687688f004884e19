-- Tests the installed plugin on the scripts that are named on the command line. `.ci/editors` runs
-- it. Each script must get colours, and must come back unchanged when it is indented from nothing.

vim.lsp.enable('jactl', false)

---@param path string
local function check(path)
  vim.cmd.edit({ vim.fn.fnameescape(path), bang = true })
  assert(vim.treesitter.highlighter.active[vim.api.nvim_get_current_buf()], path .. ' has no colours')
  local expected = vim.fn.getline(1, '$')
  vim.cmd('silent %left | silent normal! gg=G')
  for number, line in ipairs(vim.fn.getline(1, '$')) do
    assert(line == expected[number], ('%s:%d is indented as %q'):format(path, number, line))
  end
end

local passed, problem = pcall(vim.tbl_map, check, vim.fn.argv())
print(passed and ('%d scripts passed\n'):format(vim.fn.argc()) or problem)
vim.cmd.cquit({ count = passed and 0 or 1, bang = true })
