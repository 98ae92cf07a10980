"""Single loops that need an invariant or a ranking function."""

from tests.oracle.integers import I32, U8, U32, any_size, between
from tests.oracle.kinds.registry import kind
from tests.oracle.kinds.sketches import Sketch
from tests.oracle.writer import Writer

# Other steps that end in a common divisor, or only seem to.
DIVISOR_STEPS = "if (a > b) a -= b; else b -= a;|if (a > b) a %= b; else b %= a;|b = a % b;"


@kind()
def kept_count(f: Writer) -> None:
    Sketch(f, "n").write("""
        @ k = ⟦0|0|3 ~ n⟧;
        for (@ i = 0; i < ⟦100|12|n|200⟧; i++) {
          if (sample() > 2) ⟦k++|k++|k += 2|k = i ~ k += i|k--|k *= 2⟧;
          ⟦|if (sample() == 1) k = 0;|if (k > 0 && sample() == 1) k--; ~ if (sample()) k++;⟧
        }
        ⟦ ~ k += sample();|k--;⟧
        ⟦for (@ j = 0; j < k; j++)|for (; k > 0; k--)|while (k--)⟧ {
        }
    """)


@kind(0.6)
def digits_back(f: Writer) -> None:
    of = f.some_type(64)
    f.parameter("v", of, any_size(of, 10))
    Sketch(f).write("""
        @ k = 0;
        while (⟦v|v > 0|v >= 10⟧) {
          k++;
          ⟦v /= 10;|v /= 2;|v >>= 4; ~ if (sample()) v /= 10;|v /= 10; k += sample() & 1;⟧
        }
        ⟦for (; k > 0; k--)|for (@ j = k; j < 12; j++)|for (@ j = 0; j < k / 2; j++)⟧ {
        }
    """)


@kind()
def remainder(f: Writer) -> None:
    step = f.pick("2", "3", "4", "4", "8", "16")
    Sketch(f, "n from").write(f"""
        @ i = ⟦0|0|from⟧;
        for (; ⟦i + {step} <= n|i + {step} < n|n - i >= {step}|i < n - {step}⟧; i += {step}) {{
          ⟦ ~ if (sample() == 7) break;⟧
        }}
        ⟦ ~ n += 2;|i--;|if (sample() == 7) i = 0;⟧
        for (; i < n; ⟦i++|i++|i += 2⟧) {{
        }}
    """)


@kind()
def phases(f: Writer) -> None:
    Sketch(f, "x y n m").write("""
        while (⟦x < n|x < n|x <= n|x + y < n + m⟧) {
          if (⟦y < m|y < m|y <= m|y < m && sample()|y < x ~ y != m|sample()⟧) {
            ⟦y++;|y++;|y += 2;|m--; ~ y++; x--;|y++; m++;|y += sample();⟧
          } else {
            ⟦x++;|x++;|x += 3;|n--; ~ x++; y--;|y = 0; x = x > 0 ? 0 : 1;|x++; m += 2;⟧
          }
        }
    """)


@kind(0.7)
def changing_steps(f: Writer) -> None:
    """The step itself moves, so the loop may first go the wrong way."""
    Sketch(f, "x y z").write("""
        while (⟦x > 0|x >= 0|x > z⟧) {
          ⟦x += y; y--;|y--; x += y;|x -= y; y++;|x += y; y += z; z--; ~ x += y; y /= 2;⟧
          ⟦ ~ if (sample() == 7) y = 2;|if (y < -3) y = 0;⟧
        }
    """)


@kind()
def odometer(f: Writer) -> None:
    Sketch(f, "rows cols from").write("""
        @ r = 0;
        @ c = ⟦0|0|from⟧;
        while (r < rows) {
          ⟦if (c < cols) c++;|if (c < cols && sample()) c++;|if (++c < cols) continue;⟧
          else { c = ⟦0|0|r|from ~ -3|-r⟧; ⟦r++;|r++;|r += 2; ~ r++; cols++;|r += sample() & 1;⟧ }
        }
    """)


