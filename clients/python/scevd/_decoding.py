"""Turns JSON into dataclasses, guided by their annotations. Unknown members are ignored."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Mapping
from typing import Any, Callable, TypeVar, Union, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name.rstrip("_"))


def decode(shape: type[T], json: Any) -> T:
    return cast(T, decoder(cast(Any, shape))(json))


@functools.cache
def decoder(shape: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Union:
        present = decoder(arguments[0])
        return lambda json: None if json is None else present(json)
    if origin is tuple:
        element = decoder(arguments[0])
        return lambda json: tuple(map(element, json))
    if origin is Mapping:
        value = decoder(arguments[1])
        return lambda json: {key: value(member) for key, member in json.items()}
    if dataclasses.is_dataclass(shape):
        return lambda json: shape(
            **{name: read(json[key]) for name, key, read in _members(shape) if key in json}
        )
    return lambda json: int(json) if shape is int else json


@functools.cache
def _members(shape: Any) -> list[tuple[str, str, Callable[[Any], Any]]]:
    """Found on first use, since a shape may hold itself."""
    return [(name, camel_case(name), decoder(hint)) for name, hint in get_type_hints(shape).items()]
