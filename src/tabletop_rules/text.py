"""Text for players, kept as a template and its facts so that it can be said again in other words.

Each template is a whole sentence or label. A plural names its forms, as in
``{points:point|points}``, so that another language can give more of them.
"""

import enum
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from string import Formatter
from typing import Any, Final, NamedTuple, Self, TypeVar

T = TypeVar("T")

_SEAT_WORD: Final = re.compile(r"\b[Ss]eats? \Z")
_SPEC: Final = re.compile(r"|and|or|,|[<^>][0-9]{1,2}|[^|]*(\|[^|]*)+")
_SELECTORS: Final = dict.fromkeys([0xFE0E, 0xFE0F])


class Blank(NamedTuple):
    """A place for a value in a template."""

    name: str
    spec: str
    seat_word: str
    """The word before it, such as ``"Seat "``, which a player's name stands in for too."""


Template = tuple[str | Blank, ...]


@lru_cache(maxsize=4096)
def parsed(template: str) -> Template:
    """The parts of a template. Raises ``ValueError`` if it is malformed."""
    parts: list[str | Blank] = []
    for text, name, spec, conversion in Formatter().parse(template):
        if name is None:
            parts.append(text)
            continue
        is_name = all(word.isidentifier() and word[0] != "_" for word in name.split("."))
        if conversion or not is_name or not _SPEC.fullmatch(spec or ""):
            raise ValueError(
                "write {field}, {field:point|points}, {field:and}, {field:or}, {field:,} or "
                f"{{field:^8}}; got {template!r}"
            )
        found = None if "|" in (spec or "") else _SEAT_WORD.search(text)
        parts.append(text[: found.start()] if found else text)
        parts.append(Blank(name, spec or "", found[0] if found else ""))
    return tuple(parts)


@lru_cache(maxsize=4096)
def blanks(template: str) -> tuple[Blank, ...]:
    """The places for values in a template."""
    return tuple([part for part in parsed(template) if isinstance(part, Blank)])


@lru_cache(maxsize=4096)
def has_words(template: str) -> bool:
    """Whether a template has anything to translate, unlike ``"{left} ({right})"``."""
    return any(
        any(map(str.isalpha, part)) if isinstance(part, str) else "|" in part.spec
        for part in parsed(template)
    )


def escaped(text: str) -> str:
    """The template that gives this very text."""
    return text.replace("{", "{{").replace("}", "}}")


class Verbatim(str):
    """Notation or a player's name, as a value of a text. It is never translated."""

    __slots__ = ()


class SeatNumber(int):
    """A seat as a value of a text. It shows as the player's name, if there is one."""

    __slots__ = ()


class Count(int):
    """A number that is known to be no seat, whatever word comes before it."""

    __slots__ = ()


class Text(str):
    """English text that can be said again with the players' names, and in their language.

    Use it wherever a game gives text for players: in a rendering, a hint or ``how_to_play``. It
    is a ``str``, and stays translatable through ``+``, but not through an f-string or ``join``.

    >>> Text("Seat {seat} has {n:point|points}.", seat=2, n=1)
    'Seat 2 has 1 point.'

    A seat becomes a player's name, together with the word ``seat`` before it. Write
    ``Seat {x}`` or ``seat {seat}``, and anywhere else give the value as ``Seat(number)``.
    A list is joined with spaces, or as ``{x:and}``, ``{x:or}`` or ``{x:,}`` says. ``{x:^8}``,
    ``{x:<8}`` and ``{x:>8}`` pad. A value may be another ``Text``.
    """

    __slots__ = ("_fields", "_is_fixed", "_template")
    _fields: Mapping[str, Any]
    _template: str
    _is_fixed: bool
    """Whether its English is the same in every game, where the players have no names."""

    def __new__(cls, template: str, /, **fields: object) -> Self:
        key: list[object] = [cls, template, *fields]
        for value in fields.values():
            if type(value) is Text and value._is_fixed:
                key += Text, id(value)
            elif type(value) in _SIMPLE:
                key += type(value), value
            else:
                key.clear()
                break
        if (text := _recent.get(tuple(key))) is not None:
            return text  # type: ignore[return-value]
        try:
            used = {blank.name: fields[blank.name] for blank in blanks(template)}
        except KeyError as error:
            raise ValueError(f"the text {template!r} needs a value for {error}") from None
        made = cls._made(ENGLISH.fill(parsed(template), used), template, used)
        return kept(_recent, tuple(key), made, 4096) if key and len(used) == len(fields) else made

    @classmethod
    def _made(cls, english: str, template: str, fields: Mapping[str, Any]) -> Self:
        text = str.__new__(cls, english)
        text._template, text._fields, text._is_fixed = template, fields, True
        for value in fields.values():
            if not (value._is_fixed if type(value) is Text else type(value) in _SIMPLE):
                text._is_fixed = False
        return text

    def __add__(self, other: str, /) -> "Text":
        return _joined(self, other) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str, /) -> "Text":
        return _joined(other, self) if isinstance(other, str) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Text, self._template, **self._fields), ()


_SIMPLE: Final = frozenset([int, str, Verbatim, SeatNumber, Count])
_recent: dict[tuple[object, ...], Text] = {}
"""Texts of plain values, since a table says the same few things again and again. Each keeps alive
the texts within it, which its key names by identity."""


def kept(memory: dict[Any, Any], key: object, value: T, most: int) -> T:
    """The value, once it is in a memory. One that is full is emptied first."""
    if len(memory) >= most:
        memory.clear()
    memory[key] = value
    return value


