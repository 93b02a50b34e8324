"""What a plugin offers through its hooks, checked. No hook is called during play."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, Final, Literal, TypeAlias

import attrs
import pluggy

from tabletop_rules.display.docstrings import filled, title_of
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import PluginError, quote, unknown
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import latest, marked
from tabletop_rules.rules.settings import Setting
from tabletop_rules.rules.views import View
from tabletop_rules.text import Text, literal
from tabletop_rules.variants.changes import NewValue
from tabletop_rules.variants.variant import Variant, is_variant_class

if TYPE_CHECKING:
    from random import Random

Choose: TypeAlias = Callable[[Game, View[Any], "Random"], Action]


@attrs.frozen
class Bot:
    """A way to choose moves. Call it as ``bot(game, view, random)``.

    It is given a view and a generator of its own: never the state, and never the game's chance.

    Args:
        name: lower-case words joined by hyphens.
        choose: the function ``(game, view, random)`` that returns one of the view's legal actions.
        summary: one line for ``tabletop list``.
        game: the game that it is written for, or ``None`` if it plays them all.
        configure: for a bot that is asked for as ``name:text``, a function of that text that
            returns another ``choose``, or raises :class:`SetupError`.
    """

    name: str
    choose: Choose = attrs.field(repr=False)
    summary: str = attrs.field(default="", kw_only=True, repr=False)
    game: str | None = attrs.field(default=None, kw_only=True)
    configure: Callable[[str], Choose] | None = attrs.field(default=None, kw_only=True, repr=False)

    def __call__(self, game: Game, view: View[Any], random: "Random") -> Action:
        """The bot's move in this view."""
        return self.choose(game, view, random)

    def _check_game(self, game: Game) -> None:
        """Refuse a set-up of its game that it cannot play."""


PROJECT: Final = "tabletop_rules"
"""The name of the entry-point group too."""

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)
"""Marks a plugin's ``tabletop_games``, ``tabletop_variants`` or ``tabletop_bots``."""


@hookspec
def tabletop_games() -> Iterable[type[Rules[Any]]]:
    """Return the rules classes of the plugin's games, old revisions included."""
    raise NotImplementedError


@hookspec
def tabletop_variants() -> Iterable[Variant | type[Rules[Any]]]:
    """Return the plugin's variants, old revisions included."""
    raise NotImplementedError


@hookspec
def tabletop_bots() -> Iterable[Bot]:
    """Return the plugin's bots."""
    raise NotImplementedError


Kind = Literal["game", "variant", "bot"]

LOCAL: Final = "local"
"""Stands for the distribution of a plugin that is not installed."""

NAME: Final = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")

_HOOKS: dict[str, tuple[Kind, str]] = {
    "tabletop_games": ("game", "Rules subclasses (the classes themselves)"),
    "tabletop_variants": ("variant", "Variant objects or classes with @variant"),
    "tabletop_bots": ("bot", "Bot objects"),
}


@attrs.frozen
class Offer:
    """A game, a variant or a bot that a plugin offers."""

    kind: Kind
    """``"game"``, ``"variant"`` or ``"bot"``."""
    name: str
    game: str | None
    """The game that a variant or a bot is for. ``None`` for a game, or a bot that plays all."""
    summary: str
    distribution: str
    """The distribution that it comes from, or ``"local"`` if it was passed in ``plugins``."""
    revision: int
    item: Any = attrs.field(repr=False)
    """The :class:`Rules` class, the :class:`Variant` or the :class:`Bot`."""

    @property
    def title(self) -> str:
        """What players call it."""
        return title_of(self.item)


def kind_of(item: object) -> Kind | None:
    """Whether this is a game, a variant, a bot, or none of them."""
    if isinstance(item, type) and issubclass(item, Rules):
        return "variant" if is_variant_class(item) else "game"
    return "variant" if isinstance(item, Variant) else "bot" if isinstance(item, Bot) else None


def source_of(item: Any) -> Any:
    """What an author wrote: for a variant that was read from a class, that class."""
    item = (item._class or item) if isinstance(item, Variant) else item
    return latest(item) if isinstance(item, type) else item


def current(item: Any) -> Any:
    """A game, a variant or a bot as it is now. A notebook may have changed its class in place."""
    source = source_of(item)
    return Variant.of(source) if is_variant_class(source) else source


def summary_of(part: Any) -> Text:
    """The summary of a game or a variant that is not loaded, with its options as they come."""
    cls = part if isinstance(part, type) else getattr(part, "_class", None)
    settings: dict[str, Setting[Any]] = {}
    for base in reversed(cls.__mro__ if cls else ()):  # a variant's plain value hides the setting
        settings |= {name: each for name, each in vars(base).items() if isinstance(each, Setting)}
    settings |= getattr(part, "settings", {}) if part is not cls else {}
    changes = () if part is cls else getattr(part, "changes", ())
    new = {each.setting: each.value for each in changes if isinstance(each, NewValue)}
    options = {
        name.replace("-", "_"): (name, each, new.get(each, each.default))
        for name, each in settings.items()
    }
    try:
        return filled(str(part.summary), options)
    except PluginError:  # only a load can tell whether its game has that option
        return literal(str(part.summary))


