// Pictures, errors, scrolling and the sizes of the panes, on a desktop and on phones.

import assert from "node:assert/strict";
import { visit, visitInChromium } from "./visit.ts";

visit("a large plot is drawn to fit, above its answers, and can be copied", async (visitor) => {
  for (const [size, text] of [
    [60, /^#\.{59}\n/],
    [500, /^[⠁-⣿]+⠀{90,}\n/],
  ] as const) {
    const script = `println ${size}.map{ [it, it] }.plot(); println 'answer'`;
    assert.match(await visitor.run(script), text);
    const [pane, picture] = [await visitor.box("#output"), await visitor.box("#output .plot")];
    const answer = await visitor.box("#output .cm-line:has-text('answer')");
    assert.ok(picture.width > 200 && Math.abs(picture.width - picture.height) < 10);
    assert.ok(picture.top >= pane.top && picture.right <= pane.right);
    assert.ok(answer.bottom <= pane.bottom);
  }
  await visitor.click("As text");
  await visitor.sees("#output .cm-line", /^[⠀-⣿]{100}$/);
});

visit("a chart is drawn as bars, and its labels stay text", async (visitor) => {
  const printed = await visitor.run(
    "println(['<b id=made>':10, half:5, none:0].chart()); 'Sum 15'",
  );
  assert.match(printed, /^<b id=made> .*█/);
  await visitor.sees("#output .chart", /^<b id=made>10half5none0$/);
  const widths = await visitor.page
    .locator("#output .chart .bar-fill")
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  const [whole = 0, half = 0, none] = widths;
  assert.ok(whole > 100 && Math.abs(whole - 2 * half) < 4 && none === 0, String(widths));
  assert.equal(await visitor.page.locator("#made").count(), 0);
});

visit("a grid that has other characters stays text", async (visitor) => {
  await visitor.run("println '####\\n#..#\\n#S.#\\n#..#\\n####'");
  assert.equal(await visitor.page.locator("#output .plot").count(), 0);
});

visit("the carets of an error stay under their text, and in view", async (visitor) => {
  await visitor.run(`println '${"wide ".repeat(16)}' + nope`);
  const [panel, carets] = [await visitor.box("#failure"), await visitor.box(".carets")];
  assert.ok(carets.left > panel.left && carets.right < panel.right);
  const nameLeft = await visitor.page.locator(".excerpt").evaluate(({ firstChild }) => {
    const name = new Range();
    name.setStart(firstChild as Node, firstChild?.textContent?.indexOf("nope") ?? 0);
    name.collapse(true);
    return name.getBoundingClientRect().left;
  });
  assert.ok(Math.abs(nameLeft - carets.left) < 2);
});

visit("the output follows a run that starts with a screenful", async (visitor) => {
  await visitor.write(
    "Script",
    "500.each{ println it }; sleep(700); println 'late'; sleep(600000)",
  );
  await visitor.click("Run");
  // CodeMirror renders only the lines near the view.
  await visitor.sees("#output .cm-line", "late");
});

visit("the panes can be resized by dragging and by keys", async (visitor) => {
  const { mouse } = visitor.page;
  const handle = await visitor.box("#script-splitter");
  await mouse.move(Math.round(handle.x + 4), 300);
  await mouse.down();
  await mouse.move(400, 300);
  await mouse.up();
  assert.ok(Math.abs((await visitor.box("#script-pane")).right - 400) < 5);

  const before = await visitor.box("#input-pane");
  await visitor.page.locator("#output-splitter").focus();
  await visitor.press("ArrowUp");
  assert.ok((await visitor.box("#input-pane")).height > before.height + 20);
});

visit("Format keeps the cursor and the view in place", async (visitor) => {
  const lines = Array.from({ length: 300 }, (_, at) => `def v${at}=${at}`);
  await visitor.write("Script", lines.join("\n"));
  await visitor.press("ArrowUp", "Home", "ControlOrMeta+s");
  await visitor.sees("#script .cm-activeLine", "def v298 = 298");
  const [pane, line] = [await visitor.box("#script"), await visitor.box("#script .cm-activeLine")];
  assert.ok(line.top > pane.top && line.bottom < pane.bottom);
});

visitInChromium(
  "the page fits an upright phone, in the dark",
  async (visitor) => {
    const { page } = visitor;
    await visitor.write("Script", "");
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 320);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(background, "rgb(17, 20, 24)");

    await page.keyboard.type("'hi'.to");
    await visitor.sees(".cm-tooltip-autocomplete", "toUpperCase");
    await visitor.press("ArrowDown");
    await page.waitForSelector(".cm-completionInfo[style*='width']");
    const list = await visitor.box(".cm-tooltip-autocomplete > ul");
    const description = await visitor.box(".cm-completionInfo");
    assert.ok(description.top >= list.bottom || description.bottom <= list.top);
    assert.ok(description.left >= -2 && description.right <= 321);
  },
  { viewport: { width: 320, height: 640 }, colorScheme: "dark" },
);

visit(
  "every pane has room on a phone held sideways",
  async (visitor) => {
    for (const pane of ["#script", "#output", "#input"]) {
      const { height, bottom } = await visitor.box(pane);
      assert.ok(height >= 75 && bottom <= 360, `${pane} is ${height} high`);
    }
  },
  { viewport: { width: 844, height: 360 } },
);
