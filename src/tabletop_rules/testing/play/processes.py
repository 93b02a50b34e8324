"""Plays lines of play in new processes, side by side."""

import contextlib
import functools
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from tabletop_rules.engine.game import Game
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.play.styles import Style
from tabletop_rules.testing.play.transcripts import Entry, Line, transcript

# A plugin that runs the suite as it is imported must not start one process after another.
_MARK = "TABLETOP_RULES_REPLAYING"
# At any moment, these have two dates and hours far apart.
_ZONES = ("AAA+12", "BBB-14", "CCC+5", "DDD-7")
_EARLIER_GAMES = 4
_EARLIER_MOVES = 200


class Job(NamedTuple):
    """What one process does."""

    hash_seed: int
    lines: Sequence[Line]
    earlier: Game | None = None
    """A game that it plays at random first."""


def is_replaying() -> bool:
    """Whether this is such a process."""
    return _MARK in os.environ


def run_jobs(
    jobs: Sequence[Job], meanwhile: Callable[[], object] = list
) -> list[list[list[Entry]]]:
    """Each job's transcripts. One whose process cannot load the game has none."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
        paths = [Path(folder, str(number)) for number in range(len(jobs))]
        for job, path in zip(jobs, paths, strict=True):
            running.enter_context(_start(job, path))
        meanwhile()
        running.close()  # which waits for them
        answers = [path.with_suffix(".answer") for path in paths]
        return [pickle.loads(each.read_bytes()) if each.exists() else [] for each in answers]


def _start(job: Job, path: Path) -> "subprocess.Popen[bytes]":
    # Unpickling a game loads it, so each is pickled apart, to be loaded only in its turn.
    games = [job.earlier, *[line.game for line in job.lines]]
    pickles = {game: pickle.dumps(game) for game in dict.fromkeys(games)}
    lines = [(pickles[line.game], pickle.dumps(line[1:])) for line in job.lines]
    path.write_bytes(pickle.dumps((pickles[job.earlier], lines)))
    # Here the order of sets may be fixed too.
    is_ours = os.environ.get("PYTHONHASHSEED") == str(job.hash_seed)
    environment = os.environ | {
        _MARK: str(path),
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        "PYTHONHASHSEED": str(job.hash_seed + 100 * is_ours),
        "TZ": _ZONES[job.hash_seed % len(_ZONES)],
    }
    command, nowhere = f"from {__name__} import _replay; _replay()", subprocess.DEVNULL
    return subprocess.Popen(
        [sys.executable, "-c", command],
        env=environment,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
    )


def _replay() -> None:
    path, load = Path(os.environ[_MARK]), functools.cache(pickle.loads)
    earlier, lines = pickle.loads(path.read_bytes())
    for seed in range(_EARLIER_GAMES):
        with contextlib.suppress(Exception):  # its faults are not this line's
            if game := load(earlier):
                transcript(_at_random(game, seed))
    answer = pickle.dumps(
        [transcript(Line(load(game), *pickle.loads(rest))) for game, rest in lines]
    )
    path.with_suffix(".answer").write_bytes(answer)


def _at_random(game: Game, seed: int) -> Line:
    style, state, plays = Style(game, Random(seed)), game.start(seed), list[Play]()
    while not state.over and len(plays) < _EARLIER_MOVES:
        plays.append(style.choose(state))
        state = plays[-1].applied(game, state)
    return Line(game, seed, tuple(plays), range(0, len(plays) + 1, 10))
