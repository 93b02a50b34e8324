"""How cards, tokens and dice look in one game and one language."""

import os
import re
from collections.abc import Callable, Hashable, Sequence
from enum import Enum
from functools import cache, cached_property
from html import escape
from typing import Final, NamedTuple

import attrs

from tabletop_rules._speed.exact import types_in
from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Hand
from tabletop_rules.components.standard_deck import PlayingCard
from tabletop_rules.components.tokens import Purse
from tabletop_rules.description.whole import Description, die_faces, fixed_teams
from tabletop_rules.display.layout import Conventions, die_style, seat_mark
from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.names import Names, checked_names
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.drawing import Face, Styled
from tabletop_rules.rules.events import Event
from tabletop_rules.text import width

_SUITS: Final = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
_AS_TEXT: Final = "\ufe0e"
_MOST_RECALLED: Final = 8192
_NAME: Final = os.urandom(8).hex()
"""Stands on both sides of a seat's number, in place of its name. No player can type it."""
_SHORT: Final = 3
LONGEST_WORD: Final = 14
_TEAM_COLOURS: Final = ("blue", "orange", "purple", "green")
_TOKEN_COLOURS: Final = ("black", "red", "green", "yellow", "blue", "purple", "orange", "pink")


class Look(NamedTuple):
    """A card without the element around it, which may be a button."""

    classes: str
    inside: Html
    label: str


