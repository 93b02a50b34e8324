"""Says a game's texts with the players' names, in one language."""

import enum
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Final, Self

import attrs

from tabletop_rules._speed.exact import types_in
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.tokens import Purse, Token
from tabletop_rules.display.catalogues import catalogue_for, checked_language
from tabletop_rules.display.columns import Printer
from tabletop_rules.errors import Refusal
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.agenda import Decision
from tabletop_rules.rules.drawing import Line, Styled
from tabletop_rules.rules.events import Event
from tabletop_rules.text import (
    Blank,
    Count,
    SeatNumber,
    Template,
    Text,
    Verbatim,
    Voice,
    blanks,
    has_words,
    kept,
    parsed,
)
from tabletop_rules.variants.stacking import Stack

WORD: Final = "word"
"""The context of a value's name in a catalogue: a card, a token, the face of a die."""
SEAT: Final = "Seat {seat}"
"""The entry of a catalogue for a player with no name."""
MOVE: Final = "move"
"""The context of a verb's label."""
_MOST_TOLD: Final = 2048


class Speaker(Voice):
    """One language and one set of names. A game may be told in several at once."""

    def __init__(
        self,
        stack: Stack | None = None,
        language: object = None,
        names: dict[int, str] | None = None,
        paint: Callable[[Any], Styled] = lambda card: Styled(str(card)),
    ) -> None:
        self.language = checked_language(language, stack)
        self._catalogue = None if language is None else catalogue_for(stack, self.language)
        self._names, self._paint = names or {}, paint
        self._is_in_label = False
        self._looks: dict[Card, Styled] = {}
        self._told: dict[object, str] = {}
        self._printers: dict[bool, Printer] = {}
        self._first: Speaker | None = None
        """It says a refusal that is quoted in a sentence which has fallen back to English."""

    def text(self, template: str, /, **fields: object) -> str:
        """A text of the core's own, said at once."""
        return self._filled(template, fields)

    def say(self, value: object) -> str:
        """A text, an event, a decision, a refusal or a value, in words."""
        if isinstance(value, Text):
            is_as_written = value._is_fixed and not (self._names or self._catalogue)
            return str(value) if is_as_written else self._filled(value._template, value._fields)
        if type(value) is str:
            return self._word(value)
        if isinstance(value, SeatNumber):
            return self._names.get(value) or str(value)
        if type(value) is int or isinstance(value, Count | Verbatim | Action | Unseen):
            return str(value)
        if isinstance(value, Card):
            return self._word(str(value)) if self._is_in_label else self.label(value)
        if isinstance(value, Refusal):
            return (self._first or self).say(value._text)
        if isinstance(value, Event | Decision):
            is_usual = type(value).__str__ in (Event.__str__, Decision.__str__)
            said = value._tabletop_text() if is_usual else str(value)
            return self.say(said) if isinstance(said, Text) else said
        if isinstance(value, Purse):
            counts = [(value.count(kind), kind.name) for kind in value.held]
            held = [f"{count} {self._word(name, count)}" for count, name in counts]
            return ", ".join(held) or self.text("no tokens")
        if isinstance(said := word_for(value), Text):
            return self.say(said)
        return self._word(said) if isinstance(value, str | Token | enum.Enum) else said

    def plain(self, part: object) -> str:
        """A part of a line. Unlike a value in a text, a plain string stays as it is."""
        return part if type(part) is str else self.say(part)

    def lines(self, lines: Iterable[Line], colour: bool = False) -> str:
        """The lines of a rendering, as text."""
        if type(lines) is list and len(lines) == 1 and isinstance(lines[0], Text):
            return self.say(lines[0]).rstrip()  # as most events are
        if colour not in self._printers:
            self._printers[colour] = Printer(self.painted, self.plain, colour)
        return self._printers[colour].text(lines)

    def told(self, narrate: Callable[[Event], Iterable[Line]], event: Event, colour: bool) -> str:
        """An event as a game's rule narrates it. Most recur, so they are remembered."""
        try:
            text = self._told.get(key := (event, types_in(event), colour))
        except TypeError:  # it holds a list
            return self.lines(narrate(event), colour)
        if text is None:
            text = kept(self._told, key, self.lines(narrate(event), colour), _MOST_TOLD)
        return text

    def painted(self, card: Card) -> Styled:
        """How a card looks, in this language."""
        return self._looks.get(card) or self._looks.setdefault(card, self._look(card))

    def _look(self, card: Card) -> Styled:
        look = self._paint(card)
        if look.note:
            look = attrs.evolve(look, note=self._but(_is_in_label=True).say(look.note))
        if isinstance(look.text, Text):
            return attrs.evolve(look, text=self._but(_is_in_label=True).say(look.text))
        if not self._catalogue:
            return look
        label = _unbracketed(look.text)
        return attrs.evolve(look, text=look.text.replace(label, self._word(label), 1))

    def label(self, card: Card) -> str:
        """What a card is called: its look, without the brackets."""
        return _unbracketed(self.painted(card).text) or str(card)

    def verb(self, verb: str) -> str:
        """What a kind of move is called on a button."""
        return self._find(verb, MOVE) or verb.replace("-", " ")

    def has_name(self, seat: int) -> bool:
        """Whether a seat's player has a name."""
        return seat in self._names

    def seat(self, seat: int) -> str:
        """A player's name, or else the seat's number in words."""
        return self._names.get(seat) or self.text("Seat {seat}", seat=seat)

    def seats(self, seat_word: str, seats: Sequence[int], last: str) -> str:
        """Seats by name. In another language, one with no name is named by its number."""
        if words := self._find(SEAT):
            numbered = [words.replace("{seat}", str(seat)) for seat in seats]
        elif self._names.keys().isdisjoint(seats):
            return super().seats(seat_word, seats, last)
        else:
            numbered = [
                f"{'seat' if at else seat_word[:4]} {seat}" for at, seat in enumerate(seats)
            ]
        return self.listing(list(map(self._names.get, seats, numbered)), last)

    def no_seat(self, seat_word: str) -> str:
        """A translation has no such word."""
        return "" if self._catalogue else seat_word

    def plural(self, number: Any, forms: Sequence[str]) -> str:
        """The form that the language gives this number."""
        if self._catalogue is None or not isinstance(number, int):
            return super().plural(number, forms)
        return forms[min(self._catalogue.plural(abs(number)), len(forms) - 1)]

    def _filled(self, source: str, fields: Mapping[str, Any]) -> str:
        if not self._catalogue or not has_words(source):
            return self.fill(parsed(source), fields)
        if template := _translated(source, self._find(source.strip())):
            return self.fill(template, fields)
        return self._but(_catalogue=None, _first=self).fill(parsed(source), fields)

    def _word(self, word: str, number: int = 1) -> str:
        words = self._find(word, WORD)
        return self.plural(number, words.split("|")) if words else word

    def _find(self, source: str, context: str | None = None) -> str:
        return self._catalogue.find(source, context) if self._catalogue else ""

    def _but(self, **changes: object) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), _looks={}, **changes)
        return other


