"""`--whole-program` sends every file as the program, whichever is asked about."""

import pytest

from tests.e2e.audit.checkout import UP_TO_N, function
from tests.support.remote import RemoteDaemon

FILES = ["f.c", "main.c", "other.c"]


@pytest.fixture
def program(checkout):
    checkout.write(
        {
            "f.c": function(UP_TO_N),
            "main.c": "void f(int), other(void);\nint main(void) { f(7); other(); }\n",
            "other.c": "void f(int);\nvoid other(void) { f(30); }\nvoid use(int i) {}\n",
        }
    )
    return checkout


def test_a_query_takes_bounds_from_other_files(program, tmp_path):
    with RemoteDaemon(tmp_path) as daemon:
        for server in ([], ["--server", daemon.address, "--token-file", daemon.token_file]):
            answer = program.scev.json(
                "loops", "--whole-program", *FILES, *server, cwd=program.root
            )
            assert answer["scope"] == "program"
            assert [loop["tripCount"]["constantMax"] for loop in answer["loops"]] == ["30"]


def test_excluded_files_and_other_shards_are_still_callers(program):
    assert program.verdicts(*FILES, "--max", "30") == ["over-max"]
    part = [*FILES, "--whole-program", "--exclude", "other.c", "--shard", "1/2"]
    assert program.verdicts(*part, "--max", "30") == ["proved"]
    assert program.verdicts(*part, "--max", "29") == ["over-max"]


def test_a_pipe_is_no_part_of_a_program(program):
    done = program.scev("loops", "--whole-program", "f.c", "-", cwd=program.root, input="")
    assert done.returncode == 2
    assert "<stdin>: a pipe cannot be one of several files" in done.stderr
