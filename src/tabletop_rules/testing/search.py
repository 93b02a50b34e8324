"""One run of the suite: which games it plays, and which checks each move gets."""

import math
from collections.abc import Callable, Iterable, Sequence
from random import Random

from tabletop_rules.engine.game import Game
from tabletop_rules.records.plays import Play
from tabletop_rules.testing.checks import When, elsewhere
from tabletop_rules.testing.failing.findings import Finding, checks_for, line, noted, run
from tabletop_rules.testing.play.coverage import Coverage
from tabletop_rules.testing.play.moves import Move, Seed
from tabletop_rules.testing.play.novelty import Novelty
from tabletop_rules.testing.play.setups import facts_of
from tabletop_rules.testing.play.styles import Style
from tabletop_rules.testing.play.tallies import Secrets, Wins
from tabletop_rules.testing.play.transcripts import Line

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


class Search:
    """Plays the set-ups in turn. It raises the first failure, and keeps the first of each note."""

    def __init__(self, setups: Sequence[Game], effort: float, seed: int) -> None:
        self._setups, self._effort, self._seed = setups, effort, seed
        self._novelty = Novelty(math.ceil(_TIMES_EXAMINED * effort))
        self._coverage, self._wins, self._secrets = Coverage(setups), Wins(), Secrets(setups[0])
        self._written_out: set[frozenset[type]] = set()
        self.moves = 0
        self.lines: list[Line] = []
        self.examined: list[Move] = []
        self.notes: dict[str, Finding] = {}

    @property
    def setups_played(self) -> int:
        """How many of the set-ups have had a game."""
        return min(len(self._setups), len(self.lines))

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
            number = len(self.lines)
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
        self.lines.append(Line.of(move, written_out))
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
        if found := elsewhere.first_different(self.lines):
            odd, moves, problem = found
            where = (odd.game, odd.seed, odd.plays[:moves])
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
