// Holds the interpreter, away from the page's own thread. A worker either runs one script, or
// answers the editor's questions.

import * as jactl from "../generated/jactl.js";
import type { Ending, Questions, Reply, Request } from "./messages.ts";
import type { Program } from "./program.ts";

/** How long output is gathered before it is sent, so that a flood cannot swamp the page. */
const GATHERING_MS = 30;

/** A browser's own stack is small, and cannot be made larger. */
const DEEPEST_CALL = 1000;

const reply = (message: Reply): void => postMessage(message);

let gathered = "";
let lastSent = -GATHERING_MS;

/** What `interpreter/browser.rs` calls. */
const jactlHost = {
  write(text: string): void {
    gathered += text;
  },
  sendOutput(isUrgent: boolean): void {
    if (gathered === "" || (!isUrgent && performance.now() - lastSent < GATHERING_MS)) return;
    reply({ kind: "output", text: gathered });
    [gathered, lastSent] = ["", performance.now()];
  },
  sleep(milliseconds: number): void {
    // Only shared memory can be waited on, and this is the kind that any page may make.
    const { buffer } = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
    Atomics.wait(new Int32Array(buffer), 0, 0, milliseconds);
  },
  deepestCall: (): number => DEEPEST_CALL,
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
  decode: jactl.decode,
};

function run({ script, input, mode }: Program): void {
  const start = performance.now();
  let ending: Ending;
  try {
    ending = JSON.parse(jactl.run(script, input, mode));
  } catch (crash) {
    ending = { status: 1, error: explain(crash) };
  }
  jactlHost.sendOutput(true);
  reply({ kind: "end", ending, milliseconds: performance.now() - start });
}

/** The browser may run out of stack or memory before the interpreter's own limits are reached. */
function explain(crash: unknown): string {
  if (/call stack|recursion/i.test(String(crash))) {
    return (
      "error: calls or data nest more deeply than this browser can follow, which is the limit\n" +
      "  = help: a recursive function needs a case in which it does not call itself"
    );
  }
  return `error: the interpreter stopped, most likely for want of memory\n  = note: ${crash}`;
}

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  switch (request.kind) {
    case "start":
      jactl.initSync({ module: request.module });
      break;
    case "run":
      run(request.program);
      break;
    case "ask": {
      const answer: unknown = Reflect.apply(answers[request.question], null, request.args);
      reply({ kind: "answer", answer });
    }
  }
});
