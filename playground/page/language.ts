// Jactl support for CodeMirror. Whatever needs knowledge of the language is asked of the interpreter.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  type IndentContext,
  indentOnInput,
  indentService,
} from "@codemirror/language";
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
  type ViewUpdate,
} from "@codemirror/view";
import { completion } from "./completion.ts";
import { describe } from "./description.ts";
import { ask } from "./interpreter.ts";
import { problems } from "./problems.ts";

const refresh = StateEffect.define<null>();

/** Analyses an unchanged script again. Options such as `-n` change which variables it has. */
export function reanalyse(view: EditorView): void {
  view.dispatch({ effects: refresh.of(null) });
}

function isRefresh({ transactions }: ViewUpdate): boolean {
  return transactions.some(({ effects }) => effects.some((effect) => effect.is(refresh)));
}

/** `options` returns the command-line options under which the script will run. */
export function jactl(options: () => string): Extension {
  return [
    colouring(options),
    problems(options, isRefresh),
    completion(options),
    hoverTooltip((view, position) => hover(view.state, options(), position)),
    // Tooltips are attached outside the pane, so that its edges do not clip them.
    tooltips({ parent: document.body }),
    EditorState.languageData.of(() => [
      { commentTokens: { line: "//" }, indentOnInput: /^\s*[}\])]$/ },
    ]),
    indentService.of(indentation),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    keymap.of([indentWithTab, ...closeBracketsKeymap]),
  ];
}

const setColours = StateEffect.define<DecorationSet>();

/** After an edit, the existing colours move with the text until the worker sends new ones. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { changes, effects }) =>
    effects.find((effect) => effect.is(setColours))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function colouring(options: () => string): Extension {
  const painter = ViewPlugin.define((view) => {
    let isAsking = false;
    const paint = async (): Promise<void> => {
      if (isAsking) return;
      isAsking = true;
      const { doc } = view.state;
      const spans = (await ask("colours", doc.toString(), options())) ?? [];
      isAsking = false;
      if (view.state.doc !== doc) return paint();
      const marks = spans.map(({ range, colour }) =>
        Decoration.mark({ class: colour }).range(range.from, range.to),
      );
      view.dispatch({ effects: setColours.of(Decoration.set(marks, true)) });
    };
    void paint();
    return { update: (update) => (update.docChanged || isRefresh(update)) && void paint() };
  });
  return [colours, painter];
}

async function hover(
  { doc }: EditorState,
  options: string,
  position: number,
): Promise<Tooltip | null> {
  const found = await ask("hover", doc.toString(), options, position);
  if (!found) return null;
  const { range, description } = found;
  return {
    pos: range.from,
    end: range.to,
    above: true,
    create: () => ({ dom: describe(description) }),
  };
}

/** Indents like the line above, one step more after an opening bracket, one less for a closing one. */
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
