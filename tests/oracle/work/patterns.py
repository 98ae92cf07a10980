"""The text that programs are made of. `⟦…⟧` is a choice, as in the loops' sketches.

`$e` is any integer expression, and `$x` one that is the same throughout. `$n` is an integer
variable, `$c` a condition, `$T` a type, `$i` and `$j` new names, `$B` a block that may use `$i`,
and `$L` the body of a loop. `$s` is a C string.
"""

from tests.oracle.work.program import TRIP, charged

STRLEN = charged("strlen($s)", "strlen($s)")
EXPRESSIONS = (
    *["$n"] * 12,
    "⟦0|1|2|3|5|8⟧",
    "($n ⟦+|-⟧ ⟦1|2|3⟧)",
    "($n ⟦+|-⟧ $m)",
    "($n ⟦/ 2|/ 3|>> 1|* 2|* 3⟧)",
    "($n ⟦% 4|% 8|& 7⟧)",
    "($n ⟦<|>⟧ $m ? $n : $m)",
    "⟦shared.count|($n * $m)|(unsigned char)$n|(int)$n|(data[0] ? $n : $m)⟧",
)
CONDITIONS = (
    "⟦data[$n & 63]|!data[$n & 63]|data[1]⟧",
    "$n ⟦<|<=|>|>=|==|!=⟧ ⟦$m|0|1|4⟧",
    "⟦$n % 2|$n > 0 && data[2]|$n < 3 || data[3]⟧",
)
LOOPS = (
    *["for ($T $i = 0; $i < $x; $i++) $L"] * 6,
    "for ($T $i = ⟦0|1|$e⟧; $i ⟦<|<= ~ !=⟧ $x; $i += ⟦1|1|2|3⟧) $L",
    "for ($T $i = $x; $i ⟦> 0|> 1|>= 1 ~ != 0|>= 0⟧; $i⟦--| /= 2 ~  -= 2⟧) $L",
    "for ($T $i = 1; $i ⟦<|<=⟧ $x; $i *= ⟦2|3⟧) $L",
    "for (long $i = 0; $i * $i < $x; $i++) $L",
    "{ $T $i = $x; while ($i-- > 0) $L }",
    "{ $T $i = 0; do $L while (++$i < $x); }",
    "{ $T $i = 0; while ($i < $x) { " + TRIP + " $B $i += ⟦1|2|1 + data[$i & 63]⟧; } }",
    "{ $T $i = 0; for (;;) { " + TRIP + " $B if ($i >= $x) break; $B $i++; } }",
    "{ $T $i = 0; for (; $i < $x; $i++) $L $B }",
    "for ($T $i = 0; $i < ⟦2|3|4⟧; $i++) $L",
)
BRANCHES = (
    "if ($c) { $B }",
    "if ($c) { $B } else { $B }",
    "switch ($n & 3) { case 0: { $B } ⟦break;|⟧ case 3: { $B } break; default: { $B } }",
    "{ $T $i = $e; ⟦|if ($c) $i = $e;|$i += $e;⟧ $B }",
    "⟦if ($c) return;|shared.count ⟦= $e|+= 1|/= 2⟧;|$n ⟦/= 2|-= 1|+= 2⟧;⟧",
)
C_ROUTINES = (
    "if ($x > 0) " + charged("$x", "⟦memset(buffer, 1, $x)|memmove(buffer, buffer + 1, $x)⟧") + ";",
    "if ($x > 0) " + charged("$x * 4", "memset(buffer, 0, $x * sizeof(int))") + ";",
    "if ($x > 0) { «charge(nlg($x)); EACH_STEP(nlg($x), @compare(data, data)); "
    "if (0) »qsort(buffer, $x, 1, @compare); }",
)
C_STRINGS = (
    "for (size_t $i = 0; $i < " + STRLEN + "; $i++) $L",
    "for ($T $i = 0; $s[$i]; $i++) $L",
    "for (const char *$j = $s; *$j; $j++) { " + TRIP + " ⟦|" + charged("strlen($j)", "strlen($j)")
    + ";⟧ }",
    "{ $T $i = " + STRLEN + "; $B }",
    charged("strlen($s)", "⟦strchr($s, 'b')|strrchr($s, 'a')|atoi($s)|strcpy(buffer, $s)⟧") + ";",
    charged("LESSER(strlen($s), strlen($z))", "strcmp($s, $z)") + ";",
    "if ($x > 0) " + charged("LESSER(strlen($s), $x)", "⟦strncmp($s, $z, $x)|strnlen($s, $x)⟧")
    + ";",
    charged("strlen($s) * strlen($z)", "⟦strstr|strspn|strcspn|strpbrk⟧($s, $z)") + ";",
    "{ char $j[16384]; $j[0] = 0; for (int $i = 0; $i < ⟦1|3⟧; $i++) { " + TRIP
    + charged("strlen($j) + strlen($s)", "strcat($j, $s)") + "; } }",
)  # fmt: skip
OBJECTS = (
    "{ auto $j = [⟦=|&⟧](⟦int|long⟧ $i) { $R }; ⟦$j($e);|$j($e); $j($e);|if ($c) $j($e);⟧ }",
    "{ auto $j = [⟦=|&⟧](int $i) { $R }; for (int k = 0; k < $x; k++) { " + TRIP + " $j(k); } }",
    "{ @Guard $j{(int)$e}; $B ⟦|$j.count = $e;⟧ }",
    "{ @Guard $j[2] = {{(int)$e}, {(int)$e}}; $B }",
    "{ @Guard *$j = new @Guard{(int)$e}; $B delete $j; }",
)

