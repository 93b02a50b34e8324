"""A saved game as JSON, in any format. The schema beside this file defines its shape."""

import json
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, Final, NoReturn, Self

import attrs

from tabletop_rules.components.script import Script
from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.errors import RecordError, SetupError, listing, quote, unknown
from tabletop_rules.rules.settings import frozen

if TYPE_CHECKING:
    from fastjsonschema import JsonSchemaValueException

FORMAT: Final = 3
MOST_BYTES: Final = 5_000_000
LONGEST_META: Final = 10_000

_LONGEST_PROBLEM: Final = 1000
_KINDS: Final = {
    **dict.fromkeys(["integer", int], "a whole number"),
    **dict.fromkeys(["string", str], "text"),
    **dict.fromkeys(["array", list], "a list"),
    **dict.fromkeys(["object", dict], "an object"),
}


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
        try:
            data = _checked(_decoded(text))
            recipe = _recipe(data)
        except RecursionError:
            raise RecordError("the record is nested too deeply") from None
        moves = [
            (None, each) if isinstance(each, str) else (int(each["seat"]), each["action"])
            for each in data["actions"]
        ]
        digests = tuple(data.get("digests", ()))
        if "digests" in data and len(digests) != len(moves) + 1:
            wanted = f"one for the deal and one for each action make {len(moves) + 1:,}"
            raise fault("digests", f"it has {len(digests):,}, but {wanted}")
        try:
            meta = meta_text(data.get("meta", {}))
        except SetupError as error:
            raise fault("meta", str(error).removeprefix("meta: ")) from None
        script = None if data["script"] is None else Script(streams=data["script"])
        scores = tuple(map(int, data["scores"]))
        return cls(recipe, data["seed"], script, tuple(moves), digests, scores, meta)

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


def _json(name: str, value: object) -> str:
    try:
        return json.dumps(value)
    except (TypeError, ValueError) as error:
        raise fault(name, error) from error


def _provenance(source: Source) -> dict[str, object]:
    return {"distribution": source.distribution, "revision": source.revision}


def _recipe(data: dict[str, Any]) -> Recipe:
    def source(name: str, entry: dict[str, Any]) -> Source:
        return Source(name, entry["distribution"], int(entry["revision"]))

    names, entries = data["variants"], data["plugins"]["variants"]
    if entries.keys() != set(names):
        raise _wrong_names("plugins.variants.", entries, names, names)
    game = source(data["game"], data["plugins"]["game"])
    variants = tuple([source(name, entries[name]) for name in names])
    return Recipe.of(game, int(data["players"]), variants, data["options"])


def _decoded(given: object) -> object:
    data = given.encode(errors="surrogatepass") if isinstance(given, str) else given
    if not isinstance(data, bytes | bytearray):
        raise RecordError(f"a record is JSON text, not a {type(given).__name__}")
    if len(data) > MOST_BYTES:
        raise RecordError(f"the record is larger than the limit of {MOST_BYTES // 10**6} MB")
    try:
        return json.loads(data, object_pairs_hook=_without_repeats, parse_constant=_no_constant)
    except json.JSONDecodeError as error:
        raise RecordError(f"the record {_not_json(error)}") from None
    except UnicodeDecodeError as error:
        problem = f"byte {error.start} is not valid {error.encoding.upper()}"
        raise RecordError(f"the record is not JSON: {problem}") from None
    except ValueError:
        raise RecordError("the record holds a number with too many digits") from None


def _not_json(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "is empty"
    is_open = error.doc.lstrip().startswith("{") and error.msg != "Extra data"
    state = "is cut short" if is_open and "}" not in error.doc[error.pos :] else "is not JSON"
    return f"{state}: {error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise RecordError(f"the record has the field {quote(name)} twice")
        fields[name] = value
    return fields


def _no_constant(name: str) -> NoReturn:
    raise RecordError(f"the record is not JSON: {name} is no JSON number")


@cache
def _validator() -> Callable[[Any], object]:
    # Not jsonschema, which takes 20 times as long over a record, and is slow to import.
    import fastjsonschema

    schema = json.loads(pkgutil.get_data(__name__, "record.schema.json") or b"")
    return fastjsonschema.compile(schema)


def _checked(data: object) -> dict[str, Any]:
    from fastjsonschema import JsonSchemaValueException

    if not isinstance(data, dict):
        raise RecordError(f"a record is a JSON object, not {_described(data)}")
    # First of all, since another format may have other fields.
    if "format" not in data:
        raise fault("format", "it is missing, so this is not a saved game")
    if isinstance(number := data["format"], int | float) and number >= FORMAT + 1:
        raise fault(
            "format",
            f"format {quote(number)} is newer than format {FORMAT}, which this version of "
            "tabletop_rules reads: upgrade it",
        )
    try:
        _validator()(data)
    except JsonSchemaValueException as error:
        raise _misshapen(error) from None
    return data


def _misshapen(error: "JsonSchemaValueException") -> RecordError:
    field, value, bound = (error.name or "").partition(".")[2], error.value, error.rule_definition
    match error.rule:
        case "required" | "additionalProperties":
            required, known = error.definition["required"], error.definition.get("properties", ())
            return _wrong_names(field and f"{field}.", value, required, known)
        case "type":
            kinds = [_KINDS.get(each, each) for each in ([bound] if type(bound) is str else bound)]
            return fault(field, f"expected {listing(kinds)}, not {_described(value)}")
        case "maxItems" | "maxLength":
            unit = field if error.rule == "maxItems" else "characters"
            return fault(field, f"{len(value):,} is past the limit of {bound:,} {unit}")
        case "minimum":
            return fault(field, f"expected {bound} or more, not {quote(value)}")
        case "uniqueItems":
            return fault(field, "an entry is listed twice")
        case "pattern":
            return fault(field, f"expected {error.definition['title']}")
        case None:
            return fault(field, "unknown field in this format")
    return fault(field, error.message.replace(error.name or "", "it", 1))


def _wrong_names(
    prefix: str, found: Mapping[str, object], required: Iterable[str], known: Iterable[str]
) -> RecordError:
    if missing := [name for name in required if name not in found]:
        return fault(prefix + missing[0], "it is missing")
    stray = next(name for name in found if name not in known)
    return fault(prefix + stray, unknown("field", stray, known))


def _described(value: object) -> str:
    # Never the content of text, a list or a whole number, which may be the seed or the script.
    return _KINDS.get(type(value)) or json.dumps(value)
