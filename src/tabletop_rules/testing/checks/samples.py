"""Samples are fit for a bot to search."""

from collections.abc import Sequence
from typing import Any

from tabletop_rules.assembly.fields import Field
from tabletop_rules.engine.game import Game, internals
from tabletop_rules.rules.state import unmarked
from tabletop_rules.rules.views import View
from tabletop_rules.testing.errors import Broken
from tabletop_rules.testing.play.moves import Move, who
from tabletop_rules.testing.twins.changes import hidden_edits

_SEEDS = 2
_PATIENCE = 1_000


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
            _agrees(game, view, sample)
            game.apply(sample, random.choice(game.legal_actions(sample)))
        # A resampler that spies on the real game has now seen other games go by.
        if [game.sample(view, seed) for seed in seeds] != samples:
            raise Broken(
                f"one view of {who(seat)} and one seed give two samples: "
                "a resampler may use only the state and the generator that it is given"
            )
        _varies(move, view, samples)


def _agrees(game: Game, view: View[Any], sample: Any) -> None:
    again = game.view(sample, view.seat)
    if again.table.agenda != view.table.agenda:
        raise Broken(
            f"a sample from the view of {who(view.seat)} skips the decision that is waiting, since "
            "it has nothing to offer there: let the decision always offer an action, such as a pass"
        )
    if again == view:
        return
    problem = f"a sample from the view of {who(view.seat)} shows that seat another view"
    if again.table != view.table and any(
        f.visibility.resample for f in internals(game).layout.fields
    ):
        raise Broken(f"{problem}: a resampler must return values that fit all that the seat sees")
    raise Broken(
        f"{problem}, so the view depends on a secret: scores, legal actions and the tests of "
        "who sees a field may read only what that seat sees",
        check="secrets",
    )


def _varies(move: Move, view: View[Any], samples: Sequence[Any]) -> None:
    game, fields = move.game, internals(move.game).layout.fields
    if len({sample.chance for sample in (*samples, move.state)}) <= len(samples):
        raise Broken("samples share their future chance, with each other or with the real game")
    edits = hidden_edits(game, move.state, view.seat, move.random())
    cards = [field for field in fields if field.holds_cards]
    could_move = any(field.holds_cards for edit in edits for field, _, _ in edit.values)
    # What the seat knows may leave only the true deal.
    is_true = all(_faces(field, samples[0]) == _faces(field, move.state) for field in cards)
    if could_move and not is_true and _is_constant(game, view, cards):
        raise Broken(f"all samples from the view of {who(view.seat)} deal the same cards")
    for field in [field for field in fields if field.visibility.resample]:
        # A secret that the view gives away has only one value, but then it is the true one.
        if field.read(samples[0]) != field.read(move.state) and _is_constant(game, view, [field]):
            raise Broken(
                f"all samples from the view of {who(view.seat)} give the field {field.name} one "
                "value, which is not the true one: its resampler must draw from just those values "
                "that it could have"
            )


def _faces(field: Field, state: Any) -> object:
    return unmarked(field.read(state))


def _is_constant(game: Game, view: View[Any], fields: Sequence[Field]) -> bool:
    samples = (game.sample(view, seed) for seed in range(_PATIENCE))
    values = ([field.read(sample) for field in fields] for sample in samples)
    first = next(values)
    return all(value == first for value in values)
