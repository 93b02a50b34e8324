"""Connect Four: a board, and no cards at all."""

import attrs

import tabletop_rules as tr

COLUMNS = range(1, 8)


@attrs.frozen
class ConnectFourState(tr.State):
    board: tr.Grid[tr.Seat | None] = tr.public(tr.Grid(7, 6, None))
    """Whose disc is in each cell."""
    winner: tr.Seat | None = tr.public(None)
    """The seat that has four in a line."""

    def free_cells(self, column: int) -> list[tr.Cell]:
        """The empty cells of a column, from the top."""
        return [cell for cell in self.board.columns[column - 1] if self.board[cell] is None]


class ConnectFour(tr.Rules[ConnectFourState]):
    """Connect Four.

    The board has seven columns of six cells. Take turns to drop a disc into one. If the board fills
    up with no such line, the game is drawn.
    """

    name = "connect-four"
    title = "Connect Four"
    summary = "Be the first with four discs in a line: across, upright or slanting."
    player_counts = (2,)
    zero_sum = True

    def legal_actions(self, state: ConnectFourState) -> list[tr.Action]:
        return [tr.Action("drop", column) for column in COLUMNS if state.free_cells(column)]

    @tr.action(
        "drop", choices=COLUMNS, label="Drop in column {column}", clicks={"column": "board.columns"}
    )
    def drop(self, state: ConnectFourState, column: int) -> ConnectFourState:
        """Your disc falls to the lowest empty cell of the column."""
        seat, cell = state.turn, state.free_cells(column)[-1]
        board = state.board.put(cell, seat)
        state = state.say("Seat {seat} drops a disc in column {column}.", seat=seat, column=column)
        if any(board[line] == (seat,) * 4 for line in board.lines(4, through=cell)):
            return state.evolve(board=board, winner=seat, over=True)
        return state.evolve(board=board, over=None not in board)

    def explain(self, state: ConnectFourState, action: tr.Action) -> tr.Refusal | None:
        if action.verb == "drop":
            return tr.Refusal("column-full", "column {column} is full", column=action.args[0])
        return None

    def scores(self, state: ConnectFourState) -> tuple[int, ...]:
        return tuple(int(seat == state.winner) for seat in self.seats)


@tr.hookimpl
def tabletop_games() -> list[type[ConnectFour]]:
    """Offer the game."""
    return [ConnectFour]
