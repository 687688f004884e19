// Bundles the page into dist/. With --serve it also serves it, and rebuilds it at each visit.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { context } from "esbuild";
import type { Example } from "../page/program.ts";

const SCRIPTS = "../scripts";
/** A script that uses files cannot run in a browser, so it is left out of the menu. */
const USES_FILES = /\b(listFiles|readFile|readLines|writeFile|appendFile)\b/;

function example(name: string): Example {
  const read = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");
  const [script, input] = [read(`${SCRIPTS}/${name}.jactl`), read(`${SCRIPTS}/${name}.txt`)];
  return { name, program: { script, input, options: "" } };
}

const names = readdirSync(SCRIPTS).flatMap((file) => file.match(/^.+(?=\.jactl$)/) ?? []);
const examples = names
  .sort()
  .map(example)
  .filter((it) => !USES_FILES.test(it.program.script));
writeFileSync("generated/examples.json", JSON.stringify(examples));

rmSync("dist", { recursive: true, force: true });
const bundler = await context({
  entryPoints: ["index.html", "icon.svg", "style.css", "main.ts", "worker.ts"]
    .map((file) => `page/${file}`)
    .concat("generated/jactl_bg.wasm"),
  loader: { ".html": "copy", ".svg": "copy", ".wasm": "copy" },
  entryNames: "[name]",
  outdir: "dist",
  format: "esm",
  bundle: true,
  minify: true,
});
await bundler.rebuild();

if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ servedir: "dist", host: "127.0.0.1" });
  console.log(`The playground is at http://localhost:${port}/`);
} else {
  await bundler.dispose();
}
