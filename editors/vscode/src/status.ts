// The status bar item: whether the server runs, and in which mode.
import { Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";
import type { Server } from "./server";
import { mode } from "./settings";

export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  item.name = "godocent";

  function update(): void {
    const health = server.health;
    const isDown = health === "missing" || health === "stopped";
    const icon = isDown ? "warning" : health === "starting" ? "loading~spin" : "book";
    item.text = `$(${icon}) godocent: ${health === "running" ? mode() : health}`;
    item.tooltip = isDown ? "Restart the server" : "Open Go docs by name";
    item.command = isDown ? "godocent.restart" : "godocent.openDocsByName";
    item.backgroundColor = isDown ? new ThemeColor("statusBarItem.warningBackground") : undefined;
  }

  update();
  item.show();
  return Disposable.from(item, server.onDidChange(update));
}
