"""A variant of llama that adds cards: four zeros with gold backs, which go on a llama."""

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules

ZERO = LlamaCard("0", 0, back="gold")


@tr.refine(LlamaRules.deck)
def deck(rules, previous):
    return previous().add(*[ZERO] * 4)


@tr.refine(LlamaRules.goes_on)
def goes_on(rules, previous, card, top):
    return (card == ZERO and top.is_llama) or previous(card, top)


@tr.hookimpl
def tabletop_variants():
    return [tr.Variant("zeros", game="llama", changes=[deck, goes_on])]
