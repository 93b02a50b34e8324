"""The suite passes honest games, and does what its arguments say."""

import pickle
import subprocess
import sys

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.testing import ConformanceError, check, check_moves
from tests.testing import broken, gentle, honest

SMALL = {"players": 2, "options": {"end_score": 20, "hand_size": 3}, "effort": 0.005}
HONEST = [value for value in vars(honest).values() if isinstance(value, tr.Variant)]


@pytest.mark.slow
@pytest.mark.parametrize("variant", HONEST, ids=lambda variant: variant.name)
def test_a_secret_that_is_rightly_revealed_is_no_leak(variant):
    assert check("llama", variants=[variant], effort=0.3).examined > 50


@pytest.mark.slow
def test_all_those_ways_to_reveal_a_secret_are_no_leak_together():
    assert check("llama", variants=HONEST, **SMALL).examined > 10


def test_a_trick_that_is_turned_face_down_is_no_leak():
    assert check("face-down-tricks", plugins=[honest.FaceDownTricks], effort=0.01).examined


@pytest.mark.slow
def test_a_whole_house_rule_takes_a_dozen_lines():
    game = tr.load("llama", players=2, variants=["gentle"], plugins=[gentle])
    assert [len(hand) for hand in game.start(0).hands] == [7, 7]
    assert game.rules.card_penalty(game.deck.card("llama")) == 5
    assert check("llama", variants=["gentle"], plugins=[gentle], **SMALL).games


@pytest.mark.slow
def test_it_does_the_same_each_time_and_reports_its_progress():
    steps = []
    report = check("llama", progress=steps.append, **SMALL)
    assert steps == sorted(steps)
    assert (0 < steps[0] < 1, steps[-1], report.cut_short) == (True, 1, ())
    assert report == check("llama", **SMALL)
    assert report != check("llama", seed=1, **SMALL)


@tr.refine(LlamaRules.check_setup)
def five_or_more(rules, previous):
    if rules.players < 5:
        raise tr.SetupError("this needs five seats")


@pytest.mark.slow
def test_numbers_of_seats_that_a_variant_refuses_are_left_out():
    crowd = broken.variant("crowd", five_or_more, *broken.LOST_CARD.changes)
    with pytest.raises(ConformanceError, match="players=5"):
        check("llama", variants=[crowd])
    with pytest.raises(tr.SetupError, match="this needs five seats"):
        check("llama", variants=[crowd], players=3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"effort": 0}, "the effort is a number above 0"),
        ({"effort": float("nan")}, "the effort is a number above 0"),
        ({"effort": "high"}, "the effort is a number above 0"),
        ({"seconds": 0}, "seconds is a number above 0"),
        ({"seconds": float("nan")}, "seconds is a number above 0"),
        ({"variants": "party"}, "variants is a list"),
        ({"variants": ["patry"]}, "did you mean 'party'"),
        ({"options": {"hand": 3}}, "unknown option"),
        ({"players": 9}, "2 to 6 players"),
    ],
)
def test_bad_arguments_are_no_failure_of_the_game(arguments, words):
    with pytest.raises(tr.SetupError, match=words):
        check("llama", **arguments)


def test_check_moves_names_a_move_that_is_not_legal():
    with pytest.raises(tr.IllegalAction, match="move 2, 'draw': the only seat still in"):
        check_moves(tr.load("llama", players=2), ["quit", "draw"], seed=0)


def test_a_failure_is_an_assertion_that_can_cross_processes():
    game = tr.load("llama", players=2, variants=[broken.DUPLICATED_CARD])
    with pytest.raises(AssertionError) as caught:
        check_moves(game, ["draw", "quit"], seed="any")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.check, copy.moves) == (str(caught.value), "cards", ("draw",))


def test_only_the_strategies_need_the_extra():
    source = (
        "import sys; sys.modules['hypothesis'] = sys.modules['pytest'] = None\n"
        "import tabletop_rules.testing; print('imported')\n"
        "import tabletop_rules.testing.strategies"
    )
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True)
    assert done.stdout == "imported\n"
    assert 'pip install ".[testing]"' in done.stderr
