"""A seat's moves as ``picking.js`` needs them: cards to pick, and parts to choose or type."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, Final

from tabletop_rules.components.cards import Card
from tabletop_rules.components.grids import Cell, Grid
from tabletop_rules.components.piles import Hand
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.display.labels import move_label, part_labels, part_names, verb_label
from tabletop_rules.display.layout import is_row_of_places
from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.picture import Picture, key_of, named_cards
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.drawing import Zone
from tabletop_rules.rules.open_arguments import AnyText, Between, Open, SomeOf

Offer = dict[str, Any]
Spots = dict[tuple[Action, int], str]
"""For a move's argument, the CSS selector of what can be clicked on the table to choose it."""

_MOST_REMEMBERED: Final = 512


class Offers:
    """For one reader, since a label has the players' names."""

    def __init__(self, moves: ActionTable, say: Speaker) -> None:
        self._moves, self._say = moves, say
        self._card_verbs: Callable[[type], int] = cache(self._count_card_verbs)
        self._plain = lru_cache(_MOST_REMEMBERED)(
            lambda m, *picks: self._offer(m, [*picks], {}, None)
        )

    def of(self, drawn: Picture, seat: int | None, asked: object) -> list[Offer]:
        """Each way to make a move. A move's ``cards`` are picked before its ``parts``."""
        ways = [*drawn.picks, *[(move, _loose(move)) for move in drawn.others]]
        spots = _spots(self._moves, [move for move, _ in ways], drawn.zones, seat, asked)
        is_plain = asked is None and not spots
        return [
            self._plain(move, *picks)
            if is_plain and type(move) is Action
            else self._offer(move, picks, spots, asked)
            for move, picks in ways
        ]

    def confirms(self, offers: Sequence[Offer], asked: object) -> bool:
        """Whether picking a card must be confirmed, since a click might mean another move."""
        picks = [tuple(each["cards"]) for each in offers if each["cards"]]
        is_plain = len(set(picks)) == len(picks) and not any(
            each["cards"][0 if "open" in each else 1 :] for each in offers
        )
        return not is_plain or (bool(picks) and self._card_verbs(type(asked)) > 1)

    def _count_card_verbs(self, asked: type) -> int:
        """How many verbs of a decision, or else of a turn, take a card."""
        declared = self._moves.decisions.get(asked, self._moves.performers)
        return len({each.verb for each in declared if type(each) is Action and named_cards(each)})

    def loose_cards(self, drawn: Picture) -> Html:
        """Buttons for the cards of open moves that lie nowhere on the table."""
        if not (loose := [m for m in drawn.others if type(m) is OpenMove and _loose(m)]):
            return Html()
        cards = Counter[Card]()
        for move in loose:
            cards |= named_cards(move)
        label = self._say.label
        return joined(tag("button", "", label(c), data_pick=f"/{c}") for c in cards.elements())

    def _offer(self, move: Action, picks: list[str], spots: Spots, asked: object) -> Offer:
        moves, say, some = self._moves, self._say, _some_of(move)
        label = move_label(moves, say, move, asked)
        offer: Offer = {"text": str(move), "label": label, "cards": picks}
        chosen = [
            at
            for at, arg in enumerate(move.args)
            if not (isinstance(arg, Open) or (picks and not some and isinstance(arg, Card)))
        ]
        is_open = type(move) is OpenMove
        names = part_names(moves, say, move, asked) if chosen or is_open else []
        labels = part_labels(moves, say, move, asked) if chosen else []
        offer |= {"verb": move.verb, "title": verb_label(say, move.verb)}
        offer["parts"] = [
            [names[at], str(move.args[at]), labels[at], spots.get((move, at))] for at in chosen
        ]
        if chosen[1:] and (written := moves.signature(move, asked)) and written.verb.any_order:
            offer["anyOrder"] = True
        if is_open:
            offer["open"] = list(map(_blank, move.args, names))
        if some:
            cards = [[str(card), say.label(card)] for card in named_cards(move).elements()]
            offer["some"] = {"least": some.count[0], "most": some.count[-1], "cards": cards}
        return offer


