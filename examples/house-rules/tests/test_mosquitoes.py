import pytest

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaRules
from tabletop_rules.testing import scripted


@tr.variant("cheap-llamas")
class CheapLlamas(LlamaRules):
    def card_penalty(self, card):
        return 7 if card.is_llama else super().card_penalty(card)


@tr.variant("every-card")
class EveryCard(LlamaRules):
    def hand_penalty(self, hand):
        return sum(map(self.card_penalty, hand))


@tr.variant("llama-free")
class LlamaFree(LlamaRules):
    def deck(self):
        return super().deck().where(lambda card: not card.is_llama)


def load(*variants):
    return tr.load("llama", players=2, variants=["mosquitoes", *variants], options={"hand_size": 4})


def cost(hand, *variants, then=()):
    """What seat 1, the last to quit, takes for this hand."""
    game = load(*variants)
    match = scripted(game, "quit", "quit", *then, shuffles=[f"1 1 1 1 | {hand}"])
    return game.scores(match.state)[1]


def llamas(game):
    return [card.name for card in game.rules.deck() if card.is_llama]


def test_there_are_seven_llamas():
    assert (llamas(load()), len(load().rules.deck())) == ([LLAMA.name] * 7, 55)


@pytest.mark.parametrize(
    ("hand", "points"), [("llama 2 3 4", 19), ("llama llama 2 3", 25), ("llama " * 4, 40)]
)
def test_each_llama_costs_ten(hand, points):
    assert cost(hand) == points


def test_a_number_still_counts_once():
    assert cost("5 5 5 2") == 7


def test_the_pink_llama_is_one_of_the_seven():
    assert sorted(llamas(load("party"))) == ["llama"] * 6 + ["pink-llama"]


def test_the_pink_llama_costs_twenty_on_top_of_the_others():
    assert cost("pink-llama llama 3 3+", "party") == 33


def test_no_drama_saves_one_llama():
    assert cost("llama llama llama 2", "no-drama", then=["discard llama"]) == 22


def test_another_variant_may_change_what_a_llama_costs():
    assert cost("llama llama 2 2", CheapLlamas) == 16


def test_no_llama_counts_twice_where_every_card_counts():
    assert cost("llama llama 2 2", EveryCard) == 24


def test_a_deck_without_llamas_is_left_alone():
    assert len(load(LlamaFree).rules.deck()) == 48
