"""A game comes out the same in another process, where sets have another order."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence

from tabletop_rules.testing.checks.replay import is_portable
from tabletop_rules.testing.errors import Broken
from tabletop_rules.testing.play.moves import Move

PROBLEM = (
    "the same seed and moves give another game in another process, so its saves would not open: "
    "sort a set before you go through it, and do not use hash or id"
)

# A plugin that runs the suite as it is imported must not start one process after another.
_MARK = "TABLETOP_RULES_REPLAYING"
_ANSWER = "differs:"


def same_in_another_process(move: Move) -> None:
    """The line of play that ends in this move is the same there."""
    if first_different([move]):
        raise Broken(PROBLEM)


def first_different(last_moves: Sequence[Move]) -> Move | None:
    """The first line of play that ends otherwise in a new process, if one can load the game."""
    if _MARK in os.environ or not is_portable(last_moves[0].game):
        return None
    lines = [
        (m.game, m.seed, [(str(p.action), p.by) for p in m.plays], m.state) for m in last_moves
    ]
    environment = os.environ | {
        _MARK: "1",
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        "PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1",
    }
    done = subprocess.run(
        [sys.executable, "-c", f"from {__name__} import _replay; _replay()"],
        input=pickle.dumps(lines),
        env=environment,
        capture_output=True,
    )
    _, found, number = done.stdout.decode(errors="replace").rpartition(_ANSWER)
    return last_moves[int(number.split()[0])] if found else None


def _replay() -> None:
    for number, (game, seed, actions, expected) in enumerate(pickle.load(sys.stdin.buffer)):
        try:
            state = game.start(seed)
            for action, seat in actions:
                state = game.apply(state, action, seat=seat)
        except Exception:
            state = None
        if state != expected:
            print(_ANSWER, number)
            return
