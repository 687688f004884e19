// The visitor's own programs, kept in the browser.
//
// To edit an example or a shared program starts a new draft, so nothing ever replaces an old one.
// Version 1 keeps each under the key `jactl.draft.ID`, as the JSON of `version`, `name`, `savedAt`
// and `program`.

import { asProgram, type Program } from "./program.ts";

const VERSION = 1;
const PREFIX = "jactl.draft.";

export interface Draft {
  id: string;
  name: string;
  /** In milliseconds since 1970. */
  savedAt: number;
  program: Program;
}

/** How much of a draft the browser had room for. */
export type Saved = "all" | "script" | "nothing";

/** The latest first. One that is damaged, or of a later version, is left out and left alone. */
export function allDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids.flatMap((id) => findDraft(id) ?? []).sort((one, other) => other.savedAt - one.savedAt);
}

export function findDraft(id: string): Draft | undefined {
  const stored = Object(attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "")));
  const program = stored.version === VERSION && asProgram(stored.program);
  if (!program) return undefined;
  return { id, name: String(stored.name), savedAt: Number(stored.savedAt), program };
}

/** A draft that is not yet saved, whose name is `origin` with a number if that is taken. */
export function newDraft(origin: string, program: Program): Draft {
  const taken = new Set(allDrafts().map((draft) => draft.name));
  let name = origin;
  for (let count = 2; taken.has(name); count++) name = `${origin} ${count}`;
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  return { id, name, savedAt: Date.now(), program };
}

export function saveDraft({ id, name, program }: Draft): Saved {
  const store = (kept: Program): true | undefined =>
    attempt(() => {
      const stored = { version: VERSION, name, savedAt: Date.now(), program: kept };
      localStorage.setItem(PREFIX + id, JSON.stringify(stored));
      return true;
    });
  if (store(program)) return "all";
  return store({ ...program, input: "" }) ? "script" : "nothing";
}

export function deleteDraft(id: string): void {
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/** Tells of each draft that another tab changes. */
export function watchDrafts(onChange: (id: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) onChange(key.slice(PREFIX.length));
  });
}

/** Storage may be full, or turned off altogether. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
