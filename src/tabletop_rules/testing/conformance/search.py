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
from tabletop_rules.testing.conformance.checks import Finding, When, checks_for, line, noted, run
from tabletop_rules.testing.conformance.moves import Move, Seed
from tabletop_rules.testing.conformance.processes import Replay, first_different
from tabletop_rules.testing.conformance.samples import Secrets
from tabletop_rules.testing.conformance.setups import facts_of
from tabletop_rules.testing.conformance.states import Wins
from tabletop_rules.testing.conformance.styles import Style

_MOVES = 8_000
_LONGEST_GAME = 1_000
_TIMES_EXAMINED = 2
_WRITTEN_OUT_EVERY = 5
_PLAYED_OUT = 60

THOROUGH = checks_for(When.EVERY_MOVE, When.UNUSUAL_MOVE)
_QUICK = checks_for(When.EVERY_MOVE)
_AT_THE_END = checks_for(When.LAST_MOVE)
_AFTERWARDS = checks_for(When.AFTERWARDS)
(_ELSEWHERE,) = checks_for(When.ONCE)
_EVERY_SO_OFTEN = 200
_FREE_AT_FIRST = 100
_ONE_MORE_EVERY = 50


class Search:
    """Plays the set-ups in turn. It raises the first failure, and keeps the first of each note."""

    def __init__(self, setups: Sequence[Game], effort: float, seed: int) -> None:
        self._setups, self._effort, self._seed = setups, effort, seed
        self._novelty = Novelty(math.ceil(_TIMES_EXAMINED * effort))
        self._coverage, self._wins, self._secrets = Coverage(setups), Wins(), Secrets(setups[0])
        self._written_out: set[frozenset[type]] = set()
        self.moves = 0
        self.games: list[Replay] = []
        self.examined: list[Move] = []
        self.notes: dict[str, Finding] = {}

    @property
    def setups_played(self) -> int:
        """How many of the set-ups have had a game."""
        return min(len(self._setups), len(self.games))

    @property
    def never_seen(self) -> tuple[str, ...]:
        """What is declared and has not come up."""
        return self._coverage.missing()

    def run(self, progress: Callable[[float], object]) -> None:
        """Search until the effort is spent."""
        setups, done = self._setups, 0.0
        each_value = _covering_each_value(setups)
        fewest = max(each_value, len(setups) * min(self._effort, 1))
        while done < 1:
            number = len(self.games)
            game, random = setups[number % len(setups)], Random(f"{self._seed}:{number + 1}")
            style = Style.numbered(game, number, random)
            last = self._play(game, random.randrange(10**6), style)
            if number < each_value or not last.state.over:
                run(last, _AT_THE_END)
            # A game counts for a move too, since one may be over as soon as it is set up.
            played = (self.moves + number + 1) / (_MOVES * self._effort)
            progress(done := min(played, (number + 1) / fewest, 1.0))
        self._finish()

    def _play(self, game: Game, seed: Seed, style: Style) -> Move:
        def choose(move: Move) -> Play | None:
            stop = move.state.over or len(move.plays) == _LONGEST_GAME
            return None if stop else style.choose(move.state)

        written_out = set()
        for move in line(game, seed, choose):
            self._keep(run(move, _QUICK))
            self._coverage.note(move)
            if is_examined := self._novelty.wants(move):
                self._keep(run(move, THOROUGH))
                self.examined.append(move)
                if self._is_worth_writing_out(move):
                    written_out.add(len(move.plays))
            self._secrets.add(move, is_examined)
        self._wins.add(move)
        self.games.append(Replay(game, seed, move.plays, written_out))
        self.moves += len(move.plays)
        return move

    def _is_worth_writing_out(self, move: Move) -> bool:
        """All its text is compared with another process's if it is of a new kind, or by turns."""
        kind = frozenset(map(type, (*move.step.all_events, *move.state.agenda[:1])))
        is_new = kind not in self._written_out
        self._written_out.add(kind)
        return is_new or len(self.examined) % _WRITTEN_OUT_EVERY == 0

    def _finish(self) -> None:
        """The checks that would only blur a fault which real play shows as well."""
        unfinished = [move for move in self.examined if not move.state.over]
        count = min(len(unfinished), math.ceil(_PLAYED_OUT * self._effort))
        for move in Random(self._seed).sample(unfinished, count):
            run(move, _AFTERWARDS)
        if found := first_different(self.games):
            odd, problem = found
            where = (odd.game, odd.seed, odd.plays)
            raise Finding(_ELSEWHERE.name, problem, None, *where, _ELSEWHERE)
        notes = [*self._wins.notes(), *self._secrets.notes()]
        self._keep(noted(notes, self._setups[0], self._seed, (), None))

    def _keep(self, notes: Iterable[Finding]) -> None:
        for note in notes:
            self.notes.setdefault(note.name, note)


def _covering_each_value(setups: Sequence[Game]) -> int:
    """How many of the set-ups it takes to have each number of seats and each option's value."""
    firsts: dict[tuple[str, str], int] = {
        (name, repr(value)): number
        for number, game in reversed([*enumerate(setups, 1)])
        for name, value in facts_of(game).items()
    }
    return max(firsts.values())


class Novelty:
    """Remembers the situations that have been examined."""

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


class Coverage:
    """Ticks off verbs, decisions and events. One that never comes is often not wired in."""

    def __init__(self, setups: Sequence[Game]) -> None:
        parts = [part for _, part in description_of(setups[0]).stack.owners()]
        self._waiting: dict[object, str] = {
            **{
                verb: f"the move {verb}"
                for game in setups
                for verb in description_of(game).moves.verbs
            },
            **{cls: f"the decision {cls.kind}" for part in parts for cls in part.decisions},
            **{cls: f"the event {cls.kind}" for part in parts for cls in part.events},
        }

    def note(self, move: Move) -> None:
        """Tick off what this move was, emitted and led to."""
        verbs = [play.action.verb for play in move.plays[-1:]]
        asked = [each for head in move.state.agenda[:1] for each in (head, *members(head))]
        for seen in (*verbs, *map(type, (*move.step.all_events, *asked))):
            self._waiting.pop(seen, None)

    def missing(self) -> tuple[str, ...]:
        """What has not come up, in words."""
        return tuple(self._waiting.values())
