// One panel that shows the server's pages, follows their links and keeps them current.
import { randomUUID } from "node:crypto";
import {
  commands,
  env,
  ProgressLocation,
  Range,
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type Position,
  type WebviewPanel,
} from "vscode";
import { goGet } from "./goget";
import { History } from "./history";
import { problemHtml, toHtml } from "./markdown";
import type { FromPanel, Place, ToPanel } from "./messages";
import { explain, type Page, type Server } from "./server";

export const VIEW_TYPE = "godocent.page";

export class Pages {
  private panel: WebviewPanel | undefined;
  private shown: Page | string | undefined; // Or why the current visit's page cannot be had.
  private landing: Place | undefined; // For a panel that is still loading.
  private latestRequest = 0;
  private readonly history: History;

  constructor(
    private readonly server: Server,
    private readonly context: ExtensionContext,
  ) {
    this.history = new History(context.workspaceState);
  }

  /** A file of the project that the user is looking at. */
  get project(): Uri | undefined {
    const uri = window.activeTextEditor?.document.uri;
    return uri?.scheme === "file" ? uri : this.projectShown;
  }

  private get projectShown(): Uri | undefined {
    const project = this.panel && this.history.at(0)?.project;
    return project ? Uri.parse(project) : undefined;
  }

  /** Opens a typed target, a godocent: link, or the name at a position in `project`. */
  async open(at: string | Position, project = this.project): Promise<void> {
    const request = ++this.latestRequest;
    const page = await this.fetch(at, project);
    if (typeof page === "string") {
      void window.showWarningMessage(page);
    } else if (request === this.latestRequest) {
      // A slow page must not replace one that was asked for later.
      if (!this.panel) {
        this.history.clear();
        const options = { enableFindWidget: true, retainContextWhenHidden: true };
        this.adopt(window.createWebviewPanel(VIEW_TYPE, "", ViewColumn.Beside, options));
      }
      this.history.add({ link: page.link, project: project?.toString(), scroll: 0 });
      this.show(page, { line: page.line ?? 0 });
      this.panel?.reveal(this.panel.viewColumn ?? ViewColumn.Beside);
    }
  }

  /** Goes back or forward. Another page is asked for again: the project may have changed. */
  async step(step: number): Promise<void> {
    const visit = this.panel && this.history.at(step);
    if (visit) {
      const [request, place] = [++this.latestRequest, { scroll: visit.scroll }];
      const current = this.history.at(0);
      const isShown = visit.link === current?.link && visit.project === current.project;
      const project = visit.project ? Uri.parse(visit.project) : undefined;
      const page = (isShown && this.shown) || (await this.fetch(visit.link, project));
      if (request === this.latestRequest) {
        this.history.move(step);
        this.show(page, place);
      }
    }
  }

  /** Brings the page up to date, unless the reader leaves it meanwhile. */
  async refresh(): Promise<void> {
    const visit = this.panel && this.history.at(0);
    const page = visit && (await this.fetch(visit.link, this.projectShown));
    if (page && visit.link === this.history.at(0)?.link) {
      this.show(page, undefined);
    }
  }

  async deserializeWebviewPanel(panel: WebviewPanel): Promise<void> {
    if (this.panel || !this.history.at(0)) {
      panel.dispose();
    } else {
      this.adopt(panel);
      await this.step(0);
    }
  }

  private async fetch(at: string | Position, project: Uri | undefined): Promise<Page | string> {
    return window.withProgress({ location: ProgressLocation.Window, title: "Opening docs" }, () =>
      this.server.page(project, at).catch(explain),
    );
  }

  private show(page: Page | string | undefined, place: Place | undefined): void {
    this.shown = page;
    this.landing = place ?? this.landing;
    if (this.panel && page) {
      const isPage = typeof page !== "string";
      this.panel.title = isPage ? page.title : this.panel.title;
      this.tell({ html: isPage ? toHtml(page, workspace.isTrusted) : problemHtml(page), place });
    }
  }

  private tell(message: ToPanel): void {
    void this.panel?.webview.postMessage(message);
    void commands.executeCommand("setContext", "godocent.canGoBack", !!this.history.at(-1));
    void commands.executeCommand("setContext", "godocent.canGoForward", !!this.history.at(1));
  }

  private adopt(panel: WebviewPanel): void {
    const { webview } = (this.panel = panel);
    const file = (path: string) => Uri.joinPath(this.context.extensionUri, path);
    const address = (path: string) => webview.asWebviewUri(file(path)).toString();
    const nonce = randomUUID();
    const localResourceRoots = ["dist", "media"].map(file);
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots };
    webview.html = `<!DOCTYPE html>
      <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
        <link rel="stylesheet" href="${address("media/page.css")}">
        <script defer nonce="${nonce}" src="${address("dist/webview.js")}"></script>
      </head>
      <body></body>
      </html>`;
    webview.onDidReceiveMessage((message: FromPanel) =>
      this.hear(message).catch((error: unknown) => window.showWarningMessage(explain(error))),
    );
    panel.onDidDispose(() => {
      this.latestRequest++;
      this.panel = this.shown = this.landing = undefined;
    });
  }

  private async hear(message: FromPanel): Promise<void> {
    const page = typeof this.shown === "string" ? undefined : this.shown;
    if ("scroll" in message) {
      this.landing = { scroll: message.scroll };
      this.history.scrolled(message.scroll);
    }
    if (message.kind === "ready") {
      this.show(this.shown, this.landing);
    } else if (message.kind === "step") {
      await this.step(message.step);
    } else if (message.kind === "apply") {
      await goGet(...(page?.apply ?? []));
    } else if (message.kind === "link" && page) {
      await this.follow(message.link, page);
    }
  }

  private async follow(link: string, page: Page): Promise<void> {
    if (link.startsWith("#")) {
      const [visit, line] = [this.history.at(0), page.anchors?.[decodeURIComponent(link.slice(1))]];
      if (visit && typeof line === "number") {
        this.latestRequest++;
        this.history.add({ ...visit });
        this.tell({ place: { line } });
      }
      return;
    }
    const uri = Uri.parse(link, true);
    if (uri.scheme === "godocent") {
      await this.open(link, this.projectShown);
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
