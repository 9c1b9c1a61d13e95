-- Moves link targets out of a page's text and into marks. Concealing them would not do:
-- Neovim wraps a line as if its concealed text were still there.
local M = {}

local namespace = vim.api.nvim_create_namespace("godocent.links")

local query = vim.treesitter.query.parse(
  "markdown_inline",
  "[(inline_link) (backslash_escape)] @node"
)

---@class godocent.Edit
---@field range integer[] Start row and column, end row and column.
---@field text string
---@field target? string

local function child_text(node, kind, markdown)
  for child in node:iter_children() do
    if child:type() == kind then
      return vim.treesitter.get_node_text(child, markdown)
    end
  end
  return ""
end

---@return godocent.Edit?
local function edit_of(node, markdown)
  local range = { node:range() }
  if node:type() == "inline_link" then
    local label = child_text(node, "link_text", markdown):gsub("\\(%p)", "%1")
    return { range = range, text = label, target = child_text(node, "link_destination", markdown) }
  end
  local character = vim.treesitter.get_node_text(node, markdown):sub(2)
  -- These would turn into emphasis or code without their backslash.
  if node:parent():type() == "inline" and not character:find("[*_`~]") then
    return { range = range, text = character }
  end
end

--- Returns the edits from last to first, so that none moves the next.
---@return godocent.Edit[]
local function edits_of(markdown)
  local edits = {}
  local parser = vim.treesitter.get_string_parser(markdown, "markdown")
  parser:parse(true)
  local inline = parser:children().markdown_inline
  for _, tree in pairs(inline and inline:trees() or {}) do
    for _, node in query:iter_captures(tree:root(), markdown) do
      edits[#edits + 1] = edit_of(node, markdown)
    end
  end
  table.sort(edits, function(a, b)
    return a.range[1] > b.range[1] or a.range[1] == b.range[1] and a.range[2] > b.range[2]
  end)
  return edits
end

function M.fill(buffer, markdown)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(vim.trim(markdown), "\n"))
  local targets = {}
  for _, edit in ipairs(edits_of(vim.trim(markdown))) do
    local row, column, end_row, end_column = unpack(edit.range)
    local text = edit.text:gsub("\n", " ")
    vim.api.nvim_buf_set_text(buffer, row, column, end_row, end_column, { text })
    if edit.target then
      targets[#targets + 1] = edit.target
      vim.api.nvim_buf_set_extmark(buffer, namespace, row, column, {
        id = #targets,
        end_col = column + #text,
        hl_group = "GodocentLink",
      })
    end
  end
  vim.b[buffer].godocent_targets = targets
  vim.api.nvim_set_hl(0, "GodocentLink", { link = "@markup.link", default = true })
end

--- Returns the target of the link under the cursor, or else of the next one on its line.
---@return string?
function M.at_cursor()
  local line, column = unpack(vim.api.nvim_win_get_cursor(0))
  local from, to = { line - 1, 0 }, { line - 1, -1 }
  local marks = vim.api.nvim_buf_get_extmarks(0, namespace, from, to, { details = true })
  for _, mark in ipairs(marks) do
    if mark[4].end_col > column then
      return vim.b.godocent_targets[mark[1]]
    end
  end
end

---@param step 1|-1
function M.jump(step)
  local line, column = unpack(vim.api.nvim_win_get_cursor(0))
  local edge = step == 1 and -1 or 0
  local marks = vim.api.nvim_buf_get_extmarks(0, namespace, { line - 1, column }, edge, {})
  for _, mark in ipairs(marks) do
    if mark[2] ~= line - 1 or mark[3] ~= column then
      return vim.api.nvim_win_set_cursor(0, { mark[2] + 1, mark[3] })
    end
  end
end

return M
