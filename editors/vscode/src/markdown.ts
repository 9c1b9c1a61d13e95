// A page as HTML. The text comes from modules: no HTML, no images, few kinds of link.
import highlighter from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import MarkdownIt from "markdown-it";
import type { Page } from "./server";

// Stand around a link within code until the code is HTML. The server's text has no such character.
const [LINK_START, LINK_END] = ["\x01", "\x02"];
const MARKED_LINK = new RegExp(`${LINK_START}(.*?)${LINK_END}`, "g");
const DECLARATION = /^(func|type|const|var|field) /;

for (const [name, language] of Object.entries({ bash, diff, go })) {
  highlighter.registerLanguage(name, language);
}

const parser = new MarkdownIt({ html: false, linkify: true, highlight }).disable("image");
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false }); // `http.Do` and `kv.go` are no hosts.
parser.validateLink = (link) => /^(godocent:\/|file:\/\/\/(?!\/)|https?:\/\/|#)/.test(link);
const escaped = parser.utils.escapeHtml;

function highlight(code: string, language: string): string {
  if (!highlighter.getLanguage(language)) {
    return "";
  }
  const html = highlighter.highlight(code, { language }).value;
  // Other blocks may be tables or drawings, which wrapping would spoil.
  return DECLARATION.test(code) ? `<pre class="declaration"><code>${html}</code></pre>` : html;
}

function withMarkedLinks({ markdown, codeLinks = [] }: Page): string {
  const lines = markdown.split("\n");
  for (const { line, start, end } of codeLinks.toReversed()) {
    const points = Array.from(lines[line] ?? "");
    lines[line] = points.toSpliced(end, 0, LINK_END).toSpliced(start, 0, LINK_START).join("");
  }
  return lines.join("\n");
}

function applyBar({ apply = [] }: Page, isTrusted: boolean): string {
  const lines = apply.map(({ get }) => `<code>${escaped(["go", "get", ...get].join(" "))}</code>`);
  const action = isTrusted ? "<button>Apply</button>" : "Trust this workspace to apply:";
  return lines.length ? `<div class="apply">${action}<span>${lines.join(" ")}</span></div>` : "";
}

export function toHtml(page: Page, isTrusted: boolean): string {
  const tokens = parser.parse(withMarkedLinks(page), {});
  for (const token of tokens) {
    if (token.type === "heading_open" && token.map?.[0]) {
      token.attrSet("data-line", token.map[0].toFixed());
    }
  }
  const links = (page.codeLinks ?? []).values();
  const html = parser.renderer
    .render(tokens, parser.options, {})
    .replace(MARKED_LINK, (_, name: string) => {
      return `<a href="${escaped(links.next().value?.link ?? "")}">${name}</a>`;
    });
  return applyBar(page, isTrusted) + html;
}

/** Stands in for a page that can no longer be had. */
export function problemHtml(problem: string): string {
  return `<blockquote><p>${escaped(problem)}</p></blockquote>`;
}
