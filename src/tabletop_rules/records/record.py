"""A saved game, in any format. The schema beside this file describes it to other programs."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any, Final, Self, TypeVar

import attrs

from tabletop_rules.components.script import Script
from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.errors import RecordError, SetupError, quote, unknown, without_point
from tabletop_rules.records.decoding import decode
from tabletop_rules.records.digests import LENGTH
from tabletop_rules.rules.settings import frozen

T = TypeVar("T")

FORMAT: Final = 3
LONGEST_META: Final = 10_000
MOST_ACTIONS: Final = 100_000
LONGEST_SEED: Final = 1000

_LONGEST_PROBLEM = 1000
_FIELDS = (
    *("format", "game", "players", "variants", "options", "plugins"),
    *("seed", "script", "actions", "scores"),
)
_LATER_FIELDS = {1: (), 2: ("meta",), 3: ("meta", "digests")}
_DIGEST = re.compile(f"[0-9a-f]{{{LENGTH}}}")
_KINDS: dict[type, str] = {int: "a whole number", str: "text", list: "a list", dict: "an object"}


@attrs.frozen(repr=False)
class Record:
    """What a saved game says. Only replaying it shows whether that is true."""

    recipe: Recipe
    seed: str
    script: Script | None
    moves: tuple[tuple[int | None, str], ...]
    """Each action, with its seat if that was not the seat to move."""
    digests: tuple[str, ...]
    """One for the deal and one for each move. Formats 1 and 2 have none."""
    scores: tuple[int, ...]
    meta: str
    """As JSON."""

    def dumps(self) -> str:
        """The record as JSON, a field a line. It refuses to write what it would not read."""
        lines = [f'  "{name}": {_json(name, value)}' for name, value in self._fields().items()]
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        try:
            if Record.loads(text) != self:
                raise RecordError("JSON would change its seed or its script")
        except RecordError as error:
            raise RecordError(f"this match would not open again once saved: {error}") from None
        return text

    @classmethod
    def loads(cls, text: object) -> Self:
        """The record in this text, if it has the right shape."""
        data = decode(text)
        if not isinstance(data, dict):
            raise RecordError(f"a record is a JSON object, not {_described(data)}")
        number = _format(data)
        _check_names(data, "", (*_FIELDS, *_LATER_FIELDS[number]))
        return cls(
            _recipe(data),
            _seed(data["seed"]),
            _script(data["script"]),
            moves := _moves(data["actions"], has_seats=number > 1),
            _digests(data["digests"], len(moves)) if "digests" in data else (),
            _items(data["scores"], "scores", int),
            _meta(data.get("meta", {})),
        )

    def _fields(self) -> dict[str, object]:
        recipe = self.recipe
        actions = [a if seat is None else {"seat": seat, "action": a} for seat, a in self.moves]
        return {
            "format": FORMAT,
            "game": recipe.game.name,
            "players": recipe.players,
            "variants": [variant.name for variant in recipe.variants],
            "options": recipe.options,
            "plugins": {
                "game": _provenance(recipe.game),
                "variants": {variant.name: _provenance(variant) for variant in recipe.variants},
            },
            "seed": self.seed,
            "script": self.script.streams if self.script else None,
            "actions": actions,
            "digests": self.digests,
            "scores": self.scores,
            "meta": json.loads(self.meta),
        }


def fault(field: str, problem: object) -> RecordError:
    """The error for a field, named by its path, as in ``plugins.game.revision``."""
    text = str(problem)  # which may repeat a name from the record, of any length
    text = text if len(text) <= _LONGEST_PROBLEM else f"{text[:_LONGEST_PROBLEM]}..."
    return RecordError(f"field {quote(field)} of the record: {text}")


def _json(name: str, value: object) -> str:
    try:
        return json.dumps(value)
    except (TypeError, ValueError) as error:
        raise fault(name, error) from error


def _provenance(source: Source) -> dict[str, object]:
    return {"distribution": source.distribution, "revision": source.revision}


def _format(data: dict[str, Any]) -> int:
    # First of all, since another format may have other fields.
    if "format" not in data:
        raise fault("format", "it is missing, so this is not a saved game")
    number = _typed(data["format"], "format", int)
    if number > FORMAT:
        raise fault(
            "format",
            f"format {quote(number)} is newer than format {FORMAT}, which this version of "
            "tabletop_rules reads: upgrade it",
        )
    if number < 1:
        raise fault("format", f"expected 1 to {FORMAT}, not {quote(number)}")
    return number


def _recipe(data: dict[str, Any]) -> Recipe:
    names = dict.fromkeys(_items(data["variants"], "variants", str))
    if len(names) < len(data["variants"]):
        raise fault("variants", "a variant is listed twice")
    plugins = _check_names(data["plugins"], "plugins", ("game", "variants"))
    variants = _check_names(plugins["variants"], "plugins.variants", names)
    return Recipe.of(
        _source(_typed(data["game"], "game", str), plugins["game"], "plugins.game"),
        _typed(data["players"], "players", int),
        tuple([_source(name, variants[name], f"plugins.variants.{name}") for name in names]),
        _typed(data["options"], "options", dict),
    )


def _source(name: str, value: object, field: str) -> Source:
    entry = _check_names(value, field, ("distribution", "revision"))
    return Source(
        name,
        _typed(entry["distribution"], f"{field}.distribution", str),
        _typed(entry["revision"], f"{field}.revision", int),
    )


def _seed(value: object) -> str:
    # Every shuffle hashes the whole seed, so a huge one would make a replay take hours.
    seed = _typed(value, "seed", str)
    if len(seed) > LONGEST_SEED:
        raise fault("seed", f"it is longer than the limit of {LONGEST_SEED:,} characters")
    return seed


def _script(value: object) -> Script | None:
    if value is None:
        return None
    streams = _typed(value, "script", dict)
    for stream, entries in streams.items():
        for index, entry in enumerate(_typed(entries, f"script.{stream}", list)):
            _items(entry, f"script.{stream}[{index}]", str)
    return Script(streams=streams)


def _moves(value: object, has_seats: bool) -> tuple[tuple[int | None, str], ...]:
    actions = _typed(value, "actions", list)
    if len(actions) > MOST_ACTIONS:
        raise fault("actions", f"{len(actions):,} is past the limit of {MOST_ACTIONS:,} actions")
    return tuple([_move(index, each, has_seats) for index, each in enumerate(actions)])


def _move(index: int, value: object, has_seats: bool) -> tuple[int | None, str]:
    if type(value) is str:
        return None, value
    if not has_seats or type(value) is not dict:
        wanted = "text, or an object with a seat and an action" if has_seats else "text"
        raise fault("actions", f"move {index + 1} must be {wanted}, not {_described(value)}")
    field = f"actions[{index}]"
    move = _check_names(value, field, ("seat", "action"))
    seat = _typed(move["seat"], f"{field}.seat", int)
    return seat, _typed(move["action"], f"{field}.action", str)


def _digests(value: object, moves: int) -> tuple[str, ...]:
    digests = _items(value, "digests", str)
    if len(digests) != moves + 1:
        wanted = f"one for the deal and one for each action make {moves + 1:,}"
        raise fault("digests", f"it has {len(digests):,}, but {wanted}")
    for index, digest in enumerate(digests):
        if not _DIGEST.fullmatch(digest):
            raise fault(f"digests[{index}]", f"expected {LENGTH} digits from 0 to 9 and a to f")
    return digests


def meta_text(meta: object) -> str:
    """A host's own data as JSON, in one spelling."""
    if not isinstance(meta, Mapping):
        raise SetupError(f"meta maps names to plain data; got {quote(meta)}")
    try:
        text = json.dumps(frozen(meta), ensure_ascii=False)
    except SetupError as error:
        raise SetupError(f"meta: {error}") from None
    if len(text) > LONGEST_META:
        raise SetupError(f"meta is longer than the limit of {LONGEST_META:,} characters as JSON")
    return text


