// Declares browser tests, each of which starts as a first visit to the page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { BrowserContext, BrowserContextOptions } from "playwright-core";
import { browser, HOME, IS_FIREFOX, shutDown } from "./browser.ts";
import { Visitor } from "./visitor.ts";

const TIMEOUT_MS = Number(process.env.TIMEOUT_MS ?? 60_000);
const faults: string[] = [];

after(shutDown);

async function newProfile(options: BrowserContextOptions = {}): Promise<BrowserContext> {
  const permissions = IS_FIREFOX ? [] : ["clipboard-read", "clipboard-write"];
  const profile = await browser.newContext({ permissions, ...options });
  profile.setDefaultTimeout(TIMEOUT_MS);
  profile.on("weberror", (fault) => {
    const message = String(fault.error());
    // Firefox reports this whenever a worker is terminated while it runs WebAssembly.
    if (message !== "uncaught exception: undefined") faults.push(message);
  });
  profile.on("request", (request) => {
    if (/^http/.test(request.url()) && !request.url().startsWith(HOME)) faults.push(request.url());
  });
  return profile;
}

/** A new profile takes longer to start than most tests take to run, so they share this one. */
let sharedProfile: BrowserContext | undefined;

type Steps = (visitor: Visitor) => Promise<void>;

/**
 * Declares a test, which also fails if the page throws or contacts another site. A test with
 * `options` gets a profile of its own.
 */
export function visit(name: string, steps: Steps, options?: BrowserContextOptions): void {
  test(name, async () => {
    sharedProfile ??= await newProfile();
    const profile = options ? await newProfile(options) : sharedProfile;
    const page = profile.pages()[0] ?? (await profile.newPage());
    try {
      const visitor = new Visitor(page);
      await visitor.startAfresh();
      await steps(visitor);
      assert.deepEqual(faults, []);
    } finally {
      faults.length = 0;
      if (options) await profile.close();
      else for (const tab of profile.pages().slice(1)) await tab.close();
    }
  });
}

/** Declares a test that needs the clipboard, or control that Playwright has only over Chromium. */
export const visitInChromium: typeof visit = IS_FIREFOX ? (name) => void test.skip(name) : visit;
