"""A loop in a function of its own, which reaches its bound in some roundabout way."""

from dataclasses import dataclass

from tests.oracle.integers import between
from tests.oracle.kinds.parts import loop_to
from tests.oracle.program import OWN
from tests.oracle.writer import Writer


@dataclass(frozen=True)
class Shape:
    """In each text, `$` is a name of the program's own, and `@` an integer type.

    The loop runs to one of `bounds`, which `|` parts, with one of `bodies`. It stands in the
    function `head`, between the declarations `above` and `below`, and after the statements
    `before`. `call` may use the inputs `a` and `b`, which are of type `@`, from 0 to 40.
    """

    above: str
    parameters: str
    bounds: str
    call: str
    before: str = ""
    bodies: str = ""
    head: str = "int $_f"
    below: str = ""
    after: str = "out: return 0;"


class Filler:
    """Fills in `$` and `@`."""

    def __init__(self, f: Writer) -> None:
        self.name, self.type = f.unique("it"), f.some_type(64)

    def __call__(self, text: str) -> str:
        return text.replace("$", self.name).replace("@", str(self.type))


def write(
    f: Writer, shape: Shape, fill: Filler | None = None, files: tuple[int, ...] = OWN
) -> None:
    fill = fill or Filler(f)
    for name in "ab":
        f.parameter(name, fill.type, between(0, 40))
    f.declare(fill(shape.above), files)
    with f.helper(fill(shape.head), *filter(None, [fill(shape.parameters)]), files=files):
        f.say("{ " + fill(shape.before))
        bound, body = (fill(f.pick(*it.split("|"))) for it in (shape.bounds, shape.bodies))
        loop_to(f, bound, body)
        f.say("} " + fill(shape.after))
    f.declare(fill(shape.below), files)
    f.say(f"{{ {fill(shape.call)} }}")
