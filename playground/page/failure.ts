// The panel under the output that shows the error of a failed run.

import { byId, element } from "./dom.ts";
import type { Place } from "./messages.ts";

/** Consecutive lines of an error that quote the script, such as `3 | x = y` and `  |     ^`. */
const EXCERPT = /((?:^ *\d* \|.*\n?)+)/m;

export class Failure {
  readonly #message = byId("error", HTMLElement);
  readonly #goToPlace: (line: number, column: number) => void;

  constructor(goToPlace: (line: number, column: number) => void) {
    this.#goToPlace = goToPlace;
  }

  get text(): string {
    return this.#message.textContent;
  }

  /** An empty error hides the panel. */
  show(error: string, place?: Place): void {
    const [headline = ""] = error.split("\n", 1);
    const parts = error.slice(headline.length).split(EXCERPT);
    this.#message.replaceChildren(
      element("span", "headline", headline),
      ...parts.map((it, at) => (at % 2 ? excerpt(it) : it)),
    );
    byId("failure", HTMLElement).hidden = error === "";
    for (const quoted of this.#message.querySelectorAll(".excerpt")) scrollToCarets(quoted);

    const button = byId("go-to-error", HTMLButtonElement);
    button.hidden = !place;
    if (place) {
      button.textContent = `Go to line ${place[0]}`;
      button.onclick = () => this.#goToPlace(...place);
    }
  }
}

/** An excerpt scrolls sideways. If it wrapped, its carets would point at the wrong text. */
function excerpt(text: string): HTMLElement {
  const [, before = text, carets = "", after = ""] = text.match(/^(.*?^ +\| +)(\^+)(.*)/ms) ?? [];
  return element("span", "excerpt", before, element("span", "carets", carets), after);
}

function scrollToCarets(quoted: Element): void {
  const [view, carets] = [quoted, quoted.children[0]].map((it) => it?.getBoundingClientRect());
  if (view && carets && carets.right > view.right) {
    quoted.scrollLeft = carets.left - view.left - view.width / 2;
  }
}
