// Sharing by link. The stored links are ones that visitors have, so never change them.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import { HOME } from "./browser.ts";
import { visit } from "./visit.ts";

const VERSION_1_LINK =
  "#v1=eJyrVipOLsosKFGyUsosUbBVyCxR0FaIUVKMUVLSUcrMKygFyRxeGZP3YX5fp5KOUm5-SqqSlVJqYnKGbk5mXqpuQVFmXklqilItAIUFGSU";
const VERSION_2_LINK =
  "#v2=eJyrVipOLsosKFGyUiooyswryclTyCzRS1LSUcrMKygFCSfqJMXkGeocXqmko5RfUJKZn1esZKWkq5tcXKZUCwCw5BUk";

visit("a version 1 link opens, and waits to be run", async (visitor) => {
  await visitor.page.goto(HOME + VERSION_1_LINK);
  await visitor.sees("#notice", "It runs when you ask");
  await visitor.sees("#status", "Not run yet");
  assert.equal(await visitor.run(), "é!\n🎉!\n");
});

visit("a version 2 link opens, also with punctuation after it", async (visitor) => {
  await visitor.page.goto(`${HOME}${VERSION_2_LINK}).`);
  await visitor.sees("#notice", "It runs when you ask");
  assert.equal(await visitor.run(), "é\n");
});

visit("a shared link brings the script, its input and its options", async (visitor) => {
  await visitor.write("Input", "ü");
  await visitor.page.locator("#options").fill("-p");
  await visitor.write("Script", "it += '🎉'");
  await visitor.click("Share");
  await visitor.sees("#share-note", "the script and its input");
  const link = await visitor.page.locator("#link").inputValue();
  await visitor.page.goto(`${HOME}icon.svg`);
  await visitor.page.goto(link);
  await visitor.sees("#notice", "It runs when you ask");
  assert.equal(await visitor.run(), "ü🎉\n");
});

visit("Share says when it leaves out an input that is too large", async (visitor) => {
  await visitor.drop({ "noise.txt": randomBytes(200_000).toString("hex") });
  await visitor.click("Share");
  await visitor.sees("#share-note", "only the script");
});

visit("a link that cannot be opened says why", async (visitor) => {
  const packed = (text: string): string => `#v2=${deflateSync(text).toString("base64url")}`;
  const links = [
    [VERSION_1_LINK.slice(0, -5), "damaged"],
    ["#v1=%%%", "damaged"],
    [packed('{"script":7}'), "damaged"],
    [packed(" ".repeat(3_000_000)), "too large"],
    [`#v1=${"A".repeat(200_000)}`, "too large"],
  ] as const;
  for (const [fragment, reason] of links) {
    await visitor.page.evaluate((it) => location.assign(it), fragment);
    await visitor.sees("#notice", reason);
    await visitor.click("Dismiss");
  }
});

visit("a link of a newer version stays in the address, for the reload", async (visitor) => {
  await visitor.page.evaluate(() => location.assign("#v99=abc"));
  await visitor.sees("#notice", "newer playground");
  assert.equal(await visitor.page.evaluate(() => location.hash), "#v99=abc");
});

visit("Back from a link shows the draft, without the link's notice", async (visitor) => {
  await visitor.write("Script", "'mine'");
  await visitor.page.evaluate((it) => location.assign(it), VERSION_1_LINK);
  await visitor.sees("#notice", "came from a link");
  await visitor.page.evaluate(() => history.back());
  await visitor.sees("#script", "'mine'");
  assert.equal(await visitor.page.locator("#notice").textContent(), "");
});

visit("editing a link starts a draft, which survives a reload", async (visitor) => {
  await visitor.page.goto(HOME + VERSION_1_LINK);
  await visitor.sees("#notice", "It runs when you ask");
  await visitor.write("Script", "an edit of the link");
  await visitor.reload("an edit of the link");
});
