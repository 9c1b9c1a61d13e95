// Runs the language server, keeps it in step with the settings, and sends it commands.
import { commands, EventEmitter, window, type Position, type Uri } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  State,
} from "vscode-languageclient/node";
import type { GoGet } from "./goget";
import { enableLinks, HOVER_TOKEN } from "./hovers";
import { findProgram, mode, programName } from "./settings";

export interface Page {
  title: string;
  link: string;
  markdown: string;
  codeLinks?: { line: number; start: number; end: number; link: string }[];
  anchors?: Record<string, number>;
  line?: number;
  apply?: GoGet[];
}

interface Hit {
  symbol: string;
  label?: string;
  synopsis: string;
  version: string | null;
  link: string;
}

export interface Found {
  results: Hit[];
  partial: boolean;
  notes?: string[];
}

export type Health = "missing" | "starting" | "running" | "stopped";

export class Server {
  program: string | undefined;
  private client: LanguageClient | undefined;
  private restarted = Promise.resolve();
  private readonly log = window.createOutputChannel("godocent", { log: true });
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  get health(): Health {
    if (!this.client) {
      return this.program ? "starting" : "missing";
    }
    if (this.client.state === State.Starting) {
      return "starting";
    }
    return this.client.isRunning() ? "running" : "stopped";
  }

  restart(): Promise<void> {
    this.program = findProgram();
    this.restarted = this.restarted.then(async () => {
      await this.stop();
      await this.start();
      this.changed.fire();
    });
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.debug(String(error));
    });
  }

  async followSettings(): Promise<void> {
    await this.restarted;
    if (findProgram() !== this.program) {
      await this.restart();
    } else if (this.client?.isRunning()) {
      const settings = { godocent: { mode: mode() } };
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
      this.changed.fire();
    }
  }

  page(uri: Uri | undefined, at: string | Position): Promise<Page> {
    const place =
      typeof at === "string"
        ? { target: at }
        : { position: { line: at.line, character: at.character } };
    return this.run("godocent.page", uri, place);
  }

  targets(uri: Uri | undefined, prefix: string): Promise<string[]> {
    return this.run("godocent.targets", uri, { prefix });
  }

  search(uri: Uri | undefined, query: string): Promise<Found> {
    return this.run("godocent.search", uri, { query, limit: 30 });
  }

  private async run<T>(command: string, uri: Uri | undefined, argument: object): Promise<T> {
    await this.restarted;
    if (!this.client?.isRunning()) {
      throw new Error(this.program ? "The server is not running: restart it." : installAdvice());
    }
    const params = { command, arguments: [{ ...argument, uri: uri?.toString() }] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, params)) as T;
  }

  private async start(): Promise<void> {
    if (!this.program) {
      void offerSettings();
      return;
    }
    this.client = new LanguageClient(
      "godocent",
      { command: this.program, args: ["lsp"] },
      {
        documentSelector: ["go", "go.mod", "go.work"].map((language) => ({
          scheme: "file",
          language,
        })),
        outputChannel: this.log,
        initializationOptions: () => ({
          mode: mode(),
          commands: ["godocent.openPage", "godocent.goGet"],
          hoverToken: HOVER_TOKEN,
        }),
        markdown: { isTrusted: false, supportHtml: false },
        middleware: {
          async provideHover(document, position, token, next) {
            const hover = await next(document, position, token);
            if (hover) {
              enableLinks(hover, document.uri);
            }
            return hover;
          },
          // The server knows nothing of "auto".
          workspace: { configuration: ({ items }) => items.map(() => ({ mode: mode() })) },
        },
      },
    );
    this.client.onDidChangeState(() => {
      this.changed.fire();
    });
    // The client shows the failure itself.
    await this.client.start().catch(() => undefined);
  }
}

function installAdvice(): string {
  return (
    `The program "${withoutLinks(programName())}" was not found. Run "pipx install ." in a clone ` +
    `of godocent and restart the server, or set godocent.path.`
  );
}

async function offerSettings(): Promise<void> {
  const choice = await window.showErrorMessage(installAdvice(), "Restart Server", "Open Settings");
  if (choice === "Restart Server") {
    await commands.executeCommand("godocent.restart");
  } else if (choice) {
    await commands.executeCommand("workbench.action.openSettings", "godocent.path");
  }
}

/** Notifications and pickers turn `[text](command:…)` into a link that runs the command. */
function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** Returns an error as a person should read it: without the code that programs go by. */
export function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return withoutLinks(message.replace(/^[A-Z][A-Z_]+: /, ""));
}
