"""Laughing Llama: each llama feeds a pot of tokens, until somebody has to take it."""

from collections.abc import Iterable, Sequence
from typing import Self

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState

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


@tr.variant("laughing-llama", title="Laughing Llama", piece=Pot)
class LaughingLlama(LlamaRules):
    """Each llama feeds a pot of tokens, until somebody has to take it.

    When you play a llama, you put your lowest token, if you have one, in the pot.

    With {full_pot:token|tokens} or more the pot is full, and the player to move must play a llama
    or take the pot. The pot stays from round to round, but in a new round it demands nothing until
    a llama is played.
    """

    full_pot = tr.setting(5, "How many tokens make the pot full.", minimum=1)

    def start_round(self, state: LlamaState) -> LlamaState:
        """The pot stays, but it demands nothing until a llama is played again."""
        return super().start_round(state.with_piece(state.piece(Pot).evolve(llama_played=False)))

    def play(self, state: LlamaState, card: LlamaCard) -> LlamaState:
        """A seat that plays a llama puts its lowest token, if it has one, in the pot."""
        seat, state = state.turn, super().play(state, card)
        if not card.is_llama:
            return state
        tokens, purse = state.piece(Pot).tokens, state.purses[seat]
        if purse.held:
            token = purse.held[-1]
            tokens, state = tokens.add(token), state.with_entry("purses", seat, purse.remove(token))
            state = state.say(
                "Seat {seat} puts a {token} token in the pot.", seat=seat, token=token
            )
        return state.with_piece(Pot(tokens=tokens, llama_played=True))

    def legal_actions(self, state: LlamaState) -> Sequence[tr.Action]:
        """Before a full pot, a seat must play a llama or take it."""
        if self._pot_is_due(state):
            return [*filter(_plays_a_llama, super().legal_actions(state)), _TAKE_POT]
        return super().legal_actions(state)

    @tr.action("take-pot", ends_turn=False, label="Take the pot")
    def take_pot(self, state: LlamaState) -> LlamaState:
        """Take the tokens of a full pot. Your ordinary turn follows."""
        seat, points = state.turn, state.piece(Pot).tokens.value
        state = state.with_entry("purses", seat, state.purses[seat].take(points))
        state = state.with_piece(state.piece(Pot).evolve(tokens=tr.Purse(self.tokens())))
        return state.say("Seat {seat} takes the pot, worth {points}.", seat=seat, points=points)

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """Why the pot may not be taken, or must be."""
        if action == _TAKE_POT:
            return tr.Refusal(
                "pot-not-due",
                "the pot is taken after a llama, once it holds {full_pot:token|tokens}",
                full_pot=self.full_pot,
            )
        if self._pot_is_due(state) and not _plays_a_llama(action):
            return tr.Refusal("pot-is-due", "the pot is full: play a llama, or take-pot")
        return super().explain(state, action)

    def layout(self, view: tr.View[LlamaState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """The pot, and a reminder for the seat that must answer it."""
        usual = super().layout(view, events)
        yield from [zone for zone in usual if zone.name not in ("tokens", "llama_played")]
        tokens = view.table.piece(Pot).tokens
        yield tr.Zone("tokens", tokens or tr.Text("no tokens"), label=tr.Text("Pot"))
        is_due = _TAKE_POT in view.legal_actions
        yield tr.Zone("llama_played", is_due, label=tr.Text("play a llama, or take it"))

    def _pot_is_due(self, state: LlamaState) -> bool:
        pot = state.piece(Pot)
        return pot.llama_played and len(pot.tokens) >= self.full_pot


def _plays_a_llama(action: tr.Action) -> bool:
    match action:
        case tr.Action("play", [LlamaCard(is_llama=True), *_]):
            return True
    return False


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [LaughingLlama]
