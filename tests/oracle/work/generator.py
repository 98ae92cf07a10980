"""Fills the patterns in, to make a program of a few functions that call each other."""

import functools
import re
from dataclasses import dataclass, replace
from random import Random

from tests.oracle import program as loops
from tests.oracle.kinds.sketches import choose
from tests.oracle.setting import Setting
from tests.oracle.work import patterns
from tests.oracle.work.program import (
    BOX,
    TRIP,
    VECTOR,
    Function,
    Parameter,
    Program,
    charged,
    container,
    integer,
    string,
)
from tests.oracle.writer import Writer

TYPES = (*["int"] * 8, "long", "long", "unsigned", "size_t", "short")
CONTAINERS = (
    *[container("v", VECTOR)] * 3,
    *[container("u", VECTOR, "const ")] * 2,
    *[container("w", "std::string")] * 2,
    container("l", "std::list<int>"),
    container("d", "std::deque<int>"),
    container("t", "std::set<int>"),
    container("h", "std::unordered_set<int>"),
)
# How deep blocks nest in a function, and how long a chain of calls is.
NESTING, CHAIN = 2, 2


@dataclass(frozen=True)
class Scope:
    integers: tuple[str, ...]
    # The parameters that are no integers.
    objects: tuple[Parameter, ...] = ()
    # Containers that are being walked, which a change would make undefined.
    frozen: frozenset[str] = frozenset()
    # Whether variables and containers stay as they are, and control stays in the block.
    reading: bool = False
    nesting: int = 0
    chain: int = 0

    def may_pass(self, it: Parameter) -> bool:
        if it.is_integer or it == BOX or it.type == "const char *":
            return True
        return it in self.objects and (it.name == "u" or self.may_change(it.name))

    def may_change(self, name: str) -> bool:
        return not self.reading and name not in self.frozen


