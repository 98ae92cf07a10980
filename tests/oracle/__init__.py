"""Holds scevd's claims about generated C loops against real runs. See docs/internals/oracle.md."""
