"""The installed entry points of our group."""

import re
import sys
from contextlib import suppress
from importlib import metadata
from itertools import accumulate

import attrs

from tabletop_rules.errors import PluginError
from tabletop_rules.registry.hooks import PROJECT

_TARGET = re.compile(r"[\w.]+")


@attrs.frozen(order=True)
class EntryPoint:
    """One line of a distribution's ``entry_points.txt``. They sort by distribution and name."""

    distribution: str
    name: str
    value: str

    @property
    def module(self) -> str:
        """The module that it names, if any."""
        return found[0] if (found := _TARGET.match(self.value)) else ""

    def load(self) -> object:
        """Import the plugin."""
        if not metadata.EntryPoint.pattern.match(self.value):
            raise PluginError("its entry point must read name = module, or name = module:object")
        return metadata.EntryPoint(self.name, self.value, PROJECT).load()

    def is_being_imported(self) -> bool:
        """Whether its module, or a package around that, has not run to its end yet."""
        packages = accumulate(self.module.split("."), "{}.{}".format)
        specs = [getattr(sys.modules.get(name), "__spec__", None) for name in packages]
        return any(getattr(spec, "_initializing", False) for spec in specs)


def canonical(distribution: str) -> str:
    """A distribution's name in the one spelling that packaging tools compare."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def entry_points() -> list[EntryPoint]:
    """All of them, sorted. Of two distributions with one name, the first on the path counts.

    ``metadata.entry_points()`` would raise for one bad line in any distribution at all.
    """
    found: dict[str, list[EntryPoint]] = {}
    for distribution in filter(_lines, metadata.distributions()):
        name = _name(distribution)
        with suppress(metadata.PackageNotFoundError):  # its folder may have another name
            distribution = metadata.distribution(name)
        found.setdefault(name, [EntryPoint(name, *line) for line in _lines(distribution)])
    return sorted([point for points in found.values() for point in points])


def _name(distribution: metadata.Distribution) -> str:
    with suppress(KeyError, TypeError, ValueError, OSError):
        if "Name" in (fields := distribution.metadata):
            return canonical(fields["Name"])
    return "unnamed"


def _lines(distribution: metadata.Distribution) -> list[tuple[str, str]]:
    """Its names and values in our group. A file that cannot be parsed is one broken plugin."""
    try:
        is_ours = PROJECT in (distribution.read_text("entry_points.txt") or "")
    except (ValueError, OSError):
        return []
    try:
        points = distribution.entry_points.select(group=PROJECT) if is_ours else ()
    except (TypeError, ValueError):
        return [("entry_points.txt", "")]
    return [(point.name, point.value) for point in points]
