"""A position shows a seat nothing that depends on what the seat cannot know."""

from collections.abc import Sequence
from typing import Any

from tabletop_rules.components.chance import Chance
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.state import State
from tabletop_rules.testing.changes import Change, hidden_edits
from tabletop_rules.testing.checks.reports import shown
from tabletop_rules.testing.failures import Broken
from tabletop_rules.testing.moves import Move, who
from tabletop_rules.testing.twins import edited
from tabletop_rules.testing.values import parts

_OTHER_SEED = Change("the shuffles and rolls to come were others", None, None)
_TWINS = 2


def no_seed_or_state(move: Move) -> None:
    """No view or event carries the game's chance, or a whole state."""
    for seat in move.observers():
        view = move.game.view(move.state, seat)
        told = [part for e in move.step.events(seat) for part in parts(e, type(e).__name__)]
        for path, value in [*parts(view, "view"), *told]:
            if isinstance(value, Chance | State) and value is not view.table:
                raise Broken(f"{who(seat)} gets a {type(value).__name__} in {path}: leave it out")


def position_keeps_secrets(move: Move) -> None:
    """Each seat's view, refusals, rendering and hints are the same in twins of the position."""
    game, state, random = move.game, move.state, move.random()
    if state.over:
        return
    for seat in move.observers():
        real = _sight(game, state.evolve(), seat)
        for _ in range(_TWINS):
            changes = [*hidden_edits(game, state, seat, random), _OTHER_SEED]
            _compare(move, seat, real, changes, str(random.random()))


def _compare(
    move: Move, seat: int | None, real: dict[str, Any], changes: Sequence[Change], seed: str
) -> None:
    """Make all the changes at once, and halve them until one alone shows."""
    twin = edited(move.state, changes)
    if _OTHER_SEED in changes:
        twin = twin.evolve(chance=Chance(seed))
    try:
        seen = _sight(move.game, twin, seat)
    except Exception:  # a position that play cannot reach, which proves nothing
        seen = {}
    if seen == real:
        return
    if half := len(changes) // 2:
        _compare(move, seat, real, changes[:half], seed)
        _compare(move, seat, real, changes[half:], seed)
    # A twin that skips the waiting decision is one that the seat could rule out.
    elif seen and seen["agenda"] == real["agenda"]:
        what = next(what for what in real if seen[what] != real[what])
        old, new = first_difference(real[what], seen[what])
        raise Broken(
            f"{who(seat)} can learn a secret from {what}: {old} would be {new} "
            f"if {changes[0].text}. Work it out from what that seat sees"
        )


def _sight(game: Game, state: Any, seat: int | None) -> dict[str, Any]:
    view = game.view(state, seat)
    sight: dict[str, Any] = {
        "the scores": view.scores,
        "its legal actions": tuple(map(str, view.legal_actions)),
        "agenda": view.table.agenda,
    }
    for field in game._layout.fields:
        sight[f"the field {field.name} of {field.owner}"] = field.read(view.table)
    sight["the rendering or the hints"] = shown(game, view)
    if seat == view.to_move:
        # The copy that the view was made from, since it has its legal actions at hand.
        state = game._referee.own(state)
        refusals = [game.explain(state, action) for action in game.actions]
        sight["a refusal"] = [
            refusal and f"{action}: {refusal.message} ({refusal.code})"
            for action, refusal in zip(game.actions, refusals, strict=True)
        ]
    return sight


def first_difference(real: Any, twin: Any) -> tuple[str, str]:
    """Two values as text, or for lists the first entries that differ."""
    if isinstance(real, list):
        pairs = zip([*real, "nothing"], [*twin, "nothing"], strict=False)
        real, twin = next(pair for pair in pairs if pair[0] != pair[1])
    return repr(real), repr(twin)
