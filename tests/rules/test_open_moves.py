"""An offered action may leave an amount, some cards or a text open, and is never spelt out."""

import copy
import json
import pickle
from collections import Counter
from itertools import combinations
from random import Random

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.rules.open_moves import a_few
from tabletop_rules.testing import scripted
from tests.rules.open_game import Bazaar

GAME = tr.load(Bazaar, players=2)
MATCH = scripted(GAME, shuffles=["a a b c"])
STATE, LEGAL = MATCH.state, GAME.legal_actions(MATCH.state)
A, B, C, D = map(tr.Card, "abcd")


def offering(*actions, **body):
    house = type("House", (Bazaar,), {"legal_actions": lambda self, state: actions, **body})
    game = tr.load(Bazaar, players=2, variants=[tr.variant("house")(house)])
    return game, game.start(0)


def test_the_legal_actions_are_counted_indexed_and_searched_on_demand():
    assert len(LEGAL) == 1 + (10**9 - 3) + 7 + 7 * 3
    assert list(map(str, LEGAL[:3])) == ["wait", "bet 4", "bet 5"]
    assert (str(LEGAL[10**9 - 3]), str(LEGAL[-1])) == ("bet 1000000000", "name fir 3")
    inside = [("bet", 777), ("discard", B, A), ("name", "any word", 2)]
    outside = [("bet", 3), ("bet", 5.0), ("bet",), ("discard", B, B), ("discard",), ("name", 5, 2)]
    assert all(tr.Action(*each) in LEGAL for each in inside)
    assert not any(tr.Action(*each) in LEGAL for each in outside)
    with pytest.raises(IndexError):
        LEGAL[len(LEGAL)]


@given(st.lists(st.sampled_from([A, B, C, D]), max_size=7), st.integers(0, 4), st.integers(0, 4))
def test_some_of_gives_each_choice_once_in_the_order_of_the_ids(cards, least, more):
    move = tr.Action("discard", tr.SomeOf(cards, range(least, least + more)))
    hand, counts = tr.Hand(cards).cards, range(least, least + more)
    every = [each for count in counts for each in dict.fromkeys(combinations(hand, count))]
    assert [move.nth(index).args for index in range(move.size)] == every


def test_cards_may_be_named_in_any_order_and_arrive_sorted():
    for move in ("discard c a", tr.Action("discard", C, A)):
        assert str(GAME.apply(STATE, move).spent) == "a c"
        assert tr.Match.loads(MATCH.play(move).dumps(), plugins=[Bazaar]) == MATCH.play(move)


def test_a_view_lists_the_open_moves_apart():
    view = GAME.view(STATE, 0)
    data = view.to_json()
    assert (data["legal_actions"], len(json.dumps(data)) < 1000) == (["wait"], True)
    assert [each["args"][0] for each in data["open_moves"][:2]] == [
        {"kind": "number", "low": 4, "high": 10**9},
        {"kind": "cards", "cards": ["a", "a", "b", "c"], "low": 1, "high": 2},
    ]
    assert data["open_moves"][2]["args"][0]["longest"] == 40
    jsonschema.validate(data, GAME.json_schema())
    assert GAME.view(GAME.sample(view, 0), 0) == view
    assert hash(GAME.view(STATE.evolve(), 0)) == hash(view)


def test_a_refusal_gives_the_bounds_and_the_other_moves():
    message = GAME.explain(STATE, "bet 3").message
    assert "choose 'bet' with a number from 4 to 1000000000, 'wait'," in message
    assert "'discard' with 1 to 2 of the cards a a b c" in message


def test_an_open_move_cannot_itself_be_played():
    for move in GAME.view(STATE, 0).open_moves:
        assert GAME.explain(STATE, move).message.startswith("that move is open")


def test_an_empty_move_is_dropped_a_single_choice_is_listed_and_none_is_counted_twice():
    empty, single = tr.Action("bet", tr.Between(9, 8)), tr.Action("discard", tr.SomeOf([A, B], 2))
    game, state = offering(empty, single)
    assert game.legal_actions(state) == (tr.Action("discard", A, B),)
    game, state = offering(tr.Action("bet", 5), tr.Action("bet", tr.Between(4, 6)))
    assert [each.args[0] for each in game.legal_actions(state)] == [4, 5, 6]
    with pytest.raises(tr.PluginError, match="offers no action"):
        offering(empty)


