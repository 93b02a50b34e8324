"""The checks, and how they are run on a game's moves.

They run in the order of their table, where a cause comes before what it would break.
"""

from collections.abc import Callable, Iterable, Iterator

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.conformance import (
    actions,
    leaks_in_moves,
    leaks_in_positions,
    processes,
    replay,
    samples,
    states,
    wording,
)
from tabletop_rules.testing.conformance.clock import tick
from tabletop_rules.testing.conformance.moves import Broken, Move, Note, Seed, raised

PROMISES = {
    "frozen": "states are deeply immutable and hashable, and a move leaves the old one as it was",
    "replay": "the same seed and moves give the same game, also after pickling and from a record",
    "cards": "every card of the deck lies in exactly one pile or hand, whose annotation allows it",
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
_STUCK = ("offers no action", "never stops scheduling")


@attrs.frozen
class Check:
    """A function that raises ``Broken`` or yields notes, and the promise that it tests."""

    name: str
    run: Callable[[Move], Iterable[Note] | None]
    is_quick: bool = False
    tries: int = 150
    """How many simpler games a failure may be tried on, unless the check is quick."""


THOROUGH = (
    Check("frozen", states.deeply_immutable),
    Check("frozen", states.hashable_and_untouched, is_quick=True),
    Check("replay", replay.same_again, is_quick=True),
    Check("cards", states.cards_conserved, is_quick=True),
    Check("cards", states.cards_fit_their_fields, is_quick=True),
    Check("invariants", states.invariants_hold, is_quick=True),
    Check("samples", samples.truth_is_allowed, is_quick=True),
    Check("notation", actions.notation_round_trips),
    Check("actions", actions.calls_agree),
    Check("actions", actions.offers_have_ids),
    Check("replay", replay.same_after_pickling),
    Check("events", wording.events_declared, is_quick=True),
    Check("secrets", leaks_in_positions.no_seed_or_state),
    Check("events", wording.events_readable),
    Check("views", wording.views_readable),
    Check("secrets", leaks_in_positions.position_keeps_secrets),
    Check("secrets", leaks_in_positions.drawn_from_the_view_alone),
    Check("secrets", leaks_in_moves.move_keeps_secrets),
    Check("chance", replay.chance_is_kept),
    Check("chance", replay.piles_are_shuffled),
    Check("samples", samples.samples_fit),
    Check("payoffs", states.result_adds_up, is_quick=True),
    Check("secrets", leaks_in_positions.spectator_sees_least),
)
"""An unusual move gets all of these, and every move the quick ones."""
QUICK = [check for check in THOROUGH if check.is_quick]
AT_THE_END = (
    Check("replay", replay.same_from_a_record, tries=10),
    Check("ends", actions.play_ends, tries=10),
)
AFTERWARDS = Check("samples", samples.samples_play_out, tries=10)
"""For some of the unusual moves, once all games have passed the other checks."""
ELSEWHERE = Check("replay", processes.same_in_another_process, tries=3)


@attrs.define(eq=False)
class Finding(Exception):
    """A failure, or a note, with the moves that show it."""

    name: str
    problem: str
    game: Game
    seed: Seed
    plays: tuple[Play, ...] = ()
    check: Check | None = None
    """What found it on the last move. ``None`` if that move raised, or it rests on many games."""
    cause: BaseException | None = None
    is_note: bool = False
    of_many_games: bool = False


def run(move: Move, checks: Iterable[Check]) -> list[Finding]:
    """Raise a finding for the first of these checks that fails. If none does, give their notes."""
    notes: list[Finding] = []
    for check in checks:
        tick()
        try:
            if (made := check.run(move)) is not None:
                notes += noted(made, move.game, move.seed, move.plays, check)
        except Exception as error:
            broken = error if isinstance(error, Broken) else Broken(raised(error))
            cause = error.__cause__ if broken is error else error
            name = _name(broken.check or check.name, cause)
            where = (move.game, move.seed, move.plays)
            raise Finding(name, str(broken), *where, check, cause) from None
    return notes


def noted(
    notes: Iterable[Note], game: Game, seed: Seed, plays: tuple[Play, ...], check: Check | None
) -> list[Finding]:
    """Those of the notes that no plugin intends."""
    return [
        Finding(name, text, game, seed, plays, check, is_note=True, of_many_games=not check)
        for name, text in notes
        if not description_of(game).stack.intends(name)
    ]


def _name(usual: str, error: BaseException | None) -> str:
    stuck = isinstance(error, PluginError) and any(words in str(error) for words in _STUCK)
    return "ends" if stuck and usual == "actions" else usual


def moves_of(game: Game, seed: Seed, choose: Callable[[Move], Play | None]) -> Iterator[Move]:
    """The setting up, then each move until ``choose`` gives none. An exception is a finding."""
    move, play = None, None
    while move is None or (play := choose(move)):
        tick()
        try:
            move = move.then(play) if move and play else Move.opening(game, seed)
        except Exception as error:
            where = (game, seed, (*move.plays, play) if move and play else ())
            what = f"'{play}' is offered" if play else "the game loads"
            problem = f"{what}, but {raised(error)}"
            raise Finding(_name("actions", error), problem, *where, cause=error) from None
        yield move
