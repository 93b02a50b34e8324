import random

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.testing import scripted

DEAL = "3 3 5 | 4 5 5 | 3 3 6 | 4 6 6 | 2"


@tr.variant("second-plus", after=["party"])
class SecondPlus(LlamaRules):
    """Party Edition has one of each plus card, so it takes another to jump with one."""

    def deck(self):
        cards = super().deck()
        return cards.add(cards.card("3+"))


@tr.variant("only-up")
class OnlyUp(LlamaRules):
    def goes_on(self, card, top):
        return card.value != top.value and super().goes_on(card, top)


def play(*moves, deal=DEAL, variants=()):
    *hands, _ = deal.split("|")
    options = {"hand_size": len(hands[0].split())}
    game = tr.load("llama", players=len(hands), variants=["jump-in", *variants], options=options)
    return scripted(game, *moves, shuffles=[deal])


def legal(match, seat):
    return [str(action) for action in match.game.legal_actions(match.state, seat=seat)]


def code(match, seat, move):
    return match.game.explain(match.state, move, seat=seat).code


def test_an_identical_card_may_be_played_out_of_turn():
    match = play("play 3")
    assert legal(match, 2) == ["jump 3"]
    assert str(match.play("jump 3", seat=2).state.hands[2]) == "3 6"


def test_play_goes_on_from_the_jumper():
    assert play("play 3", (2, "jump 3")).state.turn == 3


def test_the_next_value_is_no_jump():
    match = play("play 3")
    assert (legal(match, 3), code(match, 3, "jump 4")) == ([], "not-allowed")


def test_a_seat_may_jump_on_its_own_card_and_on_a_jump():
    match = play("play 3", (0, "jump 3"), (2, "jump 3"), (2, "jump 3"))
    assert (str(match.state.discard_pile), match.state.turn) == ("3 3 3 3 2", 3)


def test_a_seat_may_jump_on_the_first_discard():
    assert play((1, "jump 2"), deal="1 1 | 2 5 | 4 4 | 2").state.turn == 2


def test_a_seat_that_has_quit_may_not_jump():
    match = play("quit", deal="3 3 | 4 4 | 3 5 | 3")
    assert (legal(match, 0), legal(match, 2)) == ([], ["jump 3"])


def test_the_seat_whose_turn_it_is_plays_and_does_not_jump():
    assert code(play(deal="3 3 | 4 4 | 3"), 0, "jump 3") == "own-turn"


def test_a_jumper_that_goes_out_ends_the_round_and_starts_the_next():
    match = play((2, "jump 3"), deal="1 | 2 | 3 | 4 | 3")
    assert (match.state.round, match.state.turn) == (2, 2)
    assert match.game.scores(match.state) == (1, 2, 0, 4)


def test_a_card_that_another_variant_forbids_is_no_jump():
    assert legal(play("play 3", variants=[OnlyUp]), 2) == []


def test_a_plus_card_and_its_number_are_not_identical():
    deal = "3+ 3 5 | 3 5 5 | 3 6 6 | 3"
    match = play("play 3+", deal=deal, variants=["party"])
    assert (match.state.turn, legal(match, 1), legal(match, 2)) == (0, [], [])
    assert legal(play("play 3", deal=deal, variants=["party"]), 0) == []


def test_the_pink_llama_is_no_jump():
    assert legal(play(deal="1 1 | pink-llama 2 | llama", variants=["party"]), 1) == []


def test_jumping_with_a_plus_card_takes_over_the_extra_turn():
    deal = "3+ 5 5 | 1 1 1 | 3+ 4 6 | 1 1 1 | 2"
    match = play("play 3+", (2, "jump 3+"), deal=deal, variants=["party", SecondPlus])
    assert match.state.turn == 2
    assert match.play("play 4").state.turn == 3


def test_no_drama_follows_going_out_by_a_jump_and_nobody_jumps_meanwhile():
    match = play("quit", (2, "jump 3"), deal="5 | 4 | 3 | 3 | 3", variants=["no-drama"])
    assert (legal(match, 0), legal(match, 3)) == (["discard 5", "keep"], [])
    match = match.play("discard 5")
    assert (match.game.scores(match.state), match.state.turn) == ((0, 4, 0, 3), 2)


def test_a_jump_is_one_card_even_with_runs():
    assert legal(play("play 3 3", variants=["runs"]), 2) == ["jump 3"]


def test_a_llama_that_jumps_feeds_the_pot_and_passes_its_demand_on():
    laughing = pytest.importorskip("tabletop_laughing_llama")
    options = {"hand_size": 2, "laughing-llama.full_pot": 1}
    game = tr.load("llama", players=3, variants=["jump-in", "laughing-llama"], options=options)
    deals = ["2 2 | 3 3 | 4 4 | 1", "1 1 | llama 5 | llama 5 | 6"]
    match = scripted(game, *["quit"] * 3, "play llama", (1, "jump llama"), shuffles=deals)
    assert str(match.state.piece(laughing.Pot).tokens) == "2 white"
    assert (legal(match, 0), legal(match, 2)) == ([], ["take-pot"])


@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_plain_game_replays_move_for_move(players):
    choose = random.Random(players).choice
    plain = tr.Match.start(tr.load("llama", players=players), seed=players)
    while not plain.state.over:
        plain = plain.play(choose(plain.game.legal_actions(plain.state)))
    record = tr.Match.loads(plain.dumps())

    game = tr.load("llama", players=players, variants=["jump-in"])
    match, jumps_on_offer = tr.Match.start(game, seed=players), 0
    for number, action in enumerate(record.actions):
        turn = record.at(number).state.turn
        assert game.movers(match.state) == (turn,)
        assert legal(match, turn) == legal(record.at(number), turn)
        jumps_on_offer += sum(len(legal(match, seat)) for seat in range(players) if seat != turn)
        match = match.play(action)
    assert match.state.over
    assert match.all_events() == record.all_events()
    assert jumps_on_offer > 0
