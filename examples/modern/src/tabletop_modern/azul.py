"""Azul: grids, a bag, and a move of three parts."""

from enum import IntEnum
from itertools import product, takewhile

import attrs

import tabletop_rules as tr


@attrs.frozen(repr=False)
class Tile(tr.Card):
    """A tile, named for its colour."""


class Source(IntEnum):
    """Any other source is a factory."""

    CENTRE = 0


class Line(IntEnum):
    """Any other line holds as many tiles as its number."""

    FLOOR = 6


TILES = [Tile(colour) for colour in ("blue", "yellow", "red", "black", "white")]
PATTERN = tr.Grid.of([TILES[(x - y) % 5] for y in range(5) for x in range(5)], width=5)
CENTRE, LINES, FLOOR = Source.CENTRE, range(1, 7), Line.FLOOR
FLOOR_COSTS = (1, 1, 2, 2, 2, 3, 3)


@attrs.frozen
class AzulState(tr.State):
    factories: tuple[tr.Hand[Tile], ...] = tr.public(())
    centre: tr.Hand[Tile] = tr.public()
    bag: tr.Pile[Tile] = tr.count_only()
    lid: tr.Hand[Tile] = tr.public()
    pattern: tr.Grid[Tile] = tr.public(PATTERN)
    """The colour that belongs in each cell of a wall."""
    lines: tr.PerSeat[tuple[tr.Hand[Tile], ...]] = tr.public(each=(tr.Hand(),) * 5)
    wall: tr.PerSeat[tr.Grid[tr.Hand[Tile]]] = tr.public(each=tr.Grid(5, 5, tr.Hand()))
    floor: tr.PerSeat[tr.Hand[Tile]] = tr.public()
    starts_next: tr.Seat | None = tr.public(None)
    """The first seat to take from the centre in this round."""
    points: tr.PerSeat[int] = tr.public(each=0)

    @property
    def sources(self) -> tuple[tr.Hand[Tile], ...]:
        """The centre, and then the factories."""
        return (self.centre, *self.factories)

    def cell_for(self, tile: Tile, row: int) -> tr.Cell:
        """Where a colour belongs in a row of the wall."""
        return tr.Cell(self.pattern[self.pattern.rows[row]].index(tile), row)

    def full(self, seat: int, groups: tuple[tuple[tr.Cell, ...], ...]) -> int:
        """How many of these groups of cells a seat has tiled."""
        return sum(all(self.wall[seat][cells]) for cells in groups)


