"""Party Edition in the function form, as it was released. It must go on working unchanged."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final

import attrs

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, NUMBERS, LlamaCard, LlamaRules, LlamaState

PLUS_CARDS: Final = tuple(LlamaCard(f"{card}+", card.value) for card in NUMBERS)
"""The cards ``1+`` to ``6+``."""

PINK_LLAMA: Final = LlamaCard("pink-llama", LLAMA.value)
"""The pink llama."""

PINK: Final = tr.Token("pink", 20)
"""The token worth 20."""

_PINK_LLAMA_PENALTY = 20
_END_TURN = tr.Action("end-turn")
_OPTIONAL = tr.setting(False, "`end-turn` declines an extra turn while another seat is in.")


@attrs.frozen
class Party(tr.Piece):
    """Party Edition's part of the table."""

    extra_turn: bool = tr.public(False)
    """Whether this turn is one that a plus card earned."""

    def render(self, view: tr.View[LlamaState]) -> Iterable[tr.Line]:
        """A line during an extra turn, and none otherwise."""
        if self.extra_turn:
            yield [f"  Seat {view.table.turn} has an", tr.Styled("extra turn", "pink")]


@attrs.frozen
class EarnedExtraTurn(tr.Event):
    """A seat played a plus card, and moves again."""

    seat: tr.Seat

    def __str__(self) -> str:
        return f"Seat {self.seat} takes another turn."


@attrs.frozen
class DeclinedExtraTurn(tr.Event):
    """A seat let its extra turn go."""

    seat: tr.Seat

    def __str__(self) -> str:
        return f"Seat {self.seat} declines the extra turn."


@tr.refine(LlamaRules.deck)
def deck(rules: LlamaRules, previous: Callable[[], tr.Deck[LlamaCard]]) -> tr.Deck[LlamaCard]:
    """One card of each number becomes a plus card, and one llama becomes the pink llama."""
    cards = previous()
    for plain, special in zip(CARDS, (*PLUS_CARDS, PINK_LLAMA), strict=True):
        if plain in cards.kinds:  # another variant may have taken a value out
            cards = cards.remove(plain).add(special)
    return cards


@tr.refine(LlamaRules.tokens)
def tokens(rules: LlamaRules, previous: Callable[[], tuple[tr.Token, ...]]) -> tuple[tr.Token, ...]:
    """Pink tokens, worth 20, join the supply."""
    return (*previous(), PINK)


@tr.refine(LlamaRules.goes_on)
def goes_on(
    rules: LlamaRules,
    previous: Callable[[LlamaCard, LlamaCard], bool],
    card: LlamaCard,
    top: LlamaCard,
) -> bool:
    """The pink llama goes on any card."""
    return card == PINK_LLAMA or previous(card, top)


@tr.refine(LlamaRules.card_penalty)
def card_penalty(rules: LlamaRules, previous: Callable[[LlamaCard], int], card: LlamaCard) -> int:
    """The pink llama costs 20."""
    return _PINK_LLAMA_PENALTY if card == PINK_LLAMA else previous(card)


@tr.refine(LlamaRules.start_round)
def start_round(
    rules: LlamaRules, previous: Callable[[LlamaState], LlamaState], state: LlamaState
) -> LlamaState:
    """No extra turn carries over, however the last round ended."""
    return previous(state.with_piece(Party()) if state.piece(Party).extra_turn else state)


@tr.refine(LlamaRules.end_turn)
def end_turn(
    rules: LlamaRules,
    previous: Callable[[LlamaState, str], LlamaState],
    state: LlamaState,
    verb: str,
) -> LlamaState:
    """After a plus card the same seat takes another turn, unless the round is over."""
    if verb == "play" and state.discard_pile.top in PLUS_CARDS and not rules.round_is_over(state):
        # The turn still ends, so that what other variants do at the end of a turn happens.
        after = previous(state, verb).with_piece(Party(extra_turn=True))
        return after.with_turn(state.turn).emit(EarnedExtraTurn, state.turn)
    if state.piece(Party).extra_turn:
        state = state.with_piece(Party())
    return previous(state, verb)


@tr.refine(LlamaRules.legal_actions)
def legal_actions(
    rules: LlamaRules, previous: Callable[[LlamaState], Sequence[tr.Action]], state: LlamaState
) -> Sequence[tr.Action]:
    """With ``optional_extra_turn``, an extra turn may be declined while another seat is in."""
    if rules.option(_OPTIONAL) and state.piece(Party).extra_turn and state.seats_in > 1:
        return [*previous(state), _END_TURN]
    return previous(state)


@tr.action("end-turn", choices=lambda rules: [()] if rules.option(_OPTIONAL) else [])
def decline(rules: LlamaRules, state: LlamaState) -> LlamaState:
    """Decline the extra turn, and stay in the round."""
    return state.emit(DeclinedExtraTurn, state.turn)


@tr.refine(LlamaRules.explain)
def explain(
    rules: LlamaRules,
    previous: Callable[[LlamaState, tr.Action], tr.Refusal | None],
    state: LlamaState,
    action: tr.Action,
) -> tr.Refusal | None:
    """Why a seat may not end its turn."""
    if action == _END_TURN and not state.piece(Party).extra_turn:
        return tr.Refusal("no-extra-turn", "only the extra turn after a plus card can be declined")
    if action == _END_TURN and state.seats_in == 1:
        return tr.Refusal("last-seat", "no other seat is still in, so the turn stays with you")
    return previous(state, action)


@tr.refine(LlamaRules.paint)
def paint(
    rules: LlamaRules, previous: Callable[[LlamaCard], tr.Styled], card: LlamaCard
) -> tr.Styled:
    """The pink llama is pink."""
    return attrs.evolve(previous(card), style="pink") if card == PINK_LLAMA else previous(card)


PARTY: Final = tr.Variant(
    "party",
    game="llama",
    summary="Party Edition: plus cards give another turn, and the pink llama goes on anything.",
    changes=[
        deck,
        tokens,
        goes_on,
        card_penalty,
        start_round,
        end_turn,
        legal_actions,
        decline,
        explain,
        paint,
    ],
    settings={"optional_extra_turn": _OPTIONAL},
    piece=Party,
    events=[EarnedExtraTurn, DeclinedExtraTurn],
)
