// The stored format of drafts, and the migration from the previous format.
//
// Version 2 is the IndexedDB database `jactl`, with two stores that share their keys. `scripts`
// holds a `StoredScript` for each draft, and `inputs` holds its input as a string. They are
// separate so that typing in the script does not rewrite a large input, and so that the script can
// be saved even if the input is refused.
//
// Version 1 kept each draft in localStorage under `jactl.draft.ID`, as the JSON of `version`,
// `name`, `savedAt` and `program`.

import { asVersion1Program } from "./program.ts";

const DATABASE = "jactl";
const VERSION = 2;
const STORES = ["scripts", "inputs"];
const VERSION_1_PREFIX = "jactl.draft.";

export interface StoredScript {
  id: string;
  name: string;
  /** In milliseconds since 1970. */
  savedAt: number;
  script: string;
  options: string;
}

export interface StoredDraft extends StoredScript {
  input: string;
}

export async function readScripts(): Promise<StoredScript[]> {
  return (await transact("readonly", (scripts) => scripts.getAll())).result;
}

export async function readDraft(id: string): Promise<StoredDraft | undefined> {
  const { script, input } = await transact("readonly", (scripts, inputs) => ({
    script: scripts.get(id),
    input: inputs.get(id),
  }));
  return script.result && { ...script.result, input: input.result ?? "" };
}

export async function writeScript(script: StoredScript): Promise<void> {
  await transact("readwrite", (scripts) => scripts.put(script, script.id));
}

/** If the input does not fit, the transaction aborts and the previous input stays. */
export async function writeInput(id: string, input: string): Promise<void> {
  await transact("readwrite", (_, inputs) => inputs.put(input, id));
}

export async function removeDraft(id: string): Promise<void> {
  await transact("readwrite", (scripts, inputs) => [scripts.delete(id), inputs.delete(id)]);
}

/**
 * Moves version 1 drafts into the database, and returns those that could not be moved. A draft
 * leaves localStorage only after it has been committed. A damaged one is left untouched.
 */
export async function migrateVersion1(): Promise<StoredDraft[]> {
  const unmoved: StoredDraft[] = [];
  for (const key of version1Keys()) {
    const draft = readVersion1(key);
    if (!draft) continue;
    const { input, ...script } = draft;
    try {
      await transact("readwrite", (scripts, inputs) => {
        scripts.add(script, script.id);
        inputs.add(input, script.id);
      });
      localStorage.removeItem(key);
    } catch (error) {
      // A ConstraintError means that the draft is there already: another tab has moved it.
      if (Object(error).name === "ConstraintError") localStorage.removeItem(key);
      else unmoved.push(draft);
    }
  }
  return unmoved;
}

function version1Keys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(VERSION_1_PREFIX));
  } catch {
    // The visitor has turned storage off.
    return [];
  }
}

function readVersion1(key: string): StoredDraft | undefined {
  try {
    const { version, name, savedAt, program: stored } = JSON.parse(localStorage.getItem(key) ?? "");
    const program = version === 1 && asVersion1Program(stored);
    // A tab of the old page may save this key again. The time in the id makes that a new draft.
    const id = `${key.slice(VERSION_1_PREFIX.length)}-${savedAt}`;
    return program ? { id, name: String(name), savedAt: Number(savedAt), ...program } : undefined;
  } catch {
    return undefined;
  }
}

/** Runs `work` in one transaction, and resolves to its result once that has been committed. */
async function transact<T>(
  mode: IDBTransactionMode,
  work: (scripts: IDBObjectStore, inputs: IDBObjectStore) => T,
): Promise<T> {
  const transaction = (await connect()).transaction(STORES, mode);
  const result = work(transaction.objectStore("scripts"), transaction.objectStore("inputs"));
  // An explicit commit completes even if the page is closed straight afterwards.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

let connection: Promise<IDBDatabase> | undefined;

/** Returns the shared connection. After it fails or closes, the next call opens another. */
function connect(): Promise<IDBDatabase> {
  const forget = (): void => {
    connection = undefined;
  };
  connection ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, VERSION);
    request.onupgradeneeded = () => STORES.map((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      database.onclose = forget;
      // An open connection would block a tab with a newer version of the page.
      database.onversionchange = () => {
        database.close();
        forget();
      };
      resolve(database);
    };
  });
  connection.catch(forget);
  return connection;
}
