"""What the lobby's form asks for, checked. It can name only what the server already offers."""

import base64
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, Final, Self, TypeVar

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, SetupError, quote, unknown
from tabletop_rules.records.match import Match
from tabletop_rules.records.record import Record
from tabletop_rules.registry.discovery import catalog, usual_players
from tabletop_rules.registry.loading import load
from tabletop_rules.rules.settings import Reading, frozen

T = TypeVar("T")

_USUAL_SEATS: Final = 3
_MOST_LISTED: Final = 50
_LONGEST_TEXT: Final = 200
_LARGEST: Final = 100
_LARGEST_INSIDE: Final = 1000
_TIMES_THE_DEFAULT: Final = 10


def taken(data: Mapping[str, Any], key: str, kind: type[T], default: T) -> T:
    """One value of a request."""
    value = data.get(key)
    if value is not None and type(value) is not kind:
        raise SetupError(f"{key} must be of the JSON type {kind.__name__}, not {quote(value)}")
    return default if value is None else value


def _texts(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    listed = taken(data, key, list, [])
    if len(listed) > _MOST_LISTED or not all(type(each) is str for each in listed):
        raise SetupError(f"{key} must be a list of up to {_MOST_LISTED} names")
    return tuple(listed)


def _content(files: Mapping[str, Any], name: str) -> bytes:
    try:
        return base64.b64decode(taken(files, name, str, ""), validate=True)
    except ValueError:
        raise SetupError(f"the file for {quote(name)} must be its content in Base64") from None


@attrs.frozen
class Order:
    """A filled form."""

    plugins: tuple[object, ...]
    game: str
    players: int
    variants: tuple[str, ...]
    options: Mapping[str, str | bytes]
    """Text as typed, or the content of a file. Never the name of one."""
    seats: tuple[str, ...]
    """A bot's name for each seat, or empty text for a person."""
    clock: int
    name: str
    seat: int
    """The opener's."""
    record: bytes
    """A saved game to play on from. It gives the game, the variants and the options."""
    moves: int | None
    """How many of its moves to keep."""

    @classmethod
    def of(cls, data: Mapping[str, Any], plugins: Sequence[object]) -> Self:
        """The form in a request, with the usual values for what it leaves out."""
        offers = catalog(plugins=plugins)
        if not offers.games:
            raise SetupError("no game is installed")
        if record := _content(data, "record"):
            saved = Record.loads(record).recipe
            given = saved.game.name, saved.players, [each.name for each in saved.variants]
            data = {**data, **dict(zip(("game", "players", "variants"), given, strict=True))}
        game = taken(data, "game", str, "")
        usual = usual_players(game, _USUAL_SEATS, plugins)
        typed, files = taken(data, "options", dict, {}), taken(data, "files", dict, {})
        options: dict[str, str | bytes] = {name: taken(typed, name, str, "") for name in typed}
        return cls(
            plugins=tuple(plugins),
            game=game,
            players=taken(data, "players", int, usual),
            variants=_texts(data, "variants"),
            options=options | {name: _content(files, name) for name in files},
            seats=_texts(data, "seats"),
            clock=taken(data, "clock", int, 0),
            name=taken(data, "name", str, ""),
            seat=taken(data, "seat", int, 0),
            record=record,
            moves=None if data.get("moves") is None else taken(data, "moves", int, 0),
        )

    def plain_game(self) -> Game:
        """The game with its variants, before any option is chosen."""
        return _loaded(self.plugins, self.game, self.players, self.variants, "{}")

    def chosen_game(self) -> Game:
        """The game as ordered."""
        chosen = json.dumps({name: value for name, (value, _, _) in self.readings.items()})
        return _loaded(self.plugins, self.game, self.players, self.variants, chosen)

    def chosen_match(self) -> Match | None:
        """The record's position as ordered: by default its last, or the deal if it is over."""
        if not self.record:
            return None
        offered = self.plain_game().describe()["options"]
        for name, value in Record.loads(self.record).recipe.options.items():
            if name in offered and value != offered[name]["default"]:
                _check_size(name, value, offered[name])
        match = Match.loads(self.record, plugins=self.plugins)
        usual = 0 if match.state.over else match.move_count
        return match.at(usual if self.moves is None else self.moves)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """The value of each option that is filled in, with what a file's reader says of it."""
        game = self.plain_game()
        offered, settings = game.describe()["options"], description_of(game).stack.settings()
        if strays := self.options.keys() - offered:
            raise SetupError(unknown("option", min(strays), offered))
        found = {
            name: _reading(name, given, offered[name], settings[name]._from_file)
            for name, given in self.options.items()
            if isinstance(given, bytes) or given.strip() or offered[name]["type"] == "string"
        }
        for name, (value, _, _) in found.items():
            _check_size(name, value, offered[name])
        return found


@lru_cache(maxsize=64)
def _loaded(
    plugins: tuple[object, ...], name: str, players: int, variants: tuple[str, ...], options: str
) -> Game:
    return load(
        name, players=players, variants=variants, options=json.loads(options), plugins=plugins
    )


def bounds(option: Mapping[str, Any]) -> tuple[float, float]:
    """What a number may be at a served table. Unbounded, it could make a game of any size."""
    default = option["default"] if isinstance(option["default"], int | float) else 0
    most = max(_LARGEST, _TIMES_THE_DEFAULT * abs(default))
    low, high = option["minimum"], option["maximum"]
    return -most if low is None else low, most if high is None else high


def _reading(
    name: str,
    given: str | bytes,
    option: Mapping[str, Any],
    from_file: Callable[[bytes], Reading] | None,
) -> Reading:
    # Never through a setting's from_text, which may open files and trusts whoever typed.
    if isinstance(given, str):
        return _value(given, option), "", ()
    if from_file is None:
        try:
            return json.loads(given), "", ()
        except (ValueError, RecursionError) as error:
            raise SetupError(f"option {name}: the file is not JSON in UTF-8: {error}") from None
    try:
        value, summary, warnings = from_file(given)
        return frozen(value), summary, warnings
    except (SetupError, ValueError) as error:
        with suppress(ValueError, RecursionError):
            return json.loads(given), "", ()  # the value itself, as a record holds it
        raise SetupError(f"option {name}: {error}") from None
    except Exception as error:
        raise PluginError(f"option {name}: its reader raised {type(error).__name__}") from error


def _value(text: str, option: Mapping[str, Any]) -> object:
    if option["type"] == "string":
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text.strip()


def _check_size(name: str, value: object, option: Mapping[str, Any], depth: int = 0) -> None:
    low, high = (-_LARGEST_INSIDE, _LARGEST_INSIDE) if depth else bounds(option)
    if depth and isinstance(value, str) and re.fullmatch(r"[0-9]{1,100}", value):
        value = int(value)  # an option's own check may read it as a number
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise SetupError(f"option {name}: the text is not valid Unicode")
    if depth > _MOST_LISTED:
        raise SetupError(f"option {name}: the value is nested too deeply")
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise SetupError(f"option {name}: this server takes up to {_LONGEST_TEXT} characters")
    if type(value) in (int, float) and not option["choices"] and not low <= value <= high:  # type: ignore[operator]
        raise SetupError(f"option {name}: this server takes {low} to {high}, not {quote(value)}")
    if isinstance(value, list | tuple | dict):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_size(name, each, option, depth + 1)
