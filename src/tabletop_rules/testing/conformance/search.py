"""One run of the suite: which games it plays, and which checks each move gets."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import Any

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.groups import members
from tabletop_rules.testing.conformance.checks import (
    Finding,
    When,
    checks_for,
    moves_of,
    noted,
    run,
)
from tabletop_rules.testing.conformance.moves import Move, Seed
from tabletop_rules.testing.conformance.processes import Replay, first_different
from tabletop_rules.testing.conformance.samples import Resampled
from tabletop_rules.testing.conformance.setups import facts_of
from tabletop_rules.testing.conformance.states import somebody_wins
from tabletop_rules.testing.conformance.styles import Style

_MOVES = 8_000
_LONGEST_GAME = 1_000
_TIMES_EXAMINED = 2
_IN_FULL_EVERY = 5
_PLAYED_OUT = 60

THOROUGH = checks_for(When.EVERY_MOVE, When.UNUSUAL_MOVE)
_QUICK = checks_for(When.EVERY_MOVE)
_AT_THE_END = checks_for(When.LAST_MOVE)
_AFTERWARDS = checks_for(When.AFTERWARDS)
(_ELSEWHERE,) = checks_for(When.ONCE)
_EVERY_SO_OFTEN = 200
_FREE_AT_FIRST = 100
_ONE_MORE_EVERY = 50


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
    """The declared verbs, decisions and events that never occurred, and so were not checked."""
    notes: tuple[str, ...] = ()
    """Warnings: what may be a bug or may be intended. Each reads ``name: example``."""


class Search:
    """Plays the set-ups in turn. It raises the first failure, and keeps the first of each note."""

    def __init__(self, setups: Sequence[Game], effort: float, seed: int) -> None:
        self._setups, self._effort, self._seed = setups, effort, seed
        self._novelty = _Novelty(math.ceil(_TIMES_EXAMINED * effort))
        self._resampled = Resampled(setups[0])
        self._never_seen = _declared(setups)
        self._kinds_in_full: set[frozenset[type]] = set()
        self._examined: list[Move] = []
        self._replays: list[Replay] = []
        self.notes: dict[str, Finding] = {}

    def run(self, progress: Callable[[float], object]) -> Report:
        """Search until the effort is spent. The report lacks the notes."""
        setups, lasts, moves, done = self._setups, list[Move](), 0, 0.0
        each_value = _covering_each_value(setups)
        fewest = max(each_value, len(setups) * min(self._effort, 1))
        while done < 1:
            number = len(lasts)
            game, random = setups[number % len(setups)], Random(f"{self._seed}:{number + 1}")
            style = Style.numbered(game, number, random)
            lasts.append(last := self._play(game, random.randrange(10**6), style))
            if number < each_value or not last.state.over:
                run(last, _AT_THE_END)
            moves += len(last.plays)
            # A game counts for a move too, since one may be over as soon as it is set up.
            played = (moves + len(lasts)) / (_MOVES * self._effort)
            progress(done := min(played, len(lasts) / fewest, 1.0))
        self._finish(lasts)
        counts = (min(len(setups), len(lasts)), len(lasts), moves, len(self._examined))
        return Report(*counts, tuple(self._never_seen.values()))

    def _play(self, game: Game, seed: Seed, style: Style) -> Move:
        def choose(move: Move) -> Play | None:
            stop = move.state.over or len(move.plays) == _LONGEST_GAME
            return None if stop else style.choose(move.state)

        in_full = set()
        for move in moves_of(game, seed, choose):
            self._keep(run(move, _QUICK))
            for seen in _came_up(move):
                self._never_seen.pop(seen, None)
            if is_examined := self._novelty.wants(move):
                self._keep(run(move, THOROUGH))
                self._examined.append(move)
                if self._is_compared_in_full(move):
                    in_full.add(len(move.plays))
            self._resampled.add(move, is_examined)
        self._replays.append(Replay(game, seed, move.plays, in_full))
        return move

    def _is_compared_in_full(self, move: Move) -> bool:
        """All its text is compared with another process's if it is of a new kind, or by turns."""
        kind = frozenset(map(type, (*move.step.all_events, *move.state.agenda[:1])))
        is_new = kind not in self._kinds_in_full
        self._kinds_in_full.add(kind)
        return is_new or len(self._examined) % _IN_FULL_EVERY == 0

    def _finish(self, lasts: Sequence[Move]) -> None:
        """The checks that would only blur a fault which real play shows as well."""
        unfinished = [move for move in self._examined if not move.state.over]
        count = min(len(unfinished), math.ceil(_PLAYED_OUT * self._effort))
        for move in Random(self._seed).sample(unfinished, count):
            run(move, _AFTERWARDS)
        if found := first_different(self._replays):
            odd, problem = found
            where = (odd.game, odd.seed, odd.plays)
            raise Finding(_ELSEWHERE.name, problem, None, *where, _ELSEWHERE)
        notes = [*somebody_wins(lasts), *self._resampled.notes()]
        self._keep(noted(notes, self._setups[0], self._seed, (), None))

    def _keep(self, notes: Iterable[Finding]) -> None:
        for note in notes:
            self.notes.setdefault(note.name, note)


