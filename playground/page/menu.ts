// The menu of drafts and examples. The value of each entry is a key such as `example:rope`.

import examplesJson from "../generated/examples.json";
import { byId, element } from "./dom.ts";
import type { Listing } from "./drafts.ts";
import type { Example } from "./program.ts";

export const EXAMPLES = examplesJson as Example[];
export const menu = byId("menu", HTMLSelectElement);

/** What the menu last showed. Rebuilding it needlessly would close it under the pointer. */
let shown = "";

export function fillMenu(drafts: Listing[], selectedKey: string): void {
  const entries = JSON.stringify([drafts, selectedKey]);
  if (entries !== shown) menu.replaceChildren(...groups(drafts, selectedKey));
  shown = entries;
  menu.value = selectedKey;
}

function groups(drafts: Listing[], selectedKey: string): HTMLElement[] {
  const group = (label: string, options: HTMLOptionElement[]): HTMLElement =>
    Object.assign(element("optgroup", "", ...options), { label });
  const own = drafts.map(
    ({ id, name, hasFailed }) =>
      new Option(hasFailed ? `${name} (not saved)` : name, `draft:${id}`),
  );
  if (selectedKey === "link") own.unshift(new Option("Shared script", "link"));
  const examples = EXAMPLES.map(({ name }) => new Option(titleOf(name), `example:${name}`));
  return [group("Yours", [new Option("New script", "blank"), ...own]), group("Examples", examples)];
}

/** Turns file names such as `log_report` and `csv_sales` into "Log report" and "CSV sales". */
export function titleOf(name: string): string {
  return name.replaceAll("_", " ").replace(/^(csv|json|.)/, (start) => start.toUpperCase());
}
