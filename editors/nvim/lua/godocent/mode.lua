-- Keeps the server in companion mode for as long as gopls is there.
local M = {}

local chosen = "auto"

local function gopls_is_attached()
  return vim.iter(vim.lsp.get_clients({ name = "gopls" })):any(function(client)
    return not client:is_stopped() and next(client.attached_buffers) ~= nil
  end)
end

---@return "full"|"companion"
function M.wanted()
  if chosen ~= "auto" then
    return chosen
  end
  return gopls_is_attached() and "companion" or "full"
end

---@param client vim.lsp.Client
function M.tell(client)
  local mode = M.wanted()
  if vim.tbl_get(client.settings, "godocent", "mode") ~= mode then
    -- Also kept on the client, because the server asks for its settings too.
    client.settings = vim.tbl_deep_extend("force", client.settings, { godocent = { mode = mode } })
    client:notify("workspace/didChangeConfiguration", { settings = client.settings })
  end
end

local function tell_all()
  vim.iter(vim.lsp.get_clients({ name = "godocent" })):each(M.tell)
end

function M.follow(mode, group)
  chosen = mode
  vim.api.nvim_create_autocmd("LspAttach", { group = group, callback = tell_all })
  -- This event comes just before the client lets go of the buffer.
  vim.api.nvim_create_autocmd("LspDetach", {
    group = group,
    callback = vim.schedule_wrap(tell_all),
  })
  tell_all()
end

return M
