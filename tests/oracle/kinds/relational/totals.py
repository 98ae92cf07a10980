"""Nests whose total is less than the product of their counts."""

from tests.oracle.integers import I32, between
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.sketches import Sketch
from tests.oracle.writer import Writer


@kind(1.5)
def stack(f: Writer) -> None:
    Sketch(f, "n m").write("""
        @ depth = ⟦0|0|m⟧;
        for (@ i = 0; i < n; i++) {
          ⟦depth++;|depth += 2;| ~ depth += i;|depth = m;|depth *= 2;⟧
          ⟦if (sample() < 4) { depth++; continue; }|if (i + 1 < n) { depth++; continue; }|⟧
          while (⟦depth > 0|depth > 0 && sample()|depth|depth > m⟧) {
            ⟦depth--;|depth--;|depth /= 2; ~ if (sample()) depth--;|depth--; i -= sample() == 3;⟧
          }
          ⟦| |depth = 0; ~ depth = i;|if (sample() == 7) depth = n;⟧
        }
    """)


@kind()
def handed_on(f: Writer) -> None:
    """What one variable gathers is spent through a copy. Unless it is reset, it is spent again."""
    Sketch(f, "n m").write("""
        @ run = ⟦0|m⟧;
        for (@ i = n; i > 0; i--) {
          run⟦++|++| += 3⟧;
          if (⟦sample() > 3|i == 1|i % 3 == 0⟧) {
            for (@ p = run; p > 0; p--) {
            }
            ⟦run = 0;|run = 0;|run = m; ~ |run--;|if (sample() < 7) run = 0;|run /= 2;⟧
          }
        }
    """)


@kind(1.2)
def window(f: Writer) -> None:
    f.array("a", I32)
    Sketch(f, "n m").write("""
        @ lo = ⟦0|0|m⟧;
        for (@ hi = 0; hi < n; hi++) {
          while (⟦lo < hi|lo <= hi|lo < n|hi - lo > m⟧⟦| && a[lo & 7] <= a[hi & 7]| && sample()⟧) {
            ⟦lo++;|lo++;|lo += 2; ~ lo++; hi -= sample() == 3;⟧
          }
          ⟦| |if (sample() == 1) lo = hi; ~ lo--;|lo = 0;|if (sample() == 7) lo /= 2;⟧
        }
    """)


@kind()
def tiles(f: Writer) -> None:
    size = f.pick("2", "3", "4", "8", "32", "size")
    width = f"⟦{size} ~ {size} + 1|{size} - 1|2 * {size}⟧"

    def tile(at: str, end: str) -> str:
        both, least = f"{at} < {at}0 + {width} && {at} < {end}", f"{at}0 + {size}"
        tests = f"⟦{both}|{both}|{at} < ({least} < {end} ? {least} : {end}) ~ {at} < {least}⟧"
        return f"for (@ {at} = ⟦{at}0 ~ 0|{at}0 + 1⟧; {tests}; {at}++) {{"

    axes = [("r", "n"), ("c", f.pick("n", "m"))][: f.rng.randint(1, 2)]
    heads = [f"for (@ {at}0 = ⟦0 ~ 1⟧; {at}0 < {end}; {at}0 += {size}) {{" for at, end in axes]
    heads += [tile(*axis) for axis in axes]
    Sketch(f, "n m size").write("\n".join(heads + ["}"] * len(heads)))


@kind()
def geometric(f: Writer) -> None:
    up = "@ w = ⟦1|1|3 ~ m⟧; w ⟦<|<=⟧ ⟦n|n|100⟧; ⟦w *= 2|w <<= 1|w *= 3 ~ w += w / 2 + 1⟧"
    down = "@ w = ⟦n|n|100⟧; w > ⟦0|1⟧; ⟦w /= 2|w >>= 1|w /= 3 ~ w = (w + 1) / 2|w -= w / 4 + 1⟧"
    Sketch(f, "n m").write(f"""
        for (⟦{up}|{down}⟧) {{
          for (@ b = 0; b < ⟦w|w|w + 1|2 * w|n / w|w * w⟧; ⟦b++|b++|b += 2⟧) {{
          }}
        }}
    """)


@kind(0.6)
def butterflies(f: Writer) -> None:
    size = f.pick("8", "16", "64", "256", "24", "100", "n")
    Sketch(f, "n").write(f"""
        for (@ half = 1; half < {size}; half *= ⟦2 ~ 3|4⟧) {{
          for (@ at = 0; at < {size}; at += ⟦2 * half|half ~ 3 * half|half + 1⟧) {{
            for (@ k = ⟦0|0|at⟧; k < ⟦half|half|at + half ~ half + 1⟧; k++) {{
            }}
          }}
        }}
    """)


