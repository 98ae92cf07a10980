"""Marks for tests that cannot run under `./dev sanitize`."""

import os

import pytest

limits_memory = pytest.mark.skipif(
    "SCEVD_SANITIZED" in os.environ,
    reason="a sanitizer reserves terabytes of address space, and holds freed memory back",
)
