import pytest


class Project:
    """A folder, and `scev work` in it."""

    def __init__(self, scev, root):
        self.scev, self.root = scev, root

    def write(self, name, text):
        (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def run(self, *arguments):
        return self.scev("work", *arguments, cwd=self.root)

    def json(self, *arguments, status=0):
        return self.scev.json("work", *arguments, status=status, cwd=self.root)

    def work(self, *arguments):
        return {it["displayName"]: it["work"] for it in self.json(*arguments)["functions"]}


@pytest.fixture
def project(scev, tmp_path):
    return Project(scev, tmp_path)
