"""A view as HTML: the seats round the table, their zones, and which click makes which move."""

import pkgutil
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from html import escape
from itertools import takewhile
from typing import Any, Final, NamedTuple, TypeGuard

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.piles import Hand, Pile, Place
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse
from tabletop_rules.display.labels import move_label
from tabletop_rules.display.layout import (
    LONGEST_FAN,
    is_bare,
    is_drawn,
    is_row_of_places,
    is_vacant,
    label_of,
    word_style,
    worded,
    zones_of,
)
from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.pieces import LONGEST_WORD, Look, Pieces, drawn, letters
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.drawing import Face, Zone
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.open_arguments import SomeOf
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.views import View
from tabletop_rules.text import SeatNumber, width

_PLAIN: Final = (Hand, Pile, Purse, int, bool)
_SPREAD: Final = 4
"""How many of a pile's top cards show, which is enough for a trick."""
_LOOSE_TILES: Final = 7
_LARGEST_GRID: Final = 20
"""A grid with more cells across is drawn no smaller, and scrolls."""

# As references, since one wide character would make the whole picture slower to copy and encode.
_STAR, _ARROW = Html("&#x2605;"), Html("&#x25b6;&#xfe0e;")


_SEAT = '<section class="seat{}" aria-label="{}">{}<div class="zones">{}</div></section>'
_FELT = (
    '<div class="tabletop"><div class="felt{}"><div class="side west">{}</div>'
    '<div class="side north">{}</div><div class="side east">{}</div>'
    '<div class="centre">{}</div><div class="south">{}</div></div></div>'
)


class Picture(NamedTuple):
    """A drawn view, and how its legal moves are made."""

    html: Html
    picks: list[tuple[Action, list[str]]]
    """The moves that are made by picking cards, with the ``data-pick`` of each card."""
    others: list[Action]
    """The moves that need a button."""
    zones: list[Zone]


def picture(
    pieces: Pieces,
    speaker: Speaker,
    view: View[Any],
    events: Sequence[Event] = (),
    notes: Mapping[int, str] | None = None,
    legal: Sequence[Action] = (),
    label: Callable[[Action, object], str] | None = None,
) -> Picture:
    """``events`` led to the view, ``notes`` go by the names, and ``legal`` can be clicked.

    ``label`` stands in for ``move_label``.
    """
    zones = zones_of(pieces.rules, view, events)
    legal, named = offered(legal), label or partial(move_label, pieces.moves, speaker)
    asked = view.decision if legal else None
    drawer = _ZoneDrawer(pieces, speaker, zones, legal, view.seat, lambda move: named(move, asked))
    players, movers, own = len(view.scores), view.movers, view.seat or 0

    def seat(number: int) -> str:
        name, is_winner, is_moving = speaker.seat(number), number in view.winners, number in movers
        facts = name, (notes or {}).get(number), view.scores[number], is_winner, is_moving, number
        plate = pieces.recalled((facts, str(facts[2])), lambda: _plate(pieces, *facts))
        own_zones = [drawer.zone(zone) for zone in zones if zone.seat == number]
        theirs = "".join(own_zones) + (pieces.team_badge(number) or "")
        states = " mine" * (number == view.seat) + " moving" * is_moving + " winner" * is_winner
        return _SEAT.format(states, escape(name), plate, theirs)

    # Play goes clockwise, from the viewer's place at the bottom.
    others = [seat((own + step) % players) for step in range(1, players)]
    beside = 0 if len(others) < 3 else 1 if len(others) < 6 else 2
    parts = others[:beside], others[beside : len(others) - beside], others[len(others) - beside :]
    centre: list[str] = [drawer.zone(zone) for zone in zones if zone.seat is None]
    html = Html(
        _FELT.format(" tiled" * bool(pieces.ways.tiles), *map("".join, [*parts, centre]), seat(own))
    )
    clicked = drawer.on_edges.union([move for move, _ in drawer.picks])
    rest = [move for move in legal if move not in clicked]
    return Picture(html, drawer.picks, rest, zones)


