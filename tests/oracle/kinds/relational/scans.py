"""Strings that a nest reads in steps of varying size."""

from tests.oracle.integers import between
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.sketches import Sketch
from tests.oracle.kinds.strings import CHAR, string
from tests.oracle.writer import Writer


@kind(2)
def scan(f: Writer) -> None:
    s = string(f)[0]
    f.parameter("c", CHAR, between(0, 32))
    if f.chance(0.5):
        here, ahead, cursor, start = f"{s}[0]", f"{s}[1]", s, ""
    else:
        here, ahead, cursor, start = f"{s}[i]", f"{s}[i + 1]", "i", "@ i = ⟦0|0|1⟧;"
    step, twice = f"{cursor}++;", f"{cursor} += 2;"
    guarded = f"if (!{here}) break; {step}|if ({here} > 0) {step} else break;"
    inner = (
        f"⟦{here} == ' '|{here} > ' '|{here} && {here} != c|{here} == 'a' || {here} == 'z'"
        f"|{here} && ({here} != 'a' || {ahead} != ' ') ~ {here} == c|{ahead} > ' '⟧"
    )
    Sketch(f).write(
        f"""
        {start}
        while (⟦{here}|{here}|{here} >= ' ' ~ {ahead}|{here} != 'z'⟧) {{
          ⟦|{step}|if ({here} == 'a' && {ahead}) {step}|if ({ahead} == ' ') {twice} ~ {twice}⟧
          if (⟦sample() < 5|{here} == ' '|{here} != 'z'⟧) {{
            while ({inner}) {{
              ⟦{step} ~ if ({here} == 'a') {twice} else {step}|{here} = 'x'; {step}⟧
            }}
            ⟦|if (sample() == 7) break;|break; ~ if (sample() == 7) {here} = 'x';⟧
          }}
          ⟦if ({here}) {step}|{guarded} ~ {step}⟧
        }}
        """,
        slips=False,
    )
