import * as vscode from "vscode";
import { type Server, serves } from "./server";

const typingPauseMs = 300;

class SymbolItem extends vscode.TreeItem {
  constructor(
    readonly uri: vscode.Uri,
    readonly symbol: vscode.DocumentSymbol,
    isLoop: boolean,
  ) {
    const { Expanded, None } = vscode.TreeItemCollapsibleState;
    // The count of a loop goes first, since its head may be wider than the view.
    const [label, description] = isLoop ? [symbol.detail, symbol.name] : [symbol.name, symbol.detail];
    super(label, symbol.children.length > 0 ? Expanded : None);
    this.description = description;
    this.iconPath = new vscode.ThemeIcon(isLoop ? "sync" : "symbol-function");
    this.command = {
      command: "vscode.open",
      title: "Reveal",
      arguments: [uri, { selection: symbol.selectionRange }],
    };
  }
}

/** The active file's functions that have loops, each with its loop nests. */
export class LoopTree implements vscode.TreeDataProvider<SymbolItem>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private request = new vscode.CancellationTokenSource();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {}

  /** Abandons the answer under way, and asks again once the changes pause. */
  refresh(): void {
    this.cancel();
    this.timer = setTimeout(() => {
      this.changes.fire();
    }, typingPauseMs);
  }

  getTreeItem(item: SymbolItem): vscode.TreeItem {
    return item;
  }

  async getChildren(parent?: SymbolItem): Promise<SymbolItem[]> {
    if (parent) return parent.symbol.children.map((loop) => new SymbolItem(parent.uri, loop, true));
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !serves(document)) return [];
    this.request = new vscode.CancellationTokenSource();
    const functions = await this.server.symbols(document, this.request.token);
    return functions
      .filter(({ children }) => children.length > 0)
      .map((symbol) => new SymbolItem(document.uri, symbol, false));
  }

  dispose(): void {
    this.cancel();
    this.changes.dispose();
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.request.cancel();
  }
}
