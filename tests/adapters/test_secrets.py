"""Neither PettingZoo's suite nor OpenSpiel's would notice a leak. These tests do."""

import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tests.adapters.stacks import HARD_CASES, SHIPPED, eager, load

pytest.importorskip("pettingzoo")
pytest.importorskip("pyspiel")

from tabletop_rules.adapters import open_spiel, pettingzoo
from tabletop_rules.adapters.open_spiel.recall import Play

FEWER = settings(max_examples=settings().max_examples // 4)


@cache
def adapted(game):
    return pettingzoo.env(game), open_spiel.game(game, chance="seed")


def shown(play, seat):
    """All that the two adapters tell a seat in this position."""
    env, game = adapted(play.position.game)
    env.reset(seed=0)
    env._move_to(play.position)
    state = game.new_initial_state()
    state._move_to(play)
    seen = env.observe(f"player_{seat}")
    sample = state.resample_from_infostate(seat, random.Random(0).random)
    return {
        "tensor": seen["observation"].tolist(),
        "mask": seen["action_mask"].tolist(),
        "rendering": env.render(),
        "their tensor": state.observation_tensor(seat),
        "their actions": state.legal_actions(seat),
        "observation": state.observation_string(seat),
        "information state": state.information_state_string(seat),
        "sample": (str(sample), sample.history()),
        "sample's seats": [sample.information_state_string(each) for each in range(3)],
    }


@pytest.mark.parametrize("stack", SHIPPED + HARD_CASES)
@FEWER
@given(seed=st.integers(0, 2**32), moves=st.integers(0, 40), seat=st.integers(0, 2))
def test_redealing_the_unseen_cards_changes_nothing_for_a_seat(stack, seed, moves, seat):
    game, rng = load(stack), random.Random(seed)
    play = Play.dealt(game, game.opening(seed))
    while play.position.steps < moves and not game.is_over(play.position.state):
        play = play.after(eager(game.legal_actions(play.position.state), rng))
    twin = play.resampled(seat, "twin")
    assert twin.position.state != play.position.state
    assert shown(twin, seat) == shown(play, seat)


def opened(game, order):
    return Play.dealt(game, game.opening(0, script=tr.Script(shuffles=[order])))


@pytest.mark.parametrize("stack", ["llama", "llama+party+no-drama+laughing-llama"])
@FEWER
@given(seed=st.integers(0, 2**32))
def test_two_deals_that_differ_in_unseen_cards_look_alike_move_after_move(stack, seed):
    """This relies on neither views nor samples to say what is unseen."""
    game, rng = load(stack), random.Random(seed)
    order = rng.sample(game.deck.cards, len(game.deck))
    mine, first, unseen = order[:6], order[18:19], order[6:18] + order[19:]
    rng.shuffle(unseen)
    one, other = opened(game, order), opened(game, mine + unseen[:12] + first + unseen[12:])
    for move in ["quit"] + ["draw"] * 6:
        assert shown(one, 0) == shown(other, 0)
        one, other = one.after(tr.Action(move)), other.after(tr.Action(move))
    differences = [key for key, value in shown(one, 1).items() if value != shown(other, 1)[key]]
    assert {"tensor", "their tensor", "observation", "information state"} <= set(differences)


def test_a_secret_choice_is_not_recalled_by_a_seat_that_did_not_see_it():
    game = load(HARD_CASES[0])
    start = Play.dealt(game, game.opening(0))
    plain = [
        action for action in game.legal_actions(start.position.state) if not action.args[0].back
    ]
    one, other = start.after(plain[0]), start.after(plain[1])
    assert shown(one, 2) == shown(other, 2)
    assert shown(one, 0) != shown(other, 0)
