// The page prints what the executable prints, under the same options.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import examples from "../generated/examples.json";
import { cookbookRuns, JACTL } from "./cookbook.ts";
import { visit } from "./visit.ts";

visit("every example prints what the executable prints", async (visitor) => {
  assert.ok(examples.length > 1);
  for (const { name, program } of examples) {
    const expected = execFileSync(JACTL, [`../scripts/${name}.jactl`], { input: program.input });
    await visitor.page.locator("#menu").selectOption(`example:${name}`);
    await visitor.sees("#status", "Finished");
    assert.equal(await visitor.read("Output"), String(expected), name);
  }
});

visit("every one-liner of the cookbook prints what the executable prints", async (visitor) => {
  const runs = cookbookRuns();
  assert.ok(runs.length >= 25, `only ${runs.length} one-liners were found`);
  for (const { script, input, options, printed } of runs) {
    await visitor.page.locator("#options").fill(options);
    await visitor.write("Input", input);
    assert.equal(await visitor.run(script), printed, `jactl ${options} -e '${script}'`);
  }
});

visit("the interpreter accepts every entry in the menu of options", async (visitor) => {
  await visitor.write("Input", "");
  await visitor.write("Script", "");
  for (const preset of await visitor.page.locator("#presets option:enabled").all()) {
    const options = (await preset.getAttribute("value")) ?? "";
    await visitor.page.locator("#presets").selectOption({ value: options });
    assert.equal(await visitor.page.locator("#options").inputValue(), options);
    await visitor.run();
    assert.equal(await visitor.page.locator("#error").textContent(), "", options);
  }
});

visit("a script can state its options, and the editor follows them", async (visitor) => {
  await visitor.write("Input", "a:b");
  assert.equal(await visitor.run("// options: -F:\nprintln fields[1]"), "b\n");
  await visitor.write("Script", "// options: -F:\nprintln fields; nope()");
  await visitor.sees(".cm-lintRange-error", "nope");
  assert.equal(await visitor.page.locator(".cm-lintRange-error").count(), 1);
});

visit("overflow is an error, unless the options ask for wrapping", async (visitor) => {
  await visitor.run("int n = 2147483647; n + 1");
  await visitor.sees("#error", "overflow");
  await visitor.page.locator("#options").fill("--wrap");
  assert.equal(await visitor.run(), "-2147483648\n");
});

visit("an option that the page lacks is an error", async (visitor) => {
  await visitor.page.locator("#options").fill("--in-place");
  await visitor.run("1");
  await visitor.sees("#error", "--in-place");
});

visit("a warning is printed before the run", async (visitor) => {
  assert.match(await visitor.run("'a.b'.split('.').size()"), /^warning: /);
});
