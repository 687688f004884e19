// Finds the one-liners of docs/cookbook.md, and records what the executable prints for each.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Program } from "../page/program.ts";

export const JACTL = resolve("../target/debug/jactl");

/** Stands in for `jactl`, so that the shell does the parsing of each command. */
const RECORDER = `jactl() { printf '%s\\0' "$@" > .arguments; tee .stdin | "${JACTL}" "$@" 2>&1 | tee .printed; }`;

/** Matches a command that needs files other than one input in UTF-8. */
const NEEDS_FILES =
  /--in-place|--encoding|--lossy|\.gz\b|\b(listFiles|readFile|readLines|writeFile|appendFile|fileName|env)\(/;

export interface RecordedRun extends Program {
  printed: string;
}

export function cookbookRuns(): RecordedRun[] {
  const commands = readFileSync("../docs/cookbook.md", "utf8").match(/(?<=^\$ )[^#].*/gm) ?? [];
  const directory = mkdtempSync(join(tmpdir(), "cookbook-"));
  try {
    return commands.flatMap((command) => record(command, directory) ?? []);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** Runs any command, since later ones may need the files that it makes. */
function record(command: string, directory: string): RecordedRun | undefined {
  const exists = (name: string): boolean => name !== "" && existsSync(join(directory, name));
  const read = (name: string): string => readFileSync(join(directory, name), "utf8");
  rmSync(join(directory, ".arguments"), { force: true });
  spawnSync("sh", ["-c", `${RECORDER}\n${command}`], { cwd: directory, input: "" });
  if (!exists(".arguments") || NEEDS_FILES.test(command)) return undefined;

  const words = read(".arguments").split("\0").slice(0, -1);
  const at = words.findIndex((word) => /^-[anp]*e$/.test(word));
  if (at < 0) return undefined;
  // `-pe SCRIPT` leaves `-p` among the options.
  const [flags = "", script = ""] = words.splice(at, 2);
  if (flags !== "-e") words.splice(at, 0, flags.slice(0, -1));
  const files = words.slice(at).filter(exists);
  if (files.length > 1) return undefined;

  const options = words.filter((word) => word !== files[0]).map((word) => `'${word}'`);
  const [input, printed] = [read(files[0] ?? ".stdin"), read(".printed")];
  return { script, input, options: options.join(" "), printed };
}
