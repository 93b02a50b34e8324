"""A game as a tree in which each card that is read, and each die, has a chance node."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any, Final, NamedTuple, Self

import attrs

from tabletop_rules.adapters.episodes import Position
from tabletop_rules.adapters.open_spiel.recall import Made, Play, made_by
from tabletop_rules.adapters.open_spiel.undrawn import (
    Drawn,
    ExactChance,
    Slot,
    Undrawn,
    Urn,
    each_slot,
    out_of_reach,
    read,
)
from tabletop_rules.components.cards import Deck
from tabletop_rules.components.chance import Chance
from tabletop_rules.engine.game import Game, referee_of
from tabletop_rules.errors import IllegalAction, Refusal, SetupError, listing, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import Window
from tabletop_rules.rules.state import State, awaited, set_legal

_REMEMBERED_NODES: Final = 2**14
"""A solver walks one tree again and again. That of Leduc poker has about 9,500 nodes."""
_FEWEST_IDS: Final = 256
"""Room for the dice that a game does not list in its ``streams``."""
_ASKING: Final = "order of asking"


class Outcome(NamedTuple):
    """One branch of a chance node."""

    thing: Any
    probability: float


@attrs.define(eq=False, repr=False)
class Node:
    """A point of play. At a chance node, ``play`` is the game before the move that is under way."""

    tree: "Tree"
    play: Play | None
    drawn: Drawn
    move: Action | None = None
    slot: Slot | None = None
    """What this chance node draws."""
    outcomes: dict[int, Outcome] = attrs.Factory(dict)
    parent: "Node | None" = None
    branch: int = 0
    """The id that leads here from the parent."""

    def path(self) -> Iterator["Node"]:
        """This node, and each before it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def history(self) -> list[int]:
        """The ids that lead here."""
        return [node.branch for node in self.path() if node.parent][::-1]

    def describe(self, outcome: int) -> str:
        """An outcome in words. Only this node's own have a name."""
        if self.slot is None or outcome not in self.outcomes:
            return f"outcome {outcome}"
        thing = self.outcomes[outcome].thing
        verb = "ask seat" if type(thing) is int else "roll" if isinstance(thing, str) else "draw"
        return f"{verb} {thing}"

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.tree.game, self.history())


def _replayed(game: Game, history: list[int]) -> Node:
    tree = Tree(game)
    return reduce(tree.child, history, tree.root)


