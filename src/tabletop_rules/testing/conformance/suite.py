"""The conformance suite: it plays a game in many ways, and checks each move."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import attrs

from tabletop_rules.components.chance import seed_text
from tabletop_rules.engine.game import Game, check_game
from tabletop_rules.errors import IllegalAction, SetupError, listing, quote, wrong_type
from tabletop_rules.records.plays import Play
from tabletop_rules.registry.loading import Named
from tabletop_rules.rules.base import Rules
from tabletop_rules.testing.conformance import checks
from tabletop_rules.testing.conformance.checks import Finding, moves_of, run
from tabletop_rules.testing.conformance.clock import Clock
from tabletop_rules.testing.conformance.failures import error_for, note_for, shrunk
from tabletop_rules.testing.conformance.moves import Move, Seed
from tabletop_rules.testing.conformance.search import Report, Search
from tabletop_rules.testing.conformance.setups import setups_of
from tabletop_rules.testing.scripting import Scripted, legal_move


def check(
    name: str | type[Rules[Any]],
    *,
    variants: Iterable[Named] = (),
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    plugins: Iterable[object] = (),
    effort: float = 1.0,
    seconds: float | None = None,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
    strict: bool = False,
) -> Report:
    """Run the conformance suite on a game with these variants. One seed gives one search.

    ``name``, ``variants``, ``options`` and ``plugins`` are as for :func:`~tabletop_rules.load`.
    An option that is not given is also tried at each of its choices, at its bounds, and above its
    default if it has no maximum. Any two such values meet in some set-up.

    Args:
        players: the number of seats. By default, each number that the game allows.
        effort: how long to search, as a multiple of the default.
        seconds: the most that the search may take. By default it may use the processor for 600
            times the effort, and at least 60. One that is cut short warns. Shrinking what it
            finds may take as long again.
        seed: another number searches other games.
        progress: called several times a second with the fraction that is done.
        strict: whether a note is a failure, unless the game or a variant ``intends`` it.

    Raises:
        ConformanceError: for the first failure, shrunk.
    """
    __tracebackhide__ = True
    if not (isinstance(effort, int | float) and 0 < effort < math.inf):
        raise SetupError(f"the effort is a number above 0, not {quote(effort)}")
    if not (seconds is None or (isinstance(seconds, int | float) and seconds > 0)):
        raise SetupError(f"seconds is a number above 0, not {quote(seconds)}")
    if not isinstance(seed, int | float | str | bytes | None):
        raise wrong_type("the seed is a whole number", seed)
    if progress and not callable(progress):
        raise wrong_type("progress is a function", progress)
    setups = setups_of(name, variants, players, options, plugins)
    search = Search(setups, effort, seed)
    try:
        report = search.run(Clock(seconds, effort, progress))
    except Finding as finding:
        found = [finding]
    else:
        found = [*search.notes.values()][: 1 if strict else None]
    # Outside the handler, or the search would show in the traceback of a rule that raises.
    clock = Clock(seconds, effort, progress and (lambda _: progress(1.0)))
    with clock.stage("shrinking", 1.0) if found else nullcontext():
        for at, each in enumerate(found):
            for smaller in _towards_the_cause(each, setups):
                found[at] = smaller
    if found and (strict or not found[0].is_note):
        given = {"players": players, "options": options, "effort": effort, "seed": seed}
        error = error_for(found[0], given)
        if clock.cut_short:
            error.add_note("The time ran out while this failure was being shrunk.")
        raise error
    cut_short = (*report.cut_short, *clock.cut_short)
    if cut_short:
        stages = listing(cut_short, "and")
        text = f"the check of {setups[0].name} ran out of time while {stages}: give it more seconds"
        if not report.games:
            raise SetupError(text)
        warnings.warn(text, stacklevel=2)
    return attrs.evolve(report, notes=tuple(map(note_for, found)), cut_short=cut_short)


def check_moves(
    game: Game, moves: Iterable[Scripted], *, seed: int | str, strict: bool = False
) -> None:
    """Run every check on the setting up and on each of these moves, as a failure's test does.

    A move by another seat than the one to move is a pair, as in ``(2, "pass")``.

    Raises:
        ConformanceError: for the first failure or, if ``strict``, the first note.
        IllegalAction: if one of the moves is not legal.
    """
    __tracebackhide__ = True
    check_game(game)
    seed_text(seed)  # or a bad seed would be blamed on the game
    if not isinstance(moves, Iterable):
        raise wrong_type("moves is a list", moves)
    if finding := _first_finding(game, seed, moves, strict):
        raise error_for(finding)


def _towards_the_cause(finding: Finding, setups: Sequence[Game]) -> Iterator[Finding]:
    """Shrink a finding, and a failure until it is the first that any check finds on its moves."""
    while not finding.of_many_games:
        for finding in shrunk(finding, setups):  # noqa: B020 - the last is wanted
            yield finding
        moves = [p.action if p.seat is None else (p.seat, p.action) for p in finding.plays]
        try:
            first = None if finding.is_note else _first_finding(finding.game, finding.seed, moves)
        except IllegalAction:  # the game went otherwise this time
            return
        yield first or finding
        if first is None or len(first.plays) >= len(finding.plays):
            return
        finding = first


def _first_finding(
    game: Game, seed: Seed, moves: Iterable[Scripted], strict: bool = False
) -> Finding | None:
    waiting, notes = iter(moves), list[Finding]()

    def choose(move: Move) -> Play | None:
        text = next(waiting, None)
        return None if text is None else legal_move(game, move.state, text, len(move.plays) + 1)

    try:
        for move in moves_of(game, seed, choose):
            notes += run(move, checks.THOROUGH)
        run(move, [*checks.AT_THE_END, checks.AFTERWARDS, checks.ELSEWHERE])
    except Finding as finding:
        return finding
    return notes[0] if strict and notes else None
