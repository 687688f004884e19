// Drives `jactl --dap` with Microsoft's test client, from the configuration that F5 produces.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { forOpenScript, withDefaults } from "../src/launch";

const JACTL = process.env.JACTL ?? join(__dirname, "../../../target/debug/jactl");
const SCRIPT = `def share(n) {
  100 / n
}
def shares = stream(nextLine).map{ share(it as int) }
println shares
`;

/** The stock client can pass the adapter no option. */
class Client extends DebugClient {
  constructor(context: TestContext) {
    super("", "", "jactl");
    const adapter = spawn(JACTL, ["--dap"]);
    context.after(() => adapter.kill());
    this.defaultTimeout = 60_000;
    this.connect(adapter.stdout, adapter.stdin);
  }
}

function pressF5(context: TestContext, input: string) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "jactl-")));
  context.after(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "shares.jactl");
  writeFileSync(path, SCRIPT);
  writeFileSync(join(directory, "shares.txt"), input);
  const launch = withDefaults({ ...forOpenScript({}), program: path });
  return { client: new Client(context), launch, path };
}

test("F5 runs to a breakpoint, with the input that is beside the script", async (context) => {
  const { client, launch, path } = pressF5(context, "4\n5\n");
  await client.hitBreakpoint(launch, { path, line: 2 });

  const frames = (await client.stackTraceRequest({ threadId: 1 })).body.stackFrames;
  assert.deepEqual(
    frames.map((frame) => frame.name),
    ["share", "closure", "script"],
  );
  const frameId = frames[0]?.id ?? 0;
  const [locals] = (await client.scopesRequest({ frameId })).body.scopes;
  const variablesReference = locals?.variablesReference ?? 0;
  const [n] = (await client.variablesRequest({ variablesReference })).body.variables;
  assert.deepEqual([n?.name, n?.value, n?.type], ["n", "4", "int"]);

  await client.evaluateRequest({ expression: "n = 50", frameId, context: "repl" });
  await client.setBreakpointsRequest({ source: { path }, breakpoints: [] });
  await Promise.all([
    client.assertOutput("stdout", "[2, 20]\n"),
    client.waitForEvent("terminated"),
    client.continueRequest({ threadId: 1 }),
  ]);
  await client.disconnectRequest();
});

test("an error stops at the failing line", async (context) => {
  const { client, launch, path } = pressF5(context, "4\n0\n");
  await Promise.all([
    client.configurationSequence(),
    client.launch(launch),
    client.assertStoppedLocation("exception", { path, line: 2 }),
  ]);
  assert.equal((await client.evaluateRequest({ expression: "n" })).body.result, "0");
  await assert.rejects(client.evaluateRequest({ expression: "nope" }), /unknown name/);
  await assert.rejects(client.send("noSuchRequest"), /not supported/);
  await client.disconnectRequest();
});

test("paths in a configuration are relative to the workspace folder", () => {
  const given = forOpenScript({ program: "day9/rope.jactl", input: "moves.txt" });
  const { program, input, cwd } = withDefaults(given, tmpdir());
  const expected = ["day9/rope.jactl", "moves.txt", "day9"].map((path) => join(tmpdir(), path));
  assert.deepEqual([program, input, cwd], expected);
});
