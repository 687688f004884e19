// The editor, files and the keyboard.

import assert from "node:assert/strict";
import { visit } from "./visit.ts";

visit("the script is coloured, also after an emoji", async (visitor) => {
  await visitor.write("Script", "println '🎉' if 12 // note");
  await visitor.sees("#script .number", /^12$/);
  await visitor.sees("#script .comment", /^\/\/ note$/);
});

visit("an error is underlined, and its fix can be applied", async (visitor) => {
  await visitor.write("Script", "def total = '🎉'\ntotl");
  await visitor.page.locator(".cm-lintRange-error", { hasText: /^totl$/ }).hover();
  await visitor.sees(".cm-diagnostic", "unknown name totl");
  await visitor.page.getByRole("button", { name: "Change to total" }).click();
  assert.equal(await visitor.run(), "🎉\n");
});

visit("the keys that Help names reach a quick fix", async (visitor) => {
  await visitor.write("Script", "def total = 7\ntotl\n");
  await visitor.sees(".cm-lintRange-error", "totl");
  await visitor.press("F8", "Alt+Enter");
  assert.equal(await visitor.run(), "7\n");
});

visit("a completion is chosen by the arrow keys and Enter, or by Tab", async (visitor) => {
  for (const keys of [["ArrowDown", "Enter"], ["Tab"]]) {
    await visitor.write("Script", "");
    await visitor.page.keyboard.type("'hi'.toUp");
    await visitor.sees(
      ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)",
      /^toUpperCase$/,
    );
    await visitor.press(...keys);
    assert.equal(await visitor.read("Script"), "'hi'.toUpperCase");
  }
});

visit("Enter never accepts a completion that was not chosen", async (visitor) => {
  for (const typed of ["'hi'.to", "return"]) {
    await visitor.write("Script", "");
    await visitor.page.keyboard.type(typed);
    await visitor.sees(".cm-tooltip-autocomplete", /toUpperCase|return/);
    await visitor.press("Enter");
    assert.equal(await visitor.read("Script"), `${typed}\n`);
  }
});

visit("completing inside a name replaces all of it", async (visitor) => {
  await visitor.write("Script", "'hi'.toUpXY");
  await visitor.press("ArrowLeft", "ArrowLeft", "Control+Space");
  await visitor.sees(".cm-tooltip-autocomplete", "toUpperCase");
  await visitor.press("ArrowDown");
  await visitor.sees(".cm-completionInfo", "String toUpperCase(");
  await visitor.press("Enter");
  assert.equal(await visitor.read("Script"), "'hi'.toUpperCase");
});

visit("hovering over a name shows its comment", async (visitor) => {
  await visitor.write("Script", "// Doubles it.\nint twice(int n) { n * 2 }\ntwice(2)");
  await visitor.page.locator("#script .cm-line").last().locator(".function").hover();
  await visitor.sees(".description", /int twice\(int n\).*Doubles it/);
});

visit("a new line is indented, and a closing bracket steps back", async (visitor) => {
  await visitor.write("Script", "");
  await visitor.page.keyboard.type("if (1) {\n2;\n3");
  assert.equal(await visitor.read("Script"), "if (1) {\n  2;\n  3\n}");
});

visit("Format tidies a script, and explains why it leaves a broken one", async (visitor) => {
  await visitor.write("Script", "[1,2].map{it*2}");
  await visitor.click("Format");
  await visitor.sees("#script", "[1, 2].map{ it * 2 }");
  await visitor.write("Script", "1 + )");
  await visitor.click("Format");
  await visitor.sees("#notice", "cannot be formatted");
  await visitor.write("Script", "1 + 2");
  assert.equal(await visitor.page.locator("#notice").textContent(), "");
});

visit("the editor recovers from a script too deep for the browser", async (visitor) => {
  await visitor.write("Script", `${"!".repeat(1400)}${"{".repeat(900)}1${"}".repeat(900)}`);
  await visitor.write("Script", "// fine");
  await visitor.sees("#script .comment", "fine");
});

visit("a dropped file is the input, however it was saved", async (visitor) => {
  await visitor.write("Script", "stream(nextLine).map{ it + '!' }.join()");
  const text = "\ufeffé\r\nb\r\n";
  for (const encoding of ["utf8", "utf16le"] as const) {
    await visitor.drop({ [`${encoding}.txt`]: Buffer.from(text, encoding) });
    assert.equal(await visitor.run(), "é!b!\n");
    await visitor.click("Undo");
    assert.match(await visitor.read("Input"), /^[RLUD] \d/);
  }
});

visit("a dropped file that would be misread is refused, with advice", async (visitor) => {
  await visitor.drop({ "latin1.txt": Buffer.from("café", "latin1") });
  await visitor.sees("#notice", "Save the file as UTF-8");
  await visitor.drop({ "wide.txt": Buffer.from("R 4", "utf16le") });
  await visitor.sees("#notice", "UTF-16 without a byte order mark");
  assert.match(await visitor.read("Input"), /^[RLUD] \d/);
});

visit("a chosen .jactl file is the script, and a huge file is refused", async (visitor) => {
  await visitor.chooseFile("sum.jactl", Buffer.from("1 + 2"));
  await visitor.sees("#notice", "sum.jactl is now the script");
  assert.equal(await visitor.run(), "3\n");
  await visitor.chooseFile("huge.txt", Buffer.alloc(10_000_001));
  await visitor.sees("#notice", "huge.txt is larger than the limit of 10 MB");
});

visit("the keyboard alone reaches every control, and stops a run", async (visitor) => {
  const controls = `run stop format share help presets options script script-splitter
    as-text copy-output output output-splitter choose-file input`;
  await visitor.page.locator("#menu").focus();
  for (const control of controls.split(/\s+/)) {
    await visitor.press("Escape", "Tab");
    const focused = await visitor.page.evaluate(() => document.activeElement?.closest("[id]")?.id);
    assert.equal(focused, control);
  }

  await visitor.write("Script", "while (true) {}");
  await visitor.press("ControlOrMeta+Enter", "ControlOrMeta+.");
  await visitor.sees("#status", "Stopped");
});
