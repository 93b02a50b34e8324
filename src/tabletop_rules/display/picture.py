"""A view as HTML: the seats round the table, their zones, and which click makes which move."""

import pkgutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, Final, NamedTuple, TypeGuard

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.piles import Hand, Pile, Place
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse
from tabletop_rules.display.labels import move_label
from tabletop_rules.display.layout import (
    HAND,
    LONGEST_FAN,
    is_bare,
    is_row_of_places,
    is_vacant,
    label_of,
    word_style,
    worded,
    zones_of,
)
from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.pieces import (
    LONGEST_WORD,
    Pieces,
    drawn,
    letters,
    named,
    names_of,
    seat_class,
)
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.drawing import Face, Zone
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.open_arguments import SomeOf
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.views import View
from tabletop_rules.text import SeatNumber, width

_PLAIN: Final = frozenset({Hand, Pile, Purse, int, bool})
_SPREAD: Final = 4
"""How many of a pile's top cards show, which is enough for a trick."""
_LOOSE_TILES: Final = 7
_LARGEST_GRID: Final = 20
"""A grid with more cells across has no smaller ones."""

# As references, since one wide character would make the whole picture slower to copy and encode.
_STAR, _ARROW = Html("&#x2605;"), Html("&#x25b6;&#xfe0e;")

Slots = dict[str, str]
"""The markup of each part of a table that has a place of its own.

``2`` is the name plate of seat 2, ``2:hands`` one of its zones, and ``2:`` all its badges, tokens
and numbers. The centre has nothing before the colon.
"""


class Picture(NamedTuple):
    """A drawn view, and how its legal moves are made."""

    slots: Slots
    picks: list[tuple[Action, list[str]]]
    """The moves that are made by picking cards, with the ``data-pick`` of each card."""
    others: list[Action]
    """The moves that need a button."""
    zones: list[Zone]


def picture(
    pieces: Pieces,
    view: View[Any],
    events: Sequence[Event] = (),
    notes: Mapping[int, str] | None = None,
    legal: Sequence[Action] = (),
) -> Picture:
    """``events`` led to the view, ``notes`` go by the names, and ``legal`` can be clicked.

    It has gaps for the names.
    """
    zones, legal = zones_of(pieces.rules, view, events), offered(legal)
    drawer = _ZoneDrawer(pieces, zones, legal, view.seat, view.decision if legal else None)
    slots: Slots = {}
    movers = view.movers
    for seat, score in enumerate(view.scores):
        facts = seat, (notes or {}).get(seat), score, seat in view.winners, seat in movers
        slots[str(seat)] = pieces.recalled((facts, type(score)), _plate, pieces, *facts)
    for zone in zones:
        if not is_bare(zone):
            slot, html = drawer.zone(zone)
            slots[slot] = slots[slot] + html if slot in slots else html
    clicked = drawer.on_edges.union([move for move, _ in drawer.picks])
    return Picture(slots, drawer.picks, [move for move in legal if move not in clicked], zones)


def felt(pieces: Pieces, slots: Slots, reader: int | None) -> Html:
    """The slots in their places. Play goes clockwise, from the reader's place at the bottom."""
    players = pieces.rules.players

    def slot(key: str) -> Html:
        return tag("div", "slot", tag("div", "fill", Html(slots[key])), data_slot=key)

    def zones(seat: object) -> list[Html]:
        own = [key for key in slots if key.startswith(f"{seat}:")]
        return list(map(slot, sorted(own, key=lambda key: key == f"{seat}:")))

    def place(seat: int) -> Html:
        classes = f"seat {seat_class(seat)}{' mine' * (seat == reader)}"
        own = zones(seat)
        # The nearest seat has room for its badges beside its name.
        beside = [own.pop()] if seat == (reader or 0) and f"{seat}:" in slots else []
        inside = slot(str(seat)), beside, tag("div", "zones", own)
        return tag("section", classes, inside, aria_label=pieces.nameless.seat(seat))

    own, *others = [place(((reader or 0) + step) % players) for step in range(players)]
    beside = 0 if len(others) < 3 else 1 if len(others) < 6 else 2
    west, north, east = others[:beside], others[beside : -beside or None], others[::-1][:beside]
    sides = {"side west": west, "side north": north, "side east": east[::-1]}
    parts = {"others": [tag("div", *each) for each in sides.items()], "centre": zones("")}
    classes = f"felt round{' tiled' * bool(pieces.ways.tiles)}"
    return tag(
        "div", classes, [tag("div", *each) for each in parts.items()], tag("div", "south", own)
    )


