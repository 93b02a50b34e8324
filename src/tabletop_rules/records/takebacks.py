"""Whether a move can be taken back without asking the other players."""

import time
from collections.abc import Container
from itertools import islice
from typing import Final

from tabletop_rules.engine.game import Game
from tabletop_rules.engine.step import Step
from tabletop_rules.errors import Refusal
from tabletop_rules.records.match import Match
from tabletop_rules.text import Text

_SAMPLES: Final = 32
_MOST_TRIED: Final = 100
_MOST_SECONDS: Final = 3
"""Of processor time. A move that has not been cleared by then counts as showing a secret."""

_CHANCE: Final = Refusal("used-chance", "the move involved chance")
_SAW: Final = Refusal("saw-secret", "the move showed its player something that was hidden")
_SHOWED: Final = Refusal("showed-secret", "the move showed others something that was hidden")
_ANSWERED: Final = Refusal("answered", "someone has moved since")
LATE: Final = Refusal("out-of-time", "the time for the move had run out")
OBJECTIONS: Final = {each.code: each for each in (_CHANCE, _SAW, _SHOWED, _ANSWERED, LATE)}


def before_last_move(match: Match, seats: Container[int | None]) -> Match | None:
    """The position in which one of these seats last moved."""
    while match.move_count:
        seat, match = match._last_seat(), match.undo()
        if seat in seats:
            return match
    return None


def objection(match: Match, earlier: Match) -> Refusal | None:
    """Why the others must agree before the move that was made in ``earlier`` is taken back.

    A later move that its player could not notice is no reason: to ask would give that away.
    """
    game, moved = match.game, match.at(earlier.move_count + 1)
    seat, end = moved._last_seat(), time.thread_time() + _MOST_SECONDS
    if moved.state.chance != earlier.state.chance:
        return _CHANCE
    if _learns(seat, earlier, moved, end):
        return _SAW
    if any(_learns(s, earlier, moved, end) for s in (None, *game.rules.seats) if s != seat):
        return _SHOWED
    has_changed = game.view(match.state, seat) != game.view(moved.state, seat)
    return _ANSWERED if has_changed or match.events(seat, moved.move_count) else None


def request_text(seat: int, reason: Refusal) -> Text:
    """What the others are told."""
    return Text("Seat {seat} asks to take a move back, though {reason}.", seat=seat, reason=reason)


def _learns(reader: int | None, before: Match, after: Match, end: float) -> bool:
    """Whether a move rules out a state that the reader had thought possible.

    Looking for new cards in its view would miss an answer such as "go fish", or a shot that misses.
    """
    game, seat, action = before.game, after._last_seat(), after.actions[-1]
    view, seen = game.view(before.state, reader), _seen(game, after._step, reader)
    if reader != seat and seen == (view.to_json(), ()):
        return False
    try:
        for seed in range(_SAMPLES):
            state = game.sample(view, seed)
            legal = game.legal_actions(state, seat=seat)
            # The others may not have seen which move it was.
            tried = [action] * (action in legal) + [*islice(legal, _MOST_TRIED * (reader != seat))]
            outcomes = (_seen(game, game.step(state, each, seat=seat), reader) for each in tried)
            if seen not in outcomes or time.thread_time() > end:
                return True
    except Exception:  # a game that cannot be sampled may have shown anything
        return True
    return False


def _seen(game: Game, step: Step, reader: int | None) -> tuple[object, object]:
    return game.view(step.state, reader).to_json(), step.events(reader)
