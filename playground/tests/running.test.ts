// Running, stopping, the limits, and what the page says about a run.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { visit, visitInChromium } from "./visit.ts";

test("the whole download is under 2.5 MB gzipped", (context) => {
  const sizes = readdirSync("dist").map((file) => gzipSync(readFileSync(`dist/${file}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${total} bytes`);
  assert.ok(total < 2_500_000);
});

visit("it opens on the rope, with both answers and a picture", async (visitor) => {
  const output = await visitor.read("Output");
  assert.match(output, /Part 1: \d+\nPart 2: \d+\n/);
  assert.match(output, /([ .#⠀-⣿]+\n){8}/);
});

visit("an endless loop shows its output as it goes, and can be stopped", async (visitor) => {
  await visitor.write("Script", "println 'one'; sleep(5); println 'two'; while (true) {}");
  await visitor.click("Run");
  await visitor.sees("#output", "two");
  await visitor.click("Stop");
  await visitor.sees("#status", "Stopped");
  assert.equal(await visitor.read("Output"), "one\ntwo\n");
  assert.equal(await visitor.run("6 * 7"), "42\n");
});

visit("Stop keeps the lines that were still on their way to the page", async (visitor) => {
  await visitor.write("Script", "println 'go'; sleep(300); 10.each{ println it }; while (true) {}");
  await visitor.click("Run");
  await visitor.sees("#output", "go");
  // The page is kept busy, so it cannot receive the lines before it stops the worker.
  await visitor.page.locator("#stop").evaluate((stop: HTMLElement) => {
    for (const end = Date.now() + 3000; Date.now() < end; );
    stop.click();
  });
  await visitor.sees("#output", "go0123456789");
  await visitor.sees("#status", "Stopped");
});

visit("output is marked when the input, the options or the script change", async (visitor) => {
  const changes = [
    () => visitor.drop({ "moves.txt": "R 4" }),
    () => visitor.page.locator("#options").fill("--wrap"),
    () => visitor.write("Script", "1"),
  ];
  for (const change of changes) {
    await change();
    await visitor.sees(".is-stale #status", "Out of date");
    await visitor.run();
    assert.equal(await visitor.page.locator(".is-stale").count(), 0);
  }
});

for (const file of ["jactl_bg.wasm", "worker.js"]) {
  visitInChromium(
    `a failure to load ${file} is shown, and can be retried`,
    async (visitor) => {
      const profile = visitor.page.context();
      await profile.route(`**/${file}`, (route) => route.fulfill({ status: 503 }));
      await visitor.page.reload();
      await visitor.sees("#load-failure", "could not be loaded");
      await visitor.sees("#status", "Could not run");
      await profile.unrouteAll();
      await visitor.click("Try again");
      await visitor.sees("#status", "Finished");
      await visitor.sees("#script .comment", "rope");
      assert.ok(await visitor.page.locator("#load-failure").isHidden());
    },
    {},
  );
}

visitInChromium("Copy copies the error too, and never empties the clipboard", async (visitor) => {
  await visitor.run("print 'before'; die 'why'");
  await visitor.click("Copy");
  await visitor.sees("#notice", "The output is copied");
  await visitor.run("");
  await visitor.click("Copy");
  await visitor.sees("#notice", "no output to copy");
  assert.match(await visitor.clipboard(), /^before\nerror: why/);
});

const FLOOD_FILL = `
def seen = [:]
def fill(x, y) {
  if (x < 0 || y < 0 || x >= 250 || y >= 200 || seen[[x, y]]) return 0
  seen[[x, y]] = true
  1 + fill(x + 1, y) + fill(x - 1, y) + fill(x, y + 1) + fill(x, y - 1)
}
fill(0, 0)`;

visit("recursion reaches 50,000 calls, or the message blames the browser", async (visitor) => {
  const canSwitchStacks = await visitor.page.evaluate(() => "promising" in WebAssembly);
  const scripts = [
    FLOOD_FILL,
    "int f(int n) { n == 0 ? 0 : 1 + f(n - 1) }; f(50000)",
    "def f(n) { n == 0 ? 0 : [n].map{ 2 + f(it - 1) }.sum() }; f(25000)",
    "class A { def f(n) { for (i in 1) { if (n) return f(n - 1) + 1 }; 0 } }; new A().f(50000)",
  ];
  for (const script of scripts) {
    const printed = await visitor.run(script);
    if (canSwitchStacks) assert.equal(printed, "50000\n", script);
    else await visitor.sees("#error", "this browser's stack");
  }
});

visitInChromium(
  "in a browser that cannot switch stacks, deep recursion points to the executable",
  async (visitor) => {
    const body = `delete WebAssembly.promising; ${readFileSync("dist/worker.js")}`;
    const worker = { body, contentType: "text/javascript" };
    await visitor.page.context().route("**/worker.js", (route) => route.fulfill(worker));
    await visitor.page.reload();
    await visitor.sees("#status", "Finished");
    await visitor.run(FLOOD_FILL);
    await visitor.sees("#error", /this browser's stack.*\s.*executable/);
  },
  {},
);

visit("an error keeps the output, and leads to its place", async (visitor) => {
  assert.equal(await visitor.run("println 'kept'\n'🎉'; die 'no'"), "kept\n");
  await visitor.sees("#error", /^error: no\s+--> script.jactl:2:/);
  await visitor.click("Go to line 2");
  await visitor.page.keyboard.type("0; ");
  assert.equal(await visitor.read("Script"), "println 'kept'\n'🎉'; 0; die 'no'");
});

const RUNAWAYS: Record<string, [script: string, message: RegExp]> = {
  recursion: ["def f(n) { 1 + f(n + 1) }; f(0)", /calls .*nest more/],
  "recursion through built-ins": [
    "def f(n) { [n].map{ f(it + 1) }.sum() }; f(0)",
    /calls .*nest more/,
  ],
  "nesting of data": ["def a = [1], b = [1]; a.add(a); b.add(b); a == b", /data .*nest/],
  output: ["while (true) println 'y'", /cut off at the limit of 1000000 bytes/],
  memory: ["def all = []; while (true) all <<= 'x' * 100000", /memory limit of 512 MiB/],
  "growth of one value": ["def s = 'x'; while (true) s += s", /limit .* MiB/],
};
for (const [name, [script, message]] of Object.entries(RUNAWAYS)) {
  visit(`endless ${name} ends in a message, and the next run works`, async (visitor) => {
    assert.match(await visitor.run(`println 'kept'; ${script}`), /^kept\n/);
    await visitor.sees("#error", message);
    assert.equal(await visitor.run("6 * 7"), "42\n");
  });
}

visit("a script cannot reach files", async (visitor) => {
  await visitor.run("readFile('index.html')");
  await visitor.sees("#error", "sandbox");
});

visit("a script may exit with a status", async (visitor) => {
  assert.equal(await visitor.run("println 1; eprintln('oops'); exit(3)"), "1\noops\n");
  await visitor.sees("#status", "Exited with status 3");
});

visit(
  "the clock, the time zone and the random numbers are the browser's",
  async (visitor) => {
    const script =
      "def t = timestamp(); sleep(50); [timestamp() - t >= 45, ZoneId.systemDefault()]";
    assert.equal(await visitor.run(script), "[true, Asia/Tokyo]\n");
    assert.notEqual(await visitor.run("uuid()"), await visitor.run());
  },
  { timezoneId: "Asia/Tokyo" },
);

visit("output, errors and file names are text, never HTML", async (visitor) => {
  const markup = "<b id=made>bold";
  assert.equal(await visitor.run(`println '${markup}'; die '${markup}'`), `${markup}\n`);
  await visitor.sees("#error", markup);
  await visitor.drop({ [markup]: markup });
  assert.equal(await visitor.page.locator("#made").count(), 0);
});
