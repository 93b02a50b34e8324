"""A view as text: the lines that show its zones."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, Final, TypeVar

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.piles import Pile, Place
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.display.columns import TAB, Block, Copies, Parts
from tabletop_rules.display.layout import (
    LONGEST_FAN,
    Conventions,
    as_given,
    cards_drawn,
    is_bare,
    is_row_of_places,
    is_vacant,
    label_of,
    seat_mark,
    usual_zones,
    word_style,
    worded,
    zones_of,
)
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.drawing import Face, Line, Styled, Zone
from tabletop_rules.rules.state import Piece
from tabletop_rules.rules.views import View
from tabletop_rules.rules.visibility import HIDDEN
from tabletop_rules.text import SeatNumber, Text, kept
from tabletop_rules.variants.stacking import Stack

T = TypeVar("T")

_BLANK: Final = Unseen()
_VACANT: Final[Parts] = [Styled("·", "dim")]
_MOST_BACKS: Final = 8
"""More cards than this are not counted at a glance."""
_SHARED_LINE: Final = 56
"""How much English shares a line in the centre. A translation needs the rest of 80 columns."""
_TALLEST: Final = 5
"""A longer row of piles goes on beside itself."""
_WIDEST: Final = 4
"""How many stacks share a line."""
_ROWS: Final = (Place, Purse, tuple, list, frozenset)
_MOST_KEPT: Final = 1024
_HAND, _BADGES, _BLOCKS, _LINE = range(4)
Slot = int | str
"""Where the parts of a zone go: one of those four, or the column of that name in a seat's row."""


