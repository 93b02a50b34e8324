"""Samples are fit for a bot to search."""

from collections.abc import Sequence
from typing import Any

from tabletop_rules.engine.game import Game
from tabletop_rules.engine.layout import Field
from tabletop_rules.engine.views import View
from tabletop_rules.testing.changes import hidden_edits
from tabletop_rules.testing.failures import Broken
from tabletop_rules.testing.moves import Move, who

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
        _varies(move, view)


def _agrees(game: Game, view: View[Any], sample: Any) -> None:
    again = game.view(sample, view.seat)
    if again.table.agenda != view.table.agenda:
        raise Broken(
            f"a sample from the view of {who(view.seat)} skips the decision that is waiting, since "
            "it has nothing to offer there: let the decision always offer an action, such as a pass"
        )
    if again != view:
        raise Broken(
            f"a sample from the view of {who(view.seat)} shows that seat another view: "
            "a resampler must return values that fit all that the seat sees"
        )


def _varies(move: Move, view: View[Any]) -> None:
    game, fields = move.game, move.game._layout.fields
    if (
        len({game.sample(view, seed).chance for seed in range(_SEEDS)} - {move.state.chance})
        < _SEEDS
    ):
        raise Broken("samples share their future chance, with each other or with the real game")
    groups = [[field] for field in fields if field.visibility.resample]
    edits = hidden_edits(game, move.state, view.seat, move.random())
    movable = any(field.holds_cards for edit in edits for field, _, _ in edit.values)
    for group in [*groups, *[[f for f in fields if f.holds_cards]] * movable]:
        value = _constant(game, view, group)
        # A secret that the view gives away has one value, and then it is the true one.
        if value and (group[0].holds_cards or value != [group[0].read(move.state)]):
            name = "the unseen cards" if group[0].holds_cards else f"the field {group[0].name}"
            raise Broken(
                f"{_PATIENCE:,} samples from the view of {who(view.seat)} all agree about {name}: "
                "a resampler must draw from every value that the secret could have"
            )


def _constant(game: Game, view: View[Any], fields: Sequence[Field]) -> list[Any] | None:
    values = ([f.read(game.sample(view, seed)) for f in fields] for seed in range(_PATIENCE))
    first = next(values)
    return first if all(value == first for value in values) else None
