"""What must be true of every state, and of the result of a game."""

import enum
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import Any

from tabletop_rules.bots.rewards import beyond_bounds, declared_bounds, off_zero
from tabletop_rules.engine.game import description_of, sampler_of
from tabletop_rules.errors import listing
from tabletop_rules.shapes.places import cards_in
from tabletop_rules.shapes.tree import Kind, class_shape
from tabletop_rules.testing.conformance.moves import Broken, Move, Note
from tabletop_rules.testing.conformance.values import fresh_hash, parts

_FEWEST_GAMES = 10
_IMMUTABLE = (type(None), int, float, str, bytes, enum.Enum, tuple, frozenset, range, type)


def deeply_immutable(move: Move) -> None:
    """Nothing inside the state can be changed in place."""
    for path, value in parts(move.state, "state"):
        if not isinstance(value, _IMMUTABLE) and not _is_frozen(value):
            raise Broken(
                f"{path} is a {type(value).__name__}, which can be changed in place: use a tuple, "
                "a frozenset or a class with @attrs.frozen"
            )


def _is_frozen(value: Any) -> bool:
    shape = class_shape(value.__class__)
    for name in [*shape.fields][:1]:
        try:
            setattr(value, name, getattr(value, name))
        except AttributeError:
            return True
        return False
    return shape.kind in (Kind.RECORD, Kind.WHOLE, Kind.NUMBER)


def hashable_and_untouched(move: Move) -> None:
    """The new state has a hash, and the old one has kept its own."""
    hash(move.state)
    if move.plays and fresh_hash(move.before) != move.before_hash:
        raise Broken("the move changed the state that it was given: return a copy made with evolve")


def cards_conserved(move: Move) -> None:
    """The piles and hands hold the deck, no more and no less."""
    found = Counter(description_of(move.game).fields.cards(move.state))
    deck = Counter(move.game.deck.cards)
    if found.items() != deck.items():
        faults = [
            f"{listing([f'{count} x {card}' for card, count in off.items()], 'and')} {what}"
            for what, off in (("too many", found - deck), ("too few", deck - found))
            if off
        ]
        raise Broken(
            f"the table holds {', and '.join(faults)}: take a card from one pile or hand "
            "whenever you put it in another"
        )


def cards_fit_their_fields(move: Move) -> None:
    """No card lies where the annotation of its field forbids it."""
    game, sampler = move.game, sampler_of(move.game)
    for field, kinds in zip(description_of(game).fields.card_fields, sampler.admitted, strict=True):
        for card in filterfalse(kinds.__contains__, cards_in(field.read(move.state))):
            name = type(card).__name__
            raise Broken(
                f"the {card} lies in {field.name}, whose annotation allows no {name}, so no sample "
                f"would put it there: move it elsewhere, or add `| {name}` to that annotation"
            )


def invariants_hold(move: Move) -> None:
    """The game finds nothing wrong with its own state."""
    if broken := list(move.game.rules.broken_invariants(move.state)):
        raise Broken("; ".join(map(str, broken)))


def result_adds_up(move: Move) -> Iterator[Note]:
    """The payoffs have the sum and the bounds declared, and no loser has outdone a winner."""
    game, state = move.game, move.state
    if not state.over:
        return
    scores, winners, payoffs = game.scores(state), game.winners(state), game.payoffs(state)
    if problem := beyond_bounds(payoffs, declared_bounds(game)):
        raise Broken(problem)
    if description_of(game).stack.is_zero_sum and (problem := off_zero(payoffs)):
        if description_of(game).has_payoffs:
            raise Broken(f"{problem}: fix the rule payoffs, or give the variant zero_sum=False")
        # With no payoffs of its own, a game may well use that name for its scores.
        yield Note("payoffs", f"{problem}: the default payoffs need two or more sides of one size")
    sides = [side for side in game.teams(state) if not set(side).isdisjoint(winners)]
    losers = set(range(game.players)).difference(*sides)
    sign = -1 if game.rules.low_score_wins else 1
    for what, values, signed in (
        ("scores", scores, [sign * score for score in scores]),
        ("payoffs", payoffs, payoffs),
    ):
        # A side wins by its best seat.
        bests = [max(signed[seat] for seat in side) for side in sides]
        if any(signed[loser] > best for loser in losers for best in bests):
            low = ", where the lowest is best" * (what == "scores" and sign < 0)
            yield Note("winners", f"the winners are {winners}, but the {what} are {values}{low}")
            return


def somebody_wins(lasts: Iterable[Move]) -> Iterator[Note]:
    """Of many games, each given by its last move, some set a winner apart."""
    finished = [(last.game, last.state) for last in lasts if last.state.over]
    if len(finished) >= _FEWEST_GAMES and not any(
        0 < len(game.winners(state)) < game.players + (len(game.teams(state)) == 1)
        for game, state in finished
    ):
        yield Note("no-winner", f"in each of {len(finished)} games, nobody won, or all seats did")
