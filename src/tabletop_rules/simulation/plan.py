"""What is to be played, the playing of a batch of its games, and the sums that are kept of them."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple, TypeAlias

import attrs

from tabletop_rules.bots import RANDOM
from tabletop_rules.engine.game import Game
from tabletop_rules.errors import SetupError
from tabletop_rules.registry.loading import load_bot
from tabletop_rules.registry.offers import Bot
from tabletop_rules.registry.pickling import packed, unpacked
from tabletop_rules.simulation import measures
from tabletop_rules.simulation.intervals import Moments, Number
from tabletop_rules.simulation.measures import COUNTS, Measures, Values, mean
from tabletop_rules.simulation.playing import Outcome, deal_seed, play, rules_fault
from tabletop_rules.simulation.ratings import Meetings, meetings
from tabletop_rules.simulation.rows import Row, blank_row, row_of
from tabletop_rules.simulation.seating import Seating
from tabletop_rules.simulation.uptake import Sign, signs

Key: TypeAlias = str | tuple[str, int | tuple[int, ...]]
"""A measure's name, or wins or scores with the bot, seat or side that they are counted for."""

TRAINEE: Final = Bot("trained", RANDOM.choose)
"""Stands in the list for the policies of a set-up."""


@attrs.frozen
class Setup:
    """A game, and who plays it."""

    game: Game
    entrants: tuple[str | Bot, ...]
    """The bots as they were asked for. A name is pickled even where its bot cannot be."""
    plugins: tuple[object, ...]
    label: Row = attrs.Factory(dict)
    """The columns that tell its rows from those of other set-ups."""
    bots: tuple[Bot, ...] = attrs.field(init=False)
    seating: Seating = attrs.field()
    policies: Sequence[bytes] = ()
    """One from each run of training, as its file would hold it."""

    @bots.default
    def _load_bots(self) -> tuple[Bot, ...]:
        return tuple(
            load_bot(each, self.game, plugins=self.plugins) if isinstance(each, str) else each
            for each in self.entrants
        )

    @seating.default
    def _seat_the_list(self) -> Seating:
        if len(self.bots) != self.game.players:
            raise SetupError(
                f"{self.game.name} was loaded with players={self.game.players}, so it needs one "
                f"bot for each seat, not {len(self.bots)} in all"
            )
        return Seating.of_list(self.game, [bot.name for bot in self.bots], self.alike)

    def __reduce__(self) -> tuple[Any, ...]:
        entrants, plugins = [[*map(packed, each)] for each in (self.entrants, self.plugins)]
        return _setup, (self.game, entrants, plugins, self.label, self.seating, self.policies)

    def run_of(self, number: int) -> int:
        """The run of training whose policy plays a game. Each gets every seating in turn."""
        return number // self.game.players % len(self.policies)

    def bots_in(self, number: int) -> Sequence[Bot]:
        """The list of bots for a game."""
        return self._by_run[self.run_of(number)] if self.policies else self.bots

    @cached_property
    def _by_run(self) -> list[list[Bot]]:
        from tabletop_rules.learning.policy import player_in

        made = [player_in(each, self.game) for each in self.policies]
        return [[Bot(b.name, each) if b == TRAINEE else b for b in self.bots] for each in made]

    @property
    def alike(self) -> list[list[int]]:
        """The bots' positions in the list, grouped where one bot is listed more than once."""
        firsts = [self.entrants.index(each) for each in self.entrants]
        return [[i for i, first in enumerate(firsts) if first == f] for f in sorted(set(firsts))]

    @property
    def rivals(self) -> list[list[int]]:
        """The groups of ``alike`` that have an edge: none, unless several meet on equal terms."""
        return self.alike if self.alike[1:] and self.seating.is_fair else []

    def facts(self, outcome: Outcome, seated: Sequence[int]) -> object:
        """All that the figures take from the rules in one game."""
        built_in, points = measures.of_game(outcome), measures.points(outcome)
        met = _meetings(outcome, seated) if self.seating.rated else None
        return built_in, points, outcome.winners, outcome.sides, met


def _setup(game: Game, entrants: list[Any], plugins: list[object], *rest: Any) -> Setup:
    bots: Any = tuple(map(unpacked, entrants))
    return Setup(game, bots, tuple(map(unpacked, plugins)), *rest)


