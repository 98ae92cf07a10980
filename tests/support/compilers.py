"""Input made at test time by real tools."""

import subprocess


def run(*command, data=None, cwd=None):
    """Return the standard output of a command that must succeed."""
    done = subprocess.run(command, input=data, cwd=cwd, stdout=subprocess.PIPE, check=True)
    return done.stdout


def assemble(text):
    return run("llvm-as-22", data=text.encode())
