from collections import Counter
from functools import partial
from itertools import permutations

import tabletop_rules as tr
from tests.hard_cases import jokers, zeros
from tests.plugins.scripted import llama

VARIANTS = ["jokers", "zeros", "party", "no-drama"]
all_four = partial(llama, VARIANTS, plugins=[jokers, zeros])


def load(variants):
    return tr.load("llama", players=3, variants=variants, plugins=[jokers, zeros])


def test_the_deck_and_the_actions_hold_every_variants_cards():
    game = load(VARIANTS)
    counts = Counter(map(str, game.deck))
    assert [counts[name] for name in ["joker", "0", "pink-llama", "3+", "3"]] == [2, 4, 1, 1, 7]
    assert len(game.deck) == 62
    moves = {f"{verb} {card}" for verb in ["play", "discard"] for card in counts}
    assert set(map(str, game.actions)) == moves | {"draw", "quit", "keep"}


def test_every_order_gives_the_same_game():
    games = [load(order) for order in permutations(VARIANTS)]
    assert len({(game, game.actions, game.start(3)) for game in games}) == 1


def test_each_variants_cards_meet_the_others():
    table = all_four("pink-llama joker 1+ 6", "0 0 5+ 2", top="3").play("play pink-llama")
    assert table.legal == ["play 0", "draw", "quit"]
    assert table.play("play 0").legal == ["play joker", "play 1+", "draw", "quit"]
    table.play("play 1+", "play joker", "play 5+")
    assert (table.to_move, str(table.state.hands[1])) == (1, "0 2")


def test_they_are_scored_together_and_no_drama_discards_any_of_them():
    table = all_four("joker joker pink-llama", "0 6 4+", top="3")
    table.play("quit", "quit")
    assert sorted(table.legal) == ["discard 0", "discard 4+", "discard 6", "keep"]
    assert table.play("discard 0").scores == (35, 10)


def test_a_back_of_its_own_shows_in_a_hand_and_samples_honour_it():
    table = all_four("1 2", "0 joker", top="3")
    assert table.hand(1, seen_by=0) == "?gold ?plain"
    hands = [table.game.sample(table.view(0), seed).hands[1] for seed in range(40)]
    assert {hand.cards.count(zeros.ZERO) for hand in hands} == {1}
