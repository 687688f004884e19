// Styles the lines of output that are pictures, such as those of `plot`. They stay text.

import type { Extension, Line, Range, Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const braille = (columns: number): Decoration =>
  Decoration.line({ class: "picture of-dots", attributes: { style: `--columns: ${columns}` } });
const cells = Decoration.line({ class: "picture of-cells" });
const filled = Decoration.mark({ class: "filled" });

function findPictures({ state: { doc }, viewport }: EditorView): DecorationSet {
  const found: Range<Decoration>[] = [];
  for (const lines of blocks(doc, viewport)) {
    if (lines.every(({ text }) => /^[⠀-⣿]+$/.test(text))) {
      found.push(...lines.map(({ from, length }) => braille(length).range(from)));
    } else if (lines.length > 1 && lines.every(({ text }) => /^[.#]{2,100}$/.test(text))) {
      for (const { from, text } of lines) {
        found.push(cells.range(from));
        for (const { index, 0: run } of text.matchAll(/#+/g)) {
          found.push(filled.range(from + index, from + index + run.length));
        }
      }
    }
  }
  return Decoration.set(found, true);
}

/** The runs of lines of one length. A run is styled as a whole, or its columns would not line up. */
function blocks(doc: Text, { from, to }: EditorView["viewport"]): Line[][] {
  const found: Line[][] = [];
  for (let number = doc.lineAt(from).number; number <= doc.lineAt(to).number; number++) {
    const [line, last] = [doc.line(number), found.at(-1)];
    if (last?.[0]?.length === line.length) last.push(line);
    else found.push([line]);
  }
  return found;
}

export const pictures: Extension = EditorView.decorations.of(findPictures);
