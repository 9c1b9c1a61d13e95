import { commands, extensions, Uri, window, workspace, type ExtensionContext } from "vscode";
import { offerToAgents } from "./agents";
import { goGet } from "./goget";
import { FOLLOW_HOVER, linkIn } from "./hovers";
import { Pages, VIEW_TYPE } from "./pages";
import { pickByName, pickBySearch } from "./pickers";
import { onDidChangePins } from "./pins";
import { Server } from "./server";
import { showStatus } from "./status";

const WATCHED_SETTINGS = ["godocent", "go.useLanguageServer"];

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const server = (running = new Server());
  const pages = new Pages(server, context);
  void server.restart();
  context.subscriptions.push(
    window.registerWebviewPanelSerializer(VIEW_TYPE, pages),
    onDidChangePins(() => pages.refresh()),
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
    commands.registerCommand("godocent.openPage", (link: string, file?: string) =>
      pages.open(link, file ? Uri.parse(file) : undefined),
    ),
    commands.registerCommand(FOLLOW_HOVER, (token: string, packed: string) =>
      pages.open(...linkIn(token, packed)),
    ),
    commands.registerCommand("godocent.goGet", goGet),
    commands.registerCommand("godocent.back", () => pages.step(-1)),
    commands.registerCommand("godocent.forward", () => pages.step(1)),
    commands.registerCommand("godocent.restart", () => server.restart()),
    extensions.onDidChange(() => server.followSettings()),
    workspace.onDidGrantWorkspaceTrust(() => server.followSettings().then(() => pages.refresh())),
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
