// A draft that this tab is editing. It saves each edit, and remembers which saves have failed.

import type { Program } from "./program.ts";
import * as storage from "./storage.ts";

/** A longer input takes noticeable time to save, so saving waits for a pause in the typing. */
const LARGE_INPUT = 100_000;
const PAUSE_MS = 500;

/** A string or a CodeMirror document. A document becomes a string only when it is saved. */
type LazyText = { readonly length: number; toString(): string };
export type Contents = Omit<Program, "input"> & { name: string; input: LazyText };

/** The two parts of a draft that are saved separately. */
export type Part = "script" | "input";

export class Draft {
  readonly id: string;
  /** The parts whose latest save failed. */
  readonly failed = new Set<Part>();
  readonly #contents: Contents;
  readonly #afterSave: () => void;
  #savesInProgress = 0;
  #inputTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, contents: Contents, afterSave: () => void) {
    this.id = id;
    this.#contents = contents;
    this.#afterSave = afterSave;
  }

  get name(): string {
    return this.#contents.name;
  }

  get program(): Program {
    const { script, input, options } = this.#contents;
    return { script, input: input.toString(), options };
  }

  get isSaved(): boolean {
    return this.failed.size === 0 && this.#savesInProgress === 0 && !this.#inputTimer;
  }

  /** Whether closing the page now could lose an edit. A small save finishes regardless. */
  get isAtRisk(): boolean {
    return this.failed.size > 0 || (!this.isSaved && this.#contents.input.length > LARGE_INPUT);
  }

  /** Applies and saves changes. It also retries any save that failed. */
  edit(changes: Partial<Contents>): void {
    const { name, script, options, input } = Object.assign(this.#contents, changes);
    const stored = { id: this.id, name, savedAt: Date.now(), script, options };
    void this.#track("script", storage.writeScript(stored));
    if (changes.input === undefined && !this.failed.has("input")) return;

    clearTimeout(this.#inputTimer);
    this.#inputTimer = setTimeout(() => this.flush(), PAUSE_MS);
    if (input.length <= LARGE_INPUT) this.flush();
  }

  /** Saves the input now, if it is waiting for a pause. */
  flush(): void {
    if (!this.#inputTimer) return;
    clearTimeout(this.#inputTimer);
    this.#inputTimer = undefined;
    void this.#track("input", storage.writeInput(this.id, this.#contents.input.toString()));
  }

  async #track(part: Part, save: Promise<void>): Promise<void> {
    this.#savesInProgress++;
    try {
      await save;
      this.failed.delete(part);
    } catch {
      this.failed.add(part);
    }
    this.#savesInProgress--;
    this.#afterSave();
  }
}