def word_for(value: object) -> str:
    """A value in English. The ``str`` of a plain enum has its class, which players are spared."""
    if isinstance(value, enum.Enum) and type(value).__str__ is enum.Enum.__str__:
        return value.name.lower().replace("_", " ")
    return str(value)


def _unbracketed(text: str) -> str:
    return text.strip().removeprefix("[").removesuffix("]").strip()


@lru_cache(maxsize=4096)
def _translated(source: str, words: str) -> Template | None:
    """A translation that can be filled: with the spaces around its source, and its seats."""
    if not words or misfit(source, words):
        return None
    seat_words = {blank.name: blank.seat_word for blank in blanks(source)}
    before, _, after = source.partition(source.strip())
    return tuple(
        part._replace(seat_word=seat_words[part.name]) if isinstance(part, Blank) else part
        for part in parsed(before + words + after)
    )


def misfit(source: str, words: str, plurals: Sequence[int] = ()) -> str | None:
    """Why a translation cannot stand for its source, if it cannot."""
    try:
        theirs = {(blank.name, "|" in blank.spec) for blank in blanks(words)}
    except ValueError as error:
        return str(error)
    ours = {(blank.name, "|" in blank.spec) for blank in blanks(source)}
    if {name for name, _ in theirs} != (names := {name for name, _ in ours}):
        wanted = ", ".join([f"{{{name}}}" for name in sorted(names)])
        return f"it must have the placeholders {wanted}" if names else "it must have no placeholder"
    if strays := [name for name, is_plural in theirs - ours if is_plural]:
        return f"{{{strays[0]}}} has no plural forms in English, so it may be no number"
    for blank in blanks(words):
        if plurals and plurals[0] > 1 and blank.spec.count("|") + 1 not in (1, *plurals):
            return f"this language has {plurals[0]} plural forms, so give {{{blank.name}}} as many"
    return None
