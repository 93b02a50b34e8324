"""No Drama, for L.L.A.M.A.: the last seat to quit may shed a card before scoring."""

from collections.abc import Iterable, Sequence

import attrs

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaCard, LlamaRules, LlamaState

__all__ = ["NoDrama", "NoDramaDeclined", "NoDramaRules", "NoDramaTaken", "NoDramaUsed"]

_SUNSET = """<path d="M-9-9h120v160H-9z" fill="#6a45b8"/>
<circle cx="50" cy="66" r="46" fill="#ff9457"/>"""
_SUNGLASSES = """<path d="M24 49h52v5q-2 13-13 13t-11-12h-4q0 12-11 12T24 54z" fill="#1c1626"/>
<path d="M31 58l5-5M57 58l5-5" stroke="#fff" stroke-width="2"/>
<rect x="2" y="2" width="96" height="136" rx="12" fill="none" stroke="#fbf7ec" stroke-width="7"/>"""


@attrs.frozen
class NoDrama(tr.Piece):
    """Where the No Drama card lies."""

    holder: tr.Seat | None = tr.public(None)
    """The seat that holds it, or ``None`` while it is in the centre."""


_IN_THE_CENTRE = NoDrama()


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


@tr.variant(
    "no-drama", title="No Drama", piece=NoDrama, events=[NoDramaTaken, NoDramaUsed, NoDramaDeclined]
)
class NoDramaRules(LlamaRules):
    """The last player to quit may discard a card before scoring.

    The No Drama card starts each round in the centre. Whoever quits takes it, from the centre or
    from its holder. When the round ends, the holder may discard any one card, whether it fits or
    not. A holder that then has nothing left gives back a token.
    """

    def start_round(self, state: LlamaState) -> LlamaState:
        """The card starts each round in the centre."""
        return super().start_round(state.with_piece(_IN_THE_CENTRE))

    def quit(self, state: LlamaState) -> LlamaState:
        """A seat that quits takes the card, from the centre or from its holder."""
        seat, card = state.turn, state.piece(NoDrama)
        state = super().quit(state).with_piece(card.evolve(holder=seat))
        return state.emit(NoDramaTaken, seat, card.holder)

    def end_round(self, state: LlamaState) -> LlamaState:
        """The holder, if there is one, decides before the round is scored."""
        holder, state = state.piece(NoDrama).holder, super().end_round(state)
        return state if holder is None else state.schedule(NoDramaRules.discard_or_keep.ask(holder))

    @tr.decision("Seat {seat} may use the No Drama card: discard one card, or keep them all?")
    def discard_or_keep(self, state: LlamaState, seat: int) -> Sequence[tr.Action]:
        """Before scoring, the holder may discard one card face up, whether it fits or not."""
        return [
            *[tr.Action("discard", card) for card in state.hands[seat].kinds],
            tr.Action("keep"),
        ]

    @discard_or_keep.action("discard")
    def discard(self, state: LlamaState, seat: int, card: LlamaCard) -> LlamaState:
        state = self.move_cards(state, card, ("hands", seat), "discard_pile")
        return state.emit(NoDramaUsed, seat, card)

    @discard_or_keep.action("keep")
    def keep(self, state: LlamaState, seat: int) -> LlamaState:
        return state.emit(NoDramaDeclined, seat)

    @discard_or_keep.explain
    def why_not_discard(self, state: LlamaState, seat: int, action: tr.Action) -> tr.Refusal:
        """The holder lacks the card, or the action is no answer."""
        match action:
            case tr.Action("discard", [LlamaCard() as card]):
                return tr.Refusal("not-in-hand", "you have no {card}", card=card)
        return tr.Refusal(
            "decision-pending",
            "the round is over, and you hold the No Drama card: discard one card, or keep",
        )

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """Why a seat may not discard or keep on its turn."""
        match action:
            case tr.Action("discard", [LlamaCard()]) | tr.Action("keep", []):
                return tr.Refusal(
                    "round-not-over",
                    "'{action}' is for the holder of the No Drama card, once the round is over",
                    action=action,
                )
        return super().explain(state, action)

    def illustrate(self, thing: object) -> str | None:
        """The card shows a llama in sunglasses, before a setting sun."""
        if thing == "holder" and (llama := super().illustrate(LLAMA)):
            return llama.replace(">", f">{_SUNSET}", 1).replace("</svg>", f"{_SUNGLASSES}</svg>")
        return super().illustrate(thing)

    def layout(self, view: tr.View[LlamaState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """The card lies in front of its holder, or in the centre."""
        yield from [zone for zone in super().layout(view, events) if zone.name != "holder"]
        holder = view.table.piece(NoDrama).holder
        label = tr.Text("No Drama card in the centre") if holder is None else tr.Text("No Drama")
        yield tr.Zone("holder", True, seat=holder, label=label)


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [tr.Variant.of(NoDramaRules)]