def _plate(
    pieces: Pieces,
    name: str,
    note: str | None,
    score: int,
    is_winner: bool,
    is_moving: bool,
    seat: int,
) -> Html:
    mark, said = (_STAR, pieces.text("wins")) if is_winner else (_ARROW, pieces.text("to move"))
    return tag(
        "div",
        "plate",
        tag("span", "mark", mark, role="img", aria_label=said) if is_winner or is_moving else None,
        pieces.disc(seat, name) if pieces.ways.marks_seats else None,
        tag("bdi", "name", name),
        tag("span", "note", note) if note else None,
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
        speaker: Speaker,
        zones: Sequence[Zone],
        legal: Sequence[Action],
        seat: int | None,
        label: Callable[[Action], str],
    ) -> None:
        self._label = label
        self._pieces, self._speaker, self._legal = pieces, speaker, frozenset(legal)
        picked_in: set[str] = set()
        found: dict[Action, list[str]] = {}
        self.on_edges: set[Action] = set()
        by_verb: dict[str, dict[Action, Counter[Card]]] = {}
        for action in legal:
            cards = named_cards(action)
            # In `take 3 red 2` a tile names a colour, which says nothing of where it lies.
            has_place = type(action) is Action and cards.total() < len(action.args)
            if cards and not (has_place and self._are_tiles([*cards])):
                by_verb.setdefault(action.verb, {})[action] = cards
        nearest = sorted(zones, key=lambda zone: (zone.seat != seat, zone.seat is not None))
        for moves in by_verb.values():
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
                        picked_in.add(key)
        self._pickable = {pick for picks in found.values() for pick in picks}
        self._picked_in = picked_in
        self.picks = list(found.items())
        """Each way to make a move by picking cards, with what those are marked with."""

    def zone(self, zone: Zone) -> Html:
        """A zone with its label, or nothing if nothing lies there."""
        value, key = zone.value, key_of(zone)
        if is_bare(zone):
            return Html()
        is_still = key not in self._picked_in and zone.move not in self._legal
        if not (is_still and zone.label is None and type(value) in _PLAIN):
            return self._zone(zone, key)
        # It looks the same at every table, and most zones are as they were a move ago.
        return self._pieces.recalled((key, type(value), value), lambda: self._zone(zone, key))

    def _zone(self, zone: Zone, key: str) -> Html:
        value = zone.value
        label = self._speaker.say(label_of(zone))
        if value is True:
            return tag("span", "badge", label, data_zone=key)
        inside = self._value(value, key)
        count = len(value) if isinstance(value, Pile | Hand) or _is_cards(value) else None
        if zone.move in self._legal and zone.move is not None:
            name = self._label(zone.move)
            inside = tag(
                "button", "whole", inside, data_move=zone.move, aria_label=name, title=name
            )
        if isinstance(value, Purse) or not is_drawn(value, self._pieces.die_faces):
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

    def _value(self, value: object, key: str) -> Html:
        if isinstance(value, Card | Face):
            return self._card(value, key)
        if isinstance(value, Grid):
            return self._grid(value, key)
        if is_row_of_places(value):
            piles = [
                tag("div", "pile", tag("b", "number", n), self._value(place, key), data_pile=n)
                for n, place in enumerate(value, 1)
            ]
            return tag("div", "piles", piles)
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
        if not (isinstance(value, tuple | list) and is_drawn(value, self._pieces.die_faces)):
            return tag("b", "", self._speaker.say(worded(value)))
        if all(type(each) is str for each in value):
            return tag("div", "row", map(self._pieces.die, value))
        return tag("div", "row", [self._value(each, key) for each in value])

    def _are_tiles(self, cards: Place[Any] | Sequence[Card]) -> bool:
        return bool(cards) and self._pieces.ways.tiles.issuperset(cards)

    def _stacks(self, place: Place[Any]) -> list[tuple[Card, int]] | None:
        """A few tiles lie loose, and a hand that fits a fan is fanned."""
        fan = LONGEST_FAN if isinstance(place, Hand) else 0
        is_few = len(place) <= (_LOOSE_TILES if self._are_tiles(place) else fan)
        return None if is_few else self._pieces.ways.stacks(place)

    def _copies(self, card: Card, count: int, key: str) -> Html:
        """One card with a count. A move that picks several needs as many to click."""
        picked = [picks.count(f"{key}/{card}") for _, picks in self.picks]
        cards = [self._card(card, key)] * max([1, *picked])
        return tag("span", "copies", cards, tag("b", "count", f"×{count}") if count > 1 else None)

    def _grid(self, grid: Grid[Any], key: str) -> Html:
        cells = {cell: self._cell(value, key) for cell, value in grid.items()}
        head = [tag("th", "", each, scope="col") for each in self._pieces.ways.columns(grid)]
        rows = [
            tag(
                "tr",
                "",
                tag("th", "", number, scope="row"),
                [tag("td", "", cells[cell], data_cell=cell) for cell in row],
            )
            for number, row in enumerate(grid.rows, 1)
        ]
        faces = {card for card in self._cards(grid) if type(card) is not Unseen}
        labels = [self._pieces.card(card).label for card in faces - self._pieces.ways.tiles]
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
        if is_drawn(value, self._pieces.die_faces):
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
                name = card.name if card in self._pieces.ways.tiles else None
                return drawn(self._pieces.card(card), name)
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
            tag("button", f"edge {edge}", data_move=move, aria_label=self._label(move))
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
        f".tabletop .fan > :nth-child({n}) {{ --i: {n}; }}\n"
        f".tabletop .fan:has(> :nth-child({n})) {{ --n: {n}; }}\n"
        for n in range(1, LONGEST_FAN + 1)
    ]
    counting += [f".tabletop .n{n} {{ --letters: {n}; }}\n" for n in range(1, LONGEST_WORD + 1)]
    counting += [f".tabletop .of{n} {{ --across: {n}; }}\n" for n in range(1, _LARGEST_GRID + 1)]
    return (pkgutil.get_data(__name__, "table.css") or b"").decode() + "".join(counting)


def standalone(pieces: Pieces, speaker: Speaker, view: View[Any]) -> str:
    """A picture with its styles, for a notebook."""
    return str(joined([tag("style", "", Html(stylesheet())), picture(pieces, speaker, view).html]))
