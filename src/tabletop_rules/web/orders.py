"""What the lobby's form asks for, checked. It can name only what the server already offers."""

import base64
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from typing import Any, Final, Self, TypeVar

import attrs

from tabletop_rules.display.overview import option
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError, message_of, quote, unknown
from tabletop_rules.records.match import Match
from tabletop_rules.records.record import Record
from tabletop_rules.registry.discovery import catalog, find, usual_players
from tabletop_rules.registry.loading import load
from tabletop_rules.rules.settings import Reading, frozen
from tabletop_rules.text import Text
from tabletop_rules.variants.stacking import Stack

T = TypeVar("T")
D = TypeVar("D")

USUAL_SEATS: Final = 3
LARGEST_FILE: Final = 150_000

_MOST_LISTED: Final = 50
_LONGEST_TEXT: Final = 200
_LARGEST: Final = 100
_LARGEST_INSIDE: Final = 1000
_TIMES_THE_DEFAULT: Final = 10


def request_in(text: str | bytes) -> dict[str, Any]:
    """What a browser has sent."""
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            return data
    raise SetupError("the request must be a JSON object")


def taken(data: Mapping[str, Any], key: str, kind: type[T], default: D) -> T | D:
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


def _small(content: bytes) -> bytes:
    if len(content) > LARGEST_FILE:
        raise SetupError(Text("the file may be up to {size} kB", size=LARGEST_FILE // 1000))
    return content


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
        if not catalog(plugins=plugins).games:
            raise SetupError("no game is installed")
        if record := _content(data, "record"):
            saved = Record.loads(_small(record)).recipe
            variants = [each.name for each in saved.variants]
            data = {**data, "game": saved.game.name, "players": saved.players, "variants": variants}
        game = taken(data, "game", str, "")
        usual = usual_players(game, USUAL_SEATS, plugins)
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
            moves=taken(data, "moves", int, None),
        )

    @cached_property
    def stack(self) -> Stack:
        """The game and its variants, which may not fit together."""
        offers = catalog(plugins=self.plugins)
        game = find(offers, "game", self.game)
        variants = [find(offers, "variant", name, game.name).item for name in self.variants]
        return Stack(game.item, tuple(variants))

    @cached_property
    def offered(self) -> dict[str, dict[str, Any]]:
        """The options, as :meth:`Game.describe` gives them."""
        stack, say = self.stack, Speaker()
        return {n: option(stack, n, s, s.default, say) for n, s in stack.settings().items()}

    def chosen_game(self) -> Game:
        """The game as ordered."""
        chosen = json.dumps({name: value for name, (value, _, _) in self.readings.items()})
        return _loaded(self.plugins, self.game, self.players, self.variants, chosen)

    def saved_match(self) -> Match:
        """The whole record."""
        for name, value in Record.loads(self.record).recipe.options.items():
            if name in self.offered and value != self.offered[name]["default"]:
                with _about(name):
                    _check_size(value, self.offered[name])
        return Match.loads(self.record, plugins=self.plugins)

    def position(self, match: Match) -> Match:
        """The one that is ordered: by default the last, or the deal if the game is over."""
        if self.moves is None:
            return match.at(0) if match.state.over else match
        last = match.move_count - match.state.over
        if not 0 <= self.moves <= last:
            raise _not_between(0, last, is_whole=True)
        return match.at(self.moves)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """The value of each option that is filled in, with what a file's reader says of it."""
        offered, settings, found = self.offered, self.stack.settings(), {}
        if strays := self.options.keys() - offered:
            raise SetupError(unknown("option", min(strays), offered))
        for name, given in self.options.items():
            if isinstance(given, bytes) or given.strip() or offered[name]["type"] == "string":
                with _about(name):
                    found[name] = _reading(given, offered[name], settings[name]._from_file)
                    _check_size(found[name][0], offered[name])
        return found


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        raise SetupError(f"option {name}: " + message_of(error)) from None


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
    given: str | bytes, option: Mapping[str, Any], from_file: Callable[[bytes], Reading] | None
) -> Reading:
    # Never through a setting's from_text, which may open files and trusts whoever typed.
    if isinstance(given, str):
        return _value(given, option), "", ()
    fault: str = Text("the file is not JSON in UTF-8")
    _small(given)
    try:
        if from_file:
            value, summary, warnings = from_file(given)
            return frozen(value), summary, warnings
    except (SetupError, ValueError) as error:
        fault = message_of(error)
    except Exception as error:
        raise SetupError(f"its reader raised {type(error).__name__}") from error
    try:
        return json.loads(given), "", ()  # the value itself, as a record holds it
    except (ValueError, RecursionError):
        raise SetupError(fault) from None


def _value(text: str, option: Mapping[str, Any]) -> object:
    if option["type"] == "string":
        return text
    if option["type"] == "array" and not text.lstrip().startswith("["):
        return [_value(each, {"type": None}) for each in text.split(",")]
    with suppress(ValueError, RecursionError):
        return json.loads(text.replace(",", ".") if option["type"] == "number" else text)
    return int(text) if re.fullmatch(r"\s*[+-]?[0-9]{1,100}\s*", text) else text.strip()


def _check_size(value: Any, option: Mapping[str, Any], depth: int = 0) -> None:
    low, high = (-_LARGEST_INSIDE, _LARGEST_INSIDE) if depth else bounds(option)
    if depth and isinstance(value, str) and re.fullmatch(r"[0-9]{1,100}", value):
        value = int(value)  # an option's own check may read it as a number
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise SetupError("the text is not valid Unicode")
    if depth > _MOST_LISTED:
        raise SetupError("the value is nested too deeply")
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise SetupError(Text("enter up to {most:character|characters}", most=_LONGEST_TEXT))
    wanted = None if depth or value is None else option["type"]
    is_number = type(value) is int or (type(value) is float and wanted != "integer")
    is_refused = not low <= value <= high if is_number else wanted in ("integer", "number")
    if is_refused and not option["choices"]:
        raise _not_between(low, high, is_whole=wanted == "integer")
    if isinstance(value, list | tuple | dict):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_size(each, option, depth + 1)


def _not_between(low: float, high: float, *, is_whole: bool) -> SetupError:
    if is_whole:
        return SetupError(Text("enter a whole number from {low} to {high}", low=low, high=high))
    return SetupError(Text("enter a number from {low} to {high}", low=low, high=high))
