"""Usage: SHARE PROGRAM... Writes each program's man page and completions under SHARE."""

import sys
from pathlib import Path

from . import completions
from .help_text import output_of, read_help
from .man_page import man_page

share, *programs = map(Path, sys.argv[1:])
for program in programs:
    name, command = program.name, read_help(str(program))
    related = [other.name for other in programs if other != program]
    files = {
        f"bash-completion/completions/{name}": completions.bash(command),
        f"zsh/vendor-completions/_{name}": completions.zsh(command),
        f"fish/vendor_completions.d/{name}.fish": completions.fish(command),
        f"man/man1/{name}.1": man_page(command, output_of(str(program), "--version"), related),
    }
    for path, text in files.items():
        (share / path).parent.mkdir(parents=True, exist_ok=True)
        (share / path).write_text(text, encoding="utf-8")
