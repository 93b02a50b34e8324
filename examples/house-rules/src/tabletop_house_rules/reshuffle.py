"""A house rule that shuffles cards which everyone has seen."""

import tabletop_rules as tr
from tabletop_llama import LlamaRules, LlamaState


@tr.variant("reshuffle")
class Reshuffle(LlamaRules):
    """When the draw pile is empty, the discards under the top card become the new one.

    They are shuffled at the end of the turn, even if there is only one.
    """

    def end_turn(self, state: LlamaState, verb: str) -> LlamaState:
        """Everyone knows which cards go in, so samples keep them in the new pile."""
        count = len(state.discard_pile) - 1
        if count and not state.draw_pile and not self.round_is_over(state):
            state = self.move_cards(state, count, "discard_pile", "draw_pile", at=1)
            state = self.shuffle_cards(state, "draw_pile", stream="reshuffles")
            state = state.say(
                "The discards are shuffled into a new draw pile of {count:card|cards}.", count=count
            )
        return super().end_turn(state, verb)

    def streams(self) -> tr.Streams:
        """With a stream of its own, a seed gives the same deals as without this variant."""
        return {**super().streams(), "reshuffles": None}


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [Reshuffle]
