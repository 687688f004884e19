// The page's entry point. It connects the buttons, keys and address to the other modules.

import { byId } from "./dom.ts";
import { acceptFiles } from "./files.ts";
import { ask, watchLoading } from "./interpreter.ts";
import { reanalyse } from "./language.ts";
import { fromFragment, isLink, NewerLinkError, toFragment } from "./link.ts";
import { clearNotice, showNotice } from "./notice.ts";
import { Output } from "./output.ts";
import { enableSplitter } from "./splitters.ts";
import { Workspace } from "./workspace.ts";

const loadFailure = byId("load-failure", HTMLElement);
const output = new Output(goToPlace);

const workspace = new Workspace({
  // Only the bundled examples run without being asked to.
  onOpen: (isExample) => (isExample ? output.run(workspace.program) : output.clear("Not run yet")),
  onEdit: () => output.markStale(),
});

function run(): void {
  output.run(workspace.program);
  byId("output-pane", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** Moves the cursor. `column` counts characters, whereas the editor counts UTF-16 units. */
function goToPlace(lineNumber: number, column: number): void {
  const { view } = workspace.script;
  const line = view.state.doc.line(Math.min(lineNumber, view.state.doc.lines));
  const anchor = line.from + [...line.text].slice(0, column - 1).join("").length;
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
}

async function format(): Promise<void> {
  const before = workspace.script.text;
  const answer = (await ask("format", before)) ?? {
    refusal: loadFailure.hidden ? "it nests too deeply" : "the interpreter has not loaded",
  };
  if (workspace.script.text !== before) return;
  if ("refusal" in answer) {
    if (answer.place) goToPlace(...answer.place);
    return showNotice(`The script cannot be formatted: ${answer.refusal}.`);
  }
  clearNotice();
  workspace.script.patch(answer.text);
}

async function share(): Promise<void> {
  const whole = await toFragment(workspace.program);
  const fragment = whole ?? (await toFragment({ ...workspace.program, input: "" }));
  if (!fragment) return showNotice("This script is too large for a link.");

  const link = new URL(fragment, location.href).href;
  const holds = whole ? "the script and its input" : "only the script, as the input is too large";
  const how = (await copy(link)) ? "The link is copied." : "Copy this link.";
  byId("share-note", HTMLElement).textContent = `${how} It holds ${holds}. Nothing is uploaded.`;
  const field = byId("link", HTMLInputElement);
  field.value = link;
  byId("share-dialog", HTMLDialogElement).showModal();
  field.setSelectionRange(0, link.length, "backward");
}

/** Returns whether it worked. A browser may refuse, and always does over plain HTTP. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function copyOutput(): Promise<void> {
  if (output.text === "") return showNotice("There is no output to copy.");
  const isCopied = await copy(output.text);
  showNotice(isCopied ? "The output is copied." : "This browser does not allow copying.");
}

/** Opens the link in the address if there is one, and otherwise the visitor's own work. */
async function followAddress(): Promise<void> {
  const link = location.hash;
  if (!isLink(link)) return workspace.resume();
  try {
    workspace.openLink(await fromFragment(link));
    showNotice("This script came from a link. It runs when you ask.", {
      label: "Run",
      accept: run,
    });
  } catch (error) {
    await workspace.resume();
    const isNewer = error instanceof NewerLinkError;
    // Resuming cleared the address, but a reload needs the link.
    if (isNewer) history.replaceState(history.state, "", link);
    const reload = { label: "Reload", accept: () => location.reload() };
    showNotice((error as Error).message, isNewer ? reload : undefined);
  }
}

/** Analysing the script makes a new attempt to load. A run that could not start is repeated. */
function retryLoading(): void {
  loadFailure.hidden = true;
  reanalyse(workspace.script.view);
  if (output.couldNotRun) run();
}

function onKey(event: KeyboardEvent): void {
  const hasControl = event.ctrlKey || event.metaKey;
  if (hasControl && event.key === "Enter") run();
  else if (hasControl && event.key === ".") output.stop();
  else if (hasControl && event.key === "s") void format();
  else return;
  event.preventDefault();
}

const actions: Record<string, () => void> = {
  run,
  stop: () => output.stop(),
  format,
  share,
  "copy-output": copyOutput,
  retry: retryLoading,
  help: () => byId("help-dialog", HTMLDialogElement).showModal(),
};
for (const [id, action] of Object.entries(actions)) byId(id, HTMLButtonElement).onclick = action;

if (/Mac|iPhone|iPad/.test(navigator.userAgent)) {
  for (const key of document.querySelectorAll(".control-key")) key.textContent = "⌘";
}
watchLoading((hasLoaded) => {
  loadFailure.hidden = hasLoaded;
});
byId("not-started", HTMLElement).remove();
document.querySelectorAll<HTMLElement>(".splitter").forEach(enableSplitter);
acceptFiles(workspace);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
void followAddress();
