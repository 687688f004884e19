// Underlines the script's errors and warnings, and applies their quick fixes.

import { type Diagnostic, forEachDiagnostic, linter, lintKeymap } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { prose } from "./description.ts";
import { element } from "./dom.ts";
import { ask } from "./interpreter.ts";
import type { Problem } from "./messages.ts";

export function problems(
  options: () => string,
  needsRefresh: (update: ViewUpdate) => boolean,
): Extension {
  const diagnose = async ({ state }: EditorView): Promise<Diagnostic[]> =>
    ((await ask("problems", state.doc.toString(), options())) ?? []).map(toDiagnostic);
  return [
    linter(diagnose, { delay: 400, needsRefresh }),
    keymap.of([{ key: "Alt-Enter", run: applyQuickFix }, ...lintKeymap]),
  ];
}

function toDiagnostic({ range, isError, message, hints, fix }: Problem): Diagnostic {
  const actions = (fix ? [fix] : []).map(({ range: { from, to }, insert }) => ({
    name: `Change to ${insert}`,
    // Edits may have moved the problem since it was found.
    apply(view: EditorView, currentFrom: number): void {
      const shift = currentFrom - range.from;
      view.dispatch({ changes: { from: from + shift, to: to + shift, insert } });
    },
  }));
  const renderMessage = (): Node =>
    element("div", "", prose(message), ...hints.map((hint) => prose(hint, "aside")));
  return { ...range, severity: isError ? "error" : "warning", message, actions, renderMessage };
}

/** Applies the fix on the cursor's line that is nearest to the cursor. */
function applyQuickFix(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const fixes: { distance: number; apply(): void }[] = [];
  forEachDiagnostic(view.state, ({ actions: [fix] = [] }, from, to) => {
    if (!fix || to < line.from || from > line.to) return;
    const distance = Math.max(from - head, head - to);
    fixes.push({ distance, apply: () => fix.apply(view, from, to) });
  });
  fixes.sort((a, b) => a.distance - b.distance)[0]?.apply();
  return fixes.length > 0;
}