def test_an_open_move_must_fit_its_action():
    with pytest.raises(tr.PluginError, match="never declared"):
        offering(tr.Action("wait", tr.Between(1, 9)))


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("name River 2", "River"),
        ("NAME   New \t York\n 2", "New York"),
        ("name cafe\u0301 2", "café"),
        ("name 7 2", "7"),
        ("name {seat} <b> 2", "{seat} <b>"),
    ],
)
def test_text_is_one_normalised_line_and_stays_text(typed, kept):
    match = MATCH.play(typed)
    assert match.state.names == (kept,)
    assert str(match.events(None)[-1]) == f"Seat 0 names {kept}: 2."
    assert tr.Match.loads(match.dumps(), plugins=[Bazaar]).state.names == (kept,)


@pytest.mark.parametrize("text", ["\x1b[2J", "a\u202eb", "\ud800", "\u200d", "x" * 41, "x" * 201])
def test_a_control_code_or_a_long_text_is_refused(text):
    assert GAME.explain(STATE, f"name {text} 2")
    assert GAME.explain(STATE, tr.Action("name", text, 2))


def test_each_position_has_its_own_test_of_a_text():
    state = GAME.apply(STATE, "name river 1")
    assert GAME.explain(state, "name river 1").code == "not-allowed"
    assert GAME.explain(GAME.apply(STATE, "name lake 1"), "name river 1") is None
    for same in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
        assert GAME.apply(same, "name lake 1").names == ("river", "lake")


def test_a_pickled_view_leaves_the_test_behind_with_the_state_that_it_holds():
    view = GAME.view(STATE, 0)
    assert pickle.loads(pickle.dumps(view)) == view
    assert b"Chance" not in pickle.dumps(view)


def test_a_label_keeps_a_players_text_as_it_is():
    assert GAME.narrate(tr.Action("bet", 1)) == "Bet 1 chip"
    assert GAME.narrate(tr.Action("name", "black", 2), language="de") == "Name black 2"


def test_the_random_bot_counts_an_open_move_as_one_choice():
    bot, view, random = tr.load_bot("random", GAME), GAME.view(STATE, 0), Random(0)
    verbs = Counter(bot.choose(GAME, view, random).verb for _ in range(2000))
    assert all(420 < verbs[verb] < 580 for verb in ("wait", "bet", "discard", "name"))


def test_search_tries_a_few_amounts_with_both_ends():
    bets = [each.args[0] for each in a_few(LEGAL, Random(0)) if each.verb == "bet"]
    assert (bets[0], bets[-1], len(bets)) == (4, 10**9, 8)
    last = scripted(GAME, "wait", "wait", "wait", "wait", f"bet {10**9 - 1}").state
    move = tr.load_bot("ismcts:200", GAME).choose(GAME, GAME.view(last, 1), Random(0))
    assert str(move) == "bet 1000000000"


def test_there_are_ids_only_where_the_choices_are_bounded_and_few():
    with pytest.raises(tr.SetupError, match="too many choices for 'bet NUMBER'"):
        _ = GAME.actions

    class Small(tr.Rules[type(STATE)]):
        name, player_counts, scores = "small", (2,), Bazaar.scores

        def legal_actions(self, state):
            return [tr.Action("bet", tr.Between(2, 4))]

        @tr.action("bet", choices=tr.Unlisted(range(1, 6)))
        def bet(self, state, chips):
            return state

    assert [each.args[0] for each in tr.load(Small, players=2).actions] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("group", [tr.Together, tr.Window])
def test_several_seats_can_have_an_open_move(group):
    @tr.variant("house", decisions=[group])
    class House(Bazaar):
        @tr.decision("Seat {seat}: bid.")
        def bidding(self, state, seat):
            return [tr.Action("bid", tr.Between(0, 10**12))]

        @bidding.action("bid")
        def bid(self, state, seat, chips: int):
            return state.with_entry("bets", seat, chips)

        def wait(self, state):
            return state.schedule(group(*map(House.bidding.ask, self.seats)))

    game = tr.load(Bazaar, players=2, variants=[House])
    state = scripted(game, "wait", (1, "bid 12345" if group is tr.Together else "pass")).state
    assert game.apply(game.sample(game.view(state, 0), 0), "bid 7").bets[0] == 7
    assert game.apply(state, "bid 7").bets == (7, 12345 * (group is tr.Together))


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: tr.Between(1.5, 3), "whole numbers"),
        (lambda: tr.SomeOf([A], -1), "a number from 0"),
        (lambda: tr.Action("x", tr.SomeOf([A], 1), 2), "must be the last"),
        (lambda: tr.AnyText(str.isdigit, examples=["a"]), "no example"),
        (lambda: tr.AnyText(str.isalpha, examples="abc"), "a function and a list"),
    ],
)
def test_a_slip_says_what_to_change(write, words):
    with pytest.raises(tr.PluginError, match=words):
        write()
