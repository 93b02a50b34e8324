import copy
import gc
import json
import pickle
import sys

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tests.records.bidding import bidding
from tests.records.stacks import STACKS, load, played, short_game

LLAMA = load("llama")


def test_a_match_follows_the_game_and_leaves_earlier_matches_as_they_were():
    first = tr.Match.start(LLAMA, 7)
    second = first.play(" DRAW ")
    assert (first.state, first.actions, first.move_count) == (LLAMA.start(7), (), 0)
    assert second.state == LLAMA.apply(LLAMA.start(7), "draw")
    assert (second.actions, second.move_count) == ((tr.Action("draw"),), 1)
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        second.game = load("ouch")


def test_a_match_with_no_seed_keeps_the_one_that_it_drew():
    match = tr.Match.start(LLAMA).play("draw")
    seed = json.loads(match.dumps())["seed"]
    assert match.state == LLAMA.apply(LLAMA.start(seed), "draw")
    assert seed != json.loads(tr.Match.start(LLAMA).dumps())["seed"]


def test_repr_shows_no_seed_and_no_card():
    assert repr(played(LLAMA, "hush", 2)) == "Match(Game('llama', players=3), move_count=2)"


@pytest.mark.parametrize(
    ("action", "seat", "code"),
    [("draw", 1, "not-your-turn"), ("draw", None, "spectator"), ("draw", -1, "no-such-seat")],
)
def test_a_move_from_the_wrong_seat_is_refused(action, seat, code):
    with pytest.raises(tr.IllegalAction) as caught:
        tr.Match.start(LLAMA, 7).play(action, seat=seat)
    assert caught.value.refusal.code == code


def test_a_match_needs_a_loaded_game():
    with pytest.raises(tr.SetupError, match="expected a game"):
        tr.Match.start("llama")


def test_undo_and_at_go_back_to_the_very_position():
    match = played(LLAMA, 7, 10)
    assert match.undo() == match.at(9) == played(LLAMA, 7, 9)
    assert match.at(0) == tr.Match.start(LLAMA, 7)
    assert match.at(10) == match == match.undo().play(match.actions[-1])


def test_there_is_nothing_to_undo_at_the_start():
    with pytest.raises(tr.IllegalAction) as caught:
        tr.Match.start(LLAMA).undo()
    assert caught.value.refusal.code == "nothing-to-undo"


@pytest.mark.parametrize("n", [-1, 4, 1.0, "1", True, None])
def test_a_position_that_the_match_lacks_is_refused(n):
    match = played(LLAMA, 7, 3)
    for call in (match.at, match.all_events, lambda n: match.events(0, n)):
        with pytest.raises(tr.SetupError, match="choose from 0 to 3"):
            call(n)


def test_events_for_a_seat_that_does_not_exist_are_refused_even_when_there_are_none():
    with pytest.raises(tr.SetupError, match="no seat 3"):
        played(LLAMA, 7, 2).events(3, since=2)


@pytest.mark.parametrize("stack", STACKS)
def test_events_are_those_of_the_opening_and_of_each_later_step(stack):
    game = short_game(stack)
    match = played(game, 1)
    steps = [game.opening(1)]
    for action in match.actions:
        steps.append(game.step(steps[-1].state, action))
    for since in (0, 1, 2, match.move_count - 1, match.move_count):
        later = steps[since + 1 :] if since else steps
        assert match.all_events(since) == sum([step.all_events for step in later], ())
        for seat in (0, 2, None):
            assert match.events(seat, since) == sum([step.events(seat) for step in later], ())


def test_events_hide_what_another_seat_drew():
    match = tr.Match.start(LLAMA, 7).play("quit").play("draw")
    drawn = match.undo().state.draw_pile.top
    assert [match.events(seat, 1)[0].card for seat in (0, 1, None)] == [None, drawn, None]


def test_matches_are_equal_when_game_seed_script_and_moves_are():
    game, script = bidding(9), tr.Script(rolls=[["1"]])

    def match(*bids, game=game, seed=7, script=None):
        match = tr.Match.start(game, seed, script=script)
        for bid in bids:
            match = match.play(f"bid {bid}")
        return match

    one = match(11, 11, 77)
    assert len({one, match(11, 11, 77, seed="7", script=tr.Script())}) == 1
    by_another_road = match(77, 11, 77)
    assert one.state == by_another_road.state
    assert one != by_another_road
    assert one != match(11, 11, 77, seed=8)
    assert one != match(11, 11, 77, script=script)
    assert one != match(11, 11, 77, game=bidding(8))
    assert one != one.state


def test_a_long_match_pickles_copies_compares_and_is_freed():
    match = played(bidding(10**6), 7, 3 * sys.getrecursionlimit())
    again = pickle.loads(pickle.dumps(match))
    assert (again, hash(again), again.state) == (match, hash(match), match.state)
    assert copy.deepcopy(match) == copy.copy(match) == match
    del match, again
    gc.collect()


def lines_run(call):
    count, tracer = 0, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    gc.collect()
    sys.settrace(trace)
    try:
        call()
    finally:
        sys.settrace(tracer)
    return count


def test_play_undo_and_recent_events_do_no_more_work_in_a_long_match():
    long = played(bidding(10**6), 7, 1000)
    work = [
        lines_run(lambda m=m: m.play("bid 11").undo().events(0, since=m.move_count - 2))
        for m in (long.at(10), long)
    ]
    assert work[0] == work[1] > 0


@pytest.mark.slow
@pytest.mark.parametrize("stack", STACKS)
@settings(max_examples=2)
@given(seed=st.integers() | st.text(), players=st.integers(2, 4))
def test_a_match_saved_at_any_point_has_the_same_future(stack, seed, players):
    whole = played(short_game(stack, players), seed)
    for n in range(whole.move_count + 1):
        match = tr.Match.loads(whole.at(n).dumps())
        assert (match, match.state) == (whole.at(n), whole.at(n).state)
        for action in whole.actions[n:]:
            match = match.play(action)
        assert (match.state, match.all_events()) == (whole.state, whole.all_events())


def test_a_match_saved_just_before_a_shuffle_deals_the_same_cards():
    match = tr.Match.start(LLAMA).play("quit").play("quit")
    after, again = match.play("quit"), tr.Match.loads(match.dumps()).play("quit")
    assert (match.state.round, after.state.round) == (1, 2)
    assert again.state == after.state


def test_a_script_is_saved_with_the_entries_that_are_still_to_come():
    in_order = [str(card) for card in LLAMA.deck]
    match = tr.Match.start(LLAMA, script=tr.Script([in_order[::-1], in_order]))
    again = tr.Match.loads(match.dumps())
    assert again == match
    assert str(again.play("quit").play("quit").play("quit").state.hands[0]) == "1 1 1 1 1 1"
