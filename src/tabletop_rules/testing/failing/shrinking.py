"""Makes a failure as short and as plain as it can be."""

from collections import deque
from collections.abc import Iterator, Sequence

from tabletop_rules.engine.game import Game
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.checks import When
from tabletop_rules.testing.failing.findings import Finding, line, run
from tabletop_rules.testing.play.moves import Move, Seed
from tabletop_rules.testing.play.setups import with_default
from tabletop_rules.testing.play.styles import legal_plays

# The last three kinds play whole games or start processes, so they get few tries.
_TRIES = {
    When.EVERY_MOVE: 400,
    When.UNUSUAL_MOVE: 150,
    When.LAST_MOVE: 10,
    When.AFTERWARDS: 10,
    When.ONCE: 3,
}
_OTHER_SEEDS = 5


def shrink(finding: Finding, setups: Sequence[Game]) -> Finding:
    """The same failure after fewer moves, with fewer seats and options if it can."""
    tries = _TRIES[finding.check.when if finding.check else When.EVERY_MOVE]
    tried = set()
    while True:
        for candidate in _simpler(finding, setups):
            if candidate in tried:
                continue
            tried.add(candidate)
            if len(tried) > tries:
                return finding
            if found := _fails_alike(finding, *candidate):
                finding = found
                break
        else:
            return finding


def _simpler(
    finding: Finding, setups: Sequence[Game]
) -> Iterator[tuple[Game, Seed, tuple[Play, ...]]]:
    game, seed, plays = finding.game, finding.seed, finding.plays
    size = len(plays)
    if size:
        yield game, seed, ()
    for simpler in setups:
        if simpler.players < game.players and simpler.options == setups[0].options:
            yield simpler, seed, plays
    for option in game.options:
        if (simpler := with_default(game, option, setups[0])) is not game:
            yield simpler, seed, plays
    while size := size // 2:
        for at in range(len(plays) - size, -size, -size):
            yield game, seed, plays[: max(at, 0)] + plays[at + size :]
    # The moves before the last may only have waited for the right cards.
    for other in range(_OTHER_SEEDS):
        for kept in range(1, min(len(plays), 3)):
            yield game, other, plays[-kept:]


def _fails_alike(finding: Finding, game: Game, seed: Seed, plays: Sequence[Play]) -> Finding | None:
    """Play those of the plays that are legal in their turn, and run the check that failed."""
    waiting = iter(plays)

    def next_legal(move: Move) -> Play | None:
        return next(filter(legal_plays(game, move.state).__contains__, waiting), None)

    checks = [finding.check] if finding.check else []
    moves = line(game, seed, next_legal)
    try:
        for move in moves if checks and checks[0].when is When.EVERY_MOVE else deque(moves, 1):
            for note in run(move, checks):
                if note.name == finding.name:
                    return note
    except Finding as found:
        same = (found.name, found.check, type(found.cause))
        return found if same == (finding.name, finding.check, type(finding.cause)) else None
    return None
