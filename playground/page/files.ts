// Opens the files that the visitor drops or chooses. They never leave the browser.

import { byId } from "./dom.ts";
import { ask } from "./interpreter.ts";
import { showNotice } from "./notice.ts";
import type { Workspace } from "./workspace.ts";

const MAX_FILE_MB = 10;
const SCRIPT_EXTENSION = /\.jactl$/i;

export function acceptFiles(workspace: Workspace): void {
  const receive = (files: Iterable<File>): void => {
    open([...files], workspace).catch((error: Error) => showNotice(error.message));
  };

  const chooser = byId("file", HTMLInputElement);
  byId("choose-file", HTMLElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    receive(chooser.files ?? []);
    chooser.value = "";
  };

  // These listeners capture the events before CodeMirror, which would insert the file's text.
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("is-dragging", event.type === "dragover");
    if (event.type === "drop") receive(event.dataTransfer.files);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, onDrag, { capture: true });
  }
}

/**
 * Opens up to one script and one input, as a single step that Undo reverses. A script starts a new
 * draft. If either file cannot be read, nothing changes.
 */
async function open(files: File[], workspace: Workspace): Promise<void> {
  const scriptFile = files.find(({ name }) => SCRIPT_EXTENSION.test(name));
  const inputFile = files.find(({ name }) => !SCRIPT_EXTENSION.test(name));
  const script = scriptFile && (await read(scriptFile));
  const input = inputFile && (await read(inputFile));

  const before = workspace.program;
  let undo = (): void => workspace.input.replace(before.input);
  if (scriptFile && script !== undefined) {
    const program = { script, input: input ?? before.input, options: "" };
    undo = workspace.openNewDraft(scriptFile.name.replace(SCRIPT_EXTENSION, ""), program);
  } else if (input !== undefined) {
    workspace.input.replace(input);
  } else {
    return;
  }

  const skipped = files.filter((file) => file !== scriptFile && file !== inputFile);
  const sentences = [
    scriptFile && `${scriptFile.name} is now the script of a new draft.`,
    inputFile && `${inputFile.name} is now the input.`,
    skipped.length > 0 &&
      `Not opened, since a draft has one script and one input: ${skipped.map((it) => it.name).join(", ")}.`,
  ];
  showNotice(sentences.filter(Boolean).join(" "), { label: "Undo", accept: undo });
}

/** Throws an error whose message is for the visitor. */
async function read(file: File): Promise<string> {
  const refuse = (reason: string): never => {
    throw new Error(`${file.name} ${reason}`);
  };
  if (file.size > MAX_FILE_MB * 1e6) refuse(`is larger than the limit of ${MAX_FILE_MB} MB.`);
  const bytes = await file.arrayBuffer().catch(() => refuse("cannot be read. Is it a directory?"));
  const text = await ask("decode", new Uint8Array(bytes));
  if (text === undefined) return refuse("cannot be opened until the interpreter has loaded.");

  const advice = "Save the file as UTF-8, and open it again.";
  if (text === null) return refuse(`is not valid UTF-8. ${advice}`);
  if (text.includes("\0")) {
    refuse(`has NUL bytes, so it may be UTF-16 without a byte order mark. ${advice}`);
  }
  return text;
}
