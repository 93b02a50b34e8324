"""The installed entry points of our group.

Importing ``importlib.metadata`` takes a fifth of the time to a first game. So it is asked only
where distributions are not plain folders on ``sys.path``: in a zip, an egg or a frozen program.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial, reduce
from importlib import import_module
from importlib.machinery import PathFinder
from itertools import accumulate

import attrs

from tabletop_rules.errors import PluginError
from tabletop_rules.registry.hooks import PROJECT

_Reader = Callable[[str], str | None]


@attrs.frozen(order=True)
class EntryPoint:
    """One line of a distribution's ``entry_points.txt``. They sort by distribution and name."""

    distribution: str
    name: str
    module: str
    attribute: str

    def load(self) -> object:
        """Import the plugin."""
        if not self.module:
            raise PluginError("its entry point must read name = module, or name = module:object")
        return reduce(getattr, filter(None, self.attribute.split(".")), import_module(self.module))

    def is_being_imported(self) -> bool:
        """Whether its module, or a package around that, has not run to its end yet."""
        packages = accumulate(self.module.split("."), "{}.{}".format)
        specs = [getattr(sys.modules.get(name), "__spec__", None) for name in packages]
        return any(getattr(spec, "_initializing", False) for spec in specs)


def canonical(distribution: str) -> str:
    """A distribution's name in the one spelling that packaging tools compare."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def entry_points() -> list[EntryPoint]:
    """All of them, sorted. Of two distributions with one name, the first on the path counts."""
    found: dict[str, list[EntryPoint]] = {}
    for read in _distributions():
        if lines := _our_lines(read("entry_points.txt") or ""):
            metadata = read("METADATA") or read("PKG-INFO") or ""
            named = re.search(r"(?im)^name:\s*(\S+)", metadata)
            name = canonical(named[1] if named else "unnamed")
            found.setdefault(name, [_parsed(name, line) for line in lines])
    return sorted([point for points in found.values() for point in points])


def _our_lines(text: str) -> list[str]:
    lines, section = [], None
    for line in map(str.strip, text.splitlines()):
        if line.startswith("[") and line.endswith("]"):
            section = line.strip("[] ")
        elif section == PROJECT and line and not line.startswith("#"):
            lines.append(line)
    return lines


def _parsed(distribution: str, line: str) -> EntryPoint:
    name, _, target = line.partition("=")
    module, _, attribute = target.partition("[")[0].partition(":")
    return EntryPoint(distribution, name.strip(), module.strip(), attribute.strip())


def _distributions() -> Iterator[_Reader]:
    folders = [str(entry) or "." for entry in sys.path]
    finders = [finder for finder in sys.meta_path if hasattr(finder, "find_distributions")]
    if finders != [PathFinder] or any(os.path.isfile(f) or f.endswith(".egg") for f in folders):
        from importlib.metadata import distributions

        yield from [distribution.read_text for distribution in distributions()]
        return
    for folder in folders:
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for name in names:
            if name.lower().endswith((".dist-info", ".egg-info")):
                yield partial(_read, os.path.join(folder, name))


def _read(folder: str, name: str) -> str | None:
    try:
        with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return None
