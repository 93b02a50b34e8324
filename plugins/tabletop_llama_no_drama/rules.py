"""What the No Drama card changes about L.L.A.M.A."""

from collections.abc import Callable, Iterable
from typing import Final

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState

_Previous = Callable[[LlamaState], LlamaState]
_KEEP = tr.Action("keep")


@attrs.frozen
class NoDrama(tr.Piece):
    """Where the No Drama card lies."""

    holder: tr.Seat | None = tr.public(None)
    """The seat that holds it, or ``None`` while it is in the centre."""

    def render(self, view: tr.View[LlamaState]) -> Iterable[tr.Line]:
        """One line that says where the card is."""
        where = "in the centre" if self.holder is None else tr.Styled(f"seat {self.holder}")
        yield ["  No Drama card:", where]


@attrs.frozen
class NoDramaTaken(tr.Event):
    """A seat that quit took the card from ``from_seat``, which is ``None`` for the centre."""

    seat: tr.Seat
    from_seat: tr.Seat | None

    def __str__(self) -> str:
        source = "the centre" if self.from_seat is None else f"seat {self.from_seat}"
        return f"Seat {self.seat} takes the No Drama card from {source}."


@attrs.frozen
class NoDramaUsed(tr.Event):
    """The holder discarded a card before scoring."""

    seat: tr.Seat
    card: LlamaCard

    def __str__(self) -> str:
        return f"Seat {self.seat} uses the No Drama card to discard a {self.card}."


@attrs.frozen
class NoDramaDeclined(tr.Event):
    """The holder kept its whole hand."""

    seat: tr.Seat

    def __str__(self) -> str:
        return f"Seat {self.seat} holds the No Drama card, but keeps its hand."


@attrs.frozen
class DiscardOrKeep(tr.Decision[LlamaRules, LlamaState]):
    """Before scoring, the holder of the No Drama card may discard one card."""

    def __str__(self) -> str:
        return f"Seat {self.seat} holds the No Drama card: discard one card, or keep them all?"

    @classmethod
    def actions(cls, rules: LlamaRules) -> Iterable[tr.Action]:
        """``discard`` with any card of the deck, and ``keep``."""
        return _offer(rules.deck().kinds)

    def legal_actions(self, rules: LlamaRules, state: LlamaState) -> Iterable[tr.Action]:
        """``discard`` with any card of the hand, and ``keep``."""
        return _offer(state.hands[self.seat].kinds)

    def apply(self, rules: LlamaRules, state: LlamaState, action: tr.Action) -> LlamaState:
        """The card goes face up on the discard pile, whether it fits or not."""
        if action == _KEEP:
            return state.emit(NoDramaDeclined, self.seat)
        (card,) = action.args
        hands = tr.put(state.hands, self.seat, state.hands[self.seat].remove(card))
        state = state.evolve(hands=hands, discard_pile=state.discard_pile.add(card))
        return state.emit(NoDramaUsed, self.seat, card)

    def explain(self, rules: LlamaRules, state: LlamaState, action: tr.Action) -> tr.Refusal:
        """The card is not in the hand, or the action belongs to a turn."""
        if action in self.actions(rules):
            return tr.Refusal("not-in-hand", f"you have no {action.args[0]}")
        return tr.Refusal(
            "decision-pending",
            "the round is over, and you hold the No Drama card: discard one card, or keep",
        )


def _offer(cards: Iterable[LlamaCard]) -> list[tr.Action]:
    return [*[tr.Action("discard", card) for card in cards], _KEEP]


@tr.refine(LlamaRules.start_round)
def start_round(rules: LlamaRules, previous: _Previous, state: LlamaState) -> LlamaState:
    """The card starts each round in the centre."""
    return previous(state.with_piece(NoDrama()))


@tr.refine(LlamaRules.quit)
def take_card(rules: LlamaRules, previous: _Previous, state: LlamaState) -> LlamaState:
    """A seat that quits takes the card, from the centre or from its holder."""
    seat, holder = state.turn, state.piece(NoDrama).holder
    return previous(state).with_piece(NoDrama(holder=seat)).emit(NoDramaTaken, seat, holder)


@tr.refine(LlamaRules.end_round)
def end_round(rules: LlamaRules, previous: _Previous, state: LlamaState) -> LlamaState:
    """The holder, if there is one, decides before the round is scored."""
    holder = state.piece(NoDrama).holder
    return previous(state) if holder is None else previous(state).schedule(DiscardOrKeep(holder))


@tr.refine(LlamaRules.explain)
def explain(
    rules: LlamaRules,
    previous: Callable[[LlamaState, tr.Action], tr.Refusal | None],
    state: LlamaState,
    action: tr.Action,
) -> tr.Refusal | None:
    """Why a seat may not discard or keep on its turn."""
    if action in DiscardOrKeep.actions(rules):
        return tr.Refusal(
            "round-not-over",
            f"'{action}' is for the holder of the No Drama card, once the round is over",
        )
    return previous(state, action)


NO_DRAMA: Final = tr.Variant(
    "no-drama",
    game="llama",
    summary="No Drama: the last seat to quit may discard a card before scoring.",
    changes=[start_round, take_card, end_round, explain],
    piece=NoDrama,
    decisions=[DiscardOrKeep],
    events=[NoDramaTaken, NoDramaUsed, NoDramaDeclined],
)
