"""A game comes out the same, word for word, in other processes.

Sets have another order there, the clock differs, and other games have been played before. A search
sends all its games to a few processes. Only one that differs is sent again, to find the cause.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, reduce
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.testing.conformance.actions import attempts, some
from tabletop_rules.testing.conformance.clock import tick
from tabletop_rules.testing.conformance.moves import Broken, Move, Seed
from tabletop_rules.testing.conformance.replay import is_portable
from tabletop_rules.testing.conformance.setups import facts_of, sister_setups
from tabletop_rules.testing.conformance.styles import Style

_MOST_PROCESSES = 4
_MOVES_FOR_A_PROCESS = 3_000
_LAST_POSITIONS = 50
_EARLIER_GAMES = 4
_EARLIER_MOVES = 200
_REFUSALS = 40
_FIRST_IDS = 1_000
_POLL_EVERY = 0.02
# A plugin that runs the suite as it is imported must not start one process after another.
_MARK = "TABLETOP_RULES_REPLAYING"
# At any moment, these have two dates and hours far apart.
_ZONES = ("AAA+12", "BBB-14", "CCC+5", "DDD-7")

_SETS = "sort a set before you go through it, and do not use hash, id or the clock"
_HISTORY = (
    "keep nothing in a module or a class from one game to the next. For a cache use "
    "@rule(cached=True), which each loaded game has its own of"
)
_EITHER = f"{_SETS}. Or else {_HISTORY}"


class Replay(NamedTuple):
    """A game to play again."""

    game: Game
    seed: Seed
    plays: tuple[Play, ...]
    in_full: Collection[int]
    """The numbers of moves after which all text is compared, and not only the events."""


class _Entry(NamedTuple):
    """One text of a transcript, or its last state."""

    moves: int
    what: str
    value: object


def first_different(replays: Sequence[Replay]) -> tuple[Replay, str] | None:
    """The first of these to go otherwise in a new process, cut short there, and how."""
    if not _can_send(replays[0].game):
        return None
    jobs, found = _shared_out(replays), []
    with _started(enumerate(jobs, 1)) as answers:
        here = {id(replay): _transcript(replay) for replay in replays}
        for job, answer in zip(jobs, answers, strict=True):
            for replay, there in zip(job, answer, strict=False):
                if parting := _parting(here[id(replay)], there, "in another process"):
                    moves, how = parting
                    found.append((replay._replace(plays=replay.plays[:moves]), f"{how}: {_EITHER}"))
    return min(found, key=lambda each: _intricacy(each[0]), default=None)


def _intricacy(replay: Replay) -> tuple[int, ...]:
    return len(replay.plays), len(description_of(replay.game).chosen_options), replay.game.players


def same_in_another_process(move: Move) -> None:
    """The game up to this move is the same there, alone and after other games."""
    if not _can_send(move.game):
        return
    replay = Replay(move.game, move.seed, move.plays, range(len(move.plays) + 1)[-_LAST_POSITIONS:])
    here = _transcript(replay)
    # Each trial differs from the first in one thing, so that the fix can be told.
    trials = [(n, [replay], "in another process", _SETS) for n in range(1, _MOST_PROCESSES + 1)]
    for game in _least_like(move.game, sister_setups(move.game), 2):
        where = f"in another process that has played {game!r} before"
        trials.append((1, [*_at_random(game), replay], where, _HISTORY))
    with _started([trial[:2] for trial in trials]) as answers:
        first, *others = [answer[-1] if answer else [] for answer in answers]
    pairs = [(first, there, *trial[2:]) for there, trial in zip(others, trials[1:], strict=True)]
    for ours, theirs, where, fix in [*pairs, (here, first, "in another process", _EITHER)]:
        if parting := _parting(ours, theirs, where):
            raise Broken(f"{parting[1]}: {fix}")


def _can_send(game: Game) -> bool:
    return _MARK not in os.environ and is_portable(game)


def _shared_out(replays: Sequence[Replay]) -> list[list[Replay]]:
    """Each process begins with a set-up unlike the first here, and has few others to load."""
    moves = sum([len(replay.plays) for replay in replays])
    count = min(_MOST_PROCESSES, 1 + moves // _MOVES_FOR_A_PROCESS)
    by_game: dict[Game, list[Replay]] = {}
    for replay in reversed(replays):
        by_game.setdefault(replay.game, []).append(replay)
    starts = _least_like(replays[0].game, list(by_game), count) or [replays[0].game]
    ordered, size = [each for of_game in by_game.values() for each in of_game], len(replays)
    parts = [ordered[size * n // count : size * (n + 1) // count] for n in range(count)]
    return [[by_game[starts[n % len(starts)]][0], *part] for n, part in enumerate(parts)]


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


def _at_random(game: Game) -> Iterator[Replay]:
    for seed in range(_EARLIER_GAMES):
        plays = list[Play]()
        with suppress(Exception):  # its faults are not those of the game that is being checked
            style, state = Style(game, Random(seed)), game.start(seed)
            while not state.over and len(plays) < _EARLIER_MOVES:
                plays.append(style.choose(state))
                state = plays[-1].applied(game, state)
        yield Replay(game, seed, tuple(plays), range(0, len(plays) + 1, 10))


def _transcript(replay: Replay) -> list[_Entry]:
    """Play it again, and write out the text that it gives. An exception ends the transcript."""
    game, seed, plays, in_full = replay
    listed = description_of(game).moves.listed[:_FIRST_IDS] if 0 in in_full else ()
    entries = [_Entry(0, "the action with one id", str(action)) for action in listed]
    number = 0 if in_full else len(plays)
    try:
        step = game.opening(seed)
        if not in_full:  # so it has no event of a new kind, and is replayed the quick way
            state = reduce(lambda state, play: play.applied(game, state), plays, step.state)
            return [_Entry(number, "the state", state)]
        for number, play in enumerate((None, *plays)):
            tick()
            step = game.step(step.state, str(play.action), seat=play.by) if play else step
            entries += [_Entry(number, "an event", str(event)) for event in step.all_events]
            if number in in_full:
                texts = _texts(game, step, Random(f"{seed}:{number}"))
                entries += [_Entry(number, *each) for each in texts]
        return [*entries, _Entry(number, "the state", step.state)]
    except Exception as error:
        return [*entries, _Entry(number, "an error", (type(error).__name__,))]


def _texts(game: Game, step: Any, random: Random) -> Iterator[tuple[str, str]]:
    state = step.state
    for seat in (game.to_move(state), random.choice([*range(game.players), None])):
        for event in step.events(seat):
            yield "an event", game.narrate(event)
            yield "an event's JSON", json.dumps(event.to_json())
        view = game.view(state, seat)
        yield from [("the rendering", line) for line in game.render(view).splitlines()]
        yield "the decision", str(view.decision)
        yield "a view's JSON", json.dumps(view.to_json())
    view = game.view(state, game.to_move(state))
    yield from [("a hint", hint) for hint in game.hints(view)]
    tried = attempts(game, state, offered(view.legal_actions), random)
    for action in some(tried, random, _REFUSALS):
        if refusal := game.explain(state, action):
            yield "a refusal", f"{refusal.message} ({refusal.code})"


def _parting(
    ours: Sequence[_Entry], theirs: Sequence[_Entry], where: str
) -> tuple[int, str] | None:
    """After how many moves two transcripts part, and how."""
    for one, other in zip(ours, theirs, strict=False):
        if one != other:
            how = f"the same seed and moves give another game {where}, so its saves would not open"
            if one.what == other.what and isinstance(one.value, str):
                how = f"{one.what} reads {one.value!r}, but {other.value!r} {where}"
            return max(one.moves, other.moves), how
    return None


@contextmanager
def _started(
    jobs: Iterable[tuple[int, Sequence[Replay]]],
) -> Iterator[Iterator[list[list[_Entry]]]]:
    """Start a process for each hash seed and its replays, side by side.

    Each answers with its transcripts, or with none if it cannot load the game.
    """

    def answer(process: "subprocess.Popen[bytes]", path: Path) -> Any:
        while process.poll() is None:
            tick()
            time.sleep(_POLL_EVERY)
        return pickle.loads(path.read_bytes()) if path.exists() else []

    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        started = []
        for number, (hash_seed, replays) in enumerate(jobs):
            path = Path(folder, str(number))
            process = running.enter_context(_start(hash_seed, replays, path))
            running.callback(process.kill)  # it may still be running when the time is up
            started.append((process, path.with_suffix(".answer")))
        yield (answer(*each) for each in started)


def _start(hash_seed: int, replays: Sequence[Replay], path: Path) -> "subprocess.Popen[bytes]":
    # Unpickling a game loads it, so each is pickled apart, to be loaded only in its turn.
    pickled = cache(pickle.dumps)
    path.write_bytes(pickle.dumps([(pickled(r.game), pickle.dumps(r[1:])) for r in replays]))
    # Here the order of sets may be fixed too.
    is_ours = os.environ.get("PYTHONHASHSEED") == str(hash_seed)
    environment = os.environ | {
        _MARK: str(path),
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        "PYTHONHASHSEED": str(hash_seed + 100 * is_ours),
        "TZ": _ZONES[hash_seed % len(_ZONES)],
    }
    command = [sys.executable, "-c", f"from {__name__} import _answer; _answer()"]
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere)


def _answer() -> None:
    """What a new process does."""
    path, load = Path(os.environ[_MARK]), cache(pickle.loads)
    sent = pickle.loads(path.read_bytes())
    answer = [_transcript(Replay(load(game), *pickle.loads(rest))) for game, rest in sent]
    path.with_suffix(".answer").write_bytes(pickle.dumps(answer))
