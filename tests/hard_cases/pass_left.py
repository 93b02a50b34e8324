"""A variant of llama: after the deal, all seats pass one card to the left at the same time."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules


@attrs.frozen
class Passing(tr.Piece):
    chosen: tr.PerSeat[tr.Hand[LlamaCard]] = tr.owner_only()

    @classmethod
    def initial(cls, rules):
        return cls(chosen=(tr.Hand(),) * rules.players)


@attrs.frozen
class Passed(tr.Event):
    seat: tr.Seat
    to: tr.Seat
    card: LlamaCard | None = tr.private("seat", "to")

    def __str__(self):
        return f"Seat {self.seat} passes a {self.card or 'card'} to seat {self.to}."


@attrs.frozen
class ChooseCard(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("pass", card) for card in rules.deck().kinds]

    def legal_actions(self, rules, state):
        return [tr.Action("pass", card) for card in state.hands[self.seat]]

    def apply(self, rules, state, action):
        seat, (card,) = self.seat, action.args
        hands = tr.put(state.hands, seat, state.hands[seat].remove(card, seen_by=[seat]))
        chosen = tr.put(state.piece(Passing).chosen, seat, tr.Hand([card]).shown_to(seat))
        return state.evolve(hands=hands).with_piece(Passing(chosen=chosen))


@attrs.frozen
class HandOver(tr.Task):
    def run(self, rules, state):
        for seat, chosen in enumerate(state.piece(Passing).chosen):
            left = (seat + 1) % rules.players
            state = state.evolve(hands=tr.put(state.hands, left, state.hands[left].add(chosen)))
            state = state.emit(Passed, seat, left, *chosen)
        return state.with_piece(Passing.initial(rules))


@tr.refine(LlamaRules.deal)
def deal(rules, previous, state):
    return previous(state).schedule(*map(ChooseCard, rules.seats), HandOver())


@tr.hookimpl
def tabletop_variants():
    return [
        tr.Variant(
            "pass-left",
            game="llama",
            changes=[deal],
            piece=Passing,
            decisions=[ChooseCard],
            events=[Passed],
        )
    ]
