"""What opt's loop transforms make of a module under a given budget."""

import functools
import re

from tests.support.compilers import run

INDVARS = ("-passes=indvars",)
UNROLL = ("-passes=loop-unroll", "-unroll-runtime", "-unroll-runtime-multi-exit")


@functools.cache
def optimised_functions(path, options, budget):
    """The text of each function, by its name."""
    module = run("opt-22", "-S", *options, f"-scev-cheap-expansion-budget={budget}", path).decode()
    return {it[1]: it[0] for it in re.finditer(r"^define [^@]*@(.*?)\(.*?^}", module, re.S | re.M)}


def block(text, name):
    """Empty if the function has none of that name."""
    found = re.search(rf"^{re.escape(name)}:.*?(\n\n|^}})", text, re.S | re.M)
    return found[0] if found else ""
