"""A folder of analysis/ uses only those before it. See docs/internals/architecture.md."""

import re

from tests.support import ROOT

ORDER = [
    *(
        "model",
        "formula",
        "ir",
        "library",
        "system",
        "bounds",
        "program",
        "causes",
        "values",
        "cost",
    ),
    *("remarks", "naming", "work", "input", "driver"),
]


def folders_included_by(path):
    return set(re.findall(r'#include "analysis/(\w+)/', path.read_text()))


def test_each_folder_has_its_place():
    assert {it.name for it in (ROOT / "analysis").iterdir() if it.is_dir()} == set(ORDER)


def test_no_folder_includes_a_later_one():
    upward = [
        (str(path.relative_to(ROOT)), included)
        for place, folder in enumerate(ORDER)
        for path in (ROOT / "analysis" / folder).rglob("*.[ch]*")
        for included in folders_included_by(path) - set(ORDER[: place + 1])
    ]
    assert upward == []


def test_a_type_that_is_archived_in_two_files_has_the_same_fields_in_both():
    """The definitions share one symbol, so otherwise the linker's choice decides what is read."""
    listed = re.findall(r"STRUCT\((\w+),([^)]*)", (ROOT / "protocol/model_fields.def").read_text())
    fields = {name: re.findall(r"\w+", words) for name, words in listed}
    written = [
        (name, re.findall(r"x\.(\w+)", body))
        for path in (ROOT / "analysis").rglob("*.cpp")
        for name, body in re.findall(
            r"serialize\(auto &archive, (\w+) &x\)([^}]*)", path.read_text()
        )
    ]
    assert len(fields.keys() & dict(written).keys()) >= 8
    assert [name for name, own in written if fields.setdefault(name, own) != own] == []
