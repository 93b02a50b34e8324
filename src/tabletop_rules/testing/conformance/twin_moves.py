"""The twins of a move that one seat can tell from the real move, and what to ask about each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.description.fields import Field
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.views import View
from tabletop_rules.shapes.places import places
from tabletop_rules.shapes.values import plain
from tabletop_rules.testing.conformance.moves import Move
from tabletop_rules.testing.conformance.twins import (
    Change,
    Edit,
    OtherChoice,
    Outcome,
    edited,
    noticed,
    replayed,
    ruled_out,
)
from tabletop_rules.testing.conformance.values import differences


@attrs.frozen(slots=False, eq=False)
class Sight:
    """What a seat was shown of a move. Two are equal if it could not tell them apart."""

    outcome: Outcome
    view: View[Any]
    events: tuple[Any, ...]

    @classmethod
    def of(cls, game: Game, outcome: Outcome, seat: int | None) -> "Sight":
        """Look at a move's result."""
        return cls(outcome, game.view(outcome.step.state, seat), outcome.step.events(seat))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sight)
            and (self.view, self.events) == (other.view, other.events)
            and self.told == other.told
        )

    @cached_property
    def told(self) -> list[dict[str, Any]]:
        """The events as JSON, which is slow to make."""
        return [event.to_json() for event in self.events]

    @property
    def state(self) -> Any:
        """The whole state after the move."""
        return self.outcome.step.state


@attrs.frozen
class Pair:
    """A move, and a twin that looks different to a seat because of one change."""

    move: Move
    change: Change
    real: Sight
    twin: Sight

    @property
    def game(self) -> Game:
        """The game of both."""
        return self.move.game

    @property
    def seat(self) -> int | None:
        """The seat that watches."""
        return self.real.view.seat

    def values(self, field: Field) -> tuple[Any, Any]:
        """A field as the seat sees it, in the real game and in the twin."""
        return field.read(self.real.view.table), field.read(self.twin.view.table)

    def shows_alike(self, fields: Iterable[Field]) -> bool:
        """Whether the seat sees the same in these fields of both."""
        return all(ours == theirs for ours, theirs in map(self.values, fields))

    def is_possible(self) -> bool:
        """Whether the seat could not have ruled the twin out before the move."""
        game, before = self.game, self.move.before
        if isinstance(self.change, Edit):
            start, view = edited(before, [self.change]), game.view(before, self.seat)
            is_sound = not list(game.rules.broken_invariants(start))
            return (
                is_sound
                and game.view(start, self.seat) == view
                and not ruled_out(game, view, start)
            )
        # Cards that the seat saw may go face down, as a trick does with its last card.
        return not isinstance(self.change, OtherChoice) or (
            faces(self.real.view).total() >= faces(game.view(before, self.seat)).total()
        )

    def shuffles_alike(self) -> bool:
        """Whether both shuffled the same cards in the same order. If not, a changed one went in."""
        ours, theirs = self.real.outcome.draws, self.twin.outcome.draws
        return [draw.source for draw in ours] == [draw.source for draw in theirs]

    def survives(self, states: Sequence[Any] = ()) -> bool:
        """Whether the change still makes a difference to the secrets, here or in later states."""
        real, twin = states or (self.real.state, self.twin.state)
        for field in description_of(self.game).fields:
            ours, theirs = field.read(real), field.read(twin)
            if not field.holds_cards:
                if field.visibility.shows and names(differences(ours, theirs), self.change):
                    return True
            elif isinstance(self.change.old, Card) and any(
                one.cards != other.cards
                for one, other in zip(places(ours), places(theirs), strict=False)
            ):
                return True
        return False

    def is_deduced(self) -> bool:
        """Whether ``may_lie`` says that the seat can now rule the twin out, as after a hint."""
        is_alike = self.shows_alike(description_of(self.game).fields.card_fields)
        return is_alike and ruled_out(self.game, self.real.view, self.twin.state) is not None


def faces(view: View[Any]) -> Counter[Card]:
    """The cards that show in a view."""
    return Counter([card for card in view.cards if type(card) is not Unseen])


def pairs_of(move: Move, real: Sight, changes: Sequence[Change]) -> Iterator[Pair]:
    """A pair for each of these changes that the seat could notice."""

    def look(some: Sequence[Change]) -> Sight:
        return Sight.of(move.game, replayed(move, some), real.view.seat)

    return (Pair(move, change, real, twin) for change, twin in noticed(changes, look, real))


def names(pairs: Iterable[tuple[Any, Any]], change: Change) -> bool:
    """Whether one of these differences is the change itself."""
    secret = {_word(change.old), _word(change.new)}
    # Cards may be named as numbers are, and a count that differs is not the card.
    kinds = (Card, str) if isinstance(change.old, Card) else object
    return any(isinstance(old, kinds) and {_word(old), _word(new)} == secret for old, new in pairs)


def moves_cards(change: Change) -> bool:
    """Whether unseen cards change places. A seat that chooses a card may name it."""
    return isinstance(change.old, Card) and not isinstance(change, OtherChoice)


def card_in_text(ours: Any, theirs: Any, change: Change) -> object:
    """The one of two swapped cards that a text in ``ours`` has where ``theirs`` has the other."""
    for old, new in differences(ours, theirs):
        if isinstance(old, str) and isinstance(new, str):
            for gone, come in ((change.old, change.new), (change.new, change.old)):
                if _count(gone, old) > _count(gone, new) and _count(come, old) < _count(come, new):
                    return gone
    return None


def _count(card: object, text: str) -> int:
    return len(re.findall(rf"(?<![^\W_]){re.escape(str(card))}(?![^\W_])", text, re.IGNORECASE))


def _word(value: object) -> str:
    try:
        return str(plain(value))
    except PluginError:  # a secret that no seat ever sees needs no JSON
        return str(value)