def _declared(setups: Sequence[Game]) -> dict[object, str]:
    """The verbs, decisions and events, in words. One that never comes up is often not wired in."""
    first = description_of(setups[0])
    verbs = [verb for game in setups for verb in description_of(game).moves.verbs]
    return {
        **{verb: f"the move {verb}" for verb in verbs},
        **{cls: f"the decision {cls.kind}" for cls in first.decisions},
        **{cls: f"the event {cls.kind}" for cls, listed in first.events.items() if listed},
    }


def _came_up(move: Move) -> list[object]:
    """What this move was, emitted and led to."""
    verbs = [play.action.verb for play in move.plays[-1:]]
    asked = [each for head in move.state.agenda[:1] for each in (head, *members(head))]
    return [*verbs, *map(type, (*move.step.all_events, *asked))]


def _covering_each_value(setups: Sequence[Game]) -> int:
    """How many of the set-ups it takes to have each number of seats and each option's value."""
    firsts: dict[tuple[str, str], int] = {
        (name, repr(value)): number
        for number, game in reversed([*enumerate(setups, 1)])
        for name, value in facts_of(game).items()
    }
    return max(firsts.values())


class _Novelty:
    """Picks the moves that get the costly checks: those unlike the moves that have had them."""

    def __init__(self, times: int) -> None:
        """Each situation is examined this many times."""
        self._examined = 0
        self._times = times
        self._moves = 0
        self._seen: Counter[Hashable] = Counter()

    def wants(self, move: Move) -> bool:
        """Whether to examine this move. If so, its situations count as seen."""
        self._moves += 1
        # In a game with thousands of actions nearly every move is new.
        if self._examined > _FREE_AT_FIRST * self._times + self._moves // _ONE_MORE_EVERY:
            return False
        situations, details = set(_situations(move)), list(_details(move))
        rarest = min([self._seen[each] for each in (*situations, *details)])
        if rarest >= self._times and self._moves % _EVERY_SO_OFTEN:
            return False
        # There are many details and most make no difference, so each gets half the visits.
        self._seen.update([*situations, *details, *details])
        self._examined += 1
        return True


def _situations(move: Move) -> Iterator[Hashable]:
    game, state, events = move.game, move.state, move.step.all_events
    verb = move.plays[-1].action.verb if move.plays else None
    yield verb, frozenset(map(type, events)), tuple(map(type, state.agenda[:1]))
    yield frozenset([each.verb for each in game.legal_actions(state)])
    for trait in traits(game, state):
        yield verb, trait


def _details(move: Move) -> Iterator[Hashable]:
    yield move.plays[-1:]
    yield id(move.game), tuple([play.action.verb for play in move.plays[-1:]])
    for event in move.step.all_events:
        for value in attrs.astuple(event, recurse=False):
            if isinstance(value, Card):
                yield event.kind, value


def traits(game: Game, state: Any) -> set[Hashable]:
    """What a position is like, field by field: whether a pile is empty, or a flag is set."""
    return {
        (at, _roughly(field.read(state))) for at, field in enumerate(description_of(game).fields)
    }


def _roughly(value: Any) -> Hashable:
    if isinstance(value, Place) and value._known:
        return "known", min(len(value), 2)
    if isinstance(value, Place | Purse | frozenset):
        return min(len(value), 2)
    if isinstance(value, tuple):
        return frozenset(map(_roughly, value))
    return bool(value) if isinstance(value, int) else value is None
