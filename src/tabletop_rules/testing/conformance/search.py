"""One run of the suite: which games it plays, and which checks each move gets."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Place
from tabletop_rules.components.tokens import Purse
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.rules.agenda import Question
from tabletop_rules.rules.events import Said
from tabletop_rules.rules.groups import members
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.testing.conformance import checks
from tabletop_rules.testing.conformance.checks import Finding, moves_of, noted, run
from tabletop_rules.testing.conformance.clock import Clock, tick
from tabletop_rules.testing.conformance.moves import Move, Seed
from tabletop_rules.testing.conformance.processes import Replay, first_different
from tabletop_rules.testing.conformance.samples import Resampled
from tabletop_rules.testing.conformance.setups import facts_of
from tabletop_rules.testing.conformance.states import somebody_wins
from tabletop_rules.testing.conformance.strays import Strays
from tabletop_rules.testing.conformance.styles import Style

_MOVES = 8_000
_LONGEST_GAME = 1_000
_TIMES_EXAMINED = 2
_IN_FULL_EVERY = 5
_PLAYED_OUT = 60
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
    cut_short: tuple[str, ...] = ()
    """The stages that ran out of time. With any, the same seed may give another result."""


class Search:
    """Plays the set-ups in turn. It raises the first failure, and keeps the first of each note."""

    def __init__(self, setups: Sequence[Game], effort: float, seed: int) -> None:
        self._setups, self._effort, self._seed = setups, effort, seed
        self._novelty = _Novelty(math.ceil(_TIMES_EXAMINED * effort))
        self._resampled = Resampled(setups[0])
        self._strays = Strays()
        self._never_seen = _declared(setups)
        self._kinds_in_full: set[frozenset[Hashable]] = set()
        self._examined: list[Move] = []
        self._lasts: list[Move] = []
        self._replays: list[Replay] = []
        self.notes: dict[str, Finding] = {}

    def run(self, clock: Clock) -> Report:
        """Search until the effort or the time is spent. The report lacks the notes."""
        setups, lasts = self._setups, self._lasts
        with clock.stage("playing games", 0.7):
            self._play_games()
        with clock.stage("playing long games to their end", 0.8):
            for last in [last for last in lasts if not last.state.over]:
                run(last, checks.AT_THE_END)
        # The other checks would only blur a fault which real play shows as well.
        with clock.stage("trying samples", 0.9):
            self._try_samples()
        with clock.stage("replaying in other processes", 1.0):
            if self._replays and (found := first_different(self._replays)):
                odd, problem = found
                raise Finding("replay", problem, odd.game, odd.seed, odd.plays, checks.ELSEWHERE)
        notes = [*somebody_wins(lasts), *self._resampled.notes()]
        self._keep(noted(notes, setups[0], self._seed, (), None))
        moves = sum([len(last.plays) for last in lasts])
        counts = (min(len(setups), len(lasts)), len(lasts), moves, len(self._examined))
        return Report(*counts, tuple(self._never_seen.values()), (), tuple(clock.cut_short))

    def _play_games(self) -> None:
        setups, lasts, moves, done = self._setups, self._lasts, 0, 0.0
        each_value = _covering_each_value(setups)
        fewest = max(each_value, len(setups) * min(self._effort, 1))
        while done < 1:
            number = len(lasts)
            game, random = setups[number % len(setups)], Random(f"{self._seed}:{number + 1}")
            style = Style.numbered(game, number, random)
            for move in self._play(game, random.randrange(10**6), style):
                lasts[number:] = [move]
                # A game counts for a move too, since one may be over as soon as it is set up.
                moves += 1
                tick(done := min(moves / (_MOVES * self._effort), len(lasts) / fewest, 1.0))
            if number < each_value and move.state.over:
                run(move, checks.AT_THE_END)

    def _play(self, game: Game, seed: Seed, style: Style) -> Iterator[Move]:
        in_full = set()
        for move in moves_of(game, seed, style.until(_LONGEST_GAME)):
            self._keep(run(move, checks.QUICK))
            for seen in _came_up(move):
                self._never_seen.pop(seen, None)
            if is_examined := self._novelty.wants(move):
                self._keep(run(move, checks.THOROUGH))
                self._examined.append(move)
                if self._is_compared_in_full(move):
                    in_full.add(len(move.plays))
            self._resampled.add(move, is_examined)
            self._strays.add(move, is_examined)
            yield move
        self._replays.append(Replay(game, seed, move.plays, in_full))

    def _is_compared_in_full(self, move: Move) -> bool:
        """All its text is compared with another process's if it is of a new kind, or by turns."""
        kind = frozenset(map(_kind, (*move.step.all_events, *move.state.agenda[:1])))
        is_new = kind not in self._kinds_in_full
        self._kinds_in_full.add(kind)
        return is_new or len(self._examined) % _IN_FULL_EVERY == 0

    def _try_samples(self) -> None:
        self._strays.check()
        unfinished = [move for move in self._examined if not move.state.over]
        count = min(len(unfinished), math.ceil(_PLAYED_OUT * self._effort))
        for number, move in enumerate(Random(self._seed).sample(unfinished, count)):
            tick(number / count)
            run(move, [checks.AFTERWARDS])

    def _keep(self, notes: Iterable[Finding]) -> None:
        for note in notes:
            self.notes.setdefault(note.name, note)


def _declared(setups: Sequence[Game]) -> dict[object, str]:
    """The verbs, decisions and events, in words. One that never comes up is often not wired in."""
    first = description_of(setups[0])
    # Each decision that is written as methods has its own for a verb.
    verbs: dict[tuple[str, Any], None] = {}
    for table in [description_of(game).moves for game in setups]:
        takers = {None: {*table.performers, *table.out_of_turn}, **table.decisions}
        for each, cls in product(table.positions, takers):
            if each in takers[cls]:
                verbs[each.verb, cls if cls in table.answers else None] = None
    uses = Counter([verb for verb, _ in verbs])
    return {
        **{
            (verb, cls): f"the move {verb}"
            + (f" of the decision {cls.kind}" if cls and uses[verb] > 1 else "")
            for verb, cls in verbs
        },
        **{cls: f"the decision {cls.kind}" for cls in first.decisions},
        **{cls: f"the event {cls.kind}" for cls, listed in first.events.items() if listed},
    }


def _came_up(move: Move) -> list[object]:
    """What this move was, emitted and led to."""
    asked = [each for head in move.state.agenda[:1] for each in (head, *members(head))]
    found: list[object] = [*map(type, (*move.step.all_events, *asked))]
    for play in move.plays[-1:]:
        heads = [each for head in move.before.agenda[:1] for each in members(head) or [head]]
        own = [type(e) for e in heads if isinstance(e, Question) and e.seat == move.mover]
        found.append((play.action.verb, own[0] if own else None))
    return found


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
    yield verb, frozenset(map(_kind, events)), tuple(map(_kind, state.agenda[:1]))
    yield frozenset([each.verb for each in offered(game.legal_actions(state))])
    for trait in traits(game, state):
        yield verb, trait


def _details(move: Move) -> Iterator[Hashable]:
    yield move.plays[-1:]
    yield id(move.game), tuple([play.action.verb for play in move.plays[-1:]])
    for event in move.step.all_events:
        facts = event.facts.values() if type(event) is Said else attrs.astuple(event, recurse=False)
        yield from [(_kind(event), value) for value in facts if isinstance(value, Card)]


def _kind(value: object) -> Hashable:
    """What tells one kind of event or decision from another."""
    return value.template if type(value) is Said else (type(value), *map(type, members(value)[:1]))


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
