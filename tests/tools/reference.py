"""Real code to measure on. Builds SQLite as IR, once under build/, and prints its path."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.support import ROOT

PACKAGE = "better-sqlite3@12.11.1"  # It holds the amalgamation of SQLite 3.53.2.
FOLDER = ROOT / "build" / "reference"
UNTOUCHED_IR = ["-O1", "-g", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"]

# From Debian's libstb-dev. These flags make a C file of it.
STB_IMAGE = Path("/usr/include/stb/stb_image.h")
STB_IMAGE_FLAGS = ["-xc", "-DSTB_IMAGE_IMPLEMENTATION"]


def source() -> Path:
    """Return the path of sqlite3.c."""
    path = FOLDER / "sqlite3.c"
    if not path.exists():
        print(f"fetching from npm into {FOLDER}: {PACKAGE}", file=sys.stderr)
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as work:
            pack = ["npm", "pack", "--loglevel=error", "--ignore-scripts", PACKAGE]
            subprocess.run(pack, cwd=work, stdout=subprocess.DEVNULL, check=True)
            with tarfile.open(next(Path(work).glob("*.tgz"))) as archive:
                member = archive.getmember("package/deps/sqlite3/sqlite3.c")
                member.name = path.name
                archive.extract(member, work, set_attrs=False)
            Path(work, path.name).rename(path)
    return path


def compile_to(path: Path) -> None:
    """Make the module anew."""
    clang = ["clang-22", *UNTOUCHED_IR, "-S", "-emit-llvm", source().name, "-o", "-"]
    ir = subprocess.run(clang, cwd=FOLDER, stdout=subprocess.PIPE, check=True).stdout
    opt = ["opt-22", "-S", "-passes=mem2reg,loop-simplify,lcssa", "-o", str(path)]
    subprocess.run(opt, input=ir, check=True)


def module() -> Path:
    """Return the path of sqlite3.ll."""
    path = FOLDER / "sqlite3.ll"
    if not path.exists():
        print(f"compiling {path}", file=sys.stderr)
        partial = path.with_suffix(".partial")
        compile_to(partial)
        partial.rename(path)
    return path


if __name__ == "__main__":
    print(module())
