"""Real headless Neovim, used through its remote API."""

from support.editors import until

RECORDERS = """
    _G.notices, _G.opened = {}, {}
    vim.notify = function(text) table.insert(notices, text) end
    vim.ui.open = function(address) table.insert(opened, address) end
    vim.ui.select = function(items, options, choose)
      _G.picker = { prompt = options.prompt, lines = vim.tbl_map(options.format_item, items) }
      _G.choose = function(index) choose(items[index]) end
    end
"""
FLOATING_TEXT = """
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      if vim.api.nvim_win_get_config(window).relative ~= "" then
        local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
        vim.api.nvim_win_close(window, true)
        return table.concat(lines, "\\n")
      end
    end
    local empty = notices[#notices] == "No information available" and table.remove(notices)
    return empty or ""
"""


class Neovim:
    def __init__(self, remote):
        self.remote = remote
        self.lua = remote.exec_lua
        self.command = remote.command

    def edit(self, name):
        self.command(f"edit {name}")
        self.attached("godocent")

    def attached(self, name):
        until(lambda: self.lua("return #vim.lsp.get_clients({ name = ..., bufnr = 0 })", name))

    def start_gopls(self, env):
        self.lua(
            """
            local env = ...
            vim.lsp.config("gopls", {
              cmd = { "gopls" }, cmd_env = env, filetypes = { "go" }, root_markers = { "go.mod" },
            })
            vim.lsp.enable("gopls")
            """,
            env,
        )

    def point_at(self, text):
        self.remote.funcs.cursor(1, 1)
        assert self.remote.funcs.search(rf"\V\C{text}", "c"), self.text()

    def hover(self, text):
        """Return what K shows."""
        self.point_at(text)
        self.command("normal K")
        return until(self.floating)

    def follow(self, text):
        self.point_at(text)
        self.command('execute "normal \\<CR>"')

    def type(self, keys):
        self.remote.input(keys)

    def offered(self):
        """Return the labels in the completion menu."""
        shown = self.remote.funcs.pumvisible() and self.remote.funcs.complete_info(["items"])
        return [item["abbr"] for item in shown["items"]] if shown else []

    def floating(self):
        """Close a floating window, and return its text."""
        return self.lua(FLOATING_TEXT)

    def diagnostics(self):
        return "\n".join(each["message"] for each in self.lua("return vim.diagnostic.get(0)"))

    def text(self):
        return "\n".join(self.remote.current.buffer[:])

    def page(self, title):
        return until(lambda: "".join(self.notices()) or f"^{self.text()}", f"^# {title}\n")

    def notices(self):
        return self.lua("return notices")
