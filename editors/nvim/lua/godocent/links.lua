-- Moves link targets out of a page's text and into marks. Concealing them would not do:
-- Neovim wraps a line as if its concealed text were still there.
local M = {}

local namespace = vim.api.nvim_create_namespace("godocent.links")
local anchor_namespace = vim.api.nvim_create_namespace("godocent.anchors")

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

--- Puts a page in a buffer.
function M.fill(buffer, page)
  local markdown = page.markdown:gsub("\n$", "")
  local lines, targets, anchors = vim.split(markdown, "\n"), {}, {}
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  vim.api.nvim_buf_clear_namespace(buffer, anchor_namespace, 0, -1)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  local function mark(target, row, column, end_column)
    targets[#targets + 1] = target
    local options = { id = #targets, end_col = end_column, hl_group = "GodocentLink" }
    vim.api.nvim_buf_set_extmark(buffer, namespace, row, column, options)
  end
  -- These marks come first, so that they move with the edits.
  for _, each in ipairs(page.codeLinks or {}) do
    local function byte(point)
      return vim.str_byteindex(lines[each.line + 1], "utf-32", point)
    end
    mark(each.link, each.line, byte(each.start), byte(each["end"]))
  end
  for name, row in pairs(page.anchors or {}) do
    anchors[name] = vim.api.nvim_buf_set_extmark(buffer, anchor_namespace, row, 0, {})
  end
  for _, edit in ipairs(edits_of(markdown)) do
    local row, column, end_row, end_column = unpack(edit.range)
    local text = edit.text:gsub("\n", " ")
    vim.api.nvim_buf_set_text(buffer, row, column, end_row, end_column, { text })
    if edit.target then
      mark(edit.target, row, column, column + #text)
    end
  end
  vim.b[buffer].godocent_targets = targets
  vim.b[buffer].godocent_anchors = anchors
  vim.api.nvim_set_hl(0, "GodocentLink", { link = "@markup.link", default = true })
end

--- Scrolls to one of the page's anchors. CTRL-O leads back.
function M.go_to(anchor)
  local mark = vim.b.godocent_anchors[anchor]
  if mark then
    local row = vim.api.nvim_buf_get_extmark_by_id(0, anchor_namespace, mark, {})[1]
    vim.cmd.normal({ (row + 1) .. "Gzt", bang = true })
  end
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
