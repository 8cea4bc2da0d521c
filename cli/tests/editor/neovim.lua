-- Sets Neovim up as the book does. It spoils a line without saving it, mends it, hovers, completes and renames, and
-- prints what came of each.
vim.lsp.config("pannier", { cmd = { "pannier", "lsp" }, filetypes = { "ocaml" }, root_markers = { "pannier.toml" } })
vim.lsp.enable("pannier")
vim.cmd("filetype on")
vim.cmd("edit shop/sale.ml")

local patience = 60000
local function write(line, faults)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { line })
  assert(vim.wait(patience, function() return #vim.diagnostic.get(0) == faults end))
end

local function ask(method, character)
  local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 0, character = character } }
  local _, reply = next(vim.lsp.buf_request_sync(0, method, place, patience))
  return reply.result
end

write("let none = Coin.zeor", 1)
io.write(vim.diagnostic.get(0)[1].message:match("[^\n]*"), "\n")
write("let none = Coin.zero", 0)
io.write(ask("textDocument/hover", 17).contents.value, "\n")

write("let none = (Coin.", 1)
local labels = vim.tbl_map(function(item) return item.label end, ask("textDocument/completion", 17))
io.write(table.concat(labels, " "), "\n")

write("let none = Coin.zero", 0)
vim.api.nvim_win_set_cursor(0, { 1, 17 })
vim.lsp.buf.rename("nil")
assert(vim.wait(patience, function() return vim.api.nvim_get_current_line() ~= "let none = Coin.zero" end))
io.write(vim.api.nvim_get_current_line(), "\n")
vim.cmd("silent wall")
