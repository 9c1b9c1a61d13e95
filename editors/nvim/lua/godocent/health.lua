local M = {}

function M.check()
  vim.health.start("godocent")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  if vim.fn.exists(":Godocent") ~= 2 then
    return vim.health.error("The plugin is not set up", 'Call require("godocent").setup({}).')
  end
  local client, problem = require("godocent.server").client()
  if not client then
    return vim.health.error(problem)
  end
  local program = vim.fn.exepath(client.config.cmd[1])
  vim.health.ok(("godocent %s is running (%s)"):format(client.server_info.version, program))
  if require("godocent.mode").wanted() == "companion" then
    vim.health.ok("Companion mode: hovers add only what gopls does not show")
  else
    vim.health.ok("Full mode: hover, completion, definition and signature help")
  end
  if #vim.api.nvim_get_runtime_file("parser/go.*", false) == 0 then
    vim.health.info("With a tree-sitter parser for Go, code in hovers and pages gets colours.")
  end
  vim.health.info("`godocent doctor` checks Go, the proxy and the caches.")
end

return M
