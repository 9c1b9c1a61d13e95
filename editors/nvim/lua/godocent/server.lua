-- Runs the server's commands, and starts the server if no Go file has done so.
local M = {}

M.INSTALL_ADVICE = "Run `pipx install .` in a clone of godocent, or set `cmd` in setup()."

local START_WAIT_MS = 30000
local COMPLETION_WAIT_MS = 2000

function M.warn(message)
  vim.notify("godocent: " .. message, vim.log.levels.WARN)
end

---@return vim.lsp.Client? client
---@return string? problem
function M.client()
  local config = vim.deepcopy(vim.lsp.config.godocent)
  if vim.fn.executable(config.cmd[1]) == 0 then
    return nil, ("`%s` was not found. %s"):format(config.cmd[1], M.INSTALL_ADVICE)
  end
  config.root_dir = vim.fs.root(vim.fn.getcwd(), config.root_markers)
  local id = vim.lsp.start(config, { attach = false, reuse_client = config.reuse_client })
  local client = id and vim.lsp.get_client_by_id(id)
  vim.wait(START_WAIT_MS, function()
    return not client or client.initialized or client:is_stopped()
  end, 10)
  if client and client.initialized then
    return client
  end
  return nil, "the server did not start. Its log is " .. vim.lsp.log.get_filename()
end

--- Returns a file of the project that the current buffer belongs to.
function M.project_uri()
  local is_file = vim.bo.buftype == "" and vim.api.nvim_buf_get_name(0) ~= ""
  return vim.b.godocent_project
    or is_file and vim.uri_from_bufnr(0)
    or vim.uri_from_fname(vim.fn.getcwd())
end

--- Calls `use` with the command's result. A failure becomes a warning, unless `fail` takes it.
---@param argument table|fun(client: vim.lsp.Client): table
---@param fail? fun(problem: string)
function M.run(command, argument, use, fail)
  local client, problem = M.client()
  if not client then
    return M.warn(problem)
  end
  argument = vim.is_callable(argument) and argument(client) or argument
  local params = { command = command, arguments = { argument } }
  client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      -- The code in front is for programs.
      return (fail or M.warn)((failure.message:gsub("^%u[%u_]+: ", "")))
    end
    use(result)
  end)
end

---@return string[]
function M.targets(prefix)
  local client = M.client()
  local reply = client
    and client:request_sync("workspace/executeCommand", {
      command = "godocent.targets",
      arguments = { { prefix = prefix, uri = M.project_uri() } },
    }, COMPLETION_WAIT_MS)
  return reply and reply.result or {}
end

return M
