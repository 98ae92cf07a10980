"""The examples of docs/python.md, each of which prints what follows it there."""

import re
import shutil

from tests.e2e.python import EXAMPLES
from tests.support import ROOT
from tests.support.remote import RemoteDaemon


def test_the_examples(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("```python") > 0
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    names = {}
    with RemoteDaemon(tmp_path, root=tmp_path, tls=True) as server:
        monkeypatch.setenv("SCEVD_TOKEN", server.token)
        shutil.copy(server.ca_file, "ca.pem")
        for code, output in examples:
            exec(code.replace("build.example:7878", server.address), names)
            assert capsys.readouterr().out == output
