"""Runs the checks along a line of play, and keeps the first that fails."""

from collections.abc import Callable, Iterable, Iterator

import attrs

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.checks import CHECKS, Check, When
from tabletop_rules.testing.errors import Broken, Note, raised
from tabletop_rules.testing.play.moves import Move, Seed

_STUCK = ("offers no action", "never stops scheduling")


@attrs.define(eq=False)
class Finding(Exception):
    """A failure, with the line of play that shows it."""

    name: str
    problem: str
    cause: BaseException | None
    game: Game
    seed: Seed
    plays: tuple[Play, ...]
    check: Check | None
    """The check that found it on the last move.

    It is ``None`` if that move itself raised, and for a note that rests on many games.
    """
    is_note: bool = False


def make(game: Game, seed: Seed, last: Move | None, play: Play | None) -> Move:
    """Set the game up, or make the move after ``last``. An exception becomes a finding."""
    try:
        return last.then(play) if last and play else Move.opening(game, seed)
    except Exception as error:
        plays = (*last.plays, play) if last and play else ()
        what = f"'{play}' is offered" if play else "the game loads"
        problem = f"{what}, but {raised(error)}"
        raise Finding(_name("actions", error), problem, error, game, seed, plays, None) from None


def run(move: Move, checks: Iterable[Check]) -> list[Finding]:
    """Raise a finding for the first of these checks that fails. If none does, give their notes."""
    notes: list[Finding] = []
    for check in checks:
        try:
            if (made := check.run(move)) is not None:
                notes += noted(made, move.game, move.seed, move.plays, check)
        except Exception as error:
            broken = error if isinstance(error, Broken) else Broken(raised(error))
            cause = error.__cause__ if broken is error else error
            name = _name(broken.check or check.name, cause)
            where = (move.game, move.seed, move.plays)
            raise Finding(name, str(broken), cause, *where, check) from None
    return notes


def noted(
    notes: Iterable[Note], game: Game, seed: Seed, plays: tuple[Play, ...], check: Check | None
) -> list[Finding]:
    """Those of the notes that no plugin intends."""
    unmeant = [note for note in notes if not description_of(game).stack.intends(note.name)]
    return [Finding(*note, None, game, seed, plays, check, is_note=True) for note in unmeant]


def _name(usual: str, error: BaseException | None) -> str:
    stuck = isinstance(error, PluginError) and any(words in str(error) for words in _STUCK)
    return "ends" if stuck and usual == "actions" else usual


def checks_for(*kinds: When) -> list[Check]:
    """The checks for moves of these kinds."""
    return [check for check in CHECKS if check.when in kinds]


def line(game: Game, seed: Seed, choose: Callable[[Move], Play | None]) -> Iterator[Move]:
    """The setting up, then each move, until ``choose`` gives none."""
    move = make(game, seed, None, None)
    yield move
    while (play := choose(move)) is not None:
        move = make(game, seed, move, play)
        yield move
