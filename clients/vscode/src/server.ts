import * as path from "node:path";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  type DocumentSymbol,
  LanguageClient,
  State,
} from "vscode-languageclient/node";
import { findProgram } from "./program";

export const documentSelector = [
  { language: "llvm" },
  // An old revision in a diff is not compiled: its headers are gone.
  ...["c", "cpp"].flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
];

export type Status = "starting" | "running" | "stopped";

const statusOfState: Record<State, Status> = {
  [State.Starting]: "starting",
  [State.Running]: "running",
  [State.Stopped]: "stopped",
};

export function serves(document: vscode.TextDocument): boolean {
  return vscode.languages.match(documentSelector, document) > 0;
}

function settings(): unknown {
  return vscode.workspace.getConfiguration().get("scevd");
}

/** The scevd process and the connection to it. */
export class Server {
  private client: LanguageClient | undefined;
  private lastTransition = Promise.resolve();
  private readonly statusChanges = new vscode.EventEmitter<Status>();
  readonly onDidChangeStatus = this.statusChanges.event;

  constructor(
    private readonly log: vscode.OutputChannel,
    private readonly packagedProgram: string,
  ) {}

  /** Rejects with a message for the user if scevd cannot be found or started. */
  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.disconnect();
      await this.connect();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.disconnect());
  }

  async sendSettings(): Promise<void> {
    await this.lastTransition;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { scevd: settings() },
    });
  }

  /** The functions and their loops. Empty if the text has changed since, or the token is cancelled. */
  async symbols(
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
  ): Promise<vscode.DocumentSymbol[]> {
    if (!this.client?.isRunning()) return [];
    const params = { textDocument: this.client.code2ProtocolConverter.asTextDocumentIdentifier(document) };
    const converter = this.client.protocol2CodeConverter;
    const symbols = await this.client.sendRequest<DocumentSymbol[]>("scev/symbols", params, token).catch(() => []);
    return converter.asDocumentSymbols(symbols);
  }

  /** Runs starts and stops one after another, since a client cannot be stopped while it starts. */
  private inTurn(transition: () => Promise<void>): Promise<void> {
    const done = this.lastTransition.then(transition);
    this.lastTransition = done.catch((error: unknown) => {
      this.log.appendLine(String(error));
      this.statusChanges.fire("stopped");
    });
    return done;
  }

  private async connect(): Promise<void> {
    const command = findProgram({
      setting: vscode.workspace.getConfiguration("scevd").get("path", ""),
      packaged: this.packagedProgram,
      searchPath: process.env.PATH ?? "",
      workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    });
    this.log.appendLine(`Starting ${command}`);
    this.client = new LanguageClient(
      "scevd",
      // By default it would run in the workspace, where relative search paths find that one's files.
      { command, args: ["--stdio"], options: { cwd: path.dirname(command) } },
      { documentSelector, initializationOptions: settings, outputChannel: this.log },
    );
    this.client.onDidChangeState(({ newState }) => {
      this.statusChanges.fire(statusOfState[newState]);
    });
    await this.client.start();
    // The client reports Running before it has registered its providers.
    this.statusChanges.fire("running");
  }

  private async disconnect(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (!client?.isRunning()) return;
    // The client kills a server that does not answer, so a failure here must not block a restart.
    await client.dispose().catch((error: unknown) => {
      this.log.appendLine(String(error));
    });
  }
}
