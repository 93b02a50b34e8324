"""The histories that a seat cannot tell from the true one, found from what it knows alone."""

from collections.abc import Iterator
from functools import cached_property
from typing import Final, NamedTuple

from tabletop_rules.adapters.open_spiel.tree import Node, Tree
from tabletop_rules.errors import SetupError
from tabletop_rules.text import kept

MOST_TRIED: Final = 10_000
"""How many results of the deal, or of one move, are tried before giving up."""
_REMEMBERED: Final = 32


class Weighted(NamedTuple):
    """A node at which a seat is asked or the game is over, and how likely it is."""

    node: Node
    weight: float


class _TooMany(Exception):
    pass


class Beliefs:
    """Lists the histories of one game. A search asks for the same ones again and again."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._known: dict[tuple[Node, int], list[Weighted]] = {}

    def histories(self, node: Node, seat: int) -> list[Weighted]:
        """Each node with this one's information state. Refuses if they are too many to find."""
        missing: list[Node] = []
        found = None
        for earlier in node.path():
            if (found := self._known.get((earlier, seat))) is not None:
                break
            if earlier.slot is None:
                missing.append(earlier)
        if found is None:
            found = _alike(self._deals, missing.pop(), seat)
        while found and missing:
            found = self._moved_on(found, missing.pop(), seat)
        if not found:
            raise SetupError(
                f"{self._tree.game} has too many histories to resample a real one for seat {seat}: "
                'for a search that needs no history, such as ISMCTSBot, pass chance="seed"'
            )
        return kept(self._known, (node, seat), found, _REMEMBERED)

    @cached_property
    def _deals(self) -> list[Weighted]:
        try:
            return list(self._results(self._tree.root, 1, iter(range(MOST_TRIED))))
        except _TooMany:
            return []

    def _moved_on(self, before: list[Weighted], true: Node, seat: int) -> list[Weighted]:
        """The histories one move later. The moves that the seat cannot tell apart are as likely."""
        found, budget = list[Weighted](), iter(range(MOST_TRIED))
        try:
            for node, weight in before:
                children = [self._tree.child(node, each) for each in _moves(node, true, seat)]
                alike = [_alike([*self._results(c, 1, budget)], true, seat) for c in children]
                fitting = [results for results in alike if results]
                found += [Weighted(n, weight * w / len(fitting)) for r in fitting for n, w in r]
        except _TooMany:
            return []
        total = sum([each.weight for each in found])
        return [Weighted(node, weight / total) for node, weight in found]

    def _results(self, node: Node, weight: float, budget: Iterator[int]) -> Iterator[Weighted]:
        """Where chance can lead from a node. One very unlikely path shows that there are many."""
        if weight * MOST_TRIED < 1 or (node.slot is None and next(budget, None) is None):
            raise _TooMany
        if node.slot is None:
            yield Weighted(node, weight)
        for branch, outcome in node.outcomes.items():
            child = self._tree.child(node, branch)
            yield from self._results(child, weight * outcome.probability, budget)


def _moves(node: Node, true: Node, seat: int) -> list[int]:
    """The ids of the moves to try: the seat knows its own, and perhaps no other."""
    assert node.play is not None
    if node.play.position.asking[0] == seat:
        return [next(n.branch for n in true.path() if n.parent and n.parent.slot is None)]
    return node.play.position.legal_ids()


def _alike(candidates: list[Weighted], true: Node, seat: int) -> list[Weighted]:
    def known(node: Node) -> object:
        assert node.play is not None
        return [*node.play.position.asking[:1]], node.play.recalled(seat)

    wanted = known(true)
    return [each for each in candidates if known(each.node) == wanted]