def offers_of(plugin: object, distribution: str) -> list[Offer]:
    """Ask a plugin's hooks. A game, a variant or a bot may also stand for itself."""
    kind = kind_of(plugin)
    found = [(kind, plugin)] if kind else _ask_hooks(plugin, distribution)
    offers = [_offer(kind, current(item), distribution) for kind, item in found]
    claimed: dict[object, Offer] = {}
    for offer in offers:
        key = (offer.kind, offer.game, offer.name, offer.revision)
        if claimed.setdefault(key, offer) is not offer:
            raise PluginError(f"it offers the {offer.kind} {offer.name!r} twice: rename one")
    return offers


def _ask_hooks(plugin: object, distribution: str) -> Iterator[tuple[Kind, object]]:
    # A manager for each plugin, so that a fault has one owner and spoils nothing else.
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(sys.modules[__name__])
    manager.register(plugin)
    marks = {
        name: opts for name in dir(plugin) if (opts := manager.parse_hookimpl_opts(plugin, name))
    }
    for name, opts in marks.items():
        if (hook := opts.get("specname") or name) not in _HOOKS and not opts.get("optionalhook"):
            owner = "it has an" if hook == name else f"the specname of its {name} is an"
            raise PluginError(f"{owner} {unknown('hook', hook, _HOOKS)}")
    for hook in _HOOKS:
        if hasattr(plugin, hook) and hook not in marks:
            raise PluginError(f"its {hook} needs the decorator @tabletop_rules.hookimpl")
    if not marks and distribution != LOCAL:
        raise PluginError(f"it has no hook: mark one of {', '.join(_HOOKS)} with @hookimpl")
    if not marks:
        yield from _defined_in(plugin)
    for hook, (kind, wanted) in _HOOKS.items():
        caller = getattr(manager.hook, hook)
        # pluggy leaves a result of None out, which here is a forgotten `return`.
        for result in (caller() or [None]) if caller.get_hookimpls() else ():
            is_listing = isinstance(result, Iterable) and not isinstance(result, str)
            items = list(result) if is_listing else None
            if items is None or any(kind_of(item) != kind for item in items):
                raise PluginError(f"its {hook} must return a list of {wanted}, not {quote(result)}")
            yield from [(kind, item) for item in items]


def _defined_in(plugin: object) -> list[tuple[Kind, object]]:
    """What a module with no hook offers, if it is passed in: all that stands at its top level."""
    items = vars(plugin).values() if isinstance(plugin, ModuleType) else ()
    found = {
        id(source_of(item)): (kind, item)
        for item in items
        if (kind := kind_of(item)) and (kind != "game" or _is_whole_game(item))
    }
    if all(_is_imported(item, plugin) for _, item in found.values()):
        raise PluginError(
            'it has no hook, and no game, variant or bot: put @tr.variant("name") above a '
            f"variant's class, or mark one of {', '.join(_HOOKS)} with @hookimpl"
        )
    return list(found.values())


def _is_imported(item: object, plugin: object) -> bool:
    package = getattr(plugin, "__name__", "").partition(".")[0]
    return isinstance(item, type) and item.__module__.partition(".")[0] != package


def _is_whole_game(cls: type) -> bool:
    """A class that is neither a base for games nor a variant that lacks its decorator."""
    return hasattr(cls, "name") and not {"name", "revision"}.isdisjoint(vars(cls))


def _offer(kind: Kind, item: Any, distribution: str) -> Offer:
    name, revision = getattr(item, "name", None), getattr(item, "revision", 1)
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise PluginError(
            f"its {kind} needs a name in lower-case words joined by hyphens, not {quote(name)}"
        )
    if type(revision) is not int or revision < 1:
        raise PluginError(f"the revision of its {kind} {name!r} must be a whole number from 1")
    game = None if kind == "game" else item.game
    if not isinstance(game, str) and (kind == "variant" or game is not None):
        raise PluginError(f"its {kind} {name!r} must give its game by name, not as {quote(game)}")
    if kind == "game":
        _check_game(item)
    return Offer(kind, name, game, str(summary_of(item)), distribution, revision, item)


def _check_game(cls: type[Rules[Any]]) -> None:
    counts = getattr(cls, "player_counts", None)
    if not (
        isinstance(counts, Sequence) and counts and all(type(n) is int and n > 0 for n in counts)
    ):
        raise PluginError(f"its game {cls.name!r} needs player_counts, such as range(2, 5)")
    if reloaded := [base.__name__ for base in cls.__mro__ if latest(base) is not base]:
        raise PluginError(f"{reloaded[0]} has been reloaded, so reload {cls.__module__} too")
    rules = marked(cls, object)
    asks = cls.decisions or any(getattr(each, "_asks", None) for each in rules.values())
    needed = ["scores"] if asks else ["legal_actions", "scores"]
    missing = [name for name in needed if rules[name] is vars(Rules)[name]]
    if missing:
        raise PluginError(f"its game {cls.name!r} must define {' and '.join(missing)}")
