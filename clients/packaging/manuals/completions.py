"""Completion scripts for a program's commands, their options, and paths."""

import re
from shlex import quote

from .help_text import Command, Entry


def option_names(options: list[Entry]) -> str:
    return " ".join(name for option in options for name in option.names)


def bash_variables(command: Command) -> str:
    opaque = [option for option in command.options if option.value and not option.takes_path]
    return f"options={quote(option_names(command.options))} opaque={quote(option_names(opaque))}"


def bash(program: Command) -> str:
    cases = "".join(
        f"      {command.name}) commands= {bash_variables(command)}; break ;;\n"
        for command in program.commands
    )
    return f"""_{program.name}() {{
  local word commands={quote(" ".join(command.name for command in program.commands))}
  local {bash_variables(program)}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in
{cases}    esac
  done
  COMPREPLY=()
  if [[ " $opaque " == *" $3 "* ]]; then
    compopt +o default # This option's value is no path.
  elif [[ $2 == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$2")
  else
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$2")
  fi
}}
complete -o default -F _{program.name} {program.name}
"""


def zsh_specifications(command: Command) -> str:
    words = ["*:file:_files"] if command.takes_files else []
    for option in command.options:
        description = re.sub(r"[][\\:]", r"\\\g<0>", option.description)
        action = "_files" if option.takes_path else " "
        label = option.value.replace(":", r"\:")
        value = f":{label}:{action}" if option.value else ""
        words += [f"*{name}[{description}]{value}" for name in option.names]
    return " ".join(map(quote, words))


def zsh(program: Command) -> str:
    start = f"#compdef {program.name}\n"
    if not program.commands:
        return f"{start}_arguments {zsh_specifications(program)}\n"
    cases = "".join(
        f"  arguments:{command.name}) _arguments {zsh_specifications(command)} ;;\n"
        for command in program.commands
    )
    return f"""{start}local context state state_descr line
local -A opt_args
local -a commands=({" ".join(quote(f"{c.name}:{c.summary}") for c in program.commands)})
_arguments {zsh_specifications(program)} '1:command:->command' '*::argument:->arguments' && return
case $state:$words[1] in
  command:*) _describe command commands ;;
{cases}esac
"""


def fish_quote(text: str) -> str:
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"


def fish_rules(command: Command) -> list[str]:
    rules = [f"-a {c.name} -d {fish_quote(c.summary)}" for c in command.commands]
    if not command.takes_files:
        rules.append("-f")
    for option in command.options:
        words = [f"-l {n[2:]}" if n.startswith("--") else f"-s {n[1:]}" for n in option.names]
        if option.value:
            words.append("-rF" if option.takes_path else "-x")
        rules.append(f"{' '.join(words)} -d {fish_quote(option.description)}")
    return rules


def fish(program: Command) -> str:
    seen = "__fish_seen_subcommand_from"
    names = " ".join(command.name for command in program.commands)
    scopes = [(f"not {seen} {names}" if names else "true", program)]
    scopes += [(f"{seen} {command.name}", command) for command in program.commands]
    return "".join(
        f"complete -c {program.name} -n {fish_quote(condition)} {rule}\n"
        for condition, command in scopes
        for rule in fish_rules(command)
    )
