// Runs a program, and shows its output, its error and how it ended.

import { EditorState } from "@codemirror/state";
import { byId } from "./dom.ts";
import { run } from "./interpreter.ts";
import type { Ending } from "./messages.ts";
import { Pane } from "./pane.ts";
import { pictures } from "./pictures.ts";
import type { Program } from "./program.ts";

/** How near the end of the output, in pixels, the visitor must be for the view to follow it. */
const NEAR_THE_END = 40;
/** A run that has ended by then is shown from its first line. */
const FOLLOW_AFTER_MS = 500;

export class Output {
  readonly #pane = new Pane("output", [EditorState.readOnly.of(true), pictures]);
  readonly #status = byId("status", HTMLElement);
  readonly #failure = byId("failure", HTMLElement);
  readonly #goToError = byId("go-to-error", HTMLButtonElement);
  readonly #stopButton = byId("stop", HTMLButtonElement);
  readonly #showPlace: (line: number, column: number) => void;
  #stop: (() => void) | undefined;

  constructor(showPlace: (line: number, column: number) => void) {
    this.#showPlace = showPlace;
    // No keyboard should rise on a phone for a pane that cannot be typed in.
    this.#pane.view.contentDOM.inputMode = "none";
  }

  get text(): string {
    return this.#pane.text;
  }

  run(program: Program): void {
    this.clear("Running…");
    const start = performance.now();
    this.#setRunning(
      run(program, {
        onOutput: (text) => this.#append(text, performance.now() - start > FOLLOW_AFTER_MS),
        onEnd: (ending, milliseconds) => this.#end(ending, milliseconds),
      }),
    );
  }

  stop(): void {
    if (!this.#stop) return;
    this.#setRunning(undefined);
    this.#status.textContent = "Stopped";
  }

  clear(status: string): void {
    this.stop();
    this.#pane.open("");
    this.#failure.hidden = true;
    this.#status.textContent = status;
  }

  #setRunning(stop: (() => void) | undefined): void {
    this.#stop?.();
    this.#stop = stop;
    // Unlike `disabled`, this does not take the keyboard's focus away.
    this.#stopButton.ariaDisabled = String(!stop);
  }

  #append(text: string, mayFollow: boolean): void {
    const { view } = this.#pane;
    const { scrollHeight, scrollTop, clientHeight } = view.scrollDOM;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
    view.dispatch({ changes: { from: view.state.doc.length, insert: text } });
    if (mayFollow && isAtEnd) {
      view.requestMeasure({ read: () => 0, write: () => view.scrollDOM.scrollBy(0, 1e9) });
    }
  }

  #end({ status, error, place }: Ending, milliseconds?: number): void {
    this.#setRunning(undefined);
    const how = error ? "Failed" : status ? `Exited with status ${status}` : "Finished";
    this.#status.textContent =
      milliseconds === undefined ? how : `${how} in ${spell(milliseconds)}`;
    this.#failure.hidden = !error;
    byId("error", HTMLElement).textContent = error ?? "";
    this.#goToError.hidden = !place;
    if (place) {
      this.#goToError.textContent = `Go to line ${place[0]}`;
      this.#goToError.onclick = () => this.#showPlace(...place);
    }
  }
}

function spell(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.max(1, Math.round(milliseconds))} ms`;
}
