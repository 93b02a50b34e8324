"""How cards, tokens and dice look in one game and one language."""

import base64
import hashlib
import math
import os
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum
from functools import cache, cached_property
from html import escape
from typing import Any, Final, NamedTuple, TypeVar
from xml.etree import ElementTree

import attrs

from tabletop_rules._speed.exact import types_in
from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Hand
from tabletop_rules.components.standard_deck import PlayingCard
from tabletop_rules.components.tokens import Purse
from tabletop_rules.description.whole import Description, fixed_teams
from tabletop_rules.display.layout import Conventions, cards_drawn, seat_mark
from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.names import Names, checked_names
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.drawing import Face, Styled
from tabletop_rules.rules.events import Event, Said
from tabletop_rules.text import kept, width

T = TypeVar("T")

LONGEST_WORD: Final = 16
_SUITS: Final = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
_AS_TEXT: Final = "\ufe0e"
_MOST_RECALLED: Final = 16384
_NAME: Final = os.urandom(8).hex()
"""Stands on both sides of a seat's number, in place of its name. No player can type it."""
_ART: Final = re.compile(r'<i class="art (\w+)')
_SHORT: Final = 3
_MOST_HELD_UP: Final = 13
_SEAT_COLOURS: Final = 8
_TEAM_COLOURS: Final = ("blue", "orange", "purple", "green")
_TOKEN_COLOURS: Final = frozenset(
    {"white", "black", "red", "green", "yellow", "blue", "purple", "orange", "pink"}
)
_AMOUNT: Final = re.compile(r"(?<=\d) (?=\w)")


class Look(NamedTuple):
    """A card without the element around it, which may be a button."""

    classes: str
    inside: Html
    label: str
    title: str | None = None


class Told(NamedTuple):
    """An event, with no names yet."""

    sentence: Html
    seat: int | None
    """The first that it names."""
    shown: Html
    """The cards and dice that it names."""


class Pieces:
    """It has no names in it, so all the tables of a game can share one, and what it has drawn."""

    def __init__(self, game: Description, language: str | None = None) -> None:
        self.rules, self._stack, self._language = game.rules, game.stack, language
        self._painted = cache(self._paint)
        self.ways = Conventions(game.rules, game.fields, game.moves)
        self.speaker = speaker = self.speaker_with(None)
        self.card, self.art, self.die = cache(self._card), cache(self._art), cache(self._die)
        self.moves = game.moves
        self._recalled: dict[object, Any] = {}
        self._images: dict[str, str] = {}
        self.text = cache(speaker.text)
        self.nameless = self.speaker_with([f"{_NAME}{seat}{_NAME}" for seat in self.rules.seats])
        """It leaves gaps for :func:`named`."""

    def recalled(self, key: object, make: Callable[..., T], *arguments: object) -> T:
        """What ``make`` gave for this key before, if that is still remembered."""
        made: T | None = self._recalled.get(key)
        return kept(self._recalled, key, make(*arguments), _MOST_RECALLED) if made is None else made

    def told(self, event: Event) -> Told:
        """An event. Most recur, with other names."""
        if type(event) is Said:
            names, values = (event.template, *event.facts), tuple(event.facts.values())
        else:
            names, values = (), tuple([getattr(event, f.name) for f in attrs.fields(type(event))])
        if not _is_plain(values):
            return self._told(event, values)
        key = type(event), names, values, types_in(values)
        return self.recalled(key, self._told, event, values)

    def _told(self, event: Event, values: Sequence[object]) -> Told:
        sentence = joined(self.nameless.say(event))
        cards = [card for card in cards_drawn(values) if type(card) is not Unseen]
        shown = [drawn(self.card(card), card) for card in cards[:_MOST_HELD_UP]]
        for value in values:
            if type(value) is tuple and self.ways.is_roll(value):
                shown += map(self.die, value)
        seat = int(sentence.split(_NAME)[1]) if _NAME in sentence else None
        return Told(sentence, seat, Html("".join(shown)))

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

    def _art(self, thing: Hashable) -> Html:
        """It is only ever the image of a style, where a browser runs and loads nothing of it."""
        svg = self.rules.illustrate(thing)
        if svg is None:
            return Html()
        if not _is_svg(svg):
            raise PluginError(
                f"illustrate of {self.rules.name} must give None or a whole SVG document, as in "
                f'<svg xmlns="http://www.w3.org/2000/svg" ...>, not {quote(svg)}'
            )
        name = "p" + hashlib.sha256(svg.encode()).hexdigest()[:12]
        self._images[name] = base64.b64encode(svg.encode()).decode()
        return tag("i", f"art {name}")

    def styles(self, html: str, had: set[str]) -> list[str]:
        """The CSS rules for the pictures in some markup, but for those in ``had``. It adds them."""
        had.update(new := sorted(set(_ART.findall(html)) - had))
        rule = ".tabletop .{} {{ background-image: url(data:image/svg+xml;base64,{}); }}"
        return [rule.format(name, self._images[name]) for name in new]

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

    def disc(self, seat: int, name: str | None = None) -> Html:
        """What stands for a seat beside its name, or with ``name`` on a grid."""
        mark = seat_mark(seat).text if self.ways.marks_seats else seat + 1
        said = {"role": "img", "aria_label": name, "title": name} if name else {}
        return tag("span", f"disc {seat_class(seat)}", mark, **said)

    def _card(self, card: Card) -> Look:
        art = self.art(card)
        if isinstance(card, Unseen):
            back = self.speaker.say(card.back) if card.back else ""
            inside = art or (_long_label(back) if back else tag("span", "seal", self.art(None)))
            return Look("card back", inside, f"{self.text('face down')} {back}".strip())
        label, look = self.speaker.label(card), self.speaker.painted(card)
        title = f"{label}: {look.note}" if look.note else label
        is_short = width(label) <= _SHORT - label.isalpha()
        if look.tile:
            sign = label if is_short else self._initials(label)
            kind, inside = "tile", art or tag("span", letters([sign]), sign)
        elif look.note:
            # A note fills a square, which no word may be too long for.
            text = _AMOUNT.sub("\N{NO-BREAK SPACE}", look.note)
            across = max(math.sqrt(width(text)), 0.66 * max(map(width, re.split("[ \n]", text))))
            note = tag("span", f"rule n{min(math.ceil(across), LONGEST_WORD)}", text)
            kind, inside = "noted", joined([art, _lines([label]), note])
        elif art:
            kind, inside = "drawn", joined([art, tag("span", "index", label if is_short else art)])
        elif label.endswith(_AS_TEXT):
            index = tag("span", "index", label[:-2], tag("br"), label[-2:])
            kind, inside = "paper", joined([index, tag("span", "big", label[-2:])])
        elif is_short:
            kind, inside = (
                "signed",
                joined([tag("span", "index", label), tag("span", "big", label)]),
            )
        else:
            kind, inside = "worded", _long_label(label)
        is_read = kind in ("paper", "signed")
        return Look(f"card {kind} {look.style}", inside, label, None if is_read else title)

    def _initials(self, label: str) -> str:
        """As few letters as tell a tile from the others."""
        others = set(map(self.speaker.label, self.ways.tiles)) - {label}
        starts = [label[:n] for n in range(1, len(label))]
        return next((s for s in starts if not any(o.startswith(s) for o in others)), label)

    def face(self, face: Face) -> Look:
        """A card with what its game has added."""
        usual, said = self.card(face.card), list(map(self.nameless.plain, face.lines))
        classes, inside, art = usual.classes.split(), usual.inside, self.art(face.card)
        is_back = isinstance(face.card, Unseen)
        if said:
            classes[1:2] = ["own", *["drawn"] * bool(art), *["back"] * is_back]
            inside = joined([art, _lines(said)])
        if face.style:
            classes[len(classes) - (not is_back) :] = [face.style]
        marks = [tag("span", f"spikes {edge}") for edge in face.spikes]
        if face.held:
            sign, how = ("!", "pricked") if face.held in face.spikes else ("✓", "safe")
            marks.append(tag("span", f"held {face.held} {how}", sign))
        # A picture says more than the words below it, as a card's label does.
        label = usual.label if not said or (art and not is_back) else " ".join(said)
        return Look(" ".join(classes), joined([inside, marks]), label, usual.title)

    def purse(self, purse: Purse) -> Html:
        """Each kind of token: a chip with its worth, how many, and a name that is no colour."""
        chips = []
        for kind in purse.held:
            colour, art = kind.name if kind.name in _TOKEN_COLOURS else "", self.art(kind)
            chip = tag("span", f"chip {colour}", art or kind.value)
            name = "" if colour or art or not purse.kinds[1:] else f" {self.speaker.say(kind)}"
            chips.append(tag("span", "chips", chip, f"×{purse.count(kind)}{name}"))
        return tag("span", "purse", chips, role="img", aria_label=self.speaker.say(purse))

    def _die(self, face: str) -> Html:
        """It has the colour and the picture of the card with its name."""
        style, said = self.ways.die_style(face), self.speaker.say(face)
        art = [self.art(card) for card in self.rules.deck().kinds if card.name == face]
        classes, inside = f"die {style} {letters([said])}", art[0] if any(art) else said
        return tag("span", classes, inside, role="img", aria_label=said, data_card=face)


