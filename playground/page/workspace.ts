// The program on screen: where it came from, and which draft its edits are saved to.

import { highlightActiveLine, lineNumbers, placeholder } from "@codemirror/view";
import { byId } from "./dom.ts";
import { type Contents, Draft } from "./draft.ts";
import { Drafts } from "./drafts.ts";
import { jactl, reanalyse } from "./language.ts";
import { EXAMPLES, fillMenu, menu, titleOf } from "./menu.ts";
import { clearNotice, expireNotice, showNotice } from "./notice.ts";
import { OptionsField } from "./options.ts";
import { onEdit, Pane } from "./pane.ts";
import type { Example, Program } from "./program.ts";

const FIRST_EXAMPLE = "rope";
const BLANK: Program = { script: "", input: "", options: "" };

/**
 * A program that edits cannot change: an example, a link, a blank script, or a snapshot of a draft.
 * Its first edit starts a draft named `draftName`. The `key` is its value in the menu.
 */
interface Template {
  key: string;
  draftName: string;
}

type Origin = Draft | Template;

const NEW_SCRIPT: Template = { key: "blank", draftName: "My script" };
const LINK: Template = { key: "link", draftName: "Shared script" };

export interface WorkspaceListener {
  onOpen(isExample: boolean): void;
  onEdit(): void;
}

export class Workspace {
  readonly #drafts = new Drafts(() => this.#updateControls());
  readonly #loaded = this.#drafts.load();
  readonly #listener: WorkspaceListener;
  #origin: Origin = NEW_SCRIPT;
  /** Counts changes of what is on screen, so that a slow `open` cannot replace something newer. */
  #generation = 0;

  readonly options = new OptionsField(() => {
    reanalyse(this.script.view);
    this.#save({ options: this.options.text });
  });

  readonly script: Pane = new Pane("script", [
    jactl(() => this.options.text),
    lineNumbers(),
    highlightActiveLine(),
    placeholder("println 'Hello'"),
    onEdit((script) => this.#save({ script: script.toString() })),
  ]);

  readonly input = new Pane("input", [
    placeholder("What the script reads. Type here, or drop a file."),
    onEdit((input) => this.#save({ input })),
  ]);

  constructor(listener: WorkspaceListener) {
    this.#listener = listener;
    menu.onchange = () => this.#open(menu.value);
    byId("rename", HTMLElement).onclick = () => this.#renameDraft();
    byId("delete", HTMLElement).onclick = () => this.#deleteDraft();
    byId("unsaved", HTMLElement).onclick = explainFailedSave;
  }

  get program(): Program {
    return { script: this.script.text, input: this.input.text, options: this.options.text };
  }

  /** Opens what this tab last showed, or else the latest draft, or else the first example. */
  async resume(): Promise<void> {
    const generation = this.#generation;
    await this.#loaded;
    if (generation !== this.#generation) return;
    const keys = this.#drafts.list.map(({ id }) => `draft:${id}`);
    const last = String(history.state);
    const exists = keys.includes(last) || /^(example:|blank)/.test(last);
    await this.#open(exists ? last : (keys[0] ?? `example:${FIRST_EXAMPLE}`));
  }

  /** Shows a shared program. The address keeps its link until it is edited. */
  openLink(program: Program): void {
    this.#show(LINK, program);
  }

  /** Shows a program as a new draft. Returns a function that undoes this. */
  openNewDraft(name: string, program: Program): () => void {
    const [origin, before] = [this.#origin, this.program];
    const draft = this.#drafts.create(name, program);
    this.#show(draft, program);
    return () => {
      void this.#drafts.remove(draft);
      if (origin instanceof Draft) void this.#open(keyOf(origin));
      else this.#show(origin, before);
    };
  }

  async #open(key: string): Promise<void> {
    const [kind, id = ""] = key.split(":");
    if (kind === "blank") return this.#show(NEW_SCRIPT, BLANK);
    if (kind === "example") return this.#openExample(id);

    const generation = ++this.#generation;
    const found = await this.#drafts.open(id);
    if (generation !== this.#generation) return this.#setOrigin(this.#origin);
    if (!found) return this.#openExample(FIRST_EXAMPLE);
    if (found instanceof Draft) return this.#show(found, found.program);
    this.#show({ key, draftName: found.name }, found.program);
    showNotice(`“${found.name}” ${found.reason}, so an edit here starts a copy.`);
  }

  #openExample(wanted: string): void {
    const find = (name: string): Example | undefined => EXAMPLES.find((it) => it.name === name);
    const { name, program } = find(wanted) ?? find(FIRST_EXAMPLE) ?? { name: "", program: BLANK };
    this.#show({ key: `example:${name}`, draftName: `${titleOf(name)}, edited` }, program);
  }

  #show(origin: Origin, { script, input, options }: Program): void {
    this.#generation++;
    clearNotice();
    this.options.open(options);
    this.script.open(script);
    this.input.open(input);
    this.#setOrigin(origin);
    this.#listener.onOpen(keyOf(origin).startsWith("example:"));
  }

  #setOrigin(origin: Origin): void {
    this.#origin = origin;
    this.#drafts.setOnScreen(origin instanceof Draft ? origin : undefined);
    if (origin !== LINK) history.replaceState(keyOf(origin), "", location.pathname);
    this.#updateControls();
  }

  #save(changes: Partial<Contents>): void {
    this.#generation++;
    expireNotice();
    if (this.#origin instanceof Draft) this.#origin.edit(changes);
    else this.#setOrigin(this.#drafts.create(this.#origin.draftName, this.program));
    this.#listener.onEdit();
  }

  #updateControls(): void {
    const draft = this.#origin instanceof Draft ? this.#origin : undefined;
    fillMenu(this.#drafts.list, keyOf(this.#origin));
    for (const id of ["rename", "delete"]) byId(id, HTMLElement).hidden = !draft;

    const [mark, hasFailed] = [byId("unsaved", HTMLElement), Boolean(draft?.failed.size)];
    if (hasFailed && mark.hidden) explainFailedSave();
    mark.hidden = !hasFailed;
    mark.textContent = draft?.failed.has("script") ? "Not saved" : "Input not saved";
  }

  #renameDraft(): void {
    const draft = this.#origin;
    if (!(draft instanceof Draft)) return;
    const [dialog, field] = [
      byId("rename-dialog", HTMLDialogElement),
      byId("name", HTMLInputElement),
    ];
    byId("cancel-rename", HTMLElement).onclick = () => dialog.close();
    dialog.onsubmit = () => this.#drafts.rename(draft, field.value.trim() || draft.name);
    field.value = draft.name;
    dialog.showModal();
    field.select();
  }

  #deleteDraft(): void {
    const draft = this.#origin;
    if (!(draft instanceof Draft)) return;
    void this.#drafts.remove(draft);
    this.#openExample(FIRST_EXAMPLE);
    menu.focus();
    // Undo makes a new draft, so it cannot overwrite anything.
    const accept = (): void => void this.openNewDraft(draft.name, draft.program);
    showNotice(`“${draft.name}” is deleted.`, { label: "Undo", accept, survivesEdits: true });
  }
}

function keyOf(origin: Origin): string {
  return origin instanceof Draft ? `draft:${origin.id}` : origin.key;
}

function explainFailedSave(): void {
  showNotice(
    "This browser's storage is full or turned off, so the latest changes exist only in this tab. " +
      "Delete other drafts to make room, or use Share to keep a link.",
  );
}
