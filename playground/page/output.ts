// Runs a program, and shows its output, its error and how it ended.

import { EditorState } from "@codemirror/state";
import { byId } from "./dom.ts";
import { Failure } from "./failure.ts";
import { run } from "./interpreter.ts";
import type { Ending } from "./messages.ts";
import { Pane } from "./pane.ts";
import { pictures } from "./pictures.ts";
import type { Program } from "./program.ts";

/** Scrolling to within this many pixels of the end makes the view follow the output again. */
const NEAR_THE_END = 40;
/** The view follows a run that lasts longer than this. A shorter one is shown from its top. */
const FOLLOW_AFTER_MS = 500;
/** Text that arrives within this time is added to the pane in one update. */
const BATCH_MS = 20;

const COULD_NOT_RUN = "Could not run";

export class Output {
  readonly #pane = new Pane("output", [
    EditorState.readOnly.of(true),
    pictures(byId("as-text", HTMLButtonElement)),
  ]);
  readonly #failure: Failure;
  #status = "";
  /** Whether the program has been edited since the run that is shown began. */
  #isStale = false;
  #isFollowing = false;
  #batch = "";
  /** Identifies the run that is shown, so that an earlier run's late output is ignored. */
  #shownRun: symbol | undefined;
  #stop: (() => void) | undefined;

  constructor(goToPlace: (line: number, column: number) => void) {
    this.#failure = new Failure(goToPlace);
    const { contentDOM, scrollDOM } = this.#pane.view;
    // The pane is read-only, so a phone should not open its keyboard for it.
    contentDOM.inputMode = "none";

    let previousTop = 0;
    scrollDOM.addEventListener("scroll", () => {
      const { scrollHeight, scrollTop, clientHeight } = scrollDOM;
      const isAtEnd = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
      if (scrollTop < previousTop && !isAtEnd) this.#isFollowing = false;
      if (scrollTop > previousTop && isAtEnd) this.#isFollowing = true;
      previousTop = scrollTop;
    });
  }

  /** What was printed, followed by the error if there is one. */
  get text(): string {
    const [printed, error] = [this.#pane.text, this.#failure.text];
    return printed + (error && /[^\n]$/.test(printed) ? "\n" : "") + error;
  }

  /** Whether the latest run failed to start, because the interpreter did not load. */
  get couldNotRun(): boolean {
    return this.#status === COULD_NOT_RUN;
  }

  run(program: Program): void {
    this.clear("Loading…");
    const thisRun = Symbol();
    this.#shownRun = thisRun;
    const follow = (): void => {
      if (this.#shownRun !== thisRun || !this.#stop) return;
      this.#isFollowing ||= this.#pane.view.scrollDOM.scrollTop === 0;
      this.#flush();
    };
    this.#stop = run(program, {
      onStart: () => {
        this.#setStatus("Running…");
        setTimeout(follow, FOLLOW_AFTER_MS);
      },
      onOutput: (text) => this.#shownRun === thisRun && this.#append(text),
      onEnd: (ending) => this.#end(ending),
    });
    this.#setStatus(this.#status);
  }

  stop(): void {
    if (this.#stop) this.#finish("Stopped");
  }

  clear(status: string): void {
    [this.#shownRun, this.#isStale, this.#isFollowing, this.#batch] = [undefined, false, false, ""];
    this.#pane.open("");
    this.#failure.show("");
    this.#finish(status);
  }

  /** Marks the output as belonging to an earlier version of the program. */
  markStale(): void {
    if (this.#isStale || !this.#shownRun) return;
    this.#isStale = true;
    this.#setStatus(this.#status);
  }

  #append(text: string): void {
    if (this.#batch === "") setTimeout(() => this.#flush(), BATCH_MS);
    this.#batch += text;
  }

  #flush(): void {
    const { view } = this.#pane;
    view.dispatch({ changes: { from: view.state.doc.length, insert: this.#batch } });
    this.#batch = "";
    // CodeMirror's scrollIntoView would scroll the whole page too.
    const scrollToEnd = (): void => view.scrollDOM.scrollBy(0, view.scrollDOM.scrollHeight);
    if (this.#isFollowing) view.requestMeasure({ read: () => 0, write: scrollToEnd });
  }

  #end(ending?: Ending): void {
    if (!ending) {
      this.clear(COULD_NOT_RUN);
      return;
    }
    const { status, error, place, milliseconds } = ending;
    const how = error ? "Failed" : status ? `Exited with status ${status}` : "Finished";
    this.#failure.show(error ?? "", place);
    this.#finish(`${how} in ${formatDuration(milliseconds)}`);
  }

  #finish(status: string): void {
    this.#stop?.();
    this.#stop = undefined;
    this.#flush();
    this.#setStatus(status);
  }

  #setStatus(status: string): void {
    this.#status = status;
    const whenStale = this.#stop ? "Running an earlier version…" : "Out of date: run again";
    byId("status", HTMLElement).textContent = this.#isStale ? whenStale : status;
    byId("output-pane", HTMLElement).classList.toggle("is-stale", this.#isStale);
    // Unlike `disabled`, this keeps the keyboard focus on the button.
    byId("stop", HTMLButtonElement).ariaDisabled = String(!this.#stop);
  }
}

function formatDuration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.max(1, Math.round(milliseconds))} ms`;
}
