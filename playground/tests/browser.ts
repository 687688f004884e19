// Serves dist/ on localhost, and starts the installed Chromium, or Firefox if TEST_BROWSER=firefox.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { context } from "esbuild";
import { type Browser, chromium, firefox } from "playwright-core";

export const IS_FIREFOX = process.env.TEST_BROWSER === "firefox";

/** These stop each browser from contacting its maker in the background. */
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const FIREFOX_PREFERENCES = {
  "app.normandy.enabled": false,
  "app.update.disabledForTesting": true,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.downloads.enabled": false,
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.search.update": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.getAddons.cache.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  // No name is looked up. The tests reach their server by its address.
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "telemetry.fog.test.localhost_port": -1,
  "toolkit.telemetry.enabled": false,
};

/** Returns the path in the environment variable, or else that of the first name on the PATH. */
function findProgram(variable: string, names: string[]): string {
  const directories = process.env.PATH?.split(delimiter) ?? [];
  const paths = names.flatMap((name) => directories.map((it) => join(it, name)));
  const found = process.env[variable] ?? paths.find(existsSync);
  if (!found) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return found;
}

function launch(): Promise<Browser> {
  if (!IS_FIREFOX) {
    const executablePath = findProgram("CHROMIUM", ["chromium", "google-chrome"]);
    return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  }
  // This channel drives an unpatched Firefox, through WebDriver BiDi.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    firefoxUserPrefs: FIREFOX_PREFERENCES,
  });
}

export const browser = await launch();
const server = await context({});
const { port } = await server.serve({ servedir: "dist", host: "127.0.0.1" });

export const HOME = `http://127.0.0.1:${port}/`;

export async function shutDown(): Promise<void> {
  await Promise.all([browser.close(), server.dispose()]);
}