@attrs.define
class Tally:
    """The sums of each measure over some games."""

    games: int = 0
    sums: dict[Key, Moments] = attrs.Factory(dict)
    lengths: Counter[int] = attrs.Factory(Counter)
    unfinished: int = 0
    meetings: Counter[Meetings] = attrs.Factory(Counter)
    """In a tournament, how many games had each result."""
    signs: Counter[Sign] = attrs.Factory(Counter)
    """What the bots made of the change from the first set-up that has as many seats."""
    by_run: dict[int, "Tally"] = attrs.Factory(dict)
    """With trained bots, the sums for each run of training."""

    def add(self, games: Sequence[Mapping[Any, Number]], runs: Sequence[int] = ()) -> None:
        """Take in what some games count for, each of which may have the bots of some run."""
        for run in set(runs):
            own = [values for values, each in zip(games, runs, strict=True) if each == run]
            self.by_run.setdefault(run, Tally()).add(own)
        columns = defaultdict(list)
        for values in games:
            for key, value in values.items():
                columns[key].append(value)
        self.merge(Tally(len(games), {key: Moments.of(each) for key, each in columns.items()}))

    def merge(self, other: "Tally") -> None:
        """Take in all the games of another."""
        self.games += other.games
        for key, moments in other.sums.items():
            self.sums[key] = self.sums[key].merged(moments) if key in self.sums else moments
        self.lengths.update(other.lengths)
        self.unfinished += other.unfinished
        self.meetings.update(other.meetings)
        self.signs.update(other.signs)
        for run, part in other.by_run.items():
            self.by_run.setdefault(run, Tally()).merge(part)

    def run_means(self, key: Key) -> list[float]:
        """A measure's mean in each run of training that had it."""
        found = [part.moments(key) for _, part in sorted(self.by_run.items())]
        return [each.mean for each in found if each.size]

    def moments(self, key: Key) -> Moments:
        """The sums of one measure, over the games that it applies to."""
        found = self.sums.get(key, Moments())
        if isinstance(key, str) and key.startswith(COUNTS) and found.size < self.games:
            return found.merged(Moments(self.games - found.size, least=0, most=0))
        return found


class Trace(NamedTuple):
    """One game, for another process to play again."""

    setup: int
    number: int
    seated: list[int]
    moves: list[tuple[str, int]]
    facts: object
    """What the rules made of the moves."""
    measured: Values


class Played(NamedTuple):
    """Some games, played."""

    tallies: list[Tally]
    """One for each set-up. A comparison adds three for its pairs: base, changed and difference."""
    rows: list[Row]
    """Game by game, and within that set-up by set-up."""
    traces: list[Trace]
    seconds: float


