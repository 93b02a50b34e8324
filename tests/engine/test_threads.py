import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

import tabletop_rules as tr

THREADS = 4


@pytest.fixture
def together():
    """Runs a function in several threads at once, which switch as often as they can."""
    barrier, usual = Barrier(THREADS), sys.getswitchinterval()

    def run(function):
        def on_the_mark(number):
            barrier.wait()
            return function(number)

        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(on_the_mark, range(THREADS)))

    sys.setswitchinterval(1e-6)
    yield run
    sys.setswitchinterval(usual)


def history(game, state, seed):
    random, seen = Random(seed), []
    while not game.is_over(state):
        view = game.view(state, game.to_move(state))
        move = random.choice(view.legal_actions)
        step = game.step(state, move)
        state = game.apply(state, move)
        seen.append((view, game.sample(view, seed), step.events(0), step.state, state))
    return seen


def test_threads_that_share_a_game_and_a_state_play_as_each_would_alone(together):
    shared, alone = (tr.load("llama", players=4, options={"end_score": 200}) for _ in range(2))
    start = shared.start(7)
    histories = together(lambda seed: history(shared, start, seed))
    assert histories == [history(alone, alone.start(7), seed) for seed in range(THREADS)]


def test_cards_and_actions_first_made_in_several_threads_at_once_are_equal(together):
    made = together(lambda _: [tr.Action("race", tr.Card(f"new{n}")) for n in range(300)])
    assert made == [made[0]] * THREADS


def test_games_loaded_in_several_threads_at_once_are_equal(together):
    assert len(set(together(lambda _: tr.load("llama", players=3).start(7)))) == 1
