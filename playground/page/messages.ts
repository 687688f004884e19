// What the page and its workers say to each other. Positions are in UTF-16 units.

import type { Mode, Program } from "./program.ts";

export interface Range {
  from: number;
  to: number;
}

export interface Problem {
  range: Range;
  isError: boolean;
  message: string;
  hints: string[];
  /** A misspelt name, and the one that was probably meant. */
  fix: { range: Range; insert: string } | null;
}

export interface Description {
  declaration: string;
  text: string;
  example: string;
}

export interface Completions {
  range: Range;
  items: { name: string; kind: string; description: Description }[];
}

/** A line and a column, both counted from 1, if there is a place to point to. */
export type Place = [number, number] | null;

/** How a run ended. */
export interface Ending {
  status: number;
  error?: string;
  place?: Place;
}

/** The questions that a worker answers, none of which runs the script. */
export interface Questions {
  colours(script: string, mode: Mode): { range: Range; colour: string }[];
  problems(script: string, mode: Mode): Problem[];
  completions(script: string, mode: Mode, cursor: number): Completions;
  hover(
    script: string,
    mode: Mode,
    cursor: number,
  ): { range: Range; description: Description } | null;
  format(script: string): { text: string } | { refusal: string; place?: Place };
  decode(bytes: Uint8Array): string;
}

export type Request =
  | { kind: "start"; module: WebAssembly.Module }
  | { kind: "run"; program: Program }
  | { kind: "ask"; question: keyof Questions; args: unknown[] };

export type Reply =
  | { kind: "output"; text: string }
  | { kind: "end"; ending: Ending; milliseconds: number }
  | { kind: "answer"; answer: unknown };
