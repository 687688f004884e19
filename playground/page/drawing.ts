// Recognises the text that `plot` and `chart` print, and draws it as a picture.

import { element } from "./dom.ts";

export interface PictureKind {
  /** Whether a line could be part of such a picture. */
  isRow(line: string): boolean;
  /** Whether consecutive rows form a picture, given the lines just above and below them. */
  isPicture(rows: string[], neighbours: string[]): boolean;
  draw(rows: string[]): HTMLElement;
}

const haveOneLength = (rows: string[]): boolean =>
  rows.every((it) => it.length === rows[0]?.length);

const GRID: PictureKind = {
  isRow: (line) => /^[.#]{2,}$/.test(line),
  isPicture: (rows, neighbours) =>
    rows.length > 1 &&
    haveOneLength(rows) &&
    rows.some((row) => row.includes("#")) &&
    // Rows that belong to a larger grid, such as a maze with an `S` in it, must stay aligned with it.
    !neighbours.some((line) => line.length === rows[0]?.length && /[.#].*[.#]/.test(line)),
  draw: drawGrid,
};

const BRAILLE: PictureKind = {
  isRow: (line) => /^[⠀-⣿]+$/.test(line),
  isPicture: haveOneLength,
  draw: (rows) => drawGrid(rows.flatMap(expandBraille)),
};

/** A label, a bar of block characters, and a number. */
const BAR_ROW = /^([^█-▏]*) (█*[█-▏]) +([-+]?[\d.]\S*)$/;
/** A label and then no bar, for a value that is zero or blank. */
const EMPTY_ROW = /^([^█-▏]*) () {2}(0|0\.0+|)$/;

const CHART: PictureKind = {
  isRow: (line) => BAR_ROW.test(line) || EMPTY_ROW.test(line),
  isPicture: (rows) => rows.some((row) => BAR_ROW.test(row)),
  draw: drawChart,
};

export const PICTURE_KINDS = [GRID, BRAILLE, CHART];

/** For each row of a Braille character, the bits of its left and right dots. */
const BRAILLE_BITS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
];

/** Turns one line of Braille into four rows of `#` and `.`. */
function expandBraille(line: string): string[] {
  return BRAILLE_BITS.map((bits) =>
    line.replace(/./g, (cell) =>
      bits.map((bit) => (cell.charCodeAt(0) & bit ? "#" : ".")).join(""),
    ),
  );
}

function drawGrid(rows: string[]): HTMLElement {
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  const rectangles = rows.flatMap((row, y) =>
    Array.from(
      row.matchAll(/#+/g),
      ({ index, 0: run }) => `M${index} ${y}h${run.length}v1H${index}z`,
    ),
  );
  const plot = svgElement("svg", {
    class: "plot",
    role: "img",
    "aria-label": `A plot of ${width} by ${height} points`,
    viewBox: `0 0 ${width} ${height}`,
    style: `--columns: ${width}; --rows: ${height}`,
  });
  plot.append(svgElement("path", { d: rectangles.join("") }));
  return element("div", "picture", plot);
}

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function drawChart(rows: string[]): HTMLElement {
  const bars = rows.map((row) => {
    const [, label = "", blocks = "", value = ""] =
      row.match(BAR_ROW) ?? row.match(EMPTY_ROW) ?? [];
    // The characters from U+2588 to U+258F fill from eight eighths of a column down to one.
    const eighths = [...blocks].reduce((sum, block) => sum + 0x2590 - block.charCodeAt(0), 0);
    return { label: label.trim(), value, size: value.startsWith("-") ? -eighths : eighths };
  });
  const least = bars.reduce((found, { size }) => Math.min(found, size), 0);
  const greatest = bars.reduce((found, { size }) => Math.max(found, size), 0);
  const percent = (size: number): string => `${(100 * size) / (greatest - least)}%`;

  const chart = element("div", "picture chart");
  for (const { label, value, size } of bars) {
    const fill = element("div", size < 0 ? "bar-fill is-negative" : "bar-fill");
    fill.style.marginLeft = percent(Math.min(size, 0) - least);
    fill.style.width = percent(Math.abs(size));
    chart.append(
      element("span", "", label),
      element("div", "", fill),
      element("span", "value", value),
    );
  }
  return chart;
}
