// No work is lost: across reloads, tabs, dropped files, Undo and full storage.
// The stored drafts are ones that visitors have, so never change them.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { HOME } from "./browser.ts";
import { visit, visitInChromium } from "./visit.ts";
import type { Visitor } from "./visitor.ts";

async function storeVersion1Drafts({ page }: Visitor): Promise<void> {
  await page.evaluate(() => {
    const program = '{"script":"nextLine() * 2","input":"ab","mode":"once"}';
    localStorage["jactl.draft.a1"] = `{"version":1,"name":"Old","savedAt":1,"program":${program}}`;
    localStorage["jactl.draft.b2"] = "{";
    const filter = '{"script":"s/a/b/","input":"aa","mode":"each-line-printed"}';
    localStorage["jactl.draft.c3"] = `{"version":1,"name":"Sed","savedAt":2,"program":${filter}}`;
  });
}

visit("version 1 drafts are migrated, and a damaged one is left alone", async (visitor) => {
  await storeVersion1Drafts(visitor);
  await visitor.page.reload();
  await visitor.choose("Old", "nextLine() * 2");
  assert.equal(await visitor.run(), "abab\n");
  assert.deepEqual(await visitor.page.evaluate(() => Object.keys(localStorage)), [
    "jactl.draft.b2",
  ]);
  await visitor.reload("nextLine() * 2");
  await visitor.choose("Sed", "s/a/b/");
  assert.equal(await visitor.run(), "ba\n");
});

visitInChromium(
  "a version 1 draft opens even if it cannot be migrated, and a failed save is marked",
  async (visitor) => {
    await storeVersion1Drafts(visitor);
    await visitor.page.addInitScript("indexedDB.open = () => { throw new Error('turned off') }");
    await visitor.page.reload();
    await visitor.choose("Old", "nextLine() * 2");
    assert.equal(await visitor.run(), "abab\n");
    await visitor.write("Script", "'only in memory'");
    await visitor.sees("#unsaved", /^Not saved$/);
    await visitor.choose("Sed", "s/a/b/");
    await visitor.choose("Old 2 (not saved)", "'only in memory'");
  },
  {},
);

visit("a version 2 draft opens", async (visitor) => {
  await visitor.page.evaluate(async () => {
    const request = indexedDB.open("jactl");
    await new Promise((done) => request.addEventListener("success", done));
    const stores = request.result.transaction(["scripts", "inputs"], "readwrite");
    const script = { id: "a1", name: "Two", savedAt: 1, script: "it *= 2", options: "-p" };
    stores.objectStore("scripts").put(script, "a1");
    stores.objectStore("inputs").put("ab", "a1");
    await new Promise((done) => stores.addEventListener("complete", done));
    request.result.close();
  });
  await visitor.page.reload();
  await visitor.choose("Two", "it *= 2");
  assert.equal(await visitor.run(), "abab\n");
});

visit("a draft survives a reload, a crash and an edit of an example", async (visitor) => {
  const mine = "def a = [1], b = [1]; a.add(a); b.add(b); a == b";
  await visitor.choose("New script", "println 'Hello'");
  await visitor.write("Input", "my input");
  await visitor.run(mine);
  await visitor.reload(mine);

  await visitor.choose("Queens", "queens");
  await visitor.write("Script", "an edit of the example");
  await visitor.reload("an edit of the example");
  await visitor.choose("My script", mine);
  assert.equal(await visitor.read("Input"), "my input");
  await visitor.choose("Queens, edited", "an edit of the example");
});

visit("a draft can be renamed", async (visitor) => {
  await visitor.write("Script", "'mine'");
  await visitor.click("Rename");
  await visitor.page.locator("#name").fill("Day <b>9");
  await visitor.press("Enter");
  await visitor.choose("Queens", "queens");
  await visitor.reload("queens");
  await visitor.choose("Day <b>9", "'mine'");
});

visit("a second tab edits a copy, and leaves the first tab's script and run", async (first) => {
  await first.write("Script", "'first'; sleep(600000)");
  await first.click("Run");
  const second = await first.newTab();
  await second.sees("#notice", "is open in another tab");
  await second.write("Script", "'second'");
  await first.page
    .locator("#menu option", { hasText: "Rope, edited 2" })
    .waitFor({ state: "attached" });
  await first.sees("#status", "Running…");
  await second.page.close();

  await first.reload("'first'");
  await first.choose("Rope, edited 2", "'second'");
  await first.choose("Rope, edited", "'first'");
});

visit("Undo of a deletion brings the draft back, and overwrites nothing", async (first) => {
  await first.write("Script", "'old'");
  const second = await first.newTab();
  await second.sees("#script", "'old'");
  await first.click("Delete");
  await first.page.locator("#menu option", { hasText: "edited" }).waitFor({ state: "detached" });
  await second.write("Script", "'newer'");
  await first.click("Undo");
  await first.reload("'old'");
  await second.reload("'newer'");
});

visit("a script and its input, dropped together, start a new draft", async (visitor) => {
  await visitor.write("Input", "my input");
  await visitor.write("Script", "'mine'");
  const files = { "twice.jactl": "nextLine() * 2", "a.txt": "a", "b.txt": "b" };
  await visitor.drop(files);
  await visitor.sees("#notice", /Not opened.*: b\.txt/);
  assert.equal(await visitor.run(), "aa\n");
  await visitor.click("Undo");
  await visitor.sees("#script", "'mine'");
  assert.equal(await visitor.read("Input"), "my input");

  await visitor.drop(files);
  await visitor.reload("nextLine() * 2");
  await visitor.choose("Rope, edited", "'mine'");
});

visit("an input of 7 MB is saved", async (visitor) => {
  await visitor.write("Script", "readInput().size()");
  await visitor.drop({ "lines.txt": "a line\n".repeat(1_000_000) });
  await visitor.choose("Queens", "queens");
  const second = await visitor.newTab();
  await second.sees("#script", "readInput().size()");
  assert.equal(await second.run(), "7000000\n");
});

visitInChromium(
  "when storage is full, a lasting mark says so and the saved input stays",
  async (visitor) => {
    const devTools = await visitor.page.context().newCDPSession(visitor.page);
    const origin = new URL(HOME).origin;
    await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1_000_000 });
    // Chromium applies the new quota only to a database that is created afterwards.
    await visitor.startAfresh();
    await visitor.write("Input", "saved input");
    await visitor.drop({ "noise.txt": randomBytes(2_000_000).toString("base64") });
    await visitor.sees("#notice", "storage is full");
    await visitor.write("Script", "'mine'");
    await visitor.sees("#unsaved", /not saved/i);

    const second = await visitor.newTab();
    await second.sees("#input", "saved input");
  },
  {},
);

visit(
  "if only the input is refused, the script is saved, until the input fits",
  async (visitor) => {
    await visitor.page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (value, key) {
        if (value === "too large") throw new DOMException("", "QuotaExceededError");
        return put.call(this, value, key);
      };
    });
    await visitor.write("Input", "too large");
    await visitor.write("Script", "'mine'");
    await visitor.sees("#unsaved", "Input not saved");
    await (await visitor.newTab()).sees("#script", "'mine'");
    await visitor.write("Input", "small");
    await visitor.page.locator("#unsaved").waitFor({ state: "hidden" });
  },
);
