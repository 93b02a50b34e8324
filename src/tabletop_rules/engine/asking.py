"""Whom a program asks for a move, where several seats may have one.

At a real table the quickest seat moves first. Here a seeded order stands in for that.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from tabletop_rules.components.chance import shuffled
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS, Window
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.state import State, awaited, set_legal
from tabletop_rules.rules.views import View


def asking_order(game: Game, state: State, number: int) -> Sequence[int]:
    """The seats to ask before move ``number``. All but the last may decline, out of turn.

    It depends on no secret: each seat is listed whether or not it has a move.
    """
    if state.over:
        return ()
    movers = game.movers(state)
    seed, stream = state.chance._seed, "order of asking"
    if state.agenda:
        is_race = isinstance(awaited(state), Window)
        return (shuffled(movers, seed, stream, number) if is_race else movers)[:1]
    if not description_of(game).has_out_of_turn:
        return movers
    others = [seat for seat in range(game.players) if seat != state.turn]
    return (*shuffled(others, seed, stream, number), state.turn)


def questions(game: Game, state: State, number: int) -> Iterator[View[Any]]:
    """The view of each seat to ask that has a move. Stop at the first that does not decline."""
    movers = game.movers(state)
    for seat in asking_order(game, state, number):
        if seat in movers or game.legal_actions(state, seat=seat):
            yield question(game, state, seat)


def question(game: Game, state: State, seat: int) -> View[Any]:
    """The view of a seat that is asked for a move. Out of turn, ``pass`` declines."""
    view = game.view(state, seat)
    if seat in view.movers:
        return view
    return attrs.evolve(
        view, legal_actions=description_of(game).moves.offers(*offered(view.legal_actions), PASS)
    )


def for_a_glance(state: State) -> State:
    """A state to take views of that nobody will sample, which need not follow the unseen cards."""
    if state._trail is None:
        return state
    set_legal(bare := state._with_trail(None), state._legal or ())
    return bare


def only_glances(choose: object) -> bool:
    """Whether a bot's function is one of the core's that never sample."""
    return hasattr(choose, "_only_glances")


def declines(view: View[Any], move: Action | str) -> bool:
    """Whether this answer to a question is no move at all."""
    return view.seat not in view.movers and str(move).strip().casefold() == str(PASS)
