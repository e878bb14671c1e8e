if vim.fn.has("nvim-0.11") == 0 then
  return vim.notify("memoryd needs Neovim 0.11 or newer", vim.log.levels.WARN)
end

vim.lsp.enable("memoryd")

local function command(name, action, options)
  vim.api.nvim_create_user_command(name, function(given)
    require("memoryd")[action](given)
  end, options)
end

command("MemorySearch", "search", { nargs = "+", desc = "Search memories into the quickfix list" })
command("MemoryAdd", "add", { nargs = "*", range = true, desc = "Remember the given words, or the selection" })
command("MemoryFile", "edit", { desc = "Edit the project's AGENTS.md" })
command("MemoryInit", "init", { desc = "Add the managed sections to AGENTS.md" })

vim.api.nvim_create_autocmd("BufReadCmd", {
  group = vim.api.nvim_create_augroup("memoryd", {}),
  pattern = "memoryd://*",
  callback = function(event)
    require("memoryd").read(event.buf, event.match)
  end,
})
