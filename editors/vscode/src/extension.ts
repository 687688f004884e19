// Connects VS Code to `jactl --lsp` and `jactl --dap`, which do all the work.

import {
  DebugAdapterExecutable,
  type DebugConfiguration,
  debug,
  type ExtensionContext,
  window,
  workspace,
} from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { forOpenScript, withDefaults } from "./launch";

const PATH_SETTING: string = "jactl.path";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const onNewPath = workspace.onDidChangeConfiguration(async (change): Promise<void> => {
    if (change.affectsConfiguration(PATH_SETTING)) {
      await deactivate();
      await startServer();
    }
  });
  const adapters = debug.registerDebugAdapterDescriptorFactory("jactl", {
    createDebugAdapterDescriptor: (): DebugAdapterExecutable =>
      new DebugAdapterExecutable(executable(), ["--dap"]),
  });
  const configurations = debug.registerDebugConfigurationProvider("jactl", {
    resolveDebugConfiguration: (_, given): DebugConfiguration => forOpenScript(given),
    resolveDebugConfigurationWithSubstitutedVariables: (folder, given): DebugConfiguration =>
      withDefaults(given, folder?.uri.fsPath),
  });
  context.subscriptions.push(onNewPath, adapters, configurations);
  await startServer();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

function executable(): string {
  return workspace.getConfiguration().get(PATH_SETTING) || "jactl";
}

async function startServer(): Promise<void> {
  const command: string = executable();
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
