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


LIBRARIES: dict[str, Callable[[Path], Library]] = {"sqlite": sqlite, "stb_image": stb_image}
