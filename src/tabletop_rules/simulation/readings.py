"""What some code reads besides its arguments, in a form that two processes can compare."""

import dis
import sys
from collections import defaultdict
from contextlib import suppress
from hashlib import blake2b
from types import CodeType, FunctionType, ModuleType
from typing import Any, Final, TypeAlias

from tabletop_rules.registry.by_value import is_main
from tabletop_rules.rules.base import Rules

Readings: TypeAlias = dict[tuple[str, str], set[str | None]]
"""By module and name, a digest of the value, or ``None`` if there is no telling it.

There are several where copies of a function each have their own globals.
"""

_MOST_PARTS: Final = 20_000
_CORE: Final = __name__.partition(".")[0]


def readings(*roots: object) -> Readings:
    """The globals, class attributes and closures that these objects lead to, outside libraries."""
    walk = _Walk()
    for at, root in enumerate(roots):
        walk.note("", str(at), root)
    walk.packages = {
        _package(each.__module__)
        for each in walk.code
        if isinstance(each, FunctionType) or issubclass(each, Rules)
    }
    for each in walk.code:  # which grows meanwhile
        if isinstance(each, FunctionType):
            walk.function(each)
        else:
            walk.cls(each)
    return dict(walk.found)


class _Walk:
    def __init__(self) -> None:
        self.found: Readings = defaultdict(set)
        self.code: list[FunctionType | type] = []
        self.packages: set[str] = set()
        """Those that the game, the bots and the measures come from, installed or not."""
        self._texts: dict[int, tuple[object, str]] = {}
        self._parts = 0

    def note(self, module: str, name: str, value: object) -> None:
        self._parts, digest = 0, None
        with suppress(Exception):
            digest = self._text(value)
        self.found[_named(module), name].add(digest)

    def function(self, function: FunctionType) -> None:
        space = function.__globals__
        if not self._is_own(module := space.get("__name__", "")):
            return
        held = [function.__defaults__, function.__kwdefaults__, vars(function)]
        self.note(module, f"{function.__qualname__}()", held)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # it is not filled yet
                self.note(module, f"{function.__qualname__}().{name}", cell.cell_contents)
        steps = _steps(function.__code__)
        attributes = {name for kind, name in steps if kind != "LOAD_GLOBAL"}
        for kind, name in steps:
            if name in ("set", "frozenset") or isinstance(space.get(name), set | frozenset):
                self.found["", "the order of a set"].add(None)
            if kind == "IMPORT_NAME":
                self._module(sys.modules.get(name), attributes)
            elif kind == "LOAD_GLOBAL" and name in space:
                self.note(module, name, space[name])
                self._module(space[name], attributes)

    def cls(self, cls: type) -> None:
        if self._is_own(cls.__module__):
            self.note(cls.__module__, f"{cls.__qualname__}()", cls.__bases__)
            for name, value in list(vars(cls).items()):
                if callable(value) or not name.startswith("__"):
                    self.note(cls.__module__, f"{cls.__qualname__}.{name}", value)

    def _module(self, module: object, names: set[str]) -> None:
        if isinstance(module, ModuleType) and self._is_own(module.__name__):
            for name in sorted(names & vars(module).keys()):
                self.note(module.__name__, name, value := vars(module)[name])
                self._module(value, names - {name})

    def _is_own(self, module: str) -> bool:
        package = _package(module)
        if package == _CORE or package in sys.stdlib_module_names:
            return False
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        return is_main(package) or package in self.packages or "-packages" not in file

    def _text(self, value: Any) -> str:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            raise OverflowError
        if value is None or type(value) in (bool, int, float):
            return repr(value)
        if id(value) not in self._texts:
            self._texts[id(value)] = value, "itself"  # which also keeps its id from being reused
            try:
                text = self._described(value)
            except BaseException:
                del self._texts[id(value)]
                raise
            data = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
            self._texts[id(value)] = value, blake2b(data, digest_size=8).hexdigest()
        return self._texts[id(value)][1]

    def _described(self, value: Any) -> str | bytes:
        if type(value) in (str, bytes):
            return b"b" + value if type(value) is bytes else f"s{value}"
        if isinstance(value, FunctionType | type):
            self.code.append(value)
            return f"{_named(value.__module__)}.{value.__qualname__}"
        if isinstance(value, ModuleType):
            return value.__name__
        if type(value) in (tuple, list):
            return repr([self._text(each) for each in value])
        if isinstance(value, dict | set | frozenset):  # whose order may depend on the process
            items = value.items() if isinstance(value, dict) else value
            return repr(sorted([self._text(each) for each in items]))
        return self._text(_parts(value))


def _parts(value: Any) -> list[object]:
    """What an object is made of, as far as it tells."""
    if isinstance(value, property):
        return [value.fget]
    with suppress(Exception):
        if not isinstance(reduced := value.__reduce_ex__(4), str):
            return [*reduced[:3], *[list(items or ()) for items in reduced[3:5]]]
    return [type(value), getattr(value, "__wrapped__", None)]


def _steps(code: CodeType) -> list[tuple[str, str]]:
    """Each instruction that holds a name or makes a set, with the name. Inner functions count."""
    steps = [
        (step.opname, step.argval if step.opcode in dis.hasname else "set")
        for step in dis.get_instructions(code)
        if step.opcode in dis.hasname or step.opname == "BUILD_SET"
    ]
    inner = [_steps(each) for each in code.co_consts if isinstance(each, CodeType)]
    return list(dict.fromkeys([step for each in (steps, *inner) for step in each]))


def _named(module: str) -> str:
    return "__main__" if is_main(module) else module


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]
