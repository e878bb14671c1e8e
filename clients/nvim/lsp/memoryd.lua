-- No filetypes are named, so that "Remember this" works in any file.
return {
  cmd = { "memoryd", "lsp" },
  root_markers = { ".git", "AGENTS.md" },
  init_options = { memoryUris = true },
  handlers = {
    project_memory_changed = function(_, change)
      require("memoryd").reload(change.path)
    end,
  },
}
