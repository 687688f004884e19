// The page's side of the workers: one for each run, and one that answers the editor.

import type { Ending, Questions, Reply, Request } from "./messages.ts";
import type { Program } from "./program.ts";

/** Compiled once, and shared by every worker. */
export const compiled: Promise<WebAssembly.Module> = fetch("jactl_bg.wasm").then(async (response) =>
  WebAssembly.compile(await response.arrayBuffer()),
);

/** A worker that takes requests at once, though the interpreter may still be on its way. */
class Helper {
  readonly #worker = new Worker("worker.js", { type: "module" });

  constructor() {
    this.#post((module) => ({ kind: "start", module }));
  }

  listen(onReply: (reply: Reply) => void, onCrash: () => void): void {
    this.#worker.onmessage = (event: MessageEvent<Reply>) => onReply(event.data);
    this.#worker.onerror = onCrash;
  }

  send(request: Request): void {
    this.#post(() => request);
  }

  end(): void {
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }

  #post(request: (module: WebAssembly.Module) => Request): void {
    compiled.then(
      (module) => this.#worker.postMessage(request(module)),
      // The page tells the visitor, once.
      () => undefined,
    );
  }
}

export interface RunListener {
  onOutput(text: string): void;
  onEnd(ending: Ending, milliseconds?: number): void;
}

/** Each run has a new worker, which leaves nothing behind. The next is started ahead of time. */
let spare = new Helper();

/** Starts a run, and gives the function that stops it. */
export function run(program: Program, listener: RunListener): () => void {
  const helper = spare;
  spare = new Helper();
  const end = (ending: Ending, milliseconds?: number): void => {
    helper.end();
    listener.onEnd(ending, milliseconds);
  };
  helper.listen(
    (reply) => {
      if (reply.kind === "output") listener.onOutput(reply.text);
      if (reply.kind === "end") end(reply.ending, reply.milliseconds);
    },
    () => end({ status: 1, error: "error: the interpreter could not be started" }),
  );
  helper.send({ kind: "run", program });
  return () => helper.end();
}

/** Who waits for each answer, in the order of the questions. */
const waiting: ((answer: unknown) => void)[] = [];
let assistant = newAssistant();
let hasCrashed = false;

function newAssistant(): Helper {
  const helper = new Helper();
  helper.listen(
    (reply) => reply.kind === "answer" && waiting.shift()?.(reply.answer),
    () => {
      helper.end();
      hasCrashed = true;
      for (const resolve of waiting.splice(0)) resolve(undefined);
    },
  );
  return helper;
}

/** Gives `undefined` if the question was too much for the worker, as a vastly deep script may be. */
export function ask<Name extends keyof Questions>(
  question: Name,
  ...args: Parameters<Questions[Name]>
): Promise<ReturnType<Questions[Name]> | undefined> {
  if (hasCrashed) [assistant, hasCrashed] = [newAssistant(), false];
  assistant.send({ kind: "ask", question, args });
  return new Promise((resolve) => waiting.push(resolve as (answer: unknown) => void));
}