def _meta(value: object) -> str:
    try:
        return meta_text(_typed(value, "meta", dict))
    except SetupError as error:
        raise fault("meta", str(error).removeprefix("meta: ")) from None


def _check_names(value: object, field: str, names: Collection[str]) -> dict[str, Any]:
    """An object that has exactly these fields."""
    found: dict[str, Any] = _typed(value, field, dict)
    prefix = f"{field}." if field else ""
    for name in names:
        if name not in found:
            raise fault(prefix + name, "it is missing")
    for name in found:
        if name not in names:
            raise fault(prefix + name, unknown("field", name, names))
    return found


def _items(value: object, field: str, kind: type[T]) -> tuple[T, ...]:
    items = _typed(value, field, list)
    return tuple(
        [
            item if type(item) is kind else _typed(item, f"{field}[{index}]", kind)
            for index, item in enumerate(items)
        ]
    )


def _typed(value: object, field: str, kind: type[T]) -> T:
    value = without_point(value) if kind is int else value
    if type(value) is not kind:
        raise fault(field, f"expected {_KINDS[kind]}, not {_described(value)}")
    return value


def _described(value: object) -> str:
    # Never the content of text, a list or a whole number, which may be the seed or the script.
    return _KINDS.get(type(value)) or json.dumps(value)
