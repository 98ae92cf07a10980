"""Small modules with known counts, and what to read off their answers."""

X86_64 = 'target triple = "x86_64-unknown-linux-gnu"\n'


def counted(name, bound, *, parameters="", attributes="", setup=""):
    """A function whose loop runs `max(bound, 1)` times. `setup` may compute the bound."""
    return f"""define i32 @{name}({parameters}) {attributes} {{
entry:
  {setup}
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, {bound}
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}}
"""


def module(**bounds):
    """One counted function for each keyword."""
    return "\n".join([X86_64, *(counted(name, bound) for name, bound in bounds.items())])


def constant(formula):
    """A formula's one value, or None."""
    return None if formula is None or formula["constant"] is None else int(formula["constant"])


def trips(loops):
    """The constant trip counts by function, for functions of one loop."""
    counts = {loop["function"]: constant(loop["tripCount"]["exact"]) for loop in loops}
    assert len(counts) == len(loops)
    return counts
