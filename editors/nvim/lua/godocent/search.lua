-- Offers search results through vim.ui.select, which any picker plugin can take over.
local page = require("godocent.page")
local server = require("godocent.server")

local M = {}

local LIMIT = 20
-- The picker cannot be refilled, so an index that is nearly ready is worth a short wait.
local RETRIES = 4
local RETRY_PAUSE_MS = 500

local function describe(result)
  local version = type(result.version) == "string" and "@" .. result.version or ""
  return vim.trim(("%s%s  %s"):format(result.symbol, version, result.synopsis))
end

local function offer(query, found)
  local note = found.partial and " (partial: still indexing)" or ""
  vim.iter(found.notes or {}):each(server.warn)
  if #found.results == 0 then
    return server.warn(("nothing matches %q%s"):format(query, note))
  end
  vim.ui.select(found.results, {
    prompt = ("Go symbols for %q%s"):format(query, note),
    kind = "godocent",
    format_item = describe,
  }, function(choice)
    if choice then
      page.open(choice.link)
    end
  end)
end

local function search(query)
  if not query or vim.trim(query) == "" then
    return
  end
  local argument = { query = query, uri = server.project_uri(), limit = LIMIT }
  local function ask(retries)
    server.run("godocent.search", argument, function(found)
      if not found.partial or retries == 0 then
        return offer(query, found)
      end
      vim.defer_fn(function()
        ask(retries - 1)
      end, RETRY_PAUSE_MS)
    end)
  end
  ask(RETRIES)
end

---@param query? string Asked for if empty.
function M.pick(query)
  if query and query ~= "" then
    search(query)
  else
    vim.ui.input({ prompt = "Search Go symbols: " }, search)
  end
end

return M