@kind()
def guarded_nest(f: Writer) -> None:
    f.array("a", I32)
    Sketch(f, "n m").write("""
        for (@ i = 0; i < n; i++) {
          ⟦if (a[i & 63] < 3) continue;|if (i < m) continue;|if (i & 1) continue;|⟧
          if (⟦sample()|i != m|i == m|i > 2⟧) {
            @ w = ⟦n - i|n - i|i|m ~ i - n|n * i⟧;
            while (w > ⟦0|1⟧⟦| && a[w & 63] >= 1⟧) {
              w--;
            }
          }
        }
    """)


@kind()
def elements(f: Writer) -> None:
    """The inner loop's bound is in the element that the outer one has reached."""
    of, row = f.some_type(64), f.unique("row")
    f.declare(f"struct {row} {{ {of} from, len; }};")
    if f.chance(0.7):
        address = f"({of} *)arena(0, sizeof({of})) + @"
        f.pointer("rows", f"struct {row}", address, between(0, 9))
        start, end = "rows[#].from", "rows[#].len"
    else:
        f.array("lens", of)
        start, end = "lens[# + 1]", "lens[#]"
    first, here = start.replace("#", "i"), end.replace("#", "i")
    following = end.replace("#", "i + 1")
    notes = [f"// {it.replace('#', '*')} is {it.replace('#', 'i')}" for it in (end, start)]
    noted = "\n".join(it for it in notes if "[*]" in it)
    Sketch(f, "n", between(0, 40)).write(f"""
        for (@ i = 0; i < n; ⟦i++|i++|i += 2⟧) {{
          {noted}
          ⟦|if (sample() < 2) continue; ~ {here} += 9;|{following} = 20;⟧
          {noted}
          @ last = {here} - 1;
          for (@ j = ⟦0|0|0|{first}⟧; j < ⟦{here}|{here}|last ~ {here} + i|9 - {here}⟧; j++) {{
          }}
        }}
    """)


@kind()
def way_out(f: Writer) -> None:
    """The inner loop lies on a path that leaves the outer."""
    Sketch(f, "n m").write("""
        @ w = m;
        for (@ i = ⟦0|0|m⟧; ⟦i < n|i < n|sample() < 7⟧; ⟦i++|i += 2⟧) {
          ⟦| |w--; ~ w++;|n += sample() == 3;⟧
          if (⟦sample() < 3|i == m|i > 2⟧) {
            ⟦| |m++; ~ n = m;|w *= 2;⟧
            for (@ j = ⟦0|i|i + 1⟧; j < ⟦n|m|i|w|n - i⟧; j++) {
            }
            break;
          }
        }
    """)


@kind(0.7)
def way_out_of_the_middle(f: Writer) -> None:
    Sketch(f, "n m").write("""
        for (@ i = 0; i < n; i++) {
          for (@ j = ⟦0|i⟧; ⟦j < m|sample() < 7⟧; j++) {
            if (⟦sample() < 3|j == i|j > 2⟧) {
              for (@ k = ⟦0|0|j⟧; k < ⟦n|m|i|j|n - i⟧; k++) {
              }
              ⟦break;|break;|return 0; ~ if (sample()) break;⟧
            }
          }
        }
    """)


@kind(0.7)
def way_out_to_memory(f: Writer) -> None:
    """The inner loop's bound is first read after the outer one is left."""
    f.array("a", I32)
    Sketch(f, "n").write("""
        for (@ i = 0; ⟦i < n|sample() < 7⟧; i++) {
          ⟦|a[2] = 9; ~ a[1] += 2;|a[i & 3] = 12;⟧
          if (⟦sample() < 3|i == 2⟧) {
            ⟦|a[0] = 20; ~ a[1] = 15;|a[i & 1]++;⟧
            for (@ j = ⟦0|i⟧; j < a[1]; j++) {
            }
            break;
          }
        }
    """)


@kind(0.7)
def frontier(f: Writer) -> None:
    """The inner loop makes its own next bound, up to a limit."""
    Sketch(f, "n m").write("""
        @ size = ⟦1|1|n⟧;
        for (@ i = 0; i < n; i++) {
          @ next = ⟦0|0|1|size⟧;
          for (@ j = 0; j < size; j++) {
            while (sample() < 5) {
              ⟦if (next < m) next++;|if (next + 1 < m) next += 2; ~ next++;|if (j < m) next++;⟧
            }
          }
          size = ⟦next|next|next / 2 ~ next + 1|size + next⟧;
        }
    """)
