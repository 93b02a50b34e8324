"""Notes that rest on many games: nobody wins, or a resampler's values are not those of play."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.testing.errors import Note
from tabletop_rules.testing.play.moves import Move

_FEWEST_GAMES = 10
_FEWEST_VALUES = 20
_SAMPLES = 3
_OFTEN = 0.04
"""The share of one side's values that the other side must lack."""

Kind = tuple[str, int | None]
"""A field's name, and the number of seats where its entries are taken together."""


class Wins:
    """Counts the games that have set a winner apart."""

    def __init__(self) -> None:
        self._finished = self._decided = 0

    def add(self, last: Move) -> None:
        """Count a game by its last move."""
        game, state = last.game, last.state
        if state.over:
            winners = len(game.winners(state))
            self._finished += 1
            self._decided += 0 < winners < game.players + (len(game.teams(state)) == 1)

    def notes(self) -> Iterator[Note]:
        """A note if none has."""
        if self._finished >= _FEWEST_GAMES and not self._decided:
            text = f"in each of {self._finished} games, nobody won, or all seats did"
            yield Note("no-winner", text)


class Secrets:
    """The values that play and samples give to each field with a resampler."""

    def __init__(self, game: Game) -> None:
        self._fields = [field for field in description_of(game).fields if field.visibility.resample]
        self._games: defaultdict[Kind, dict[Hashable, set[object]]] = defaultdict(dict)
        self._true: defaultdict[Kind, Counter[Hashable]] = defaultdict(Counter)
        self._drawn: defaultdict[Kind, Counter[Hashable]] = defaultdict(Counter)

    def add(self, move: Move, is_examined: bool) -> None:
        """Note the true values after a move, and those of some samples if it is examined."""
        game, state = move.game, move.state
        for kind, value in self._values(game, state):
            self._games[kind].setdefault(value, set()).add(move.seed)
        if self._fields and is_examined and not state.over:
            random = move.random()
            view = game.view(state, random.choice([*range(game.players), None]))
            for _ in range(_SAMPLES):
                sample = game.sample(view, random.getrandbits(32))
                for tally, source in ((self._true, state), (self._drawn, sample)):
                    for kind, value in self._values(game, source):
                        tally[kind][value] += 1

    def _values(self, game: Game, state: Any) -> Iterator[tuple[Kind, Hashable]]:
        for field in self._fields:
            entries = [*_entries(field.read(state))]
            yield from [((field.name, None), entry) for entry in entries]
            if entries[1:]:
                yield (field.name, game.players), tuple(sorted(entries, key=repr))

    def notes(self) -> Iterator[Note]:
        """A note for each field whose values differ by more than chance would explain."""
        for kind, drawn in self._drawn.items():
            name, played = kind[0], Counter({v: len(s) for v, s in self._games[kind].items()})
            if (value := _stranger(drawn, played)) is not _NONE:
                text = f"the resampler of {name} gives {value!r}, which play never did"
                yield Note(f"resampler:{name}", text)
            elif (value := _stranger(self._true[kind], drawn)) is not _NONE:
                text = f"play gives {name} the value {value!r}, which its resampler never did"
                yield Note(f"resampler:{name}", text)


_NONE = object()


def _entries(value: Any) -> Iterator[Hashable]:
    if isinstance(value, tuple):
        for each in value:
            yield from _entries(each)
    else:
        yield value


def _stranger(given: Counter[Any], known: Counter[Any]) -> object:
    """The commonest value given that is not known, if such values are too many to be rare ones."""
    if known.total() < _FEWEST_VALUES:
        return _NONE
    strange = Counter({value: count for value, count in given.items() if value not in known})
    # The values that were seen once or twice tell how likely one is that was not seen at all.
    unseen = (1 + sum([count for count in known.values() if count < 3])) / known.total()
    if all(type(value) in (int, float) for value in (*given, *known)) and unseen > _OFTEN:
        margin = (max(known) - min(known)) / 2
        low, high = min(known) - margin, max(known) + margin
        strange, unseen = Counter({v: n for v, n in strange.items() if not low <= v <= high}), 0
    is_often = strange.total() > given.total() * (_OFTEN + 3 * unseen)
    return strange.most_common(1)[0][0] if is_often else _NONE
