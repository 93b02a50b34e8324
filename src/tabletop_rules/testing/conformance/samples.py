"""Samples are fit for a bot to search."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from tabletop_rules.description.fields import Field
from tabletop_rules.engine.game import Game, description_of, sampler_of
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.views import View
from tabletop_rules.shapes.places import unmarked
from tabletop_rules.testing.conformance.deals import gaps_of, resampled
from tabletop_rules.testing.conformance.moves import Broken, Move, Note, raised, who
from tabletop_rules.testing.conformance.styles import played_out

_SEEDS = 2
_PATIENCE = 1_000
_IN_A_STYLE = 60

ASK_EVERYONE = (
    "Ask each seat that might react, whatever it holds, in a Window, or offer the move in the "
    "rule out_of_turn"
)
HOW_TO_LIMIT = (
    "move and shuffle the cards with move_cards and shuffle_cards, annotate a field with the class "
    "of its cards, or say in the rule may_lie where cards cannot be"
)
_FIXED_DEAL = (
    "Others do not see which cards are moved by name from a hidden pile. If all know such a deal, "
    "pass seen_by=[*self.seats, None] to move_cards, or deal with "
    'shuffle_cards(state, ("hands", seat), tr.Deck([...]))'
)
_FEWEST_VALUES = 20
_DRAWN = 3
_OFTEN = 0.04
"""The share of one side's values that the other side must lack."""

_Kind = tuple[str, int | None]
"""A field's name, and the number of seats where its entries are taken together."""


def truth_is_allowed(move: Move) -> None:
    """A seat's samples can deal the cards as they truly lie. The seats take turns."""
    game, state = move.game, move.state
    if (sampler_of(game).may_lie or state._trail) and not state.over:
        seat = [*range(game.players), None][len(move.plays) % (game.players + 1)]
        gaps_of(game, game.view(state, seat), state)


def samples_play_out(move: Move) -> None:
    """Random play from a sample comes to an end, with no exception and no broken invariant."""
    game, random = move.game, move.random()
    if move.state.over:
        return
    seat = random.choice([game.to_move(move.state), *move.observers()])
    sample, number = game.sample(game.view(move.state, seat), random.getrandbits(32)), 0
    lead = f"play from a sample of the view of {who(seat)}"
    try:
        for number, state in enumerate(played_out(game, sample, random, styled=_IN_A_STYLE)):
            _is_possible(game, state, f"after {number} moves, {lead}")
            game.scores(state)
        game.winners(state), game.payoffs(state)
    except Broken:
        raise
    except Exception as error:
        problem = f"{lead} fails at move {number + 1}: {raised(error)}"
        raise Broken(f"{problem}. {_how_to_limit(game)}") from error
    if not state.over:
        raise Broken(f"{lead} is not over after {number:,} random moves. {_how_to_limit(game)}")


def _is_possible(game: Game, state: Any, what: str) -> None:
    if broken := list(game.rules.broken_invariants(state)):
        problem = f"{what} breaks an invariant: {'; '.join(map(str, broken))}"
        raise Broken(f"{problem}. {_how_to_limit(game)}")


def _how_to_limit(game: Game) -> str:
    return (
        f"If real play cannot reach such a sample, {HOW_TO_LIMIT}"
        + f". {_FIXED_DEAL}" * bool(description_of(game).fields.card_fields)
        + ". And have each resampler give only values that fit the table" * bool(resampled(game))
    )


def samples_fit(move: Move) -> None:
    """A sample shows its seat the view that it came from, and is otherwise drawn afresh."""
    game, random = move.game, move.random()
    if move.state.over:
        return
    for seat in dict.fromkeys([game.to_move(move.state), random.choice(move.observers())]):
        view = game.view(move.state, seat)
        seeds = [random.getrandbits(32) for _ in range(_SEEDS)]
        samples = [game.sample(view, seed) for seed in seeds]
        for sample in samples:
            what = f"a sample from the view of {who(seat)}"
            _agrees(game, view, sample)
            _is_possible(game, sample, what)
            action = random_move(game.legal_actions(sample), random)
            try:
                game.apply(sample, action)
            except Exception as error:
                problem = f"'{action}' is offered in {what}, but {raised(error)}"
                raise Broken(f"{problem}. {_how_to_limit(game)}") from error
        # A resampler that spies on the real game has now seen other games go by.
        if [game.sample(view, seed) for seed in seeds] != samples:
            raise Broken(
                f"one view of {who(seat)} and one seed give two samples: "
                "a resampler may use only the state and the generator that it is given"
            )
        _varies(move, view, samples)


def keeps_the_decision(game: Game, view: View[Any], sample: Any) -> None:
    """The decision that is waiting in a view is waiting in its sample."""
    if game.view(sample, view.seat).table.agenda != view.table.agenda:
        raise Broken(
            f"a sample from the view of {who(view.seat)} skips the decision that is waiting, since "
            "it has nothing to offer there. So to be asked gives a secret away: let the decision "
            f"always offer an action, such as a pass. {ASK_EVERYONE}",
            check="samples",
        )


