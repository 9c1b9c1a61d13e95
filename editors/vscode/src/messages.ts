// What the extension and the script inside its panel say to each other.

/** A scroll position, or a line of the page's Markdown. */
export type Place = { scroll: number } | { line: number };

export interface ToPanel {
  html?: string;
  place?: Place; // With none, the panel stays where it is.
}

export type FromPanel =
  | { kind: "ready" | "apply" }
  | { kind: "scrolled"; scroll: number }
  | { kind: "link"; link: string; scroll: number }
  | { kind: "step"; step: number };
