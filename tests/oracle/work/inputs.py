"""What a function is called with."""

from random import Random

from tests.oracle.work.program import BOX, INTEGERS, SHARED, Function
from tests.oracle.work.twin import Call

SAMPLES, BUDGET, LARGE_BUDGET = 10, 100_000, 3_000_000
# Sizes for measuring growth. They share their low bits, so remainders and parities do not differ.
LADDER = (15, 63, 255, 1023, 4095)


def sampled(rng: Random, function: Function) -> list[Call]:
    """Small inputs, each with several fillings of the data."""
    signed = {SHARED, BOX.size}
    signed |= {it.size for it in function.parameters if it.is_integer and INTEGERS[it.type].signed}
    calls = []
    for _ in range(SAMPLES):
        most = rng.choice([2, 5, 12, 40, 40, 300])
        negative = [name in signed and rng.random() < 0.3 for name in function.inputs]
        inputs = tuple(rng.randint(-min(most, 6) * it, most) for it in negative)
        calls += [Call(function, inputs, it, BUDGET) for it in (0, 1, rng.randint(2, 1 << 30))]
    return calls


def corners(function: Function, size: int) -> list[Call]:
    """Candidates for the worst case of a size: all inputs have it, or one integer is 0."""
    whole = (size,) * len(function.inputs)
    integers = [at for at, it in enumerate(function.parameters, 1) if it.is_integer]
    choices = [whole, *((*whole[:at], 0, *whole[at + 1 :]) for at in integers)]
    return [Call(function, inputs, it, LARGE_BUDGET) for inputs in choices for it in (0, 1)]
