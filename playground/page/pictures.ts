// Shows the plots and charts in the output as pictures. The pane's document keeps their text, so
// copying is not affected, and a button switches between the two views.

import { type Extension, type Range, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  ViewPlugin,
  WidgetType,
} from "@codemirror/view";
import { PICTURE_KINDS, type PictureKind } from "./drawing.ts";

/** A longer run of rows stays text. It could not be made out once it was scaled to fit. */
const MAX_ROWS = 2000;

class Picture extends WidgetType {
  constructor(
    readonly kind: PictureKind,
    readonly rows: string[],
  ) {
    super();
  }

  toDOM(): HTMLElement {
    return this.kind.draw(this.rows);
  }
}

interface Scan {
  pictures: DecorationSet;
  /** The first line that more output could still add to a picture. Output is only ever appended. */
  resumeAt: number;
}

function scan(doc: Text, previous: Scan): Scan {
  const found: Range<Decoration>[] = [];
  let [kind, rows]: [PictureKind | undefined, string[]] = [undefined, []];
  let [number, resumeAt] = [previous.resumeAt, previous.resumeAt];

  /** Ends the run of rows that stops just before line `number`. */
  const endRun = (): void => {
    if (!kind) return;
    const [first, last] = [number - rows.length, number - 1];
    const neighbours = [first - 1, number].filter((it) => it >= 1 && it <= doc.lines);
    const textOf = (line: number): string => doc.line(line).text;
    if (rows.length <= MAX_ROWS && kind.isPicture(rows, neighbours.map(textOf))) {
      const picture = Decoration.replace({ widget: new Picture(kind, rows), block: true });
      found.push(picture.range(doc.line(first).from, doc.line(last).to));
    }
    [kind, rows] = [undefined, []];
  };

  for (const line of doc.iterLines(number)) {
    if (!kind?.isRow(line)) {
      // The last line may be incomplete, so it does not settle the run above it.
      if (!kind || number < doc.lines) resumeAt = number;
      endRun();
      kind = PICTURE_KINDS.find((it) => it.isRow(line));
    }
    if (kind) rows.push(line);
    number++;
  }
  endRun();

  const rescanned = doc.line(previous.resumeAt).from;
  const pictures = previous.pictures.update({ filter: (from) => from < rescanned, add: found });
  return { pictures, resumeAt };
}

const scanned = StateField.define<Scan>({
  create: ({ doc }) => scan(doc, { pictures: Decoration.none, resumeAt: 1 }),
  update: (previous, { docChanged, newDoc }) => (docChanged ? scan(newDoc, previous) : previous),
});

/** `asText` is the toggle button. It is shown only while the output has a picture. */
export function pictures(asText: HTMLButtonElement): Extension {
  const button = ViewPlugin.define((view) => {
    asText.onclick = () => {
      asText.ariaPressed = String(asText.ariaPressed !== "true");
      // A change of selection makes CodeMirror compute the decorations again.
      view.dispatch({ selection: view.state.selection });
    };
    const update = (): void => {
      asText.hidden = view.state.field(scanned).pictures.size === 0;
    };
    update();
    return { update };
  });
  const decorations = EditorView.decorations.compute([scanned, "selection"], (state) =>
    asText.ariaPressed === "true" ? Decoration.none : state.field(scanned).pictures,
  );
  return [scanned, button, decorations];
}
