// The page's side of the workers: a new worker for each run, and one that answers the editor.

import type { Ending, Questions, Reply, Request } from "./messages.ts";
import type { Program } from "./program.ts";

/** Compiled once and shared by every worker. It is forgotten after a failure, to allow a retry. */
let module: Promise<WebAssembly.Module> | undefined;
let onLoad: (hasLoaded: boolean) => void = () => {};

/** Reports the outcome of each attempt to start a worker. */
export function watchLoading(listener: typeof onLoad): void {
  onLoad = listener;
}

async function download(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await (await fetch("jactl_bg.wasm")).arrayBuffer());
}

/** A worker that queues requests until the interpreter has loaded. */
class InterpreterWorker {
  onReply: (reply: Reply) => void = () => {};
  onFailure: (hadStarted: boolean) => void = () => {};
  state: "loading" | "started" | "ended" = "loading";
  readonly #worker = new Worker("worker.js", { type: "module" });
  /** Unlike the worker's own port, this still delivers what was sent before `terminate()`. */
  readonly #channel = new MessageChannel();

  constructor() {
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#fail();
    };
    this.#channel.port1.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if (reply.kind === "started" && this.state === "loading") {
        this.state = "started";
        onLoad(true);
      }
      this.onReply(reply);
    };
    module ??= download();
    module.then(
      (compiled) => this.#worker.postMessage(compiled, [this.#channel.port2]),
      () => this.#fail(),
    );
  }

  send(request: Request): void {
    this.#channel.port1.postMessage(request);
  }

  end(): void {
    this.state = "ended";
    this.#worker.terminate();
  }

  #fail(): void {
    if (this.state === "ended") return;
    const hadStarted = this.state === "started";
    this.end();
    if (!hadStarted) {
      module = undefined;
      onLoad(false);
    }
    this.onFailure(hadStarted);
  }
}

export interface RunListener {
  onStart(): void;
  /** This may still be called just after the run is stopped, with text printed before then. */
  onOutput(text: string): void;
  /** There is no ending if the interpreter could not be loaded. */
  onEnd(ending?: Ending): void;
}

/** The worker for the next run, started in advance. */
let spare = new InterpreterWorker();

/** Starts a run, and returns the function that stops it. */
export function run(program: Program, listener: RunListener): () => void {
  const worker = spare.state === "ended" ? new InterpreterWorker() : spare;
  spare = new InterpreterWorker();
  worker.onFailure = () => listener.onEnd();
  worker.onReply = (reply) => {
    if (reply.kind === "output") listener.onOutput(reply.text);
    if (worker.state === "ended") return;
    if (reply.kind === "started") listener.onStart();
    if (reply.kind === "end") {
      worker.end();
      listener.onEnd(reply.ending);
    }
  };
  if (worker.state === "started") listener.onStart();
  worker.send({ kind: "run", program });
  return () => worker.end();
}

let analyser: InterpreterWorker | undefined;
/** The callbacks for the analyser's answers, in the order of the questions. */
const waiting: ((answer: unknown) => void)[] = [];

function startAnalyser(): InterpreterWorker {
  const worker = new InterpreterWorker();
  worker.onReply = (reply) => {
    if (reply.kind === "answer" && worker === analyser) waiting.shift()?.(reply.answer);
  };
  worker.onFailure = () => {
    analyser = undefined;
    for (const resolve of waiting.splice(0)) resolve(undefined);
  };
  return worker;
}

/**
 * Resolves to `undefined` if the interpreter could not be loaded, or crashed, as it can on a very
 * deeply nested script. The next question then starts a new worker.
 */
export function ask<Name extends keyof Questions>(
  question: Name,
  ...args: Parameters<Questions[Name]>
): Promise<ReturnType<Questions[Name]> | undefined> {
  analyser ??= startAnalyser();
  analyser.send({ kind: "ask", question, args });
  return new Promise((resolve) => waiting.push(resolve as (answer: unknown) => void));
}
