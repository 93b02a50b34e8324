"""Properties of Party, No Drama and Dice, in every combination and for every number of seats."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.testing.strategies import finished_matches

COMBINATIONS = ["llama party", "llama no-drama", "llama party no-drama", "llama-dice"]


def places(table):
    fields = ["draw_pile", "discard_pile", "row", "box"]
    return [*table.hands, *[getattr(table, name) for name in fields if hasattr(table, name)]]


def assert_fewest_tokens(game, state):
    for purse in state.purses:
        pink, rest = divmod(purse.value, 20) if "party" in game.variants else (0, purse.value)
        assert len(purse) == pink + rest // 10 + rest % 10


def assert_sees_only_what_the_rules_allow(game, state, seat):
    # The conformance suite trusts what the fields declare. This holds them against the rules.
    table = game.view(state, seat).table
    hidden = [table.box] if game.name == "llama-dice" else [table.draw_pile]
    if game.name == "llama":
        hidden += [hand for owner, hand in enumerate(table.hands) if owner != seat]
    assert {card for place in hidden for card in place} <= {tr.Unseen()}


def assert_nothing_is_left_over(game, state, first):
    assert list(map(len, places(state))) == list(map(len, places(first)))
    now, then = (game.view(each, None).to_json() for each in (state, first))
    for name in ["has_quit", "row", "dice"]:
        assert now["table"].get(name) == then["table"].get(name)
    assert (now["variants"], state.agenda) == (then["variants"], ())


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("combination", COMBINATIONS)
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_every_state_of_a_game_is_sound(combination, players, data):
    name, *variants = combination.split()
    options = {"party.optional_extra_turn": data.draw(st.booleans())} if "party" in variants else {}
    game = tr.load(name, players=players, variants=variants, options=options)
    match = data.draw(finished_matches(game))
    seat = data.draw(st.sampled_from([*range(players), None]))
    first = state = match.at(0).state
    for action in match.actions:
        before, state = state, game.apply(state, action)
        assert_fewest_tokens(game, state)
        assert_sees_only_what_the_rules_allow(game, state, seat)
        if state.round != before.round:
            assert_nothing_is_left_over(game, state, first)