class Generator:
    def __init__(self, rng: Random, name: str, *, cpp: bool) -> None:
        self.rng, self.cpp, self.program = rng, cpp, Program(name)
        self.choose = functools.partial(choose, Writer(rng, loops.Program(name, "work", Setting())))
        self.usual, self.names = rng.choice(TYPES), 0

    def generate(self) -> Program:
        self.function(self.parameters(), 0, exported=True)
        return self.program

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def type(self) -> str:
        return self.usual if self.chance(0.9) else self.rng.choice(TYPES)

    def parameters(self) -> tuple[Parameter, ...]:
        chosen = [integer(name, self.type()) for name in "nm"[: self.rng.randint(1, 2)]]
        if self.chance(0.1 if self.cpp else 0.35):
            chosen += [string("s", 0), string("z", 1)][: self.rng.randint(1, 2)]
        chosen += [BOX] * self.chance(0.15)
        if self.cpp:
            chosen += dict.fromkeys(self.rng.choices(CONTAINERS, k=self.rng.choice([0, 1, 1, 2])))
        return tuple(chosen)

    def declare(self, parameters: tuple[Parameter, ...], *, exported: bool) -> Function:
        return Function(self.fresh(f"{self.program.name}_f"), parameters, exported)

    def define(self, function: Function, body: str) -> Function:
        self.program.text += f"{function.head} {{\n  {body}\n}}\n"
        self.program.functions.append(function)
        return function

    def function(
        self, parameters: tuple[Parameter, ...], chain: int, *, exported: bool
    ) -> Function:
        integers = tuple(it.size for it in parameters if it.is_integer or it == BOX)
        scope = Scope(integers, tuple(it for it in parameters if not it.is_integer), chain=chain)
        body = "\n  ".join(self.statement(scope) for _ in range(self.rng.choice([1, 1, 2, 2, 3])))
        return self.define(self.declare(parameters, exported=exported), body)

    def recursion(self, chain: int) -> Function:
        of = self.type()
        parameters = (integer("n", of), integer("m", of))
        f, g = (self.declare(parameters, exported=self.chance(0.8)) for _ in "fg")
        scope = Scope(("n", "m"), nesting=1, chain=chain)

        def body(pattern: str) -> str:
            def call(found: re.Match[str]) -> str:
                return charged("1", {"f": f, "g": g}[found[1]].name + found[2]) + ";"

            text = re.sub(r"\$([fg])(\(.*?\));", call, self.choose(pattern).replace("$T", of))
            return self.fill(text, scope)

        pattern = self.rng.choice(patterns.RECURSIONS)
        if "$g" in pattern:
            self.program.text += f"{f.head};\n"
            self.define(g, body(patterns.PARTNER))
        return self.define(f, body(pattern))

    def block(self, scope: Scope) -> str:
        inner = replace(scope, nesting=scope.nesting + 1)
        count = self.rng.choice([0, 1, 1, 1, 2] if scope.nesting < 1 else [0, 0, 1])
        return " ".join(self.statement(inner) for _ in range(count * (inner.nesting <= NESTING)))

    def statement(self, scope: Scope) -> str:
        if scope.chain < CHAIN and self.chance(0.4 if scope.chain == 0 else 0.2):
            return self.call(scope)
        containers = [it.name for it in scope.objects if it.name in patterns.CONTAINERS]
        if containers and self.chance(0.65):
            name = self.rng.choice(containers)
            reads, changes = patterns.CONTAINERS[name]
            changing = bool(changes) and scope.may_change(name) and self.chance(0.5)
            pattern = self.rng.choice(changes if changing else reads)
            if re.search(r"\$j :|\$j != ", pattern):
                scope = replace(scope, frozen=scope.frozen | {name})
            other = self.rng.choice([it for it in containers if it in "uv"] or [name])
            return self.fill(pattern.replace("$v", name).replace("$u", other), scope)
        has_string = any(it.name == "s" for it in scope.objects)
        groups = {
            patterns.LOOPS: 10,
            patterns.BRANCHES[: -1 if scope.reading else None]: 5,
            patterns.C_ROUTINES: 1,
            patterns.C_STRINGS: 14 * has_string,
            patterns.OBJECTS: 5 * (self.cpp and not scope.reading),
        }
        (group,) = self.rng.choices(list(groups), list(groups.values()))
        return self.fill(self.rng.choice(group), scope)

    def call(self, scope: Scope) -> str:
        chain = scope.chain + 1
        known = [it for it in self.program.functions if all(map(scope.may_pass, it.parameters))]
        parameters = tuple(filter(scope.may_pass, (*self.parameters(), *scope.objects)))
        parameters = tuple(dict.fromkeys(parameters))
        if known and self.chance(0.15):
            callee = self.rng.choice(known)
        elif self.chance(0.3):
            callee = self.recursion(chain)
        elif self.chance(0.15):
            targets = [self.function(parameters, chain, exported=False) for _ in range(2)]
            table = self.fresh(f"{self.program.name}_table")
            types = ", ".join(it.type for it in parameters)
            names = ", ".join(it.name for it in targets)
            self.program.text += f"static void (*const {table}[])({types}) = {{{names}}};\n"
            index = self.fill("⟦data[5]|$n & 1|0|1⟧", scope)
            callee = replace(targets[0], name=f"{table}[{index}]")
        else:
            callee = self.function(parameters, chain, exported=self.chance(0.7))
        return f"{callee.name}({', '.join(self.argument(it, scope) for it in callee.parameters)});"

    def argument(self, parameter: Parameter, scope: Scope) -> str:
        if parameter.is_integer:
            return self.expression(scope)
        if parameter == BOX:
            return "b" if BOX in scope.objects and self.chance(0.8) else "&shared"
        if parameter.type == "const char *":
            own = [it.name for it in scope.objects if it.type == parameter.type]
            return self.rng.choice([*own * 4, *(f"{it} + !!*{it}" for it in own), '"abcde"'])
        return parameter.name

    def expression(self, scope: Scope) -> str:
        return self.fill(self.rng.choice(patterns.EXPRESSIONS), scope)

    def helper(self, kind: str, scope: Scope) -> str:
        """A comparison or a class, whose code the library or the compiler calls."""
        name = self.fresh(f"{self.program.name}_{kind}")
        count = "count" if kind == "Guard" else "shared.count"
        inner = Scope((count,), reading=True, nesting=1, chain=scope.chain + 1)
        body = self.fill(self.rng.choice(patterns.LOOPS), inner)
        self.program.text += (
            f"struct {name} {{ int count; ~{name}() {{ {body} }} }};\n"
            if kind == "Guard"
            else f"static int {name}(const void *p, const void *q) {{ {body} return 0; }}\n"
        )
        return name

    def fill(self, pattern: str, scope: Scope) -> str:
        text, pick = self.choose(pattern), self.rng.choice
        strings = [it.name for it in scope.objects if it.type == "const char *"] or [""]
        same = {"i": self.fresh("i"), "j": self.fresh("j"), "s": pick(strings), "z": pick(strings)}
        same |= {"n": pick(scope.integers[-3:]), "m": pick(scope.integers), "T": self.type()}
        same["x"] = self.expression(scope) if "$x" in text else ""
        if "[$i]" in text:  # A counter that the body changed could pass the string's end.
            scope = replace(scope, reading=True)
        if "[=]" in text:  # Capturing a container would copy it, with no place for the charge.
            plain = (it for it in scope.objects if it.name not in patterns.CONTAINERS)
            scope = replace(scope, objects=tuple(plain))
        inner = replace(scope, integers=scope.integers + (same["i"],) * ("$i" in text))
        helper = functools.cache(lambda kind: self.helper(kind, scope))

        def part(found: re.Match[str]) -> str:
            match found[0]:
                case "$e":
                    return self.expression(scope)
                case "$c":
                    return self.fill(pick(patterns.CONDITIONS), scope)
                case "$B":
                    return self.block(inner)
                case "$R":
                    return self.block(replace(inner, reading=True))
                case "$L":
                    jump = "⟦ ~ if ($c) break;|if ($c) continue;⟧"
                    return f"{{ {TRIP} {self.fill(jump, inner)} {self.block(inner)} }}"
            return helper(found[0][1:]) if found[0][0] == "@" else same[found[0][1]]

        return re.sub(r"\$\w|@\w+", part, text)
