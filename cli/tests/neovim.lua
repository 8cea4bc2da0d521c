-- Sets Neovim up as the book does, spoils a line without saving it, mends it, and prints what the server said.
vim.lsp.config("pannier", { cmd = { "pannier", "lsp" }, filetypes = { "ocaml" }, root_markers = { "pannier.toml" } })
vim.lsp.enable("pannier")
vim.cmd("filetype on")
vim.cmd("edit shop/sale.ml")

local patience = 60000
local function write(line, faults)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { line })
  assert(vim.wait(patience, function() return #vim.diagnostic.get(0) == faults end))
end

write("let none = Coin.zeor", 1)
io.write(vim.diagnostic.get(0)[1].message:match("[^\n]*"), "\n")
write("let none = Coin.zero", 0)
local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 0, character = 17 } }
local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/hover", place, patience))
io.write(reply.result.contents.value)
