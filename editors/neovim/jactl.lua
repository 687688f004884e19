-- For Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/jactl.lua.
vim.filetype.add({ extension = { jactl = 'jactl' } })
vim.lsp.config('jactl', {
  cmd = { 'jactl', '--lsp' },
  filetypes = { 'jactl' },
  root_markers = { '.git' },
})
vim.lsp.enable('jactl')
vim.api.nvim_create_autocmd('FileType', {
  pattern = 'jactl',
  command = [[setlocal commentstring=//\ %s expandtab shiftwidth=2]],
})
