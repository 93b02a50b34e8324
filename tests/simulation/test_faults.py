import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import BotError, SimulationError, reproduce, simulate
from tests.simulation import toys
from tests.simulation.toys import Grab, cheat, flaky, grab, high, low, quitter


def fault_of(bots, game=None, **arguments):
    with pytest.raises(SimulationError) as caught:
        simulate(game or grab(laps=3), bots, games=200, seed=1, **arguments)
    return caught.value


def test_a_bot_that_raises_is_named_with_a_record_that_reproduces_it():
    fault = fault_of([low, flaky], grab(laps=30))
    assert isinstance(fault, BotError)
    assert fault.bot == "flaky"
    assert f"'flaky' in seat {fault.seat} raised LookupError: lost my place (at " in str(fault)
    assert "in flaky" in fault.__notes__[0]
    match = tr.Match.loads(fault.record, plugins=[toys])
    assert match.move_count > 2
    assert match.game.to_move(match.state) == fault.seat
    with pytest.raises(LookupError, match="lost my place"):
        reproduce(match, fault.bot)
    assert reproduce(match.at(match.move_count - 2), fault.bot) == match.actions[-2]


def test_a_bot_that_moves_illegally_is_named_with_the_refusal():
    fault = fault_of([low, cheat])
    assert (fault.bot, fault.seat) == ("cheat", 1)
    assert "'wait' is not possible now" in str(fault)
    assert reproduce(tr.Match.loads(fault.record, plugins=[toys]), "cheat") == toys.WAIT


@pytest.mark.parametrize("move", [None, 0, "fly", ["take 0"], tr.Action("take", 9)])
def test_a_bot_that_returns_no_move_is_named(move):
    fault = fault_of([tr.Bot("lost", lambda game, view, random: move), low])
    assert "the bot 'lost' in seat 0 moved illegally" in str(fault)


def test_a_bot_cannot_exit_the_program():
    assert "raised SystemExit: 3" in str(fault_of([quitter, low]))


def test_rules_that_raise_are_not_blamed_on_the_bot():
    fault = fault_of([low, high], grab(breaks=True))
    assert not isinstance(fault, BotError)
    assert "the rules of grab, breaks=True raised KeyError" in str(fault)
    assert "on the move 'take 1'" in str(fault)
    with pytest.raises(KeyError):
        tr.Match.loads(fault.record, plugins=[Grab]).play("take 1")


def test_rules_that_cannot_start_give_the_seed_in_place_of_a_record():
    variant = tr.Variant("bad", game="grab", changes=[tr.replace(Grab.set_up, lambda r, s: 1 / 0)])
    fault = fault_of([low, low], grab(variants=[variant]))
    assert "ZeroDivisionError" in str(fault)
    assert "with the seed" in str(fault)
    assert fault.record is None


@pytest.mark.parametrize(
    ("scores", "winners", "message"),
    [
        ((1,), (0,), "a number for each seat"),
        ((1, float("inf")), (0,), "a number for each seat"),
        ((1, 1), (2,), "winners must give seats"),
    ],
)
def test_a_result_that_makes_no_sense_is_a_fault_of_the_rules(scores, winners, message):
    changes = [
        tr.replace(Grab.scores, lambda rules, state: scores),
        tr.replace(Grab.winners, lambda rules, state: winners),
    ]
    game = grab(variants=[tr.Variant("bad", game="grab", changes=changes)])
    assert message in str(fault_of([low, low], game))


def test_the_same_fault_is_reported_whatever_the_jobs():
    here, there = fault_of([low, flaky]), fault_of([low, flaky], jobs=3)
    assert (str(there), vars(there)) == (str(here), vars(here))


def test_a_finished_match_has_nothing_to_reproduce():
    with pytest.raises(tr.SetupError, match="over"):
        reproduce(tr.Match.start(grab(1)).play("take 0"), "random")
