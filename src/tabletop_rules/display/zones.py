"""Draws the zones of one view, and works out which click makes which move."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Final, TypeGuard

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.piles import Hand, Pile
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse
from tabletop_rules.display.markup import Html, tag
from tabletop_rules.display.pieces import Look, Pieces, drawn
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.rules.zones import LONGEST_FAN, Face, Zone
from tabletop_rules.text import Text

_PLAIN: Final = (Hand, Pile, Purse, int, bool)
_SPREAD: Final = 4
"""How many of a pile's top cards show, which is enough for a trick."""


class ZoneDrawer:
    """A move with cards is made by picking them in the nearest zone that has them all."""

    def __init__(
        self,
        pieces: Pieces,
        speaker: Speaker,
        zones: Sequence[Zone],
        legal: Sequence[Action],
        seat: int | None,
    ) -> None:
        self._pieces, self._speaker, self._legal = pieces, speaker, frozenset(legal)
        picked_in: set[str] = set()
        found: dict[Action, list[str]] = {}
        self.on_edges: set[Action] = set()
        with_cards = [(action, cards) for action in legal if (cards := _named_cards(action))]
        nearest = sorted(zones, key=lambda zone: (zone.seat != seat, zone.seat is not None))
        for zone in nearest if with_cards else ():
            if len(found) == len(with_cards):
                break
            shown = Counter(_cards(zone.value))
            for action, cards in with_cards:
                if action not in found and cards <= shown:
                    found[action] = [f"{key_of(zone)}/{card}" for card in cards.elements()]
                    picked_in.add(key_of(zone))
        self._pickable = {pick for picks in found.values() for pick in picks}
        self._picked_in = picked_in
        self.picks = list(found.items())
        """Each way to make a move by picking cards, with what those are marked with."""

    def zone(self, zone: Zone) -> Html:
        """A zone with its label, or nothing if nothing lies there."""
        value, key = zone.value, key_of(zone)
        if value is None or value is False or value is HIDDEN or _is_empty(zone):
            return Html()
        is_still = key not in self._picked_in and zone.move not in self._legal
        if not (is_still and zone.label is None and type(value) in _PLAIN):
            return self._zone(zone, key)
        # It looks the same at every table, and most zones are as they were a move ago.
        return self._pieces.recalled((key, type(value), value), lambda: self._zone(zone, key))

    def _zone(self, zone: Zone, key: str) -> Html:
        value = zone.value
        label = self._label(zone)
        if value is True:
            return tag("span", "badge", label, data_zone=key)
        inside = self._value(value, key)
        count = len(value) if isinstance(value, Pile | Hand) or _is_cards(value) else None
        if zone.move in self._legal and zone.move is not None:
            name = self._pieces.move(zone.move)
            inside = tag(
                "button", "whole", inside, data_move=zone.move, aria_label=name, title=name
            )
        if isinstance(value, Purse) or not _has_pieces(value, self._pieces.die_faces):
            kind = "tokens" if isinstance(value, Purse) else "fact"
            return tag("span", kind, tag("span", "label", label), inside, data_zone=key)
        caption = tag("span", "label", label, f" ({count})" if count and count > 1 else None)
        return tag(
            "div",
            "zone",
            inside,
            caption,
            data_zone=key,
            data_count=count,
            role="group",
            aria_label=label,
        )

    def _label(self, zone: Zone) -> str:
        if zone.label is not None:
            return self._speaker.plain(zone.label)
        is_hand = zone.name == "hands" and zone.seat is not None
        return self._pieces.text("Hand") if is_hand else self._pieces.label(zone.name)

    def _value(self, value: object, key: str) -> Html:
        if isinstance(value, Card | Face):
            return self._card(value, key)
        if isinstance(value, Hand):
            return self._fans(as_shown(value, self._pieces.rules.deck()), key)
        if _is_cards(value):
            return self._fans(value, key)
        if isinstance(value, Pile):
            return self._stack(value.cards, key)
        if isinstance(value, Purse):
            return self._pieces.purse(value)
        if not (isinstance(value, tuple | list) and _has_pieces(value, self._pieces.die_faces)):
            return tag("b", "", self._words(value))
        if all(type(each) is str for each in value):
            return tag("div", "row", map(self._pieces.die, value))
        return tag("div", "row", [self._value(each, key) for each in value])

    def _words(self, value: object) -> str:
        if isinstance(value, bool):
            return self._pieces.text("yes") if value else self._pieces.text("no")
        if value is None or value is HIDDEN or value in ((), frozenset()):
            return "?" if value is HIDDEN else "–"
        if isinstance(value, tuple | list):
            is_nested = any(
                isinstance(each, tuple | frozenset) or _is_record(each) for each in value
            )
            return (" · " if is_nested else " ").join(map(self._words, value))
        if _is_record(value):
            fields = attrs.asdict(value, recurse=False).items()
            return ", ".join([f"{self._pieces.label(k)}: {self._words(v)}" for k, v in fields])
        return self._speaker.say(Text("{value:,}", value=value))

    def _fans(self, cards: Sequence[Card], key: str) -> Html:
        if not cards:
            return tag("span", "card empty")
        rows = -(-len(cards) // LONGEST_FAN)
        size = -(-len(cards) // rows)
        places = [self._place(card, key) for card in cards]
        fans = [tag("div", "fan", *places[at : at + size]) for at in range(0, len(cards), size)]
        return tag("div", "fans", *fans) if rows > 1 else fans[0]

    def _stack(self, cards: Sequence[Card], key: str) -> Html:
        if not cards:
            return tag("span", "card empty")
        shown = [self._place(card, key) for card in _top_cards(cards)[::-1]]
        known = [self._pieces.card(card).label for card in cards if not isinstance(card, Unseen)]
        title = ", ".join(known) if len(known) > len(shown) else None
        return tag("div", "stack deep" if len(cards) > len(shown) else "stack", shown, title=title)

    def _place(self, card: Card, key: str) -> Html:
        mark = (card, key) if key in self._picked_in and f"{key}/{card}" in self._pickable else card
        return self._pieces.recalled(mark, lambda: tag("span", "place", self._card(card, key)))

    def _card(self, item: Card | Face, key: str) -> Html:
        card = item.card if isinstance(item, Face) else item
        pick = plain = f"{key}/{card}"
        if not isinstance(item, Face):
            if pick not in self._pickable:
                return drawn(self._pieces.card(card))
            return _button(self._pieces.card(card), pick)
        look = self._pieces.face(item)
        if moves := [move for move in item.moves if move in self._legal]:
            pick = f"{key}/#{len(self.picks)}"
            self.picks += [(move, [pick]) for move in moves]
            # It is still the way to the moves of its card alone.
            self.picks += [(move, [pick]) for move, picks in self.picks if picks == [plain]]
        is_pickable = moves or pick in self._pickable
        edges = {edge: move for edge, move in item.edges.items() if move in self._legal}
        self.on_edges.update(edges.values())
        grips = [
            tag("button", f"edge {edge}", data_move=move, aria_label=self._pieces.move(move))
            for edge, move in edges.items()
        ]
        was = None
        if item.was:
            was = tag("span", f"was {item.was.held or 'left'}", drawn(self._pieces.face(item.was)))
        own = _button(look, pick) if is_pickable else drawn(look)
        caption = (
            tag("span", "caption", self._speaker.plain(item.caption)) if item.caption else None
        )
        classes = "face gripped" if item.edges else "face"
        return tag("span", classes, tag("span", "frame", own, grips, was), caption)


def key_of(zone: Zone) -> str:
    """What tells a zone from the others, from one picture to the next."""
    return zone.name if zone.seat is None else f"{zone.name}.{zone.seat}"


def _button(look: Look, pick: str) -> Html:
    return tag("button", look.classes, look.inside, aria_label=look.label, data_pick=pick)


def _has_pieces(value: object, die_faces: frozenset[str]) -> bool:
    """Whether there is more to draw than text."""
    if not isinstance(value, tuple | list):
        return isinstance(value, Card | Face | Pile | Hand | Purse)
    is_roll = bool(value) and all(type(each) is str and each in die_faces for each in value)
    return is_roll or any(_has_pieces(each, die_faces) for each in value)


def _is_cards(value: object) -> TypeGuard[Sequence[Card]]:
    kinds = {isinstance(each, Card) for each in value} if isinstance(value, tuple | list) else ()
    return kinds == {True}


def _is_record(value: Any) -> TypeGuard[attrs.AttrsInstance]:
    """An attrs instance that has no words of its own."""
    cls: Any = type(value)
    has_words = any("__str__" in vars(base) for base in cls.__mro__[:-1])
    return attrs.has(cls) and not has_words


def _is_empty(zone: Zone) -> bool:
    """An empty pile in the centre keeps its place, so that the others do not shift."""
    value = zone.value
    if isinstance(value, Pile | Hand):
        return not value and zone.seat is not None
    return isinstance(value, tuple | list | frozenset | Purse | str) and not len(value)


@lru_cache(maxsize=4096)
def _named_cards(action: Action) -> Counter[Card]:
    return Counter([arg for arg in action.args if isinstance(arg, Card)])


def _top_cards(cards: Sequence[Card]) -> Sequence[Card]:
    return cards[: 1 if isinstance(cards[0], Unseen) else _SPREAD] if cards else ()


def _cards(value: object) -> Iterator[Card]:
    """The cards that are drawn for a value."""
    if isinstance(value, Card | Face):
        yield value.card if isinstance(value, Face) else value
    elif isinstance(value, Pile | Hand):
        yield from _top_cards(value.cards) if isinstance(value, Pile) else value.cards
    elif isinstance(value, tuple | list):
        for each in value:
            yield from _cards(each)