def _agrees(game: Game, view: View[Any], sample: Any) -> None:
    keeps_the_decision(game, view, sample)
    again = game.view(sample, view.seat)
    if again == view:
        return
    problem = f"a sample from the view of {who(view.seat)} shows that seat another view"
    if again.table != view.table and resampled(game):
        raise Broken(f"{problem}: a resampler must return values that fit all that the seat sees")
    raise Broken(
        f"{problem}, so the view depends on a secret: scores, legal actions and the tests of "
        "who sees a field may read only what that seat sees",
        check="secrets",
    )


def _varies(move: Move, view: View[Any], samples: Sequence[Any]) -> None:
    game, cards = move.game, description_of(move.game).fields.card_fields
    if len({sample.chance for sample in (*samples, move.state)}) <= len(samples):
        raise Broken("samples share their future chance, with each other or with the real game")
    # What the seat knows may leave only the true deal.
    is_true = all(unmarked(f.read(samples[0])) == unmarked(f.read(move.state)) for f in cards)
    if not is_true and _is_constant(game, view, cards):
        raise Broken(f"all samples from the view of {who(view.seat)} deal the same cards")
    for field in resampled(game):
        # A secret that the view gives away has only one value, but then it is the true one.
        if field.read(samples[0]) != field.read(move.state) and _is_constant(game, view, [field]):
            raise Broken(
                f"all samples from the view of {who(view.seat)} give the field {field.name} one "
                "value, which is not the true one: its resampler must draw from just those values "
                "that it could have"
            )


def _is_constant(game: Game, view: View[Any], fields: Sequence[Field]) -> bool:
    samples = (game.sample(view, seed) for seed in range(_PATIENCE))
    values = ([field.read(sample) for field in fields] for sample in samples)
    first = next(values)
    return all(value == first for value in values)


class Resampled:
    """The values that play and samples give to each field with a resampler."""

    def __init__(self, game: Game) -> None:
        self._fields = resampled(game)
        self._games: defaultdict[_Kind, dict[Hashable, set[object]]] = defaultdict(dict)
        self._true: defaultdict[_Kind, Counter[Hashable]] = defaultdict(Counter)
        self._drawn: defaultdict[_Kind, Counter[Hashable]] = defaultdict(Counter)

    def add(self, move: Move, is_examined: bool) -> None:
        """Note the true values after a move, and those of some samples if it is examined."""
        game, state = move.game, move.state
        for kind, value in self._values(game, state):
            self._games[kind].setdefault(value, set()).add(move.seed)
        if self._fields and is_examined and not state.over:
            random = move.random()
            view = game.view(state, random.choice([*range(game.players), None]))
            for _ in range(_DRAWN):
                sample = game.sample(view, random.getrandbits(32))
                for tally, source in ((self._true, state), (self._drawn, sample)):
                    for kind, value in self._values(game, source):
                        tally[kind][value] += 1

    def _values(self, game: Game, state: Any) -> Iterator[tuple[_Kind, Hashable]]:
        for field in self._fields:
            entries = [*_entries(field.read(state))]
            yield from [((field.name, None), entry) for entry in entries]
            if entries[1:]:
                yield (field.name, game.players), tuple(sorted(entries, key=repr))

    def notes(self) -> Iterator[Note]:
        """A note for each field whose values differ by more than chance would explain."""
        for kind, drawn in self._drawn.items():
            name, played = kind[0], Counter({v: len(s) for v, s in self._games[kind].items()})
            if strange := _stranger(drawn, played):
                text = f"the resampler of {name} gives {strange}, which play never did"
                yield Note(f"resampler:{name}", text)
            elif strange := _stranger(self._true[kind], drawn):
                text = f"play gives {name} the value {strange}, which its resampler never did"
                yield Note(f"resampler:{name}", text)


def _entries(value: Any) -> Iterator[Hashable]:
    if isinstance(value, tuple):
        for each in value:
            yield from _entries(each)
    else:
        yield value


def _stranger(given: Counter[Any], known: Counter[Any]) -> str | None:
    """The commonest unknown value given, as text, if such values are too many to be rare ones."""
    if known.total() < _FEWEST_VALUES:
        return None
    strange = Counter({value: count for value, count in given.items() if value not in known})
    # The values that were seen once or twice tell how likely one is that was not seen at all.
    unseen = (1 + sum([count for count in known.values() if count < 3])) / known.total()
    if all(type(value) in (int, float) for value in (*given, *known)) and unseen > _OFTEN:
        margin = (max(known) - min(known)) / 2
        low, high = min(known) - margin, max(known) + margin
        strange, unseen = Counter({v: n for v, n in strange.items() if not low <= v <= high}), 0
    is_often = strange.total() > given.total() * (_OFTEN + 3 * unseen)
    return repr(strange.most_common(1)[0][0]) if is_often else None
