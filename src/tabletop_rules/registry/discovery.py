"""The catalog of all that the installed plugins and the passed ones offer, and names in it."""

import re
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from importlib import metadata
from itertools import accumulate
from operator import is_

import attrs

from tabletop_rules.errors import PluginError, SetupError, TabletopError, listing, quote, unknown
from tabletop_rules.registry.offers import LOCAL, PROJECT, Kind, Offer, offers_of, source_of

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


def _canonical(distribution: str) -> str:
    """A distribution's name in the one spelling that packaging tools compare."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


@lru_cache(maxsize=1)
def _points(path: tuple[str, ...]) -> tuple[EntryPoint, ...]:
    """All of them, sorted, and read again only when ``sys.path`` has changed.

    Of two distributions with one name, the first on the path counts. ``metadata.entry_points()``
    would raise for one bad line in any distribution at all.
    """
    _walked.clear()
    found: dict[str, list[EntryPoint]] = {}
    for distribution in filter(_lines, metadata.distributions()):
        name = _name(distribution)
        with suppress(metadata.PackageNotFoundError):  # its folder may have another name
            distribution = metadata.distribution(name)
        found.setdefault(name, [EntryPoint(name, *line) for line in _lines(distribution)])
    return tuple(sorted([point for points in found.values() for point in points]))


def _name(distribution: metadata.Distribution) -> str:
    with suppress(KeyError, TypeError, ValueError, OSError):
        if "Name" in (fields := distribution.metadata):
            return _canonical(fields["Name"])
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


def named(catalog: Catalog, kind: Kind, text: object, game: str | None = None) -> list[Offer]:
    """Every offer that ``name`` or ``distribution:name`` could mean, for this game."""
    if not isinstance(text, str):
        raise SetupError(f"a {kind} is given by its name, not as {quote(text)}")
    distribution, colon, name = text.rpartition(":")
    matches = [
        offer
        for offer in catalog.offers
        if (offer.kind, offer.name) == (kind, name)
        and offer.game in (game, None)
        and (not colon or offer.distribution == _canonical(distribution))
    ]
    # A bot written for this game comes before one of that name that plays all games.
    return [offer for offer in matches if offer.game == game] or matches


def find(catalog: Catalog, kind: Kind, text: object, game: str | None = None) -> Offer:
    """The newest revision of the one offer with this name."""
    matches = named(catalog, kind, text, game)
    if not matches:
        raise _not_found(catalog, kind, str(text), game)
    return newest(matches)


def usual_players(game: str, wanted: int, plugins: Iterable[object]) -> int:
    """The number of seats nearest to ``wanted`` that a game allows."""
    counts: Sequence[int] = find(catalog(plugins=plugins), "game", game).item.player_counts
    return min(counts, key=lambda count: abs(count - wanted))


def usual_bot(catalog: Catalog, game: str) -> str:
    """The game's own bot if it has one, and otherwise ``random``."""
    return "heuristic" if named(catalog, "bot", "heuristic", game) else "random"


def newest(matches: Sequence[Offer]) -> Offer:
    """The last revision among offers of one name, unless two plugins claim that name."""
    last = max(matches, key=lambda offer: offer.revision)
    claims = sorted({f"'{offer.distribution}:{offer.name}'" for offer in matches})
    if len(claims) > 1:
        raise PluginError(
            f"more than one plugin offers the {last.kind} {last.name!r}: ask for {listing(claims)}"
        )
    if len({offer.revision for offer in matches}) < len(matches):
        raise PluginError(
            f"two plugins of {last.distribution!r} offer the {last.kind} {last.name!r}: rename one"
        )
    return last


def _not_found(catalog: Catalog, kind: Kind, text: str, game: str | None) -> TabletopError:
    name = text.rpartition(":")[2]
    for failure in catalog.failures:
        if _canonical(name) in (_canonical(failure.name), failure.distribution):
            error = PluginError(failure.message)
            error.__cause__ = failure.error
            return error
    offers = [offer for offer in catalog.offers if offer.kind == kind]
    fitting = [offer for offer in offers if offer.game in (game, None)]
    valid = sorted({f"{o.distribution}:{o.name}" if ":" in text else o.name for o in fitting})
    elsewhere = sorted({str(o.game) for o in offers if o.name == name and o not in fitting})
    if elsewhere:
        choices = f"choose from {listing(valid)}" if valid else f"{game} has none"
        message = f"{name!r} is a {kind} of {listing(elsewhere, 'and')}, not of {game}: {choices}"
    elif kind == "game" and (parents := [o.game for o in catalog.variants if o.name == name]):
        message = f"{name!r} is no game but a variant: load {listing(parents)} with that variant"
    else:
        message = unknown(f"{game} {kind}" if kind == "variant" else kind, text, valid)
        if catalog.failures and "did you mean" not in message:
            message += "".join([f". It may be because {each.message}" for each in catalog.failures])
    return SetupError(message)