def _joined(first: str, second: str) -> Text:
    a, b = [each if isinstance(each, Text) else Verbatim(each) for each in (first, second)]
    if getattr(a, "_is_fixed", True) and getattr(b, "_is_fixed", True):
        return Text("{a}{b}", a=a, b=b)
    return Text._made("".join([first, second]), "{a}{b}", {"a": a, "b": b})


def literal(text: str) -> Text:
    """Text with no placeholders, such as a summary, to be translated as it stands."""
    return text if isinstance(text, Text) else Text(escaped(text))


class Voice:
    """Fills templates in English, with seats by number. A ``Speaker`` knows more."""

    def fill(self, template: Template, fields: Mapping[str, Any]) -> str:
        """The template with each blank filled."""
        return "".join(
            [p if isinstance(p, str) else self._blank(p, fields[p.name]) for p in template]
        )

    def say(self, value: object) -> str:
        """One value in words."""
        return str(value)

    def seats(self, seat_word: str, seats: Sequence[int], last: str) -> str:
        """One seat or several, in place of the word before their blank and the blank."""
        return seat_word + self.listing(list(map(str, seats)), last)

    def no_seat(self, seat_word: str) -> str:
        """The word before a blank whose value has turned out to be no seat."""
        return seat_word

    def plural(self, number: Any, forms: Sequence[str]) -> str:
        """The form of a noun that follows this number."""
        return forms[-1 if number != 1 else 0]

    def listing(self, words: Sequence[str], last: str) -> str:
        """``"a, b and c"``, where ``last`` is ``"and"``, ``"or"`` or ``","``."""
        if len(words) < 2 or last == ",":
            return ", ".join(words)
        others, final = Verbatim(", ".join(words[:-1])), Verbatim(words[-1])
        if last == "or":
            return self.say(Text("{others} or {final}", others=others, final=final))
        return self.say(Text("{others} and {final}", others=others, final=final))

    def _blank(self, blank: Blank, value: Any) -> str:
        spec = blank.spec
        if not (spec or blank.seat_word) and (type(value) in _SIMPLE or _items(value) is None):
            return self.say(value)
        if not spec and type(value) is SeatNumber:
            return self.seats(blank.seat_word, (value,), "and")
        if "|" in spec:
            number = len(value) if hasattr(value, "__len__") else value
            return f"{number} {self.plural(number, spec.split('|'))}"
        items = _items(value)
        seats = [value] if items is None else items
        if blank.seat_word and seats and all(type(n) in (int, SeatNumber, Count) for n in seats):
            last = spec if spec in ("or", ",") else "and"
            marks = (SeatNumber, int) if _calls_it_a_seat(blank, items is None) else (SeatNumber,)
            if all(type(seat) in marks for seat in seats):
                return _padded(self.seats(blank.seat_word, seats, last), spec)
            numbers = self.listing(list(map(str, seats)), last)
            return _padded(self.no_seat(blank.seat_word) + numbers, spec)
        if items is None:
            said = self.say(value)
        elif not items:
            said = self.say(Text("nothing"))
        else:
            words = list(map(self.say, items))
            said = self.listing(words, spec) if spec in ("and", "or", ",") else " ".join(words)
        return self.no_seat(blank.seat_word) + _padded(said, spec)


ENGLISH: Final = Voice()


def _calls_it_a_seat(blank: Blank, is_one: bool) -> bool:
    """Whether a template leaves no doubt, as "gives each seat {count} cards" would."""
    if is_one:
        return blank.seat_word == "Seat " or (blank.seat_word, blank.name) == ("seat ", "seat")
    return blank.seat_word[0] == "S" or blank.name == "seats"


def _items(value: Any) -> Sequence[Any] | None:
    """The entries of a list, a set, a pile or a hand. ``None`` for any other value."""
    if isinstance(value, str) or not (hasattr(value, "__len__") and hasattr(value, "__iter__")):
        return None
    if isinstance(value, Mapping):
        return [Text("{key}: {value}", key=key, value=each) for key, each in value.items()]
    return sorted(value, key=str) if isinstance(value, frozenset | set) else list(value)


def _padded(text: str, spec: str) -> str:
    if not spec[1:].isdecimal():
        return text
    room = max(0, int(spec[1:]) - width(text))
    before = {"<": 0, "^": room // 2, ">": room}[spec[0]]
    return " " * before + text + " " * (room - before)


def width(text: str) -> int:
    """How many columns of a terminal this takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    columns: int = wcswidth(text)
    return len(text) if columns < 0 else columns


def facts(text: Text) -> dict[str, Any]:
    """The values in a text, as plain data. A text within it stands for its own values."""
    return {name: _fact(value) for name, value in text._fields.items()}


def _fact(value: object) -> Any:
    if isinstance(value, Text) and value._fields:
        inner = facts(value)
        return inner if len(inner) > 1 else inner.popitem()[1]
    if isinstance(value, enum.Enum):
        return _fact(value.value)
    if isinstance(value, float):
        return json_number(value)
    if isinstance(value, SeatNumber | Count):
        return int(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, Mapping):
        return {str(key): _fact(each) for key, each in value.items()}
    items = _items(value)
    return str(value) if items is None else list(map(_fact, items))


def json_number(value: float) -> float | str:
    """JSON has no number that is not finite. Python and JavaScript both parse these words."""
    if math.isfinite(value):
        return value
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def folded(typed: str) -> str:
    """Typed text in one spelling, whatever its letter case, accents' form and emoji selectors."""
    if typed.isascii():
        return typed.lower()
    bare = unicodedata.normalize("NFD", typed.translate(_SELECTORS))
    return unicodedata.normalize("NFC", bare.casefold())
