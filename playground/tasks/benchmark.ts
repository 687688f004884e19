// Measures what a keystroke costs while the input is 5 MB, in Chromium.
//
// The figure is the CPU time of the page's thread, including layout and painting, so it depends
// little on what else the machine is doing.

import { browser, shutDown } from "../tests/browser.ts";
import { Visitor } from "../tests/visitor.ts";

const KEYS = "def total = 12 + 345 * total // the keys that the benchmark types";
const INPUTS = {
  "100,000 lines": `${"x".repeat(49)}\n`.repeat(100_000),
  "one line": "1234,".repeat(1_000_000),
};

const visitor = new Visitor(await browser.newPage());
const devTools = await visitor.page.context().newCDPSession(visitor.page);
await devTools.send("Performance.enable", { timeDomain: "threadTicks" });

/** Returns the milliseconds that the page's thread works during `action` and a wait after it. */
async function cost(action: () => Promise<void>, waitMs: number): Promise<number> {
  const busySeconds = async (): Promise<number> => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN;
  };
  const before = await busySeconds();
  await action();
  await visitor.page.waitForTimeout(waitMs);
  return 1000 * ((await busySeconds()) - before);
}

for (const [shape, input] of Object.entries(INPUTS)) {
  await visitor.startAfresh();
  await visitor.drop({ "input.txt": input });
  await visitor.page.waitForTimeout(2000);
  for (const pane of ["Script", "Input"] as const) {
    await visitor.pane(pane).focus();
    await visitor.press("ControlOrMeta+End");
    const costs: number[] = [];
    for (const key of KEYS) costs.push(await cost(() => visitor.page.keyboard.type(key), 50));
    const pause = await cost(async () => {}, 1500);
    costs.sort((a, b) => a - b);
    const [median, worst] = [costs[costs.length >> 1], costs.at(-1)].map((it) => it?.toFixed(0));
    console.log(
      `${shape}, typing in ${pane}: median ${median} ms, worst ${worst} ms,`,
      `${pause.toFixed(0)} ms in the pause afterwards`,
    );
  }
}
await shutDown();
