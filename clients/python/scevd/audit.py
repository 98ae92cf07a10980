"""The result of an audit."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Optional

from .model import Loop, Problem, Range


@dataclass(frozen=True)
class Claim:
    """What a `scevd:` comment says of its loop: a bound, or else that the loop is accepted."""

    bound: Optional[int]
    reason: str


@dataclass(frozen=True)
class Verdict:
    """`status` is proved, declared, accepted or failed. `rule` is what the loop breaks."""

    status: str
    rule: Optional[str]
    message: str


@dataclass(frozen=True)
class AuditItem:
    """A loop with the worst of its answers, or a bad comment."""

    range: Optional[Range]
    loop: Optional[Loop]
    claim: Optional[Claim]
    verdict: Verdict
    includer: Optional[str]
    bound: Optional[int] = None


@dataclass(frozen=True)
class AuditedFile:
    """A source file, or one that a source file includes."""

    uri: str
    items: tuple[AuditItem, ...]
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class SkippedFile:
    """`reason` is excluded, assembly or not-included."""

    uri: str
    reason: str
    glob: Optional[str]


@dataclass(frozen=True)
class Notice:
    """A warning, or something that was not checked. `fail_on` makes a `kind` a finding instead."""

    kind: str
    uri: str
    range: Optional[Range]
    function: str
    subject: str
    text: str


@dataclass(frozen=True)
class Audit:
    """Each audited file with its loops."""

    files: tuple[AuditedFile, ...]
    skipped: tuple[SkippedFile, ...]
    notices: tuple[Notice, ...] = ()

    @property
    def findings(self) -> list[tuple[AuditedFile, AuditItem]]:
        """What fails, with its file."""
        pairs = ((file, item) for file in self.files for item in file.items)
        return [(file, item) for file, item in pairs if item.verdict.status == "failed"]

    @property
    def passed(self) -> bool:
        """Whether every file was analysed, and nothing fails."""
        return not self.findings and not any(file.problems for file in self.files)
