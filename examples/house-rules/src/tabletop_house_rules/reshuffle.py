"""A house rule that shuffles cards which everyone has seen."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaRules, LlamaState


@attrs.frozen
class Reshuffled(tr.Event):
    """The discards became the draw pile."""

    sentence = "The discards are shuffled into a new draw pile of {count:card|cards}."
    count: int


@tr.variant("reshuffle", events=[Reshuffled])
class Reshuffle(LlamaRules):
    """When the draw pile is empty, the discards under the top card become the new one.

    They are shuffled at the end of the turn, even if there is only one.
    """

    def end_turn(self, state: LlamaState, verb: str) -> LlamaState:
        """Everyone knows which cards go in, so samples keep them in the new pile."""
        top, rest = state.discard_pile.take(1)
        if rest and not state.draw_pile and not self.round_is_over(state):
            everyone = [*self.seats, None]
            pile, chance = state.chance.shuffle(rest, stream="reshuffles", seen_by=everyone)
            state = state.evolve(draw_pile=pile, discard_pile=top, chance=chance)
            state = state.emit(Reshuffled, len(pile))
        return super().end_turn(state, verb)

    def streams(self) -> tr.Streams:
        """With a stream of its own, a seed gives the same deals as without this variant."""
        return {**super().streams(), "reshuffles": None}


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [Reshuffle]
