import { commands, extensions, window, workspace, type ExtensionContext } from "vscode";
import { offerToAgents } from "./agents";
import { Pages } from "./pages";
import { pickByName, pickBySearch } from "./pickers";
import { Server } from "./server";
import { showStatus } from "./status";

const WATCHED_SETTINGS = ["godocent", "go.useLanguageServer"];

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = (running = new Server());
  const pages = new Pages(server, context.extensionUri);
  void server.restart();
  context.subscriptions.push(
    pages,
    showStatus(server),
    offerToAgents(server),
    commands.registerCommand("godocent.openDocs", async () => {
      const editor = window.activeTextEditor;
      if (editor?.document.languageId === "go") {
        await pages.open(editor.selection.active);
      } else {
        pickByName(server, pages);
      }
    }),
    commands.registerCommand("godocent.openDocsByName", () => {
      pickByName(server, pages);
    }),
    commands.registerCommand("godocent.searchSymbols", () => {
      pickBySearch(server, pages);
    }),
    commands.registerCommand("godocent.openPage", (link: string) => pages.open(link)),
    commands.registerCommand("godocent.back", () => {
      pages.back();
    }),
    commands.registerCommand("godocent.restart", () => server.restart()),
    extensions.onDidChange(() => server.followSettings()),
    workspace.onDidGrantWorkspaceTrust(() => server.followSettings()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (WATCHED_SETTINGS.some((section) => change.affectsConfiguration(section))) {
        await server.followSettings();
      }
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
