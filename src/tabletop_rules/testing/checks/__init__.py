"""The checks, in the order in which they run: a cause comes before what it would break."""

import enum
from collections.abc import Callable, Iterable

import attrs

from tabletop_rules.testing.checks import (
    actions,
    chance,
    elsewhere,
    leaks_in_moves,
    leaks_in_positions,
    replay,
    reports,
    results,
    samples,
    spectators,
    states,
)
from tabletop_rules.testing.errors import Note
from tabletop_rules.testing.play.moves import Move

PROMISES = {
    "frozen": "states are deeply immutable and hashable, and a move leaves the old one as it was",
    "replay": "the same seed and moves give the same game, also after pickling and from a record",
    "cards": "every card of the deck lies in exactly one pile or hand",
    "chance": "a shuffle or a roll is not used twice",
    "invariants": "what the game and its variants declare in broken_invariants holds",
    "notation": "each action has a notation of its own, which parses back to it",
    "actions": "legal_actions, explain, apply and step agree about every action",
    "events": "events are of declared classes, read as sentences and give JSON",
    "views": "views give JSON and can be rendered, and scores, sides and payoffs are well formed",
    "secrets": "changing what a seat cannot know changes nothing that it is shown",
    "samples": "a sample is a possible state that agrees with its view, and can be played out",
    "payoffs": "the payoffs of a zero-sum game sum to zero",
    "ends": "nobody is stuck, and play ends",
    # These give notes, which fail only a strict check.
    "hidden-fact": "no field that a seat sees tells it a fact about a secret",
    "hidden-turn": "whose turn it is, and whether the game goes on, depend on no secret",
    "resampler": "a resampler gives the values that play does",
    "spectator": "a spectator sees nothing that some seat does not",
    "unshuffled": "the order of a face-down pile depends on the seed",
    "winners": "no seat that loses has a better score or payoff than a winner",
    "no-winner": "some game has a winner",
}


class When(enum.Enum):
    """The moves that a check is run on."""

    EVERY_MOVE = enum.auto()
    UNUSUAL_MOVE = enum.auto()
    LAST_MOVE = enum.auto()
    AFTERWARDS = enum.auto()
    """Some of the unusual moves, once all games have passed the other checks."""
    ONCE = enum.auto()


@attrs.frozen
class Check:
    """A function that raises ``Broken`` or yields notes, and the promise that it tests."""

    name: str
    when: When
    run: Callable[[Move], Iterable[Note] | None]


CHECKS = (
    Check("frozen", When.UNUSUAL_MOVE, states.deeply_immutable),
    Check("frozen", When.EVERY_MOVE, states.hashable_and_untouched),
    Check("replay", When.EVERY_MOVE, replay.same_again),
    Check("cards", When.EVERY_MOVE, states.cards_conserved),
    Check("invariants", When.EVERY_MOVE, states.invariants_hold),
    Check("samples", When.EVERY_MOVE, samples.truth_is_allowed),
    Check("notation", When.UNUSUAL_MOVE, actions.notation_round_trips),
    Check("actions", When.UNUSUAL_MOVE, actions.calls_agree),
    Check("actions", When.UNUSUAL_MOVE, actions.offers_have_ids),
    Check("replay", When.UNUSUAL_MOVE, replay.same_after_pickling),
    Check("events", When.EVERY_MOVE, reports.events_declared),
    Check("secrets", When.UNUSUAL_MOVE, leaks_in_positions.no_seed_or_state),
    Check("events", When.UNUSUAL_MOVE, reports.events_readable),
    Check("views", When.UNUSUAL_MOVE, reports.views_readable),
    Check("secrets", When.UNUSUAL_MOVE, leaks_in_positions.position_keeps_secrets),
    Check("secrets", When.UNUSUAL_MOVE, leaks_in_positions.drawn_from_the_view_alone),
    Check("secrets", When.UNUSUAL_MOVE, leaks_in_moves.move_keeps_secrets),
    Check("chance", When.UNUSUAL_MOVE, chance.chance_is_kept),
    Check("chance", When.UNUSUAL_MOVE, chance.piles_are_shuffled),
    Check("samples", When.UNUSUAL_MOVE, samples.samples_fit),
    Check("payoffs", When.EVERY_MOVE, results.result_adds_up),
    Check("secrets", When.UNUSUAL_MOVE, spectators.spectator_sees_least),
    Check("replay", When.LAST_MOVE, replay.same_from_a_record),
    Check("ends", When.LAST_MOVE, actions.play_ends),
    Check("samples", When.AFTERWARDS, samples.samples_play_out),
    Check("replay", When.ONCE, elsewhere.same_in_another_process),
)
