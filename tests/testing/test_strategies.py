import itertools
from random import Random

import attrs
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.stateful import invariant, run_state_machine_as_test
from hypothesis.statistics import collector

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.testing import scripted
from tabletop_rules.testing.strategies import (
    MatchMachine,
    finished_matches,
    matches,
    setups,
    states,
)
from tests.engine.crowds import crowd
from tests.testing import broken

GAME = tr.load("llama", players=3)
CROWD = crowd()
SHRINKING = settings(max_examples=200, phases=[Phase.generate, Phase.shrink])


def texts(match):
    return [str(action) for action in match.actions]


def shrunk(strategy, condition):
    """The results of several searches, since any one may stop a move or two short of the best."""
    return (find(strategy, condition, settings=SHRINKING, random=Random(n)) for n in range(8))


def is_out_of_order(match):
    return any(seat != match.game.to_move(match.at(n).state) for n, seat in enumerate(match.seats))


def pasted(error, game):
    """Run the first call of `scripted` in the report of a failure."""
    names = {"game": game, "scripted": scripted}
    exec(next(note for note in error.__notes__ if "scripted(" in note), names)
    return names["match"]


@settings(max_examples=10)
@given(finished_matches(setups("llama", variants=["no-drama"], options={"end_score": 10})))
def test_finished_matches_are_over_and_keep_what_was_given(match):
    assert match.game.is_over(match.state)
    assert (match.game.variants, match.game.options["end_score"]) == (("no-drama",), 10)


@pytest.mark.slow
def test_setups_shrink_to_the_fewest_seats_and_the_default_options():
    assert find(setups("llama"), lambda game: True) == tr.load("llama", players=2)
    assert find(setups("llama"), lambda game: game.options["must_play"]).options["hand_size"] == 6


@pytest.mark.slow
def test_matches_shrink_to_the_start():
    assert find(matches(GAME), lambda match: True).move_count == 0


def test_the_moves_that_do_not_matter_are_dropped():
    found = shrunk(matches(GAME), lambda match: texts(match).count("draw") >= 2)
    assert ["draw", "draw"] in map(texts, found)


def test_a_move_that_must_be_made_becomes_the_first_legal_one():
    found = shrunk(matches(GAME), lambda match: match.move_count >= 8)
    assert any(
        match.actions == tuple(GAME.legal_actions(match.at(n).state)[0] for n in range(8))
        for match in found
    )


@pytest.mark.slow
def test_a_finished_match_shrinks_to_its_few_moves_and_a_short_ending():
    found = shrunk(finished_matches(GAME), lambda match: texts(match).count("draw") >= 3)
    assert ["draw"] * 3 + ["quit"] * 6 in map(texts, found)


def test_a_failure_is_reported_with_a_script_that_has_the_moves_of_any_seat():
    seen = []

    @SHRINKING
    @given(matches(CROWD))
    def in_order(match):
        seen.append(match)
        assert not is_out_of_order(match)

    with pytest.raises(AssertionError) as caught:
        in_order()
    assert pasted(caught.value, CROWD) == seen[-1]
    assert f"match={seen[-1]!r}" in "".join(caught.value.__notes__)


def test_the_script_ends_with_the_move_at_which_a_rule_raised():
    game = tr.load("llama", players=2, variants=[broken.OFFERED_ACTION_RAISES])
    with pytest.raises(ZeroDivisionError) as caught:
        SHRINKING(given(matches(game))(lambda match: None))()
    with pytest.raises(ZeroDivisionError):
        pasted(caught.value, game)


@tr.action("wait")
def wait(rules, state):
    return state


WAIT_FIRST = broken.variant(
    "wait-first",
    wait,
    tr.replace(LlamaRules.legal_actions, lambda *_: [tr.Action("wait"), tr.Action("quit")]),
)


@pytest.mark.parametrize(
    "game",
    [
        tr.load("llama", players=2, options={"end_score": 1000}),
        tr.load("llama", players=2, variants=[WAIT_FIRST], options={"end_score": 1000}),
    ],
    ids=["long", "endless if the first move is always chosen"],
)
def test_no_example_is_too_large_or_filtered_out(game):
    lengths, reports = [], []

    @settings(max_examples=20, suppress_health_check=[])
    @given(finished_matches(game))
    def finishes(match):
        assert match.state.over
        lengths.append(match.move_count)

    with collector.with_value(reports.append):
        finishes()
    assert {case["status"] for case in reports[0]["generate-phase"]["test-cases"]} == {"valid"}
    assert max(lengths) > 200


@pytest.fixture(scope="module")
def many_states():
    drawn = []

    @settings(max_examples=400)
    @given(states(GAME))
    def collect(state):
        drawn.append(state)

    collect()
    return drawn


@pytest.mark.slow
@pytest.mark.parametrize(
    "rare",
    [
        lambda state: not state.draw_pile,
        lambda state: min(map(len, state.hands)) == 1,
        lambda state: state.round > 3,
        lambda state: state.over,
    ],
    ids=["an empty draw pile", "a last card", "a late round", "the end"],
)
def test_states_reach_rare_positions(rare, many_states):
    assert any(map(rare, many_states))


