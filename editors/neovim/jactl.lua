-- Jactl for Neovim 0.11 or later. `editors/install neovim` copies this file to
-- ~/.config/nvim/plugin/jactl.lua, along with the tree-sitter parser and its queries.

vim.filetype.add({
  extension = { jactl = 'jactl' },
  pattern = {
    ['.*'] = {
      function(_, buffer)
        local first_line = vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ''
        return first_line:match('^#!.*%f[%w]jactl%f[%W]') and 'jactl' or nil
      end,
      { priority = -math.huge },
    },
  },
})

vim.lsp.config('jactl', {
  cmd = { 'jactl', '--lsp' },
  filetypes = { 'jactl' },
  root_markers = { '.git' },
})
vim.lsp.enable('jactl')

-- With nvim-dap, `:DapContinue` debugs the open script. NAME.txt is its input, if that exists.
vim.api.nvim_create_autocmd('FileType', {
  pattern = 'jactl',
  once = true,
  callback = function()
    local has_dap, dap = pcall(require, 'dap')
    if not has_dap then
      return
    end
    local function input()
      local path = vim.fn.expand('%:p:r') .. '.txt'
      return vim.fn.filereadable(path) == 1 and path or ''
    end
    dap.adapters.jactl = { type = 'executable', command = 'jactl', args = { '--dap' } }
    dap.configurations.jactl = dap.configurations.jactl
      or { { type = 'jactl', request = 'launch', name = 'Script', program = '${file}', input = input } }
  end,
})

-- Neovim does not watch files on Linux, so have the server look for changed class files whenever
-- the user comes back from another program.
vim.api.nvim_create_autocmd({ 'FocusGained', 'VimResume', 'ShellCmdPost', 'TermLeave' }, {
  callback = function()
    for _, client in ipairs(vim.lsp.get_clients({ name = 'jactl' })) do
      client:notify('workspace/didChangeWatchedFiles', { changes = {} })
    end
  end,
})

-- The queries use Helix's capture names. These are the ones that Neovim spells differently.
for helix, neovim in pairs({
  ['constant.numeric'] = 'number',
  ['constant.character.escape'] = 'string.escape',
  ['variable.other.member'] = 'variable.member',
}) do
  vim.api.nvim_set_hl(0, '@' .. helix .. '.jactl', { link = '@' .. neovim, default = true })
end

local TEXT_NODES = { string = true, regex = true, escape = true, comment = true }

--- Whether a character is in a string, regex or comment. Always false without the parser.
---@param line integer Counted from 1, as the column is.
---@param column integer
---@return boolean
local function is_text(line, column)
  local node = vim.treesitter.get_node({ pos = { line - 1, column - 1 } })
  return node ~= nil and TEXT_NODES[node:type()] == true
end

--- The line and column of the innermost bracket that is open at the start of a line, or zeros.
--- It searches the text and not the tree, which has no node for a bracket that is not yet closed.
---@param line integer
---@return integer, integer
local function open_bracket(line)
  vim.fn.cursor(line, 1)
  return unpack(vim.fn.searchpairpos('[[({]', '', '[])}]', 'bW', function()
    return is_text(vim.fn.line('.'), vim.fn.col('.'))
  end, 0, 200))
end

--- Whether a line carries on the statement above it.
---@param line integer
---@return boolean
local function is_continuation(line)
  local above = vim.fn.prevnonblank(line - 1)
  local code = vim.fn.getline(above):gsub('%s*//.*', '')
  local ends_in_operator = code:match('%s[-+*/%%=<>&|^?:]+$') and not code:match('%->$')
  return vim.fn.getline(line):match('^%s*[.?:]') ~= nil
    or (ends_in_operator and not is_text(above, #code))
end

--- The value of 'indentexpr': one level more than the line of the enclosing bracket.
---@return integer
function _G.jactl_indent()
  local line, level = vim.v.lnum, vim.fn.shiftwidth()
  local parser = vim.treesitter.get_parser(0, 'jactl', { error = false })
  if parser then
    parser:parse()
    local node = vim.treesitter.get_node({ pos = { line - 1, 0 } })
    if node and TEXT_NODES[node:type()] and node:start() < line - 1 then
      return -1 -- Inside a string or comment, whose indentation is part of its text.
    end
  end
  local opener = open_bracket(line)
  if vim.fn.getline(line):match('^%s*[])}]') then
    return vim.fn.indent(opener)
  end
  local inside = opener == 0 and 0 or vim.fn.indent(opener) + level
  return inside + (is_continuation(line) and level or 0)
end

vim.api.nvim_create_autocmd('FileType', {
  pattern = 'jactl',
  callback = function()
    vim.cmd([[setlocal commentstring=//\ %s expandtab shiftwidth=2]])
    vim.cmd([[setlocal indentexpr=v:lua.jactl_indent() indentkeys=0},0),0],0.,!^F,o,O]])
    -- Without the parser, the colours come from the language server alone.
    if pcall(vim.treesitter.start) then
      vim.cmd([[setlocal foldmethod=expr foldexpr=v:lua.vim.treesitter.foldexpr() foldlevel=99]])
    end
  end,
})
