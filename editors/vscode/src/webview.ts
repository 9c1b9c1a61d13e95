// Runs inside the panel: shows what the extension sends, and tells it what the reader does.
import type { FromPanel, Place, ToPanel } from "./messages";

const SCROLL_PAUSE_MS = 100;
const STEPS_OF_MOUSE_BUTTONS: Record<number, number> = { 3: -1, 4: 1 };

const host = acquireVsCodeApi();
const main = document.body.appendChild(document.createElement("main"));
let scrollTimer: number | undefined;

function tell(message: FromPanel): void {
  host.postMessage(message);
}

function goTo(place: Place): void {
  const heading = "line" in place && main.querySelector(`[data-line="${place.line.toFixed()}"]`);
  if (heading) {
    heading.scrollIntoView();
  } else {
    window.scrollTo(0, "scroll" in place ? place.scroll : 0);
  }
  tell({ kind: "scrolled", scroll: window.scrollY }); // The reader may leave before the pause ends.
}

function follow(event: MouseEvent): void {
  const clicked = (event.target as Element).closest("a[href], button");
  if (clicked) {
    event.preventDefault();
    event.stopPropagation();
    const link = clicked.getAttribute("href");
    tell(link === null ? { kind: "apply" } : { kind: "link", link, scroll: window.scrollY });
  }
}

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  if (data.html !== undefined) {
    main.innerHTML = data.html;
  }
  if (data.place) {
    goTo(data.place);
  }
});
window.addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = window.setTimeout(() => {
    tell({ kind: "scrolled", scroll: window.scrollY });
  }, SCROLL_PAUSE_MS);
});
document.addEventListener("click", follow, { capture: true });
document.addEventListener("mouseup", ({ button }) => {
  const step = STEPS_OF_MOUSE_BUTTONS[button];
  if (step) {
    tell({ kind: "step", step });
  }
});
tell({ kind: "ready" });
