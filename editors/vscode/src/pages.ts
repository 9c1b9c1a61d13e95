// One panel that shows the server's pages, follows their links and remembers the way back.
import { randomUUID } from "node:crypto";
import {
  commands,
  env,
  ProgressLocation,
  Range,
  Uri,
  ViewColumn,
  window,
  type Position,
  type WebviewPanel,
} from "vscode";
import { toHtml } from "./markdown";
import { explain, type Page, type Server } from "./server";

const MAX_HISTORY = 50;

export interface Click {
  link: string;
  scroll: number;
}

interface Visit {
  page: Page;
  project: Uri | undefined;
  scroll: number;
}

export class Pages {
  private panel: WebviewPanel | undefined;
  private history: Visit[] = [];
  private latestRequest = 0;

  constructor(
    private readonly server: Server,
    private readonly home: Uri,
  ) {}

  /** A file of the project that the user is looking at. */
  get project(): Uri | undefined {
    const uri = window.activeTextEditor?.document.uri;
    return uri?.scheme === "file" ? uri : this.history.at(-1)?.project;
  }

  /** Opens a typed target, a godocent: link, or the name at a position in `project`. */
  async open(at: string | Position, project = this.project): Promise<void> {
    const request = ++this.latestRequest;
    try {
      const page = await window.withProgress(
        { location: ProgressLocation.Window, title: "Opening docs" },
        () => this.server.page(project, at),
      );
      // A slow page must not replace one that was asked for later.
      if (request === this.latestRequest) {
        this.history = [...this.history.slice(-MAX_HISTORY), { page, project, scroll: 0 }];
        this.show();
      }
    } catch (error) {
      void window.showWarningMessage(explain(error));
    }
  }

  back(): void {
    if (this.history.length > 1) {
      this.history.pop();
      this.show();
    }
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private show(): void {
    void commands.executeCommand("setContext", "godocent.canGoBack", this.history.length > 1);
    const visit = this.history.at(-1);
    if (!visit) {
      return;
    }
    const panel = (this.panel ??= this.createPanel());
    const address = (path: string) =>
      panel.webview.asWebviewUri(Uri.joinPath(this.home, path)).toString();
    const nonce = randomUUID();
    panel.title = visit.page.title;
    panel.webview.html = `<!DOCTYPE html>
      <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src ${panel.webview.cspSource}; script-src 'nonce-${nonce}'">
        <link rel="stylesheet" href="${address("media/page.css")}">
        <script defer nonce="${nonce}" src="${address("dist/webview.js")}"></script>
      </head>
      <body data-scroll="${visit.scroll.toFixed()}"><main>${toHtml(visit.page.markdown)}</main></body>
      </html>`;
    panel.reveal(panel.viewColumn ?? ViewColumn.Beside);
  }

  private createPanel(): WebviewPanel {
    const panel = window.createWebviewPanel("godocent.page", "", ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: ["dist", "media"].map((folder) => Uri.joinPath(this.home, folder)),
    });
    panel.webview.onDidReceiveMessage((click: Click) =>
      this.follow(click).catch((error: unknown) => window.showWarningMessage(explain(error))),
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.history = [];
      this.show();
    });
    return panel;
  }

  private async follow({ link, scroll }: Click): Promise<void> {
    const visit = this.history.at(-1);
    const uri = Uri.parse(link, true);
    if (visit && uri.scheme === "godocent") {
      visit.scroll = scroll;
      await this.open(link, visit.project);
    } else if (uri.scheme === "file") {
      const line = Number(/^L([1-9]\d*)$/.exec(uri.fragment)?.[1] ?? 1) - 1;
      await window.showTextDocument(uri.with({ fragment: "" }), {
        selection: new Range(line, 0, line, 0),
        viewColumn: window.visibleTextEditors[0]?.viewColumn ?? ViewColumn.Beside,
      });
    } else if (uri.scheme === "http" || uri.scheme === "https") {
      await env.openExternal(uri);
    }
  }
}
