// Files that the visitor drops or chooses. They are read in the browser, and go nowhere else.

import { byId } from "./dom.ts";
import { ask } from "./interpreter.ts";
import { showNotice } from "./notice.ts";
import type { Workspace } from "./workspace.ts";

const LARGEST_FILE_MB = 10;
/** What stands in a file's text for bytes that are not UTF-8. */
const UNREADABLE = "\ufffd";

export function acceptFiles(workspace: Workspace): void {
  const chooser = byId("file", HTMLInputElement);
  byId("choose-file", HTMLElement).onclick = () => chooser.click();
  chooser.onchange = () => {
    for (const file of chooser.files ?? []) void open(file, workspace);
    chooser.value = "";
  };

  // These come before CodeMirror's own, which would put a file's text in at the cursor.
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("is-dragging", event.type === "dragover");
    if (event.type !== "drop") return;
    for (const file of event.dataTransfer.files) void open(file, workspace);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, onDrag, { capture: true });
  }
}

/** A file of Jactl becomes the script, and any other the input. */
async function open(file: File, workspace: Workspace): Promise<void> {
  if (file.size > LARGEST_FILE_MB * 1e6) {
    return showNotice(`${file.name} is larger than the limit of ${LARGEST_FILE_MB} MB.`);
  }
  const bytes = await file.arrayBuffer().catch(() => undefined);
  const text = bytes && (await ask("decode", new Uint8Array(bytes)));
  if (text === undefined) return showNotice(`${file.name} cannot be read. Is it a folder?`);

  const role = file.name.endsWith(".jactl") ? "script" : "input";
  const pane = workspace[role];
  const before = pane.text;
  const warning = text.includes(UNREADABLE)
    ? ` What shows as ${UNREADABLE} could not be read. Save the file as UTF-8, and open it again.`
    : "";
  showNotice(`${file.name} is now the ${role}.${warning}`, {
    label: "Undo",
    accept: () => pane.replace(before),
  });
  pane.replace(text);
}
