// The actions of a visitor in one tab, as tests and benchmarks use them.

import type { Locator, Page } from "playwright-core";
import { HOME } from "./browser.ts";

type PaneName = "Script" | "Input" | "Output";

export class Visitor {
  constructor(readonly page: Page) {}

  /** Erases the site's storage, opens the page, and waits for its first example to finish. */
  async startAfresh(): Promise<void> {
    // The icon has the page's origin, and so its storage, but runs no script.
    await this.page.goto(`${HOME}icon.svg`);
    await this.page.evaluate(async () => {
      localStorage.clear();
      await new Promise((done) => {
        indexedDB.deleteDatabase("jactl").onsuccess = done;
      });
    });
    await this.page.goto(HOME);
    await this.sees("#status", "Finished");
  }

  pane(name: PaneName): Locator {
    return this.page.locator(`#${name.toLowerCase()} .cm-content`);
  }

  async click(name: string): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).first().click();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Opens a draft or an example from the menu, and waits until its script contains `script`. */
  async choose(label: string, script: string): Promise<void> {
    await this.page.locator("#menu").selectOption({ label });
    await this.sees("#script", script);
  }

  async sees(selector: string, hasText: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText }).first().waitFor();
  }

  /** Reloads the page, and waits until its script contains `script`. */
  async reload(script: string): Promise<void> {
    await this.page.reload();
    await this.sees("#script", script);
  }

  async newTab(): Promise<Visitor> {
    const tab = await this.page.context().newPage();
    await tab.goto(HOME);
    return new Visitor(tab);
  }

  /** Replaces the text of a pane by pasting. */
  async write(name: PaneName, text: string): Promise<void> {
    await this.pane(name).focus();
    await this.press("ControlOrMeta+a", "Delete");
    await this.pane(name).evaluate((content, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      const event = new Event("paste", { bubbles: true, cancelable: true });
      content.dispatchEvent(Object.assign(event, { clipboardData }));
    }, text);
  }

  /** Copies the whole text of a pane. The DOM holds only the lines that are in view. */
  async read(name: PaneName): Promise<string> {
    await this.pane(name).focus();
    await this.press("ControlOrMeta+a");
    return this.pane(name).evaluate((content) => {
      const clipboardData = new DataTransfer();
      const event = new Event("copy", { bubbles: true, cancelable: true });
      content.dispatchEvent(Object.assign(event, { clipboardData }));
      return clipboardData.getData("text/plain");
    });
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Runs `script`, or else the script that is there, to its end. Returns what it printed. */
  async run(script?: string): Promise<string> {
    if (script !== undefined) await this.write("Script", script);
    await this.press("ControlOrMeta+Enter");
    await this.sees("#status", /^(Finished|Failed|Exited)/);
    return this.read("Output");
  }

  /** Drops files together, and waits for a notice that names the first. */
  async drop(files: Record<string, string | Buffer>): Promise<void> {
    const encoded = Object.entries(files).map(([name, contents]) => ({
      name,
      base64: Buffer.from(contents).toString("base64"),
    }));
    await this.pane("Input").evaluate((content, dropped) => {
      const dataTransfer = new DataTransfer();
      for (const { name, base64 } of dropped) {
        const binary = atob(base64);
        const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
        dataTransfer.items.add(new File([bytes], name));
      }
      const event = new Event("drop", { bubbles: true, cancelable: true });
      content.dispatchEvent(Object.assign(event, { dataTransfer }));
    }, encoded);
    await this.sees("#notice", encoded[0]?.name ?? "");
  }

  async chooseFile(name: string, buffer: Buffer): Promise<void> {
    await this.page.locator("#file").setInputFiles({ name, buffer, mimeType: "text/plain" });
  }

  async box(selector: string): Promise<DOMRect> {
    return this.page.locator(selector).evaluate((it) => it.getBoundingClientRect().toJSON());
  }
}
