"""A seat's legal actions where some are open, and how to choose among them without listing them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import index as as_int
from typing import TYPE_CHECKING, Any, Final, overload

from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.open_arguments import Between

if TYPE_CHECKING:
    from random import Random

_A_FEW: Final = 8


class LegalActions(Sequence[Action]):
    """Stands for the tuple of all the actions, which may be too long to make."""

    __slots__ = ("_ends", "moves")

    def __init__(self, moves: Sequence[Action]) -> None:
        self.moves = tuple(moves)
        self._ends = [*accumulate([each.size if type(each) is OpenMove else 1 for each in moves])]

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return self._ends[-1]

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Action, ...]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return tuple(map(self.__getitem__, range(self._ends[-1])[index]))
        index = range(self._ends[-1])[as_int(index)]
        move = self.moves[at := bisect(self._ends, index)]
        return move.nth(index - self._ends[at] + move.size) if type(move) is OpenMove else move

    def __iter__(self) -> Iterator[Action]:
        for move in self.moves:
            yield from map(move.nth, range(move.size)) if type(move) is OpenMove else (move,)

    def __contains__(self, action: object) -> bool:
        return self.find(action) is not None

    def __eq__(self, other: object) -> bool:
        if type(other) is tuple:
            return len(other) == self._ends[-1] and other == tuple(self)
        return isinstance(other, LegalActions) and self.moves == other.moves

    def __hash__(self) -> int:
        return hash(self.moves)

    def __repr__(self) -> str:
        return f"({', '.join(map(repr, self.moves))})"

    def find(self, action: Any) -> Action | None:
        """The legal action that this is, with any cards in their one order."""
        for move in self.moves if type(action) is Action else ():
            if found := move.fitted(action) if type(move) is OpenMove else move is action and move:
                return found
        return None


def offered(legal: Sequence[Action]) -> Sequence[Action]:
    """The legal actions with each open move as one entry."""
    return legal.moves if type(legal) is LegalActions else legal


def listed(legal: Sequence[Action]) -> Sequence[Action]:
    """The legal actions that are no part of an open move."""
    if type(legal) is not LegalActions:
        return legal
    return tuple([each for each in legal.moves if type(each) is not OpenMove])


def open_moves(legal: Sequence[Action]) -> tuple[OpenMove, ...]:
    """The others, each as it was offered."""
    moves = legal.moves if type(legal) is LegalActions else ()
    return tuple([each for each in moves if type(each) is OpenMove])


def random_move(legal: Sequence[Action], random: "Random") -> Action:
    """Any legal action, where an open move counts as one choice."""
    move = random.choice(legal.moves if type(legal) is LegalActions else legal)
    return move.nth(random.randrange(move.size)) if type(move) is OpenMove else move


def a_few(legal: Sequence[Action], random: "Random") -> Sequence[Action]:
    """The listed actions, and of each open move both ends and some choices between them."""
    if type(legal) is not LegalActions:
        return legal
    found: list[Action] = []
    for move in legal.moves:
        if type(move) is not OpenMove:
            found.append(move)
            continue
        if move.size <= _A_FEW:
            indices = [*range(move.size)]
        elif [type(each) for each in move.open] == [Between]:  # small amounts matter most
            indices = [round(move.size ** (n / (_A_FEW - 1))) - 1 for n in range(_A_FEW - 1)]
        else:
            indices = [random.randrange(move.size) for _ in range(_A_FEW - 2)]
        found += map(move.nth, sorted({0, *indices, move.size - 1}))
    return found
