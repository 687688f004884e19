// Runs the interpreter off the page's thread. A worker either runs one script, or answers the
// editor's questions. Its first message brings the compiled module, and the port for all the rest.

import * as jactl from "../generated/jactl.js";
import type { Ending, Questions, Reply, Request } from "./messages.ts";
import type { Program } from "./program.ts";

/** The first lines are sent one by one, so that Stop cannot lose any of them. */
const UNBUFFERED_LINES = 2000;
/** Later output is sent at this interval, so that a flood cannot freeze the page. */
const BUFFERING_MS = 30;

const TOO_DEEP =
  "error: calls or data nest more deeply than this browser's stack allows\n" +
  "  = help: the `jactl` executable allows 200000 calls, and would run this unless it never ends";

/** JavaScript Promise Integration, which not every browser has. */
const { promising } = WebAssembly as { promising?: (work: () => void) => () => Promise<void> };

let port: MessagePort;
const reply = (message: Reply): void => port.postMessage(message);

let buffered = "";
let linesWritten = 0;
let lastSent = -BUFFERING_MS;

/** Calls the module's `resume`: on a new stack if the browser can, and otherwise on this one. */
let resume: () => Promise<void> | void;
let hasReturned = false;
/** The promise of the innermost `resume` that crashed. Its rejection holds the cause. */
let crashed: Promise<void> | void;

/** The functions that `interpreter/browser.rs` and `interpreter/stacks.rs` import. */
const jactlHost = {
  write(text: string): void {
    buffered += text;
    if (text.endsWith("\n") && linesWritten++ < UNBUFFERED_LINES) jactlHost.sendOutput(true);
  },
  sendOutput(isUrgent: boolean): void {
    if (buffered === "" || (!isUrgent && performance.now() - lastSent < BUFFERING_MS)) return;
    reply({ kind: "output", text: buffered });
    [buffered, lastSent] = ["", performance.now()];
  },
  sleep(milliseconds: number): void {
    // Atomics.wait needs shared memory, and only WebAssembly's is allowed without special headers.
    const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    Atomics.wait(new Int32Array(buffer), 0, 0, milliseconds);
  },
  resumeOnNewStack(): void {
    const outcome = resume();
    if (!hasReturned) {
      crashed ??= outcome;
      outcome?.catch(() => {});
      throw new Error("a call on another stack crashed");
    }
    hasReturned = false;
  },
  markReturned(): void {
    hasReturned = true;
  },
  timeZone: (): string => Intl.DateTimeFormat().resolvedOptions().timeZone,
  random: (): bigint => crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n,
};
Object.assign(globalThis, { jactlHost });

const answers: Questions = {
  colours: (...args) => JSON.parse(jactl.colours(...args)),
  problems: (...args) => JSON.parse(jactl.problems(...args)),
  completions: (...args) => JSON.parse(jactl.completions(...args)),
  hover: (...args) => JSON.parse(jactl.hover(...args)),
  format: (script) => JSON.parse(jactl.format(script)),
  decode: (bytes) => jactl.decode(bytes) ?? null,
};

async function run({ script, input, options }: Program): Promise<void> {
  const start = performance.now();
  let outcome: Omit<Ending, "milliseconds">;
  try {
    outcome = JSON.parse(jactl.run(script, input, options));
  } catch (thrown) {
    const cause: unknown = crashed ? await crashed.catch((error) => error) : thrown;
    outcome = { status: 1, error: explainCrash(cause) };
  }
  jactlHost.sendOutput(true);
  reply({ kind: "end", ending: { ...outcome, milliseconds: performance.now() - start } });
}

/** The browser may run out of stack or memory before the interpreter reaches its own limits. */
function explainCrash(cause: unknown): string {
  if (/call stack|recursion/i.test(String(cause))) return TOO_DEEP;
  return `error: the interpreter crashed, probably because it ran out of memory\n  = note: ${cause}`;
}

function handle({ data: request }: MessageEvent<Request>): void {
  if (request.kind === "run") return void run(request.program);
  const answer: unknown = Reflect.apply(answers[request.question], null, request.args);
  reply({ kind: "answer", answer });
}

addEventListener("message", ({ data: module, ports }: MessageEvent<WebAssembly.Module>) => {
  const exports = jactl.initSync({ module });
  resume = promising?.(exports.resume) ?? exports.resume;
  [port] = ports as [MessagePort];
  port.onmessage = handle;
  reply({ kind: "started" });
});
