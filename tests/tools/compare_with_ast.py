"""Compares the loops that an audit lists with those in Clang's AST of the same commands.

    python3 -m tests.tools.compare_with_ast BUILD_FOLDER [--every N]

Loops are known by file and line. One in a macro stands where that is used.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import BIN

# `do … while (0)` is no loop to a reader.
MATCHER = """stmt(anyOf(forStmt(), cxxForRangeStmt(), whileStmt(), doStmt(unless(hasCondition(
  ignoringParenCasts(anyOf(integerLiteral(equals(0)), cxxBoolLiteral(equals(false)))))))),
  unless(isExpansionInSystemHeader()), unless(hasAncestor(functionDecl(isDefaulted()))))"""
MATCH = re.compile(r'^(.+?):(\d+):\d+: note: "root" binds here', re.MULTILINE)


def in_ast(folder: Path, entry: dict[str, str]) -> set[tuple[Path, int]]:
    directory = folder / entry["directory"]
    query = ["-c", "set output diag", "-c", "match " + " ".join(MATCHER.split())]
    command = ["clang-query-22", "-p", folder, "--extra-arg=-w", *query, directory / entry["file"]]
    text = subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")
    return {((directory / file).resolve(), int(line)) for file, line in MATCH.findall(text)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda it: Path(it).resolve())
    parser.add_argument("--every", type=int, default=1, help="take every Nth entry")
    options = parser.parse_args()
    folder = options.folder
    entries = json.loads((folder / "compile_commands.json").read_text())
    entries = [it for it in entries if re.search(r"\.(c|cc|cpp|cxx)$", it["file"])][
        :: options.every
    ]
    files = [folder / it["directory"] / it["file"] for it in entries]
    command = [
        BIN / "scev",
        "audit",
        "--json",
        "--all",
        "--scope",
        "function",
        "-p",
        folder,
        *files,
    ]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    listed = {
        (Path(it["file"]).resolve(), it["range"]["start"]["line"] + 1): it["label"]
        for it in report["loops"]
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = set().union(*pool.map(lambda entry: in_ast(folder, entry), entries))
    missing = sorted(it for it in found - listed.keys() if not it[0].is_relative_to("/usr"))
    for file, line in missing:
        print(f"{file}:{line}: not listed")
    for file, line in sorted(listed.keys() - found):
        print(f"{file}:{line}: no loop statement: {listed[file, line]}")
    print(
        f"{len(files)} files: {len(found & listed.keys())} loops agree, {len(missing)} are missing."
    )
    return 1 if missing or report["problems"] else 0


if __name__ == "__main__":
    sys.exit(main())
