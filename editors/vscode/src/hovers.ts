// Lets a hover link to a page. Only the server is told the token, so no module's text can have it.
import { randomBytes } from "node:crypto";
import { MarkdownString, Uri, type Hover } from "vscode";

export const HOVER_TOKEN = randomBytes(16).toString("hex");
export const FOLLOW_HOVER = "godocent.followHover";

const PAGE_LINK = new RegExp(`\\]\\((godocent:/[^\\s()#]*)#${HOVER_TOKEN}\\)`, "g");

export function enableLinks(hover: Hover, document: Uri): void {
  for (const part of hover.contents) {
    if (part instanceof MarkdownString && part.value.includes(HOVER_TOKEN)) {
      part.isTrusted = { enabledCommands: [FOLLOW_HOVER] };
      part.value = part.value.replace(PAGE_LINK, (_, link: string) => {
        // VS Code decodes a command's arguments twice, which the link's own escapes cannot stand.
        const packed = Buffer.from(`${link} ${document.toString()}`).toString("base64url");
        const query = encodeURIComponent(JSON.stringify([HOVER_TOKEN, packed]));
        return `](command:${FOLLOW_HOVER}?${query} "Open the page")`;
      });
    }
  }
}

/** Returns the link and the document that `enableLinks` gave as a command's arguments. */
export function linkIn(token: string, packed: string): [string, Uri] {
  const [link, document] = Buffer.from(packed, "base64url").toString().split(" ");
  if (token !== HOVER_TOKEN || !link || !document) {
    throw new Error("This link was not made by godocent.");
  }
  return [link, Uri.parse(document)];
}