# In these, `$v` is the container, `$u` another vector, and `$R` a block that only reads variables.
ALL = "$v.begin(), $v.end()"
SIZE = "$v.size()"


def routine(amount: str, call: str, guard: str = "") -> str:
    return f"if ({guard}) " * bool(guard) + charged(amount, call) + ";"


READ_ANY = (
    "for (int $j : $v) $L",
    "for (auto $j = $v.begin(); $j != $v.end(); ++$j) $L",
    "{ $T $i = $v.size(); $B }",
    routine(SIZE, f"std::⟦find|count|accumulate⟧({ALL}, 1)"),
    routine(SIZE, f"std::⟦for_each|count_if⟧({ALL}, [⟦=|&⟧](int $j) {{ $R return true; }})"),
    routine(SIZE, f"std::⟦find_if|any_of⟧({ALL}, [⟦=|&⟧](int $j) {{ $R return data[4]; }})"),
    "{ «charge($v.size());» auto $j = $v; }",
)
READ_VECTOR = (
    *READ_ANY,
    "for (size_t $i = 0; $i < $v.size(); $i++) $L",
    routine(f"lg({SIZE})", f"std::⟦lower_bound|upper_bound|binary_search⟧({ALL}, -1)"),
    routine(f"{SIZE} * $u.size()", f"std::⟦search|find_first_of⟧({ALL}, $u.begin(), $u.end())"),
    "{ «charge(nlg($v.size()));» std::set<int> $j(" + ALL + "); }",
    routine(SIZE, "($v == $u)"),
)
CHANGE_SEQUENCE = (
    routine("1", "$v.push_back(1)"),
    "for ($T $i = 0; $i < $x; $i++) { " + TRIP + routine("1", "$v.push_back(1)") + " }",
    routine("1", "$v.pop_back()", "!$v.empty()"),
    "while (!$v.empty()) { " + TRIP + " $R " + routine("1", "$v.pop_back()") + " }",
    routine("$x", "$v.⟦resize($x)|assign((size_t)$x, 1)⟧", "$x > 0"),
    routine(SIZE, f"std::⟦reverse({ALL})|fill({ALL}, 1)⟧"),
    "$v.clear();",
)
CHANGE_VECTOR = (
    *CHANGE_SEQUENCE,
    routine(f"nlg({SIZE})", f"std::⟦sort|stable_sort⟧({ALL})"),
    "{ auto $j = [=](int p, int q) { $R return p < q; }; "
    f"«charge(nlg({SIZE})); EACH_STEP(nlg({SIZE}), $j(0, 0)); if (0) »std::sort({ALL}, $j); }}",
    routine(SIZE, "$v.insert($v.begin(), 1)"),
    routine(SIZE, "$v.erase($v.begin())", "!$v.empty()"),
    routine("$u.size()", "$v.insert($v.end(), $u.begin(), $u.end())", "&$v != &$u"),
    routine("$u.size()", "($v = $u)"),
)
READ_TEXT = (
    *READ_ANY,
    "for (size_t $i = 0; $i < $v.size(); $i++) $L",
    routine(SIZE, "$v.⟦find|rfind⟧('b')"),
    routine(f"{SIZE} * 3", '$v.⟦find|find_first_of⟧("abc")'),
    routine(f"LESSER({SIZE}, 3)", '$v.⟦compare("abc")|substr(0, 3)⟧'),
)
CHANGE_TEXT = (
    *CHANGE_SEQUENCE,
    routine("3", '⟦$v.append("abc")|($v += "abc")⟧'),
    routine(SIZE, "$v.append($v)"),
    routine(f"{SIZE} + 2", '$v.insert(0, "ab")'),
    routine(SIZE, "$v.erase(0, 1)"),
)
CHANGE_LIST = (
    *CHANGE_SEQUENCE,
    routine("1", "$v.⟦push_front(1)|insert($v.begin(), 1)⟧"),
    routine(SIZE, "$v.⟦remove(1)|unique()|reverse()⟧"),
    routine(f"nlg({SIZE})", "$v.sort()"),
)


