// A program is everything that one run needs. Links and drafts both store one.

export interface Program {
  script: string;
  input: string;
  /** As they are written on the command line, such as `--csv -p`. The interpreter parses them. */
  options: string;
}

export interface Example {
  name: string;
  program: Program;
}

/** Version 1 of links and drafts stored one of these modes in place of options. */
const OPTIONS_OF_MODE = new Map<unknown, string>([
  ["once", ""],
  ["each-line", "-n"],
  ["each-line-printed", "-p"],
]);

/** Validates JSON from a link or from storage. Returns `undefined` if it is not a program. */
export function asProgram(data: unknown): Program | undefined {
  const { script, input, options } = Object(data) as Record<string, unknown>;
  const isValid =
    typeof script === "string" && typeof input === "string" && typeof options === "string";
  return isValid ? { script, input, options } : undefined;
}

/** Validates and upgrades a version 1 program, which has `script`, `input` and `mode`. */
export function asVersion1Program(data: unknown): Program | undefined {
  const fields = Object(data) as Record<string, unknown>;
  return asProgram({ ...fields, options: OPTIONS_OF_MODE.get(fields.mode) });
}
