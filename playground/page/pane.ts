// A pane of text. CodeMirror draws only the lines in view, so a long input or output stays quick.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { byId } from "./dom.ts";

export class Pane {
  readonly view: EditorView;
  readonly #extensions: Extension;

  /** The pane fills the element of this id, and is labelled by that of `ID-label`. */
  constructor(id: string, extensions: Extension) {
    this.#extensions = [
      extensions,
      history(),
      drawSelection(),
      highlightSpecialChars(),
      // The page's own Ctrl-Enter comes first.
      keymap.of([{ key: "Mod-Enter", run: () => true }]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-labelledby": `${id}-label` }),
    ];
    this.view = new EditorView({ parent: byId(id, HTMLElement), extensions: this.#extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another text. It is no edit, and cannot be undone. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text, as an edit that can be undone. */
  replace(text: string): void {
    const { doc, selection } = this.view.state;
    const insert = this.view.state.toText(text);
    const line = insert.line(Math.min(doc.lineAt(selection.main.head).number, insert.lines));
    this.view.dispatch({
      changes: { from: 0, to: doc.length, insert },
      selection: { anchor: line.to },
    });
  }
}

export function onEdit(listener: () => void): Extension {
  return EditorView.updateListener.of((update) => update.docChanged && listener());
}