@pytest.mark.slow
def test_few_states_are_repeats(many_states):
    assert len(set(many_states)) > 0.8 * len(many_states)


@pytest.mark.slow
def test_a_game_that_never_ends_is_an_error_and_no_hang(monkeypatch):
    for module in ("strategies", "conformance.styles"):
        monkeypatch.setattr(f"tabletop_rules.testing.{module}.MOST_MOVES", 3_000)
    game = tr.load("llama", players=2, variants=[broken.NEVER_ENDS])
    with pytest.raises(tr.PluginError, match="not over after 3,000 moves"):
        find(finished_matches(game), bool, settings=settings(phases=[Phase.generate]))


def test_a_name_is_no_game():
    with pytest.raises(tr.SetupError, match="expected a game"):
        states("llama")


def machine(game, **members):
    return type("Machine", (MatchMachine,), {"game": game, **members})


def failure_of(machine):
    """The error, and the names of the steps that its report lists."""
    with pytest.raises(AssertionError) as caught:
        run_state_machine_as_test(machine, settings=settings(SHRINKING, stateful_step_count=10))
    calls = [note for note in caught.value.__notes__ if note.startswith("state.")]
    return caught.value, [call[len("state.") : call.index("(")] for call in calls]


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [setups("llama", variants=[WAIT_FIRST]), CROWD], ids=["a variant", "a game"]
)
def test_the_machine_passes_sound_plugins_that_are_not_installed(game):
    loaded = []

    def teardown(self):
        loaded.append(self._saved and self.match == self._saved[1] is not self.match)

    quick = settings(max_examples=15, stateful_step_count=15)
    run_state_machine_as_test(machine(game, teardown=teardown), settings=quick)
    assert any(loaded)


def test_the_machine_reaches_the_end_of_a_game():
    def goes_on(self):
        assert not self.match.state.over

    unshrunk = settings(phases=[Phase.generate], stateful_step_count=10)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(machine(GAME, goes_on=invariant()(goes_on)), settings=unshrunk)


@pytest.mark.slow
def test_the_machine_shrinks_what_breaks_an_invariant_and_reports_a_script():
    class Llama(MatchMachine):
        game = tr.load("llama", players=2)

        @invariant()
        def hardly_draws(self):
            assert texts(self.match).count("draw") < 2

    error, _ = failure_of(Llama)
    assert f"# game is {Llama.game!r}\n" in "".join(error.__notes__)
    moves = texts(pasted(error, Llama.game))
    assert (moves.count("draw"), moves[-1]) == (2, "draw")
    assert len(moves) <= 4


def test_the_machine_makes_the_moves_of_any_seat():
    def in_order(self):
        assert not is_out_of_order(self.match)

    error, _ = failure_of(machine(CROWD, in_order=invariant()(in_order)))
    assert is_out_of_order(pasted(error, CROWD))


@pytest.mark.slow
def test_undo_finds_a_move_that_changes_the_state_before_it():
    def spoil(old, new):
        object.__setattr__(old.draw_pile, "cards", old.draw_pile.cards[::-1])
        return new

    spoiling = broken.variant("spoiling", broken.after(LlamaRules.quit, spoil))
    game = tr.load("llama", players=2, variants=[spoiling])
    error, steps = failure_of(machine(game, load=None))
    assert str(error).startswith("undo gives another state after ")
    assert steps[-2:] == ["undo", "teardown"]
    assert texts(pasted(error, game))[-1] == "quit"


@attrs.frozen
class Numbered(tr.Event):
    sentence = "That was number {number}."
    number: int


@pytest.mark.slow
def test_load_finds_an_event_that_comes_from_outside_the_state():
    numbers = itertools.count()
    change = broken.after(LlamaRules.quit, lambda _, new: new.emit(Numbered, next(numbers)))
    counting = broken.variant("counting", change, events=[Numbered])
    game = tr.load("llama", players=2, variants=[counting])
    error, steps = failure_of(machine(game, undo=None))
    assert str(error).startswith("load gives other events after move ")
    assert steps[-3:] == ["save", "load", "teardown"]
    assert texts(pasted(error, game)).count("quit") == 1


def test_steps_called_by_hand_find_an_undo_that_goes_too_far(monkeypatch):
    state = machine(GAME)()
    state.start(game=GAME, seed=0)
    state.play(index=0)
    state.play(index=0)
    monkeypatch.setattr(tr.Match, "undo", lambda match: match.at(0))
    with pytest.raises(AssertionError, match="undo gives other moves"):
        state.undo()
    state.teardown()


def test_a_machine_needs_a_loaded_game():
    class Forgetful(MatchMachine):
        pass

    with pytest.raises(tr.SetupError, match="Forgetful names no game"):
        run_state_machine_as_test(Forgetful)
    with pytest.raises(tr.SetupError, match="expected a game"):
        run_state_machine_as_test(machine("llama"))