def keyed(cost: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    fill = "for (int $i = 0; $i < $x; $i++) { " + TRIP + routine(cost, "$v.insert(-$i)") + " }"
    look, change = routine(cost, "$v.⟦find|count⟧($n)"), routine(cost, "$v.⟦insert|erase⟧((int)$n)")
    return (*READ_ANY, look, look), (change, fill)


# By a container's name: what reads it, and what changes it.
CONTAINERS = {
    "v": (READ_VECTOR, CHANGE_VECTOR),
    "u": (READ_VECTOR, ()),
    "w": (READ_TEXT, CHANGE_TEXT),
    "l": (READ_ANY, CHANGE_LIST),
    "d": (READ_ANY, (*CHANGE_SEQUENCE, routine("1", "$v.push_front(1)"))),
    "t": keyed(f"lg({SIZE})"),
    "h": keyed("1"),
}

# Bodies of a function of `n` and `m`. `$f(…)` calls it, and `$g(…)` its partner.
RECURSIONS = (
    "if (n ⟦<= 0|< 2|< 1 ~ == 0⟧) { ⟦|$R⟧ return; } $R $f(n - ⟦1|1|2|3⟧, ⟦m|m ~ m + 1|n⟧); ⟦|$R⟧",
    "$R if (n ⟦<|<= ~ !=⟧ m) $f(⟦n + 1, m|n, m - 1|n + 1, m - 1 ~ n + 2, m + 1⟧);",
    "if (n ⟦<= 0|<= 1 ~ < 0⟧) return; $R $g(⟦n - 1|n - 2|n / 2⟧, m);",
    "if (n ⟦<= 0|<= 1⟧) return; $R $f(⟦n / 2|n >> 1|n / 3 ~ n - n / 2|n * 2 / 3⟧, m);",
    "if (n <= 1) return; $R $f(n / 2, m); $f(⟦n / 2|n - n / 2|n / 3⟧, m); ⟦ ~ $f(n / 2, m);⟧",
    "if (⟦m - n < 2|n + 1 >= m⟧) return; $T k = ⟦n + (m - n) / 2|(n + m) / 2 ~ n + 1|m - 1⟧; "
    "⟦|for ($T i = n; i < m; i++) { " + TRIP + " }|$R⟧ $f(n, k); $f(⟦k|k + 1⟧, m);",
    "if (n ⟦>=|>⟧ m) return; $T k = n + (m - n) / 2; ⟦|$R⟧ "
    "if (data[k & 63]) $f(n, k⟦ - 1|⟧); else $f(k + 1, m);",
    "if (n ⟦< 2|<= 0⟧) return; ⟦|$R⟧ $f(n - 1, m); ⟦|if (data[n & 63])⟧ $f(n - ⟦1|2⟧, m);",
    "if (n <= 0 || m <= 0) return; ⟦|$R⟧ ⟦if (data[n & 63]) $f(n - 1, m); else|$f(n - 1, m);⟧ "
    "$f(n, m - 1);",
    "if (n <= 0) return; for (int i = 0; i < ⟦2|3|m|n⟧; i++) { "
    + TRIP
    + " $f(⟦n - 1|n / 2⟧, m); }",
)
PARTNER = "⟦|if (n <= 0) return;⟧ ⟦|$R⟧ $f(⟦n|n - 1 ~ n + 1⟧, m);"