def _blank(arg: object, name: str) -> object:
    """An argument's notation, or the attributes of the box in which it is typed."""
    if isinstance(arg, Between):  # as text, since a large number loses digits in a browser
        return {"name": name, "type": "number", "min": str(arg.low), "max": str(arg.high)}
    if isinstance(arg, AnyText):
        return {"name": name, "type": "text", "maxLength": arg.longest}
    return "" if isinstance(arg, SomeOf) else str(arg)


def _some_of(move: Action) -> SomeOf | None:
    return next((arg for arg in move.args if isinstance(arg, SomeOf)), None)


def _loose(move: Action) -> list[str]:
    return [f"/{card}" for card in named_cards(move).elements()] if _some_of(move) else []


def _spots(
    table: ActionTable,
    moves: Sequence[Action],
    zones: Sequence[Zone],
    seat: int | None,
    asked: object,
) -> Spots:
    """A cell is clicked on its grid. So is a number whose action says what it counts."""
    boards = [
        zone for zone in zones if isinstance(zone.value, Grid) or is_row_of_places(zone.value)
    ]
    groups: dict[tuple[str, int, type], list[Action]] = {}
    for move in moves if boards else ():
        for at, arg in enumerate(move.args):
            groups.setdefault((move.verb, at, type(arg)), []).append(move)
    spots: Spots = {}
    near = [zone for zone in zones if zone.seat in (None, seat)]
    for (_, at, kind), group in groups.items():
        if kind is Cell:
            spots |= _cells(group, at, boards)
        elif kind is int:
            written = table.signature(group[0], asked)
            names = [each.name for each in written.parameters[at : at + 1]] if written else []
            target = dict(written.verb.clicks).get("".join(names)) if written else None
            spots |= _numbered(group, at, target, near) if target else _sources(group, at, near)
    return spots


def _cells(moves: Sequence[Action], at: int, zones: Sequence[Zone]) -> Spots:
    """On the first grid in the centre that has them, or else on each seat's."""
    cells = {move.args[at] for move in moves}
    grids = [z for z in zones if isinstance(z.value, Grid) and cells.issubset(z.value.cells)]
    grids = [zone for zone in grids if zone.seat is None][:1] or grids
    return {
        (move, at): ", ".join([_inside(zone, cell=move.args[at]) for zone in grids])
        for move in moves
        if grids
    }


def _sources(moves: Sequence[Action], at: int, zones: Sequence[Zone]) -> Spots:
    """Where the card after a number lies in the pile of that number, one click gives both.

    Number 0 is the hand that follows those piles, if it has the cards that are offered from there.
    """
    if not all(move.args[at + 1 :] and isinstance(move.args[at + 1], Card) for move in moves):
        return {}
    found = []
    for zone, beside in zip(zones, [*zones[1:], None], strict=False):
        if is_row_of_places(zone.value):
            places = {n: (p, _inside(zone, pile=n)) for n, p in enumerate(zone.value, 1)}
            if beside and beside.seat == zone.seat and isinstance(beside.value, Hand):
                places[0] = beside.value, _inside(beside)
            wanted = [(move, move.args[at], move.args[at + 1]) for move in moves]
            if all(n in places and card in places[n][0] for _, n, card in wanted):
                found.append({m: places[n][1] + _with(card=card) for m, n, card in wanted})
    spots = found[0] if len(found) == 1 else {}
    return {(move, part): spot for move, spot in spots.items() for part in (at, at + 1)}


def _numbered(moves: Sequence[Action], at: int, target: str, zones: Sequence[Zone]) -> Spots:
    name, _, way = target.partition(".")
    found = [each for zone in zones if zone.name == name for each in _numbers(zone, way)]
    spots = dict(enumerate(found, 1))
    return {(move, at): spots[move.args[at]] for move in moves if move.args[at] in spots}


def _numbers(zone: Zone, way: str) -> Iterator[str]:
    if is_row_of_places(zone.value):
        yield from [_inside(zone, pile=n) for n in range(1, len(zone.value) + 1)]
    elif isinstance(zone.value, Grid) and way:
        for cells in getattr(zone.value, way):
            yield ", ".join([_inside(zone, cell=cell) for cell in cells])


def _inside(zone: Zone, **data: object) -> str:
    return _with(zone=key_of(zone), **data).lstrip()


def _with(**data: object) -> str:
    quoted = {name: json.dumps(str(value), ensure_ascii=False) for name, value in data.items()}
    return "".join([f" [data-{name}={value}]" for name, value in quoted.items()])
