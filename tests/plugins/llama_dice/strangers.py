"""Variants of llama-dice that the game and its bot know nothing of."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard
from tabletop_llama_dice import DiceRules
from tests.plugins.scripted import Offering


@attrs.frozen
class Reroll(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("again"), tr.Action("stay")]

    def apply(self, rules, state, action):
        return rules.throw(state) if action.verb == "again" else state


@tr.refine(DiceRules.roll)
def offer_reroll(rules, previous, state):
    return previous(state).schedule(Reroll(state.turn))


@tr.refine(DiceRules.dice)
def fourth_die(rules, previous):
    return (*previous(), tr.Die("wild blank"))


@tr.refine(DiceRules.matches)
def wild_face(rules, previous, face, tile):
    return face == "wild" or previous(face, tile)


@tr.refine(DiceRules.deck)
def more_tiles(rules, previous):
    return previous().add(LlamaCard("golden-3", 3), LlamaCard("rock", 9))


@tr.refine(DiceRules.legal_actions)
def no_quitting_in_company(rules, previous, state):
    return [a for a in previous(state) if a.verb != "quit" or state.seats_in == 1]


_CHANGES = {
    "wild": [fourth_die, wild_face],
    "more-tiles": [more_tiles],
    "no-quitting": [no_quitting_in_company],
    "secret-hands": [tr.redeclare("hands", tr.owner_only())],
    "secret-row": [tr.redeclare("row", tr.count_only())],
}
STRANGERS = {name: Offering(name, "llama-dice", *changes) for name, changes in _CHANGES.items()}
STRANGERS["reroll"] = Offering("reroll", "llama-dice", offer_reroll, decisions=[Reroll])