@kind()
def euclid(f: Writer) -> None:
    of = f.some_type(64)
    # Neighbours in Fibonacci's series take longest.
    series = [1, 2]
    while (following := series[-1] + series[-2]) <= of.greatest:
        series.append(following)
    for name in "ab":
        f.parameter(name, of, any_size(of))
    f.parameter("worst", I32, between(0, 5))
    Sketch(f).write(f"""
        ⟦|if (worst == 1) {{ a = {of.literal(series[-2])}; b = {of.literal(series[-1])}; }}⟧
        while (⟦b > 0|b != 0|b|a > 0 && b > 0⟧) {{
          ⟦{of} r = a % b; a = b; b = r;|{of} r = b; b = a % b; a = r; ~ {DIVISOR_STEPS}⟧
        }}
    """)


@kind(0.7)
def either(f: Writer) -> None:
    Sketch(f, "n m j").write("""
        for (@ i = 0; ⟦i < n|i <= n ~ i != n⟧ || ⟦i < m|j < m|j > 0 ~ i == m|i > m⟧; i++) {
          ⟦|j++;|j--;|if (j < m) j++;|if (j > 0) j--; ~ if (sample() == 7) m++;⟧
        }
    """)


@kind(0.7)
def normalise(f: Writer) -> None:
    of = f.some_type(64)
    top = of.literal(1 << f.rng.choice([3, of.bits - 9, of.bits - 2, of.bits - 1]) % of.bits)
    f.parameter("bits", of, any_size(of))
    Sketch(f).write(f"""
        ⟦if (bits == 0) return 0;|if (bits <= 0) return 0; ~ ⟧
        ⟦if (bits >= {top}) return 0;|if (bits > {top}) return 0; ~ ⟧
        @ shift = 0;
        while (⟦!(bits & {top})|(bits & {top}) == 0|bits < {top}⟧) {{
          ⟦bits <<= 1;|bits *= 2;|bits += bits; ~ bits <<= 2;|bits >>= 1;⟧
          shift++;
        }}
    """)


@kind()
def step_read_twice(f: Writer) -> None:
    f.array("b", U8)
    f.pointer("out", U8, "@ ? b + @ : arena(SPARE_ARENA, 1)", between(0, 5))
    Sketch(f, "n", between(0, 120)).write("""
        for (@ at = 0; at < n;) {
          if (⟦b[at + 1] < 2|b[at + 1] == 0|b[at + 1] <= 2 ~ b[at] < 2|b[at + 1] > 7⟧) break;
          ⟦ ~ *out = sample() & 1;|b[at + 1]--;|b[1] = 0;|b++;⟧
          at += b[at + 1];
        }
    """)


@kind(0.6)
def words(f: Writer) -> None:
    size = f.pick("2", "4", "4", "7")
    Sketch(f, "left").write(f"""
        while (⟦left|left != 0|left > 0⟧) {{
          if (left < ⟦{size} ~ {size} - 1|{size} + 1⟧) ⟦break;|return 1; ~ left = {size};⟧
          left -= {size};
        }}
    """)


@kind()
def divisible(f: Writer) -> None:
    by = f.pick("2", "3", "4", "4", "6", "8")
    Sketch(f, "n m").write(f"""
        ⟦|n *= {by};|if (sample()) n -= n % {by};⟧
        if (⟦n % {by}|n % {by} != 0|n & ({by} - 1) ~ n % {by} == 1|m % {by}|n % {by} > 0⟧) return 0;
        ⟦ ~ n++;|n += m;|n /= 2;⟧
        for (@ k = ⟦0 ~ 1|m⟧; k < n; k++) {{
        }}
        for (@ k = ⟦0 ~ 1|m⟧; ⟦k < n|k != n⟧; k += ⟦{by} ~ 2 * {by}|5⟧) {{
        }}
    """)


@kind(0.6)
def clamped_span(f: Writer) -> None:
    of, name = f.rng.choice([U32, f.some_type(64)]), f.unique("stream")
    f.declare(f"struct {name} {{ {of} at, size; }};")
    f.array("s", f"struct {name}")
    f.stored("s->at", of)
    f.stored("s->size", of)
    Sketch(f, "want").write("""
        if (⟦s->at > s->size|s->at >= s->size ~ s->at == s->size⟧) return 0;
        @ left = s->size - s->at;
        @ n = ⟦want < left ? want : left ~ want > left ? want : left|want⟧;
        for (@ i = s->at; i < s->at + n; i++) {
        }
    """)
