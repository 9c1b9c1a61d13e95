-- Lets a hover link to a page. Only the server is told the token, so no module's text can have it.
local M = {}

M.TOKEN = vim.text.hexencode(assert(vim.uv.random(16)))

local PAGE_LINK = "()%b[]%((godocent:/[^%s()#]*)#" .. M.TOKEN .. "%)()"

--- Returns the link under the cursor, or else the first one.
---@return string? link
---@return boolean is_under_cursor
local function page_link()
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local first
  for number, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, false)) do
    for from, link, to in line:gmatch(PAGE_LINK) do
      if number == row and from <= column + 1 and column + 1 < to then
        return link, true
      end
      first = first or link
    end
  end
  return first, false
end

--- Maps the keys that follow links, if the current window is a hover that has one.
function M.map_keys()
  local source = vim.w["textDocument/hover"]
  if type(source) ~= "number" or vim.b.godocent_mapped or not page_link() then
    return
  end
  vim.b.godocent_mapped = true
  local function open(link)
    vim.api.nvim_win_close(0, true)
    require("godocent.page").open(link, nil, vim.uri_from_bufnr(source))
  end
  local function map(keys, action)
    vim.keymap.set("n", keys, action, { buffer = true, desc = "Open the page" })
  end
  for _, keys in ipairs({ "<CR>", "<C-]>" }) do
    map(keys, function()
      open(page_link())
    end)
  end
  local usual = vim.fn.maparg("gx", "n", false, true).callback
  map("gx", function()
    local link, is_under_cursor = page_link()
    if is_under_cursor then
      open(link)
    elseif usual then
      usual()
    end
  end)
end

return M
