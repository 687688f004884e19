// Serves dist/ and opens it in a real Chromium, as a first-time visitor would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { context } from "esbuild";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const places = ["chromium", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  return process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("set CHROMIUM to its path");
}

const server = await context({});
const { port } = await server.serve({ servedir: "dist", host: "127.0.0.1" });
const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => Promise.all([browser.close(), server.dispose()]));

const PATIENCE_MS = 60_000;
const faults: string[] = [];

export const HOME = `http://127.0.0.1:${port}/`;

async function arrive(options: BrowserContextOptions = {}): Promise<Page> {
  const permissions = ["clipboard-read", "clipboard-write"];
  const profile = await browser.newContext({ permissions, ...options });
  profile.setDefaultTimeout(PATIENCE_MS);
  profile.on("weberror", (fault) => faults.push(String(fault.error())));
  profile.on("request", (request) => {
    if (!request.url().startsWith(HOME)) faults.push(request.url());
  });
  return profile.newPage();
}

/** A new profile takes longer to start than most tests take to run, so they share one. */
const usualPage = await arrive();

/** Declares a test. It fails too if the page throws, or asks another site for anything. */
export function visit(
  name: string,
  act: (visitor: Visitor) => Promise<void>,
  options?: BrowserContextOptions,
): void {
  test(name, async () => {
    const visitor = new Visitor(options ? await arrive(options) : usualPage);
    // The icon is a page of the same site that remembers nothing.
    await visitor.page.goto(`${HOME}icon.svg`);
    await visitor.page.evaluate(() => localStorage.clear());
    await visitor.page.goto(HOME);
    await visitor.sees("#status", "Finished");
    await act(visitor);
    assert.deepEqual(faults.splice(0), []);
  });
}

type PaneName = "Script" | "Input" | "Output";

export class Visitor {
  constructor(readonly page: Page) {}

  pane(name: PaneName): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  async click(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async choose(label: string): Promise<void> {
    await this.page.getByLabel("Program").selectOption({ label });
  }

  async sees(selector: string, hasText: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }

  async write(name: PaneName, text: string): Promise<void> {
    await this.pane(name).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("Delete");
    await this.page.keyboard.insertText(text);
  }

  /** The whole text, of which the page holds only the lines in view. */
  async read(name: PaneName): Promise<string> {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.pane(name).focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return this.clipboard();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Runs a script, or else the one that is there, to its end. Gives what it printed. */
  async run(script?: string): Promise<string> {
    if (script !== undefined) await this.write("Script", script);
    await this.page.keyboard.press("ControlOrMeta+Enter");
    await this.sees("#status", /^(Finished|Failed|Exited)/);
    return this.read("Output");
  }

  async drop(name: string, bytes: Uint8Array): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(
          new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name),
        );
        return transfer;
      },
      [name, Buffer.from(bytes).toString("base64")] as const,
    );
    await this.pane("Input").dispatchEvent("drop", { dataTransfer });
    await this.sees("#notice", name);
  }

  async chooseFile(name: string, buffer: Buffer): Promise<void> {
    await this.page.locator("#file").setInputFiles({ name, buffer, mimeType: "text/plain" });
  }
}
