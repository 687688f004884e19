// Completes a launch configuration, so that F5 needs no launch.json.

import { existsSync } from "node:fs";
import { dirname, format, parse, resolve } from "node:path";
import type { DebugConfiguration } from "vscode";

/** Without a launch.json, VS Code passes a configuration that has no `request`. */
export function forOpenScript(given: Partial<DebugConfiguration>): DebugConfiguration {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: VS Code substitutes this variable.
  const program: string = "${file}";
  return { type: "jactl", request: "launch", name: "Debug the open script", program, ...given };
}

/**
 * Runs a script as `jactl --test` does: in its own directory, with NAME.txt as its input. Paths in
 * the configuration are relative to the workspace folder.
 */
export function withDefaults(given: DebugConfiguration, folder: string = "."): DebugConfiguration {
  const absolute = (path?: string): string | undefined => path && resolve(folder, path);
  const program: string = resolve(folder, given.program);
  const { dir, name } = parse(program);
  const beside: string = format({ dir, name, ext: ".txt" });
  const input = absolute(given.input) ?? (existsSync(beside) ? beside : undefined);
  return { ...given, program, input, cwd: absolute(given.cwd) ?? dirname(program) };
}
