"""A house rule with a move out of turn."""

from collections.abc import Sequence

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState


@tr.variant("jump-in")
class JumpIn(LlamaRules):
    """A card identical to the top card may be played out of turn.

    You must still be in the round. Nobody waits for a jump, and play goes on from the jumper.
    """

    def out_of_turn(self, state: LlamaState, seat: int) -> Sequence[tr.Action]:
        """A seat that is still in may jump, if it could play that card on a turn of its own."""
        actions, top = super().out_of_turn(state, seat), state.discard_pile.top
        on_its_turn = () if state.has_quit[seat] else self.legal_actions(state.with_turn(seat))
        if tr.Action("play", top) in on_its_turn:
            return [*actions, tr.Action("jump", top)]
        return actions

    @tr.action("jump", out_of_turn=True, counts_as="play")
    def jump(self, state: LlamaState, seat: int, card: LlamaCard) -> LlamaState:
        """During another player's turn, play one card that is identical to the top card."""
        return self.play(state.with_turn(seat), card)

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """Why the seat whose turn it is may not jump."""
        match action:
            case tr.Action("jump", [LlamaCard()]):
                return tr.Refusal("own-turn", "it is your turn: use 'play', not 'jump'")
        return super().explain(state, action)


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [JumpIn]
