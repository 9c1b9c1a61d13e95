// A page's Markdown as HTML. The text comes from modules: no HTML, no images, few kinds of link.
import highlighter from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import MarkdownIt from "markdown-it";

for (const [name, language] of Object.entries({ bash, diff, go })) {
  highlighter.registerLanguage(name, language);
}

const parser = new MarkdownIt({
  html: false,
  linkify: true,
  highlight: (code, language) =>
    highlighter.getLanguage(language) ? highlighter.highlight(code, { language }).value : "",
}).disable("image");
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false }); // `http.Do` and `kv.go` are no hosts.
parser.validateLink = (link) => /^(godocent:\/|file:\/\/\/(?!\/)|https?:\/\/|#)/.test(link);

export function toHtml(markdown: string): string {
  return parser.render(markdown);
}
