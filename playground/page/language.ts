// Jactl for CodeMirror. All that needs knowledge of the language is asked of the interpreter.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  type IndentContext,
  indentOnInput,
  indentService,
} from "@codemirror/language";
import { type Diagnostic, linter, lintKeymap } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
  tooltips,
  ViewPlugin,
} from "@codemirror/view";
import { element } from "./dom.ts";
import { ask } from "./interpreter.ts";
import type { Description, Problem } from "./messages.ts";
import type { Mode } from "./program.ts";

/** Dispatch it when the mode changes, since under -n a script has other variables. */
export const modeChanged = StateEffect.define<null>();

export function jactl(mode: () => Mode): Extension {
  return [
    colouring(mode),
    linter((view) => diagnose(view.state, mode()), {
      delay: 400,
      needsRefresh: (update) =>
        update.transactions.some((it) => it.effects.some((effect) => effect.is(modeChanged))),
    }),
    autocompletion({ override: [(context) => complete(context, mode())] }),
    hoverTooltip((view, position) => hover(view.state, mode(), position)),
    // Outside the pane, so that its edges do not cut them off.
    tooltips({ parent: document.body }),
    EditorState.languageData.of(() => [
      { commentTokens: { line: "//" }, indentOnInput: /^\s*[}\])]$/ },
    ]),
    indentService.of(indentation),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
    keymap.of([...closeBracketsKeymap, ...lintKeymap]),
  ];
}

const setColours = StateEffect.define<DecorationSet>();

/** The old colours move with an edit until the new ones come. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { changes, effects }) =>
    effects.find((effect) => effect.is(setColours))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function colouring(mode: () => Mode): Extension {
  const painter = ViewPlugin.define((view) => {
    let isAsking = false;
    const paint = async (): Promise<void> => {
      if (isAsking) return;
      isAsking = true;
      const { doc } = view.state;
      const spans = (await ask("colours", doc.toString(), mode())) ?? [];
      isAsking = false;
      if (view.state.doc !== doc) return paint();
      const marks = spans.map(({ range, colour }) =>
        Decoration.mark({ class: colour }).range(range.from, range.to),
      );
      view.dispatch({ effects: setColours.of(Decoration.set(marks, true)) });
    };
    void paint();
    return { update: ({ docChanged }) => docChanged && void paint() };
  });
  return [colours, painter];
}

async function diagnose({ doc }: EditorState, mode: Mode): Promise<Diagnostic[]> {
  return ((await ask("problems", doc.toString(), mode)) ?? []).map(toDiagnostic);
}

function toDiagnostic({ range, isError, message, hints, fix }: Problem): Diagnostic {
  const actions = (fix ? [fix] : []).map(({ range: { from, to }, insert }) => ({
    name: `Change to ${insert}`,
    // The problem may have moved since it was found.
    apply(view: EditorView, now: number): void {
      const shift = now - range.from;
      view.dispatch({ changes: { from: from + shift, to: to + shift, insert } });
    },
  }));
  const renderMessage = (): Node =>
    element("div", "", prose(message), ...hints.map((hint) => prose(hint, "aside")));
  return { ...range, severity: isError ? "error" : "warning", message, actions, renderMessage };
}

async function complete(context: CompletionContext, mode: Mode): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/(?:\.|\b[A-Za-z_]\w*)$/)) return null;
  const found = await ask("completions", context.state.doc.toString(), mode, context.pos);
  if (!found) return null;
  const options = found.items.map(({ name, kind, description }) => ({
    label: name,
    type: kind,
    info: description.declaration ? () => describe(description) : undefined,
  }));
  return { from: found.range.from, options, validFor: /^\w*$/ };
}

async function hover({ doc }: EditorState, mode: Mode, position: number): Promise<Tooltip | null> {
  const found = await ask("hover", doc.toString(), mode, position);
  if (!found) return null;
  const { range, description } = found;
  return {
    pos: range.from,
    end: range.to,
    above: true,
    create: () => ({ dom: describe(description) }),
  };
}

function describe({ declaration, text, example }: Description): HTMLElement {
  const card = element("div", "description", element("pre", "declaration", declaration));
  if (text) card.append(prose(text));
  if (example) card.append(element("pre", "aside", example));
  return card;
}

/** A paragraph, in which what stands between backticks is code. */
function prose(text: string, className = ""): HTMLElement {
  const parts = text.split(/`([^`]+)`/);
  return element("p", className, ...parts.map((it, at) => (at % 2 ? element("code", "", it) : it)));
}

/** As the line above, but further in after an opening bracket, and further out for a closing one. */
function indentation(context: IndentContext, position: number): number {
  const line = context.lineAt(position, 1);
  if (line.from === 0) return 0;
  const isSplit = context.simulatedBreak === line.from;
  let above = context.lineAt(isSplit ? line.from : line.from - 1, -1);
  while (above.from > 0 && above.text.trim() === "") above = context.lineAt(above.from - 1, -1);
  const opens = /(?:[{[(]|->)\s*$/.test(above.text);
  const closes = /^\s*[}\])]/.test(line.text);
  const steps = Number(opens) - Number(closes);
  return Math.max(0, context.lineIndent(above.from, -1) + steps * context.unit);
}
