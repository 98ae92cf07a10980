"""IR that LLVM takes very long over, or does not survive. Each defines the function `@hard`."""

from tests.support.ir import counted


def triangular_nest(depth, name="hard"):
    """Each loop runs from the counter of the one around it."""
    lines = [f"define void @{name}(i32 %n) {{", "entry:", "  br label %head0"]
    for k in range(depth):
        start, before = (f"%i{k - 1}", f"%head{k - 1}") if k else ("0", "%entry")
        lines += [
            f"head{k}:",
            f"  %i{k} = phi i32 [ {start}, {before} ], [ %next{k}, %latch{k} ]",
            f"  br label %{f'head{k + 1}' if k + 1 < depth else f'latch{k}'}",
        ]
    for k in reversed(range(depth)):
        lines += [
            f"latch{k}:",
            f"  %next{k} = add nsw i32 %i{k}, 1",
            f"  %more{k} = icmp slt i32 %next{k}, %n",
            f"  br i1 %more{k}, label %head{k}, label %{f'latch{k - 1}' if k else 'exit'}",
        ]
    return "\n".join([*lines, "exit:", "  ret void", "}\n"])


def endless(name="hard"):
    """A small function that takes far longer than any test waits."""
    return triangular_nest(400, name)


def chained_loops(count):
    """Each loop starts where the last one ended."""
    lines = ["define void @hard(i32 %n) {", "entry:", "  br label %loop0"]
    for k in range(count):
        start, before = (f"%next{k - 1}", f"%loop{k - 1}") if k else ("0", "%entry")
        lines += [
            f"loop{k}:",
            f"  %i{k} = phi i32 [ {start}, {before} ], [ %next{k}, %loop{k} ]",
            f"  %next{k} = add nsw i32 %i{k}, 1",
            f"  %more{k} = icmp slt i32 %next{k}, %n",
            f"  br i1 %more{k}, label %loop{k}, label %loop{k + 1}",
        ]
    return "\n".join([*lines, f"loop{count}:", "  ret void", "}\n"])


def chained_bound(step, count):
    """A loop whose bound is `step` applied `count` times: `{new}` is computed from `{old}`."""
    steps = (step.format(old=f"%v{k}", new=f"%v{k + 1}") for k in range(count))
    return counted("hard", f"%v{count}", parameters="i32 %v0, i32 %b", setup="\n  ".join(steps))


def nested_constant(depth):
    value = "add (i32 " * depth + "ptrtoint (ptr @hard to i32)" + ", i32 1)" * depth
    return counted("hard", value)


def nested_type(depth):
    return counted("hard", 5, setup=f"%p = alloca {'[1 x ' * depth}i8{']' * depth}")


def nested_metadata(depth):
    load = "%n = load i32, ptr %p, !annotation !0"
    function = counted("hard", "%n", parameters="ptr %p", setup=load)
    return f"{function}!0 = {'!{' * depth}{'}' * depth}\n"
