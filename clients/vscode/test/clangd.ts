// An extension that only starts clangd, so that the tests have a second server for C++.
import { LanguageClient } from "vscode-languageclient/node";

export async function activate(): Promise<void> {
  const documentSelector = [{ language: "cpp" }];
  await new LanguageClient("clangd", { command: "clangd" }, { documentSelector }).start();
}
