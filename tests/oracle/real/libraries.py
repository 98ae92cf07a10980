"""The libraries that are run, each with its workload."""

from collections.abc import Callable
from pathlib import Path

from tests.oracle.real import Library
from tests.tools import reference

WORKLOADS = Path(__file__).parent / "workloads"


def sqlite(folder: Path) -> Library:
    arguments = [folder / "workload.db", WORKLOADS / "workload.sql"]
    return Library(reference.source(), [], WORKLOADS / "run_sql.c", arguments)


def stb_image(folder: Path) -> Library:
    from tests.oracle.real.workloads import images  # Only this needs Pillow.

    driver = WORKLOADS / "load_images.c"
    return Library(reference.STB_IMAGE, reference.STB_IMAGE_FLAGS, driver, images.write(folder))


def googletest(folder: Path) -> Library:
    """From Debian's `googletest`. Its own unit tests are the workload."""
    root, source = Path("/usr/src/googletest/googletest"), folder / "googletest.cpp"
    parts = [it for it in sorted(root.glob("src/*.cc")) if it.name != "gtest-all.cc"]
    source.write_text("".join(it.read_text() for it in parts))
    flags = ["-std=c++17", f"-I{root}", f"-I{root / 'include'}"]
    arguments = ["--gtest_shuffle", "--gtest_random_seed=1", "--gtest_output=xml:report.xml"]
    arguments.append("--gtest_filter=-*DeathTest*")
    return Library(source, flags, root / "test/gtest_unittest.cc", arguments)


LIBRARIES: dict[str, Callable[[Path], Library]] = {
    it.__name__: it for it in (sqlite, stb_image, googletest)
}
