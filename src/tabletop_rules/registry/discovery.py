"""The catalog: all that the installed plugins and the passed ones offer."""

import re
import sys
from collections.abc import Iterable
from contextvars import ContextVar
from itertools import accumulate
from typing import TYPE_CHECKING

import attrs

from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.registry.hooks import PROJECT
from tabletop_rules.registry.offers import LOCAL, Offer, offers_of

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


@attrs.frozen
class Failure:
    """An installed plugin that could not be loaded."""

    name: str
    """The name of its entry point."""
    distribution: str
    message: str
    """What is wrong, with the plugin's name."""
    error: BaseException = attrs.field(repr=False, eq=False)
    """The exception, with its traceback."""


@attrs.frozen
class Catalog:
    """The games, variants and bots on offer, and the plugins that failed to load."""

    offers: tuple[Offer, ...]
    """Everything on offer, with an entry for each revision."""
    failures: tuple[Failure, ...]

    @property
    def games(self) -> tuple[Offer, ...]:
        """The newest revision of each game, by name."""
        return self._newest("game")

    @property
    def variants(self) -> tuple[Offer, ...]:
        """The newest revision of each variant, by game and name."""
        return self._newest("variant")

    @property
    def bots(self) -> tuple[Offer, ...]:
        """The bots, by game and name."""
        return self._newest("bot")

    def _newest(self, kind: str) -> tuple[Offer, ...]:
        offers = sorted([o for o in self.offers if o.kind == kind], key=lambda o: o.revision)
        newest = {(o.game or "", o.name, o.distribution): o for o in offers}
        return tuple([newest[key] for key in sorted(newest)])


def catalog(*, plugins: Iterable[object] = ()) -> Catalog:
    """What can be loaded. A broken installed plugin is listed, and a broken passed one raises."""
    installed = _installed()
    offers = list(installed.offers)
    known = {id(plugin) for plugin in installed.plugins}
    for plugin in listed_plugins(plugins):
        if id(plugin) in known:
            continue
        known.add(id(plugin))
        try:
            offered = offers_of(plugin, LOCAL)
        except Exception as error:
            name = getattr(plugin, "__name__", None) or getattr(
                plugin, "name", type(plugin).__name__
            )
            raise PluginError(f"plugin {name!r} is broken: {_cause(error)}") from error
        offers += [new for new in offered if all(new.item is not old.item for old in offers)]
    return Catalog(tuple(offers), installed.failures)


def listed_plugins(plugins: Iterable[object]) -> tuple[object, ...]:
    """The ``plugins`` argument, checked."""
    if isinstance(plugins, str) or not isinstance(plugins, Iterable):
        raise SetupError(f"plugins is a list of modules or objects, not {quote(plugins)}")
    listed = tuple(plugins)
    for plugin in listed:
        if isinstance(plugin, str):
            raise SetupError(f"import the plugin {quote(plugin)} and pass the module, not its name")
    return listed


def canonical(distribution: str) -> str:
    """A distribution's name in the one spelling that packaging tools compare."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


@attrs.frozen
class _Installed:
    plugins: tuple[object, ...]
    offers: tuple[Offer, ...]
    failures: tuple[Failure, ...]


_walked: dict[tuple[str, ...], _Installed] = {}
_asking: ContextVar[tuple[object, ...]] = ContextVar("asking", default=())


def _installed() -> _Installed:
    """Walk the entry points, again only when ``sys.path`` has changed.

    pluggy's own loader follows file-system order, stops at the first broken plugin and skips a
    repeated name in silence.
    """
    path = tuple(sys.path)
    if known := _walked.get(path):
        return known
    points, failures = _entry_points()
    plugins: list[object] = []
    offers: list[Offer] = []
    asking = _asking.get()
    for distribution, point in points:
        try:
            plugin = point.load()
            if not any(plugin is other for other in (*plugins, *asking)):
                _asking.set((*asking, plugin))
                offers += offers_of(plugin, distribution)
                plugins.append(plugin)
        except (Exception, SystemExit) as error:
            message = f"plugin {point.name!r} of {distribution} is broken: {_cause(error)}"
            failures.append(Failure(point.name, distribution, message, error))
        finally:
            _asking.set(asking)
    found = _Installed(tuple(plugins), tuple(offers), tuple(failures))
    # A plugin that loads a game while it is being imported or asked has not offered its own yet.
    if not asking and not any(_being_imported(point.value) for _, point in points):
        _walked.clear()
        _walked[path] = found
    return found


def _entry_points() -> "tuple[list[tuple[str, EntryPoint]], list[Failure]]":
    """Our group's entry points, in order. One distribution's bad file spoils no other's."""
    from importlib.metadata import distributions

    found: dict[str, list[EntryPoint]] = {}
    failures = []
    for distribution in distributions():
        name = ""
        try:
            if PROJECT in (distribution.read_text("entry_points.txt") or ""):
                name = canonical(distribution.name or "")
                found.setdefault(name, [*distribution.entry_points.select(group=PROJECT)])
        except Exception as error:
            message = f"the entry points of {name} cannot be read: {_cause(error)}"
            failures += [Failure(name, name, message, error)] if name else []
    points = [(name, point) for name, points in found.items() for point in points]
    return sorted(points, key=lambda pair: (pair[0], pair[1].name)), failures


def _being_imported(target: str) -> bool:
    packages = accumulate(target.partition(":")[0].strip().split("."), "{}.{}".format)
    specs = [getattr(sys.modules.get(name), "__spec__", None) for name in packages]
    return any(getattr(spec, "_initializing", False) for spec in specs)


def _cause(error: BaseException) -> str:
    if isinstance(error, PluginError):
        return str(error)
    return f"it raised {type(error).__name__}: {error}. Mend it, or uninstall it"
