"""VS Code in a browser: code-server on loopback, driven through Chromium."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from support.editors import PATIENCE, TOOLS, until

QUIET_SERVER = (
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
    "--disable-getting-started-override",
)
QUIET_BROWSER = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
)
SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "json.schemaDownload.enable": False,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    # A page that takes the focus as it loads must not close the picker that a test just opened.
    "workbench.quickOpen.closeOnFocusLost": False,
    "git.enabled": False,
    "window.restoreWindows": "preserve",  # Also when the address names a file to open.
    "terminal.integrated.gpuAcceleration": "off",  # So that its text can be read.
}
CENTRE_OF_WORD = """(word) => {
  for (const line of document.querySelectorAll(".editor-instance .view-line")) {
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const start = texts.currentNode.data.indexOf(word);
      if (start < 0) continue;
      const range = new Range();
      range.setStart(texts.currentNode, start);
      range.setEnd(texts.currentNode, start + word.length);
      const box = range.getBoundingClientRect();
      return [box.x + box.width / 2, box.y + box.height / 2];
    }
  }
}"""


class Workbench:
    def __init__(self, browser_page):
        self.window = browser_page
        self.page = browser_page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self.picker = browser_page.locator(".quick-input-widget")

    def text(self, selector):
        shown = self.window.locator(selector).filter(visible=True).all_inner_texts()
        return "\n".join(shown).replace("\xa0", " ")

    def status(self):
        return self.text(".statusbar")

    def centre_of(self, word):
        return until(lambda: self.window.evaluate(CENTRE_OF_WORD, word))

    def hover(self, word, wanted):
        """Move the mouse onto a word, again and again, until its hover has the wanted text."""

        def look():
            self.window.mouse.move(0, 0)
            self.window.keyboard.press("Escape")
            self.window.mouse.move(*self.centre_of(word), steps=3)
            for _ in range(40):
                if wanted in (shown := self.text(".monaco-hover")):
                    break
                self.window.wait_for_timeout(100)
            return shown

        return until(look, wanted)

    def run(self, command):
        """Run a command from the palette."""
        until(lambda: self.picker.is_visible() or self.window.keyboard.press("F1"))
        self.picker.locator("input[type=text]").fill(f">{command}")
        self.choose(command)

    def choose(self, label):
        self.picker.get_by_text(label, exact=True).first.click()

    def ask(self, title, typed):
        self.picker.locator(".quick-input-title", has_text=title).wait_for()
        self.picker.locator("input[type=text]").fill(typed)

    def page_text(self, title):
        self.page.get_by_role("heading", level=1, name=title, exact=True).wait_for()
        return self.page.locator("main").inner_text()

    def code(self):
        """Return the lines on show in the active text editor."""
        lines = self.window.locator(".editor-group-container.active .editor-instance .view-line")
        placed = lines.evaluate_all("all => all.map(l => [l.offsetTop, l.textContent])")
        return "\n".join(text for _, text in sorted(placed)).replace("\xa0", " ")

    def open(self, name):
        """Click a file in the Explorer."""
        self.window.get_by_role("treeitem", name=name).last.click()
        until(lambda: self.text(".editor-group-container.active .tab.active"), name)

    def heading_offset(self, title):
        """Return how many pixels a heading of the page is below the top of the panel."""
        heading = self.page.get_by_role("heading", name=title, exact=True).last
        return heading.evaluate("it => Math.round(it.getBoundingClientRect().top)")

    def follow(self, label):
        self.page.get_by_role("link", name=label, exact=True).first.click()


@contextmanager
def workbench(
    world, chromium, extensions, file, settings=None, trusted=True, roots=None, **browser_options
):
    """Open a file in the world's root or, with `roots`, in a workspace of those folders."""
    data = world.base / "code-server"
    (settings_file := data / "User" / "settings.json").parent.mkdir(parents=True)
    settings_file.write_text(json.dumps(SETTINGS | (settings or {})))
    command = [TOOLS / "code-server", f"--config={data}/config.yaml", f"--user-data-dir={data}"]
    command += [f"--extensions-dir={data}/extensions"]
    # Without VSCODE_CLI, a login shell's variables would replace the world's.
    env = world.env | {"EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    installs = [f"--install-extension={each}" for each in extensions]
    subprocess.run([*command, *installs], env=env, check=True, timeout=PATIENCE)
    command += [*QUIET_SERVER, "--bind-addr=127.0.0.1:0", *["--disable-workspace-trust"] * trusted]
    with (log := data / "output").open("w") as output:
        server = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=output, start_new_session=True
        )
    try:
        host = until(lambda: re.search(r"http://(127\.0\.0\.1:\d+)/", log.read_text()))[1]
        payload = json.dumps([["openFile", f"vscode-remote://{host}{world.path(file)}"]])
        opened = {"folder": world.root}
        if roots:
            folders = json.dumps({"folders": [{"path": each} for each in roots]})
            opened = {"workspace": world.write("all.code-workspace", folders)}
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
            window = browser.new_page(**browser_options)
            window.set_default_timeout(PATIENCE * 1000)
            window.goto(f"http://{host}/?{urlencode(opened | {'payload': payload})}")
            try:
                yield Workbench(window)
            finally:
                window.screenshot(path=world.base / "last-screen.png")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()
