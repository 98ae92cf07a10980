"""Describes what a program can use of the Python package."""

import dataclasses
import inspect


def parameters_of(function):
    """As in a signature, without the types: `name`, `name=`, `*name`, and `*` before keywords."""
    words = []
    for it in inspect.signature(function).parameters.values():
        if it.kind == it.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = {it.VAR_POSITIONAL: "*", it.VAR_KEYWORD: "**"}.get(it.kind, "")
        words.append(stars + it.name + "=" * (it.default is not it.empty))
    return " ".join(words)


def surface_of(package):
    """Each public name, with its parameters if it is a function."""
    found = {}
    for name in package.__all__:
        item = getattr(package, name)
        found[name] = parameters_of(item) if inspect.isfunction(item) else None
        if not inspect.isclass(item):
            continue
        is_record = dataclasses.is_dataclass(item)
        fields = [it.name for it in dataclasses.fields(item)] if is_record else []
        for member in [*fields, *getattr(item, "__annotations__", ())]:
            found[f"{name}.{member}"] = None
        for base in item.__mro__:
            if base.__module__.startswith(package.__name__):
                for member, value in vars(base).items():
                    if not member.startswith("_"):
                        shown = parameters_of(value) if inspect.isfunction(value) else None
                        found.setdefault(f"{name}.{member}", shown)
    return found
