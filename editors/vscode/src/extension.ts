// Connects VS Code to `jactl --lsp`, which does all the work.

import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const PATH_SETTING: string = "jactl.path";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const onNewPath = workspace.onDidChangeConfiguration(async (change): Promise<void> => {
    if (change.affectsConfiguration(PATH_SETTING)) {
      await deactivate();
      await startServer();
    }
  });
  context.subscriptions.push(onNewPath);
  await startServer();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

async function startServer(): Promise<void> {
  const command: string = workspace.getConfiguration().get(PATH_SETTING) || "jactl";
  client = new LanguageClient(
    "jactl",
    "Jactl",
    { command, args: ["--lsp"] },
    { documentSelector: [{ language: "jactl" }] },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      `Cannot start "${command} --lsp". Install jactl, or give its place in ${PATH_SETTING}.`,
    );
  }
}
