"""The conformance suite: it plays a game in many ways, and checks each move."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from random import Random
from typing import Any

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import IllegalAction, SetupError, quote
from tabletop_rules.records.plays import Play
from tabletop_rules.registry.loading import Named
from tabletop_rules.rules.base import Rules
from tabletop_rules.testing.checks import When, elsewhere
from tabletop_rules.testing.failing.findings import Finding, checks_for, line, run
from tabletop_rules.testing.failing.reproduction import error_for
from tabletop_rules.testing.failing.shrinking import shrink
from tabletop_rules.testing.play.coverage import Coverage
from tabletop_rules.testing.play.moves import Move, Seed
from tabletop_rules.testing.play.novelty import Novelty
from tabletop_rules.testing.play.setups import setups_of
from tabletop_rules.testing.play.styles import Style
from tabletop_rules.testing.scripting import Scripted, legal_move

_MOVES = 8_000
_LONGEST_GAME = 1_000
_TIMES_EXAMINED = 2

_QUICK = checks_for(When.EVERY_MOVE)
_THOROUGH = checks_for(When.EVERY_MOVE, When.UNUSUAL_MOVE)
_AT_THE_END = checks_for(When.LAST_MOVE)
(_ELSEWHERE,) = checks_for(When.ONCE)


@attrs.frozen
class Report:
    """How much play a game has passed the suite with."""

    setups: int
    """The combinations of seats and options."""
    games: int
    moves: int
    """The moves made, each of which had the quick checks."""
    examined: int
    """The moves that had every check, because they were unlike those before."""
    never_seen: tuple[str, ...]
    """The declared verbs, decisions and events that play never came to, and so were not checked."""


def check(
    name: str | type[Rules[Any]],
    *,
    variants: Iterable[Named] = (),
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    plugins: Iterable[object] = (),
    effort: float = 1.0,
    seed: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Report:
    """Run the conformance suite on a game with these variants. It does the same each time.

    ``name``, ``variants``, ``options`` and ``plugins`` are as for :func:`~tabletop_rules.load`.
    An option that is not given is also tried at each of its choices, or at its bounds.

    Args:
        players: the number of seats. By default, each number that the game allows.
        effort: how long to search, as a multiple of the default.
        seed: another number searches other games.
        progress: called after each game with the fraction that is done.

    Raises:
        ConformanceError: for the first failure, shrunk.
    """
    __tracebackhide__ = True
    if not (isinstance(effort, int | float) and 0 < effort < math.inf):
        raise SetupError(f"the effort is a number above 0, not {quote(effort)}")
    setups = setups_of(name, variants, players, options, plugins)
    try:
        return _search(setups, effort, seed, progress or (lambda done: None))
    except Finding as finding:
        found = finding
    # Outside the handler, or the search would show in the traceback of a rule that raises.
    raise error_for(_root_cause(found, setups))


def check_moves(game: Game, moves: Iterable[Scripted], *, seed: int | str) -> None:
    """Run every check on the setting up and on each of these moves, as a failure's test does.

    A move by another seat than the one to move is a pair, as in ``(2, "pass")``.

    Raises:
        ConformanceError: for the first failure.
        IllegalAction: if one of the moves is not legal.
    """
    __tracebackhide__ = True
    if finding := _first_finding(game, seed, moves):
        raise error_for(finding)


def _search(
    setups: Sequence[Game], effort: float, seed: int, progress: Callable[[float], object]
) -> Report:
    novelty = Novelty(math.ceil(_TIMES_EXAMINED * effort))
    moves, ends, coverage = 0, [], Coverage(setups)
    for games in count(1):
        game, random = setups[(games - 1) % len(setups)], Random(f"{seed}:{games}")
        style = Style.numbered(game, games - 1, random)
        last = _play(game, random.randrange(10**6), style, novelty, coverage)
        if games <= len(setups) or not last.state.over:
            run(last, _AT_THE_END)
        ends.append(last)
        moves += len(last.plays)
        # A game counts for a move too, since one may be over as soon as it is set up.
        done = min((moves + games) / (_MOVES * effort), games / len(setups), 1.0)
        progress(done)
        if done == 1:
            break
    if odd := elsewhere.first_different(ends):
        where = (odd.game, odd.seed, odd.plays)
        raise Finding(_ELSEWHERE.name, elsewhere.PROBLEM, None, *where, _ELSEWHERE)
    return Report(len(setups), games, moves, novelty.examined, coverage.missing())


def _play(game: Game, seed: Seed, style: Style, novelty: Novelty, coverage: Coverage) -> Move:
    def choose(move: Move) -> Play | None:
        stop = move.state.over or len(move.plays) == _LONGEST_GAME
        return None if stop else style.choose(move.state)

    for move in line(game, seed, choose):
        run(move, _QUICK)
        coverage.note(move)
        if novelty.wants(move):
            run(move, _THOROUGH)
    return move


def _root_cause(finding: Finding, setups: Sequence[Game]) -> Finding:
    """Shrink a finding until it is also the first that all the checks make on its line."""
    while True:
        finding = shrink(finding, setups)
        try:
            moves = [p.action if p.seat is None else (p.seat, p.action) for p in finding.plays]
            first = _first_finding(finding.game, finding.seed, moves)
        except IllegalAction:  # the game went otherwise this time
            return finding
        if first is None or len(first.plays) >= len(finding.plays):
            return first or finding
        finding = first


def _first_finding(game: Game, seed: Seed, moves: Iterable[Scripted]) -> Finding | None:
    waiting = iter(moves)

    def choose(move: Move) -> Play | None:
        text = next(waiting, None)
        return None if text is None else legal_move(game, move.state, text, len(move.plays) + 1)

    try:
        for move in line(game, seed, choose):
            run(move, _THOROUGH)
        run(move, [*_AT_THE_END, _ELSEWHERE])
    except Finding as finding:
        return finding
    return None
