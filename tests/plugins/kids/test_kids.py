"""The kids' mode at its three levels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.testing import check
from tests.plugins.ouch.staging import Story, random_states, row

LEVELS = ["gentle", "off", "full"]


def load(players=2, **options):
    return tr.load("ouch", players=players, variants=["kids"], options=options)


def story(level, *moves, **options):
    return Story(*moves, variants=["kids"], **{"kids.animals": level}, **options)


def test_the_red_cards_are_taken_out_which_leaves_33():
    full = tr.load("ouch", players=2).deck
    assert load().deck.cards == tuple(card for card in full if not card.name.startswith("red"))
    assert len(load().deck) == 33


def test_there_is_no_poison_so_no_discard_is_an_action():
    assert {action.verb for action in load().actions} == {"flip", "stop"}


def test_the_level_is_gentle_unless_chosen_and_must_be_one_of_three():
    assert load().options["kids.animals"] == "gentle"
    with pytest.raises(tr.SetupError, match="'gentle', 'off' or 'full', not 'wild'"):
        load(**{"kids.animals": "wild"})


def test_a_gentle_fennec_gives_a_free_extra_turn_that_may_be_turned_down():
    assert "stop" in story("gentle", "+blue-1-l-fennec").legal
    pricked = story("gentle", "+blue-1-l-fennec", "-white-1-t")
    assert (pricked.collections[0], pricked.to_move) == ({"blue-1-l-fennec"}, 1)


@pytest.mark.parametrize("level", ["gentle", "off"])
def test_a_tame_snake_does_nothing(level):
    assert story(level, "+blue-1-l-snake").kinds == ["flipped", "collected", "laid-out"]
    assert story(level, "+blue-1-l-snake", "-white-1-t").box == ["white-1-t"]


def test_with_animals_off_a_fennec_is_just_a_flower():
    played = story("off", "+blue-1-l-fennec")
    assert (played.to_move, played.game.scores(played.state)) == (1, (1, 0))


def test_full_animals_act_as_in_the_full_game():
    played = story("full", "+blue-1-l-snake", "+blue-1-l-fennec", "-white-1-t")
    assert played.collections == [{"blue-1-l-snake", "white-1-t"}, set()]


def test_full_animals_follow_the_option_fennec_at_stake():
    played = story("full", "+blue-1-l-fennec", "-white-1-t", fennec_at_stake=False)
    assert played.collections[0] == {"blue-1-l-fennec"}


def test_it_takes_the_red_cards_out_of_a_supplied_deck():
    deck = [row("red", 1, 1, "t", count=20), row("white", 2, 2, "tb", count=7)]
    assert [card.name for card in load(deck=deck).deck] == ["white-2-tb"] * 7


def test_a_supplied_deck_must_be_large_enough_without_its_red_cards():
    with pytest.raises(tr.SetupError, match="too small to play: it leaves 6 cards"):
        load(deck=[row("red", 1, 1, "t", count=20), row("white", 2, 2, "tb", count=6)])


@given(st.integers(2, 5), st.sampled_from(LEVELS), st.integers(0, 10**6))
def test_no_red_card_turns_up_and_only_flowers_score(players, level, seed):
    game = load(players, **{"kids.animals": level})
    for state in random_states(game, seed):
        places = (*state.slots, state.draw_pile, state.box, *state.collections)
        assert {card.colour for cards in places for card in cards} == {"blue", "purple", "white"}
        assert game.scores(state) == tuple(sum(c.flowers for c in h) for h in state.collections)


@pytest.mark.slow
def test_kids_conforms():
    assert check("ouch", variants=["kids"], players=2, effort=0.04).examined
