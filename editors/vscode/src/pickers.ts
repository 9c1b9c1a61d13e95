// Pickers that ask the server as the user types, and open the page of the choice.
import { window, type QuickPickItem } from "vscode";
import type { Pages } from "./pages";
import { explain, type Server } from "./server";

const TYPING_PAUSE_MS = 120;
const PARTIAL_RETRY_MS = 1500;

interface Choice extends QuickPickItem {
  target?: string; // None for a row that only says something.
}

interface Offer {
  choices: Choice[];
  remark?: string;
  partial?: boolean;
}

export function pickByName(server: Server, pages: Pages): void {
  const project = pages.project;
  const example = "net/http.Client.Do or cobra.Command@v1.8.0";
  pick(pages, "Open Go docs", example, true, async (typed) => {
    const targets = new Set([typed, ...(await server.targets(project, typed))].filter(Boolean));
    return { choices: [...targets].map((target) => ({ label: target, target })) };
  });
}

export function pickBySearch(server: Server, pages: Pages): void {
  const project = pages.project;
  pick(pages, "Search Go symbols", "A name, or what it does", false, async (typed) => {
    // An empty query starts the indexing while the user thinks.
    const { results, partial, notes = [] } = await server.search(project, typed);
    const choices = results.map(({ symbol, label = symbol, version, synopsis, link }): Choice => {
      const description = [label === symbol ? "" : symbol, version].filter(Boolean).join(" ");
      return { label, description, detail: withoutIcons(synopsis), target: link };
    });
    if (typed && !choices.length) {
      choices.push({ label: withoutIcons(`No symbol matches "${typed}"${partial ? " yet" : ""}`) });
    }
    return { choices, remark: partial ? "partial: still indexing" : notes.join(" "), partial };
  });
}

function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

function pick(
  pages: Pages,
  title: string,
  placeholder: string,
  typedIsTarget: boolean,
  ask: (typed: string) => Promise<Offer>,
): void {
  const project = pages.project;
  // Without this option, which the typings leave out, VS Code would undo the server's ranking.
  const picker = Object.assign(window.createQuickPick<Choice>(), { sortByLabel: false });
  let timer: NodeJS.Timeout | undefined;
  let turn = 0;
  let answered = "";
  let accepted: string | undefined; // A query whose Enter came before its answer.

  function open(target: string | undefined): void {
    if (target) {
      picker.hide();
      void pages.open(target, project);
    }
  }

  function refreshIn(delay: number): void {
    clearTimeout(timer);
    const current = ++turn;
    picker.busy = true;
    timer = setTimeout(() => void refresh(current), delay);
  }

  async function refresh(current: number): Promise<void> {
    const typed = picker.value;
    const offer = await ask(typed.trim()).catch(explain);
    if (current !== turn) {
      return;
    }
    picker.busy = false;
    if (typeof offer === "string") {
      Object.assign(picker, { title: offer, items: [] });
      return;
    }
    const active = typed === answered ? picker.activeItems[0]?.target : undefined;
    answered = typed;
    picker.title = offer.remark ? `${title} (${offer.remark})` : title;
    picker.items = offer.choices.map((choice) => ({ ...choice, alwaysShow: true }));
    if (active) {
      picker.activeItems = picker.items.filter((choice) => choice.target === active);
    }
    if (offer.partial) {
      refreshIn(PARTIAL_RETRY_MS);
    } else if (accepted === typed) {
      open(offer.choices[0]?.target);
    }
    accepted = undefined;
  }

  picker.onDidChangeValue(() => {
    refreshIn(TYPING_PAUSE_MS);
  });
  picker.onDidAccept(() => {
    if (answered === picker.value) {
      open(picker.selectedItems[0]?.target);
    } else if (typedIsTarget) {
      open(picker.value.trim());
    } else {
      accepted = picker.value; // The rows on show are those of an earlier query.
    }
  });
  picker.onDidHide(() => {
    turn++;
    clearTimeout(timer);
    picker.dispose();
  });
  Object.assign(picker, { title, placeholder }).show();
  refreshIn(0);
}