class TableLines:
    """Draws the zones of one loaded game as lines.

    A variant's piece lies on the table with the rest. It is drawn apart, below the table, if it
    has a ``render`` of its own, or if the rules have: theirs may know nothing of it.
    """

    def __init__(self, stack: Stack, rules: Rules[Any], fields: Fields, moves: ActionTable) -> None:
        self._rules, self._pieces = rules, fields.pieces
        self._ways = Conventions(rules, fields, moves)
        self.usual_zones = partial(usual_zones, fields)
        self._owners = {field.name: field.piece for field in reversed([*fields])}
        is_all = stack.defines("render")
        self._apart = [at for at, cls in enumerate(self._pieces) if is_all or _draws_itself(cls)]
        self._teams = ["  " + each for each in team_lines(rules)]
        self._cards = lru_cache(_MOST_KEPT, typed=True)(self._known_cards)
        self._drawn: dict[int, tuple[Zone, list[tuple[Slot, Parts]]]] = {}
        """By the identity of the zone, which stays the same while its value does."""

    def whole(self, view: View[Any]) -> list[Line]:
        """What the rule ``render`` gives, and then the pieces that are drawn apart."""
        lines = list(self._rules.render(view))
        for at in self._apart:
            piece = view.table._pieces[at]
            lines += piece.render(view) if _draws_itself(type(piece)) else self.piece(view, piece)
        return lines

    def table(self, view: View[Any]) -> Iterator[Line]:
        """A row for each seat, and then the centre."""
        zones = self._zones(view)
        if self._apart:
            zones = [zone for zone in zones if self._owner(zone) not in self._apart]
        slots, lines = self._arranged(zones)
        columns = dict.fromkeys([slot for _, slot in slots if isinstance(slot, str)])
        movers, has_marks = view.movers, self._ways.marks_seats
        for seat, score in enumerate(view.scores):
            row = [*_plate(seat, score, seat in movers, seat == view.seat, has_marks)]
            for column in columns:
                row += [*slots[seat, column], TAB]
            yield [*row, "", *slots[seat, _HAND], *slots[seat, _BADGES]]
            if blocks := slots[seat, _BLOCKS]:
                yield ["   ", *blocks]
            for parts in lines[seat]:
                yield ["   ", *parts]
        yield from _centre(slots[None, _BLOCKS], lines[None])
        yield from self._teams
        if self._ways.notes:
            yield from self._notes(zones)

    def piece(self, view: View[Any], piece: Piece) -> Iterator[Line]:
        """The zones of one piece, with no rows for the seats."""
        at = self._pieces.index(type(piece))
        own = [z for z in self._zones(view) if self._owner(z) == at and _says_something(z)]
        slots, lines = self._arranged(list(map(_in_the_centre, own)))
        return _centre(slots[None, _BLOCKS], lines[None])

    def _notes(self, zones: list[Zone]) -> Iterator[Line]:
        """What each card on the table does, said once."""
        notes, values = self._ways.notes, [zone.value for zone in zones if _says_something(zone)]
        shown = set(cards_drawn(values))
        said = [(card, Text("{note}", note=note)) for card, note in notes.items() if card in shown]
        if said:
            yield [" ", *[Block("", rows=[[[card, Styled(note, "dim")]]]) for card, note in said]]

    def _owner(self, zone: Zone) -> int | None:
        """The piece that a zone shows. One that a layout has made goes by its name."""
        return self._owners.get(zone.name) if zone._piece is None else zone._piece

    def _zones(self, view: View[Any]) -> list[Zone]:
        if len(view.scores) != self._rules.players:
            raise PluginError(
                f"scores of {self._rules.name} must give one for each seat, "
                f"not {quote(view.scores)}"
            )
        zones = zones_of(self._rules, view)
        # A game's layout that does not call super() knows nothing of the variants.
        pieces = range(len(view.table._pieces))
        if missed := pieces and set(pieces).difference(map(self._owner, zones)):
            zones += [zone for zone in self.usual_zones(view) if zone._piece in missed]
        return [z for z in zones if z.name not in ("points", "scores") or not _is_score(z, view)]

    def _arranged(
        self, zones: list[Zone]
    ) -> tuple[dict[tuple[int | None, Slot], Parts], dict[int | None, list[Parts]]]:
        """The parts in each slot of each seat, and its further lines. ``None`` is the centre."""
        slots: dict[tuple[int | None, Slot], Parts] = defaultdict(list)
        lines: dict[int | None, list[Parts]] = defaultdict(list)
        for zone in zones:
            if not (known := self._drawn.get(id(zone))):
                known = kept(self._drawn, id(zone), (zone, self._draw(zone)), _MOST_KEPT)
            for slot, parts in known[1]:
                if slot == _LINE:
                    lines[zone.seat].append(parts)
                else:
                    slots[zone.seat, slot] += parts
        return slots, lines

    def _draw(self, zone: Zone) -> list[tuple[Slot, Parts]]:
        """A seat's row has its tokens, numbers, hand and badges. Any other cards go below it."""
        if not _says_something(zone):
            return []
        label, value, is_central = label_of(zone), zone.value, zone.seat is None
        if value is True:
            badge = label if is_central else Text("({label})", label=label)
            return [(_LINE if is_central else _BADGES, [*(zone.text or [Styled(badge)])])]
        if zone.text is None and isinstance(value, (tuple, list, Place)):
            if blocks := self._blocks(label, value):
                return [(_BLOCKS, blocks)]
            if not isinstance(value, Place) and any(isinstance(each, _ROWS) for each in value):
                return [
                    (_LINE, [Text("{label} {n}:", label=label, n=n), TAB, *self._parts(entry)])
                    for n, entry in enumerate(value)
                ]
        is_usual = zone.label is None and not is_central
        is_column = not is_central and (isinstance(value, Purse) or not self._ways.is_drawn(value))
        if is_usual and is_column and zone.name == "purses":
            return [(zone.name, [*(zone.text or [Text("({purse})", purse=value)])])]
        parts = [*(zone.text or self._parts(value))]
        if is_usual and zone.name == "hands":
            return [(_HAND, parts)]
        parts = [Text("{label}:", label=label), *parts] if label else parts
        return [(zone.name, ["", *parts]) if is_column else (_LINE, parts)]

    def _blocks(self, label: str, value: object) -> Parts:
        """A grid, a row of piles or many stacks. Any other value has none."""
        if isinstance(value, Grid):
            return [self._grid(label, value)]
        if is_row_of_places(value):
            rows: list[list[Parts]] = [
                [[Styled(str(number), "dim")], self._cards(place) if place else _VACANT]
                for number, place in enumerate(value, 1)
            ]
            return [
                Block("", rows=[[[label]], *each], is_grid=True) for each in _chunks(rows, _TALLEST)
            ]
        if isinstance(value, tuple) and value and all(isinstance(each, Grid) for each in value):
            labels = [Text("{label} {n}:", label=label, n=n + 1) for n in range(len(value))]
            return list(map(self._grid, labels, value))
        if isinstance(value, Place) and len(stacks := self._stacks(value)) > _WIDEST + 1:
            lines = _chunks([[each] for each in stacks], _WIDEST)
            heads: list[Parts] = [[Text("{label}:", label=label)], *[[]] * len(lines)]
            return [Block("", rows=[[h, *each] for h, each in zip(heads, lines, strict=False)])]
        return []

    def _grid(self, label: str, grid: Grid[Any]) -> Block:
        head: list[Parts] = [[Styled(each, "dim")] for each in self._ways.columns(grid)]
        rows: list[list[Parts]] = [
            [[Styled(str(number), "dim")], *map(self._cell, grid[row])]
            for number, row in enumerate(grid.rows, 1)
        ]
        return Block("", rows=[[[label], *head], *rows], is_grid=True)

    def _cell(self, value: object) -> Parts:
        if is_vacant(value):
            return _VACANT
        if isinstance(value, SeatNumber):
            return [seat_mark(value)]
        if isinstance(value, Pile):
            return [value.cards[0], *[f"({len(value)})"] * (len(value) > 1)]
        if self._ways.is_drawn(value):
            return self._parts(value)
        return ["■"] if value is True else [Styled(worded(value), word_style(value))]

    def _stacks(self, place: Place[Any]) -> Parts:
        if not (stacks := self._ways.stacks(place)):
            return []
        return [Copies(f"×{count}", card=card) if count > 1 else card for card, count in stacks]

    def _parts(self, value: object) -> Parts:
        if isinstance(value, Card):
            return [value]
        if isinstance(value, Face):
            return self._face(value)
        if isinstance(value, Place):
            return self._cards(value)
        if not (isinstance(value, tuple | list) and self._ways.is_drawn(value)):
            return [worded(value)]
        if all(type(each) is str for each in value):
            return [Styled(Text("<{face}>", face=f), self._ways.die_style(f)) for f in value]
        return [part for each in value for part in self._parts(each)]

    def _known_cards(self, place: Place[Any]) -> Parts:
        """The cards that are known. A count stands for the rest of a pile, or of a long hand."""
        if stacks := self._stacks(place):
            return stacks
        cards, is_pile = as_shown(place, self._rules.deck()), isinstance(place, Pile)
        known: Parts = [card for card in cards if card is not _BLANK]
        if is_pile:
            needs_count = len(cards) > 1 or not known
        else:
            needs_count = len(cards) > (LONGEST_FAN if len(known) == len(cards) else _MOST_BACKS)
        if not (cards and needs_count):
            return [*cards] or [Text("empty")]
        count = Text("{count:card|cards}", count=len(cards))
        top: Parts = [_BLANK] if is_pile and cards[0] is _BLANK else []
        return [*top, *known, Text("({count})", count=count)] if known else [count]

    def _face(self, face: Face) -> Parts:
        card = face.card
        look = Styled(f"[{card}]", "dim") if isinstance(card, Unseen) else self._rules.paint(card)
        own = Text("[{words}]", words=list(map(as_given, face.lines)))
        drawn = Styled(own if face.lines else look.text, face.style or look.style)
        parts: Parts = [drawn if face.lines or face.style else card]
        if face.caption:
            parts.append(Styled(Text("({caption})", caption=as_given(face.caption)), "dim"))
        return parts


