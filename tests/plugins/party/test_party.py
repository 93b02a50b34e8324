from collections import Counter
from functools import partial

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_llama_party import Party
from tests.plugins.scripted import Offering, llama

party = partial(llama, ["party"])
optional = partial(party, options={"party.optional_extra_turn": True})
GAME = tr.load("llama", players=2, variants=["party"])


def goes_on(card, top):
    return GAME.rules.goes_on(GAME.deck.card(card), GAME.deck.card(top))


def test_the_deck_has_seven_of_each_plain_card_and_one_of_each_special():
    plain = dict.fromkeys(["1", "2", "3", "4", "5", "6", "llama"], 7)
    special = dict.fromkeys(["1+", "2+", "3+", "4+", "5+", "6+", "pink-llama"], 1)
    assert Counter(map(str, GAME.deck)) == plain | special


def test_a_plus_card_plays_as_its_number():
    names = [str(card) for card in GAME.deck.kinds]
    assert [top for top in names if goes_on("3+", top)] == ["2", "3", "2+", "3+"]
    assert [card for card in names if goes_on(card, "3+")] == ["3", "4", "3+", "4+", "pink-llama"]


def test_a_plus_card_gives_a_whole_further_turn():
    table = party("3+ 4 1", "1 1 1", top="2").play("play 3+")
    assert (table.to_move, table.legal) == (0, ["play 4", "draw", "quit"])
    assert table.said() == ["Seat 0 plays a 3+.", "Seat 0 takes another turn."]
    assert table.view().to_json()["variants"] == {"party": {"extra_turn": True}}
    assert "> Seat 0   0 points  [?] [?] (Extra turn)\n" in table.render()


@pytest.mark.parametrize("move", ["play 4", "draw", "quit"])
def test_the_turn_passes_after_the_extra_turn(move):
    table = party("3+ 4 1", "1 1 1", top="2").play("play 3+", move)
    assert table.to_move == 1
    assert "Extra turn" not in table.render()


def test_plus_cards_chain():
    table = party("3+ 4+ 5+ 6 1", "1 1 1 1 2", top="2")
    movers = [table.play(f"play {card}").to_move for card in ["3+", "4+", "5+", "6"]]
    assert movers == [0, 0, 0, 1]


def test_a_plus_card_left_on_top_gives_the_next_seat_nothing():
    table = party("3+ 1", "1 1", "2 2", top="2").play("play 3+", "draw")
    assert [table.play(move).to_move for move in ["draw", "quit"]] == [2, 0]


def test_the_last_seat_may_not_draw_in_its_extra_turn():
    table = party("1 1", "3+ 1", top="2").play("quit", "play 3+")
    assert table.legal == ["quit"]
    assert table.refusal("draw")[0] == "last-seat"


def test_must_play_binds_the_extra_turn():
    table = party("3+ 4 1", "1 1 1", top="2", options={"must_play": True}).play("play 3+")
    assert table.legal == ["play 4"]


def test_a_plus_card_as_last_card_ends_the_round():
    table = party("2+ 3+", "5 6", top="2").play("play 2+", "play 3+")
    assert (table.state.round, table.scores, table.to_move) == (2, (0, 11), 0)
    assert "Seat 0 takes another turn." not in table.said()
    assert table.state.piece(Party) == Party()


def test_a_plus_card_as_first_discard_is_just_its_number():
    table = party("3 4 5", "1 1 1", top="3+")
    assert table.legal == ["play 3", "play 4", "draw", "quit"]
    assert table.play("draw").to_move == 1


def test_the_pink_llama_goes_on_any_card():
    assert all(goes_on("pink-llama", str(top)) for top in GAME.deck.kinds)
    assert party("pink-llama 1", "1 1", top="3").play("play pink-llama").to_move == 1


def test_a_llama_a_one_or_a_plus_one_goes_on_the_pink_llama():
    table = party("pink-llama 2 2 2 2 2", "1 1+ 2 6 6+ llama", top="3").play("play pink-llama")
    assert table.legal == ["play 1", "play llama", "play 1+", "draw", "quit"]
    code, message = table.refusal("play 6+")
    assert code == "does-not-fit"
    assert message.startswith("a 6+ cannot go on a pink-llama: play a 1, a llama")


