"""The flags that apply, and those that are dropped."""

import pytest

from tests.support.project import counts, loop, problem


@pytest.mark.parametrize(
    ("flags", "bound", "count"),
    [
        ("-funsigned-char", "(char)200", 200),
        ("-fsigned-char", "(char)200", 0),
        ("-fshort-enums", "sizeof(enum e { A })", 1),
        ("-O2", "__OPTIMIZE__", 1),
        ("--target=i386-linux-gnu", "sizeof(long)", 4),
        ("-x c++", "sizeof 'a'", 1),
        ("-std=c11", "__STDC_VERSION__", 201112),
        ("-Wp,-DN=6,-MD,a.d", "N", 6),
        ("-Xclang -D -Xclang N=6", "N", 6),
    ],
)
def test_a_flag_applies(project, flags, bound, count):
    project.write("a.c", f"enum {{ B = {bound} }};\n" + loop("B"))
    assert counts(project.ask("a.c", flags=flags.split())) == [count]


@pytest.mark.parametrize(
    "flags",
    [
        "-fconserve-stack -mindirect-branch=thunk-extern -fno-such-thing --specs=nano.specs",
        "-mtune=no-such-cpu -mmcu=atmega8",
        "-Werror -Wall -Werror=unused-variable -pedantic",
        "-fsanitize=address,undefined --coverage -fprofile-generate -ftrapv -pg",
        "-MD -MJ entry.json -save-temps -ftime-trace --serialize-diagnostics=out.dia",
        "-fmodules -fmodules-cache-path=cache -Wp,-MD,a.d",
        "-fplugin=./none.so -fpass-plugin=./none.so -Xclang -load -Xclang ./none.so",
        "-Xclang -dependency-file -Xclang a.d -Xclang -stats-file=stats -mllvm -no-such-option",
        "--config ./more.cfg -ivfsoverlay none.yaml --version -E",
        "@more.cfg",
    ],
)
def test_dropped_flags_do_no_harm_and_write_nothing(project, flags):
    project.write("a.c", "#include <stddef.h>\nvoid g() { int unused; }\n" + loop(9))
    project.write("more.cfg", "-MD -MF a.d -MJ entry.json")
    project.database({"a.c": f"gcc {flags}"})
    before = set(project.root.rglob("*"))
    answer = project.ask("a.c")
    assert counts(answer) == [9]
    assert answer["command"]["dropped"]
    assert answer["command"]["arguments"] == ["clang", "-x", "c", str(project.root / "a.c")]
    assert set(project.root.rglob("*")) == before


@pytest.mark.parametrize(
    "flags",
    [
        "-Winvalid-pch -include cmake_pch.h",
        "-Xclang -include-pch -Xclang cmake_pch.h.pch -Xclang -include -Xclang cmake_pch.h",
    ],
)
def test_a_precompiled_header_is_read_as_text(project, flags):
    project.write("a.c", loop("N"))
    project.write("cmake_pch.h", "#define N 8\n")
    project.write("cmake_pch.h.gch", "another compiler's")
    project.write("cmake_pch.h.pch", "another compiler's")
    project.database({"a.c": f"cc {flags}"})
    assert counts(project.ask("a.c")) == [8]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-std=c77"], "c77"),
        (["--target=abacus"], "abacus"),
        (["-I"], "-I needs a value"),
        (["-x", "fortran"], "fortran"),
        (["--target=avr", "-mint8"], "-mint8"),
    ],
)
def test_bad_flags(project, flags, cause):
    project.write("a.c", loop(3))
    answer = project.ask("a.c", flags=flags)
    assert cause in problem(answer, "bad-flags")["text"]
    assert answer["loops"] == []
