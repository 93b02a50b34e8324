"""The twins of a move that one seat can tell from the real move, and what to ask about each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any

import attrs

from tabletop_rules.components.cards import Card, Unseen
from tabletop_rules.components.marks import bit_of
from tabletop_rules.components.piles import Hand
from tabletop_rules.description.fields import Field
from tabletop_rules.engine.following import Follower, Leg
from tabletop_rules.engine.game import Game, description_of, sampler_of
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.views import View
from tabletop_rules.shapes.places import entry_at, places
from tabletop_rules.shapes.values import plain
from tabletop_rules.testing.conformance.deals import is_dealt
from tabletop_rules.testing.conformance.moves import Move
from tabletop_rules.testing.conformance.twins import (
    Change,
    Edit,
    OtherChoice,
    Outcome,
    edited,
    hidden_changes,
    noticed,
    other_draws,
    other_moves,
    replayed,
    secrets_of,
)
from tabletop_rules.testing.conformance.values import differences

_SAMPLES = 12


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

    def is_sampled(self) -> bool:
        """Whether the seat's samples can still give the twin's secrets after the move."""
        game, view, table = self.game, self.real.view, self.real.view.table
        secret = [f for f in description_of(game).fields if f.holds_cards or f.visibility.shows]
        if self.twin.state.over or not self.hides_alike(secret):
            return False
        follows_alike = table._with_trail(self.twin.view.table._trail) == table
        return follows_alike and is_dealt(game, view, self.twin.state)

    def shows_on_the_way(self) -> bool:
        """Whether the seat sees the change after some step of the move, if not at its end."""
        locations, bit = sampler_of(self.game).tracker.locations, bit_of(self.seat)

        def seen(*changes: Change) -> Iterator[object]:
            for _, after in self._calls(*changes):
                for at, place in locations.of_state(after):
                    shown = at.faces(after, place, bit)
                    yield Counter(shown) if isinstance(place, Hand) else shown

        return [*seen()] != [*seen(self.change)]

    def _calls(self, *changes: Change) -> Iterator[tuple[tuple[Any, ...], Any]]:
        """The step of each call that moves cards, with these changes, and the state after it."""
        if not self.move.before:
            return
        before = sampler_of(self.game).tracker.followed(self.move.before, bit_of(self.seat))
        trail = replayed(attrs.evolve(self.move, before=before), changes).step.state._trail
        link, after = (trail.link, trail.after) if trail else (None, None)
        while link and link.step and link is not before._trail.link:
            if link.step[0] is Follower.catch_up:
                after = link.step[1]
            else:
                yield link.step, after
            link = link.previous

    def _is_played_openly(self) -> bool:
        """Whether the seat saw what another chose, though that is face down after the move."""
        game, before, bit = self.game, self.move.before, bit_of(self.seat)

        def carried(*changes: Change) -> list[tuple[Card, ...]]:
            steps = [step for step, _ in self._calls(*changes)]
            return [leg.cards for step in steps for leg in step if isinstance(leg, Leg)]

        def face_up(state: Any) -> int:
            held = sampler_of(game).tracker.locations.of_state(state)
            return sum([len(place) for at, place in held if at.is_seen(state, bit)])

        if isinstance(self.change.old, Card) and carried() != carried(self.change):
            return self.shows_on_the_way()
        # A card that is moved by hand leaves no steps. It is taken to have lain with any face-up
        # cards that the move hides, as the last card of a trick has.
        sees_less = faces(self.real.view).total() < faces(game.view(before, self.seat)).total()
        return sees_less and face_up(self.real.state) < face_up(before)

    def is_possible(self) -> bool:
        """Whether the seat could not have ruled the twin out before the move."""
        game, before = self.game, self.move.before
        if isinstance(self.change, Edit):
            start = edited(game, before, [self.change])
            is_sound = not list(game.rules.broken_invariants(start))
            return is_sound and game.view(start, self.seat) == game.view(before, self.seat)
        return not (isinstance(self.change, OtherChoice) and self._is_played_openly())

    def hides_alike(self, fields: Iterable[Field]) -> bool:
        """Whether the change neither shows in these secret fields, nor went into a shuffle."""
        ours, theirs = self.real.outcome, self.twin.outcome
        return self.shows_alike(fields) and ours.shuffled == theirs.shuffled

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

    def is_deduced(self, fact: Callable[[View[Any]], object]) -> bool:
        """Whether the seat's samples obey a fact that the move told, as after a hint or a hit."""
        game, move, view = self.game, self.move, self.real.view
        if isinstance(self.change.old, Card) or not isinstance(self.change, Edit):
            is_alike = self.shows_alike(description_of(game).fields.card_fields)
            return is_alike and not is_dealt(game, view, self.twin.state)
        with suppress(Exception):  # the move cannot be made with the secrets of some sample
            for seed in range(_SAMPLES):
                edits = secrets_of(game, self.real.state, game.sample(view, seed))
                kept = [edit for edit in edits if edit.old == _held(edit, move.before)]
                if fact(game.view(replayed(move, kept).step.state, self.seat)) != fact(view):
                    return False
            return True
        return False


def _held(edit: Edit, state: Any) -> object:
    field, path, _ = edit.values[0]
    return entry_at(field.read(state), path)


def faces(view: View[Any]) -> Counter[Card]:
    """The cards that show in a view."""
    return Counter([card for card in view.cards if type(card) is not Unseen])


def pairs_of(move: Move, real: Sight, random: Random) -> Iterator[Pair]:
    """A pair for each of some random changes that the seat could notice."""
    game, seat = move.game, real.view.seat
    batches = [[*other_draws(real.outcome.draws, random)]]
    if move.plays:
        batches += hidden_changes(game, move.before, seat, random)
    if move.plays and seat != move.mover:
        legal = game.legal_actions(move.before, seat=move.mover)
        batches += [[each] for each in other_moves(move.plays[-1].action, legal, random)]

    def look(some: Sequence[Change]) -> Sight:
        return Sight.of(game, replayed(move, some), seat)

    for changes in batches:
        for change, twin in noticed(changes, look, real):
            yield Pair(move, _in_cards(game, change, real, twin), real, twin)


def _in_cards(game: Game, change: Change, real: Sight, twin: Sight) -> Change:
    """A choice by a word or a number is one of cards, if the seat is told the card."""
    if isinstance(change, OtherChoice) and not isinstance(change.old, Card):
        told = [*differences(*[(each.events, each.view.table) for each in (real, twin)])]
        held = [tuple(description_of(game).fields.places(each.state)) for each in (real, twin)]
        for old, new in differences(*held):
            same = attrs.evolve(change, old=old, new=new)
            if isinstance(old, Card) and names(told, same):
                return same
    return change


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
