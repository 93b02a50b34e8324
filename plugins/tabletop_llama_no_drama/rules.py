"""What the No Drama card changes about L.L.A.M.A."""

from collections.abc import Iterable, Sequence

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState

_KEEP = tr.Action("keep")


@attrs.frozen
class NoDrama(tr.Piece):
    """Where the No Drama card lies."""

    holder: tr.Seat | None = tr.public(None)
    """The seat that holds it, or ``None`` while it is in the centre."""


@attrs.frozen
class NoDramaTaken(tr.Event):
    """A seat that quit took the card from ``from_seat``, which is ``None`` for the centre."""

    sentence = (
        "Seat {seat} takes the No Drama card from seat {from_seat}.",
        "Seat {seat} takes the No Drama card from the centre.",
    )
    seat: tr.Seat
    from_seat: tr.Seat | None


@attrs.frozen
class NoDramaUsed(tr.Event):
    """The holder discarded a card before scoring."""

    sentence = "Seat {seat} uses the No Drama card to discard a {card}."
    seat: tr.Seat
    card: LlamaCard


@attrs.frozen
class NoDramaDeclined(tr.Event):
    """The holder kept its whole hand."""

    sentence = "Seat {seat} holds the No Drama card, but keeps its hand."
    seat: tr.Seat


@attrs.frozen
class DiscardOrKeep(tr.Decision[LlamaRules, LlamaState]):
    """Before scoring, the holder may discard one card face up, whether it fits or not."""

    sentence = "Seat {seat} holds the No Drama card: discard one card, or keep them all?"

    @classmethod
    def actions(cls, rules: LlamaRules) -> Iterable[tr.Action]:
        return [*[tr.Action("discard", card) for card in rules.deck().kinds], _KEEP]

    def legal_actions(self, rules: LlamaRules, state: LlamaState) -> Iterable[tr.Action]:
        return [*[tr.Action("discard", card) for card in state.hands[self.seat].kinds], _KEEP]

    def apply(self, rules: LlamaRules, state: LlamaState, action: tr.Action) -> LlamaState:
        if action == _KEEP:
            return state.emit(NoDramaDeclined, self.seat)
        (card,) = action.args
        state = rules.move_cards(state, card, ("hands", self.seat), "discard_pile")
        return state.emit(NoDramaUsed, self.seat, card)

    def explain(self, rules: LlamaRules, state: LlamaState, action: tr.Action) -> tr.Refusal:
        if action in self.actions(rules):
            return tr.Refusal("not-in-hand", "you have no {card}", card=action.args[0])
        return tr.Refusal(
            "decision-pending",
            "the round is over, and you hold the No Drama card: discard one card, or keep",
        )


@tr.variant(
    "no-drama",
    piece=NoDrama,
    decisions=[DiscardOrKeep],
    events=[NoDramaTaken, NoDramaUsed, NoDramaDeclined],
)
class NoDramaRules(LlamaRules):
    """No Drama: the last seat to quit may discard a card before scoring.

    The No Drama card starts each round in the centre. Whoever quits takes it, from the centre or
    from its holder. When the round ends, the holder may discard any one card, whether it fits or
    not. A holder that then has nothing left gives back a token.
    """

    def start_round(self, state: LlamaState) -> LlamaState:
        """The card starts each round in the centre."""
        return super().start_round(state.with_piece(NoDrama()))

    def quit(self, state: LlamaState) -> LlamaState:
        """A seat that quits takes the card, from the centre or from its holder."""
        seat, card = state.turn, state.piece(NoDrama)
        state = super().quit(state).with_piece(card.evolve(holder=seat))
        return state.emit(NoDramaTaken, seat, card.holder)

    def end_round(self, state: LlamaState) -> LlamaState:
        """The holder, if there is one, decides before the round is scored."""
        holder, state = state.piece(NoDrama).holder, super().end_round(state)
        return state if holder is None else state.schedule(DiscardOrKeep(holder))

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """Why a seat may not discard or keep on its turn."""
        if action in DiscardOrKeep.actions(self):
            return tr.Refusal(
                "round-not-over",
                "'{action}' is for the holder of the No Drama card, once the round is over",
                action=action,
            )
        return super().explain(state, action)

    def layout(self, view: tr.View[LlamaState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """The card lies in front of its holder, or in the centre."""
        yield from [zone for zone in super().layout(view, events) if zone.name != "holder"]
        holder = view.table.piece(NoDrama).holder
        label = tr.Text("No Drama card in the centre") if holder is None else tr.Text("No Drama")
        yield tr.Zone("holder", True, seat=holder, label=label)


NO_DRAMA = tr.Variant.of(NoDramaRules)
