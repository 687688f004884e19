// Joins the buttons and keys to the parts of the page.

import { byId } from "./dom.ts";
import { acceptFiles } from "./files.ts";
import { ask, compiled } from "./interpreter.ts";
import { fromFragment, isLink, toFragment } from "./link.ts";
import { clearNotice, showNotice } from "./notice.ts";
import { Output } from "./output.ts";
import { Workspace } from "./workspace.ts";

const output = new Output(showPlace);

// Only our own examples run unasked.
const workspace = new Workspace((kind) => {
  if (kind === "example") output.run(workspace.program);
  else output.clear("Not run yet");
});

function run(): void {
  output.run(workspace.program);
  byId("output-pane", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** The column counts characters, where the editor counts UTF-16 units. */
function showPlace(lineNumber: number, column: number): void {
  const { view } = workspace.script;
  const line = view.state.doc.line(Math.min(lineNumber, view.state.doc.lines));
  const anchor = line.from + [...line.text].slice(0, column - 1).join("").length;
  view.dispatch({ selection: { anchor }, scrollIntoView: true });
  view.focus();
}

async function format(): Promise<void> {
  const before = workspace.script.text;
  const answer = (await ask("format", before)) ?? { refusal: "it nests too deeply" };
  if (workspace.script.text !== before) return;
  if ("refusal" in answer) {
    if (answer.place) showPlace(...answer.place);
    return showNotice(`The script cannot be formatted: ${answer.refusal}.`);
  }
  clearNotice();
  if (answer.text !== before) workspace.script.replace(answer.text);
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

/** A browser may refuse, and has no clipboard at all for a page that came over plain HTTP. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function copyOutput(): Promise<void> {
  const isCopied = await copy(output.text);
  showNotice(isCopied ? "The output is copied." : "This browser does not allow copying.");
}

async function followAddress(): Promise<void> {
  if (!isLink(location.hash)) return workspace.resume();
  try {
    workspace.openLink(await fromFragment(location.hash));
    showNotice("This script came from a link. It runs when you ask.", {
      label: "Run",
      accept: run,
    });
  } catch (error) {
    workspace.resume();
    showNotice((error as Error).message);
  }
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
  help: () => byId("help-dialog", HTMLDialogElement).showModal(),
};
for (const [id, action] of Object.entries(actions)) byId(id, HTMLButtonElement).onclick = action;

if (/Mac|iPhone|iPad/.test(navigator.userAgent)) {
  for (const key of document.querySelectorAll(".control-key")) key.textContent = "⌘";
}
compiled.catch(() => {
  output.clear("Not run yet");
  showNotice("The interpreter could not be loaded. Check the connection, and reload the page.");
});
acceptFiles(workspace);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
void followAddress();
