"""A small game with a grid of each sort: of seats, of secret cards, and one for each seat."""

import attrs

import tabletop_rules as tr


@attrs.frozen
class Table(tr.State):
    board: tr.Grid[tr.Seat | None] = tr.public(tr.Grid(3, 2, None))
    finds: tr.Grid[tr.Pile[tr.Card]] = tr.count_only(tr.Grid(3, 2, tr.Pile()))
    stores: tr.PerSeat[tr.Grid[tr.Pile[tr.Card]]] = tr.owner_only(each=tr.Grid(3, 2, tr.Pile()))
    visits: tr.PerSeat[tr.Grid[int]] = tr.public(each=tr.Grid(3, 2, 0))
    stock: tr.Pile[tr.Card] = tr.count_only()
    last: tr.Cell | None = tr.public(None)


class Dig(tr.Rules[Table]):
    """Dig up a card. Three cells in a row end the game, as does a full board."""

    name = "dig"
    player_counts = (2,)

    def deck(self) -> tr.Deck[tr.Card]:
        return tr.Deck({tr.Card("gold"): 2, tr.Card("sand"): 4})

    def set_up(self, state: Table) -> Table:
        state = self.shuffle_cards(state, "stock", self.deck())
        for cell in state.finds.cells:
            state = self.move_cards(state, 1, "stock", ("finds", cell))
        return state

    def legal_actions(self, state: Table) -> list[tr.Action]:
        return [tr.Action("dig", cell) for cell, seat in state.board.items() if seat is None]

    @tr.action("dig")
    def dig(self, state: Table, cell: tr.Cell) -> Table:
        seat = state.turn
        state = self.move_cards(state, 1, ("finds", cell), ("stores", seat, cell))
        state = state.with_entry("board", cell, seat).with_entry("visits", seat, cell, 1)
        state = state.say("Seat {seat} digs at {cell}.", seat=seat, cell=cell)
        board = state.board
        won = any(board[line] == (seat,) * 3 for line in board.lines(3, through=cell))
        return state.evolve(last=cell, over=won or None not in board)

    def scores(self, state: Table) -> list[int]:
        return [state.board.count(seat) for seat in self.seats]
