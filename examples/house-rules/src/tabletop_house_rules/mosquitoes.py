"""A house rule that changes the deck and the scoring."""

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaCard, LlamaRules


@tr.variant("mosquitoes")
class Mosquitoes(LlamaRules):
    """There are seven llamas, and every one left in a hand costs 10.

    So two llamas cost 20. Numbers still count once each.
    """

    def deck(self) -> tr.Deck[LlamaCard]:
        """One llama stays in the box, unless another variant has taken them all out."""
        cards = super().deck()
        return cards.remove(LLAMA) if LLAMA in cards.kinds else cards

    def hand_penalty(self, hand: tr.Hand[LlamaCard]) -> int:
        """Each llama costs its own ``card_penalty``. The other cards count as usual."""
        llamas = [card for card in hand if card.is_llama]
        return super().hand_penalty(hand.remove(llamas)) + sum(map(self.card_penalty, llamas))


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [Mosquitoes]
