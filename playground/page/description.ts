// Renders the interpreter's descriptions and messages for tooltips.

import { element } from "./dom.ts";
import type { Description } from "./messages.ts";

export function describe({ declaration, text, example }: Description): HTMLElement {
  const card = element("div", "description", element("pre", "declaration", declaration));
  if (text) card.append(prose(text));
  if (example) card.append(element("pre", "aside", example));
  return card;
}

/** Makes a paragraph in which text between backticks is shown as code. */
export function prose(text: string, className = ""): HTMLElement {
  const parts = text.split(/`([^`]+)`/);
  return element("p", className, ...parts.map((it, at) => (at % 2 ? element("code", "", it) : it)));
}
