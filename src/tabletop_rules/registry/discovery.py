"""The catalog: all that the installed plugins and the passed ones offer."""

import sys
from collections.abc import Collection, Iterable
from contextvars import ContextVar
from functools import lru_cache
from operator import is_

import attrs

from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.registry.entry_points import EntryPoint, entry_points
from tabletop_rules.registry.offers import LOCAL, Offer, offers_of, source_of


@attrs.frozen
class BrokenPlugin:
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
    """The available games, variants and bots, and the plugins that failed to load."""

    offers: tuple[Offer, ...]
    """Every game, variant and bot, with an entry for each revision."""
    failures: tuple[BrokenPlugin, ...]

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


_Walk = tuple[Catalog, list[object]]
_walked: dict[tuple[EntryPoint, ...], tuple[_Walk, list[object]]] = {}
_asking: ContextVar[tuple[object, ...]] = ContextVar("asking", default=())


def catalog(*, plugins: Iterable[object] = ()) -> Catalog:
    """What can be loaded. A broken installed plugin is listed, and a broken passed one raises."""
    installed, loaded = _walk(_points(tuple(sys.path)))
    offers = list(installed.offers)
    known = {id(plugin) for plugin in loaded}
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
        sources = {id(source_of(old.item)) for old in offers}
        offers += [new for new in offered if id(source_of(new.item)) not in sources]
    return Catalog(tuple(offers), installed.failures)


def catalog_for(names: Collection[object]) -> Catalog:
    """A catalog that can tell who offers these names, with as few imports as that takes.

    A distribution that has an entry point for each of the names is asked through those alone.
    """
    points = _points(tuple(sys.path))
    has = {(point.distribution, point.name) for point in points}
    needed = [
        point
        for point in points
        if point.name in names or any((point.distribution, name) not in has for name in names)
    ]
    return _walk(points if points in _walked else tuple(needed))[0]


def listed_plugins(plugins: Iterable[object]) -> tuple[object, ...]:
    """The ``plugins`` argument, checked."""
    if isinstance(plugins, str) or not isinstance(plugins, Iterable):
        raise SetupError(f"plugins is a list of modules or objects, not {quote(plugins)}")
    listed = tuple(plugins)
    for plugin in listed:
        if isinstance(plugin, str):
            raise SetupError(f"import the plugin {quote(plugin)} and pass the module, not its name")
    return listed


@lru_cache(maxsize=1)
def _points(path: tuple[str, ...]) -> tuple[EntryPoint, ...]:
    """The entry points, read again only when ``sys.path`` has changed."""
    _walked.clear()
    return tuple(entry_points())


def _walk(points: tuple[EntryPoint, ...]) -> _Walk:
    """What these entry points offer, and their plugins.

    pluggy's own loader follows file-system order, stops at the first broken plugin and skips a
    repeated name in silence.
    """
    known, imports = _walked.get(points, (None, []))
    if known and all(map(is_, imports, _imports(points))):
        return known
    plugins: list[object] = []
    offers: list[Offer] = []
    failures, asking = [], _asking.get()
    for point in points:
        try:
            plugin = point.load()
            if not any(plugin is other for other in (*plugins, *asking)):
                _asking.set((*asking, plugin))
                offers += offers_of(plugin, point.distribution)
                plugins.append(plugin)
        except (Exception, SystemExit) as error:
            message = f"plugin {point.name!r} of {point.distribution} is broken: {_cause(error)}"
            failures.append(BrokenPlugin(point.name, point.distribution, message, error))
        finally:
            _asking.set(asking)
    found = Catalog(tuple(offers), tuple(failures)), plugins
    # A plugin that loads a game while it is being imported or asked has not offered its own yet.
    if not asking and not any(point.is_being_imported() for point in points):
        _walked[points] = found, _imports(points)
    return found


def _imports(points: tuple[EntryPoint, ...]) -> list[object]:
    """For each plugin, an object that stays the same until its module is reloaded."""
    return [getattr(sys.modules.get(point.module), "__spec__", None) for point in points]


def _cause(error: BaseException) -> str:
    if isinstance(error, PluginError):
        return str(error)
    return f"it raised {type(error).__name__}: {error}. Fix it, or uninstall it"