class Pieces:
    """It has no names in it, so all the tables of a game can share one."""

    def __init__(self, game: Description, language: str | None = None) -> None:
        self.rules, self._stack, self._language = game.rules, game.stack, language
        self._painted = cache(self._paint)
        self.ways = Conventions(game.rules, lambda: game.fields, lambda: game.moves)
        self.speaker = speaker = self.speaker_with(None)
        self.card = cache(self._card)
        self.moves = game.moves
        self._recalled: dict[Hashable, Html] = {}
        self.text = cache(speaker.text)
        self._nameless = self.speaker_with([f"{_NAME}{seat}{_NAME}" for seat in self.rules.seats])

    def recalled(self, key: Hashable, draw: Callable[[], Html]) -> Html:
        """What ``draw`` gave for this key before, if that is still remembered."""
        if (html := self._recalled.get(key)) is None:
            if len(self._recalled) >= _MOST_RECALLED:
                self._recalled.clear()
            html = self._recalled[key] = draw()
        return html

    def sentence(self, event: Event, speaker: Speaker) -> Html:
        """An event, from a speaker that names every seat. Most recur, with other names."""
        values = tuple([getattr(event, field.name) for field in attrs.fields(type(event))])
        if not _is_plain(values):
            return joined(speaker.say(event))
        key = type(event), values, types_in(values)
        parts = self.recalled(key, lambda: joined(self._nameless.say(event))).split(_NAME)
        parts[1::2] = [escape(speaker.seat(int(seat)), quote=False) for seat in parts[1::2]]
        return Html("".join(parts))

    def speaker_with(self, names: Names) -> Speaker:
        """A speaker that calls a card what its picture shows."""
        named = checked_names(names, self.rules.players)
        return Speaker(self._stack, self._language, named, self._painted)

    def _paint(self, card: Card) -> Styled:
        """A card of the standard deck gets its suit's sign, unless its game has another label."""
        look = self.rules.paint(card)
        if not isinstance(card, PlayingCard) or look.text.strip("[]") != card.name:
            return look
        is_red = card.suit in ("hearts", "diamonds")
        label = (
            card.rank.upper() + _SUITS[card.suit] + _AS_TEXT if card.suit in _SUITS else look.text
        )
        style = "red" if is_red and look.style == "bold" else look.style
        return attrs.evolve(look, text=label, style=style)

    @cached_property
    def die_faces(self) -> frozenset[str]:
        """The faces of the dice that the game rolls."""
        return frozenset(die_faces(self.rules))

    @cached_property
    def team_numbers(self) -> dict[int, int]:
        """Each seat's team, from 1, in a game whose teams are fixed."""
        return {seat: n for n, team in enumerate(fixed_teams(self.rules), 1) for seat in team}

    def team_badge(self, seat: int) -> Html | None:
        """The mark of a seat's team, if it has one."""
        if (number := self.team_numbers.get(seat)) is None:
            return None
        name = self.speaker.text("Team {number}", number=number)
        return tag("span", f"team {_TEAM_COLOURS[(number - 1) % len(_TEAM_COLOURS)]}", name)

    def disc(self, seat: int, name: str) -> Html:
        """What stands for a seat on a grid, and beside its name."""
        mark = seat_mark(seat)
        return tag("span", f"disc {mark.style}", mark.text, role="img", aria_label=name, title=name)

    def _card(self, card: Card) -> Look:
        if isinstance(card, Unseen):
            back = self.speaker.say(card.back) if card.back else ""
            inside = _long_label(back) if back else Html()
            return Look("card back", inside, f"{self.text('face down')} {back}".strip())
        label, look = self.speaker.label(card), self.speaker.painted(card)
        if look.tile:
            inside = tag("span", letters([label]), label, title=f"{label} {look.note}".strip())
            return Look(f"card tile {look.style}", inside, label)
        if look.note:
            note = tag("span", "rule", look.note, title=look.note)
            return Look(f"card noted {look.style}", joined([_long_label(label), note]), label)
        if label.endswith(_AS_TEXT):
            rank, suit = label[:-2], label[-2:]
            inside = joined([tag("span", "index", rank, tag("br"), suit), tag("span", "big", suit)])
        elif width(label) <= (_SHORT - label.isalpha()):
            inside = joined([tag("span", "index", label), tag("span", "big", label)])
        else:
            inside = _long_label(label)
        return Look(f"card {look.style}", inside, label)

    def face(self, face: Face) -> Look:
        """A card with what its game has added."""
        usual, said = self.card(face.card), list(map(self.speaker.plain, face.lines))
        classes = usual.classes
        if face.style:
            classes = f"card {face.style}{' back' * isinstance(face.card, Unseen)}"
        marks = [tag("span", f"spikes {edge}") for edge in face.spikes]
        marks += [tag("span", f"held {face.held}")] if face.held else []
        inside = joined([_lines(said) if said else usual.inside, marks])
        return Look(f"{classes} own" if said else classes, inside, " ".join(said) or usual.label)

    def purse(self, purse: Purse) -> Html:
        """A chip for each kind of token, with its worth on it, and how many there are."""
        chips = [
            tag(
                "span",
                "chips",
                tag("span", f"chip {kind.name if kind.name in _TOKEN_COLOURS else ''}", kind.value),
                f"×{purse.count(kind)}",
            )
            for kind in purse.held
        ]
        return tag("span", "purse", chips, role="img", aria_label=self.speaker.say(purse))

    def die(self, face: str) -> Html:
        """A die that shows this face."""
        style, said = die_style(self.rules, face), self.speaker.say(face)
        return tag("span", f"die {style}{' wordy' * (width(said) > 2)}", said, title=said)


def _is_plain(value: object) -> bool:
    """Whether an equal value of the same types is sure to be said alike."""
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return value is None or type(value) is str or isinstance(value, (int, Enum, Interned, Hand))


def drawn(look: Look, name: str | None = None) -> Html:
    """A card that cannot be clicked."""
    return tag("span", look.classes, look.inside, role="img", aria_label=look.label, data_card=name)


def _long_label(label: str) -> Html:
    lines = _lines(re.split(r"[-_\s]+", label), title=label)
    return joined([tag("span", f"spine {letters([label])}", label, title=label), lines])


def _lines(lines: Sequence[str], title: str | None = None) -> Html:
    is_long = max(map(width, lines), default=0) > 6
    classes = f"lines{' long' * is_long} {letters(lines)}"
    return tag("span", classes, [tag("span", "", each) for each in lines], title=title)


def letters(lines: Sequence[str]) -> str:
    """The class that shrinks text until its longest line fits on a card."""
    return f"n{min(max(map(width, ['.', *lines])), LONGEST_WORD)}"
