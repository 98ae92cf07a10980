import * as vscode from "vscode";
import { LoopTree } from "./loopTree";
import { Server, type Status, serves } from "./server";

const looks: Record<Status, { text: string; tooltip: string; command: string }> = {
  starting: { text: "$(loading~spin) scevd", tooltip: "scevd is starting", command: "scevd.showLog" },
  running: { text: "$(check) scevd", tooltip: "scevd is running. Show its log", command: "scevd.showLog" },
  stopped: { text: "$(warning) scevd", tooltip: "scevd is not running. Start it", command: "scevd.restart" },
};

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("scevd");
  const server = new Server(log, context.asAbsolutePath("server/bin/scevd"));
  activeServer = server;
  context.subscriptions.push(
    log,
    ...createViews(server),
    vscode.commands.registerCommand("scevd.restart", () => restart(server)),
    vscode.commands.registerCommand("scevd.showLog", () => {
      log.show(true);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("scevd.path")) await restart(server);
      else if (change.affectsConfiguration("scevd")) await server.sendSettings();
    }),
  );
  void restart(server);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}

async function restart(server: Server): Promise<void> {
  try {
    await server.restart();
  } catch (error) {
    void offerSettings(error instanceof Error ? error.message : String(error));
  }
}

async function offerSettings(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "scevd.path");
  }
}

/** The status item and the tree, which show only while the active file is one that scevd serves. */
function createViews(server: Server): vscode.Disposable[] {
  const tree = new LoopTree(server);
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "scevd";
  const followActiveFile = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    const served = document !== undefined && serves(document);
    void vscode.commands.executeCommand("setContext", "scevd.servesActiveFile", served);
    if (served) item.show();
    else item.hide();
    tree.refresh();
  };
  const followIfActive = (document: vscode.TextDocument): void => {
    if (document === vscode.window.activeTextEditor?.document) followActiveFile();
  };
  return [
    tree,
    item,
    vscode.window.registerTreeDataProvider("scevd.loops", tree),
    server.onDidChangeStatus((status) => {
      Object.assign(item, looks[status]);
      followActiveFile();
    }),
    vscode.window.onDidChangeActiveTextEditor(followActiveFile),
    vscode.workspace.onDidOpenTextDocument(followIfActive), // Also fires when the language changes.
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      followIfActive(document);
    }),
    // The server publishes these after a change to a header, too.
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      const active = vscode.window.activeTextEditor?.document.uri.toString();
      if (uris.some((uri) => uri.toString() === active)) tree.refresh();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("scevd")) tree.refresh();
    }),
  ];
}
