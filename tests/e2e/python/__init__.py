"""The Python client, imported from the checkout."""

import sys

from tests.support import ROOT

PACKAGE = ROOT / "clients" / "python"
EXAMPLES = ROOT / "docs" / "examples"
sys.path.insert(0, str(PACKAGE))


def counting_to(bound):
    return f"void f(int *a) {{\n  for (int i = 0; i < {bound}; i++) a[i] = 0;\n}}\n"


def counts(loops):
    return [loop.trip_count.exact.constant for loop in loops]
