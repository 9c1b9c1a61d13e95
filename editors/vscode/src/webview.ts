// Runs inside a page: scrolls to headings, and hands every other link to the extension.
import type { Click } from "./pages";

const host = acquireVsCodeApi();

function letters(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function follow(event: MouseEvent): void {
  const link = (event.target as Element).closest("a")?.getAttribute("href");
  if (!link) {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  if (link.startsWith("#")) {
    const wanted = letters(decodeURIComponent(link));
    const headings = [...document.querySelectorAll("h1, h2, h3, h4, h5, h6")];
    headings.find((heading) => letters(heading.textContent) === wanted)?.scrollIntoView();
  } else {
    host.postMessage({ link, scroll: window.scrollY } satisfies Click);
  }
}

document.addEventListener("click", follow, { capture: true });
window.addEventListener("load", () => {
  window.scrollTo(0, Number(document.body.dataset.scroll));
});
