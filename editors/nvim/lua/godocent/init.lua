local M = {}

---@class godocent.Options
---@field cmd? string[] Starts the language server.
---@field mode? "auto"|"full"|"companion" "auto" is companion while gopls is attached.
---@field hints? boolean Shows code lenses and inlay hints in go.mod and go.work.

---@type godocent.Options
local defaults = { cmd = { "godocent", "lsp" }, mode = "auto", hints = true }

-- What the server's lenses and code actions may ask for.
local client_commands = {
  ["godocent.openPage"] = function(command)
    require("godocent.page").open(command.arguments[1], nil, command.arguments[2])
  end,
  ["godocent.goGet"] = function(command)
    require("godocent.goget").run(command.arguments)
  end,
}

local function is_mode(value)
  return vim.list_contains({ "auto", "full", "companion" }, value)
end

local function show_hints(_, buffer)
  if vim.bo[buffer].filetype == "go" then
    return
  end
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    return
  end
  -- Neovim 0.11 asks for lenses only when told to.
  vim.api.nvim_create_autocmd({ "BufEnter", "CursorHold", "InsertLeave" }, {
    group = "godocent",
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end,
  })
end

local function create_commands()
  vim.api.nvim_create_user_command("Godocent", function(command)
    require("godocent.page").open(command.args, command.smods)
  end, {
    desc = "Open the docs of a Go package or symbol",
    nargs = "?",
    complete = function(prefix)
      return require("godocent.server").targets(prefix)
    end,
  })
  vim.api.nvim_create_user_command("GodocentSearch", function(command)
    require("godocent.search").pick(command.args)
  end, { desc = "Search the project's Go symbols", nargs = "?" })
end

---@param options? godocent.Options
function M.setup(options)
  if vim.fn.has("nvim-0.11") == 0 then
    vim.notify("godocent needs Neovim 0.11 or later", vim.log.levels.ERROR)
    return
  end
  options = vim.tbl_extend("force", defaults, options or {})
  vim.validate("cmd", options.cmd, vim.islist, "a list of strings")
  vim.validate("mode", options.mode, is_mode, '"auto", "full" or "companion"')
  vim.validate("hints", options.hints, "boolean")

  local mode, hover = require("godocent.mode"), require("godocent.hover")
  local group = vim.api.nvim_create_augroup("godocent", {})
  mode.follow(options.mode, group)
  vim.api.nvim_create_autocmd("WinEnter", { group = group, callback = hover.map_keys })
  vim.lsp.config("godocent", {
    cmd = options.cmd,
    filetypes = { "go", "gomod", "gowork" },
    root_markers = { "go.work", "go.mod" },
    -- One server for all: it finds each file's project, also for a dependency's source.
    reuse_client = function(client)
      return client.name == "godocent" and not client:is_stopped()
    end,
    before_init = function(params)
      params.initializationOptions =
        { mode = mode.wanted(), commands = vim.tbl_keys(client_commands), hoverToken = hover.TOKEN }
    end,
    on_init = mode.tell,
    on_attach = options.hints and show_hints or nil,
    commands = client_commands,
  })
  vim.lsp.enable("godocent")
  create_commands()
end

return M
