"""Tells an override that wraps a rule from one that replaces it, by its use of ``super()``."""

import dis
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

# Where rules, decorators, properties and their like keep the function that was written.
_HOLDERS = ("_function", "__wrapped__", "__func__", "fget", "func")


def reached_by_super(name: str, body: Mapping[str, object]) -> bool:
    """Whether any method in the body of a class may call ``super().name``."""
    for method, value in body.items():
        reached = {each for function in _functions(value) for each in _reached(function.__code__)}
        if name in reached or (None in reached and (method == name or method.startswith("_"))):
            return True
    return False


def _functions(value: object) -> list[FunctionType]:
    """The functions behind an attribute of a class, through any decorators."""
    found = [value]
    for each in found:
        inner = [getattr(each, name, None) for name in _HOLDERS if hasattr(type(each), "__get__")]
        for cell in each.__closure__ or () if isinstance(each, FunctionType) else ():
            with suppress(ValueError):  # a variable with no value yet
                inner.append(cell.cell_contents)
        found += [new for new in inner if callable(new) and not any(new is old for old in found)]
    return [each for each in found if isinstance(each, FunctionType)]


@lru_cache(maxsize=1024)
def _reached(code: CodeType) -> frozenset[str | None]:
    """The attributes that code reads from ``super()``. ``None`` is one that cannot be told."""
    nested = [_reached(each) for each in code.co_consts if isinstance(each, CodeType)]
    return frozenset(_attributes(code) if "super" in code.co_names else ()).union(*nested)


def _attributes(code: CodeType) -> Iterator[str | None]:
    steps = (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for step in steps:
        if (step.opname, step.argval) == ("LOAD_GLOBAL", "super"):
            # From Python 3.12 the call and the attribute are usually one instruction.
            use = next((s for s in steps if s.opname in ("CALL", "LOAD_SUPER_ATTR")), step)
            use = next(steps) if use.opname == "CALL" else use
            is_read = use.opname in ("LOAD_SUPER_ATTR", "LOAD_METHOD", "LOAD_ATTR")
            yield use.argval if is_read else None
