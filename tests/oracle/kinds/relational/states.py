"""Variables that go from one of a few values to another."""

from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.sketches import Sketch
from tests.oracle.writer import Writer


def later_state(f: Writer, state: int, states: int) -> int:
    """Mostly one nearer to 0, which ends the loop."""
    return f.rng.randrange(states if f.chance(0.06) else max(state, 1))


@kind(0.7)
def table_chain(f: Writer) -> None:
    table, size = f.unique("next"), f.pick(4, 8, 16)
    entries = ", ".join(str(later_state(f, it, size)) for it in range(size))
    f.declare(f"static const {f.some_type(32)} {table}[] = {{{entries}}};")
    step = f"⟦{table}[i]|{table}[i]|sample() < 4 ? {table}[i] : 1 ~ sample() ? {table}[i] : i⟧"
    Sketch(f, "n").write(
        f"""
        for (@ i = ⟦n & {size - 1}|{size - 1}|{table}[n & 3]⟧; ⟦i|i > 0|i > 1⟧; i = {step}) {{
          ⟦|if (sample() == 7) break;|if (sample() < 2) continue; ~ if (sample() == 7) i = 3;⟧
        }}
        """,
        slips=False,
    )


@kind(0.7)
def state_machine(f: Writer) -> None:
    states = f.rng.randint(3, 7)

    def move(state: int) -> str:
        one, other = (later_state(f, state, states) for _ in range(2))
        ways = f"{{ state = {one}; }}|{{ state = sample() < 4 ? {one} : {other}; }}"
        return f"if (state == {state}) ⟦{ways} ~ {{ if (sample()) state = {one}; }}⟧ else"

    moves = " ".join(map(move, range(1, states)))
    Sketch(f, "n").write(f"""
        @ state = ⟦{states - 1}|n & 3|n > 0 ? 2 : {states - 1}⟧;
        while (⟦state|state > 0|state && sample()⟧) {{
          {moves} ⟦{{ state = 0; }}|{{ break; }}⟧
        }}
    """)
