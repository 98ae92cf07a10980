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