def test_the_pink_llama_as_first_discard_counts_as_a_llama():
    table = party("1 6 llama", "2 2 2", top="pink-llama")
    assert table.legal == ["play 1", "play llama", "draw", "quit"]


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("pink-llama 1 1", 21),
        ("pink-llama llama llama", 20),
        ("llama llama llama", 10),
        ("5 5 5+", 5),
        ("4+ 5+ 6", 15),
    ],
)
def test_each_value_costs_once_and_the_pink_llama_twenty(hand, points):
    assert party(hand, "2 2 2", top="3").play("quit", "quit").scores == (points, 2)


def test_tokens_are_exchanged_for_pink_ones():
    table = party("pink-llama 6", "2 2", top="3", points=(5, 17)).play("quit", "quit")
    assert [str(purse) for purse in table.state.purses] == [
        "1 pink, 1 black, 1 white",
        "1 black, 9 white",
    ]
    assert "(1 pink, 1 black, 1 white)" in table.render()


@pytest.mark.parametrize(("before", "after"), [(27, 7), (20, 0), (39, 19), (19, 9), (9, 8)])
def test_going_out_returns_the_largest_token_pink_included(before, after):
    assert party("3", "1", top="3", points=(before, 0)).play("play 3").scores == (after, 1)


def test_the_extra_turn_cannot_be_declined_by_default():
    table = party("3+ 4", "1 1", top="2").play("play 3+")
    assert "end-turn" not in map(str, table.game.actions)
    assert table.refusal("end-turn")[0] == "unknown-action"


def test_an_optional_extra_turn_may_be_declined():
    table = optional("3+ 4", "1 1", top="2").play("play 3+")
    assert table.legal == ["play 4", "draw", "quit", "end-turn"]
    assert table.play("end-turn").said() == ["Seat 0 declines the extra turn."]
    assert (table.to_move, table.state.has_quit) == (1, (False, False))


def test_only_an_extra_turn_may_be_declined():
    assert optional("3 4", "1 1", top="3+").refusal("end-turn")[0] == "no-extra-turn"
    table = optional("3+ 4", "1 1", top="2").play("play 3+", "end-turn")
    assert table.refusal("end-turn")[0] == "no-extra-turn"


def test_the_last_seat_may_not_decline():
    table = optional("1 1", "3+ 1", top="2").play("quit", "play 3+")
    assert table.refusal("end-turn")[0] == "last-seat"


def test_must_play_does_not_forbid_declining():
    options = {"party.optional_extra_turn": True, "must_play": True}
    table = party("3+ 4", "1 1", top="2", options=options).play("play 3+")
    assert table.legal == ["play 4", "end-turn"]


def test_the_pink_llama_is_drawn_in_pink():
    styles = [GAME.rules.paint(GAME.deck.card(name)).style for name in ["pink-llama", "3+", "3"]]
    assert styles[0] == "pink" != styles[1] == styles[2]


@pytest.mark.parametrize("name", ["a-before-party", "z-after-party"])
def test_a_value_that_another_variant_removes_has_no_plus_card(name):
    no_sixes = tr.refine(LlamaRules.deck)(lambda _, deck: deck().where(lambda c: c.value != 6))
    plugins = [Offering(name, "llama", no_sixes)]
    deck = tr.load("llama", players=2, variants=["party", name], plugins=plugins).deck
    assert (len(deck), {card.value for card in deck}) == (48, {1, 2, 3, 4, 5, 7})


@pytest.mark.parametrize("name", ["a-before-party", "z-after-party"])
def test_other_variants_see_the_end_of_a_turn_with_a_plus_card(name):
    @tr.refine(LlamaRules.end_turn)
    def toll(rules, previous, state, verb):
        purses = tr.put(state.purses, state.turn, state.purses[state.turn].take(1))
        return previous(state.evolve(purses=purses), verb)

    plugins = [Offering(name, "llama", toll)]
    table = llama(["party", name], "3+ 4 1", "1 1 1", top="2", plugins=plugins)
    assert table.play("play 3+", "play 4").scores == (2, 0)


def test_no_extra_turn_outlives_a_round_that_another_variant_ends():
    stop = tr.action("stop", ends_turn=False)(lambda rules, state: rules.end_round(state))
    offer = tr.refine(LlamaRules.legal_actions)(lambda _, was, s: [*was(s), tr.Action("stop")])
    plugins = [Offering("stop", "llama", stop, offer)]
    table = llama(["party", "stop"], "3+ 4", "1 1", top="2", plugins=plugins)
    table.play("play 3+", "stop")
    assert (table.state.round, table.state.piece(Party)) == (2, Party())
