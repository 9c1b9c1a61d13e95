-- Applies an upgrade: runs `go get` in a terminal window, with no shell.
local server = require("godocent.server")

local M = {}

local MODULE_AT_VERSION = "^%w[%w_.~+/-]*@%w[%w_.+-]*$"

---@class godocent.GoGet
---@field folder string
---@field get string[]

---@param run godocent.GoGet
---@return string?
local function problem_with(run)
  for _, each in ipairs(#run.get > 0 and run.get or { "" }) do
    if not each:find(MODULE_AT_VERSION) then
      return ("go get was not run: %q is no module@version"):format(each)
    end
  end
  if vim.fn.executable("go") == 0 then
    return "`go` was not found"
  end
  -- This asks once for each folder, and keeps the answer in Neovim's own list: see :trust.
  if vim.fn.isdirectory(run.folder) == 0 or not vim.secure.read(run.folder) then
    return ("go get runs only in a trusted folder, and %s is not one"):format(run.folder)
  end
end

local function start(runs, number)
  local run = runs[number]
  vim.cmd.new({ range = { 10 }, mods = { split = "botright" } })
  vim.keymap.set("n", "q", "<Cmd>bwipeout!<CR>", { buffer = true, desc = "Close the terminal" })
  vim.fn.jobstart({ "go", "get", unpack(run.get) }, {
    term = true,
    cwd = run.folder,
    on_exit = vim.schedule_wrap(function(_, status)
      vim.cmd.checktime()
      require("godocent.page").refresh(true) -- It may have been another module of the workspace.
      if status == 0 and runs[number + 1] then
        start(runs, number + 1)
      end
    end),
  })
end

--- Runs each in turn, and stops at one that fails.
---@param runs godocent.GoGet[]
function M.run(runs)
  for _, run in ipairs(runs) do
    local problem = problem_with(run)
    if problem then
      return server.warn(problem)
    end
  end
  start(runs, 1)
end

return M
