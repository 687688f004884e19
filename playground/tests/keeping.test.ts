// Links and drafts. The two tests of version 1 hold what visitors have stored: never change them.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import { HOME, visit } from "./visitor.ts";

const VERSION_1_LINK =
  "#v1=eJyrVipOLsosKFGyUsosUbBVyCxR0FaIUVKMUVLSUcrMKygFyRxeGZP3YX5fp5KOUm5-SqqSlVJqYnKGbk5mXqpuQVFmXklqilItAIUFGSU";

visit("a link of version 1 opens, and waits to be run", async (visitor) => {
  await visitor.page.goto(HOME + VERSION_1_LINK);
  await visitor.sees("#notice", "It runs when you ask");
  await visitor.sees("#status", "Not run yet");
  assert.equal(await visitor.run(), "é!\n🎉!\n");
});

visit("a draft of version 1 opens, beside one that is damaged", async (visitor) => {
  await visitor.page.evaluate(() => {
    const program = '{"script":"nextLine() * 2","input":"ab","mode":"once"}';
    localStorage["jactl.draft.a1"] = `{"version":1,"name":"Old","savedAt":1,"program":${program}}`;
    localStorage["jactl.draft.b2"] = "{";
  });
  await visitor.page.reload();
  await visitor.choose("Old");
  assert.equal(await visitor.run(), "abab\n");
});

visit("a shared link brings the script and its input", async (visitor) => {
  await visitor.write("Input", "ü");
  await visitor.write("Script", "nextLine() + '🎉'");
  await visitor.click("Share");
  await visitor.sees("#share-note", "The link is copied");
  const link = await visitor.clipboard();
  await visitor.page.evaluate(() => localStorage.clear());
  await visitor.page.goto("about:blank");
  await visitor.page.goto(link);
  await visitor.sees("#notice", "It runs when you ask");
  assert.equal(await visitor.run(), "ü🎉\n");
});

visit("an input too large for a link is left out of it, with a word", async (visitor) => {
  await visitor.drop("noise.txt", Buffer.from(randomBytes(200_000).toString("hex")));
  await visitor.click("Share");
  await visitor.sees("#share-note", "only the script");
});

visit("a link that cannot be opened says why", async (visitor) => {
  const packed = (text: string): string => `#v1=${deflateSync(text).toString("base64url")}`;
  const links = [
    [VERSION_1_LINK.slice(0, -5), "damaged"],
    ["#v1=%%%", "damaged"],
    [packed('{"script":7}'), "damaged"],
    [packed(" ".repeat(3_000_000)), "too large"],
    [`#v1=${"A".repeat(200_000)}`, "too large"],
    ["#v2=abc", "newer playground"],
  ] as const;
  for (const [fragment, reason] of links) {
    await visitor.page.goto(HOME + fragment);
    await visitor.sees("#notice", reason);
    await visitor.click("Dismiss");
  }
});

visit("a draft survives a reload, a crash, an example and a link", async (visitor) => {
  const mine = "def a = [1], b = [1]; a.add(a); b.add(b); a == b";
  await visitor.choose("New script");
  await visitor.write("Input", "my input");
  await visitor.run(mine);
  await visitor.page.reload();
  assert.equal(await visitor.read("Script"), mine);

  await visitor.choose("Queens");
  await visitor.write("Script", "an edit of the example");
  await visitor.page.goto(HOME + VERSION_1_LINK);
  await visitor.sees("#notice", "It runs when you ask");
  await visitor.write("Script", "an edit of the link");
  await visitor.page.reload();
  assert.equal(await visitor.read("Script"), "an edit of the link");

  await visitor.choose("Queens, edited");
  assert.equal(await visitor.read("Script"), "an edit of the example");
  await visitor.choose("My script");
  assert.deepEqual([await visitor.read("Script"), await visitor.read("Input")], [mine, "my input"]);
});

visit("a deleted draft can be brought back", async (visitor) => {
  await visitor.write("Script", "'mine'");
  await visitor.click("Delete draft");
  assert.equal(await visitor.page.evaluate(() => localStorage.length), 0);
  await visitor.click("Undo");
  await visitor.page.reload();
  assert.equal(await visitor.read("Script"), "'mine'");
});

visit("a second tab follows the same draft, and so does not undo the first", async (visitor) => {
  await visitor.write("Script", "'first'");
  const second = await visitor.page.context().newPage();
  await second.goto(HOME);
  await second.locator("#script .cm-content").fill("'second'");
  await visitor.sees("#script", "'second'");
  await second.close();
});

visit("an input too large to keep still leaves the script saved", async (visitor) => {
  await visitor.write("Script", "'mine'");
  await visitor.chooseFile("lines.txt", Buffer.from("a line\n".repeat(1_000_000)));
  await visitor.sees("#notice", "only the script is saved");
  await visitor.page.reload();
  assert.equal(await visitor.read("Script"), "'mine'");
});
