"""A view as text: the lines that show its zones."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Any, Final, TypeVar

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.grids import Grid
from tabletop_rules.components.piles import Pile, Place
from tabletop_rules.components.standard_deck import as_shown
from tabletop_rules.components.tokens import Purse
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.whole import die_faces, fixed_teams
from tabletop_rules.display.columns import TAB, Block, Copies, Parts
from tabletop_rules.display.layout import (
    LONGEST_FAN,
    Conventions,
    as_given,
    cards_drawn,
    die_style,
    is_bare,
    is_drawn,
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
from tabletop_rules.text import SeatNumber, Text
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


class TableLines:
    """Draws the zones of one loaded game as lines.

    A variant's piece lies on the table with the rest. It is drawn apart, below the table, if it
    has a ``render`` of its own, or if the rules have: theirs may know nothing of it.
    """

    def __init__(
        self,
        stack: Stack,
        rules: Rules[Any],
        fields: Callable[[], Fields],
        moves: Callable[[], ActionTable],
    ) -> None:
        self._stack, self._rules, self._fields = stack, rules, fields
        self._ways = Conventions(rules, fields, moves)
        self.usual_zones = partial(usual_zones, fields)
        self._remembered_cards = lru_cache(1024, typed=True)(self._known_cards)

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
        lying: dict[int | None, list[Zone]] = {each: [] for each in (*self._rules.seats, None)}
        columns: dict[str, None] = {}
        for zone in zones:
            lying[zone.seat].append(zone)
            if zone.seat is not None and zone.name not in columns and self._is_column(zone):
                columns[zone.name] = None
        movers = view.movers
        for seat in self._rules.seats:
            plate = _plate(seat, view.scores[seat], seat in movers, seat == view.seat)
            yield from self._seat(seat, plate, lying[seat], columns)
        yield from self._centre(lying[None])
        yield from self._teams
        yield from self._notes(zones)

    def piece(self, view: View[Any], piece: Piece) -> Iterator[Line]:
        """The zones of one piece, with no rows for the seats."""
        at = self._fields().pieces.index(type(piece))
        return self._centre(
            [_naming_its_seat(z) for z in self._zones(view) if self._owner(z) == at]
        )

    @cached_property
    def _apart(self) -> list[int]:
        pieces, is_all = self._fields().pieces, self._stack.defines("render")
        return [at for at, cls in enumerate(pieces) if is_all or _draws_itself(cls)]

    @cached_property
    def _owners(self) -> dict[str, int | None]:
        return {field.name: field.piece for field in reversed(list(self._fields()))}

    @cached_property
    def _die_faces(self) -> frozenset[str]:
        return frozenset(die_faces(self._rules))

    @cached_property
    def _teams(self) -> list[Line]:
        return ["  " + each for each in team_lines(self._rules)]

    def _notes(self, zones: list[Zone]) -> Iterator[Line]:
        """What each card on the table does, said once."""
        notes = self._ways.notes
        shown = {card for zone in zones for card in cards_drawn(zone.value)} if notes else ()
        said = [(c, Text("{note}", note=note)) for c, note in notes.items() if c in shown]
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
            zones += [zone for zone in usual_zones(self._fields, view) if zone._piece in missed]
        return [zone for zone in zones if _says_something(zone, view)]

    def _is_column(self, zone: Zone) -> bool:
        """Whether a seat's zone is tokens or a few words."""
        value = zone.value
        if isinstance(value, (Purse, Place)):
            return isinstance(value, Purse)
        return not (value is True or _is_nested(zone) or is_drawn(value, self._die_faces))

    def _seat(
        self, seat: int, plate: Iterable[str | Styled], zones: list[Zone], columns: Iterable[str]
    ) -> Iterator[Line]:
        """Its name, score, numbers, hand and badges. Any other cards go below."""
        cells: dict[str, Parts] = {column: [] for column in columns}
        hand: Parts = []
        badges: Parts = []
        below: list[Line] = []
        blocks: Parts = []
        for zone in zones:
            is_usual = zone.label is None and not _is_nested(zone)
            if zone.value is True:
                badges += zone.text or [Styled(Text("({label})", label=label_of(zone)))]
            elif found := self._blocks(zone):
                blocks += found
            elif is_usual and zone.name == "hands":
                hand += zone.text or self._parts(zone.value)
            elif not self._is_column(zone):
                below += [["   ", *each] for each in self._labelled(zone)]
            elif is_usual and zone.name == "purses":
                cells[zone.name] += zone.text or [Text("({purse})", purse=zone.value)]
            else:
                cells[zone.name] += ["", *self._labelled(zone)[0]]
        name, *row = plate
        mark = [seat_mark(seat)] if self._ways.marks_seats else []
        numbers = [part for cell in cells.values() for part in (*cell, TAB)]
        yield [name, *mark, *row, *numbers, "", *hand, *badges]
        if blocks:
            yield ["   ", *blocks]
        yield from below

    def _centre(self, zones: list[Zone]) -> Iterator[Line]:
        """Short zones share a line."""
        line: Parts = []
        used = 0
        found = list(map(self._blocks, zones))
        if any(found):
            yield [" ", *[block for blocks in found for block in blocks]]
        for zone, blocks in zip(zones, found, strict=True):
            for parts in () if blocks else self._labelled(zone):
                size = sum([len(str(getattr(each, "text", each))) + 2 for each in parts])
                size = _SHARED_LINE if len(parts) > 2 else size
                if line and used + size > _SHARED_LINE:
                    yield line
                    line, used = [], 0
                line += [" ", *parts]
                used += size
        if line:
            yield line

    def _blocks(self, zone: Zone) -> Parts:
        """A grid, a row of piles or many stacks. Any other zone has none."""
        value = zone.value
        if zone.text is not None or not isinstance(value, (tuple, Place)):
            return []
        label = label_of(zone)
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
            heads: list[Parts] = [[label + ":"], *[[]] * len(lines)]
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
        if is_drawn(value, self._die_faces):
            return self._parts(value)
        return ["■"] if value is True else [Styled(worded(value), word_style(value))]

    def _stacks(self, place: Place[Any]) -> Parts:
        if not (stacks := self._ways.stacks(place)):
            return []
        return [Copies(f"×{count}", card=card) if count > 1 else card for card, count in stacks]

    def _labelled(self, zone: Zone) -> list[Parts]:
        """A zone after its label. A row of rows gives one for each."""
        label, value = label_of(zone), zone.value
        if value is True:
            return [list(zone.text or [Styled(label)])]
        if _is_nested(zone) and isinstance(value, tuple | list):
            return [
                [Text("{label} {n}:", label=label, n=n), TAB, *self._parts(entry)]
                for n, entry in enumerate(value)
            ]
        inside = list(zone.text or self._parts(value))
        return [[label + ":", *inside] if label else inside]

    def _parts(self, value: object) -> Parts:
        if isinstance(value, Card):
            return [value]
        if isinstance(value, Face):
            return self._face(value)
        if isinstance(value, Place):
            return self._cards(value)
        if not (isinstance(value, tuple | list) and is_drawn(value, self._die_faces)):
            return [worded(value)]
        if all(type(each) is str for each in value):
            return [Styled(Text("<{face}>", face=f), die_style(self._rules, f)) for f in value]
        return [part for each in value for part in self._parts(each)]

    def _cards(self, place: Place[Any]) -> Parts:
        return [*self._remembered_cards(place)]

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


