"""Small C and C++ projects, whose loop counts show which flags and headers applied."""

import json

from tests.support.ir import constant


def loop(bound, name="f"):
    return f"void use(int);\nvoid {name}(void) {{ for (int i = 0; i < {bound}; i++) use(i); }}\n"


def counts(answer):
    """The exact count of each loop, in an answer that must have no problems."""
    assert answer["problems"] == []
    return [constant(found["tripCount"]["exact"]) for found in answer["loops"]]


def problem(answer, code):
    """The one problem, which must have this code."""
    (only,) = answer["problems"]
    assert only["code"] == code
    return only


class Project:
    def __init__(self, client, root):
        self.client = client
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def database(self, commands, folder="."):
        """Write a compile_commands.json from each file's command, up to its `-c`."""
        entries = [
            {"directory": str(self.root), "file": file, "command": f"{command} -c {file} -o x.o"}
            for file, command in commands.items()
        ]
        return self.write(f"{folder}/compile_commands.json", json.dumps(entries))

    def ask(self, name, **params):
        return self.client.file(self.root / name).ask("scev/loops", **params)

    def open(self, name, text):
        language = "c" if name.endswith(".c") else "cpp"
        return self.client.open(text, (self.root / name).as_uri(), language)
