// Running, stopping, and the limits.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import examples from "../generated/examples.json";
import { visit } from "./visitor.ts";

const JACTL = "../target/debug/jactl";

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

visit("every example prints what the executable prints", async (visitor) => {
  assert.ok(examples.length > 1);
  for (const { name, program } of examples) {
    const expected = execFileSync(JACTL, [`../scripts/${name}.jactl`], { input: program.input });
    await visitor.page.getByLabel("Program").selectOption(`example:${name}`);
    await visitor.sees("#status", "Finished");
    assert.equal(await visitor.read("Output"), String(expected), name);
  }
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

visit("an error keeps the output, and leads to its place", async (visitor) => {
  assert.equal(await visitor.run("println 'kept'\n'🎉'; die 'no'"), "kept\n");
  await visitor.sees("#error", /^error: no\s+--> script.jactl:2:/);
  await visitor.click("Go to line 2");
  await visitor.page.keyboard.type("0; ");
  assert.equal(await visitor.read("Script"), "println 'kept'\n'🎉'; 0; die 'no'");
});

const RUNAWAYS: Record<string, [script: string, message: RegExp]> = {
  recursion: ["def f(n) { 1 + f(n + 1) }; f(0)", /calls nest more than \d+ deep/],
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

visit("a script can edit each line", async (visitor) => {
  await visitor.write("Input", "a colour\nno hue");
  await visitor.page.getByLabel("How the script runs").selectOption("each-line-printed");
  assert.equal(await visitor.run("s/colour/color/"), "a color\nno hue\n");
});

visit("output, errors and file names are text, never HTML", async (visitor) => {
  const markup = "<b id=made>bold";
  assert.equal(await visitor.run(`println '${markup}'; die '${markup}'`), `${markup}\n`);
  await visitor.sees("#error", markup);
  await visitor.drop(markup, Buffer.from(markup));
  assert.equal(await visitor.page.locator("#made").count(), 0);
});
