// Writes the licences of the npm packages that dist/extension.js holds into dist/notices.txt.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

const listed = execFileSync("npm", ["ls", "--omit=dev", "--all", "--parseable"], { encoding: "utf8" });
const notices = listed
  .trim()
  .split("\n")
  .slice(1)
  .map((folder) => {
    const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, licence), "utf8")}`;
  });
fs.writeFileSync("dist/notices.txt", notices.join("\n\n"));
