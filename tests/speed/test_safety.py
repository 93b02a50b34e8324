"""No caller can crash the accelerator, or make it leak."""

import gc
import weakref

import pytest

import tabletop_rules as tr
from tests.speed.interpreter import python
from tests.speed.vocabulary import Table, toy


@pytest.mark.slow
@pytest.mark.parametrize(
    "abuse",
    [
        "corrupt_each_slot",
        "corrupt_in_the_middle_of_calls",
        "recurse_for_ever",
        "change_classes_in_play",
        "call_with_anything",
        pytest.param("play_a_million_moves", marks=pytest.mark.slow),
        pytest.param("load_thousands_of_games", marks=pytest.mark.slow),
        pytest.param("make_wrong_calls_again_and_again", marks=pytest.mark.slow),
    ],
)
def test_the_accelerator_survives(abuse, accelerator):
    with python("-m", "tests.speed.abuse", abuse, "900", pure=False) as process:
        assert (process.communicate()[0], process.returncode) == ("survived\n", 0)


def test_a_copy_has_none_of_the_weak_references_of_its_original():
    original, freed = Table(), []
    reference = weakref.ref(original, freed.append)
    copy = original.evolve(points=1)
    assert weakref.getweakrefs(copy) == []
    del copy
    assert reference() is original
    del original
    assert freed == [reference]


def test_a_cycle_through_a_copy_is_collected():
    loop = []
    loop.append(toy().start(0).evolve(points=loop))
    reference = weakref.ref(loop[0])
    del loop
    gc.collect()
    assert reference() is None


def test_a_game_that_has_been_played_is_collected():
    game = tr.load("llama", players=2, variants=["party"])
    state = game.start(0)
    game.view(game.apply(state, game.legal_actions(state)[0]), 0)
    references = [weakref.ref(game), weakref.ref(type(game.rules))]
    del game, state
    gc.collect()
    assert [each() for each in references] == [None, None]