def named(html: str, names: Sequence[str]) -> Html:
    """With this markup in the gaps for the seats' names."""
    parts = html.split(_NAME)
    parts[1::2] = [names[int(seat)] for seat in parts[1::2]]
    return Html("".join(parts))


def names_of(speaker: Speaker, seats: Iterable[int]) -> list[str]:
    """For :func:`named`, in text and in attributes."""
    return [escape(speaker.seat(seat)) for seat in seats]


def seat_class(seat: int) -> str:
    """The class that gives a seat's colour."""
    return f"tabletop-s{seat % _SEAT_COLOURS}"


def _is_svg(text: object) -> bool:
    try:
        root = ElementTree.fromstring(text) if isinstance(text, str) else None
    except (ElementTree.ParseError, ValueError):
        return False
    return root is not None and root.tag == "{http://www.w3.org/2000/svg}svg"


def _is_plain(value: object) -> bool:
    """Whether an equal value of the same types is sure to be said alike."""
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return value is None or type(value) is str or isinstance(value, (int, Enum, Interned, Hand))


def drawn(look: Look, card: Card, pick: str | None = None) -> Html:
    """A card. With ``pick`` it is a button."""
    name = None if type(card) is Unseen else card.name
    said = {"aria_label": look.label, "title": look.title, "data_card": name}
    if pick is None:
        return tag("span", look.classes, look.inside, role="img", **said)
    return tag("button", look.classes, look.inside, data_pick=pick, **said)


def _long_label(label: str) -> Html:
    lines = _lines(re.split(r"[-_\s]+", label))
    return joined([tag("span", f"spine {letters([label])}", label), lines])


def _lines(lines: Sequence[str]) -> Html:
    return tag("span", f"lines {letters(lines)}", [tag("span", "", each) for each in lines])


def letters(lines: Sequence[str]) -> str:
    """The class that shrinks text until its longest line fits on a card."""
    return f"n{min(max(map(width, ['.', *lines])), LONGEST_WORD)}"
