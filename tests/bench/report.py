"""Prints figures as they come, and remembers the bars that were missed."""


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def megabytes(count: int) -> str:
    return f"{count / 1e6:.0f} MB"


class Report:
    def __init__(self) -> None:
        self.missed = 0

    def note(self, label: str, text: str) -> None:
        print(f"{label:<52} {text}", flush=True)

    def judge(self, label: str, text: str, met: bool) -> None:
        self.missed += not met
        self.note(label, text if met else f"{text}  MISSED")

    def faster(self, label: str, ours: float, baseline: float, bar: float) -> None:
        ratio = baseline / ours
        self.judge(label, f"{duration(ours):<9} {ratio:,.1f}× faster (bar {bar:,}×)", ratio >= bar)

    def at_most(self, label: str, value: float, bar: float) -> None:
        self.judge(label, f"{value:<9.3g} (bar: at most {bar:.3g})", value <= bar)
