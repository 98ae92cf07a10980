"""`scev work` beside `scev loops`, and on graphs of calls that are deep or wide."""

import json
import tempfile
from pathlib import Path

from tests.bench.projects import cold, googletest_commands, write_database
from tests.bench.report import Report, duration
from tests.support.daemon import Scev, private_socket
from tests.tools import reference

ROW = "int sum;\nvoid row(int n) { for (int i = 0; i < n; i++) sum++; }\n"


def chain(depth: int) -> str:
    calls = (f"void f{i}(int n) {{ f{i + 1}(n); row(1); }}\n" for i in reversed(range(depth)))
    return ROW + f"void f{depth}(int n) {{ row(n); }}\n" + "".join(calls)


def cycle(length: int) -> str:
    declarations = "".join(f"void f{i}(int);\n" for i in range(length))
    body = "void f{}(int n) {{ row(2); if (n > 0) f{}(n - 1); }}\n"
    return ROW + declarations + "".join(body.format(i, (i + 1) % length) for i in range(length))


def beside_loops(report: Report, label: str, *subject: str | Path) -> None:
    times = []
    for command in ("loops", "work"):
        with tempfile.TemporaryDirectory() as cache:
            times.append(cold(Path(cache), command, *subject))
    loops, work = times
    text = f"{duration(work)}, {work / loops:.2f} times as long as scev loops (bar: at most 1.5)"
    report.judge(f"scev work on {label}", text, work <= 1.5 * loops)


def graph(report: Report, label: str, path: Path, text: str) -> None:
    path.write_text(text)
    elapsed = cold(path.parent, "work", path, "--function", "f0")
    with private_socket() as socket:
        result = Scev(socket).json("work", path, "--function", "f0")
    shape = result["functions"][0]["work"]["shape"]
    report.note(label, f"{duration(elapsed)}, {len(json.dumps(result)):,} bytes: {shape}")


def benchmark(report: Report) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_database(folder, googletest_commands())
        beside_loops(report, "GoogleTest", "-p", folder)
        beside_loops(report, "SQLite", reference.module().with_suffix(".c"))
        graph(report, "A chain of 10,000 calls", folder / "chain.c", chain(10_000))
        graph(report, "A cycle of 1,000 functions", folder / "cycle.c", cycle(1_000))
