// The messages between the page and its workers. Positions are in UTF-16 units.

import type { Program } from "./program.ts";

export interface Range {
  from: number;
  to: number;
}

export interface Problem {
  range: Range;
  isError: boolean;
  message: string;
  hints: string[];
  /** The range of a misspelt name, and the name that was probably meant. */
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

/** A line and a column, both counted from 1, or `null` for an error with no place in the script. */
export type Place = [number, number] | null;

/** How a run ended. */
export interface Ending {
  status: number;
  error?: string;
  place?: Place;
  milliseconds: number;
}

/** The questions that a worker answers, none of which runs the script. */
export interface Questions {
  colours(script: string, options: string): { range: Range; colour: string }[];
  problems(script: string, options: string): Problem[];
  completions(script: string, options: string, cursor: number): Completions;
  hover(
    script: string,
    options: string,
    cursor: number,
  ): { range: Range; description: Description } | null;
  format(script: string): { text: string } | { refusal: string; place?: Place };
  /** Returns `null` for bytes that are not valid text. */
  decode(bytes: Uint8Array): string | null;
}

export type Request =
  { kind: "run"; program: Program } | { kind: "ask"; question: keyof Questions; args: unknown[] };

export type Reply =
  | { kind: "started" }
  | { kind: "output"; text: string }
  | { kind: "end"; ending: Ending }
  | { kind: "answer"; answer: unknown };