def _says_something(zone: Zone, view: View[Any]) -> bool:
    if zone.text is not None:
        return bool(zone.text)
    if zone.name in ("points", "scores") and zone.seat is not None and zone.label is None:
        return zone.value != view.scores[zone.seat]  # which begins the row
    return zone.value is HIDDEN or not is_bare(zone)


def _chunks(items: list[T], size: int) -> list[list[T]]:
    return [items[at : at + size] for at in range(0, len(items), size)]


def _draws_itself(cls: type[Piece]) -> bool:
    return cls.render is not Piece.render


def _is_nested(zone: Zone) -> bool:
    if zone.text is not None or not isinstance(zone.value, (tuple, list)):
        return False
    return any(isinstance(each, (Place, Purse, tuple, list, frozenset)) for each in zone.value)


def _naming_its_seat(zone: Zone) -> Zone:
    if zone.seat is None:
        return zone
    who = Text("Seat {seat}", seat=zone.seat)
    return attrs.evolve(zone, label=Text("{label} ({who})", label=label_of(zone), who=who))


@lru_cache(maxsize=4096)
def _plate(seat: int, score: int, is_moving: bool, is_viewer: bool) -> tuple[str | Styled, ...]:
    name = ("> " if is_moving else "  ") + Text("Seat {seat}", seat=seat)
    points = " " * (3 - len(str(score))) + Text("{score:point|points}", score=score)
    return Styled(name) if is_viewer else name, TAB, points, TAB
