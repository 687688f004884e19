// Completion of names. The list opens with nothing selected, so Enter inserts a newline unless the
// visitor has chosen an entry with the arrow keys.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap, type Rect } from "@codemirror/view";
import { describe } from "./description.ts";
import { ask } from "./interpreter.ts";

/** The width in pixels of the description of an entry. */
const INFO_WIDTH = 360;

export function completion(options: () => string): Extension {
  return [
    autocompletion({
      override: [(context) => complete(context, options())],
      selectOnOpen: false,
      filterStrict: true,
      // The delay guards against accepting an entry by accident, which cannot happen here.
      interactionDelay: 0,
      positionInfo: (view, list, _option, _info, space) => placeInfo(view, list, space),
    }),
    keymap.of([{ key: "Tab", run: acceptSelectedOrFirst }]),
  ];
}

async function complete(
  context: CompletionContext,
  options: string,
): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/(?:\.|\b[A-Za-z_]\w*)$/)) return null;
  const found = await ask("completions", context.state.doc.toString(), options, context.pos);
  if (!found) return null;
  const entries = found.items.map(({ name, kind, description }) => ({
    label: name,
    type: kind,
    info: description.declaration ? () => describe(description) : undefined,
    apply: replaceName,
  }));
  return { from: found.range.from, options: entries, validFor: /^\w*$/ };
}

/** Replaces the whole name at the cursor, including any part of it after the cursor. */
function replaceName(view: EditorView, { label }: Completion, from: number, to: number): void {
  const end = view.state.wordAt(to)?.to ?? to;
  view.dispatch(insertCompletionText(view.state, label, from, end));
}

function acceptSelectedOrFirst(view: EditorView): boolean {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/** Puts the description beside the list if there is room, and otherwise above or below it. */
function placeInfo(view: EditorView, list: Rect, space: Rect): { style: string } {
  const width = Math.min(INFO_WIDTH, space.right - space.left);
  const place = (position: string): { style: string } => ({
    style: `${position}; width: ${width}px`,
  });
  const cursorTop = view.coordsAtPos(view.state.selection.main.head)?.top ?? 0;
  const edge = list.top < cursorTop ? "bottom" : "top";
  if (space.right - list.right >= width) return place(`${edge}: 0; left: 100%`);
  if (list.left - space.left >= width) return place(`${edge}: 0; right: 100%`);
  return place(`${edge}: 100%; left: ${Math.min(0, space.right - list.left - width - 2)}px`);
}
