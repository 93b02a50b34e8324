"""A variant of llama that adds cards: two jokers, which go on and under anything, and cost 15."""

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules

JOKER = LlamaCard("joker", 15)


@tr.refine(LlamaRules.deck)
def deck(rules, previous):
    return previous().add(JOKER, JOKER)


@tr.refine(LlamaRules.goes_on)
def goes_on(rules, previous, card, top):
    return JOKER in (card, top) or previous(card, top)


@tr.hookimpl
def tabletop_variants():
    return [tr.Variant("jokers", game="llama", changes=[deck, goes_on])]
