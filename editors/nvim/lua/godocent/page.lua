-- Shows the server's pages in buffers, and follows their links.
local links = require("godocent.links")
local server = require("godocent.server")

local M = {}

local WIDTH_FOR_SIDE_BY_SIDE = 160

local namespace = vim.api.nvim_create_namespace("godocent.page")
local buffers = {} ---@type table<string, integer> By the page's link.
local latest_request = 0

local function is_page(window)
  return vim.b[vim.api.nvim_win_get_buf(window)].godocent_project ~= nil
end

local function edit_source(target)
  local uri, line = target:match("^([^#]*)#?L?(%d*)")
  local path = vim.uri_to_fname(uri)
  if vim.fn.filereadable(path) == 0 then
    return server.warn(path .. " is not on disk")
  end
  local previous = vim.fn.win_getid(vim.fn.winnr("#"))
  if previous ~= 0 and vim.bo[vim.api.nvim_win_get_buf(previous)].buftype == "" then
    vim.api.nvim_set_current_win(previous)
  end
  local buffer = vim.fn.bufadd(path)
  vim.bo[buffer].buflisted = true
  vim.cmd.buffer({ count = buffer, mods = { hide = true } })
  vim.fn.cursor(tonumber(line) or 1, 1)
end

local function follow()
  local target = links.at_cursor() or vim.fn.expand("<cfile>")
  if vim.startswith(target, "godocent:/") then
    M.open(target)
  elseif vim.startswith(target, "file:///") then
    edit_source(target)
  elseif target:find("^https?://") then
    vim.ui.open(target)
  elseif vim.startswith(target, "#") then
    links.go_to(vim.uri_decode(target:sub(2)))
  end
end

local function create_buffer(link)
  local buffer = vim.api.nvim_create_buf(false, true)
  local name = vim.uri_decode(link:sub(#"godocent:/" + 1)):gsub("%c", " ")
  -- Two links can read the same once decoded; the second buffer then goes without a name.
  pcall(vim.api.nvim_buf_set_name, buffer, "godocent://" .. name)
  vim.bo[buffer].modeline = false -- The text comes from modules.
  vim.bo[buffer].undolevels = -1
  return buffer
end

local function map_keys(buffer)
  local function map(keys, action, description)
    vim.keymap.set("n", keys, action, { buffer = buffer, nowait = true, desc = description })
  end
  for _, keys in ipairs({ "<CR>", "<C-]>", "gx" }) do
    map(keys, follow, "Follow the link")
  end
  map("]l", function()
    links.jump(1)
  end, "Next link")
  map("[l", function()
    links.jump(-1)
  end, "Previous link")
  map("A", function()
    if not vim.b.godocent_apply then
      return server.warn("this page has no upgrade to apply")
    end
    require("godocent.goget").run(vim.b.godocent_apply)
  end, "Apply the upgrade")
  map("q", "<Cmd>quit<CR>", "Close the page")
end

--- Uses a window that shows a page already, unless a modifier such as :tab asks for a new one.
local function enter_window(mods)
  local is_placed = mods
    and (mods.vertical or mods.horizontal or mods.tab ~= -1 or mods.split ~= "")
  local window = is_page(0) and 0 or vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(is_page)
  if is_placed or not window then
    local is_wide = vim.api.nvim_win_get_width(0) >= WIDTH_FOR_SIDE_BY_SIDE
    vim.cmd.split({ mods = is_placed and mods or { vertical = is_wide, split = "belowright" } })
  else
    vim.api.nvim_set_current_win(window)
  end
end

--- Returns a text that changes when the versions that a project pins may have.
local function pins_of(project)
  local search = { path = vim.uri_to_fname(project), upward = true, limit = math.huge }
  local stamps = vim.tbl_map(function(path)
    -- The server reads an open file from its buffer, which is reloaded some time after a change.
    local buffer = vim.fn.bufloaded(path) == 1 and vim.fn.bufadd(path)
    local tick = buffer and not vim.bo[buffer].modified and vim.b[buffer].changedtick
    return { (vim.uv.fs_stat(path) or {}).mtime, tick }
  end, vim.fs.find({ "go.mod", "go.work" }, search))
  return vim.inspect(stamps)
end

local function fill(buffer, page)
  vim.bo[buffer].modifiable = true
  links.fill(buffer, page)
  vim.bo[buffer].modifiable = false
  vim.b[buffer].godocent_apply = page.apply
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local offers = vim.tbl_map(function(run)
    return { { "Press A to run: ", "Question" }, { "go get " .. table.concat(run.get, " ") } }
  end, page.apply or {})
  vim.api.nvim_buf_set_extmark(buffer, namespace, 0, 0, { virt_lines = offers })
end

--- Asks again for each page on show whose project has changed since it was filled.
function M.refresh(always)
  for link, buffer in pairs(buffers) do
    local project = vim.fn.bufwinid(buffer) ~= -1 and vim.b[buffer].godocent_project
    local pins = project and pins_of(project)
    if pins and (always == true or pins ~= vim.b[buffer].godocent_pins) then
      vim.b[buffer].godocent_pins = pins
      local function use(page)
        if vim.api.nvim_buf_is_loaded(buffer) and vim.b[buffer].godocent_pins == pins then
          fill(buffer, page)
        end
      end
      server.run("godocent.page", { target = link, uri = project }, use, function(problem)
        use({ markdown = "> " .. problem:gsub("[%[%c]", " ") })
      end)
    end
  end
end

vim.api.nvim_create_autocmd({ "BufWinEnter", "WinEnter", "BufWritePost", "FocusGained" }, {
  group = vim.api.nvim_create_augroup("godocent.page", {}),
  callback = vim.schedule_wrap(M.refresh),
})

local function show(page, project, mods)
  local buffer = buffers[page.link]
  if not (buffer and vim.api.nvim_buf_is_valid(buffer)) then
    buffer = create_buffer(page.link)
    buffers[page.link] = buffer
  end
  vim.bo[buffer].buftype = "nofile"
  fill(buffer, page)
  enter_window(mods)
  vim.b[buffer].godocent_pins = pins_of(project)
  vim.b[buffer].godocent_project = project
  vim.cmd.buffer({ count = buffer, mods = { hide = true } })
  vim.fn.cursor(1, 1)
  vim.bo.filetype = "markdown"
  vim.treesitter.start()
  map_keys(buffer)
  vim.cmd("setlocal wrap linebreak breakindent conceallevel=2 concealcursor=nc nospell nolist")
  vim.cmd("setlocal nonumber norelativenumber signcolumn=no nofoldenable breakindentopt=list:-1")
  for anchor, line in pairs(page.anchors or {}) do
    if line == page.line then
      return links.go_to(anchor)
    end
  end
end

--- Opens the page of a target or a godocent: link; with none, of the name at the cursor.
---@param target? string
---@param mods? table Command modifiers, as in `nvim_cmd`.
---@param project? string The URI of a file; by default, of the current one.
function M.open(target, mods, project)
  project = project or server.project_uri()
  latest_request = latest_request + 1
  local request = latest_request
  server.run("godocent.page", function(client)
    local position = vim.lsp.util.make_position_params(0, client.offset_encoding).position
    return { target = target, uri = project, position = not is_page(0) and position or nil }
  end, function(page)
    if request == latest_request then -- A slow page must not replace one asked for later.
      show(page, project, mods)
    end
  end)
end

return M
