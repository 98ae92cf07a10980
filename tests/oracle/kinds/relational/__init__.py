"""Loops whose bound needs what the rest of the function, or its callers, establish."""

from tests.oracle.kinds.relational import (  # noqa: F401
    contexts,
    programs,
    ranking,
    scans,
    states,
    totals,
)
