-- scevd for Neovim 0.11 and later. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { ll = "llvm" } }) -- Neovim takes some .ll files for lex.

vim.lsp.config("scevd", {
  cmd = { "scevd", "--stdio" },
  filetypes = { "c", "cpp", "llvm" },
  root_markers = { ".git" }, -- Where a relative folder in the settings starts from.
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("scevd")