class Azul(tr.Rules[AzulState]):
    """Azul, with the coloured wall.

    Each round begins with four tiles on each factory. Take turns to collect them on your five
    lines, which hold one to five tiles. A line takes one colour, which its row of the wall must
    still lack. The rest of a factory goes to the centre, and what does not fit falls to your floor.
    The first to take from the centre starts the next round, which counts as a tile on the floor.

    When all are taken, each full line sends a tile to the wall, where the pattern has its colour.
    It scores the length of each run, across and down, that it joins, or 1 if it lies alone. The
    first seven tiles on your floor cost 1, 1, 2, 2, 2, 3 and 3, but no score falls below 0.

    The game ends with the round in which a row is finished. Then a finished row earns 2, a column
    7, and all five of a colour 10. More finished rows break a tie.
    """

    name = "azul"
    summary = "Draft tiles from the factories, and score the most by laying them on your wall."
    player_counts = (2, 3, 4)

    def deck(self) -> tr.Deck[Tile]:
        return tr.Deck(dict.fromkeys(TILES, 20))

    def empty_table(self) -> AzulState:
        return super().empty_table().evolve(factories=(tr.Hand(),) * (2 * self.players + 1))

    def set_up(self, state: AzulState) -> AzulState:
        return self.fill_factories(self.shuffle_cards(state, "bag", self.deck()))

    def fill_factories(self, state: AzulState) -> AzulState:
        """Each gets four tiles while any are left. An empty bag is refilled from the lid."""
        for factory, _ in product(range(len(state.factories)), range(4)):
            if state.lid and not state.bag:
                state = self.shuffle_cards(state, "bag", "lid")
            if state.bag:
                state = self.move_cards(state, 1, "bag", ("factories", factory))
        return state

    def fits(self, state: AzulState, tile: Tile, line: int) -> bool:
        """Whether a line of the seat to move can take a colour. The floor takes any."""
        if line == FLOOR:
            return True
        held, wall = state.lines[state.turn][line - 1], state.wall[state.turn]
        return held.count(tile) == len(held) < line and not wall[state.cell_for(tile, line - 1)]

    def legal_actions(self, state: AzulState) -> list[tr.Action]:
        lines = {tile: [line for line in LINES if self.fits(state, tile, line)] for tile in TILES}
        return [
            tr.Action("take", source, tile, line)
            for source, tiles in enumerate(state.sources)
            for tile in tiles.kinds
            for line in lines[tile]
        ]

    @tr.action(
        "take",
        choices=lambda rules: product(range(2 * rules.players + 2), TILES, LINES),
        label="Take {tile} from {source} to {line}",
        clicks={"line": "lines"},
    )
    def take(
        self, state: AzulState, source: int | Source, tile: Tile, line: int | Line
    ) -> AzulState:
        """Take one colour from a factory or the centre (`0`), to a line or the floor (`6`)."""
        seat, count = state.turn, state.sources[source].count(tile)
        if source == CENTRE and state.starts_next is None:
            state = state.evolve(starts_next=seat)
        place = "centre" if source == CENTRE else ("factories", source - 1)
        kept = 0 if line == FLOOR else min(count, line - len(state.lines[seat][line - 1]))
        if kept:
            state = self.move_cards(state, [tile] * kept, place, ("lines", seat, line - 1))
        state = self.move_cards(state, [tile] * (count - kept), place, ("floor", seat))
        if source != CENTRE:
            state = self.move_cards(state, state.sources[source], place, "centre")
        return state.say("Seat {seat} takes {count} {tile}.", seat=seat, count=count, tile=tile)

    def explain(self, state: AzulState, action: tr.Action) -> tr.Refusal | None:
        if action.verb != "take":
            return None
        source, tile, line = action.args
        if tile not in state.sources[source]:
            return tr.Refusal("no-such-tile", "there is no {tile} tile there", tile=tile)
        if state.wall[state.turn][state.cell_for(tile, line - 1)]:
            return tr.Refusal("on-the-wall", "row {row} already has {tile}", row=line, tile=tile)
        return tr.Refusal("line-taken", "line {line} is full, or has another colour", line=line)

    def end_turn(self, state: AzulState, verb: str) -> AzulState:
        state = super().end_turn(state, verb)
        if any(state.sources):
            return state
        for seat in self.seats:
            state = self.tile_wall(state, seat)
        starter = state.turn if state.starts_next is None else state.starts_next
        state = state.evolve(turn=starter, starts_next=None)
        if not any(state.full(seat, PATTERN.rows) for seat in self.seats):
            state = self.fill_factories(state)
        return state.evolve(over=not any(state.sources))

    def tile_wall(self, state: AzulState, seat: int) -> AzulState:
        """From the top, each full line gives a tile to the wall, and the rest to the lid."""
        points = state.points[seat]
        for row, tiles in enumerate(state.lines[seat]):
            if len(tiles) == row + 1:
                line, cell = ("lines", seat, row), state.cell_for(tiles.cards[0], row)
                state = self.move_cards(state, tiles.cards[0], line, ("wall", seat, cell))
                state = self.move_cards(state, tiles.cards[1:], line, "lid")
                points += self.worth(state.wall[seat], cell)
        dropped = len(state.floor[seat]) + (seat == state.starts_next)
        points = max(0, points - sum(FLOOR_COSTS[:dropped]))
        state = self.move_cards(state, state.floor[seat], ("floor", seat), "lid")
        state = state.say("Seat {seat} has {points:point|points}.", seat=seat, points=points)
        return state.with_entry("points", seat, points)

    def worth(self, wall: tr.Grid[tr.Hand[Tile]], cell: tr.Cell) -> int:
        """What a tile scores as it is laid."""
        across = run(wall[wall.rows[cell.row]], cell.column)
        down = run(wall[wall.columns[cell.column]], cell.row)
        return across + down if across > 1 and down > 1 else max(across, down)

    def bonus(self, state: AzulState, seat: int) -> int:
        """What a wall earns at the end."""
        laid = [tile for cell in state.wall[seat] for tile in cell]
        rows, columns = state.full(seat, PATTERN.rows), state.full(seat, PATTERN.columns)
        return 2 * rows + 7 * columns + 10 * sum(laid.count(tile) == 5 for tile in TILES)

    def scores(self, state: AzulState) -> tuple[int, ...]:
        if not state.over:
            return state.points
        return tuple(state.points[seat] + self.bonus(state, seat) for seat in self.seats)

    def winners(self, state: AzulState) -> tuple[int, ...]:
        rows = {seat: state.full(seat, PATTERN.rows) for seat in super().winners(state)}
        return tuple(seat for seat in rows if rows[seat] == max(rows.values()))

    def paint(self, card: Tile) -> tr.Styled:
        return tr.Styled(f"[{card}]", card.name, tile=True)


def run(cells: tuple[tr.Hand[Tile], ...], at: int) -> int:
    """The length of the unbroken run of tiles through a position."""
    return len([*takewhile(bool, cells[at:]), *takewhile(bool, reversed(cells[:at]))])


@tr.hookimpl
def tabletop_games() -> list[type[Azul]]:
    """Offer the game."""
    return [Azul]
