"""Databases that name other compilers."""

import pytest

from tests.support.project import counts, loop, problem

ARM = "arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb --specs=nano.specs"


@pytest.mark.parametrize("allowed", [[], ["/usr/bin/avr-*"]])
def test_avr(project, allowed):
    text = "#include <avr/io.h>\n" + loop("sizeof(int)") + loop("RAMEND", "g")
    project.write("a.c", text)
    project.database({"a.c": "ccache avr-gcc -mmcu=atmega328p -Os -mcall-prologues"})
    assert counts(project.ask("a.c", allowedCompilers=allowed)) == [2, 0x8FF]


@pytest.mark.parametrize("flags", ["", "-ffreestanding"])
@pytest.mark.parametrize(
    ("bound", "count"),
    [("__NEWLIB__ > 0", 1), ("sizeof(enum e)", 1), ("(char)200", 200), ("sizeof(uint_fast8_t)", 4)],
)
def test_arm(project, flags, bound, count):
    text = "#include <stdint.h>\n#include <stdio.h>\nenum e { A };\n"
    project.write("a.c", text + loop(f"({bound})"))
    project.database({"a.c": f"{ARM} {flags}"})
    assert counts(project.ask("a.c")) == [count]


def test_a_flag_overrides_the_compilers_abi(project):
    project.write("a.c", "enum e { A };\n" + loop("sizeof(enum e)"))
    project.database({"a.c": f"{ARM} -fno-short-enums"})
    assert counts(project.ask("a.c")) == [4]


def test_a_toolchain_outside_usr_brings_its_own_headers(project):
    project.write("sdk/arm-none-eabi/include/stdio.h", "#define C 3\n")
    project.write("sdk/arm-none-eabi/include/c++/13.2.1/array", "#define CXX 4\n")
    project.write("a.cpp", "#include <stdio.h>\n#include <array>\n" + loop("C * CXX"))
    project.database({"a.cpp": "sdk/bin/arm-none-eabi-g++"})
    assert counts(project.ask("a.cpp")) == [12]


def test_a_cxx_compiler_takes_a_c_file_for_cxx(project):
    project.write("a.c", loop("sizeof 'a'"))
    project.database({"a.c": "g++-12"})
    assert counts(project.ask("a.c")) == [1]


def test_an_unknown_target_is_not_taken_for_this_machine(project):
    project.write("a.c", loop("sizeof(int)"))
    project.database({"a.c": "rl78-elf-gcc"})
    assert "rl78" in problem(project.ask("a.c"), "bad-flags")["text"]


@pytest.fixture
def compiler(project):
    """A project's own compiler for AVR, which leaves a file `ran`."""
    script = f"""#!/bin/sh
touch '{project.root}/ran'
printf '%s\\n' 'Target: avr' '#include <...> search starts here:' ' {project.root}/sdk' End >&2
"""
    path = project.write("tools/cc", script)
    path.chmod(0o755)
    project.write("sdk/board.h", "#define PINS 10\n")
    project.write("a.c", "#include <board.h>\n" + loop("PINS * sizeof(int)"))
    project.database({"a.c": "tools/cc"})
    return path


@pytest.mark.parametrize("allowed", [[], ["/usr/bin/*"], ["cc"]])
def test_a_compiler_is_not_run_unless_allowed(project, compiler, allowed):
    answer = project.ask("a.c", allowedCompilers=allowed)
    assert "board.h" in answer["problems"][0]["text"]
    assert not (project.root / "ran").exists()


def test_an_allowed_compiler_gives_its_target_and_headers(project, compiler):
    assert counts(project.ask("a.c", allowedCompilers=[f"{compiler.parent}/*"])) == [20]
    assert (project.root / "ran").exists()


def test_an_allowed_compiler_that_fails(project, compiler):
    compiler.write_text("#!/bin/sh\nexit 3\n")
    answer = project.ask("a.c", allowedCompilers=[str(compiler)])
    assert "exit status 3" in problem(answer, "bad-flags")["text"]
