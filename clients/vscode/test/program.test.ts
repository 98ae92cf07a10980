import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { findProgram } from "../src/program";

const root = fs.mkdtempSync(path.join(os.tmpdir(), "scevd-lookup-"));
const workspace = path.join(root, "project");

function install(folder: string, mode = 0o755): string {
  const directory = path.join(root, folder);
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(path.join(directory, "scevd"), "", { mode });
  return directory;
}

function link(name: string, target: string): string {
  fs.symlinkSync(target, path.join(root, name));
  return path.join(root, name);
}

function find(entries: string[], setting = "", workspaceFolders = [workspace]): string {
  const searchPath = entries.join(path.delimiter);
  return findProgram({ setting, packaged: path.join(root, "none"), searchPath, workspaceFolders });
}

const outside = install("project-tools");
const inside = install("project/bin");
const program = path.join(outside, "scevd");

after(() => {
  fs.rmSync(root, { recursive: true });
});

void test("the setting comes before PATH", () => {
  assert.equal(find([install("other")], program), program);
});

void test("the extension's own comes after the setting and before PATH", () => {
  const packaged = path.join(install("extension"), "scevd");
  const search = { packaged, searchPath: outside, workspaceFolders: [] };
  assert.equal(findProgram({ ...search, setting: "" }), packaged);
  assert.equal(findProgram({ ...search, setting: program }), program);
});

void test("a bad setting is an error, even with scevd on PATH", () => {
  assert.throws(() => find([outside], "bin/scevd"), /absolute/);
  assert.throws(() => find([outside], outside), /not an executable file/);
});

void test("PATH gives its first executable file", () => {
  assert.equal(find([root, install("plain", 0o644), outside, install("later")]), program);
});

void test("relative entries are passed over", () => {
  assert.throws(() => find([path.relative(".", outside)]), /not found on PATH/);
});

void test("entries in the workspace are passed over, through links too", () => {
  const entries = [inside, link("into", inside), link("project/out", install("chosen")), outside];
  assert.equal(find(entries), program);
  assert.equal(find(entries, "", [link("alias", workspace)]), program);
});
