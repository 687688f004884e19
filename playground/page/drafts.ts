// The list of the visitor's drafts, and which of them this tab may edit.
//
// A tab writes to a draft only while it holds the Web Lock named after it. Any other tab gets a
// snapshot, whose first edit starts a new draft. So no tab can overwrite another's work.

import { Draft } from "./draft.ts";
import type { Program } from "./program.ts";
import * as storage from "./storage.ts";

/** After a reload, the previous page may take a moment to release its locks. */
const LOCK_RETRY_MS = 300;

export interface Listing {
  id: string;
  name: string;
  hasFailed: boolean;
}

/** The contents of a draft that this tab may not write to. */
export interface Snapshot {
  name: string;
  program: Program;
  /** Why not, as the predicate of a sentence about the draft. */
  reason: string;
}

type Unlock = () => void;

export class Drafts {
  /** The draft on screen, and any other whose edits exist only in this tab's memory. */
  readonly #held = new Map<string, { draft: Draft; unlock: Promise<Unlock | undefined> }>();
  readonly #otherTabs = new BroadcastChannel("jactl.drafts");
  readonly #onChange: () => void;
  #stored: storage.StoredScript[] = [];
  #unmigrated: storage.StoredDraft[] = [];
  #onScreen: Draft | undefined;

  /** `onChange` is called when the list, or the outcome of a save, may have changed. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#otherTabs.onmessage = () => this.#readList();
    document.addEventListener("visibilitychange", () => this.#onScreen?.flush());
    addEventListener("beforeunload", (event) => {
      this.#onScreen?.flush();
      if ([...this.#held.values()].some(({ draft }) => draft.isAtRisk)) event.preventDefault();
    });
  }

  /** Migrates old drafts, and reads the list. */
  async load(): Promise<void> {
    this.#unmigrated = await storage.migrateVersion1();
    await this.#readList();
  }

  /** The most recently saved draft comes first. */
  get list(): Listing[] {
    const stored = [...this.#stored, ...this.#unmigrated].sort((a, b) => b.savedAt - a.savedAt);
    const held = [...this.#held.values()].map(({ draft }) => draft);
    const ids = new Set(stored.map(({ id }) => id));
    return [...held.filter(({ id }) => !ids.has(id)), ...stored].map(({ id, name }) => {
      const draft = this.#held.get(id)?.draft;
      return { id, name: draft?.name ?? name, hasFailed: Boolean(draft?.failed.size) };
    });
  }

  /** Starts a draft. If its name is taken, a number is added. */
  create(wantedName: string, program: Program): Draft {
    const taken = new Set(this.list.map((listing) => listing.name));
    let name = wantedName;
    for (let count = 2; taken.has(name); count++) name = `${wantedName} ${count}`;
    const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 10);
    const draft = this.#hold({ id, name, ...program }, tryLock(id));
    draft.edit(program);
    void this.#announce();
    return draft;
  }

  /** Returns `undefined` if there is no such draft. */
  async open(id: string): Promise<Draft | Snapshot | undefined> {
    const held = this.#held.get(id);
    if (held) return held.draft;
    const unmigrated = this.#unmigrated.find((draft) => draft.id === id);
    if (unmigrated) return snapshot(unmigrated, "could not be moved to this page's new storage");

    // The lock comes first, so that the draft cannot change after it has been read.
    const unlock = (await tryLock(id)) ?? (await delay(LOCK_RETRY_MS).then(() => tryLock(id)));
    const stored = await storage.readDraft(id).catch(() => undefined);
    if (stored && unlock) return this.#hold(stored, Promise.resolve(unlock));
    unlock?.();
    const reason = `${navigator.locks ? "is" : "may be"} open in another tab`;
    return stored && snapshot(stored, reason);
  }

  /** Records which draft is on screen, so that the others can be released once they are saved. */
  setOnScreen(draft: Draft | undefined): void {
    this.#onScreen?.flush();
    this.#onScreen = draft;
    this.#releaseSaved();
  }

  rename(draft: Draft, name: string): void {
    draft.edit({ name });
    void this.#announce();
  }

  async remove(draft: Draft): Promise<void> {
    // Otherwise a delayed save would write the input back.
    draft.flush();
    const removal = storage.removeDraft(draft.id).catch(() => undefined);
    this.#stored = this.#stored.filter(({ id }) => id !== draft.id);
    this.#release(draft.id);
    await removal;
    // There may now be room for the drafts that did not fit.
    for (const { draft: other } of this.#held.values()) if (other.failed.size) other.edit({});
    await this.#announce();
  }

  #hold(
    { id, name, script, input, options }: Omit<storage.StoredDraft, "savedAt">,
    unlock: Promise<Unlock | undefined>,
  ): Draft {
    const draft = new Draft(id, { name, script, input, options }, () => {
      this.#releaseSaved();
      this.#onChange();
    });
    this.#held.set(id, { draft, unlock });
    return draft;
  }

  #releaseSaved(): void {
    for (const { draft } of this.#held.values()) {
      if (draft === this.#onScreen || !draft.isSaved) continue;
      this.#release(draft.id);
      void this.#announce();
    }
  }

  #release(id: string): void {
    void this.#held.get(id)?.unlock.then((unlock) => unlock?.());
    this.#held.delete(id);
  }

  /** Updates the list in every tab. Reading it waits for the writes that were started earlier. */
  async #announce(): Promise<void> {
    await this.#readList();
    this.#otherTabs.postMessage(null);
  }

  async #readList(): Promise<void> {
    this.#stored = await storage.readScripts().catch(() => this.#stored);
    this.#onChange();
  }
}

function snapshot({ name, script, input, options }: storage.StoredDraft, reason: string): Snapshot {
  return { name, program: { script, input, options }, reason };
}

/** Resolves to `undefined` if the lock is taken. A page served over plain HTTP has no locks. */
function tryLock(id: string): Promise<Unlock | undefined> {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(undefined);
    const holdUntilUnlocked = (lock: Lock | null): Promise<void> | void =>
      lock ? new Promise((unlock) => resolve(unlock)) : resolve(undefined);
    navigator.locks
      .request(`jactl.draft.${id}`, { ifAvailable: true }, holdUntilUnlocked)
      .catch(() => resolve(undefined));
  });
}

function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
