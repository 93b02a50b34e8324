"""A game comes out the same, word for word, in other processes.

Sets have another order there, the clock differs, and other games have been played before.
"""

from collections.abc import Sequence

from tabletop_rules.engine.game import Game
from tabletop_rules.errors import TabletopError
from tabletop_rules.testing.checks.replay import is_portable
from tabletop_rules.testing.errors import Broken
from tabletop_rules.testing.play.moves import Move
from tabletop_rules.testing.play.processes import Job, is_replaying, run_jobs
from tabletop_rules.testing.play.setups import LoadCall, facts_of
from tabletop_rules.testing.play.transcripts import Entry, Line, transcript

_MOST_PROCESSES = 4
_MOVES_FOR_A_PROCESS = 3_000
_LAST_POSITIONS = 50
_SETS = "sort a set before you go through it, and do not use hash, id or the clock"
_HISTORY = (
    "keep nothing in a module or a class from one game to the next. For a cache use "
    "@rule(cached=True), which each loaded game has its own of"
)
_EITHER = f"{_SETS}. Or else {_HISTORY}"


def same_in_another_process(move: Move) -> None:
    """The line of play that ends in this move is the same there, alone and after other games."""
    if is_replaying() or not is_portable(move.game):
        return
    line = Line.of(move, range(len(move.plays) + 1)[-_LAST_POSITIONS:])
    here = transcript(line)
    jobs = [Job(hash_seed, [line]) for hash_seed in range(1, _MOST_PROCESSES + 1)]
    others = _least_like(move.game, _setups(move.game), 2)
    *_, first = results = run_jobs([Job(1, [line], game) for game in others] + jobs[::-1])
    if not first:
        return
    for result in results[len(others) :]:
        if result and (problem := _problem(first[0], result[0], "in another process", _SETS)):
            raise Broken(problem[1])
    for game, result in zip(others, results, strict=False):
        where = f"in another process that has played {game!r} before"
        if result and (problem := _problem(first[0], result[0], where, _HISTORY)):
            raise Broken(problem[1])
    if problem := _problem(here, first[0], "in another process", _EITHER):
        raise Broken(problem[1])


def first_different(lines: Sequence[Line]) -> tuple[Line, int, str] | None:
    """A line that goes otherwise in a new process, after how many moves, and the problem."""
    if is_replaying() or not is_portable(lines[0].game):
        return None
    jobs = _jobs(lines)
    found = []
    here: dict[int, list[Entry]] = {}
    results = run_jobs(jobs, lambda: here.update({id(line): transcript(line) for line in lines}))
    for job, result in zip(jobs, results, strict=True):
        for line, theirs in zip(job.lines, result, strict=False):
            if problem := _problem(here[id(line)], theirs, "in another process", _EITHER):
                found.append((line, *problem))
    return min(found, key=lambda each: each[1], default=None)


def _jobs(lines: Sequence[Line]) -> list[Job]:
    """Each process begins with a set-up unlike the first here, and has few others to load."""
    moves = sum([len(line.plays) for line in lines])
    count = min(_MOST_PROCESSES, 1 + moves // _MOVES_FOR_A_PROCESS)
    by_game: dict[Game, list[Line]] = {}
    for line in reversed(lines):
        by_game.setdefault(line.game, []).append(line)
    starts = _least_like(lines[0].game, list(by_game), count) or [lines[0].game]
    ordered = [line for of_game in by_game.values() for line in of_game]
    parts = [ordered[len(lines) * n // count : len(lines) * (n + 1) // count] for n in range(count)]
    return [
        Job(n + 1, [by_game[starts[n % len(starts)]][0], *each]) for n, each in enumerate(parts)
    ]


def _setups(game: Game) -> list[Game]:
    try:
        return LoadCall.of(game).setups()
    except TabletopError:  # it loads only with the options that it has
        return []


def _least_like(game: Game, setups: Sequence[Game], most: int) -> list[Game]:
    """A few set-ups that between them differ from this one in as many ways as they can."""
    ours, chosen = facts_of(game), list[Game]()
    unlike = {each: {k for k, v in facts_of(each).items() if v != ours[k]} for each in setups}
    covered: set[str] = set()
    for _ in range(most):
        if rest := [each for each in setups if unlike[each] and each not in chosen]:
            chosen.append(max(rest, key=lambda each: len(unlike[each] - covered)))
            covered |= unlike[chosen[-1]]
    return chosen


def _problem(
    ours: Sequence[Entry], theirs: Sequence[Entry], where: str, fix: str
) -> tuple[int, str] | None:
    """After how many moves two transcripts part, and how."""
    for one, other in zip(ours, theirs, strict=False):
        if one != other:
            how = f"the same seed and moves give another game {where}, so its saves would not open"
            if one.what == other.what and isinstance(one.value, str):
                how = f"{one.what} reads {one.value!r}, but {other.value!r} {where}"
            return max(one.moves, other.moves), f"{how}: {fix}"
    return None
