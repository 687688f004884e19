// Takes screenshot.png for the README: the rope example, on 2,000 random moves.

import { browser, shutDown } from "../tests/browser.ts";
import { Visitor } from "../tests/visitor.ts";

/** A fixed sequence of pseudo-random numbers, so that the picture is the same each time. */
let seed = 9;
function random(bound: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % bound;
}
const moves = Array.from({ length: 2000 }, () => `${"RLUD"[random(4)]} ${1 + random(12)}\n`);

const visitor = new Visitor(await browser.newPage({ viewport: { width: 1360, height: 830 } }));
await visitor.startAfresh();
await visitor.drop({ "moves.txt": moves.join("") });
await visitor.click("Dismiss");
await visitor.click("Run");
await visitor.sees("#status", "Finished");
await visitor.page.mouse.move(0, 0);
await visitor.page.screenshot({ path: "screenshot.png" });
await shutDown();
