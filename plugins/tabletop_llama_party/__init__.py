"""L.L.A.M.A. Party Edition: plus cards, the pink llama and pink tokens."""

from collections.abc import Iterable, Sequence
from typing import Final

import attrs

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, NUMBERS, LlamaCard, LlamaRules, LlamaState

__all__ = ["PINK", "PINK_LLAMA", "PLUS_CARDS", "DeclinedExtraTurn", "EarnedExtraTurn", "Party"]

PLUS_CARDS: Final = tuple(LlamaCard(f"{card}+", card.value) for card in NUMBERS)
PINK_LLAMA: Final = LlamaCard("pink-llama", LLAMA.value)
PINK: Final = tr.Token("pink", 20)
_PLUS: Final = frozenset(PLUS_CARDS)
_END_TURN: Final = tr.Action("end-turn")
_HAT = """<g stroke="#4a3424" stroke-width="2.4" stroke-linejoin="round">
<path d="M38 35L50 7l12 28q-12 6-24 0z" fill="#4fd0e0"/><circle cx="50" cy="7" r="4.5" fill="#fff"/>
<path d="M45 20l12 5M41 29l14 7" stroke="#fff"/></g>"""


@attrs.frozen
class Party(tr.Piece):
    """Party Edition's part of the table."""

    extra_turn: bool = tr.public(False)
    """Whether this turn is one that a plus card earned."""


_USUAL_TURN, _EXTRA_TURN = Party(), Party(extra_turn=True)


@attrs.frozen
class EarnedExtraTurn(tr.Event):
    """A seat played a plus card, and moves again."""

    sentence = "Seat {seat} takes another turn."
    seat: tr.Seat


@attrs.frozen
class DeclinedExtraTurn(tr.Event):
    """A seat let its extra turn go."""

    sentence = "Seat {seat} declines the extra turn."
    seat: tr.Seat


@tr.variant(
    "party", title="Party Edition", piece=Party, events=[EarnedExtraTurn, DeclinedExtraTurn]
)
class PartyRules(LlamaRules):
    """Plus cards give another turn, and the pink llama goes on anything.

    One card of each number is a plus card, such as `3+`. It plays and scores as its number. After
    playing one you take another whole turn, unless the round is over.

    One llama is pink. It goes on any card, and then counts as a llama. Left in your hand it costs
    20, and your other llamas then cost nothing.
    """

    optional_extra_turn = tr.setting(
        False, "You may decline an extra turn while someone else is still in."
    )

    def deck(self) -> tr.Deck[LlamaCard]:
        """One card of each number becomes a plus card, and one llama becomes the pink llama."""
        cards = super().deck()
        for plain, special in zip(CARDS, (*PLUS_CARDS, PINK_LLAMA), strict=True):
            if plain in cards.kinds:  # another variant may have taken a value out
                cards = cards.remove(plain).add(special)
        return cards

    def tokens(self) -> tuple[tr.Token, ...]:
        """Pink tokens, worth 20, join the supply."""
        return (*super().tokens(), PINK)

    def goes_on(self, card: LlamaCard, top: LlamaCard) -> bool:
        """The pink llama goes on any card."""
        return card == PINK_LLAMA or super().goes_on(card, top)

    def card_penalty(self, card: LlamaCard) -> int:
        """The pink llama costs 20."""
        return 20 if card == PINK_LLAMA else super().card_penalty(card)

    def start_round(self, state: LlamaState) -> LlamaState:
        """No extra turn carries over, however the last round ended."""
        return super().start_round(state.with_piece(_USUAL_TURN))

    def end_turn(self, state: LlamaState, verb: str) -> LlamaState:
        """After a plus card the same seat takes another turn, unless the round is over."""
        played_plus = verb == "play" and state.discard_pile.cards[0] in _PLUS
        if played_plus and not self.round_is_over(state):
            # The turn still ends, so that what other variants do at the end of a turn happens.
            after = super().end_turn(state, verb).with_piece(_EXTRA_TURN)
            return after.with_turn(state.turn).emit(EarnedExtraTurn, state.turn)
        if state.piece(Party).extra_turn:
            state = state.with_piece(_USUAL_TURN)
        return super().end_turn(state, verb)

    def legal_actions(self, state: LlamaState) -> Sequence[tr.Action]:
        """With ``optional_extra_turn``, an extra turn may be declined while another seat is in."""
        if self.optional_extra_turn and state.piece(Party).extra_turn and state.seats_in > 1:
            return [*super().legal_actions(state), _END_TURN]
        return super().legal_actions(state)

    @tr.action("end-turn", choices=lambda rules: [()] if rules.optional_extra_turn else [])
    def decline(self, state: LlamaState) -> LlamaState:
        """Decline the extra turn, and stay in the round."""
        return state.emit(DeclinedExtraTurn, state.turn)

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """Why a seat may not end its turn."""
        if action == _END_TURN and not state.piece(Party).extra_turn:
            return tr.Refusal(
                "no-extra-turn", "only the extra turn after a plus card can be declined"
            )
        if action == _END_TURN and state.seats_in == 1:
            return tr.Refusal("last-seat", "no other seat is still in, so the turn stays with you")
        return super().explain(state, action)

    def paint(self, card: LlamaCard) -> tr.Styled:
        """The pink llama is pink."""
        painted = super().paint(card)
        return tr.Styled(painted.text, "pink") if card == PINK_LLAMA else painted

    def illustrate(self, thing: object) -> str | None:
        """The pink llama wears a party hat."""
        if thing == PINK_LLAMA and (llama := super().illustrate(LLAMA)):
            return llama.replace("#fff6e3", "#ffd3ea").replace("</svg>", f"{_HAT}</svg>")
        return super().illustrate(thing)

    def layout(self, view: tr.View[LlamaState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """An extra turn is marked at the seat that has it."""
        for zone in super().layout(view, events):
            yield attrs.evolve(zone, seat=view.table.turn) if zone.name == "extra_turn" else zone


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [tr.Variant.of(PartyRules)]
