// The program in the panes, the menu that it came from, and the saving of each edit.

import { highlightActiveLine, lineNumbers, placeholder } from "@codemirror/view";
import examplesJson from "../generated/examples.json";
import { byId } from "./dom.ts";
import * as drafts from "./drafts.ts";
import { jactl, modeChanged } from "./language.ts";
import { clearNotice, showNotice } from "./notice.ts";
import { onEdit, Pane } from "./pane.ts";
import type { Example, Mode, Program } from "./program.ts";

const EXAMPLES = examplesJson as Example[];
const FIRST_EXAMPLE = "rope";
const BLANK: Program = { script: "", input: "", mode: "once" };

/** Where a program came from. The `key` is its value in the menu, and lasts through a reload. */
type Origin =
  | { kind: "draft"; key: string; draft: drafts.Draft }
  | { kind: "example" | "link" | "blank"; key: string; name: string };

const NEW_SCRIPT: Origin = { kind: "blank", key: "blank", name: "My script" };

const UNSAVED = {
  script: "The input is too large for this browser to keep, so only the script is saved.",
  nothing: "This browser will not save your draft. Use Share to keep a link to it.",
};

export class Workspace {
  readonly #menu = byId("menu", HTMLSelectElement);
  readonly #mode = byId("mode", HTMLSelectElement);
  readonly #onOpen: (kind: Origin["kind"]) => void;
  #origin: Origin = NEW_SCRIPT;
  #saved: drafts.Saved = "all";

  readonly script = new Pane("script", [
    jactl(() => this.#mode.value as Mode),
    lineNumbers(),
    highlightActiveLine(),
    placeholder("println 'Hello'"),
    onEdit(() => this.#save()),
  ]);

  readonly input = new Pane("input", [
    placeholder("What nextLine() reads. Type here, or drop a file."),
    onEdit(() => this.#save()),
  ]);

  constructor(onOpen: (kind: Origin["kind"]) => void) {
    this.#onOpen = onOpen;
    this.#menu.onchange = () => {
      clearNotice();
      this.open(this.#menu.value);
    };
    this.#mode.onchange = () => {
      this.script.view.dispatch({ effects: modeChanged.of(null) });
      this.#save();
    };
    byId("delete", HTMLElement).onclick = () => this.#deleteDraft();
    drafts.watchDrafts((id) => {
      if (this.#origin.key === `draft:${id}` && drafts.findDraft(id)) this.open(this.#origin.key);
      else this.#listChoices();
    });
  }

  get program(): Program {
    return { script: this.script.text, input: this.input.text, mode: this.#mode.value as Mode };
  }

  /** Opens what this tab last showed, or else the latest draft, or else the first example. */
  resume(): void {
    const [latest] = drafts.allDrafts();
    this.open(history.state ?? (latest && `draft:${latest.id}`) ?? "");
  }

  open(key: string): void {
    const [kind, id = ""] = key.split(":");
    const draft = kind === "draft" && drafts.findDraft(id);
    if (draft) this.#show(ofDraft(draft), draft.program);
    else if (kind === "blank") this.#show(NEW_SCRIPT, BLANK);
    else this.#openExample(id);
  }

  /** Shows a shared program, which the address keeps until it is edited. */
  openLink(program: Program): void {
    this.#show({ kind: "link", key: "link", name: "Shared script" }, program);
  }

  #openExample(wanted: string): void {
    const find = (name: string): Example | undefined => EXAMPLES.find((it) => it.name === name);
    const { name, program } = find(wanted) ?? find(FIRST_EXAMPLE) ?? { name: "", program: BLANK };
    this.#show({ kind: "example", key: `example:${name}`, name: titleOf(name) }, program);
  }

  #show(origin: Origin, { script, input, mode }: Program): void {
    this.#mode.value = mode;
    this.script.open(script);
    this.input.open(input);
    this.#setOrigin(origin);
    this.#onOpen(origin.kind);
  }

  #setOrigin(origin: Origin): void {
    [this.#origin, this.#saved] = [origin, "all"];
    if (origin.kind !== "link") history.replaceState(origin.key, "", location.pathname);
    byId("delete", HTMLElement).hidden = origin.kind !== "draft";
    this.#listChoices();
  }

  #save(): void {
    const [origin, program] = [this.#origin, this.program];
    const draft = draftFor(origin, program);
    const saved = drafts.saveDraft({ ...draft, program });
    if (origin.kind !== "draft") this.#setOrigin(ofDraft(draft));
    if (saved !== "all" && saved !== this.#saved) showNotice(UNSAVED[saved]);
    this.#saved = saved;
  }

  #deleteDraft(): void {
    if (this.#origin.kind !== "draft") return;
    const draft = { ...this.#origin.draft, program: this.program };
    drafts.deleteDraft(draft.id);
    this.#openExample(FIRST_EXAMPLE);
    this.#menu.focus();
    const accept = (): void => {
      drafts.saveDraft(draft);
      this.#show(ofDraft(draft), draft.program);
    };
    showNotice(`“${draft.name}” is deleted.`, { label: "Undo", accept });
  }

  #listChoices(): void {
    const group = (label: string, options: HTMLOptionElement[]): HTMLElement => {
      const made = Object.assign(document.createElement("optgroup"), { label });
      made.append(...options);
      return made;
    };
    const origin = this.#origin;
    const own = drafts.allDrafts().map(({ id, name }) => new Option(name, `draft:${id}`));
    if (origin.kind === "link") own.unshift(new Option(origin.name, origin.key));
    if (origin.kind === "draft" && !own.some((option) => option.value === origin.key)) {
      own.unshift(new Option(`${origin.draft.name} (not saved)`, origin.key));
    }
    const examples = EXAMPLES.map(({ name }) => new Option(titleOf(name), `example:${name}`));
    this.#menu.replaceChildren(
      group("Yours", [new Option("New script", "blank"), ...own]),
      group("Examples", examples),
    );
    this.#menu.value = origin.key;
  }
}

function ofDraft(draft: drafts.Draft): Origin {
  return { kind: "draft", key: `draft:${draft.id}`, draft };
}

/** The draft that an edit goes to, which is a new one unless a draft was edited. */
function draftFor(origin: Origin, program: Program): drafts.Draft {
  if (origin.kind === "draft") return origin.draft;
  const name = origin.kind === "example" ? `${origin.name}, edited` : origin.name;
  return drafts.newDraft(name, program);
}

/** `log_report` is "Log report". */
function titleOf(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