def _plate(
    pieces: Pieces, seat: int, note: str | None, score: int, is_winner: bool, is_moving: bool
) -> Html:
    mark, said = (_STAR, pieces.text("wins")) if is_winner else (_ARROW, pieces.text("to move"))
    return tag(
        "div",
        f"plate{' moving' * is_moving}{' winner' * is_winner}",
        pieces.disc(seat),
        tag("bdi", "name", pieces.nameless.seat(seat)),
        pieces.team_badge(seat),
        tag("span", "note", note),
        tag("span", "mark", mark, role="img", aria_label=said) if is_winner or is_moving else None,
        tag("span", "score", score, title=pieces.text("points")),
    )


class _ZoneDrawer:
    """A move with cards is made by picking them in the nearest zone that has them all.

    A zone that serves more moves of the verb comes first: one buys a Copper from the supply,
    though there is one in the hand.
    """

    def __init__(
        self,
        pieces: Pieces,
        zones: Sequence[Zone],
        legal: Sequence[Action],
        seat: int | None,
        asked: object,
    ) -> None:
        self._pieces, self._speaker, self._asked = pieces, pieces.nameless, asked
        self._ways, self._legal = pieces.ways, frozenset(legal)
        self._picked_in: dict[str, list[Action]] = {}
        found: dict[Action, list[str]] = {}
        self.on_edges: set[Action] = set()
        by_verb: dict[str, dict[Action, Counter[Card]]] = {}
        for action in legal:
            cards = named_cards(action)
            # In `take 3 red 2` a tile names a colour, which says nothing of where it lies.
            has_place = type(action) is Action and cards.total() < len(action.args)
            if cards and not (has_place and self._are_tiles([*cards])):
                by_verb.setdefault(action.verb, {})[action] = cards
        for moves in by_verb.values():
            nearest = sorted(zones, key=lambda zone: (zone.seat != seat, zone.seat is not None))
            served: list[tuple[str, list[Action]]] = []
            for zone in nearest:
                shown = Counter(self._cards(zone.value))
                served.append((key_of(zone), [m for m, cards in moves.items() if cards <= shown]))
                if len(served[-1][1]) == len(moves):
                    break
            for key, actions in sorted(served, key=lambda each: -len(each[1])):
                for action in actions:
                    if action not in found:
                        found[action] = [f"{key}/{card}" for card in moves[action].elements()]
                        self._picked_in.setdefault(key, []).append(action)
        self._pickable = {pick for picks in found.values() for pick in picks}
        self.picks = list(found.items())
        """Each way to make a move by picking cards, with what those are marked with."""

    def zone(self, zone: Zone) -> tuple[str, Html]:
        """Its slot, and the zone with its label."""
        value, key = zone.value, key_of(zone)
        move = zone.move if zone.move in self._legal else None
        if type(value) not in _PLAIN and not _is_of_places(value):
            return self._zone(zone, key, move)
        # It looks the same at every table, and most zones are as they were a move ago.
        picked = self._picked_in.get(key)
        moves = (type(self._asked), move, *(picked or ())) if picked or move else None
        known = key, zone.seat, zone.label, type(zone.label), type(value), value, moves
        return self._pieces.recalled(known, self._zone, zone, key, move)

    def _zone(self, zone: Zone, key: str, move: Action | None) -> tuple[str, Html]:
        value, tags = zone.value, f"{'' if zone.seat is None else zone.seat}:"
        label = self._speaker.say(label_of(zone))
        if value is True:
            return tags, tag("span", "badge", self._pieces.art(zone.name), label, data_zone=key)
        inside = self._value(value, key)
        count = len(value) if isinstance(value, Pile | Hand) or _is_cards(value) else None
        if move is not None:
            name = self._label(move)
            inside = tag("button", "whole", inside, data_move=move, aria_label=name, title=name)
        if isinstance(value, Purse) or not self._ways.is_drawn(value):
            kind = "tokens" if isinstance(value, Purse) else "fact"
            return tags, tag("span", kind, tag("span", "label", label), inside, data_zone=key)
        number = tag("b", "", count) if count and count > 1 else None
        is_plain = label_of(zone) is HAND
        caption = tag("span", "count" if is_plain else "label", None if is_plain else label, number)
        said = {"data_zone": key, "data_count": count, "role": "group", "aria_label": label}
        return tags + zone.name, tag("div", "zone", inside, caption, **said)

    def _label(self, move: Action) -> str:
        return move_label(self._pieces.moves, self._speaker, move, self._asked)

    def _value(self, value: object, key: str) -> Html:
        if isinstance(value, Card | Face):
            return self._card(value, key)
        if isinstance(value, Grid):
            return self._grid(value, key)
        if is_row_of_places(value):
            return tag("div", "piles", [self._pile(*each, key) for each in enumerate(value, 1)])
        if isinstance(value, Place) and (stacks := self._stacks(value)):
            return tag("div", "row stacks", [self._copies(*each, key) for each in stacks])
        if (isinstance(value, Place) or _is_cards(value)) and self._are_tiles(value):
            return tag("div", "tiles", [self._card(card, key) for card in value])
        if isinstance(value, Hand):
            return self._fans(as_shown(value, self._pieces.rules.deck()), key)
        if _is_cards(value):
            return self._fans(value, key)
        if isinstance(value, Pile):
            return self._stack(value.cards, key)
        if isinstance(value, Purse):
            return self._pieces.purse(value)
        if not (isinstance(value, tuple | list) and self._ways.is_drawn(value)):
            return tag("b", "", self._speaker.say(worded(value)))
        if all(type(each) is str for each in value):
            return tag("div", "row", map(self._pieces.die, value))
        return tag("div", "row", [self._value(each, key) for each in value])

    def _pile(self, number: int, place: Place[Any], key: str) -> Html:
        """One of a row, with its size if some of its cards are covered."""
        size = tag("b", "count", len(place)) if len([*self._cards(place)]) < len(place) else None
        inside = tag("b", "number", number), self._value(place, key), size
        return tag("div", "pile", inside, data_pile=number)

    def _are_tiles(self, cards: Place[Any] | Sequence[Card]) -> bool:
        return bool(cards) and self._ways.tiles.issuperset(cards)

    def _stacks(self, place: Place[Any]) -> list[tuple[Card, int]] | None:
        """A few tiles lie loose, and a hand that fits a fan is fanned."""
        fan = LONGEST_FAN if isinstance(place, Hand) else 0
        is_few = len(place) <= (_LOOSE_TILES if self._are_tiles(place) else fan)
        return None if is_few else self._ways.stacks(place)

    def _copies(self, card: Card, count: int, key: str) -> Html:
        """One card with a count. A move that picks several needs as many to click."""
        picked = [picks.count(f"{key}/{card}") for _, picks in self.picks]
        cards = [self._card(card, key)] * max([1, *picked])
        return tag("span", "copies", cards, tag("b", "count", f"×{count}") if count > 1 else None)

    def _grid(self, grid: Grid[Any], key: str) -> Html:
        cells = {cell: self._cell(value, key) for cell, value in grid.items()}
        head = [tag("th", "", each, scope="col") for each in self._ways.columns(grid)]
        rows = [
            tag(
                "tr",
                "",
                tag("th", "", number, scope="row"),
                [tag("td", "cell", cells[cell], data_cell=cell) for cell in row],
            )
            for number, row in enumerate(grid.rows, 1)
        ]
        faces = {card for card in self._cards(grid) if type(card) is not Unseen}
        labels = [self._pieces.card(card).label for card in faces - self._ways.tiles]
        labels += [each for each in grid if type(each) is str]
        shape = " wide" * any(width(each) > 4 for each in labels)
        classes = f"grid of{min(max(grid.width, grid.height), _LARGEST_GRID)}{shape}"
        return tag("table", classes, tag("tr", "", tag("td", "corner"), head), rows)

    def _cell(self, value: object, key: str) -> Html:
        if is_vacant(value):
            return Html()
        if isinstance(value, SeatNumber):
            return self._pieces.disc(value, self._speaker.seat(value))
        if isinstance(value, Pile | Hand):
            under = tag("b", "count", len(value)) if len(value) > 1 else None
            shown = value.cards[:1] if isinstance(value, Pile) else value.cards
            return tag("span", "copies", [self._card(card, key) for card in shown], under)
        if self._ways.is_drawn(value):
            return self._value(value, key)
        said = self._speaker.say(worded(value))
        if value is True:
            return tag("span", "set", role="img", aria_label=said)
        return tag("span", f"word {letters([said])} {word_style(value)}", said, title=said)

    def _cards(self, value: object) -> Iterator[Card]:
        """The cards that are drawn for a value."""
        if isinstance(value, Card | Face):
            yield value.card if isinstance(value, Face) else value
        elif isinstance(value, Pile) and not (self._stacks(value) or self._are_tiles(value)):
            yield from _top_cards(value.cards)
        elif isinstance(value, Place):
            yield from value.cards
        elif isinstance(value, tuple | list):
            for each in value:
                is_covered = isinstance(value, Grid) and isinstance(each, Pile)
                yield from each.cards[:1] if is_covered else self._cards(each)

    def _fans(self, cards: Sequence[Card], key: str) -> Html:
        if not cards:
            return tag("span", "card empty")
        rows = -(-len(cards) // LONGEST_FAN)
        size = -(-len(cards) // rows)
        places = [self._place(card, key) for card in cards]
        fans = [_overlapping("fan", places[at : at + size]) for at in range(0, len(cards), size)]
        return tag("div", "fans", *fans) if rows > 1 else fans[0]

    def _stack(self, cards: Sequence[Card], key: str) -> Html:
        shown = [self._place(card, key) for card in _top_cards(cards)[::-1]]
        classes = "stack deep" if len(cards) > len(shown) else "stack"
        known = [self._pieces.card(card).label for card in cards if type(card) is not Unseen]
        title = ", ".join(known) if len(known) > len(shown) else None
        return _overlapping(classes, shown or [tag("span", "card empty")], title)

    def _place(self, card: Card, key: str) -> Html:
        mark = (card, key) if key in self._picked_in and f"{key}/{card}" in self._pickable else card
        return self._pieces.recalled(mark, lambda: tag("span", "place", self._card(card, key)))

    def _card(self, item: Card | Face, key: str) -> Html:
        card = item.card if isinstance(item, Face) else item
        plain = f"{key}/{card}"
        pick = plain if plain in self._pickable else None
        if not isinstance(item, Face):
            return self._pieces.recalled(
                (card, pick, 0), drawn, self._pieces.card(card), card, pick
            )
        if moves := [move for move in item.moves if move in self._legal]:
            pick = f"{key}/#{len(self.picks)}"
            self.picks += [(move, [pick]) for move in moves]
            # It is still the way to the moves of its card alone.
            self.picks += [(move, [pick]) for move, picks in self.picks if picks == [plain]]
        edges = tuple([each for each in item.edges.items() if each[1] in self._legal])
        self.on_edges.update([move for _, move in edges])
        if item.was or item.spikes or item.held:
            return self._face(item, pick, edges)
        words = *item.lines, item.caption, item.mark
        known = card, pick, edges, not item.edges, type(self._asked), item.style, words
        return self._pieces.recalled((known, *map(type, words)), self._face, item, pick, edges)

    def _face(self, face: Face, pick: str | None, edges: Sequence[tuple[str, Action]]) -> Html:
        say, was = self._speaker.plain, face.was
        parts = [drawn(self._pieces.face(face), face.card, pick)]
        parts += [
            tag("button", f"edge {edge}", data_move=move, aria_label=self._label(move))
            for edge, move in edges
        ]
        if was:
            turned = drawn(self._pieces.face(was), was.card)
            parts.append(tag("span", f"was {was.held or 'left'}", turned))
        parts += [tag("b", "pin", say(face.mark))] if face.mark else []
        caption = tag("span", "caption", say(face.caption)) if face.caption else None
        classes = "face gripped" if face.edges else "face"
        return tag("span", classes, tag("span", "frame", parts), caption)


def _overlapping(classes: str, places: Sequence[Html], title: str | None = None) -> Html:
    return tag("div", f"{classes} of{len(places) - 1}", Html("".join(places)), title=title)


def _is_of_places(value: object) -> bool:
    """Whether it is a grid or a tuple of cards, piles or hands."""
    return isinstance(value, tuple) and all(isinstance(each, (Place, Card)) for each in value)


def key_of(zone: Zone) -> str:
    """What tells a zone from the others, from one picture to the next."""
    return zone.name if zone.seat is None else f"{zone.name}.{zone.seat}"


def _is_cards(value: object) -> TypeGuard[Sequence[Card]]:
    if isinstance(value, Grid):
        return False
    kinds = {isinstance(each, Card) for each in value} if isinstance(value, tuple | list) else ()
    return kinds == {True}


def named_cards(action: Action) -> Counter[Card]:
    """The cards that are picked for a move: those that it names, or else may choose from."""
    if type(action) is Action:
        return _of_listed(action)
    if isinstance(some := action.args[-1], SomeOf):
        return Counter({card: min(some.cards.count(card), some.count[-1]) for card in some.cards})
    return _of_listed.__wrapped__(action)


@lru_cache(maxsize=4096)
def _of_listed(action: Action) -> Counter[Card]:
    return Counter([arg for arg in action.args if isinstance(arg, Card)])


def _top_cards(cards: Sequence[Card]) -> Sequence[Card]:
    return [*takewhile(lambda card: type(card) is not Unseen, cards[:_SPREAD])] or cards[:1]


@cache
def stylesheet() -> str:
    """The CSS of a picture. It styles nothing outside one."""
    counting = [
        f".tabletop .fan > :nth-child({n}) {{ --i: {n}; }}\n" for n in range(1, LONGEST_FAN + 1)
    ]
    counting += [f".tabletop .n{n} {{ --letters: {n}; }}\n" for n in range(1, LONGEST_WORD + 1)]
    counting += [f".tabletop .of{n} {{ --across: {n}; }}\n" for n in range(_LARGEST_GRID + 1)]
    return (pkgutil.get_data(__name__, "table.css") or b"").decode() + "".join(counting)


def standalone(pieces: Pieces, speaker: Speaker, view: View[Any]) -> str:
    """A picture with its styles, for a notebook."""
    table = felt(pieces, picture(pieces, view).slots, view.seat)
    html = named(table, names_of(speaker, pieces.rules.seats))
    style = tag("style", "", Html("".join([stylesheet(), *pieces.styles(html, set())])))
    return str(joined([style, tag("div", "tabletop", html)]))