class Tree:
    """Makes the nodes of one game, and remembers the latest."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._ids: dict[object, int] = {card: at for at, card in enumerate(game.deck.kinds)}
        self._ids |= {seat: seat for seat in range(game.players)}
        sizes = [_FEWEST_IDS, len(game.deck.kinds), game.players]
        for source in filter(None, game.rules.streams().values()):
            is_deck = isinstance(source, Deck)
            sizes += [len(source)] if is_deck else [len(set(die.faces)) for die in source]
        self.most_outcomes = max(sizes)
        self.child = lru_cache(_REMEMBERED_NODES)(self._child)
        self.root = self._node(None, None, {})

    def _child(self, node: Node, branch: int) -> Node:
        if node.slot is None:
            child = self._node(node.play, self._checked_move(node, branch), node.drawn)
        elif branch in node.outcomes:
            drawn = _with(node.drawn, node.slot, node.outcomes[branch].thing)
            child = self._node(node.play, node.move, drawn)
        else:
            message = f"chance cannot give {branch} here, only {listing(node.outcomes)}"
            raise IllegalAction(Refusal("unknown-action", message))
        child.parent, child.branch = node, branch
        return child

    def _checked_move(self, node: Node, branch: int) -> Action:
        """A refusal must not wait for a card to be drawn, whatever ``explain`` reads."""
        assert node.play is not None
        position, move = node.play.position, self.game.actions[branch]
        if move not in position.legal_actions():
            state = each_slot(position.state, lambda slot: min(slot.urn.left(node.drawn), key=str))
            attrs.evolve(position, state=state).after(move)
        return move

    def _node(self, play: Play | None, move: Action | None, drawn: Drawn) -> Node:
        """Make a move, or else the deal, as far as what has been drawn allows."""
        while True:
            try:
                made = self._attempt(play, move, drawn)
            except Undrawn as asked:
                slot = asked.slot
            else:
                after = play.after(move, made) if play and move else Play.begun(made)
                return Node(self, after, _still_needed(drawn, made.position.state))
            outcomes = self._outcomes(slot, drawn)
            if len(outcomes) > 1:
                return Node(self, play, drawn, move, slot, outcomes)
            drawn = _with(drawn, slot, next(iter(outcomes.values())).thing)

    def _attempt(self, play: Play | None, move: Action | None, drawn: Drawn) -> Made:
        game = self.game
        if play and move:
            before = attrs.evolve(play.position, state=_knowing(play.position.state, drawn))
            position, step = made_by(before, move)
        else:
            chance: Any = ExactChance(Chance(""), drawn)
            step = referee_of(game).opening(chance)
            position = Position.at(game, step.state)
        if step:
            # All that the adapter may be asked about this position must be settled now.
            views = [game.view(step.state, seat) for seat in (*range(game.players), None)]
            each_slot((step.all_events, *[view.table for view in views]), read)
            game.payoffs(step.state)
        return Made(_with_order_drawn(position, drawn), step)

    def _outcomes(self, slot: Slot, drawn: Drawn) -> dict[int, Outcome]:
        if slot.filled(drawn) is not slot:
            raise out_of_reach(self.game)
        urn, left = slot.urn, slot.urn.left(drawn)
        ids = self._ids
        if not all(thing in ids for thing in urn.things):
            ids = {thing: at for at, thing in enumerate(dict.fromkeys(urn.things))}
            if len(ids) > self.most_outcomes:
                raise SetupError(
                    f"{self.game} draws one of {len(ids)} things from the stream "
                    f"{quote(urn.stream)}, but exact chance has ids for {self.most_outcomes}: list "
                    'those dice or cards in the rule streams, or pass chance="seed"'
                )
        total = left.total()
        return {
            ids[each]: Outcome(each, left[each] / total)
            for each in sorted(left, key=ids.__getitem__)
        }


def _with(drawn: Drawn, slot: Slot, thing: object) -> Drawn:
    return {**drawn, slot.urn: {**drawn.get(slot.urn, {}), slot.position: thing}}


def _knowing(state: State, drawn: Drawn) -> State:
    """A state with the cards that have been drawn since in their slots."""
    chance: Any = state.chance
    counter = chance.counter if isinstance(chance, ExactChance) else chance
    filled: State = each_slot(state, lambda slot: slot.filled(drawn))
    filled = filled._unchecked(chance=ExactChance(counter, drawn), _trail=None)
    set_legal(filled, state._legal or ())
    return filled


def _still_needed(drawn: Drawn, state: Any) -> Drawn:
    """The urns that have slots in this state, or that a rule has looked into ahead of time."""
    in_use: set[Urn] = set()
    each_slot(state, lambda slot: in_use.add(slot.urn))
    return {
        urn: things
        for urn, things in drawn.items()
        if urn in in_use or urn.number >= state.chance.next_number(urn.stream)
    }


def _with_order_drawn(position: Position, drawn: Drawn) -> Position:
    """Where several seats could be asked next, chance picks one, as the seed does in other play."""
    state, asking = position.state, position.asking
    is_window = isinstance(awaited(state), Window)
    rivals = tuple(sorted(position.game.movers(state) if is_window else asking[:-1]))
    if len(rivals) < 2:
        return position
    first = read(Slot(Urn(_ASKING, -1, 0, rivals), 0).filled(drawn))
    rest = [] if is_window else [seat for seat in asking if seat != first]
    return attrs.evolve(position, asking=(first, *rest))
