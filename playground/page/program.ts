// What the page runs, and the one stored form in which both links and drafts keep it.

const MODES = ["once", "each-line", "each-line-printed"] as const;
export type Mode = (typeof MODES)[number];

export interface Program {
  script: string;
  input: string;
  mode: Mode;
}

export interface Example {
  name: string;
  program: Program;
}

/** The program in data that came from outside, or `undefined` if it holds none. */
export function asProgram(data: unknown): Program | undefined {
  const { script, input, mode: name } = Object(data) as Record<string, unknown>;
  const mode = MODES.find((known) => known === name);
  if (typeof script !== "string" || typeof input !== "string" || !mode) return undefined;
  return { script, input, mode };
}
