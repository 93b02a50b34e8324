"""A variant of llama: a 2 that lets its player look at another seat's hand."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules

SPY = LlamaCard("spy", 2)


@attrs.frozen
class Looked(tr.Event):
    seat: tr.Seat
    at: tr.Seat
    cards: tr.Hand[LlamaCard] | None = tr.private("seat", "at")

    def __str__(self):
        return f"Seat {self.seat} sees that seat {self.at} holds {self.cards or 'some cards'}."


@attrs.frozen
class ChooseHand(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("look", seat) for seat in rules.seats]

    def legal_actions(self, rules, state):
        if rules.round_is_over(state):
            return []
        return [tr.Action("look", seat) for seat in rules.seats if seat != self.seat]

    def apply(self, rules, state, action):
        (at,) = action.args
        hand = state.hands[at]
        state = state.evolve(hands=tr.put(state.hands, at, hand.shown_to(self.seat)))
        return state.emit(Looked, self.seat, at, hand)


@tr.refine(LlamaRules.deck)
def deck(rules, previous):
    return previous().add(*[SPY] * 4)


@tr.refine(LlamaRules.play)
def play(rules, previous, state, card):
    state = previous(state, card)
    return state.schedule(ChooseHand(state.turn)) if card == SPY else state


@tr.hookimpl
def tabletop_variants():
    return [
        tr.Variant(
            "peek", game="llama", changes=[deck, play], decisions=[ChooseHand], events=[Looked]
        )
    ]
