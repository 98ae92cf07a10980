import * as fs from "node:fs";
import * as path from "node:path";

export interface Search {
  /** The user's `scevd.path`; empty if unset. */
  setting: string;
  /** Where the extension for a platform has its own scevd. */
  packaged: string;
  searchPath: string;
  workspaceFolders: string[];
}

/** Returns the absolute path of the scevd to run, or throws an error that says how to get one. */
export function findProgram({ setting, packaged, searchPath, workspaceFolders }: Search): string {
  if (setting) return checkSetting(setting);
  if (isProgram(packaged)) return packaged;
  // A relative entry means the current folder, so either kind would let a workspace pick the program.
  const program = searchPath
    .split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry))
    .map((entry) => path.join(entry, "scevd"))
    .filter(isProgram)
    .find((file) => !workspaceFolders.some((folder) => controls(folder, file)));
  if (program) return program;
  throw new Error(
    "scevd was not found on PATH outside this workspace. " +
      "Install the .vsix for your platform, which holds it, or set scevd.path.",
  );
}

function checkSetting(setting: string): string {
  if (!path.isAbsolute(setting)) throw new Error(`scevd.path must be an absolute path: ${setting}`);
  if (!isProgram(setting)) throw new Error(`scevd.path is not an executable file: ${setting}`);
  return setting;
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Whether `folder` holds `file`, a link on the way to it, or its target. */
function controls(folder: string, file: string): boolean {
  if (!fs.existsSync(folder)) return false;
  const inside = path.join(fs.realpathSync(folder), path.sep);
  for (let step = file; step !== path.dirname(step); step = path.dirname(step)) {
    if (path.join(fs.realpathSync(step), path.sep).startsWith(inside)) return true;
  }
  return false;
}
