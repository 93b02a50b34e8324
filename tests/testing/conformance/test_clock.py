"""The suite keeps to its time. Each look at the clock takes a second here, so nothing is timed."""

import itertools

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import ConformanceError, check
from tabletop_rules.testing.conformance.clock import tick
from tests.testing import broken, small_games


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    seconds = itertools.count()
    monkeypatch.setattr("tabletop_rules.testing.conformance.clock.monotonic", seconds.__next__)
    return seconds


class Endless(small_games.TypedSpies):
    def end_turn(self, state, verb):
        return state


def test_a_search_stops_inside_a_long_game_and_says_so(clock):
    steps = []
    with pytest.warns(UserWarning, match="check of spies ran out of time while playing games"):
        report = check(Endless, seconds=1000, progress=steps.append)
    assert next(clock) < 1010
    assert report.cut_short == (
        "playing games",
        "playing long games to their end",
        "trying samples",
    )
    assert (report.games, report.moves > 10) == (1, True)
    assert steps == sorted(steps)
    assert max(after - before for before, after in itertools.pairwise(steps[:-1])) < 0.01


def test_the_default_limit_is_on_the_time_of_the_processor(monkeypatch):
    assert check(small_games.TypedSpies, effort=0.001).cut_short == ()
    used = itertools.count(step=0.1)
    monkeypatch.setattr("tabletop_rules.testing.conformance.clock.process_time", used.__next__)
    with pytest.warns(UserWarning, match="ran out of time"):
        check(Endless, effort=0.1)
    assert 54 < next(used) < 61


def test_other_processes_are_not_waited_for(monkeypatch):
    monkeypatch.setattr("subprocess.Popen.poll", lambda process: None)
    monkeypatch.setattr("tabletop_rules.testing.conformance.processes._POLL_EVERY", 0)
    with pytest.warns(UserWarning, match="ran out of time"):
        report = check(small_games.TypedSpies, effort=0.001, seconds=2000)
    assert report.cut_short == ("replaying in other processes",)


def test_a_failure_that_there_is_no_time_to_shrink_is_reported_as_it_is(monkeypatch):
    def for_ever(*_):
        while True:
            tick()

    monkeypatch.setattr("tabletop_rules.testing.conformance.failures._fails_alike", for_ever)
    with pytest.raises(ConformanceError, match="too many") as caught:
        check("llama", variants=[broken.DUPLICATED_CARD], seconds=5000)
    assert caught.value.__notes__ == ["The time ran out while this failure was being shrunk."]


def test_an_exception_in_progress_is_not_blamed_on_the_game():
    calls = itertools.count()
    with pytest.raises(ZeroDivisionError):
        check(Endless, seconds=1000, progress=lambda done: 1 / (200 - next(calls)))


def test_a_check_with_no_time_for_a_single_game_does_not_pass():
    with pytest.raises(tr.SetupError, match="ran out of time"):
        check(small_games.TypedSpies, seconds=1e-9)
