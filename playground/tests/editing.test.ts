// The editor, files, the keyboard and the layout.

import assert from "node:assert/strict";
import { visit } from "./visitor.ts";

visit("the script is coloured, also after an emoji", async (visitor) => {
  await visitor.write("Script", "println '🎉' if 12 // note");
  await visitor.sees("#script .number", /^12$/);
  await visitor.sees("#script .comment", /^\/\/ note$/);
});

visit("a mistake is underlined, and its fix can be applied", async (visitor) => {
  await visitor.write("Script", "def total = '🎉'\ntotl");
  await visitor.page.locator(".cm-lintRange-error", { hasText: /^totl$/ }).hover();
  await visitor.sees(".cm-diagnostic", "unknown name totl");
  await visitor.page.getByRole("button", { name: "Change to total" }).click();
  assert.equal(await visitor.run(), "🎉\n");
});

visit("a method is completed, with its description", async (visitor) => {
  await visitor.write("Script", "");
  await visitor.page.keyboard.type("'hi'.toUp");
  await visitor.sees(".cm-completionInfo", "String toUpperCase(");
  // A completion that has only just appeared does not take a key.
  await visitor.page.waitForTimeout(200);
  await visitor.page.keyboard.press("Tab");
  await visitor.page.keyboard.type("()");
  assert.equal(await visitor.run(), "HI\n");
});

visit("the pointer on a name shows its comment", async (visitor) => {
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
    await visitor.drop(`${encoding}.txt`, Buffer.from(text, encoding));
    assert.equal(await visitor.run(), "é!b!\n");
    await visitor.click("Undo");
    assert.match(await visitor.read("Input"), /^[RLUD] \d/);
  }
});

visit("a dropped file in an old encoding says how to mend it", async (visitor) => {
  await visitor.drop("latin1.txt", Buffer.from("café", "latin1"));
  await visitor.sees("#notice", "Save the file as UTF-8");
});

visit("a chosen file of Jactl is the script, and a vast file is refused", async (visitor) => {
  await visitor.chooseFile("sum.jactl", Buffer.from("1 + 2"));
  await visitor.sees("#notice", "sum.jactl is now the script");
  assert.equal(await visitor.run(), "3\n");
  await visitor.chooseFile("vast.txt", Buffer.alloc(10_000_001));
  await visitor.sees("#notice", "vast.txt is larger than the limit of 10 MB");
});

visit("the keyboard alone reaches every control, and stops a run", async ({ page }) => {
  const reached: string[] = [];
  for (let count = 0; count < 12; count++) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    const focus = page.locator(":focus");
    reached.push(await focus.evaluate((it) => it.id || (it.closest(".text")?.id ?? "")));
  }
  const controls =
    "menu run stop format share help mode script copy-output output choose-file input";
  assert.equal(reached.join(" "), controls);

  await page.locator("#script .cm-content").fill("while (true) {}");
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.keyboard.press("ControlOrMeta+.");
  assert.equal(await page.locator("#status").textContent(), "Stopped");
});

visit(
  "it fits a phone, in the dark",
  async ({ page }) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(background, "rgb(17, 20, 24)");
  },
  { viewport: { width: 320, height: 640 }, colorScheme: "dark" },
);
