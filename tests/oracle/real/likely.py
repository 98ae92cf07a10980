"""Holds likely counts against a run. A miss is no fault, but there may be few."""

from collections import Counter
from dataclasses import dataclass, field

from tests.oracle.claims import Json, Trial
from tests.oracle.running.records import Entry

LEAST_SHARE = 0.99


def claim_of(loop: Json) -> Json | None:
    """The likely count in the form of a proved one."""
    likely = loop["tripCount"]["likely"]
    return likely and {"kind": "likely", "multiple": "1", "assumptions": [], **likely}


@dataclass
class LikelyCounts:
    # By each loop's index.
    ran: set[int] = field(default_factory=set)
    misses: dict[int, str] = field(default_factory=dict)
    # Those with a name that the counters cannot compile.
    unread: dict[int, str] = field(default_factory=dict)

    def hold(self, index: int, loop: Json, entry: Entry) -> None:
        claim = claim_of(loop)
        if not claim or index in self.unread:
            return
        if entry.trips > 0:
            self.ran.add(index)
        trial = Trial(entry, Counter())
        trial.count(claim)
        for fault in trial.faults:
            self.ran.add(index)
            text = f"{loop['id']} `{loop['label']}`: {fault.detail}, from {entry.before}"
            self.misses.setdefault(index, text)

    @property
    def earn_their_name(self) -> bool:
        return len(self.ran) - len(self.misses) >= LEAST_SHARE * len(self.ran)

    def summary(self) -> list[str]:
        right = len(self.ran) - len(self.misses)
        return [
            f"  {right:,} of {len(self.ran):,} likely counts that ran were right at every entry",
            *(f"    {text}" for text in self.misses.values()),
            f"  {len(self.unread):,} likely counts have a name that counters cannot read",
            *(f"    {text}" for text in self.unread.values()),
        ]
