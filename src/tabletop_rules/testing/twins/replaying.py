"""Twins: a state, or a move, as it would have been after some changes to its secrets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from tabletop_rules.components.chance import Chance
from tabletop_rules.components.dice import Die
from tabletop_rules.components.piles import Hand, Pile, Place, hand_of, pile_of
from tabletop_rules.components.script import ROLLS, SHUFFLES
from tabletop_rules.description.fields import Field, with_values
from tabletop_rules.engine.game import Game, description_of, referee_of
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import SetupError
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.state import awaited, unmarked
from tabletop_rules.testing.play.moves import Move
from tabletop_rules.testing.twins.changes import (
    Change,
    Draw,
    Edit,
    OtherChoice,
    Path,
    Reordering,
    Reroll,
)


@attrs.frozen(eq=False)
class Rigged:
    """Stands in for a :class:`Chance`. It notes each draw, and makes changes to the results."""

    _chance: Chance
    _changes: Sequence[Change]
    draws: list[Draw]

    def shuffle(
        self, cards: Iterable[Any], *, stream: str = SHUFFLES, seen_by: Iterable[int | None] = ()
    ) -> "tuple[Pile[Any], Rigged]":
        """As :meth:`Chance.shuffle`."""
        source = tuple(cards)
        pile, chance = self._chance.shuffle(source, stream=stream, seen_by=seen_by)
        order = list(pile)
        for change in self._changes:
            if isinstance(change, Reordering) and change.number == len(self.draws):
                one, other = change.positions
                order[one], order[other] = order[other], order[one]
        pile = pile_of(tuple(order), pile._known)
        return pile, self._after(Draw(source, pile.cards, stream), chance)

    def roll(self, dice: Sequence[Die], *, stream: str = ROLLS) -> "tuple[tuple[str, ...], Rigged]":
        """As :meth:`Chance.roll`."""
        rolled, chance = self._chance.roll(dice, stream=stream)
        faces = list(rolled)
        for change in self._changes:
            if isinstance(change, Reroll) and change.number == len(self.draws):
                faces[change.position] = str(change.new)
        return tuple(faces), self._after(Draw(tuple(dice), tuple(faces), stream), chance)

    def _after(self, draw: Draw, chance: Chance) -> "Rigged":
        self.draws.append(draw)
        return Rigged(chance, self._changes, self.draws)


@attrs.frozen
class Outcome:
    """A move's result, and the shuffles and rolls that it made."""

    step: Step
    draws: list[Draw]


def replayed(move: Move, changes: Sequence[Change]) -> Outcome:
    """The move made again with these changes. The rules may raise for a twin that cannot be."""
    game, draws = move.game, list[Draw]()
    if not move.plays:
        chance: Any = Rigged(Chance(move.seed), changes, draws)
        return Outcome(referee_of(game).opening(chance), draws)
    last = move.plays[-1]
    chosen = [c.action for c in changes if isinstance(c, OtherChoice) and c.answering is None]
    before = edited(move.before, changes).evolve(chance=Rigged(move.before.chance, changes, draws))
    _check_answers(game, before)
    return Outcome(game.step(before, (chosen or [last.action])[-1], seat=last.by), draws)


def _check_answers(game: Game, state: Any) -> None:
    """Raise for a twin in which a seat could not have given the answer that is pending."""
    head = awaited(state)
    for decision, answer in head._pairs if isinstance(head, Together) else ():
        if answer is not None and answer not in referee_of(game).offers.of_member(state, decision):
            raise SetupError(f"seat {decision.seat} cannot have answered '{answer}'")


def edited(state: Any, changes: Sequence[Change]) -> Any:
    """A new copy of a state, with the edits and the other answers among these changes."""
    for change in changes:
        if isinstance(change, OtherChoice) and change.answering is not None:
            group: Any = awaited(state)
            answered = group._answered(change.answering, change.action)
            state = state.evolve(agenda=(answered, *state.agenda[1:]))
    fields: dict[int, tuple[Field, dict[Path, object]]] = {}
    for change in changes:
        for field, path, value in change.values if isinstance(change, Edit) else ():
            fields.setdefault(id(field), (field, {}))[1][path] = value
    values = [(field, _with(field.read(state), edits)) for field, edits in fields.values()]
    return state.evolve(**with_values(state, values))


def forgotten(game: Game, state: Any) -> Any:
    """A copy of a state in which no seat has been shown any card."""
    fields = description_of(game).fields.card_fields
    return state.evolve(**with_values(state, [(f, unmarked(f.read(state))) for f in fields]))


def _with(value: Any, edits: Mapping[Path, object]) -> Any:
    if () in edits:
        return edits[()]
    inner: dict[int, dict[Path, object]] = {}
    for path, new in edits.items():
        inner.setdefault(path[0], {})[path[1:]] = new
    items = tuple(
        [_with(item, inner[at]) if at in inner else item for at, item in enumerate(value)]
    )
    if isinstance(value, Hand):
        return hand_of(items, value._known)
    return pile_of(items, value._known) if isinstance(value, Place) else items
