"""Run clang-tidy in parallel, skipping sources whose inputs are as they were when they last passed.

A header is checked through the sources that include it.
"""

import argparse
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-22"


@dataclass(frozen=True)
class Source:
    path: Path
    command: str
    inputs: tuple[Path, ...]


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def recorded_inputs(build: Path) -> dict[Path, tuple[Path, ...]]:
    """Map each compiled source to the files that the compiler read for it, itself included."""
    records = output("ninja", "-C", build, "-t", "deps").split("\n\n")
    lists = [[build / line.strip() for line in record.splitlines()[1:]] for record in records]
    return {path: tuple(files) for files in lists for path in files if path.suffix == ".cpp"}


def sources_for(build: Path, files: set[Path]) -> list[Source]:
    """The sources that are or include one of `files`, compiled so that their inputs are known."""
    subprocess.run(["ninja", "-C", build, "--quiet", "build.ninja"], check=True)
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    users = {path for path, read in recorded_inputs(build).items() if not files.isdisjoint(read)}
    chosen = {path for path in files if path.suffix == ".cpp"}
    chosen |= {path for path in users if path in commands}
    if chosen:
        objects = [f"{path}^" for path in chosen]
        subprocess.run(["ninja", "-C", build, "--quiet", *objects], check=True)
    inputs = recorded_inputs(build)
    return [Source(path, commands[path], inputs[path]) for path in sorted(chosen)]


def stamp(build: Path, version: str, source: Source) -> Path:
    """The file whose presence says that exactly these inputs have passed."""
    configs = [path for up in source.path.parents if (path := up / ".clang-tidy").exists()]
    key = hashlib.sha256((version + source.command).encode())
    for path in (*configs, *source.inputs):
        key.update(digest(path))
    return build / "tidy" / key.hexdigest()


def check(build: Path, source: Source, passed: Path) -> bool:
    command = [TIDY, "--quiet", "-p", str(build), str(source.path)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stdout, done.stderr, sep="", end="", flush=True)
        return False
    passed.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    build: Path = options.build.resolve()
    (build / "tidy").mkdir(exist_ok=True)

    sources = sources_for(build, {path.resolve() for path in options.files})
    version = output(TIDY, "--version")
    stamps = {source: stamp(build, version, source) for source in sources}
    stale = [source for source in sources if not stamps[source].exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(lambda source: check(build, source, stamps[source]), stale))
    failed = len(stale) - passed
    print(f"clang-tidy: {passed} passed, {failed} failed, {len(sources) - len(stale)} unchanged")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
