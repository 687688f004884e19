// A pane of text. CodeMirror draws only the lines in view, so a long input or output stays quick.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { byId } from "./dom.ts";

/** After this long, `diff` settles for a coarser result. */
const DIFF_TIMEOUT_MS = 500;

export class Pane {
  readonly view: EditorView;
  readonly #extensions: Extension;

  /** The pane fills the element `#ID`, and is labelled by the element `#ID-label`. */
  constructor(id: string, extensions: Extension) {
    this.#extensions = [
      extensions,
      history(),
      drawSelection(),
      highlightSpecialChars(),
      // Ctrl-Enter runs the script, so it must not also insert a line.
      keymap.of([{ key: "Mod-Enter", run: () => true }]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-labelledby": `${id}-label` }),
    ];
    this.view = new EditorView({ parent: byId(id, HTMLElement), extensions: this.#extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another text, with an empty undo history. This does not count as an edit. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text, as an edit that can be undone. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  /** Edits only the parts that differ from `text`, so the cursor and the view keep their places. */
  patch(text: string): void {
    const changes = diff(this.text, text, { timeout: DIFF_TIMEOUT_MS }).map((change) => ({
      from: change.fromA,
      to: change.toA,
      insert: text.slice(change.fromB, change.toB),
    }));
    this.view.dispatch({ changes });
  }
}

export function onEdit(listener: (text: Text) => void): Extension {
  return EditorView.updateListener.of((update) => update.docChanged && listener(update.state.doc));
}
