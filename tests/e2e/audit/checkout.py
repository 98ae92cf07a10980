"""A folder of source files, and audits of it."""

import json

PRELUDE = "int more(void); void use(int);\n"
OPEN = "while (more()) use(0);"
TEN = "for (int i = 0; i < 10; i++) use(i);"
UP_TO_N = "for (int i = 0; i < n; i++) use(i);"
ENDLESS = "for (;;) use(0);"
CONDITIONAL = "for (unsigned char i = 0; i < n; i++) use(i);"


def function(*lines, name="f"):
    """Its first line is the file's third."""
    return PRELUDE + f"void {name}(int n) {{\n" + "".join(f"  {x}\n" for x in lines) + "}\n"


class Checkout:
    def __init__(self, scev, root):
        self.scev = scev
        self.root = root

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def database(self, flags):
        entries = [
            {"directory": ".", "file": file, "command": f"cc {own} -c '{file}'"}
            for file, own in flags.items()
        ]
        self.write({"compile_commands.json": json.dumps(entries)})

    def run(self, *arguments, within=".", **options):
        return self.scev("audit", *arguments, cwd=self.root / within, **options)

    def report(self, *arguments, status, within="."):
        return self.scev.json("audit", "--all", *arguments, status=status, cwd=self.root / within)

    def verdicts(self, *arguments):
        """Each loop's rule if it fails, and else its status. The exit status must agree."""
        done = self.run("--json", "--all", *arguments)
        assert done.returncode in (0, 1), done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == bool(report["findings"])
        return [x["rule"] if x["status"] == "failed" else x["status"] for x in report["loops"]]


def places(items):
    return [(item["file"], item["range"]["start"]["line"] + 1) for item in items]