def team_lines(rules: Rules[Any]) -> list[Text]:
    """Who plays with whom, in a game whose teams are fixed."""
    return [
        Text("Team {number}: seats {team}.", number=number, team=list(map(SeatNumber, team)))
        for number, team in enumerate(fixed_teams(rules), 1)
    ]


def _centre(blocks: Parts, lines: list[Parts]) -> Iterator[Line]:
    """Short zones share a line."""
    if blocks:
        yield [" ", *blocks]
    line: Parts = []
    used = 0
    for parts in lines:
        size = sum([len(str(getattr(each, "text", each))) + 2 for each in parts])
        size = _SHARED_LINE if len(parts) > 2 else size
        if line and used + size > _SHARED_LINE:
            yield line
            line, used = [], 0
        line += [" ", *parts]
        used += size
    if line:
        yield line


def _says_something(zone: Zone) -> bool:
    return bool(zone.text) if zone.text is not None else zone.value is HIDDEN or not is_bare(zone)


def _is_score(zone: Zone, view: View[Any]) -> bool:
    """Whether it only repeats the score, which begins its seat's row."""
    is_usual = zone.text is None and zone.label is None
    return is_usual and zone.seat is not None and zone.value == view.scores[zone.seat]


def _chunks(items: list[T], size: int) -> list[list[T]]:
    return [items[at : at + size] for at in range(0, len(items), size)]


def _draws_itself(cls: type[Piece]) -> bool:
    return cls.render is not Piece.render


def _in_the_centre(zone: Zone) -> Zone:
    """With its seat in its label."""
    if zone.seat is None:
        return zone
    label = Text("{label} ({who})", label=label_of(zone), who=Text("Seat {seat}", seat=zone.seat))
    return attrs.evolve(zone, label=label, seat=None)


@lru_cache(maxsize=4096)
def _plate(seat: int, score: int, is_moving: bool, is_viewer: bool, has_mark: bool) -> Parts:
    name = ("> " if is_moving else "  ") + Text("Seat {seat}", seat=seat)
    points = " " * (3 - len(str(score))) + Text("{score:point|points}", score=score)
    return [Styled(name) if is_viewer else name, *[seat_mark(seat)] * has_mark, TAB, points, TAB]
