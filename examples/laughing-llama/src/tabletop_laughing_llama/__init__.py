"""Laughing Llama: each llama feeds a pot of tokens, until somebody has to take it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Self

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState

__all__ = ["LAUGHING_LLAMA", "FedPot", "Pot", "TookPot"]

_FULL = tr.setting(5, "How many tokens make the pot full.", minimum=1)
_TAKE_POT = tr.Action("take-pot")


@attrs.frozen
class Pot(tr.Piece):
    """The pot in the centre of the table."""

    tokens: tr.Purse = tr.public()
    """The tokens put in. They are never exchanged, since it is their number that counts."""
    llama_played: bool = tr.public(False)
    """Whether a llama has been played in this round."""

    @classmethod
    def initial(cls, rules: LlamaRules) -> Self:
        """An empty pot, for whichever tokens this game has."""
        return cls(tokens=tr.Purse(rules.tokens()))

    def render(self, view: tr.View[LlamaState]) -> Iterable[tr.Line]:
        """One line, which tells the seat to move when the pot is its to answer."""
        demand = _TAKE_POT in view.legal_actions
        yield [f"  Pot: {self.tokens}", *[tr.Styled("play a llama, or take it")] * demand]


@attrs.frozen
class FedPot(tr.Event):
    """A seat that played a llama put a token in the pot."""

    seat: tr.Seat
    token: tr.Token

    def __str__(self) -> str:
        return f"Seat {self.seat} puts a {self.token} token in the pot."


@attrs.frozen
class TookPot(tr.Event):
    """A seat took the full pot."""

    seat: tr.Seat
    points: int

    def __str__(self) -> str:
        return f"Seat {self.seat} takes the pot, worth {self.points}."


def _pot_is_due(rules: LlamaRules, state: LlamaState) -> bool:
    pot = state.piece(Pot)
    return pot.llama_played and len(pot.tokens) >= rules.option(_FULL)


def _plays_a_llama(action: tr.Action) -> bool:
    return action.verb == "play" and action.args[0].is_llama


@tr.refine(LlamaRules.start_round)
def start_round(
    rules: LlamaRules, previous: Callable[[LlamaState], LlamaState], state: LlamaState
) -> LlamaState:
    """The pot stays, but it demands nothing until a llama is played again."""
    return previous(state.with_piece(state.piece(Pot).evolve(llama_played=False)))


@tr.refine(LlamaRules.play)
def play(
    rules: LlamaRules,
    previous: Callable[[LlamaState, LlamaCard], LlamaState],
    state: LlamaState,
    card: LlamaCard,
) -> LlamaState:
    """A seat that plays a llama puts its lowest token, if it has one, in the pot."""
    seat, state = state.turn, previous(state, card)
    if not card.is_llama:
        return state
    tokens, purse = state.piece(Pot).tokens, state.purses[seat]
    if purse.held:
        lowest = purse.held[-1]
        tokens, purses = tokens.add(lowest), tr.put(state.purses, seat, purse.remove(lowest))
        state = state.evolve(purses=purses).emit(FedPot, seat, lowest)
    return state.with_piece(Pot(tokens=tokens, llama_played=True))


@tr.refine(LlamaRules.legal_actions)
def legal_actions(
    rules: LlamaRules, previous: Callable[[LlamaState], Sequence[tr.Action]], state: LlamaState
) -> Sequence[tr.Action]:
    """Before a full pot, a seat must play a llama or take it."""
    if _pot_is_due(rules, state):
        return [*filter(_plays_a_llama, previous(state)), _TAKE_POT]
    return previous(state)


@tr.action("take-pot", ends_turn=False)
def take_pot(rules: LlamaRules, state: LlamaState) -> LlamaState:
    """Take the pot's tokens. The ordinary turn follows."""
    seat, pot = state.turn, state.piece(Pot)
    purses = tr.put(state.purses, seat, state.purses[seat].take(pot.tokens.value))
    emptied = pot.evolve(tokens=tr.Purse(rules.tokens()))
    return state.evolve(purses=purses).with_piece(emptied).emit(TookPot, seat, pot.tokens.value)


@tr.refine(LlamaRules.explain)
def explain(
    rules: LlamaRules,
    previous: Callable[[LlamaState, tr.Action], tr.Refusal | None],
    state: LlamaState,
    action: tr.Action,
) -> tr.Refusal | None:
    """Why the pot may not be taken, or must be."""
    if action == _TAKE_POT:
        full = rules.option(_FULL)
        return tr.Refusal("pot-not-due", f"the pot is taken after a llama, once it holds {full}")
    if _pot_is_due(rules, state) and not _plays_a_llama(action):
        return tr.Refusal("pot-is-due", "the pot is full: play a llama, or take-pot")
    return previous(state, action)


LAUGHING_LLAMA = tr.Variant(
    "laughing-llama",
    game="llama",
    summary="Laughing Llama: each llama feeds a pot of tokens, until somebody has to take it.",
    changes=[start_round, play, legal_actions, take_pot, explain],
    settings={"full_pot": _FULL},
    piece=Pot,
    events=[FedPot, TookPot],
)
"""The variant."""


@tr.hookimpl
def tabletop_variants() -> list[tr.Variant]:
    """Offer the variant."""
    return [LAUGHING_LLAMA]
