"""Holds the work of calls against runs that count it. See docs/internals/oracle.md."""
