-- The commands of the memoryd plugin. They go through the language client's connection.
local M = {}

local PATIENCE = 10000
local PREFIX = "memoryd://memory/"

-- The buffer's client, else one for the working folder.
local function connect()
  local client = vim.lsp.get_clients({ name = "memoryd", bufnr = 0 })[1]
  if client then
    return client
  end
  local config = vim.lsp.config.memoryd
  local root = vim.fs.root(vim.fn.getcwd(), config.root_markers)
  local id = vim.lsp.start(vim.tbl_extend("force", config, { root_dir = root }), { attach = false })
  client = id and vim.lsp.get_client_by_id(id)
  local is_ready = client and vim.wait(PATIENCE, function()
    return client.initialized
  end)
  return is_ready and client or nil
end

local function complain(message)
  vim.notify("memoryd: " .. message, vim.log.levels.ERROR)
end

-- Runs a request, and gives its result to `done` unless it fails. `params` is given the project's root, if any.
local function request(method, params, done)
  local client = connect()
  if not client then
    return complain("could not start; is it on PATH?")
  end
  client:request(method, params(client.root_dir), function(problem, result)
    if problem then
      complain(problem.message)
    elseif done then
      done(result)
    end
  end)
end

local function in_project(root)
  return { root = root or vim.fn.getcwd() }
end

local function selected(given)
  local from, to = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  if given.range == 2 and from[2] == given.line1 and to[2] == given.line2 and vim.fn.visualmode() ~= "" then
    return vim.fn.getregion(from, to, { type = vim.fn.visualmode() })
  end
  return vim.fn.getline(given.line1, given.line2)
end

function M.search(given)
  request("agent_memory_search", function(root)
    return { query = given.args, root = root }
  end, function(found)
    if #found.results == 0 then
      return vim.notify("No memory matches")
    end
    local items = vim.tbl_map(function(hit)
      if hit.source == "file" and type(hit.path) == "string" then
        return { filename = hit.path, lnum = hit.line, text = hit.content }
      end
      local uri = PREFIX .. vim.uri_encode(hit.id, "rfc2396")
      return { filename = uri, module = hit.level, lnum = 1, text = hit.content }
    end, found.results)
    vim.fn.setqflist({}, " ", { title = "Memories: " .. given.args, items = items })
    vim.cmd.copen()
  end)
end

function M.add(given)
  local text = given.args ~= "" and given.args or table.concat(selected(given), "\n")
  request("workspace/executeCommand", function(root)
    return { command = "memoryd.remember", arguments = { { text = text, uri = root and vim.uri_from_fname(root) } } }
  end)
end

function M.edit()
  request("project_memory_open", in_project, function(project)
    vim.cmd.drop(vim.fn.fnameescape(project.path))
  end)
end

function M.init()
  request("project_memory_init", in_project, M.edit)
end

-- Fills the buffer of a memory's URI.
function M.read(buffer, uri)
  local client = vim.lsp.get_clients({ name = "memoryd" })[1] or connect()
  local id = vim.uri_decode(uri:sub(#PREFIX + 1))
  local answer = client and client:request_sync("agent_memory_get", { id = id }, PATIENCE)
  if not (answer and answer.result) then
    return complain(answer and answer.err.message or "no answer")
  end
  local options = vim.bo[buffer]
  options.buftype, options.swapfile, options.modeline, options.modifiable = "nofile", false, false, true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(answer.result.content, "\r?\n"))
  options.modifiable = false
end

-- Neovim does not watch files. A buffer with unsaved changes is left alone, as the daemon edits that itself.
function M.reload(path)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local real = vim.uv.fs_realpath(vim.api.nvim_buf_get_name(buffer))
    if real and real == vim.uv.fs_realpath(path) and not vim.bo[buffer].modified then
      vim.cmd.checktime(tostring(buffer))
    end
  end
end

return M
