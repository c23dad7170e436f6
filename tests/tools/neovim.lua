-- What a user does in Neovim. It prints what it saw as JSON.
local function await(what, condition)
  assert(vim.wait(120000, condition, 20), 'timed out waiting for ' .. what)
end

local function diagnostics()
  return vim.tbl_map(function(diagnostic)
    local file = vim.fs.basename(vim.api.nvim_buf_get_name(diagnostic.bufnr))
    return { file = file, rule = diagnostic.code, line = diagnostic.lnum + 1 }
  end, vim.diagnostic.get())
end

local seen = {}
vim.cmd.edit('kubeadm.yaml')
await('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)

vim.cmd([[%s/10.96.0.0/10.208.0.0/]])
await('a finding in the other file', function() return #diagnostics() > 0 end)
seen.elsewhere = diagnostics()

vim.cmd([[%s/10.208.0.0/10.96.0.0/ | %s/10.244.0.0/10.244.0.1/]])
await('a finding in this file', function() return #vim.diagnostic.get(0) > 0 end)
seen.here = diagnostics()

vim.fn.cursor(4, 16)
vim.lsp.buf.code_action({ apply = true })
await('the fix', function() return #diagnostics() == 0 end)
seen.fixed = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') .. '\n'

vim.lsp.buf.hover()
await('the hover', function() return vim.b.lsp_floating_preview ~= nil end)
local hover = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(hover, 0, -1, true), '\n')

io.stdout:write(vim.json.encode(seen))