@attrs.frozen(eq=False)
class Plan:
    """Tables that play the same seeds."""

    setups: tuple[Setup, ...]
    seed: str
    move_limit: int
    measures: Measures
    events: bool
    rows: bool
    is_paired: bool
    train: dict[str, Any]
    """The budget of a run of training, if there is any."""

    def play(self, numbers: range, traced: int = 0) -> Played:
        """Play the games with these numbers, and keep traces of the first few.

        Until a plan that trains has its policies, the numbers are of runs, and give a row each.
        """
        start, traces = time.perf_counter(), []
        if self.train and not self.setups[0].policies:
            return Played([], [*map(self._trained, numbers)], [], time.perf_counter() - start)
        tallies = [Tally() for _ in range(len(self.setups) + 3 * self.is_paired)]
        counted: list[list[dict[Key, Number]]] = [[] for _ in self.setups]
        rivals, rows, views = [setup.rivals for setup in self.setups], [], len(self.setups) > 1
        blank = blank_row([setup.game for setup in self.setups], self.measures, self.events)
        for number in numbers:
            seed, firsts = deal_seed(self.seed, number), dict[int, Outcome]()
            for at, setup in enumerate(self.setups):
                game, seats = setup.game, setup.seating.seats(setup.game, number, seed)
                seated = _seated(seats)
                bots = [setup.bots_in(number)[bot] for bot in seated]
                outcome = play(game, bots, seed, self.move_limit, events=self.events, views=views)
                values = self._values(outcome, number)
                if (first := firsts.setdefault(game.players, outcome)) is not outcome:
                    tallies[at].signs.update(signs(first, outcome))
                if number in numbers[:traced]:
                    moves = [(str(move), seat) for move, seat in outcome.moves]
                    facts = setup.facts(outcome, seated)
                    traces.append(Trace(at, number, seated, moves, facts, dict(values)))
                if self.rows:
                    rows.append(setup.label | row_of(blank, number, outcome, values))
                if setup.seating.rated:
                    tallies[at].meetings[_meetings(outcome, seated)] += 1
                elif rivals[at]:
                    values |= _edges(outcome, seats, rivals[at])
                counted[at].append(dict([*values.items(), *_standings(outcome, seats)]))
                tallies[at].lengths[len(outcome.moves)] += 1
                tallies[at].unfinished += not outcome.state.over
        runs = [[*map(each.run_of, numbers if self.train else ())] for each in self.setups]
        if self.is_paired:
            counted += _paired(*counted)
            runs += [runs[0]] * 3
        for tally, games, of_games in zip(tallies, counted, runs, strict=True):
            tally.add(games, of_games)
        return Played(tallies, rows, traces, time.perf_counter() - start)

    def _trained(self, number: int) -> Row:
        from tabletop_rules.learning import train

        game, seed = self.setups[number % len(self.setups)].game, deal_seed(self.seed, ~number)
        return {"policy": train(game, seed=seed, **self.train).choose.data}

    def _values(self, outcome: Outcome, number: int) -> Values:
        values = measures.of_game(outcome)
        for name in self.measures:
            values.pop(name, None)
        if self.measures and outcome.state.over:
            values |= measures.of_caller(self.measures, outcome, number)
        return values


def _seated(seats: Mapping[int, Sequence[int]]) -> list[int]:
    """The bot in each seat, by its position in the list."""
    bots = {seat: bot for bot, own in seats.items() for seat in own}
    return [bots[seat] for seat in sorted(bots)]


def _edges(
    outcome: Outcome, seats: Mapping[int, Sequence[int]], rivals: Sequence[Sequence[int]]
) -> Values:
    shares = measures.shares(outcome)
    won = {bot: mean([shares[seat] for seat in own]) for bot, own in seats.items()}
    even = mean([*won.values()])
    return {f"edge:{bots[0]}": mean([won[bot] for bot in bots]) - even for bots in rivals}


def _standings(
    outcome: Outcome, by_bot: Mapping[int, Sequence[int]]
) -> Iterator[tuple[Key, Number]]:
    kinds = {"wins": measures.shares(outcome), "score": measures.points(outcome)}
    for what, values in kinds.items():
        yield from [((f"seat {what}", seat), value) for seat, value in enumerate(values)]
        for bot, seats in by_bot.items():
            yield (f"bot {what}", bot), mean([values[seat] for seat in seats])
        for side in outcome.sides or ():
            yield (f"side {what}", side), mean([values[seat] for seat in side])


def _meetings(outcome: Outcome, seated: Sequence[int]) -> Meetings:
    """As for a search, payoffs decide and then scores. An unfinished game is a draw."""
    game, state, scores = outcome.game, outcome.state, outcome.standings[-1]
    try:
        payoffs, sides = game.payoffs(state), game.teams(state)
    except Exception as error:
        raise rules_fault(error, "at the end", game, outcome.seed, outcome.moves) from error
    sign = (-1 if game.rules.low_score_wins else 1) if state.over else 0
    merits = [(paid, sign * score) for paid, score in zip(payoffs, scores, strict=True)]
    return meetings(seated, sides, merits)


def _paired(base: Sequence[dict[Key, Number]], changed: Sequence[dict[Key, Number]]) -> list[Any]:
    """Each measure over the pairs in which both games have it."""
    olds, news, differences = [], [], []
    for old, new in zip(base, changed, strict=True):
        either = [key for key in old | new if isinstance(key, str)]
        names = [n for n in either if (n in old and n in new) or n.startswith(COUNTS)]
        olds.append({name: old.get(name, 0) for name in names})
        news.append({name: new.get(name, 0) for name in names})
        differences.append({name: new.get(name, 0) - old.get(name, 0) for name in names})
    return [olds, news, differences]
